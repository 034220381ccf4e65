#include "guest/evl/vm/promise.h"

#include "guest/evl/vm/records.h"

static inline void append(EvRealm *realm, EvMicrotask *task)
{
    *(realm->last != NULL ? &realm->last->next : &realm->first) = task;
    realm->last = task;
}

void ev_queue_microtask(EvVm *vm, EvMicrotask *task, const char *name)
{
    append(vm->realm, task);
    if (EV_UNLIKELY(vm->sim->tracer != NULL))
        ev_vm_trace_queued(vm, task, EV_QUEUE_MICROTASK, name);
}

static void release_reactions(EvVm *vm, EvPromise *promise)
{
    EvMicrotask *oldest = NULL;
    for (EvMicrotask *task = promise->waiting, *older; task != NULL; task = older) {
        older = task->next;
        task->next = oldest;
        oldest = task;
    }
    promise->waiting = NULL;
    for (EvMicrotask *task = oldest; task != NULL; task = task->next) {
        task->source = ev_cell_word(promise);
        append(vm->realm, task);
        if (vm->sim->tracer != NULL)
            ev_vm_trace_released(vm, task);
    }
}

static inline void settle(EvVm *vm, EvPromise *promise, EvPromiseState state, EvValue value)
{
    promise->state = (uint8_t)state;
    promise->value = value;
    if (EV_UNLIKELY(vm->sim->tracer != NULL))
        ev_vm_trace_settled(vm, promise);
    if (promise->waiting != NULL)
        release_reactions(vm, promise);
}

void ev_promise_reject(EvVm *vm, EvPromise *promise, EvThrown thrown)
{
    bool is_handled = promise->waiting != NULL;
    promise->span = thrown.span;
    settle(vm, promise, EV_REJECTED, thrown.value);
    if (!is_handled)
        promise->waiting = ev_rejection(vm->loop, ev_cell_word(promise), thrown.value, thrown.span);
}

void ev_promise_resolve(EvVm *vm, EvPromise *promise, EvValue value)
{
    if (ev_as(value, EV_CELL_PROMISE) == NULL) {
        settle(vm, promise, EV_FULFILLED, value);
    } else if (value == ev_cell_word(promise)) {
        ev_throw_error(vm, "TypeError: a promise cannot be resolved with itself");
        ev_promise_reject(vm, promise, vm->thrown);
    } else {
        EvMicrotask *task = ev_microtask_new(vm, EV_MICROTASK_ADOPT, 0);
        task->source = value;
        task->target = ev_cell_word(promise);
        ev_queue_microtask(vm, task, "resolve");
    }
}

void ev_conclude(EvVm *vm, EvPromise *promise, EvValue result)
{
    if (EV_UNLIKELY(promise->is_module)) {
        ev_set_module_waits(vm->loop, false);
        if (result == EV_THROWN)
            ev_module_failed(vm->loop, vm->thrown);
    } else if (result == EV_THROWN) {
        ev_promise_reject(vm, promise, vm->thrown);
    } else {
        ev_promise_resolve(vm, promise, result);
    }
}

EvPromise *ev_promise_of(EvVm *vm, EvValue value)
{
    EvPromise *promise = ev_as(value, EV_CELL_PROMISE);
    if (promise == NULL) {
        promise = ev_promise_new(vm);
        promise->state = EV_FULFILLED;
        promise->value = value;
    }
    return promise;
}

void ev_react(EvVm *vm, EvValue source, EvMicrotask *reaction, const char *name)
{
    EvPromise *promise = ev_as(source, EV_CELL_PROMISE);
    if (EV_UNLIKELY(reaction->context != 0) && (promise == NULL || !promise->is_yield))
        reaction->context |= EV_THROUGH_REACTION;
    if (promise != NULL && promise->state == EV_PENDING) {
        reaction->next = promise->waiting;
        promise->waiting = reaction;
        if (vm->sim->tracer != NULL)
            ev_vm_trace_queued(vm, reaction, EV_QUEUE_PROMISE, name);
        return;
    }
    if (promise != NULL && promise->waiting != NULL) {
        ev_rejection_handled(vm->loop, promise->waiting);
        promise->waiting = NULL;
    }
    reaction->source = source;
    ev_queue_microtask(vm, reaction, name);
}

static EvValue chain(EvVm *vm, EvValue source, EvMicrotask *reaction, const char *name)
{
    reaction->target = ev_cell_word(ev_promise_new(vm));
    ev_react(vm, source, reaction, name);
    return reaction->target;
}

