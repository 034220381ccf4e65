/* scheduler.postTask, scheduler.yield and idle callbacks. A posted task keeps its priority in
 * `nesting`, and is flagged if it is a continuation. */
#include "host/browser_loop.h"

enum {
    LONGEST_IDLE_PERIOD = 50
};

static const struct {
    EvSource yields, tasks;
    EvQueue queue;
} priorities[] = {
    [EV_USER_BLOCKING] = {EV_SOURCE_BLOCKING_YIELDS, EV_SOURCE_BLOCKING, EV_QUEUE_USER_BLOCKING},
    [EV_USER_VISIBLE] = {EV_SOURCE_VISIBLE_YIELDS, EV_SOURCE_VISIBLE, EV_QUEUE_USER_VISIBLE},
    [EV_BACKGROUND] = {EV_SOURCE_BACKGROUND_YIELDS, EV_SOURCE_BACKGROUND, EV_QUEUE_BACKGROUND},
};

bool ev_priority_find(EvStr name, EvPriority *priority)
{
    for (size_t i = 0; i < EV_COUNT(priorities); i++) {
        if (ev_str_is(name, ev_queues[priorities[i].queue].name)) {
            *priority = (EvPriority)i;
            return true;
        }
    }
    return false;
}

static void enqueue_posted(EvLoop *loop, EvTask *task)
{
    EvSource source =
        task->is_flagged ? priorities[task->nesting].yields : priorities[task->nesting].tasks;
    ev_browser_enqueue(loop, task, source, priorities[task->nesting].queue);
}

EvTask *ev_post_task(EvLoop *loop, EvHandle callback, EvHandle settle, EvPriority priority,
                     int32_t delay, EvSite site)
{
    EvTask *task = (delay > 0 ? ev_task_new : ev_link_new)(loop, EV_TASK_POSTED, callback, site);
    task->data = settle;
    task->nesting = (uint8_t)priority;
    if (delay > 0) {
        ev_browser_delay(loop, task, ev_after(ev_clock_read(loop->sim, site), delay));
        ev_task_queued(loop, task, EV_QUEUE_TIMER_WAIT);
    } else {
        enqueue_posted(loop, task);
    }
    return task;
}

EvTask *ev_yield(EvLoop *loop, EvHandle resume, EvSite site)
{
    EvPriority priority = loop->context & ~EV_THROUGH_REACTION;
    if (priority != EV_USER_VISIBLE && (loop->context & EV_THROUGH_REACTION) != 0 &&
        ev_is_firefox(loop, site))
        priority = EV_USER_VISIBLE;
    EvTask *task = ev_link_new(loop, EV_TASK_POSTED, resume, site);
    task->nesting = (uint8_t)priority;
    task->is_flagged = true;
    enqueue_posted(loop, task);
    return task;
}

/* A moved task keeps its age, so it may land in the middle of its new queue. Age is an id, and
 * so quiet; but a guest that can move tasks tells states apart by their whole history. */
void ev_set_priority(EvLoop *loop, EvTask *task, EvPriority priority)
{
    task->nesting = (uint8_t)priority;
    if (task->queue == EV_QUEUE_NONE || task->queue == EV_QUEUE_TIMER_WAIT)
        return;
    ev_browser_dequeue(loop, task);
    enqueue_posted(loop, task);
    EvTask **fifo = &ev_browser(loop)->ready[task->source];
    EvTask *younger = NULL;
    for (EvTask *other = *fifo, *next; other != task; other = next) {
        next = other->next;
        if (other->id > task->id) {
            ev_browser_dequeue(loop, other);
            ev_fifo_push(&younger, other);
        }
    }
    while (younger != NULL)
        enqueue_posted(loop, ev_fifo_shift(&younger));
}

void ev_browser_run_posted(EvLoop *loop, EvTask *task)
{
    loop->context = task->nesting;
    ev_task_run(loop, task, (EvArg){0});
    if (task->data != 0) {
        ev_browser_checkpoint(loop);
        ev_call_reporting(loop, task->data, (EvArg){0});
    }
}

