/* A browser's event loop (HTML 8.1.7.3), as Chromium and Firefox run it. A step is the end of one
 * turn and the start of the next: run a task or sleep, then read the clock and see what is ready.
 */
#include "host/browser_loop.h"

static void init(EvLoop *loop)
{
    loop->rules_state = ev_heap_new(
        &loop->sim->heap,
        EV_SHAPE(EvBrowserLoop, EV_CELL_OTHER, offsetof(EvBrowserLoop, last_frame),
                 offsetof(EvBrowserLoop, engine), offsetof(EvBrowserLoop, frame_ended_ms)));
    ev_browser(loop)->engine = (uint8_t)ev_hosts[loop->sim->settings.host].engine;
    if (loop->thread == 0)
        ev_page_start(loop);
}

bool ev_is_firefox(EvLoop *loop, EvSite why)
{
    EvBrowserLoop *page = ev_browser(ev_root(loop->sim)->main);
    if (page->engine == EV_ENGINE_OPEN)
        page->engine = ev_choose_amount(loop->sim, EV_CHOICE_ENGINE, 0, 1, why) == 0
                           ? EV_ENGINE_CHROMIUM
                           : EV_ENGINE_FIREFOX;
    return page->engine == EV_ENGINE_FIREFOX;
}

void ev_browser_enqueue(EvLoop *loop, EvTask *task, EvSource source, EvQueue queue)
{
    task->source = (uint8_t)source;
    task->joined_ms = ev_likely_ms(loop->clock->now);
    task->ticket = ++loop->sim->counters.tickets;
    if (task->queue == EV_QUEUE_NONE)
        ev_task_queued(loop, task, queue);
    else if (task->queue != queue)
        ev_task_moved(loop, task, queue);
    ev_fifo_push(&ev_browser(loop)->ready[source], task);
}

void ev_browser_dequeue(EvLoop *loop, EvTask *task)
{
    ev_fifo_remove(&ev_browser(loop)->ready[task->source], task);
    task->since = EV_NEVER;
    task->is_overdue = false;
    if (task->source == EV_SOURCE_ZERO_TIMERS)
        ev_browser_drop_barriers(loop);
}

/* ---- Microtasks and errors ---- */

void ev_browser_checkpoint(EvLoop *loop)
{
    if (loop->depth > 0)
        return;
    uint8_t context = loop->context;
    ev_run_microtasks(loop);
    loop->context = context;
    if (loop->rejected == NULL)
        return;
    EvTask *task = ev_link_new(loop, EV_TASK_REJECTIONS, 0,
                               ev_site("rejection report", loop->rejected->site.span));
    for (EvTask *rejection = loop->rejected; rejection != NULL;
         rejection = ev_fifo_next(loop->rejected, rejection))
        rejection->is_open = false;
    task->link = ev_fifo_detach(&loop->rejected);
    ev_browser_enqueue(loop, task, EV_SOURCE_REJECTIONS, EV_QUEUE_REJECTION);
}

/* Both browsers report an error before the microtasks of the callback that threw. */
static void report_uncaught(EvLoop *loop, EvThrown thrown, bool is_rejection)
{
    bool is_heard = !loop->is_reporting && ev_has_listener(loop->global, "error");
    ev_trace_threw(loop, thrown, is_rejection, is_heard || loop->parent != NULL);
    if (is_heard) {
        loop->is_reporting = true;
        loop->depth++;
        ev_dispatch(loop, loop->global, ev_event_new(loop, ev_str("error"), thrown.value));
        loop->depth--;
        loop->is_reporting = false;
    } else if (loop->parent != NULL) {
        ev_port_send(loop, loop->parent, EV_TASK_WORKER_ERROR, thrown.value,
                     ev_site("worker error", thrown.span));
    } else {
        ev_root(loop->sim)->has_crashed = true;
    }
}

static void after_listener(EvLoop *loop, EvThrown thrown)
{
    if (thrown.value != 0)
        report_uncaught(loop, thrown, false);
    ev_task_end(loop);
    ev_browser_checkpoint(loop);
}