EvValue ev_then(EvVm *vm, EvValue promise, EvMicrotaskKind kind, EvValue handler, EvValue other)
{
    bool has_handler = ev_is_callable(handler);
    EvMicrotask *reaction = ev_microtask_new(vm, has_handler ? kind : EV_MICROTASK_THEN, 0);
    reaction->handler = has_handler ? handler : 0;
    reaction->other = other != EV_NULL && ev_is_callable(other) ? other : 0;
    return chain(vm, promise, reaction, vm->name);
}

/* ---- Running microtasks ---- */

static void pass_on(EvVm *vm, EvValue target, const EvPromise *settled)
{
    if (settled->state == EV_REJECTED)
        ev_promise_reject(vm, ev_word_cell(target), (EvThrown){settled->value, settled->span});
    else
        ev_promise_resolve(vm, ev_word_cell(target), settled->value);
}

static EvValue handler_of(const EvMicrotask *task)
{
    if (task->kind != EV_MICROTASK_THEN)
        return task->handler;
    return ((const EvPromise *)ev_word_cell(task->source))->state == EV_REJECTED ? task->other
                                                                                 : task->handler;
}

EV_INLINE void run_then(EvVm *vm, const EvMicrotask *task)
{
    const EvPromise *source = ev_word_cell(task->source);
    EvValue handler = handler_of(task);
    if (handler == 0) {
        pass_on(vm, task->target, source);
        return;
    }
    EvValue result = ev_vm_call(vm, handler, &source->value, 1);
    ev_conclude(vm, ev_word_cell(task->target), result);
}

static void run_finally(EvVm *vm, const EvMicrotask *task)
{
    EvValue result = ev_vm_call(vm, task->handler, NULL, 0);
    vm->span = task->span;
    if (result != EV_THROWN) {
        EvMicrotask *restore = ev_microtask_new(vm, EV_MICROTASK_RESTORE, 0);
        restore->other = task->source;
        result = chain(vm, ev_cell_word(ev_promise_of(vm, result)), restore, "finally");
    }
    ev_conclude(vm, ev_word_cell(task->target), result);
}

static void run_adopt(EvVm *vm, const EvMicrotask *task)
{
    EvMicrotask *follow = ev_microtask_new(vm, EV_MICROTASK_THEN, 0);
    follow->target = task->target;
    ev_react(vm, task->source, follow, "resolve");
}

EV_INLINE void run(EvVm *vm, const EvMicrotask *task)
{
    const EvPromise *source = ev_as(task->source, EV_CELL_PROMISE);
    switch ((EvMicrotaskKind)task->kind) {
    case EV_MICROTASK_CALL:
        if (ev_vm_call(vm, task->handler, NULL, 0) == EV_THROWN)
            ev_report_uncaught(vm->loop, vm->thrown);
        break;
    case EV_MICROTASK_HOST:
        ev_run_job(vm->loop, (EvJob)task->index);
        break;
    case EV_MICROTASK_ADOPT:
        run_adopt(vm, task);
        break;
    case EV_MICROTASK_THEN:
        run_then(vm, task);
        break;
    case EV_MICROTASK_FINALLY:
        run_finally(vm, task);
        break;
    case EV_MICROTASK_RESTORE:
        pass_on(vm, task->target,
                source->state == EV_REJECTED ? source : ev_word_cell(task->other));
        break;
    case EV_MICROTASK_ITEM:
        ev_combine_item(vm, task, source->state, (EvThrown){source->value, source->span});
        break;
    case EV_MICROTASK_AWAIT:
        if (source != NULL && source->state == EV_REJECTED)
            vm->thrown = (EvThrown){source->value, source->span};
        ev_vm_resume(vm, task, source != NULL ? source->value : task->source,
                     source != NULL && source->state == EV_REJECTED);
        break;
    }
}

static void run_traced(EvVm *vm, const EvMicrotask *task)
{
    ev_vm_trace_beginning(vm, task, handler_of(task));
    run(vm, task);
    ev_vm_trace_ending(vm);
}

void ev_vm_run_microtasks(EvVm *vm)
{
    EvRealm *realm = vm->realm;
    EvSim *sim = vm->sim;
    EvValue *kept = vm->top++;
    for (EvMicrotask *task; (task = realm->first) != NULL;) {
        ev_sim_count(sim, 1, task->span);
        realm->first = task->next;
        if (realm->first == NULL)
            realm->last = NULL;
        task->next = NULL;
        *kept = ev_cell_word(task);
        vm->span = task->span;
        ev_set_context(vm->loop, task->context);
        if (EV_UNLIKELY(sim->tracer != NULL))
            run_traced(vm, task);
        else
            run(vm, task);
    }
    vm->top = kept;
}
