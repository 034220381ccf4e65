#include "host/events.h"

enum {
    MOST_NESTED_CALLS = 500
};

EvTarget *ev_target_new(EvLoop *loop, EvTarget *parent)
{
    EvTarget *target = ev_heap_new(
        &loop->sim->heap, EV_TIMELESS_SHAPE(EvTarget, EV_CELL_TARGET, offsetof(EvTarget, element),
                                            offsetof(EvTarget, text_span)));
    target->parent = parent;
    return target;
}

EvTarget *ev_loose_node_new(EvLoop *loop)
{
    EvTarget *node = ev_target_new(loop, NULL);
    node->is_loose = true;
    return node;
}

EvTarget *ev_global(EvLoop *loop)
{
    if (loop->global == NULL)
        loop->global = ev_target_new(loop, NULL);
    return loop->global;
}

static bool listens_for(const EvTask *listener, EvStr type)
{
    return ev_str_equal(ev_text_str(ev_word_cell(listener->data)), type);
}

EvTask *ev_listen(EvLoop *loop, EvTarget *target, EvStr type, EvHandle callback, int how,
                  EvSite site)
{
    EvTask *listener = ev_task_new(loop, EV_TASK_LISTENER, callback, site);
    listener->data = ev_cell_word(ev_text_new(&loop->sim->heap, type));
    listener->captures = (how & EV_CAPTURE) != 0;
    listener->is_once = (how & EV_ONCE) != 0;
    listener->is_bare = (how & EV_BARE) != 0;
    listener->is_flagged = (how & EV_RESISTS) != 0;
    ev_fifo_push(&target->listeners, listener);
    return listener;
}

static bool is_match(const EvTask *listener, EvStr type, EvHandle callback, bool captures)
{
    return listener->callback == callback && listener->captures == captures &&
           listens_for(listener, type);
}

/* Looks from both ends, since listeners are mostly removed oldest first or newest first. */
EvTask *ev_find_listener(const EvTarget *target, EvStr type, EvHandle callback, bool captures)
{
    EvTask *older = target->listeners, *newer = older != NULL ? older->previous : NULL;
    for (; older != NULL; older = older->next, newer = newer->previous) {
        if (is_match(older, type, callback, captures))
            return older;
        if (is_match(newer, type, callback, captures))
            return newer;
        if (older == newer || older->next == newer)
            break;
    }
    return NULL;
}

/* The first listener for `type` from `listener` on, or NULL. */
static EvTask *first_for(const EvTarget *target, EvTask *listener, EvStr type)
{
    while (listener != NULL && !listens_for(listener, type))
        listener = ev_fifo_next(target->listeners, listener);
    return listener;
}

/* One that was removed during a walk still knows which followed it then. */
static EvTask *following(const EvTarget *target, const EvTask *listener)
{
    return listener->is_cleared ? listener->link
                                : first_for(target, ev_fifo_next(target->listeners, listener),
                                            ev_text_str(ev_word_cell(listener->data)));
}

void ev_unlisten(EvTarget *target, EvTask *listener)
{
    if (listener->is_cleared)
        return;
    if (target->walks > 0)
        listener->link = following(target, listener);
    ev_fifo_remove(&target->listeners, listener);
    listener->is_cleared = true;
}

bool ev_has_listener(const EvTarget *target, const char *type)
{
    const EvTask *first = target != NULL ? target->listeners : NULL;
    for (const EvTask *listener = first; listener != NULL;
         listener = ev_fifo_next(first, listener)) {
        if (listens_for(listener, ev_str(type)))
            return true;
    }
    return false;
}

EvEvent *ev_event_new(EvLoop *loop, EvStr type, EvHandle value)
{
    EvHeap *heap = &loop->sim->heap;
    EvEvent *event =
        ev_heap_new(heap, EV_TIMELESS_SHAPE(EvEvent, EV_CELL_EVENT, offsetof(EvEvent, number),
                                            sizeof(EvEvent)));
    event->type = ev_text_new(heap, type);
    event->value = value;
    return event;
}

EvEvent *ev_rejection_event(EvLoop *loop, const char *type, EvTask *rejection)
{
    EvEvent *event = ev_event_new(loop, ev_str(type), rejection->callback);
    event->promise = rejection->data;
    rejection->is_flagged = true;
    return event;
}

void ev_trace_rejection(EvLoop *loop, const EvTask *rejection, bool is_handled)
{
    EvSim *sim = loop->sim;
    if (sim->tracer == NULL)
        return;
    EV_PUSH(sim->causes, rejection->id);
    ev_trace_threw(loop, (EvThrown){rejection->callback, rejection->site.span}, true, is_handled);
    sim->causes.count--;
}

static EvArg argument_for(const EvTask *listener, EvEvent *event)
{
    if (!listener->is_bare)
        return (EvArg){EV_ARG_EVENT, .event = event};
    if (event->has_number)
        return (EvArg){EV_ARG_NUMBER, .number = event->number};
    return (EvArg){event->value != 0 ? EV_ARG_HANDLE : EV_ARG_NONE, .handle = event->value};
}