static void report_rejections(EvLoop *loop, EvTask *task)
{
    EvTask *first = task->link;
    for (EvTask *rejection = first; rejection != NULL; rejection = ev_fifo_next(first, rejection)) {
        if (rejection->is_cleared)
            continue;
        bool is_heard = ev_has_listener(loop->global, "unhandledrejection");
        ev_root(loop->sim)->has_crashed |= !is_heard;
        ev_trace_rejection(loop, rejection, is_heard);
        EvEvent *event = ev_rejection_event(loop, "unhandledrejection", rejection);
        /* A handler that the listener itself attaches is in time. */
        rejection->is_flagged = false;
        ev_dispatch(loop, ev_global(loop), event);
        rejection->is_flagged = true;
    }
}

static void handled_late(EvLoop *loop, EvTask *rejection)
{
    if (!ev_has_listener(loop->global, "rejectionhandled"))
        return;
    EvTask *task = ev_link_new(loop, EV_TASK_REJECTION_HANDLED, 0,
                               ev_site("rejectionhandled", rejection->site.span));
    task->link = rejection;
    ev_browser_enqueue(loop, task, EV_SOURCE_REJECTIONS, EV_QUEUE_REJECTION);
}

static int module_rounds(const EvLoop *loop)
{
    (void)loop;
    return 0;
}

/* ---- Messages and responses ---- */

void ev_post_window_message(EvLoop *loop, EvHandle value, EvSite site)
{
    EvTask *message = ev_link_new(loop, EV_TASK_MESSAGE, 0, site);
    message->data = value;
    ev_browser_enqueue(loop, message, EV_SOURCE_WINDOW, EV_QUEUE_MESSAGE);
}

static void add_port(EvLoop *loop, EvPort *port)
{
    port->next = loop->ports;
    loop->ports = port;
}

/* A port has one place in Chromium's queue until its first message runs; the rest then join. */
static void deliver(EvLoop *loop, EvTask *message)
{
    EvPort *port = message->link;
    if (message->ticket > port->batch_ticket) {
        port->batch_ticket = ++loop->sim->counters.tickets;
        port->batch_ms = ev_likely_ms(loop->clock->now);
    }
    ev_port_deliver(loop, port);
}

static void request(EvLoop *loop, EvTask *task, EvWindow window)
{
    EvSim *sim = loop->sim;
    EvTime closes;
    ev_clock_request(sim, sim->counters.ids + 1, window, task->site, &task->due, &closes);
    ev_task_queued(loop, task, EV_QUEUE_REQUEST);
    ev_arrivals_add(sim, &ev_browser(loop)->requests, task, closes);
}

/* ---- A turn ---- */

static void run_plain_task(EvLoop *loop, EvTask *task)
{
    ev_task_begin(loop, task);
    if (task->kind == EV_TASK_REJECTIONS)
        report_rejections(loop, task);
    else if (task->kind == EV_TASK_REJECTION_HANDLED)
        ev_dispatch(loop, ev_global(loop),
                    ev_rejection_event(loop, "rejectionhandled", task->link));
    else if (task->kind == EV_TASK_MESSAGE)
        ev_dispatch(loop, ev_global(loop), ev_event_new(loop, ev_str("message"), task->data));
    else
        ev_call_reporting(loop, task->callback, ev_reply_argument(task));
    ev_task_end(loop);
}

static void run_task(EvLoop *loop, EvTask *task)
{
    if (task->kind != EV_TASK_IDLE)
        ev_browser(loop)->idle_began = EV_NEVER;
    if (task->queue == EV_QUEUE_MESSAGE && task->link != NULL) {
        deliver(loop, task);
        return;
    }
    if (task->queue == EV_QUEUE_REQUEST) {
        loop->sim->counters.lineage = task->ticket;
        ev_agenda_remove(loop->sim, &ev_browser(loop)->requests, task);
    } else {
        ev_browser_dequeue(loop, task);
    }
    switch (task->kind) {
    case EV_TASK_TIMER:
        ev_browser_run_timer(loop, task);
        break;
    case EV_TASK_INPUT:
        ev_page_run_input(loop, task);
        break;
    case EV_TASK_FRAME:
        ev_page_run_frame(loop, task);
        break;
    case EV_TASK_POSTED:
        ev_browser_run_posted(loop, task);
        break;
    case EV_TASK_IDLE:
        ev_browser_run_idle(loop, task);
        break;
    default:
        run_plain_task(loop, task);
        break;
    }
    if (task->kind != EV_TASK_TIMER)
        task->due = EV_NEVER;
}

