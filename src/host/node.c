/* Node's event loop: a function for each phase. model/hosts.h says how the versions differ.
 *
 *     script; DRAIN; repeat { RUN; beforeExit; DRAIN } while alive; exit
 *     RUN, Node 18:  while alive { timers; poll; check; close }
 *     RUN, later:    if alive { timers; do { poll; check; close; timers } while alive }
 *
 * Each function returns true once it has run a callback, which ends the step. */
#include "host/arrivals.h"
#include "host/node_loop.h"

enum {
    LEAST_DELIVERIES = 1000
};

static bool go_to(EvLoop *loop, EvNodeStage stage)
{
    ev_node(loop)->stage = (uint8_t)stage;
    return false;
}

static bool is_alive(const EvLoop *loop)
{
    const EvNodeLoop *node = ev_node(loop);
    return node->referenced_timers > 0 || node->referenced_immediates > 0 ||
           node->referenced_events > 0 || node->closing != NULL || node->deferred != NULL ||
           ev_agenda_size(node->requests) > node->lane_count || ev_port_keeping_alive(loop) != NULL;
}

/* ---- The script ---- */

static bool is_module(const EvLoop *loop)
{
    return loop->sim->world->module && loop->thread == 0;
}

/* To be asked before the module's microtasks have run. */
static bool runs_at_once(const EvLoop *loop)
{
    return ev_node_version(loop)->module_at_once && !loop->sim->world->module_awaits &&
           !loop->module_waits;
}

static void init(EvLoop *loop)
{
    EvNodeLoop *node = ev_heap_new(
        &loop->sim->heap, EV_SHAPE(EvNodeLoop, EV_CELL_OTHER, offsetof(EvNodeLoop, cached),
                                   offsetof(EvNodeLoop, referenced_timers), sizeof(EvNodeLoop)));
    loop->rules_state = node;
    /* A worker's script, too, starts from a callback of a loop that is already turning. */
    node->is_sweeping =
        loop->thread != 0 || (is_module(loop) && ev_node_version(loop)->module_in_poll);
}

static bool script_stage(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    if (node->is_sweeping)
        ev_node_trace_phase(loop, "poll", EV_FROM_POLL_PHASE);
    go_to(loop, node->is_sweeping ? EV_NODE_PORTS : EV_NODE_RUN);
    ev_run_script(loop);
    /* A module's body is itself a microtask, so the others go before its ticks. */
    if (is_module(loop) && !runs_at_once(loop))
        ev_run_microtasks(loop);
    ev_node_drain(loop);
    /* Printing takes about that long, and so users mostly see a timeout before an immediate. */
    loop->clock->usual_gain = 1;
    return true;
}

static bool run_stage(EvLoop *loop)
{
    ev_node(loop)->is_first_timers = true;
    return go_to(loop, is_alive(loop) ? EV_NODE_TIMERS : EV_NODE_BEFORE_EXIT);
}

/* ---- Timers ---- */

static bool leave_timers(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    bool goes_on =
        node->is_first_timers || !ev_node_version(loop)->timers_at_bottom || is_alive(loop);
    node->is_first_timers = false;
    return go_to(loop, goes_on ? EV_NODE_POLL : EV_NODE_BEFORE_EXIT);
}

static bool pass_if_due(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    if (ev_earlier(loop->sim, node->cached, node->wake))
        return leave_timers(loop);
    ev_node_begin_pass(loop);
    return false;
}

static bool timers_phase(EvLoop *loop)
{
    ev_node_trace_phase(loop, "timers", EV_FROM_TIMERS_PHASE);
    ev_node(loop)->cached =
        ev_clock_read(loop->sim, (EvSite){"timers phase", {0}, EV_FROM_TIMERS_PHASE});
    return pass_if_due(loop);
}

static bool pass_stage(EvLoop *loop)
{
    ev_node_run_timer(loop);
    return true;
}

static bool timers_again_stage(EvLoop *loop)
{
    return ev_node_version(loop)->timers_repeat ? pass_if_due(loop) : leave_timers(loop);
}

/* ---- Poll ---- */

void ev_node_await(EvLoop *loop, EvTask *request)
{
    EvNodeLoop *node = ev_node(loop);
    if (node->is_sweeping)
        ev_arrivals_hold(loop->sim, &node->requests, &node->too_late, request, request->due,
                         node->now);
    else
        ev_arrivals_add(loop->sim, &node->requests, request, request->due);
}

/* Its kind is needed no further, and would keep equal requests from looking alike. */
static void time_request(EvLoop *loop, EvTask *task, EvLeeway leeway)
{
    if (ev_is_never(leeway.latest))
        task->source = EV_ARRIVES_ANYTIME;
    ev_time_arrival(loop->sim, task, leeway, ev_after(leeway.from, leeway.usual));
    task->source = EV_ARRIVES_IN_WINDOW;
    ev_task_queued(loop, task, EV_QUEUE_REQUEST);
}

