/* Promise.all, allSettled, race and any. Each attaches one reaction to each item, in list order,
 * and settles inside the reaction that decides it. */
#include "guest/evl/vm/promise.h"

typedef struct {
    EvCell cell;
    EvPromise *promise; /* NULL once it is decided. */
    EvList *results;
    uint32_t builtin, remaining;
} Combinator;

static EvPromise *decide(Combinator *combinator)
{
    EvPromise *promise = combinator->promise;
    combinator->promise = NULL;
    combinator->results = NULL;
    return promise;
}

static void all_are_in(EvVm *vm, Combinator *combinator)
{
    EvValue results = ev_cell_word(combinator->results);
    if (combinator->builtin == EV_BUILTIN_any) {
        EvRecordValue *error =
            ev_record_new(vm, ev_str("AggregateError: All promises were rejected"));
        error->errors = results;
        ev_promise_reject(vm, decide(combinator), (EvThrown){ev_cell_word(error), *vm->span});
    } else if (combinator->builtin != EV_BUILTIN_race) {
        ev_promise_resolve(vm, decide(combinator), results);
    }
}

EvValue ev_combine(EvVm *vm, EvBuiltinId id, const EvList *items)
{
    Combinator *combinator = ev_heap_new(
        ev_vm_heap(vm), EV_TIMELESS_SHAPE(Combinator, EV_CELL_OTHER, offsetof(Combinator, builtin),
                                          sizeof(Combinator)));
    EvPromise *promise = ev_promise_new(vm);
    *combinator =
        (Combinator){combinator->cell, promise, ev_list_new(vm, NULL, 0), id, items->count};
    ev_vm_charge(vm, (size_t)items->count * 256);
    for (uint32_t i = 0; i < items->count; i++) {
        EvMicrotask *reaction = ev_microtask_new(vm, EV_MICROTASK_ITEM, 0);
        reaction->target = ev_cell_word(combinator);
        reaction->index = i;
        ev_react(vm, ev_cell_word(ev_promise_of(vm, ev_list_items(items)[i])), reaction, vm->name);
    }
    if (items->count == 0)
        all_are_in(vm, combinator);
    return ev_cell_word(promise);
}

static EvValue settled_item(EvVm *vm, EvPromiseState state, EvValue value)
{
    EvRecordValue *item = ev_record_new(vm, ev_str("[object Object]"));
    item->status = ev_string(vm, ev_str(state == EV_FULFILLED ? "fulfilled" : "rejected"));
    *(state == EV_FULFILLED ? &item->value : &item->reason) = value;
    return ev_cell_word(item);
}

void ev_combine_item(EvVm *vm, const EvMicrotask *item, EvPromiseState state, EvThrown outcome)
{
    Combinator *combinator = ev_word_cell(item->target);
    EvBuiltinId id = combinator->builtin;
    if (combinator->promise == NULL)
        return;
    if (state == EV_FULFILLED && (id == EV_BUILTIN_race || id == EV_BUILTIN_any)) {
        ev_promise_resolve(vm, decide(combinator), outcome.value);
    } else if (state == EV_REJECTED && (id == EV_BUILTIN_race || id == EV_BUILTIN_all)) {
        ev_promise_reject(vm, decide(combinator), outcome);
    } else {
        ev_list_set(vm, combinator->results, item->index,
                    id == EV_BUILTIN_all_settled ? settled_item(vm, state, outcome.value)
                                                 : outcome.value);
        if (--combinator->remaining == 0)
            all_are_in(vm, combinator);
    }
}