/* Sets event->visit to the listeners of `target` for this pass, and returns how many there are. */
static size_t copy_listeners(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    size_t count = 0, seen = 0;
    event->current = target;
    event->visit = NULL;
    for (EvTask *listener = target->listeners; listener != NULL;
         listener = ev_fifo_next(target->listeners, listener), seen++) {
        if ((listener->captures != event->is_capturing && !event->is_flat) ||
            !listens_for(listener, ev_text_str(event->type)))
            continue;
        event->visit = ev_row_reserve(&loop->sim->heap, event->visit, count + 1);
        event->visit->items[count++] = ev_cell_word(listener);
    }
    loop->sim->counters.steps += seen / 256;
    return count;
}

EvRule ev_dispatch_rule(const EvLoop *loop)
{
    if (loop->is_reporting)
        return EV_RULE_ERROR_AT_ONCE;
    if (loop->depth > 0 || loop->event == NULL)
        return EV_RULE_DISPATCH_AT_ONCE;
    if (ev_is_node(loop) && loop->event->promise != 0)
        return EV_RULE_REJECTION_AFTER_DRAIN;
    return loop->event->has_number ? EV_RULE_EXIT_COMES_LAST : EV_RULE_NONE;
}

/* Leaves the trace's bracket open, so that a throw is reported inside it. */
static EvThrown call_listener(EvLoop *loop, EvEvent *event, EvTask *listener)
{
    if (listener->is_once)
        ev_unlisten(event->current, listener);
    loop->rule = event->next_rule != EV_RULE_NONE ? event->next_rule : ev_dispatch_rule(loop);
    event->next_rule = EV_RULE_LISTENER_ORDER;
    ev_listener_begin(loop, listener);
    return ev_call(loop, listener->callback, argument_for(listener, event));
}

static void visit(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    size_t count = event->is_stopped && !event->is_flat ? 0 : copy_listeners(loop, target, event);
    for (size_t i = 0; i < count && !event->is_stopped_at_once; i++) {
        EvTask *listener = ev_word_cell(event->visit->items[i]);
        if (!listener->is_cleared)
            ev_rules(loop)->after_listener(loop, call_listener(loop, event, listener));
    }
    if (event->next_rule != EV_RULE_NONE)
        event->next_rule = EV_RULE_EVENT_PATH;
}

static void enter(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    if (loop->depth >= MOST_NESTED_CALLS) {
        EvSpan span = target->listeners != NULL ? target->listeners->site.span : (EvSpan){0};
        ev_sim_halt(loop->sim, EV_END_LIMIT, span,
                    "events are dispatched from within each other more than %d deep",
                    MOST_NESTED_CALLS);
    }
    event->target = target;
    event->outer = loop->event;
    loop->event = event;
}

static void leave(EvLoop *loop, EvEvent *event)
{
    loop->event = event->outer;
    event->outer = NULL;
    event->next_rule = EV_RULE_NONE;
    event->current = NULL;
    event->path = event->visit = NULL;
}

/* Node walks the list itself, not a copy, and looks one listener ahead. So one that is added on the
 * way is called, unless the last listener added it. An event that was stopped stays so. */
static void walk(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    event->current = target;
    event->upcoming = first_for(target, target->listeners, ev_text_str(event->type));
    target->walks++;
    for (EvTask *listener; (listener = event->upcoming) != NULL;) {
        event->upcoming = following(target, listener);
        if (!listener->is_cleared && (!event->is_stopped_at_once || listener->is_flagged))
            ev_rules(loop)->after_listener(loop, call_listener(loop, event, listener));
    }
    target->walks--;
}

/* At a target that is no node, Chromium makes one pass in the order added, even for an event that
 * was stopped. The engine is asked for only if that could show. */
static bool is_flat(EvLoop *loop, const EvTarget *target, const EvEvent *event)
{
    if (target->parent != NULL || target->is_loose)
        return false;
    EvStr type = ev_text_str(event->type);
    EvTask *first = first_for(target, target->listeners, type), *other = first;
    while (other != NULL && other->captures == first->captures)
        other = following(target, other);
    return first != NULL && (other != NULL || event->is_stopped) &&
           !ev_is_firefox(loop, first->site);
}

static void propagate(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    event->is_flat = is_flat(loop, target, event);
    if (event->is_flat) {
        visit(loop, target, event);
        return;
    }
    size_t length = 0;
    for (EvTarget *node = target; node != NULL; node = node->parent) {
        event->path = ev_row_reserve(&loop->sim->heap, event->path, length + 1);
        event->path->items[length++] = ev_cell_word(node);
    }
    loop->sim->counters.steps += length / 64;
    event->is_capturing = true;
    for (size_t i = length; i > 0; i--)
        visit(loop, ev_word_cell(event->path->items[i - 1]), event);
    event->is_capturing = false;
    for (size_t i = 0; i < (event->bubbles ? length : 1); i++)
        visit(loop, ev_word_cell(event->path->items[i]), event);
}

void ev_dispatch(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    enter(loop, target, event);
    (ev_is_node(loop) ? walk : propagate)(loop, target, event);
    leave(loop, event);
}

EvThrown ev_emit_event(EvLoop *loop, EvTarget *target, EvEvent *event)
{
    enter(loop, target, event);
    EvThrown thrown = {0};
    size_t count = copy_listeners(loop, target, event);
    for (size_t i = 0; i < count && thrown.value == 0; i++) {
        thrown = call_listener(loop, event, ev_word_cell(event->visit->items[i]));
        ev_task_end(loop);
    }
    leave(loop, event);
    return thrown;
}