static void request(EvLoop *loop, EvTask *task, EvWindow window)
{
    time_request(loop, task,
                 ev_window_leeway(EV_CHOICE_ARRIVAL, loop->clock->now, window, task->site));
    ev_node_await(loop, task);
}

void ev_request_rest(EvLoop *loop, EvHandle callback, EvTime began, EvWindow window, EvSite site)
{
    EvSim *sim = loop->sim;
    EvTime now = loop->clock->now;
    site.origin = EV_FROM_LATER_PART;
    EvLeeway leeway = {
        .kind = EV_CHOICE_ARRIVAL, .site = site, .from = now, .earliest = now, .latest = EV_NEVER};
    if (window.least > 0)
        leeway.earliest = ev_latest(sim, now, ev_after(began, window.least));
    if (window.most != EV_FOREVER)
        leeway.latest = ev_latest(sim, now, ev_after(began, window.most));
    EvTask *task = ev_link_new(loop, EV_TASK_REQUEST, callback, site);
    time_request(loop, task, leeway);
    ev_arrivals_add(sim, &ev_node(loop)->requests, task, task->due);
}

/* A port made during a sweep goes right after the source being served, and is skipped once. */
static void add_port(EvLoop *loop, EvPort *port)
{
    const EvNodeLoop *node = ev_node(loop);
    EvPort **link = node->port != NULL ? &node->port->next : &loop->ports;
    while (*link != NULL && (!node->is_sweeping || (*link)->is_new))
        link = &(*link)->next;
    port->is_new = node->is_sweeping;
    port->next = *link;
    *link = port;
}

/* A port that holds its messages still reads that its peer has closed, if that comes first. */
static bool has_messages(const EvPort *port)
{
    return port->count > 0 && (port->is_started || port->messages->kind == EV_TASK_PEER_CLOSED);
}

static bool may_wait(const EvLoop *loop)
{
    const EvNodeLoop *node = ev_node(loop);
    if (node->referenced_immediates > 0 || node->closing != NULL)
        return false;
    for (const EvPort *port = loop->ports; port != NULL; port = port->next) {
        if (has_messages(port) && !port->is_closed &&
            (port->is_started || ev_has_listener(port->target, "close")))
            return false;
    }
    return is_alive(loop);
}

/* When the wait ends unless a request finishes first. */
static EvTime alarm_time(EvLoop *loop)
{
    return ev_soonest(loop->sim, ev_node(loop)->wake, ev_ports_next_time(loop));
}

static EvTime wake_time(EvLoop *loop)
{
    EvSim *sim = loop->sim;
    EvTime time =
        ev_soonest(sim, alarm_time(loop), ev_arrivals_soonest(sim, ev_node(loop)->requests));
    return ev_is_never(time) ? time : ev_latest(sim, time, loop->clock->now);
}

void ev_defer(EvLoop *loop, EvHandle callback, EvSite site)
{
    EvTask *task = ev_link_new(loop, EV_TASK_DEFERRED, callback, site);
    ev_task_queued(loop, task, EV_QUEUE_REQUEST);
    ev_fifo_push(&ev_node(loop)->deferred, task);
}

/* libuv runs its pending queue before it polls and, from Node 20, after that too. */
static bool run_deferred(EvLoop *loop)
{
    EvTask *task = ev_fifo_shift(&ev_node(loop)->deferred);
    if (task != NULL && ev_task_run(loop, task, (EvArg){0}))
        ev_node_drain(loop);
    return task != NULL;
}

static bool after_poll_stage(EvLoop *loop)
{
    return (ev_node_version(loop)->timers_at_bottom && run_deferred(loop)) ||
           go_to(loop, EV_NODE_CHECK);
}

static bool poll_phase(EvLoop *loop)
{
    if (run_deferred(loop))
        return true;
    EvSim *sim = loop->sim;
    EvNodeLoop *node = ev_node(loop);
    ev_ports_prune(loop);
    bool waits = may_wait(loop);
    if (waits && ev_yields_before_wait(loop))
        return true;
    loop->is_waiting = false;
    ev_node_trace_phase(loop, "poll", EV_FROM_POLL_PHASE);
    if (waits) {
        EvTime alarm = alarm_time(loop);
        node->chosen = ev_arrivals_first_by(sim, node->requests, alarm, ev_task_option);
        ev_wait_until(loop, node->chosen != NULL ? node->chosen->due : alarm);
    }
    node->now = ev_clock_read(sim, (EvSite){"poll phase", {0}, EV_FROM_POLL_PHASE});
    node->is_sweeping = true;
    return go_to(loop, EV_NODE_POOL);
}

