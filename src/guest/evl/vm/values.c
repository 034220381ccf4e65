/* Making strings, lists and the other values that live in the heap. */
#include "guest/evl/vm/machine.h"

/* A short list is kept at the start of its row, so that equal lists are equal states. */
enum {
    SHORT_LIST = 32
};

EvValue ev_string(EvVm *vm, EvStr str)
{
    return ev_cell_word(ev_text_new(ev_vm_heap(vm), str));
}

EvValue ev_range(EvVm *vm, double from, double to)
{
    EvRange *range =
        ev_heap_new(ev_vm_heap(vm), EV_TIMELESS_SHAPE(EvRange, EV_CELL_RANGE,
                                                      offsetof(EvRange, from), sizeof(EvRange)));
    range->from = from;
    range->to = to;
    return ev_cell_word(range);
}

EvValue ev_thunk(EvVm *vm, EvThunkKind kind, EvValue target, EvValue value)
{
    EvThunk *thunk = ev_heap_new(ev_vm_heap(vm),
                                 EV_TIMELESS_SHAPE(EvThunk, EV_CELL_THUNK, offsetof(EvThunk, kind),
                                                   offsetof(EvThunk, span)));
    *thunk = (EvThunk){thunk->cell, target, value, kind, *vm->span};
    return ev_cell_word(thunk);
}

EvRecordValue *ev_record_new(EvVm *vm, EvStr text)
{
    EvRecordValue *record = ev_heap_new(
        ev_vm_heap(vm), EV_TIMELESS_SHAPE(EvRecordValue, EV_CELL_RECORD, sizeof(EvRecordValue),
                                          sizeof(EvRecordValue)));
    record->text = ev_string(vm, text);
    return record;
}

EvValue ev_throw(EvVm *vm, EvValue value)
{
    vm->thrown = (EvThrown){value, *vm->span};
    return EV_THROWN;
}

EvValue ev_throw_error(EvVm *vm, const char *format, ...)
{
    EvBuffer *text = &vm->sim->scratch;
    text->count = 0;
    va_list args;
    va_start(args, format);
    ev_vappendf(text, format, args);
    va_end(args);
    return ev_throw(vm, ev_cell_word(ev_record_new(vm, ev_buffer_str(text))));
}

EvList *ev_list_new(EvVm *vm, const EvValue *items, size_t count)
{
    EvList *list =
        ev_heap_new(ev_vm_heap(vm), EV_TIMELESS_SHAPE(EvList, EV_CELL_LIST, offsetof(EvList, start),
                                                      offsetof(EvList, visit)));
    if (count > 0) {
        list->row = ev_row_new(ev_vm_heap(vm), count);
        list->count = (uint32_t)count;
        memcpy(list->row->items, items, count * sizeof *items);
    }
    return list;
}

void ev_list_set(EvVm *vm, EvList *list, size_t index, EvValue item)
{
    if (index >= EV_MAX_LIST)
        ev_sim_halt(vm->sim, EV_END_LIMIT, *vm->span, "a list cannot hold more than %d items",
                    EV_MAX_LIST);
    if (index >= list->count) {
        ev_vm_charge(vm, (index - list->count) * sizeof item);
        list->row = ev_row_reserve(ev_vm_heap(vm), list->row, list->start + index + 1);
        while (list->count <= index)
            ev_list_items(list)[list->count++] = EV_NULL;
    }
    ev_list_items(list)[index] = item;
}

EvValue ev_list_shift(EvList *list)
{
    if (list->count == 0)
        return EV_NULL;
    EvValue *row = list->row->items;
    EvValue item = row[list->start];
    row[list->start++] = 0;
    list->count--;
    if (list->count < SHORT_LIST || list->start > list->count) {
        memmove(row, row + list->start, list->count * sizeof item);
        memset(row + list->count, 0, list->start * sizeof item);
        list->start = 0;
    }
    if (list->count == 0)
        list->row = NULL;
    return item;
}

/* Starts the copy of one value. Returns EV_THROWN, with nothing thrown yet, if there can be none.
 */
static EvValue copy_of(EvVm *vm, EvValue value)
{
    EvList *list = ev_as(value, EV_CELL_LIST);
    if (list == NULL) {
        bool is_data = ev_word_is_cell(value) ? ev_as(value, EV_CELL_TEXT) != NULL ||
                                                    ev_as(value, EV_CELL_RANGE) != NULL ||
                                                    ev_as(value, EV_CELL_RECORD) != NULL
                                              : !ev_is_builtin(value);
        return is_data ? value : EV_THROWN;
    }
    if (list->visit == NULL) {
        list->visit = ev_list_new(vm, ev_list_items(list), list->count);
        EV_PUSH(vm->copied, list);
    }
    return ev_cell_word(list->visit);
}

EvValue ev_clone(EvVm *vm, EvValue value)
{
    vm->copied.count = 0;
    EvValue copy = copy_of(vm, value);
    size_t items = 0;
    for (size_t i = 0; i < vm->copied.count && copy != EV_THROWN; i++) {
        const EvList *list = vm->copied.items[i]->visit;
        items += list->count + 8;
        for (size_t j = 0; j < list->count && copy != EV_THROWN; j++) {
            value = ev_list_items(list)[j];
            if ((ev_list_items(list)[j] = copy_of(vm, value)) == EV_THROWN)
                copy = EV_THROWN;
        }
    }
    for (size_t i = 0; i < vm->copied.count; i++)
        vm->copied.items[i]->visit = NULL;
    ev_vm_charge(vm, items * sizeof value);
    return copy != EV_THROWN
               ? copy
               : ev_throw_error(vm, "DataCloneError: %s cannot be sent to another thread",
                                ev_kind_of(value));
}
