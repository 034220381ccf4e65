#include "host/ports.h"

static EvPort *port_new(EvLoop *loop, EvSite site)
{
    EvPort *port = ev_heap_new(
        &loop->sim->heap,
        EV_TIMELESS_SHAPE(EvPort, EV_CELL_PORT, offsetof(EvPort, count), offsetof(EvPort, site)));
    port->loop = loop;
    port->site = site;
    port->target = ev_target_new(loop, NULL);
    ev_rules(loop)->add_port(loop, port);
    return port;
}

static EvPort *entangle(EvPort *port, EvPort *peer)
{
    port->peer = peer;
    peer->peer = port;
    return port;
}

EvPort *ev_channel_new(EvLoop *loop, EvSite site)
{
    EvPort *older = port_new(loop, site);
    return entangle(older, port_new(loop, site));
}

EvTask *ev_port_send(EvLoop *loop, EvPort *port, EvTaskKind kind, EvHandle value, EvSite site)
{
    EvPort *to = port->peer;
    if (to->is_closed || to->loop->is_stopped || (port->is_closed && kind != EV_TASK_PEER_CLOSED))
        return NULL;
    /* Threads really run side by side, so the other may act between two messages of one task. */
    if (to->loop != loop)
        ev_clock_read(loop->sim, (EvSite){"message", site.span, EV_FROM_SEND});
    EvTask *message = ev_link_new(loop, kind, 0, site);
    message->data = value;
    message->link = to;
    message->joined_ms = ev_likely_ms(loop->clock->now);
    message->ticket = ++loop->sim->counters.tickets;
    ev_task_queued(to->loop, message, EV_QUEUE_MESSAGE);
    if (to->loop == loop) {
        ev_fifo_push(&to->messages, message);
        to->count++;
    } else {
        message->due = loop->clock->now;
        ev_fifo_push(&to->inbound, message);
    }
    return message;
}

void ev_port_admit(EvLoop *loop, EvPort *port)
{
    while (port->inbound != NULL && ev_no_later(loop->sim, port->inbound->due, loop->clock->now)) {
        EvTask *message = ev_fifo_shift(&port->inbound);
        message->due = EV_NEVER;
        ev_fifo_push(&port->messages, message);
        port->count++;
    }
}

EvTime ev_ports_next_time(EvLoop *loop)
{
    EvTime soonest = EV_NEVER;
    for (const EvPort *port = loop->ports; port != NULL; port = port->next) {
        if (port->is_started && port->inbound != NULL)
            soonest = ev_soonest(loop->sim, soonest, port->inbound->due);
    }
    return soonest;
}

void ev_ports_prune(EvLoop *loop)
{
    for (EvPort **link = &loop->ports; *link != NULL;) {
        EvPort *port = *link;
        if (!port->is_closed) {
            link = &port->next;
            continue;
        }
        *link = port->next;
        port->next = NULL;
        while (port->messages != NULL)
            ev_task_cancelled(loop, ev_fifo_shift(&port->messages), (EvSpan){0});
        while (port->inbound != NULL)
            ev_task_cancelled(loop, ev_fifo_shift(&port->inbound), (EvSpan){0});
        port->count = 0;
    }
}

const EvPort *ev_port_keeping_alive(const EvLoop *loop)
{
    for (const EvPort *port = loop->ports; port != NULL; port = port->next) {
        if (!port->is_closed &&
            (port->is_referenced || (port->is_referenced_by_messages && port->count > 0)))
            return port;
    }
    return NULL;
}

bool ev_port_has_handle(const EvPort *port)
{
    return !port->is_gone;
}

void ev_port_close(EvLoop *loop, EvPort *port, EvSite site)
{
    if (port->is_closed)
        return;
    port->is_closed = true;
    if (ev_is_node(loop) && port->worker == NULL)
        ev_on_close(loop, 0, site)->link = port;
}