/* The requests that had finished when the sweep began, in the order that they finished. */
static bool pool_stage(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    EvTask *task = node->chosen != NULL
                       ? node->chosen
                       : ev_arrivals_first_by(loop->sim, node->requests, node->now, ev_task_option);
    node->chosen = NULL;
    if (task == NULL) {
        node->now = EV_NEVER;
        return go_to(loop, EV_NODE_PORTS);
    }
    loop->sim->counters.lineage = task->ticket;
    ev_agenda_remove(loop->sim, &node->requests, task);
    ev_lane_served(loop, task);
    task->due = EV_NEVER;
    task->link = NULL;
    if (ev_task_run(loop, task, ev_reply_argument(task)))
        ev_node_drain(loop);
    return true;
}

static bool end_sweep(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    node->is_sweeping = false;
    ev_arrivals_release(loop->sim, &node->requests, &node->too_late);
    return go_to(loop, EV_NODE_AFTER_POLL);
}

/* Node has wake-ups of its own, most of all in its first poll and when a worker starts. Each ends
 * with a drain, which shows only if one was put off. */
static bool wakes_itself(EvLoop *loop)
{
    return ev_node(loop)->owes_drain &&
           ev_choose_amount(loop->sim, EV_CHOICE_WAKE, 0, 1,
                            (EvSite){"poll phase", {0}, EV_FROM_POLL_PHASE}) == 1;
}

static bool has_any_message(const EvLoop *loop)
{
    const EvPort *port = loop->ports;
    while (port != NULL && !has_messages(port) && port->inbound == NULL)
        port = port->next;
    return port != NULL;
}

/* Each port in turn, with what arrives meanwhile, up to a limit. */
static bool ports_stage(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    if (node->deliveries_left == 0 && node->owes_drain && has_any_message(loop) &&
        wakes_itself(loop)) {
        ev_node_drain(loop);
        return true;
    }
    if (node->deliveries_left > 0)
        ev_port_admit(loop, node->port);
    while (node->deliveries_left == 0 || !has_messages(node->port)) {
        EvPort *port = node->port = node->port != NULL ? node->port->next : loop->ports;
        node->deliveries_left = 0;
        if (port == NULL)
            return end_sweep(loop);
        ev_port_admit(loop, port);
        if (!port->is_new && !port->is_closed)
            node->deliveries_left = (uint32_t)ev_max(port->count, LEAST_DELIVERIES);
        port->is_new = false;
    }
    node->deliveries_left--;
    ev_port_deliver(loop, node->port);
    if (!ev_node_drain(loop))
        node->deliveries_left = 0;
    return true;
}

/* ---- Check ---- */

EvTask *ev_set_immediate(EvLoop *loop, EvHandle callback, EvSite site)
{
    EvTask *immediate = ev_link_new(loop, EV_TASK_IMMEDIATE, callback, site);
    ev_task_queued(loop, immediate, EV_QUEUE_IMMEDIATE);
    ev_fifo_push(&ev_node(loop)->immediates, immediate);
    ev_node(loop)->referenced_immediates++;
    immediate->is_open = true;
    return immediate;
}

static void take_immediate(EvNodeLoop *node, EvTask *immediate)
{
    ev_fifo_remove(node->batch == immediate ? &node->batch : &node->immediates, immediate);
    node->referenced_immediates -= !immediate->is_unreferenced;
    immediate->is_open = false;
}

void ev_clear_immediate(EvLoop *loop, EvTask *immediate, EvSpan span)
{
    if (!immediate->is_open)
        return;
    take_immediate(ev_node(loop), immediate);
    ev_task_cancelled(loop, immediate, span);
    immediate->callback = 0;
}

void ev_set_referenced(EvLoop *loop, EvTask *task, bool referenced)
{
    EvNodeLoop *node = ev_node(loop);
    uint32_t *count = task->kind == EV_TASK_TIMER       ? &node->referenced_timers
                      : task->kind == EV_TASK_IMMEDIATE ? &node->referenced_immediates
                                                        : &node->referenced_events;
    if (task->is_open && task->is_unreferenced == referenced)
        *count += referenced ? 1 : -1;
    task->is_unreferenced = !referenced;
}

static bool check_phase(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    ev_node_trace_phase(loop, "check", EV_FROM_CHECK_PHASE);
    if (!ev_node_version(loop)->skips_check_drain || wakes_itself(loop))
        ev_node_drain(loop);
    node->batch = ev_fifo_detach(&node->immediates);
    return go_to(loop, EV_NODE_IMMEDIATES);
}

