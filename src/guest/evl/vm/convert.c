/* Values as truth, numbers and text, as JavaScript converts them. */
#include <math.h>

#include "guest/evl/vm/machine.h"

bool ev_is_truthy(EvValue value)
{
    if (ev_is_number(value))
        return ev_as_number(value) != 0 && !isnan(ev_as_number(value));
    const EvText *text = ev_as(value, EV_CELL_TEXT);
    return text != NULL ? text->size > 0 : value > EV_FALSE;
}

bool ev_equal(EvValue a, EvValue b)
{
    if (ev_is_number(a) && ev_is_number(b))
        return ev_as_number(a) == ev_as_number(b);
    const EvText *left = ev_as(a, EV_CELL_TEXT), *right = ev_as(b, EV_CELL_TEXT);
    return a == b ||
           (left != NULL && right != NULL && ev_str_equal(ev_text_str(left), ev_text_str(right)));
}

double ev_to_number(EvVm *vm, EvValue value)
{
    static const char spaces[] = " \t\n\r\f\v";
    if (ev_is_number(value))
        return ev_as_number(value);
    if (value <= EV_TRUE)
        return value == EV_TRUE;
    EvStr text = ev_join(vm, &value, 1, "");
    const char *start = ev_buffer_text(&vm->text), *last = start + text.size;
    start += strspn(start, spaces);
    char *end;
    double number = strtod(start, &end);
    const char *digits = start + (*start == '-' || *start == '+');
    bool is_word =
        (*digits | ' ') == 'n' || ((*digits | ' ') == 'i' && strncmp(digits, "Infinity", 8) != 0);
    return !is_word && end + strspn(end, spaces) == last ? number : NAN;
}

static const struct {
    const char *kind, *printed;
} cell_names[] = {
    [EV_CELL_TEXT] = {"a string", NULL},
    [EV_CELL_TASK] = {"a handle", "[object Handle]"},
    [EV_CELL_TARGET] = {"an element", "[object HTMLElement]"},
    [EV_CELL_EVENT] = {"an event", "[object Event]"},
    [EV_CELL_PORT] = {"a worker", "[object Worker]"},
    [EV_CELL_CLOSURE] = {"a function", "[function]"},
    [EV_CELL_THUNK] = {"a function", "[function]"},
    [EV_CELL_LIST] = {"a list", NULL},
    [EV_CELL_RANGE] = {"a range", NULL},
    [EV_CELL_RECORD] = {"an object", NULL},
    [EV_CELL_PROMISE] = {"a promise", "[object Promise]"},
};

static unsigned cell_kind(EvValue value)
{
    return ev_is_builtin(value) ? EV_CELL_THUNK : ((const EvCell *)ev_word_cell(value))->kind;
}

const char *ev_kind_of(EvValue value)
{
    if (ev_is_number(value))
        return "a number";
    return value == EV_NULL   ? "null"
           : value <= EV_TRUE ? "a boolean"
                              : cell_names[cell_kind(value)].kind;
}

static void append_range(EvBuffer *text, const EvRange *range)
{
    if (range->from == 0 && isinf(range->to)) {
        ev_append(text, ev_str("anytime"));
        return;
    }
    ev_append_number(text, range->from);
    ev_append(text, ev_str(".."));
    ev_append_number(text, range->to);
}

typedef struct {
    EvBuffer *text;
    size_t most_bytes;
    size_t lists; /* Entered so far. A list inside itself prints as nothing, but costs time. */
} Printer;

static const char *print(Printer *printer, EvValue value, int depth);

static const char *print_list(Printer *printer, EvList *list, int depth)
{
    if (depth == EV_MAX_LIST_DEPTH)
        return "a list that is nested more than 1000 deep cannot be made into text";
    if (list->visit != NULL)
        return NULL;
    const char *limit = NULL;
    list->visit = list;
    printer->lists++;
    for (size_t i = 0; i < list->count && limit == NULL; i++) {
        if (i > 0)
            EV_PUSH(*printer->text, ',');
        limit = print(printer, ev_list_items(list)[i], depth + 1);
    }
    list->visit = NULL;
    return limit;
}

static const char *print(Printer *printer, EvValue value, int depth)
{
    EvBuffer *text = printer->text;
    if (ev_is_number(value))
        ev_append_number(text, ev_as_number(value));
    else if (value <= EV_TRUE)
        ev_append(text, ev_str(value == EV_NULL ? "null" : value == EV_TRUE ? "true" : "false"));
    else if (cell_names[cell_kind(value)].printed != NULL)
        ev_append(text, ev_str(cell_names[cell_kind(value)].printed));
    else if (cell_kind(value) == EV_CELL_TEXT)
        ev_append(text, ev_str_clip(ev_text_str(ev_word_cell(value)), printer->most_bytes + 4));
    else if (cell_kind(value) == EV_CELL_RANGE)
        append_range(text, ev_word_cell(value));
    else if (cell_kind(value) == EV_CELL_RECORD)
        return print(printer, ((const EvRecordValue *)ev_word_cell(value))->text, depth);
    else if (text->count + printer->lists <= printer->most_bytes)
        return print_list(printer, ev_word_cell(value), depth);
    return text->count + printer->lists > printer->most_bytes
               ? "a string cannot be longer than 64 MiB"
               : NULL;
}

const char *ev_append_value(EvBuffer *text, EvValue value, size_t most_bytes)
{
    return print(&(Printer){text, most_bytes, 0}, value, 0);
}

EvStr ev_join(EvVm *vm, const EvValue *values, size_t count, const char *separator)
{
    vm->text.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            ev_append(&vm->text, ev_str(separator));
        Printer printer = {&vm->text, EV_MAX_STRING, 0};
        const char *limit = print(&printer, values[i], 0);
        if (limit != NULL)
            ev_sim_halt(vm->sim, EV_END_LIMIT, *vm->span, "%s", limit);
        /* Spelling out a list's items costs far more than copying as many bytes. */
        if (printer.lists > 0)
            ev_vm_charge(vm, (vm->text.count + printer.lists) * 128);
    }
    ev_vm_charge(vm, vm->text.count);
    return ev_buffer_str(&vm->text);
}
