/* The builtins of every host, and the way from a call to any builtin. */
#include <math.h>

#include "guest/evl/vm/natives.h"

enum {
    MOST_NAMED_ARGUMENTS = 3
};

/* ---- Times ---- */

static void check_time(EvVm *vm, double ms)
{
    if (ms > (double)EV_MAX_TIME)
        ev_sim_halt(vm->sim, EV_END_LIMIT, *vm->span,
                    "this time is past the limit of virtual time, 1e12 ms");
}

/* Reads a number or a range as whole milliseconds. Returns false once it has thrown. */
static bool read_window(EvVm *vm, EvValue time, bool allows_anytime, EvWindow *window)
{
    const EvRange *range = ev_as(time, EV_CELL_RANGE);
    if (range != NULL && range->from == 0 && isinf(range->to)) {
        *window = EV_ANYTIME;
        if (!allows_anytime)
            ev_throw_error(vm, "RangeError: `anytime` is only for what arrives from outside");
        return allows_anytime;
    }
    double least = ceil(range != NULL ? range->from : ev_to_number(vm, time));
    double most = range != NULL ? floor(range->to) : least;
    if (!(least <= most)) {
        if (range != NULL)
            ev_throw_error(vm, "RangeError: the window holds no whole millisecond");
        else
            throw_needs(vm, "a time", time);
        return false;
    }
    check_time(vm, most);
    *window = (EvWindow){(int64_t)fmax(least, 0), (int64_t)fmax(most, 0)};
    return true;
}

EvValue ev_work(EvVm *vm, EvValue time)
{
    vm->name = "work";
    if (ev_as(time, EV_CELL_RANGE) != NULL) {
        EvWindow window;
        if (!read_window(vm, time, false, &window))
            return EV_THROWN;
        ev_clock_work_window(vm->sim, window, *vm->span);
        return EV_NULL;
    }
    double ms = ev_to_number(vm, time);
    if (isnan(ms))
        return throw_needs(vm, "a time", time);
    check_time(vm, ms);
    ev_clock_work(vm->sim, llround(fmax(ms, 0) * 1000), *vm->span);
    return EV_NULL;
}

static EvValue start_timer(EvVm *vm, EvValue callback, EvValue time, bool repeats)
{
    double delay;
    if (ev_as(time, EV_CELL_RANGE) != NULL) {
        EvWindow window;
        if (!read_window(vm, time, false, &window))
            return EV_THROWN;
        delay = (double)ev_choose_amount(vm->sim, EV_CHOICE_DELAY, window.least, window.most,
                                         ev_vm_site(vm));
    } else {
        delay = ev_to_number(vm, time);
    }
    return ev_cell_word(ev_set_timer(vm->loop, callback, delay, repeats, ev_vm_site(vm)));
}

EvValue ev_start_request(EvVm *vm, EvValue callback, EvValue time)
{
    EvWindow window = EV_ANYTIME;
    if (time != EV_NULL && !read_window(vm, time, true, &window))
        return EV_THROWN;
    return ev_cell_word(ev_request(vm->loop, callback, window, ev_vm_site(vm)));
}

NATIVE(set_timeout)
{
    return start_timer(vm, bind_arguments(vm, args, count, 2), args[1], false);
}
NATIVE(set_interval)
{
    return start_timer(vm, bind_arguments(vm, args, count, 2), args[1], true);
}

NATIVE(clear_timeout)
{
    if (as_task(args[0], EV_TASK_TIMER) != NULL)
        ev_clear_timer(vm->loop, ev_word_cell(args[0]), *vm->span);
    return EV_NULL;
}

NATIVE(clear_interval)
{
    return ev_native_clear_timeout(vm, args, count);
}

/* A promise given to the host as a callback is fulfilled with null when it is called. */
NATIVE(sleep)
{
    EvValue promise = ev_cell_word(ev_promise_new(vm));
    return start_timer(vm, promise, args[0], false) == EV_THROWN ? EV_THROWN : promise;
}

NATIVE(fetch)
{
    EvValue promise = ev_cell_word(ev_promise_new(vm));
    EvValue callback =
        args[1] == EV_NULL ? promise : ev_thunk(vm, EV_THUNK_DELIVER, promise, args[1]);
    EvValue request = ev_start_request(vm, callback, args[0]);
    if (request == EV_THROWN)
        return request;
    if (ev_fault(vm->loop, EV_REQUEST_LOST, ev_vm_site(vm), NULL) != EV_NO_FAULT) {
        callback =
            ev_thunk(vm, EV_THUNK_FAIL, promise, ev_string(vm, ev_str("TypeError: fetch failed")));
        ((EvThunk *)ev_word_cell(callback))->span = *vm->span;
        ev_task_set_callback(ev_word_cell(request), callback);
    }
    return promise;
}