static bool immediates_stage(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    EvTask *immediate = node->batch;
    if (immediate == NULL)
        return go_to(loop, EV_NODE_CLOSE);
    take_immediate(node, immediate);
    if (ev_task_run(loop, immediate, (EvArg){0}))
        ev_node_drain(loop);
    else if (node->batch == NULL)
        node->batch = ev_fifo_detach(&node->immediates);
    return true;
}

/* ---- Close ---- */

EvTask *ev_on_close(EvLoop *loop, EvHandle callback, EvSite site)
{
    EvTask *task = ev_link_new(loop, EV_TASK_CLOSE, callback, site);
    ev_task_queued(loop, task, EV_QUEUE_CLOSE);
    ev_fifo_push(&ev_node(loop)->closing, task);
    return task;
}

static bool close_phase(EvLoop *loop)
{
    ev_node_trace_phase(loop, "close", EV_FROM_CLOSE_PHASE);
    ev_node(loop)->batch = ev_fifo_detach(&ev_node(loop)->closing);
    return go_to(loop, EV_NODE_CLOSING);
}

/* Last closed, first called. */
static bool closing_stage(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    if (node->batch == NULL)
        return go_to(loop, ev_node_version(loop)->timers_at_bottom || is_alive(loop)
                               ? EV_NODE_TIMERS
                               : EV_NODE_BEFORE_EXIT);
    EvTask *task = node->batch->previous;
    ev_fifo_remove(&node->batch, task);
    ev_task_begin(loop, task);
    EvPort *port = task->link;
    if (port != NULL) {
        port->is_gone = true;
        ev_port_send(loop, port, EV_TASK_PEER_CLOSED, 0, task->site);
        ev_dispatch(loop, port->target, ev_event_new(loop, ev_str("close"), 0));
    }
    ev_node_after_listener(loop, task->callback != 0 ? ev_call(loop, task->callback, (EvArg){0})
                                                     : (EvThrown){0});
    ev_node_drain(loop);
    return true;
}

/* ---- The end ---- */

static bool before_exit_stage(EvLoop *loop)
{
    ev_node_before_exit(loop);
    go_to(loop, is_alive(loop) ? EV_NODE_RUN : EV_NODE_EXIT);
    return true;
}

static bool run_to_callback(EvLoop *loop)
{
    switch ((EvNodeStage)ev_node(loop)->stage) {
    case EV_NODE_SCRIPT:
        return script_stage(loop);
    case EV_NODE_RUN:
        return run_stage(loop);
    case EV_NODE_TIMERS:
        return timers_phase(loop);
    case EV_NODE_PASS:
        return pass_stage(loop);
    case EV_NODE_TIMERS_AGAIN:
        return timers_again_stage(loop);
    case EV_NODE_POLL:
        return poll_phase(loop);
    case EV_NODE_POOL:
        return pool_stage(loop);
    case EV_NODE_PORTS:
        return ports_stage(loop);
    case EV_NODE_AFTER_POLL:
        return after_poll_stage(loop);
    case EV_NODE_CHECK:
        return check_phase(loop);
    case EV_NODE_IMMEDIATES:
        return immediates_stage(loop);
    case EV_NODE_CLOSE:
        return close_phase(loop);
    case EV_NODE_CLOSING:
        return closing_stage(loop);
    case EV_NODE_BEFORE_EXIT:
        return before_exit_stage(loop);
    case EV_NODE_EXIT:
        break;
    }
    ev_node_exit_naturally(loop);
}

static void step(EvLoop *loop)
{
    while (!run_to_callback(loop)) {
    }
    EvNodeLoop *node = ev_node(loop);
    if (node->pool_watcher != 0) {
        EvHandle watcher = node->pool_watcher;
        node->pool_watcher = 0;
        ev_call(loop, watcher, (EvArg){0});
    }
    /* Only the timers phase uses a reading from an earlier step. */
    if (node->stage != EV_NODE_PASS &&
        (node->stage != EV_NODE_TIMERS_AGAIN || !ev_node_version(loop)->timers_repeat))
        node->cached = EV_NEVER;
}

static int module_rounds(const EvLoop *loop)
{
    if (runs_at_once(loop) && loop->running != NULL && loop->running->kind == EV_TASK_SCRIPT)
        return 0;
    return ev_node_version(loop)->module_rounds + loop->sim->world->module_awaits;
}

const EvRules ev_node_rules = {
    .init = init,
    .step = step,
    .wake_time = wake_time,
    .set_timer = ev_node_set_timer,
    .clear_timer = ev_node_clear_timer,
    .request = request,
    .add_port = add_port,
    .report_uncaught = ev_node_report_uncaught,
    .after_listener = ev_node_after_listener,
    .handled_late = ev_node_handled_late,
    .module_rounds = module_rounds,
};