/* When something is sure to be ready. */
static EvTime alarm_time(EvLoop *loop)
{
    EvSim *sim = loop->sim;
    const EvBrowserLoop *browser = ev_browser(loop);
    EvTime time = browser->frame != NULL ? browser->frame->due : EV_NEVER;
    if (browser->inputs != NULL)
        time = ev_soonest(sim, time, browser->inputs->due);
    if (browser->awaits_frame)
        return time;
    if (ev_agenda_size(browser->timers) > 0)
        time = ev_soonest(sim, time, ev_agenda_first(browser->timers)->time);
    time = ev_soonest(sim, time, ev_arrivals_soonest(sim, browser->requests));
    return ev_soonest(sim, time, ev_ports_next_time(loop));
}

static EvTime wake_time(EvLoop *loop)
{
    EvTime time = alarm_time(loop);
    return ev_is_never(time) ? time : ev_latest(loop->sim, time, loop->clock->now);
}

static void sleep_until_woken(EvLoop *loop)
{
    EvBrowserLoop *browser = ev_browser(loop);
    EvTime alarm = alarm_time(loop);
    EvTime chance = browser->awaits_frame ? EV_NEVER : ev_browser_first_chance(loop);
    browser->awaits_frame = false;
    if (!ev_is_never(chance) && ev_earlier(loop->sim, chance, alarm))
        ev_clock_doze(loop->sim, chance, alarm);
    else
        ev_wait_until(loop, alarm);
}

static bool has_work(const EvLoop *loop)
{
    const EvBrowserLoop *browser = ev_browser(loop);
    if (ev_agenda_size(browser->timers) > 0 || ev_agenda_size(browser->requests) > 0 ||
        browser->inputs != NULL || browser->idle != NULL || browser->frame != NULL)
        return true;
    for (size_t source = 0; source < EV_SOURCE_COUNT; source++) {
        if (browser->ready[source] != NULL)
            return true;
    }
    for (const EvPort *port = loop->ports; port != NULL; port = port->next) {
        if (port->is_started && (port->messages != NULL || port->inbound != NULL))
            return true;
    }
    return false;
}

static void step(EvLoop *loop)
{
    EvBrowserLoop *browser = ev_browser(loop);
    if (loop->script != NULL) {
        ev_run_script(loop);
        if (loop->parent != NULL)
            loop->parent->is_started = true;
    } else {
        /* Another thread may have sent something since this one last looked. */
        if (!loop->is_waiting && ev_root(loop->sim)->main->next != NULL)
            ev_browser_admit(loop);
        EvTask *task = loop->is_waiting ? NULL : ev_browser_pick(loop);
        if (task != NULL)
            run_task(loop, task);
        else if (ev_yields_before_wait(loop))
            return;
        else
            sleep_until_woken(loop);
    }
    ev_browser_checkpoint(loop);
    browser->nesting = 0;
    ev_release_thread(loop);
    ev_ports_prune(loop);
    if (has_work(loop)) {
        ev_clock_read(loop->sim, ev_site("next task", (EvSpan){0}));
        ev_browser_admit(loop);
    }
}

const EvRules ev_browser_rules = {
    .init = init,
    .step = step,
    .wake_time = wake_time,
    .set_timer = ev_browser_set_timer,
    .clear_timer = ev_browser_clear_timer,
    .request = request,
    .add_port = add_port,
    .report_uncaught = report_uncaught,
    .after_listener = after_listener,
    .handled_late = handled_late,
    .module_rounds = module_rounds,
};
