/* promise.h: promises and the microtask queue, tick for tick as ECMA-262 27.2 has them. */
#ifndef EV_VM_PROMISE_H
#define EV_VM_PROMISE_H

#include "guest/evl/vm/machine.h"

typedef enum {
    EV_PENDING,
    EV_FULFILLED,
    EV_REJECTED
} EvPromiseState;

typedef struct {
    EvCell cell;
    EvValue value;
    /* While pending, the reactions, newest first. Once rejected with none, the host's EvTask. */
    void *waiting;
    uint8_t state;
    bool is_resolved; /* One of its executor's functions has been called. */
    bool is_yield;    /* It came from scheduler.yield(). */
    bool is_module;   /* It stands for the entry module's evaluation. */
    EvSpan span;      /* Quiet: where its reason was thrown. */
} EvPromise;

typedef enum {
    EV_MICROTASK_CALL,  /* queueMicrotask: calls `handler` */
    EV_MICROTASK_HOST,  /* the host's job `index` */
    EV_MICROTASK_ADOPT, /* makes `target` follow the promise `source` */
    /* Reactions. `source` is the promise that settled, or for an await any other value. */
    EV_MICROTASK_THEN,    /* `handler` or `other`, then settles `target` */
    EV_MICROTASK_FINALLY, /* `handler`, then settles `target` */
    EV_MICROTASK_RESTORE, /* after `finally`: settles `target` as the promise `other` was settled */
    EV_MICROTASK_ITEM,    /* item `index` of the combinator `target` */
    EV_MICROTASK_AWAIT    /* the closure `handler` goes on at operation `index` with `slots` */
} EvMicrotaskKind;

struct EvMicrotask {
    EvCell cell;
    EvMicrotask *next;
    EvValue source, handler, other, target;
    uint32_t index;
    uint8_t kind;
    uint8_t context; /* The scheduler's priority where it was attached. */
    /* Quiet. */
    uint64_t id;
    const EvSpan *span;
    EvValue slots[];
};

static inline EvPromise *ev_promise_new(EvVm *vm)
{
    return ev_heap_new(ev_vm_heap(vm),
                       EV_TIMELESS_SHAPE(EvPromise, EV_CELL_PROMISE, offsetof(EvPromise, state),
                                         offsetof(EvPromise, span)));
}

static inline EvMicrotask *ev_microtask_new(EvVm *vm, EvMicrotaskKind kind, size_t slots)
{
    EvMicrotask *task = ev_heap_new_with_tail(ev_vm_heap(vm),
                                              EV_TIMELESS_SHAPE(EvMicrotask, EV_CELL_OTHER,
                                                                offsetof(EvMicrotask, index),
                                                                offsetof(EvMicrotask, id)),
                                              EV_TAIL_REFS, slots);
    task->kind = (uint8_t)kind;
    task->context = ev_context(vm->loop);
    task->span = vm->span;
    return task;
}

static inline size_t ev_microtask_slots(const EvMicrotask *task)
{
    return task->cell.words - sizeof *task / sizeof(EvWord);
}

void ev_queue_microtask(EvVm *vm, EvMicrotask *task, const char *name);
void ev_vm_run_microtasks(EvVm *vm);

void ev_promise_resolve(EvVm *vm, EvPromise *promise, EvValue value);
void ev_promise_reject(EvVm *vm, EvPromise *promise, EvThrown thrown);
/* Settles with what a call returned: a value, or EV_THROWN. */
void ev_conclude(EvVm *vm, EvPromise *promise, EvValue result);
/* Promise.resolve */
EvPromise *ev_promise_of(EvVm *vm, EvValue value);

/* Attaches a reaction to a promise. Any other value counts as a fulfilled one. */
void ev_react(EvVm *vm, EvValue source, EvMicrotask *reaction, const char *name);
/* Attaches a THEN or FINALLY reaction, and returns its promise. A handler that is no function is
 * left out. */
EvValue ev_then(EvVm *vm, EvValue promise, EvMicrotaskKind kind, EvValue handler, EvValue other);

/* combinators.c. `id` is that of Promise.all, allSettled, race or any. */
EvValue ev_combine(EvVm *vm, EvBuiltinId id, const EvList *items);
void ev_combine_item(EvVm *vm, const EvMicrotask *item, EvPromiseState state, EvThrown outcome);

#endif
