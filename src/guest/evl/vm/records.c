#include "guest/evl/vm/records.h"

enum {
    TRACED_VALUE_BYTES = 200
};

/* What resolved a promise with another. */
static EvOrigin origin_of_adoption(const EvVm *vm, const EvMicrotask *task)
{
    const EvMicrotask *running = vm->traced;
    if (running != NULL && running->target == task->target && running->kind != EV_MICROTASK_AWAIT)
        return running->kind == EV_MICROTASK_FINALLY ? EV_FROM_FINALLY : EV_FROM_THEN_RETURN;
    return ((const EvPromise *)ev_word_cell(task->target))->is_resolved ? EV_FROM_RESOLVE
                                                                        : EV_FROM_ASYNC_RETURN;
}

static EvOrigin origin_of(const EvVm *vm, const EvMicrotask *task)
{
    switch ((EvMicrotaskKind)task->kind) {
    case EV_MICROTASK_AWAIT:
        return EV_FROM_AWAIT;
    case EV_MICROTASK_ADOPT:
        return origin_of_adoption(vm, task);
    case EV_MICROTASK_THEN:
        return vm->traced != NULL && vm->traced->kind == EV_MICROTASK_ADOPT ? EV_FROM_FOLLOWING
                                                                            : EV_FROM_THEN;
    case EV_MICROTASK_FINALLY:
    case EV_MICROTASK_RESTORE:
        return EV_FROM_FINALLY;
    case EV_MICROTASK_ITEM:
        return EV_FROM_COMBINATOR;
    default:
        return EV_FROM_CALL;
    }
}

void ev_vm_trace_queued(EvVm *vm, EvMicrotask *task, EvQueue queue, const char *name)
{
    task->id = ev_emit(vm->sim, (EvRecord){.kind = EV_RECORD_QUEUED,
                                           .thread = ev_thread(vm->loop),
                                           .queue = queue,
                                           .name = ev_str(name),
                                           .span = *task->span,
                                           .origin = origin_of(vm, task),
                                           .due_us = -1});
}

void ev_vm_trace_released(EvVm *vm, const EvMicrotask *task)
{
    ev_emit(vm->sim, (EvRecord){.kind = EV_RECORD_MOVED,
                                .thread = ev_thread(vm->loop),
                                .task = task->id,
                                .queue = EV_QUEUE_MICROTASK,
                                .span = *vm->span,
                                .due_us = -1});
}

void ev_vm_trace_settled(EvVm *vm, const EvPromise *promise)
{
    bool is_fulfilled = promise->state == EV_FULFILLED;
    EvBuffer *text = &vm->sim->scratch;
    text->count = 0;
    ev_append_value(text, promise->value, TRACED_VALUE_BYTES);
    ev_emit(vm->sim, (EvRecord){.kind = EV_RECORD_SETTLED,
                                .name = ev_str(is_fulfilled ? "fulfilled" : "rejected"),
                                .text = ev_str_clip(ev_buffer_str(text), TRACED_VALUE_BYTES),
                                .span = *vm->span,
                                .origin = is_fulfilled ? EV_FROM_FULFILMENT : EV_FROM_REJECTION});
}

void ev_vm_trace_beginning(EvVm *vm, const EvMicrotask *task, EvValue handler)
{
    EvSite site = handler != 0 ? vm->guest.type->locate(&vm->guest, handler) : (EvSite){0};
    if (task->kind == EV_MICROTASK_AWAIT || site.span.start == 0)
        site.span = *task->span;
    if (site.name == NULL)
        site.name = task->kind == EV_MICROTASK_HOST && task->index == EV_JOB_NOTIFY_OBSERVERS
                        ? "notify observers"
                        : "promise job";
    vm->traced = task;
    vm->stop = (EvSite){0};
    ev_trace_began(vm->sim, task->id, EV_QUEUE_MICROTASK, site);
}

void ev_vm_trace_ending(EvVm *vm)
{
    vm->traced = NULL;
    ev_trace_ended_at(vm->sim, vm->stop);
}

void ev_vm_trace_stop(EvVm *vm, EvValue result)
{
    vm->stop = (EvSite){.span = *vm->span,
                        .origin = result == EV_UNDECLARED ? EV_FROM_AWAIT
                                  : result == EV_THROWN   ? EV_FROM_EXCEPTION
                                                          : EV_FROM_ASYNC_RETURN};
}
