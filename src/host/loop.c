#include "host/loop.h"

#include "host/arrivals.h"
#include "host/page.h"
#include "host/ports.h"

/* Polling must end, as it does for real: this many links or readings cost 1 ms. */
enum {
    SPINS_PER_MS = 100
};

EvLoop *ev_loop_new(EvSim *sim, EvTime start, uint32_t thread)
{
    EvLoop *loop =
        ev_heap_new(&sim->heap, EV_SHAPE(EvLoop, EV_CELL_OTHER, offsetof(EvLoop, held_since),
                                         offsetof(EvLoop, held_since_us), offsetof(EvLoop, sim)));
    loop->sim = sim;
    loop->thread = thread;
    loop->clock = ev_clock_new(sim, start);
    return loop;
}

EvTask *ev_task_new(EvLoop *loop, EvTaskKind kind, EvHandle callback, EvSite site)
{
    EvTask *task =
        ev_heap_new(&loop->sim->heap, EV_SHAPE(EvTask, EV_CELL_TASK, offsetof(EvTask, due),
                                               offsetof(EvTask, amount), offsetof(EvTask, id)));
    if (kind != EV_TASK_SCRIPT && kind != EV_TASK_TICK && kind != EV_TASK_IMMEDIATE &&
        kind != EV_TASK_LISTENER && kind != EV_TASK_REJECTION)
        ev_sim_take(loop->sim, EV_TOOK_PACE, site.span);
    task->kind = (uint8_t)kind;
    task->callback = callback;
    /* Field by field, so that the padding stays zeroed: keys compare cells as bytes. */
    task->site.name = site.name;
    task->site.span = site.span;
    task->site.origin = site.origin;
    return task;
}

EvTask *ev_link_new(EvLoop *loop, EvTaskKind kind, EvHandle callback, EvSite site)
{
    EvTask *task = ev_task_new(loop, kind, callback, site);
    task->links = loop->links + 1;
    return task;
}

EvOption ev_task_option(void *task)
{
    return (EvOption){((EvTask *)task)->id, ((EvTask *)task)->site, task};
}

static EvRecord record_of(EvRecordKind kind, const EvLoop *loop, const EvTask *task)
{
    bool has_due = !ev_is_never(task->due) && !ev_queues[task->queue].is_ready;
    return (EvRecord){.kind = kind,
                      .thread = loop->thread,
                      .task = task->id,
                      .queue = task->queue,
                      .due_us = has_due ? ev_likely_ms(task->due) * 1000 : -1};
}

void ev_task_queued(EvLoop *loop, EvTask *task, EvQueue queue)
{
    EvSim *sim = loop->sim;
    task->queue = (uint8_t)queue;
    if (EV_LIKELY(sim->tracer == NULL)) {
        task->id = ++sim->counters.ids;
        return;
    }
    EvRecord record = record_of(EV_RECORD_QUEUED, loop, task);
    record.name = ev_str(task->site.name);
    record.span = task->site.span;
    record.origin = task->site.origin;
    if (task->kind == EV_TASK_INPUT)
        record.text =
            sim->world->elements.items[sim->world->inputs.items[task->amount].element].name;
    record.rule = loop->rule;
    loop->rule = EV_RULE_NONE;
    record.subject = task;
    record.lane = ev_lane_name(task);
    if (task->site.origin == EV_FROM_LATER_PART)
        record.first_part = loop->running->id;
    if (task->has_reply) {
        record.text = ev_reply_remark(sim, task);
        record.status = ev_reply(sim->world, (uint32_t)task->amount).status;
        record.origin = record.status == 0 ? EV_FROM_FAILED_REQUEST : record.origin;
    }
    task->id = ev_emit(sim, record);
}

void ev_task_moved(EvLoop *loop, EvTask *task, EvQueue queue)
{
    task->queue = (uint8_t)queue;
    if (loop->sim->tracer != NULL)
        ev_emit(loop->sim, record_of(EV_RECORD_MOVED, loop, task));
}

void ev_task_cancelled(EvLoop *loop, EvTask *task, EvSpan span)
{
    if (loop->sim->tracer != NULL) {
        EvRecord record = record_of(EV_RECORD_CANCELLED, loop, task);
        record.span = span;
        ev_emit(loop->sim, record);
    }
    task->queue = EV_QUEUE_NONE;
}

static EvSite callback_site(const EvLoop *loop, const EvTask *task)
{
    EvGuest *guest = loop->sim->guest;
    EvSite site = task->callback != 0 ? guest->type->locate(guest, task->callback) : (EvSite){0};
    return site.name != NULL ? site : (EvSite){task->site.name, {0}, task->site.origin};
}

