/* Arithmetic and comparison of any values, and looking inside them. */
#include <math.h>

#include "guest/evl/vm/machine.h"

static bool is_numeric(EvValue value)
{
    return ev_is_number(value) || value <= EV_TRUE;
}

static int compare_as_text(EvVm *vm, EvValue left, EvValue right)
{
    size_t split = ev_join(vm, &left, 1, "").size;
    EvStr both = ev_join(vm, (EvValue[]){left, right}, 2, "");
    size_t rest = both.size - split;
    int order = memcmp(both.bytes, both.bytes + split, split < rest ? split : rest);
    return order != 0 ? order : (split > rest) - (split < rest);
}

static double remainder_of(double a, double b)
{
    const double exact = 9007199254740992.0;
    if (a > 0 && a < exact && b >= 1 && b < exact && a == (double)(int64_t)a &&
        b == (double)(int64_t)b)
        return (double)((int64_t)a % (int64_t)b);
    return fmod(a, b);
}

EvValue ev_operate(EvVm *vm, EvOpcode code, EvValue left, EvValue right)
{
    if (code == EV_OP_ADD && !(is_numeric(left) && is_numeric(right)))
        return ev_string(vm, ev_join(vm, (EvValue[]){left, right}, 2, ""));
    bool as_text = code >= EV_OP_LESS && code <= EV_OP_GREATER_EQUAL && !is_numeric(left) &&
                   !is_numeric(right);
    double a = as_text ? compare_as_text(vm, left, right) : ev_to_number(vm, left);
    double b = as_text ? 0 : ev_to_number(vm, right);
    switch (code) {
    case EV_OP_ADD:
        return ev_number(a + b);
    case EV_OP_SUBTRACT:
        return ev_number(a - b);
    case EV_OP_MULTIPLY:
        return ev_number(a * b);
    case EV_OP_DIVIDE:
        return ev_number(a / b);
    case EV_OP_REMAINDER:
        return ev_number(remainder_of(a, b));
    case EV_OP_LESS:
        return ev_boolean(a < b);
    case EV_OP_LESS_EQUAL:
        return ev_boolean(a <= b);
    case EV_OP_GREATER:
        return ev_boolean(a > b);
    case EV_OP_GREATER_EQUAL:
        return ev_boolean(a >= b);
    default:
        return ev_range(vm, a, b);
    }
}

/* A string's length and indexes count UTF-16 units, as JavaScript's do. Finds the character that
 * holds unit `wanted`, or -1 past the end, and sets `units` to the number of units up to it. */
static int32_t find_unit(EvVm *vm, EvStr text, size_t wanted, size_t *units)
{
    size_t at = 0;
    int32_t found = -1;
    for (*units = 0; at < text.size && found < 0;) {
        int32_t codepoint = ev_str_next(text, &at);
        *units += codepoint > 0xFFFF ? 2 : 1;
        if (*units > wanted)
            found = codepoint > 0xFFFF ? 0xFFFD : codepoint;
    }
    ev_vm_charge(vm, at * 8);
    return found;
}

/* SIZE_MAX if it is no index. */
static size_t as_index(EvVm *vm, EvValue index)
{
    double number = index <= EV_TRUE ? NAN : ev_to_number(vm, index);
    return number >= 0 && number < 4294967295.0 && number == floor(number) ? (size_t)number
                                                                           : SIZE_MAX;
}

EvValue ev_get_index(EvVm *vm, EvValue container, EvValue index)
{
    size_t at = as_index(vm, index), units;
    const EvList *list = ev_as(container, EV_CELL_LIST);
    if (list != NULL)
        return at < list->count ? ev_list_items(list)[at] : EV_NULL;
    const EvText *text = ev_as(container, EV_CELL_TEXT);
    if (text == NULL)
        return container == EV_NULL ? ev_throw_error(vm, "TypeError: null has no items") : EV_NULL;
    int32_t codepoint = find_unit(vm, ev_text_str(text), at, &units);
    if (codepoint < 0)
        return EV_NULL;
    vm->text.count = 0;
    ev_append_char(&vm->text, codepoint);
    return ev_string(vm, ev_buffer_str(&vm->text));
}