/* An idle callback and its timeout link to each other. It is open until its period starts. */
EvTask *ev_request_idle(EvLoop *loop, EvHandle callback, int32_t timeout, EvSite site)
{
    EvTask *task = ev_link_new(loop, EV_TASK_IDLE, callback, site);
    task->is_open = true;
    ev_task_queued(loop, task, EV_QUEUE_IDLE);
    ev_fifo_push(&ev_browser(loop)->idle, task);
    if (timeout > 0) {
        EvTask *timer = task->link = ev_task_new(loop, EV_TASK_IDLE_TIMEOUT, 0, site);
        timer->link = task;
        ev_browser_delay(loop, timer, ev_after(ev_clock_read(loop->sim, site), timeout));
    }
    return task;
}

static void take_out(EvLoop *loop, EvTask *task)
{
    if (task->is_open)
        ev_fifo_remove(&ev_browser(loop)->idle, task);
    else if (task->queue == EV_QUEUE_TIMER_WAIT)
        ev_agenda_remove(loop->sim, &ev_browser(loop)->timers, task);
    else
        ev_browser_dequeue(loop, task);
    task->is_open = false;
}

static void drop_timeout(EvLoop *loop, EvTask *task)
{
    if (task->link != NULL)
        ev_agenda_remove(loop->sim, &ev_browser(loop)->timers, task->link);
    task->link = NULL;
}

void ev_browser_delay_over(EvLoop *loop, EvTask *task)
{
    if (task->kind == EV_TASK_POSTED) {
        enqueue_posted(loop, task);
        return;
    }
    EvTask *idle = task->link;
    idle->link = NULL;
    take_out(loop, idle);
    ev_browser_enqueue(loop, idle, EV_SOURCE_IDLE_TIMEOUTS, EV_QUEUE_IDLE);
}

void ev_browser_start_idle_period(EvLoop *loop)
{
    ev_browser(loop)->has_idled_since_frame = true;
    for (EvTask *task; (task = ev_browser(loop)->idle) != NULL;) {
        take_out(loop, task);
        ev_browser_enqueue(loop, task, EV_SOURCE_IDLE_PERIOD, EV_QUEUE_IDLE);
    }
}

/* The times that bound the deadline are only noted here. To compare them would split a search for
 * the sake of a callback that may never ask. */
void ev_browser_run_idle(EvLoop *loop, EvTask *task)
{
    EvBrowserLoop *browser = ev_browser(loop);
    bool has_timed_out = task->source == EV_SOURCE_IDLE_TIMEOUTS;
    drop_timeout(loop, task);
    if (!has_timed_out) {
        const EvSlot *timer = ev_agenda_first(browser->timers);
        browser->idle_called = loop->clock->now;
        browser->idle_timer = timer != NULL ? timer->time : EV_NEVER;
        browser->idle_frame = browser->frame != NULL ? browser->frame->due : EV_NEVER;
        if (ev_is_never(browser->idle_began))
            browser->idle_began = loop->clock->now;
    }
    loop->context = EV_BACKGROUND;
    ev_task_run(loop, task, (EvArg){EV_ARG_NUMBER, .number = has_timed_out});
    ev_browser_checkpoint(loop);
    browser->idle_called = browser->idle_timer = browser->idle_frame = EV_NEVER;
    if (browser->ready[EV_SOURCE_IDLE_PERIOD] == NULL)
        browser->idle_began = EV_NEVER;
}

/* Chromium's callbacks share a period until it has run out. Firefox gives each its own. */
int64_t ev_idle_deadline(EvLoop *loop, EvSpan span)
{
    EvSim *sim = loop->sim;
    EvBrowserLoop *browser = ev_browser(loop);
    EvTime called = browser->idle_called;
    if (ev_is_never(called))
        return 0;
    if (ev_earlier(sim, browser->idle_began, called) &&
        (ev_no_later(sim, ev_after(browser->idle_began, LONGEST_IDLE_PERIOD), called) ||
         ev_is_firefox(loop, ev_site("timeRemaining", span))))
        browser->idle_began = called;
    EvTime end = ev_soonest(sim, ev_after(browser->idle_began, LONGEST_IDLE_PERIOD),
                            ev_soonest(sim, browser->idle_timer, browser->idle_frame));
    return ev_clock_pin(sim, &end, span);
}

void ev_cancel_task(EvLoop *loop, EvTask *task, EvSpan span)
{
    if (task->queue == EV_QUEUE_NONE)
        return;
    take_out(loop, task);
    drop_timeout(loop, task);
    ev_task_cancelled(loop, task, span);
    task->callback = task->data = 0;
    task->due = EV_NEVER;
}
