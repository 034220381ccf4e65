/* The builtins that only a browser has. */
#include "guest/evl/vm/natives.h"

static EvValue throw_needs_page(EvVm *vm)
{
    return ev_throw_error(vm, "ReferenceError: a worker has no `%s`", vm->name);
}

NATIVE(request_frame)
{
    return ev_thread(vm->loop) == 0
               ? ev_cell_word(ev_request_frame(vm->loop, args[0], ev_vm_site(vm)))
               : throw_needs_page(vm);
}

NATIVE(cancel_frame)
{
    if (as_task(args[0], EV_TASK_ANIMATION) != NULL)
        ev_cancel_frame(vm->loop, ev_word_cell(args[0]), *vm->span);
    return EV_NULL;
}

NATIVE(request_idle)
{
    /* The language has no deadline object, so the callback is called with nothing. */
    EvValue callback =
        ev_thunk(vm, EV_THUNK_BOUND, args[0], ev_cell_word(ev_list_new(vm, NULL, 0)));
    return ev_thread(vm->loop) == 0
               ? ev_cell_word(ev_request_idle(vm->loop, callback, 0, ev_vm_site(vm)))
               : throw_needs_page(vm);
}

NATIVE(cancel_idle)
{
    if (as_task(args[0], EV_TASK_IDLE) != NULL)
        ev_cancel_task(vm->loop, ev_word_cell(args[0]), *vm->span);
    return EV_NULL;
}

NATIVE(post_task)
{
    EvPriority priority = EV_USER_VISIBLE;
    EvPromise *promise = ev_promise_new(vm);
    if (args[1] != EV_NULL && !ev_priority_find(ev_join(vm, args + 1, 1, ""), &priority)) {
        ev_conclude(
            vm, promise,
            ev_throw_error(
                vm,
                "TypeError: a priority is \"user-blocking\", \"user-visible\" or \"background\""));
    } else {
        EvValue settle = ev_thunk(vm, EV_THUNK_DELIVER, ev_cell_word(promise), EV_NULL);
        ev_post_task(vm->loop, ev_thunk(vm, EV_THUNK_ATTEMPT, settle, args[0]), settle, priority, 0,
                     ev_vm_site(vm));
    }
    return ev_cell_word(promise);
}

NATIVE(yield)
{
    EvPromise *promise = ev_promise_new(vm);
    promise->is_yield = true;
    ev_yield(vm->loop, ev_cell_word(promise), ev_vm_site(vm));
    return ev_cell_word(promise);
}

/* The words after an element, a type and a listener, as EV_CAPTURE and EV_ONCE; -1 once it has
 * thrown. */
static int read_listener_options(EvVm *vm, const EvValue *args, size_t count)
{
    if (ev_as(args[0], EV_CELL_TARGET) == NULL) {
        throw_needs(vm, "an element", args[0]);
        return -1;
    }
    int how = 0;
    for (size_t i = 3; i < count; i++) {
        EvStr word = ev_join(vm, args + i, 1, "");
        if (!ev_str_is(word, "capture") && !ev_str_is(word, "once")) {
            ev_throw_error(vm, "TypeError: a listener's options are \"capture\" and \"once\"");
            return -1;
        }
        how |= ev_str_is(word, "once") ? EV_ONCE : EV_CAPTURE;
    }
    return how;
}

NATIVE(add_listener)
{
    int how = read_listener_options(vm, args, count);
    if (how < 0)
        return EV_THROWN;
    EvTarget *element = ev_word_cell(args[0]);
    EvStr type = ev_join(vm, args + 1, 1, "");
    EvClosure *closure = ev_as(args[2], EV_CELL_CLOSURE);
    bool is_new = closure != NULL && !closure->has_listened;
    if (is_new)
        closure->has_listened = true;
    if (is_new || ev_find_listener(element, type, args[2], (how & EV_CAPTURE) != 0) == NULL)
        ev_listen(vm->loop, element, type, args[2], how, ev_vm_site(vm));
    return EV_NULL;
}

NATIVE(remove_listener)
{
    int how = read_listener_options(vm, args, count);
    if (how < 0)
        return EV_THROWN;
    EvTask *listener = ev_find_listener(ev_word_cell(args[0]), ev_join(vm, args + 1, 1, ""),
                                        args[2], (how & EV_CAPTURE) != 0);
    if (listener != NULL)
        ev_unlisten(ev_word_cell(args[0]), listener);
    return EV_NULL;
}

NATIVE(click)
{
    if (ev_as(args[0], EV_CELL_TARGET) == NULL)
        return throw_needs(vm, "an element", args[0]);
    ev_click(vm->loop, ev_word_cell(args[0]));
    return EV_NULL;
}

NATIVE(dispatch_event)
{
    if (ev_as(args[0], EV_CELL_TARGET) == NULL)
        return throw_needs(vm, "an element", args[0]);
    EvEvent *event = ev_event_new(vm->loop, ev_join(vm, args + 1, 1, ""), args[2]);
    event->bubbles = true;
    ev_dispatch(vm->loop, ev_word_cell(args[0]), event);
    return EV_TRUE;
}

static EvValue stop_event(EvVm *vm, EvValue value, bool at_once)
{
    EvEvent *event = ev_as(value, EV_CELL_EVENT);
    if (event == NULL)
        return throw_needs(vm, "an event", value);
    event->is_stopped = true;
    event->is_stopped_at_once |= at_once;
    return EV_NULL;
}

NATIVE(stop_propagation)
{
    return stop_event(vm, args[0], false);
}
NATIVE(stop_immediate)
{
    return stop_event(vm, args[0], true);
}

NATIVE(observer)
{
    if (ev_as(args[0], EV_CELL_TARGET) == NULL)
        return throw_needs(vm, "an element", args[0]);
    return ev_cell_word(ev_observer_new(vm->loop, ev_word_cell(args[0]), args[1], ev_vm_site(vm)));
}

NATIVE(disconnect)
{
    if (as_task(args[0], EV_TASK_OBSERVER) == NULL)
        return throw_needs(vm, "an observer", args[0]);
    ev_observer_disconnect(ev_word_cell(args[0]));
    return EV_NULL;
}