NATIVE(choose)
{
    return count > 0 ? args[ev_choose_value(vm->loop, count, *vm->span)] : EV_NULL;
}

NATIVE(now)
{
    return ev_number((double)ev_now(vm->loop, *vm->span));
}

/* ---- Promises ---- */

NATIVE(queue_microtask)
{
    EvMicrotask *task = ev_microtask_new(vm, EV_MICROTASK_CALL, 0);
    task->handler = args[0];
    ev_queue_microtask(vm, task, vm->name);
    return EV_NULL;
}

NATIVE(promise)
{
    EvPromise *promise = ev_promise_new(vm);
    EvValue value = *vm->top++ = ev_cell_word(promise);
    EvValue functions[] = {ev_thunk(vm, EV_THUNK_RESOLVE, value, 0),
                           ev_thunk(vm, EV_THUNK_REJECT, value, 0)};
    if (ev_vm_call(vm, args[0], functions, 2) == EV_THROWN && !promise->is_resolved) {
        promise->is_resolved = true;
        ev_promise_reject(vm, promise, vm->thrown);
    }
    return value;
}

NATIVE(promise_resolve)
{
    return ev_cell_word(ev_promise_of(vm, args[0]));
}

NATIVE(promise_reject)
{
    EvPromise *promise = ev_promise_new(vm);
    ev_promise_reject(vm, promise, (EvThrown){args[0], *vm->span});
    return ev_cell_word(promise);
}

static EvValue combine(EvVm *vm, EvBuiltinId id, EvValue items)
{
    if (ev_as(items, EV_CELL_LIST) != NULL)
        return ev_combine(vm, id, ev_word_cell(items));
    EvPromise *promise = ev_promise_new(vm);
    ev_conclude(vm, promise, throw_needs(vm, "a list", items));
    return ev_cell_word(promise);
}

NATIVE(all)
{
    return combine(vm, EV_BUILTIN_all, args[0]);
}
NATIVE(all_settled)
{
    return combine(vm, EV_BUILTIN_all_settled, args[0]);
}
NATIVE(race)
{
    return combine(vm, EV_BUILTIN_race, args[0]);
}
NATIVE(any)
{
    return combine(vm, EV_BUILTIN_any, args[0]);
}

static EvValue attach(EvVm *vm, EvValue promise, EvMicrotaskKind kind, EvValue handler,
                      EvValue other)
{
    if (ev_as(promise, EV_CELL_PROMISE) == NULL)
        return throw_needs(vm, "a promise", promise);
    return ev_then(vm, promise, kind, handler, other);
}

NATIVE(then)
{
    return attach(vm, args[0], EV_MICROTASK_THEN, args[1], args[2]);
}
NATIVE(catch)
{
    return attach(vm, args[0], EV_MICROTASK_THEN, EV_NULL, args[1]);
}
NATIVE(finally)
{
    return attach(vm, args[0], EV_MICROTASK_FINALLY, args[1], EV_NULL);
}

/* ---- Lists and assertions ---- */

NATIVE(push)
{
    EvList *list = ev_as(args[0], EV_CELL_LIST);
    if (list == NULL)
        return throw_needs(vm, "a list", args[0]);
    for (size_t i = 1; i < count; i++)
        ev_list_set(vm, list, list->count, args[i]);
    return ev_number(list->count);
}

NATIVE(shift)
{
    EvList *list = ev_as(args[0], EV_CELL_LIST);
    return list != NULL ? ev_list_shift(list) : throw_needs(vm, "a list", args[0]);
}

NATIVE(assert)
{
    if (ev_is_truthy(args[0]))
        return EV_NULL;
    EvStr message = args[1] != EV_NULL ? ev_join(vm, args + 1, 1, "")
                                       : ev_span_text(&vm->sim->world->sources, *vm->span);
    ev_sim_halt(vm->sim, EV_END_FAILED, *vm->span, "%.*s", EV_STR_ARG(message));
}

/* ---- Messages and workers ---- */

