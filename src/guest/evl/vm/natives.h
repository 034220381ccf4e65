/* natives.h: a function for each row of lang/builtins.h. By the time that one is called, its
 * callback is where the signature says and is a function, and arguments left out are null. */
#ifndef EV_VM_NATIVES_H
#define EV_VM_NATIVES_H

#include "guest/evl/vm/promise.h"

typedef EvValue EvNative(EvVm *vm, EvValue *args, size_t count);

#define EV_DECLARE_NATIVE(id, ...) EvNative ev_native_##id;
EV_BUILTINS(EV_DECLARE_NATIVE)

#define NATIVE(id)                                                                                 \
    EvValue ev_native_##id(EvVm *vm __attribute__((unused)),                                       \
                           EvValue *args __attribute__((unused)),                                  \
                           size_t count __attribute__((unused)))

static inline EvValue throw_needs(EvVm *vm, const char *needed, EvValue given)
{
    return ev_throw_error(vm, "TypeError: `%s` needs %s, not %s", vm->name, needed,
                          ev_kind_of(given));
}

/* Returns the task if the value is one of that kind, else NULL. */
static inline EvTask *as_task(EvValue value, EvTaskKind kind)
{
    EvTask *task = ev_as(value, EV_CELL_TASK);
    return task != NULL && ev_task_kind(task) == kind ? task : NULL;
}

/* The callback args[0], to be called with the arguments from `first` on. */
static inline EvValue bind_arguments(EvVm *vm, const EvValue *args, size_t count, size_t first)
{
    if (count <= first)
        return args[0];
    return ev_thunk(vm, EV_THUNK_BOUND, args[0],
                    ev_cell_word(ev_list_new(vm, args + first, count - first)));
}

/* Has the host call back from outside after `time`. Returns the task, or EV_THROWN. */
EvValue ev_start_request(EvVm *vm, EvValue callback, EvValue time);

#endif
