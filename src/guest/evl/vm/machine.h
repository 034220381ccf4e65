/* machine.h: the VM's own state, shared by its files.
 *
 * What lasts from step to step is in the heap, under each loop's realm. The value stack is in use
 * only while the guest is being called. The collector runs when a function is entered and when a
 * loop goes round, so a cell that must outlive a call is kept on that stack. */
#ifndef EV_VM_MACHINE_H
#define EV_VM_MACHINE_H

#include "guest/evl/lang/scenario.h"
#include "guest/evl/vm/value.h"

enum {
    EV_MAX_CALL_DEPTH = 10000,
    EV_STACK_SIZE = 1 << 21
};

typedef struct EvMicrotask EvMicrotask;

/* One thread's share. */
typedef struct {
    EvCell cell;
    EvMicrotask *first, *last;
    EvRow *globals;
    EvPort *channel; /* Where postMessage arrives. */
    uint64_t awaiting;
} EvRealm;

struct EvVm {
    EvGuest guest;
    EvSim *sim;
    const EvProgram *program;
    EvArena constants;
    EvValue *strings;
    int8_t callback_at[EV_BUILTIN_COUNT];

    EvLoop *loop; /* That the guest was last called for. */
    EvRealm *realm;
    EvValue *stack, *top;
    uint32_t depth, calls;
    size_t stack_budget;
    uintptr_t stack_floor; /* How far down the C stack may grow. */
    const EvSpan *span;    /* Of the operation in hand, once it has left the interpreter. */
    const char *name;      /* Of the builtin in hand. */
    EvThrown thrown;
    const EvMicrotask
        *traced; /* When tracing: the one that runs, and where its function stopped. */
    EvSite stop;
    EvBuffer text;
    EV_VEC(EvList *) copied;
};

static inline EvHeap *ev_vm_heap(const EvVm *vm)
{
    return &vm->sim->heap;
}
static inline EvSite ev_vm_site(const EvVm *vm)
{
    return ev_site(vm->name, *vm->span);
}

/* Counts bulk work, so that a loop over huge strings meets the step limit in good time. */
static inline void ev_vm_charge(const EvVm *vm, size_t bytes)
{
    ev_sim_count(vm->sim, bytes / 4096, vm->span);
}

/* Each returns EV_THROWN. */
EvValue ev_throw(EvVm *vm, EvValue value);
EvValue ev_throw_error(EvVm *vm, const char *format, ...) EV_PRINTF(2);

/* interpreter.c */
/* `frame` is that of the function which makes it; the main script needs none. */
EvValue ev_closure_new(EvVm *vm, const EvFunction *function, const EvValue *frame);
EvValue ev_vm_call(EvVm *vm, EvValue callee, const EvValue *args, size_t count);
/* Goes on with a function that was suspended at an await, which gives or throws `value`. */
void ev_vm_resume(EvVm *vm, const EvMicrotask *suspended, EvValue value, bool throws);

/* natives.c. A method's receiver is the first of `args`. They are on the stack, at its top. */
EvValue ev_call_builtin(EvVm *vm, EvBuiltinId id, EvValue *args, size_t count);
/* The same for a builtin that was passed as a value, whose call the compiler could not check. */
EvValue ev_call_builtin_value(EvVm *vm, EvBuiltinId id, EvValue *args, size_t count,
                              bool has_block);
EvValue ev_work(EvVm *vm, EvValue time);

#endif