NATIVE(post_message)
{
    EvPort *port = ev_port_peer(vm->realm->channel);
    ev_task_set_callback(ev_port_send(vm->loop, port, EV_TASK_MESSAGE, 0, ev_vm_site(vm)), args[0]);
    return EV_NULL;
}

NATIVE(worker)
{
    return ev_cell_word(ev_worker_new(vm->loop, args[0], ev_vm_site(vm)));
}

NATIVE(post)
{
    if (ev_as(args[0], EV_CELL_PORT) == NULL)
        return throw_needs(vm, "a worker or its parent", args[0]);
    EvValue copy = ev_clone(vm, args[1]);
    if (copy == EV_THROWN)
        return copy;
    ev_port_send(vm->loop, ev_word_cell(args[0]), EV_TASK_MESSAGE, copy, ev_vm_site(vm));
    return EV_NULL;
}

NATIVE(on_message)
{
    EvPort *port = ev_as(args[0], EV_CELL_PORT);
    if (port == NULL)
        return throw_needs(vm, "a worker or its parent", args[0]);
    ev_listen(vm->loop, ev_port_target(port), ev_str("message"), args[1], EV_BARE, ev_vm_site(vm));
    if (ev_is_node(vm->loop))
        ev_port_set(port, true, true);
    return EV_NULL;
}

NATIVE(terminate)
{
    EvPort *port = ev_as(args[0], EV_CELL_PORT);
    if (port == NULL || !ev_port_has_worker(port))
        return ev_throw_error(vm, "TypeError: `terminate` needs what `Worker` returned");
    ev_worker_terminate(vm->loop, port, ev_vm_site(vm));
    return EV_NULL;
}

NATIVE(on)
{
    static const struct {
        const char *node, *browser;
    } types[] = {{"uncaughtException", "error"},
                 {"unhandledRejection", "unhandledrejection"},
                 {"beforeExit", NULL},
                 {"exit", NULL}};
    EvStr name = ev_join(vm, args, 1, "");
    for (size_t i = 0; i < EV_COUNT(types); i++) {
        const char *type = ev_is_node(vm->loop) ? types[i].node : types[i].browser;
        if (type != NULL && ev_str_is(name, types[i].node)) {
            ev_listen(vm->loop, ev_global(vm->loop), ev_str(type), args[1], EV_BARE,
                      ev_vm_site(vm));
            return EV_NULL;
        }
    }
    return ev_throw_error(vm, "TypeError: this host has no event \"%.*s\"", EV_STR_ARG(name));
}

/* ---- Calling them ---- */

#define NATIVE_ROW(id, ...) ev_native_##id,
static EvNative *const natives[EV_BUILTIN_COUNT] = {EV_BUILTINS(NATIVE_ROW)};

static void move_argument(EvValue *args, size_t from, size_t to)
{
    EvValue moved = args[from];
    for (; from > to; from--)
        args[from] = args[from - 1];
    for (; from < to; from++)
        args[from] = args[from + 1];
    args[to] = moved;
}

/* Moves the first function among the arguments to `place`. Returns false if there is none. */
static bool find_callback(EvValue *args, size_t count, size_t first, size_t place)
{
    for (size_t i = first; i < count; i++) {
        if (ev_is_callable(args[i])) {
            move_argument(args, i, place);
            return true;
        }
    }
    return false;
}

EvValue ev_call_builtin(EvVm *vm, EvBuiltinId id, EvValue *args, size_t count)
{
    const EvBuiltin *builtin = &ev_builtins[id];
    size_t is_method = builtin->name[0] == '.';
    vm->name = builtin->name + is_method;
    for (size_t i = 0; i < MOST_NAMED_ARGUMENTS; i++)
        args[count + i] = EV_NULL;
    vm->top = args + count + MOST_NAMED_ARGUMENTS;
    if (vm->callback_at[id] >= 0) {
        size_t place = is_method + (size_t)vm->callback_at[id];
        if (!ev_is_callable(args[place]) && !find_callback(args, count, is_method, place))
            return throw_needs(vm, "a function", args[place]);
    }
    return natives[id](vm, args, count);
}

EvValue ev_call_builtin_value(EvVm *vm, EvBuiltinId id, EvValue *args, size_t count, bool has_block)
{
    if (has_block && vm->callback_at[id] >= 0 && (size_t)vm->callback_at[id] < count)
        move_argument(args, count - 1, (size_t)vm->callback_at[id]);
    vm->depth++;
    EvValue result = ev_call_builtin(vm, id, args, count);
    vm->depth--;
    return result;
}
