/* What Node does between the callbacks of its loop: ticks, microtasks and rejections, uncaught
 * errors, and the events around its exit. */
#include "host/node_loop.h"

enum {
    EXIT_UNCAUGHT = 1,
    EXIT_LISTENER_THREW = 7
};

void ev_node_trace_phase(EvLoop *loop, const char *name, EvOrigin phase)
{
    if (loop->sim->tracer != NULL)
        ev_emit(loop->sim,
                (EvRecord){.kind = EV_RECORD_PHASE, .name = ev_str(name), .origin = phase});
}

static EvTask *queue_tick(EvLoop *loop, EvTaskKind kind, EvHandle callback, EvSite site)
{
    EvTask *tick = ev_task_new(loop, kind, callback, site);
    ev_task_queued(loop, tick, EV_QUEUE_TICK);
    if (!ev_node(loop)->is_exiting)
        ev_fifo_push(&ev_node(loop)->ticks, tick);
    return tick;
}

void ev_next_tick(EvLoop *loop, EvHandle callback, EvSite site)
{
    queue_tick(loop, EV_TASK_TICK, callback, site);
}

/* Node's EventTarget catches a listener's error and throws it again from a tick. */
void ev_node_after_listener(EvLoop *loop, EvThrown thrown)
{
    if (thrown.value != 0)
        queue_tick(loop, EV_TASK_RETHROW, 0, ev_site("rethrow", thrown.span))->data = thrown.value;
    ev_task_end(loop);
}

static bool run_tick(EvLoop *loop, EvTask *tick)
{
    if (tick->kind == EV_TASK_TICK)
        return ev_task_run(loop, tick, (EvArg){0});
    ev_task_begin(loop, tick);
    ev_report_uncaught(loop, (EvThrown){tick->data, tick->site.span});
    ev_task_end(loop);
    return false;
}

/* Emits an event on `process`. Returns false if a listener threw. */
static bool emit(EvLoop *loop, EvEvent *event)
{
    EvThrown thrown = ev_emit_event(loop, ev_global(loop), event);
    if (thrown.value != 0)
        ev_report_uncaught(loop, thrown);
    return thrown.value == 0;
}

void ev_node_handled_late(EvLoop *loop, EvTask *rejection)
{
    ev_fifo_push(&ev_node(loop)->handled_late, rejection);
}

static bool report_rejection(EvLoop *loop, EvTask *rejection)
{
    if (rejection->is_cleared && ev_node_version(loop)->skips_caught)
        return true;
    EvEvent *event = ev_rejection_event(loop, "unhandledRejection", rejection);
    bool is_heard = ev_has_listener(loop->global, "unhandledRejection");
    ev_trace_rejection(loop, rejection,
                       is_heard || loop->parent != NULL ||
                           ev_has_listener(loop->global, "uncaughtException"));
    if (is_heard)
        return emit(loop, event);
    ev_node_report_uncaught(loop, (EvThrown){rejection->callback, rejection->site.span}, true);
    return true;
}

static bool report_rejections(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    while (node->handled_late != NULL) {
        if (!emit(loop,
                  ev_rejection_event(loop, "rejectionHandled", ev_fifo_shift(&node->handled_late))))
            return false;
    }
    while (loop->rejected != NULL) {
        loop->rejected->is_open = false;
        ev_fifo_push(&node->reporting, ev_fifo_shift(&loop->rejected));
    }
    while (node->reporting != NULL) {
        if (report_rejection(loop, ev_fifo_shift(&node->reporting)))
            continue;
        /* The versions that take the whole batch at once lose the rest of it. */
        if (!ev_node_version(loop)->skips_caught)
            node->reporting = NULL;
        return false;
    }
    return true;
}

bool ev_node_drain(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    for (;;) {
        while (node->ticks != NULL) {
            if (!run_tick(loop, ev_fifo_shift(&node->ticks)))
                return false;
        }
        ev_run_microtasks(loop);
        if (node->ticks != NULL)
            continue;
        if (loop->rejected == NULL && node->reporting == NULL && node->handled_late == NULL) {
            node->owes_drain = false;
            return true;
        }
        if (!report_rejections(loop))
            return false;
    }
}

