/* A browser's timers (HTML 8.6). Those with no delay are ready at once; the others become ready
 * between tasks, by deadline. The two are separate sources, within the one order that the spec
 * guarantees: a timer never passes an older one whose delay is no longer. To keep that, a timer
 * leaves a barrier behind the zero timers that are ready when it is set, and waits for it. */
#include <math.h>

#include "host/browser_loop.h"

enum {
    CLAMPED_DELAY = 4,
    FIREFOX_CLAMPS_FROM = 4,
    CHROMIUM_CLAMPS_FROM = 6
};

/* ECMAScript's ToInt32, then no less than 0. */
static int32_t whole_delay(double delay)
{
    if (delay >= 0 && delay <= INT32_MAX)
        return (int32_t)delay;
    double wrapped = isfinite(delay) ? fmod(trunc(delay), 4294967296.0) : 0;
    if (wrapped < 0)
        wrapped += 4294967296.0;
    return wrapped <= INT32_MAX ? (int32_t)wrapped : 0;
}

/* Nests the timer inside the running one. Returns true if that lengthened its delay. */
static bool nest(EvLoop *loop, EvTask *timer)
{
    int level = ev_browser(loop)->nesting;
    timer->nesting = (uint8_t)ev_min(level + 1, CHROMIUM_CLAMPS_FROM);
    if (timer->amount >= CLAMPED_DELAY || level < FIREFOX_CLAMPS_FROM)
        return false;
    if (level < CHROMIUM_CLAMPS_FROM && !ev_is_firefox(loop, timer->site))
        return false;
    timer->amount = CLAMPED_DELAY;
    loop->rule = EV_RULE_CLAMPED_DELAY;
    return true;
}

void ev_browser_delay(EvLoop *loop, EvTask *task, EvTime due)
{
    task->due = due;
    ev_agenda_add(loop->sim, &ev_browser(loop)->timers, task, due);
}

void ev_browser_drop_barriers(EvLoop *loop)
{
    EvTask **zeros = &ev_browser(loop)->ready[EV_SOURCE_ZERO_TIMERS];
    while (*zeros != NULL && (*zeros)->kind == EV_TASK_BARRIER)
        ev_fifo_shift(zeros)->since = EV_NEVER;
}

static EvTask *barrier(EvLoop *loop)
{
    EvTask **zeros = &ev_browser(loop)->ready[EV_SOURCE_ZERO_TIMERS];
    if (*zeros == NULL)
        return NULL;
    if ((*zeros)->previous->kind != EV_TASK_BARRIER)
        ev_fifo_push(zeros, ev_task_new(loop, EV_TASK_BARRIER, 0, (EvSite){0}));
    return (*zeros)->previous;
}

static void arm(EvLoop *loop, EvTask *timer, EvTime due)
{
    if (timer->amount == 0) {
        timer->links = loop->links + 1;
        ev_browser_enqueue(loop, timer, EV_SOURCE_ZERO_TIMERS, EV_QUEUE_TIMER);
        return;
    }
    timer->links = 0;
    timer->link = barrier(loop);
    ev_browser_delay(loop, timer, due);
    ev_task_queued(loop, timer, EV_QUEUE_TIMER_WAIT);
}

void ev_browser_set_timer(EvLoop *loop, EvTask *timer, double delay)
{
    EvTime now = ev_clock_read(loop->sim, timer->site);
    timer->amount = whole_delay(delay);
    if (delay > INT32_MAX)
        loop->rule = EV_RULE_WRAPPED_DELAY;
    nest(loop, timer);
    arm(loop, timer, ev_after(now, timer->amount));
}

void ev_browser_clear_timer(EvLoop *loop, EvTask *timer, EvSpan span)
{
    if (timer->queue == EV_QUEUE_TIMER_WAIT)
        ev_agenda_remove(loop->sim, &ev_browser(loop)->timers, timer);
    else if (timer->queue == EV_QUEUE_TIMER)
        ev_browser_dequeue(loop, timer);
    if (timer->queue != EV_QUEUE_NONE)
        ev_task_cancelled(loop, timer, span);
    timer->is_cleared = true;
    timer->due = EV_NEVER;
    timer->callback = 0;
    timer->link = NULL;
}

/* Chromium sets an interval's next beat before the callback, on the grid of its first. Firefox
 * sets it afterwards, a period from the callback's start. Both pass the nesting level on to the
 * callback's microtasks. */
void ev_browser_run_timer(EvLoop *loop, EvTask *timer)
{
    EvSim *sim = loop->sim;
    bool rearms_after = timer->repeats && ev_is_firefox(loop, timer->site);
    EvTime due = timer->due;
    timer->due = EV_NEVER;
    timer->link = NULL;
    ev_browser(loop)->nesting = timer->nesting;
    ev_task_begin(loop, timer);
    EvTime start = loop->clock->now;
    if (timer->repeats && !rearms_after) {
        bool has_no_grid = nest(loop, timer) || timer->amount == 0;
        arm(loop, timer,
            has_no_grid ? ev_after(start, timer->amount)
                        : ev_next_beat(sim, due, timer->amount, start));
    }
    ev_call_reporting(loop, timer->callback, (EvArg){0});
    if (!rearms_after) {
        ev_task_end(loop);
        return;
    }
    ev_browser_checkpoint(loop);
    if (!timer->is_cleared) {
        nest(loop, timer);
        arm(loop, timer, ev_latest(sim, ev_after(start, timer->amount), loop->clock->now));
    }
    ev_task_end(loop);
}
