/* records.h: the VM's records of promises and microtasks. Each of these needs a tracer. */
#ifndef EV_VM_RECORDS_H
#define EV_VM_RECORDS_H

#include "guest/evl/vm/promise.h"

/* Gives the task its id. */
void ev_vm_trace_queued(EvVm *vm, EvMicrotask *task, EvQueue queue, const char *name);
/* The promise of a reaction has settled. */
void ev_vm_trace_released(EvVm *vm, const EvMicrotask *task);
void ev_vm_trace_settled(EvVm *vm, const EvPromise *promise);

/* These bracket the run of a microtask. `handler` is 0 if it calls none. */
void ev_vm_trace_beginning(EvVm *vm, const EvMicrotask *task, EvValue handler);
void ev_vm_trace_ending(EvVm *vm);
/* The async function that the running microtask resumed has stopped again, with that result. */
void ev_vm_trace_stop(EvVm *vm, EvValue result);

#endif