EvValue ev_set_index(EvVm *vm, EvValue container, EvValue index, EvValue item)
{
    EvList *list = ev_as(container, EV_CELL_LIST);
    if (list == NULL)
        return ev_throw_error(vm, "TypeError: cannot set an item of %s", ev_kind_of(container));
    size_t at = as_index(vm, index);
    if (at == SIZE_MAX)
        return ev_throw_error(vm, "RangeError: a list's index must be a whole number from 0");
    ev_list_set(vm, list, at, item);
    return EV_NULL;
}

static EvValue event_value(EvVm *vm, const EvEvent *event)
{
    if (!event->is_input)
        return event->value;
    const EvInput *input = &vm->sim->world->inputs.items[event->number];
    if (input->value_kind == EV_INPUT_NO_VALUE)
        return 0;
    return input->value_kind == EV_INPUT_NUMBER ? ev_number(input->number)
                                                : ev_string(vm, input->value);
}

/* 0 if the owner has no such property. */
static EvValue find_property(EvVm *vm, EvValue owner, EvPropertyId property)
{
    const EvRecordValue *record = ev_as(owner, EV_CELL_RECORD);
    if (record != NULL) {
        const EvValue fields[EV_PROPERTY_COUNT] = {[EV_PROPERTY_status] = record->status,
                                                   [EV_PROPERTY_value] = record->value,
                                                   [EV_PROPERTY_reason] = record->reason,
                                                   [EV_PROPERTY_errors] = record->errors};
        return fields[property];
    }
    void *cell;
    if (property == EV_PROPERTY_length && (cell = ev_as(owner, EV_CELL_LIST)) != NULL)
        return ev_number(((const EvList *)cell)->count);
    if (property == EV_PROPERTY_length && (cell = ev_as(owner, EV_CELL_TEXT)) != NULL) {
        size_t units;
        find_unit(vm, ev_text_str(cell), SIZE_MAX, &units);
        return ev_number((double)units);
    }
    if (property == EV_PROPERTY_value && (cell = ev_as(owner, EV_CELL_EVENT)) != NULL)
        return event_value(vm, cell);
    if (property == EV_PROPERTY_text_content && (cell = ev_as(owner, EV_CELL_TARGET)) != NULL)
        return ev_element_text(cell) != NULL ? ev_cell_word(ev_element_text(cell))
                                             : ev_string(vm, ev_str(""));
    return 0;
}

EvValue ev_get_property(EvVm *vm, EvValue owner, EvPropertyId property)
{
    if (owner == EV_NULL)
        return ev_throw_error(vm, "TypeError: cannot read `%s` of null",
                              ev_properties[property].name);
    EvValue value = find_property(vm, owner, property);
    return value != 0 ? value : EV_NULL;
}

EvValue ev_next_item(EvVm *vm, EvValue sequence, EvValue *position)
{
    size_t at = (size_t)ev_as_number(*position), next = at + 1;
    const EvRange *range = ev_as(sequence, EV_CELL_RANGE);
    const EvList *list = ev_as(sequence, EV_CELL_LIST);
    const EvText *text = ev_as(sequence, EV_CELL_TEXT);
    EvValue item = EV_UNDECLARED;
    if (range != NULL) {
        if (range->from + (double)at <= range->to)
            item = ev_number(range->from + (double)at);
    } else if (list != NULL) {
        if (at < list->count)
            item = ev_list_items(list)[at];
    } else if (text == NULL) {
        return ev_throw_error(vm, "TypeError: `for` needs a list or a range, not %s",
                              ev_kind_of(sequence));
    } else if (at < text->size) {
        next = at;
        ev_str_next(ev_text_str(text), &next);
        item = ev_string(vm, (EvStr){text->bytes + at, next - at});
    }
    *position = ev_number((double)next);
    return item;
}