static void hold_thread(EvLoop *loop, const EvTask *task)
{
    const EvWatcher *watcher = loop->sim->watcher;
    if (watcher == NULL || watcher->held == NULL || loop->thread != 0 ||
        !ev_is_never(loop->held_since))
        return;
    loop->held_since = loop->clock->now;
    loop->held_since_us = (int32_t)loop->clock->remainder_us;
    loop->held_by = task->site;
}

void ev_release_thread(EvLoop *loop)
{
    EvTime since = loop->held_since;
    int64_t since_us = loop->held_since_us;
    loop->held_since = EV_NEVER;
    loop->held_since_us = 0;
    loop->running = NULL;
    loop->links = loop->readings = loop->context = 0;
    if (!ev_is_never(since))
        loop->sim->watcher->held(loop->sim->watcher, loop->sim, since, since_us, loop->held_by);
}

void ev_task_begin(EvLoop *loop, EvTask *task)
{
    EvSim *sim = loop->sim;
    if (task->queue != EV_QUEUE_TICK && task->queue != EV_QUEUE_ANIMATION) {
        ev_sim_turn(sim);
        loop->running = task;
        loop->links = task->links % SPINS_PER_MS;
        if (task->links == SPINS_PER_MS)
            ev_clock_spin(sim, (EvSpan){0});
        if (task->kind != EV_TASK_REQUEST)
            sim->counters.lineage = task->site.span.start;
    }
    hold_thread(loop, task);
    ev_sim_count(sim, 1, &task->site.span);
    if (sim->tracer != NULL)
        ev_trace_began(sim, task->id, task->queue, callback_site(loop, task));
    task->queue = EV_QUEUE_NONE;
}

void ev_listener_begin(EvLoop *loop, const EvTask *listener)
{
    hold_thread(loop, listener);
    ev_sim_count(loop->sim, 1, &listener->site.span);
    if (loop->sim->tracer == NULL)
        return;
    EvSite site = callback_site(loop, listener);
    uint64_t id = ev_emit(loop->sim, (EvRecord){.kind = EV_RECORD_BEGAN,
                                                .queue = EV_QUEUE_LISTENER,
                                                .name = ev_str(site.name),
                                                .span = site.span,
                                                .origin = site.origin,
                                                .rule = loop->rule});
    EV_PUSH(loop->sim->causes, id);
    loop->rule = EV_RULE_NONE;
}

bool ev_call_reporting(EvLoop *loop, EvHandle callback, EvArg arg)
{
    EvThrown thrown = ev_call(loop, callback, arg);
    if (thrown.value != 0)
        ev_report_uncaught(loop, thrown);
    return thrown.value == 0;
}

bool ev_task_run(EvLoop *loop, EvTask *task, EvArg arg)
{
    ev_task_begin(loop, task);
    bool returned = task->callback == 0 || ev_call_reporting(loop, task->callback, arg);
    ev_task_end(loop);
    return returned;
}

void ev_log(EvLoop *loop, EvStr line, EvSpan span)
{
    EvSim *sim = loop->sim;
    if (loop->parent != NULL) {
        ev_port_send(loop, loop->parent, EV_TASK_WORKER_LOG,
                     ev_cell_word(ev_text_new(&sim->heap, line)),
                     (EvSite){"log", span, EV_FROM_WORKER_OUTPUT});
        return;
    }
    if (sim->tracer != NULL)
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_LOGGED, .text = line, .span = span});
    if (sim->watcher != NULL)
        sim->watcher->logged(sim->watcher, sim, line);
}

int64_t ev_now(EvLoop *loop, EvSpan span)
{
    ev_sim_take(loop->sim, EV_TOOK_TIME, span);
    if (++loop->readings == SPINS_PER_MS) {
        loop->readings = 0;
        ev_clock_spin(loop->sim, span);
    }
    return ev_clock_pin(loop->sim, &loop->clock->now, span);
}

EvTask *ev_set_timer(EvLoop *loop, EvHandle callback, double delay, bool repeats, EvSite site)
{
    if (repeats)
        site.origin = EV_FROM_INTERVAL;
    EvTask *timer = ev_task_new(loop, EV_TASK_TIMER, callback, site);
    timer->repeats = repeats;
    ev_rules(loop)->set_timer(loop, timer, delay);
    return timer;
}

void ev_clear_timer(EvLoop *loop, EvTask *timer, EvSpan span)
{
    ev_rules(loop)->clear_timer(loop, timer, span);
}

EvTask *ev_request(EvLoop *loop, EvHandle callback, EvWindow window, EvSite site)
{
    EvTask *request = ev_task_new(loop, EV_TASK_REQUEST, callback, site);
    ev_rules(loop)->request(loop, request, window);
    return request;
}

void ev_request_at_once(EvLoop *loop, EvHandle callback, EvWindow window, EvSite site)
{
    ev_request(loop, callback, window, site)->links = loop->links + 1;
}

