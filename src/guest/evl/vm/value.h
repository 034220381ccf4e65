/* value.h: the values of the .evl language. Each is one word: a cell of the heap, a small
 * constant, or a double whose bits are raised by 2^49 to keep clear of both. */
#ifndef EV_VM_VALUE_H
#define EV_VM_VALUE_H

#include "guest/evl/lang/program.h"
#include "host/calls.h"

typedef EvWord EvValue;
typedef struct EvVm EvVm;

enum {
    EV_NULL = 1,
    EV_FALSE,
    EV_TRUE,
    EV_UNDECLARED, /* In a variable whose `let` has not run yet. */
    EV_THROWN,     /* Returned in place of a value; the exception is in the VM. */
    EV_BUILTIN_TAG /* With a builtin's id above the low three bits. */
};

enum {
    EV_CELL_BOX = EV_CELL_GUEST,
    EV_CELL_CLOSURE,
    EV_CELL_THUNK,
    EV_CELL_LIST,
    EV_CELL_RANGE,
    EV_CELL_RECORD,
    EV_CELL_PROMISE
};

enum {
    EV_MAX_STRING = 64 * 1024 * 1024,
    EV_MAX_LIST = 16 * 1024 * 1024,
    EV_MAX_LIST_DEPTH = 1000
};

#define EV_NUMBER_BIAS (UINT64_C(1) << 49)

typedef struct {
    EvCell cell;
    EvValue value;
} EvBox;

typedef struct {
    EvCell cell;
    const EvFunction *function;
    uint64_t
        has_listened; /* Quiet: until it is set, no search for a duplicate listener is needed. */
    EvBox *boxes[];
} EvClosure;

typedef enum {
    EV_THUNK_RESOLVE, /* An executor's functions, for the promise `target`. */
    EV_THUNK_REJECT,
    EV_THUNK_DELIVER, /* Resolves `target` with `value`. */
    EV_THUNK_BOUND,   /* Calls `target` with the list `value`. */
    EV_THUNK_ATTEMPT, /* Calls `value`, and keeps the outcome in the thunk `target`. */
    EV_THUNK_FAIL     /* Rejects `target` with `value`. */
} EvThunkKind;

/* A function that the VM itself provides. */
typedef struct {
    EvCell cell;
    EvValue target, value;
    uint64_t kind;
    EvSpan span; /* Quiet. */
} EvThunk;

typedef struct {
    EvCell cell;
    EvRow *row;
    uint32_t start, count;
    void *visit; /* Quiet: set only while the list is being printed or copied. */
} EvList;

typedef struct {
    EvCell cell;
    double from, to; /* `anytime` runs to infinity. */
} EvRange;

/* An error, or an item from Promise.allSettled. A field that it lacks is 0. */
typedef struct {
    EvCell cell;
    EvValue text, status, value, reason, errors;
} EvRecordValue;

static inline bool ev_is_number(EvValue value)
{
    return value >= EV_NUMBER_BIAS;
}

static inline EvValue ev_number(double number)
{
    EvValue bits;
    memcpy(&bits, &number, sizeof bits);
    return bits + EV_NUMBER_BIAS;
}

static inline double ev_as_number(EvValue value)
{
    double number;
    value -= EV_NUMBER_BIAS;
    memcpy(&number, &value, sizeof number);
    return number;
}

static inline EvValue ev_boolean(bool truth)
{
    return truth ? EV_TRUE : EV_FALSE;
}

/* Returns the cell if the value is one of that kind, else NULL. */
static inline void *ev_as(EvValue value, unsigned kind)
{
    return ev_word_is_cell(value) && ((const EvCell *)ev_word_cell(value))->kind == kind
               ? ev_word_cell(value)
               : NULL;
}

static inline bool ev_is_builtin(EvValue value)
{
    return !ev_is_number(value) && (value & 7) == EV_BUILTIN_TAG;
}

static inline bool ev_is_callable(EvValue value)
{
    return ev_as(value, EV_CELL_CLOSURE) != NULL || ev_as(value, EV_CELL_THUNK) != NULL ||
           ev_is_builtin(value);
}

static inline EvValue *ev_list_items(const EvList *list)
{
    return list->row != NULL ? list->row->items + list->start : NULL;
}

/* values.c */
EvValue ev_string(EvVm *vm, EvStr str);
EvValue ev_range(EvVm *vm, double from, double to);
EvValue ev_thunk(EvVm *vm, EvThunkKind kind, EvValue target, EvValue value);
EvRecordValue *ev_record_new(EvVm *vm, EvStr text);
EvList *ev_list_new(EvVm *vm, const EvValue *items, size_t count);
void ev_list_set(EvVm *vm, EvList *list, size_t index, EvValue item);
EvValue ev_list_shift(EvList *list);
/* A copy for another thread. Throws for what cannot be sent. */
EvValue ev_clone(EvVm *vm, EvValue value);

/* convert.c */
bool ev_is_truthy(EvValue value);
bool ev_equal(EvValue a, EvValue b);
double ev_to_number(EvVm *vm, EvValue value);
/* Such as "a list", for messages. */
const char *ev_kind_of(EvValue value);
/* Appends the value as `log` prints it. Returns what limit stopped it, or NULL. */
const char *ev_append_value(EvBuffer *text, EvValue value, size_t most_bytes);
/* The values as text with `separator` between them, valid until the next call. */
EvStr ev_join(EvVm *vm, const EvValue *values, size_t count, const char *separator);

/* operators.c: the cases that the interpreter does not handle inline. */
EvValue ev_operate(EvVm *vm, EvOpcode code, EvValue left, EvValue right);
EvValue ev_get_index(EvVm *vm, EvValue container, EvValue index);
EvValue ev_set_index(EvVm *vm, EvValue container, EvValue index, EvValue item);
EvValue ev_get_property(EvVm *vm, EvValue owner, EvPropertyId property);
/* The item at `position` of a list, range or string, and moves on. EV_UNDECLARED at the end. */
EvValue ev_next_item(EvVm *vm, EvValue sequence, EvValue *position);

#endif