static void emit_code(EvLoop *loop, const char *type, EvOrigin phase, int code)
{
    if (!ev_has_listener(loop->global, type))
        return;
    ev_node_trace_phase(loop, type, phase);
    EvEvent *event = ev_event_new(loop, ev_str(type), 0);
    event->number = code;
    event->has_number = true;
    emit(loop, event);
}

static void set_exit_code(EvLoop *loop, int code)
{
    if (loop->parent == NULL)
        ev_root(loop->sim)->exit_code = code;
}

static int exit_code(const EvLoop *loop)
{
    return loop->parent == NULL ? ev_root(loop->sim)->exit_code : 0;
}

static void emit_exit(EvLoop *loop, int code)
{
    set_exit_code(loop, code);
    if (ev_node(loop)->is_exiting)
        return;
    ev_node(loop)->is_exiting = true;
    loop->is_reporting = false;
    emit_code(loop, "exit", EV_FROM_EXIT, code);
}

static _Noreturn void end_thread(EvLoop *loop)
{
    if (loop->parent != NULL)
        ev_worker_exit(loop);
    ev_sim_halt(loop->sim, EV_END_FINISHED, (EvSpan){0}, "%s", "");
}

void ev_exit(EvLoop *loop, int code)
{
    if (loop->parent == NULL)
        ev_root(loop->sim)->has_exited = true;
    emit_exit(loop, code);
    end_thread(loop);
}

void ev_node_before_exit(EvLoop *loop)
{
    ev_sim_turn(loop->sim);
    emit_code(loop, "beforeExit", EV_FROM_BEFORE_EXIT, exit_code(loop));
    ev_node_drain(loop);
}

void ev_node_exit_naturally(EvLoop *loop)
{
    bool is_unsettled = loop->module_waits && exit_code(loop) == 0;
    emit_exit(loop, is_unsettled && ev_node_version(loop)->tells_exit_13 ? EV_EXIT_UNSETTLED_AWAIT
                                                                         : exit_code(loop));
    /* The listeners' ticks were dropped, but their microtasks and rejections count. */
    ev_node_drain(loop);
    if (is_unsettled)
        set_exit_code(loop, EV_EXIT_UNSETTLED_AWAIT);
    end_thread(loop);
}

static _Noreturn void crash(EvLoop *loop, EvThrown thrown)
{
    if (loop->is_reporting)
        set_exit_code(loop, EXIT_LISTENER_THREW);
    if (loop->parent == NULL)
        ev_root(loop->sim)->has_crashed = ev_root(loop->sim)->has_exited = true;
    else
        ev_port_send(loop, loop->parent, EV_TASK_WORKER_ERROR, thrown.value,
                     ev_site("worker error", thrown.span));
    if (!loop->is_reporting)
        emit_exit(loop, EXIT_UNCAUGHT);
    end_thread(loop);
}

void ev_node_report_uncaught(EvLoop *loop, EvThrown thrown, bool is_rejection)
{
    bool is_heard = !loop->is_reporting && ev_has_listener(loop->global, "uncaughtException");
    if (!is_rejection)
        ev_trace_threw(loop, thrown, false, is_heard || loop->parent != NULL);
    if (!is_heard)
        crash(loop, thrown);
    EvEvent *event = ev_event_new(loop, ev_str("uncaughtException"), thrown.value);
    event->is_from_rejection = is_rejection;
    loop->is_reporting = true;
    emit(loop, event);
    loop->is_reporting = false;
    ev_node(loop)->owes_drain = true;
    /* This is how Node makes sure that ticks left behind by the throw get their drain. */
    ev_set_immediate(loop, 0, (EvSite){"empty immediate", thrown.span, EV_FROM_EMPTY_IMMEDIATE});
}