/* A rejection keeps its reason as `callback`. It is open while it is in loop->rejected, flagged
 * once it has been reported, and cleared once it has a handler. */
EvTask *ev_rejection(EvLoop *loop, EvHandle promise, EvHandle reason, EvSpan span)
{
    EvSim *sim = loop->sim;
    EvTask *rejection = ev_task_new(loop, EV_TASK_REJECTION, reason, ev_site("rejection", span));
    rejection->data = promise;
    rejection->is_open = true;
    rejection->id = sim->causes.count > 0 ? EV_LAST(sim->causes) : 0;
    ev_fifo_push(&loop->rejected, rejection);
    return rejection;
}

void ev_rejection_handled(EvLoop *loop, EvTask *rejection)
{
    rejection->is_cleared = true;
    if (rejection->is_open)
        ev_fifo_remove(&loop->rejected, rejection);
    else if (rejection->is_flagged)
        ev_rules(loop)->handled_late(loop, rejection);
}

void ev_trace_threw(EvLoop *loop, EvThrown thrown, bool is_rejection, bool is_handled)
{
    EvSim *sim = loop->sim;
    if (sim->tracer == NULL)
        return;
    if (!is_handled)
        ev_trace_ending(sim, thrown.span,
                        ev_is_node(loop) ? EV_FROM_FATAL_ERROR : EV_FROM_EXCEPTION);
    sim->scratch.count = 0;
    sim->guest->type->describe(sim->guest, thrown.value, &sim->scratch);
    ev_emit(sim, (EvRecord){.kind = EV_RECORD_THREW,
                            .name = ev_str(is_rejection ? "rejection" : "exception"),
                            .text = ev_buffer_str(&sim->scratch),
                            .span = thrown.span,
                            .origin = is_rejection ? EV_FROM_REJECTION : EV_FROM_EXCEPTION,
                            .handled = is_handled});
}

void ev_report_uncaught(EvLoop *loop, EvThrown thrown)
{
    ev_rules(loop)->report_uncaught(loop, thrown, false);
}

static void pass_module_error_on(EvLoop *loop)
{
    EvThrown thrown = {loop->module_error, loop->module_error_span};
    if (loop->module_rounds > 0) {
        loop->module_rounds--;
        loop->sim->guest->type->queue_job(loop->sim->guest, loop, EV_JOB_MODULE_FAILED,
                                          (EvSite){"module", thrown.span, EV_FROM_MODULE_END});
    } else {
        ev_report_uncaught(loop, thrown);
    }
}

void ev_module_failed(EvLoop *loop, EvThrown thrown)
{
    loop->module_error = thrown.value;
    loop->module_error_span = thrown.span;
    loop->module_rounds = (uint8_t)ev_rules(loop)->module_rounds(loop);
    pass_module_error_on(loop);
}

void ev_run_job(EvLoop *loop, EvJob job)
{
    if (job == EV_JOB_NOTIFY_OBSERVERS)
        ev_notify_observers(loop);
    else
        pass_module_error_on(loop);
}

bool ev_yields_before_wait(EvLoop *loop)
{
    loop->is_waiting = !loop->is_waiting && ev_root(loop->sim)->main->next != NULL;
    return loop->is_waiting;
}

void ev_wait_until(EvLoop *loop, EvTime time)
{
    if (ev_is_never(time))
        ev_out_of_work(loop->sim);
    if (ev_earlier(loop->sim, loop->clock->now, time))
        ev_clock_sleep(loop->sim, time);
}

void ev_out_of_work(EvSim *sim)
{
    const EvRoot *root = ev_root(sim);
    /* Node ends by itself when it can. It gets here only if a handle, port or worker keeps it
     * alive. */
    bool goes_on = ev_is_node(root->main);
    for (const EvLoop *loop = root->main; loop != NULL; loop = loop->next)
        goes_on |= loop->is_past_until;
    if (goes_on && !ev_is_never(root->until))
        ev_sim_halt(sim, EV_END_UNTIL, (EvSpan){0}, "%s", "");
    if (!goes_on)
        ev_sim_halt(sim, EV_END_FINISHED, (EvSpan){0}, "%s", "");
    const EvPort *port = ev_port_keeping_alive(root->main);
    ev_trace_ending(sim, (EvSpan){0}, EV_FROM_OPEN_PORT);
    const EvTask *handle = ev_handle_keeping_alive(root->main);
    if (handle != NULL)
        ev_sim_halt(sim, EV_END_FINISHED, handle->site.span,
                    "nothing is left to do, but Node would not exit: this %s is still open",
                    handle->site.name);
    ev_sim_halt(
        sim, EV_END_FINISHED, port != NULL ? port->site.span : (EvSpan){0},
        "nothing is left to do, but Node would not exit: this %s is still listening for messages",
        port != NULL && port->worker != NULL ? "worker" : "port");
}
