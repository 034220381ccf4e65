#include "host/rivals.h"

void ev_referee_watch(EvReferee *referee, const EvRecord *record)
{
    referee->id = record->task;
    referee->queue = record->queue;
    referee->thread = record->thread;
    referee->task = record->subject;
    const EvTask *task = record->subject;
    referee->ahead = record->lane.size > 0 && task->previous != task ? task->previous->id : 0;
}

bool ev_was_offered(const EvSim *sim, const EvTask *task)
{
    for (size_t i = 0; i < sim->options.count; i++) {
        if (sim->options.items[i].subject == task && sim->options.items[i].id == task->id)
            return true;
    }
    return false;
}

static EvRule microtask_rule(const EvReferee *referee, const EvLoop *loop)
{
    if (referee->queue == EV_QUEUE_MICROTASK)
        return ev_is_node(loop) ? EV_RULE_NODE_MICROTASK_ORDER : EV_RULE_MICROTASK_ORDER;
    if (!ev_is_node(loop))
        return ev_browser_microtask_rule(loop, referee->task);
    if (referee->queue != EV_QUEUE_TICK)
        return referee->queue != EV_QUEUE_NONE ? EV_RULE_MICROTASKS_BEFORE_TASK : EV_RULE_NONE;
    bool is_module = loop->sim->world->module && loop->thread == 0 && loop->running != NULL &&
                     loop->running->kind == EV_TASK_SCRIPT;
    return is_module ? EV_RULE_MODULE_IS_MICROTASK : EV_RULE_MICROTASKS_FINISH;
}

static EvRule tick_rule(EvQueue rival)
{
    switch (rival) {
    case EV_QUEUE_NONE:
        return EV_RULE_NONE;
    case EV_QUEUE_TICK:
        return EV_RULE_TICK_ORDER;
    case EV_QUEUE_MICROTASK:
        return EV_RULE_TICKS_FIRST;
    default:
        return EV_RULE_TICKS_BEFORE_TASK;
    }
}

/* A listener is never picked: it runs because its event is being dispatched. */
static EvRule listener_rule(const EvReferee *referee, const EvLoop *loop, const EvRecord *began)
{
    if (began->rule == EV_RULE_OBSERVER_ORDER)
        return EV_RULE_NONE;
    EvRule rule = ev_rule_has(began->rule, EV_RULE_FOLLOWS) ? ev_dispatch_rule(loop) : began->rule;
    bool holds_microtask = rule == EV_RULE_DISPATCH_AT_ONCE && referee->queue == EV_QUEUE_MICROTASK;
    return holds_microtask ? EV_RULE_MICROTASKS_AWAIT_CALLER : rule;
}

/* Why a message could not have been delivered yet, if that is so. */
static EvRule held_message_rule(EvLoop *loop, const EvTask *rival)
{
    const EvPort *port = rival->queue == EV_QUEUE_MESSAGE ? rival->link : NULL;
    if (port == NULL || (loop->running->queue == EV_QUEUE_MESSAGE && loop->running->link == port))
        return EV_RULE_NONE;
    if (!port->is_started)
        return EV_RULE_PORT_NOT_STARTED;
    return ev_is_never(rival->due) || ev_no_later(loop->sim, rival->due, loop->clock->now)
               ? EV_RULE_NONE
               : EV_RULE_OTHER_THREAD;
}

static EvRule task_rule(const EvReferee *referee, EvLoop *loop)
{
    if (referee->queue == EV_QUEUE_NONE || loop->running->kind == EV_TASK_SCRIPT)
        return EV_RULE_NONE;
    if (ev_queues[referee->queue].is_micro)
        return ev_is_node(loop) ? EV_RULE_DRAIN_PUT_OFF : EV_RULE_NONE;
    EvRule held = held_message_rule(loop, referee->task);
    if (held != EV_RULE_NONE)
        return held;
    return ev_is_node(loop) ? ev_node_rule_over(referee, loop, loop->running)
                            : ev_browser_rule_over(loop, loop->running, referee->task);
}

/* What a worker prints reaches the main thread as a message, and so in a task. */
static EvRule thread_rule(const EvRecord *began)
{
    if (began->thread == 0 && began->queue == EV_QUEUE_TICK)
        return EV_RULE_TICKS_BEFORE_TASK;
    if (began->thread == 0 && began->queue == EV_QUEUE_MICROTASK)
        return EV_RULE_MICROTASKS_BEFORE_TASK;
    return began->queue == EV_QUEUE_LISTENER ? EV_RULE_NONE : EV_RULE_OTHER_THREAD;
}

static void note_phase(EvReferee *referee, const EvRecord *phase)
{
    if (phase->origin == EV_FROM_TIMERS_PHASE)
        referee->timers_phase = referee->sim->counters.ids;
    else if (phase->origin == EV_FROM_POLL_PHASE)
        referee->poll_phase = referee->sim->counters.ids;
}

EvRule ev_referee_see(EvReferee *referee, const EvRecord *record)
{
    EvLoop *loop = referee->sim->loop;
    if (record->kind == EV_RECORD_PHASE && record->thread == referee->thread)
        note_phase(referee, record);
    if (record->kind != EV_RECORD_BEGAN)
        return EV_RULE_NONE;
    if (record->task != 0 && record->task == referee->id) {
        ev_referee_watch(referee, &(EvRecord){.thread = record->thread});
        return EV_RULE_NONE;
    }
    if (referee->queue != EV_QUEUE_NONE && record->thread != referee->thread)
        return thread_rule(record);
    switch (record->queue) {
    case EV_QUEUE_MICROTASK:
        return microtask_rule(referee, loop);
    case EV_QUEUE_TICK:
        return tick_rule(referee->queue);
    case EV_QUEUE_LISTENER:
        return listener_rule(referee, loop, record);
    case EV_QUEUE_ANIMATION:
        return ev_browser_animation_rule(loop, referee->task);
    default:
        referee->winner = loop->running->id;
        return task_rule(referee, loop);
    }
}
