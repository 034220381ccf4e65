/* The builtins that only Node has. */
#include <math.h>

#include "guest/evl/vm/natives.h"

NATIVE(next_tick)
{
    ev_next_tick(vm->loop, bind_arguments(vm, args, count, 1), ev_site("nextTick", *vm->span));
    return EV_NULL;
}

NATIVE(process_tick)
{
    return ev_native_next_tick(vm, args, count);
}
NATIVE(set_immediate)
{
    return ev_cell_word(
        ev_set_immediate(vm->loop, bind_arguments(vm, args, count, 1), ev_vm_site(vm)));
}

NATIVE(clear_immediate)
{
    if (as_task(args[0], EV_TASK_IMMEDIATE) != NULL)
        ev_clear_immediate(vm->loop, ev_word_cell(args[0]), *vm->span);
    return EV_NULL;
}

NATIVE(io)
{
    return ev_start_request(vm, args[0], args[1]) == EV_THROWN ? EV_THROWN : EV_NULL;
}

NATIVE(on_close)
{
    ev_on_close(vm->loop, args[0], ev_vm_site(vm));
    return EV_NULL;
}

static EvValue set_referenced(EvVm *vm, EvValue handle, bool referenced)
{
    if (as_task(handle, EV_TASK_TIMER) == NULL && as_task(handle, EV_TASK_IMMEDIATE) == NULL)
        return throw_needs(vm, "a timer or an immediate", handle);
    ev_set_referenced(vm->loop, ev_word_cell(handle), referenced);
    return handle;
}

NATIVE(unref)
{
    return set_referenced(vm, args[0], false);
}
NATIVE(ref)
{
    return set_referenced(vm, args[0], true);
}

NATIVE(refresh)
{
    if (as_task(args[0], EV_TASK_TIMER) == NULL)
        return throw_needs(vm, "a timer", args[0]);
    ev_refresh_timer(vm->loop, ev_word_cell(args[0]), *vm->span);
    return args[0];
}

NATIVE(exit)
{
    double code = args[0] == EV_NULL ? ev_exit_code(vm->loop) : ev_to_number(vm, args[0]);
    if (!(fabs(code) <= INT32_MAX) || code != floor(code))
        return ev_throw_error(vm, "RangeError: an exit code must be a whole number");
    ev_trace_ending(vm->sim, *vm->span, EV_FROM_EXIT_CALL);
    ev_exit(vm->loop, (int)code);
}