void ev_port_deliver(EvLoop *loop, EvPort *port)
{
    EvTask *message = ev_fifo_shift(&port->messages);
    port->count--;
    ev_task_begin(loop, message);
    if (message->kind == EV_TASK_WORKER_LOG) {
        ev_log(loop, ev_text_str(ev_word_cell(message->data)), message->site.span);
    } else if (message->kind == EV_TASK_WORKER_ERROR) {
        ev_report_uncaught(loop, (EvThrown){message->data, message->site.span});
    } else if (message->kind == EV_TASK_PEER_CLOSED) {
        ev_port_close(loop, port, message->site);
    } else if (message->callback != 0) {
        ev_rules(loop)->after_listener(loop, ev_call(loop, message->callback, (EvArg){0}));
        return;
    } else {
        ev_dispatch(loop, port->target, ev_event_new(loop, ev_str("message"), message->data));
    }
    ev_task_end(loop);
}

EvPort *ev_worker_new(EvLoop *loop, EvHandle script, EvSite site)
{
    EvSim *sim = loop->sim;
    EvLoop *last = ev_root(sim)->main;
    size_t running = 0;
    for (; last->next != NULL; last = last->next)
        running++;
    if (running == EV_MAX_WORKERS)
        ev_sim_halt(sim, EV_END_LIMIT, site.span, "more than %d workers are running at once",
                    EV_MAX_WORKERS);

    EvLoop *worker = ev_loop_new(sim, loop->clock->now, ++ev_root(sim)->workers_made);
    last->next = worker;
    worker->is_starting = true;
    site.origin = EV_FROM_WORKER;
    worker->script = ev_task_new(loop, EV_TASK_SCRIPT, script, site);
    ev_task_queued(worker, worker->script, EV_QUEUE_WORKER);
    ev_rules(worker)->init(worker);
    worker->parent = port_new(worker, site);
    sim->guest->type->start(sim->guest, worker);

    EvPort *outer = entangle(port_new(loop, site), worker->parent);
    outer->worker = worker;
    outer->is_started = outer->is_referenced = true;
    return outer;
}

void ev_worker_terminate(EvLoop *loop, EvPort *outer, EvSite site)
{
    EvLoop *worker = outer->worker;
    if (outer->is_closed)
        return;
    if (worker->script != NULL && worker->script->queue != EV_QUEUE_NONE)
        ev_task_cancelled(worker, worker->script, site.span);
    worker->is_stopped = true;
    worker->is_past_until = false;
    /* A browser drops what the worker has sent. Node still delivers it, up to this moment. */
    if (!ev_is_node(loop)) {
        outer->is_closed = true;
        return;
    }
    ev_port_admit(loop, outer);
    while (outer->inbound != NULL)
        ev_task_cancelled(loop, ev_fifo_shift(&outer->inbound), site.span);
    EvTask *notice = ev_link_new(loop, EV_TASK_PEER_CLOSED, 0,
                                 (EvSite){"worker exit", site.span, EV_FROM_WORKER_EXIT});
    ev_task_queued(loop, notice, EV_QUEUE_MESSAGE);
    ev_fifo_push(&outer->messages, notice);
    outer->count++;
}

void ev_worker_exit(EvLoop *loop)
{
    ev_port_send(loop, loop->parent, EV_TASK_PEER_CLOSED, 0,
                 (EvSite){"worker exit", loop->parent->site.span, EV_FROM_WORKER_EXIT});
    ev_sim_stop_thread(loop->sim, EV_STOP_THREAD);
}

void ev_run_script(EvLoop *loop)
{
    EvTask *script = loop->script;
    loop->script = NULL;
    script->queue = EV_QUEUE_SCRIPT;
    ev_task_run(loop, script,
                (EvArg){loop->parent != NULL ? EV_ARG_HANDLE : EV_ARG_NONE,
                        .handle = ev_cell_word(loop->parent)});
}
