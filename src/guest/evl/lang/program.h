/* program.h: the event list, which is what a scenario's statements compile to.
 *
 * Each event is the main script or one function, with operations for a stack machine. A call's
 * frame starts at its first parameter (slot 0); block variables are pushed when their block is
 * entered and dropped when it is left, so a suspended function holds only what is in scope. The
 * main script's outermost variables are globals, the page's elements first. Any other variable
 * that a function captures lives in a box, and a closure is a flat list of boxes. */
#ifndef EV_LANG_PROGRAM_H
#define EV_LANG_PROGRAM_H

#include "base/source.h"
#include "guest/evl/lang/builtins.h"

/* X(name, change in stack depth, meaning). `a` and `b` are the operands; where the meaning
 * names a count `b`, that many more values are popped. A jump's `a` is an index into `code`. */
/* clang-format off */
#define EV_OPCODES(X) \
    X(NULL,          1, "push null") \
    X(BOOLEAN,       1, "push true if a is 1, else false") \
    X(NUMBER,        1, "push numbers[a]") \
    X(STRING,        1, "push strings[a]") \
    X(ANYTIME,       1, "push the window from 0 with no end") \
    X(BUILTIN,       1, "push builtin a as a function value") \
    X(CLOSURE,       1, "push event a with the boxes that it captures") \
    X(LIST,          1, "pop b items and push a list of them") \
    X(APPEND,        0, "pop b items and append them to the list below them") \
    X(CONCAT,        1, "pop b values and push them joined as text") \
    X(RANGE,        -1, "pop two numbers and push the range between them") \
    X(POP,           0, "pop b values") \
    X(SLIDE,         0, "pop b values from under the top one") \
    X(COPY,          1, "push the value that is a places under the top one") \
    X(GET_LOCAL,     1, "push slot a") \
    X(SET_LOCAL,    -1, "pop into slot a") \
    X(NEW_BOX,       1, "push a box whose variable is not declared yet") \
    X(BOX_LOCAL,     0, "put the value in slot a into a new box, in place") \
    X(GET_BOXED,     1, "push what the box in slot a holds") \
    X(SET_BOXED,    -1, "pop into the box in slot a; b is 1 for the declaration") \
    X(GET_CAPTURED,  1, "push what captured box a holds") \
    X(SET_CAPTURED, -1, "pop into captured box a") \
    X(GET_GLOBAL,    1, "push global a") \
    X(SET_GLOBAL,   -1, "pop into global a; b is 1 for the declaration") \
    X(GET_INDEX,    -1, "pop a list and an index, and push the item") \
    X(SET_INDEX,    -3, "pop a list, an index and a value, and store it") \
    X(GET_PROPERTY,  0, "replace the top value by its property a") \
    X(SET_TEXT,     -2, "pop an element and a value, and set its textContent") \
    X(ADD,          -1, "+") \
    X(SUBTRACT,     -1, "-") \
    X(MULTIPLY,     -1, "*") \
    X(DIVIDE,       -1, "/") \
    X(REMAINDER,    -1, "%") \
    X(LESS,         -1, "<") \
    X(LESS_EQUAL,   -1, "<=") \
    X(GREATER,      -1, ">") \
    X(GREATER_EQUAL,-1, ">=") \
    X(EQUAL,        -1, "==") \
    X(NOT_EQUAL,    -1, "!=") \
    X(NEGATE,        0, "-") \
    X(NOT,           0, "!") \
    X(JUMP,          0, "go to a") \
    X(JUMP_IF_FALSE,-1, "pop, and go to a if it is falsy") \
    X(AND,          -1, "go to a, keeping the top value, if it is falsy; else pop it") \
    X(OR,           -1, "go to a, keeping the top value, if it is truthy; else pop it") \
    X(LOOP,          0, "count a step and go back to a") \
    X(NEXT,          1, "under a list or range and a position: advance and push the item, or go to a") \
    X(COUNT_DOWN,    0, "lower the count on top by one, or go to a if it is below one") \
    X(CALL,          0, "pop b arguments and call the value below them; a is 1 if the last is a trailing block") \
    X(CALL_BUILTIN,  1, "pop b arguments, a method's receiver counted and first, and call builtin a") \
    X(AWAIT,         0, "suspend until the top value settles, and replace it by its result") \
    X(RETURN,       -1, "pop and return") \
    X(THROW,        -1, "pop and throw") \
    X(RETHROW,      -1, "pop and throw on, keeping the place of the first throw") \
    X(FINALLY,       0, "push the address of the next operation and go to a") \
    X(END_FINALLY,  -1, "pop an address and go there") \
    X(LOG,           0, "pop b values and print them") \
    X(WORK,         -1, "pop a time and stay busy for that long")

#define EV_OPCODE_ID(name, ...) EV_OP_##name,
typedef enum { EV_OPCODES(EV_OPCODE_ID) EV_OP_COUNT } EvOpcode;
/* clang-format on */

typedef struct {
    uint16_t code;
    uint16_t b;
    int32_t a;
} EvOp;

/* A throw from operations `from` up to `to` cuts the frame to `depth` values, pushes what was
 * thrown, and goes to `target`. An event's handlers are listed innermost first. */
typedef struct {
    uint32_t from, to, target, depth;
} EvHandler;

/* Where a new closure finds a box: a slot of the running frame, or the running closure. */
typedef struct {
    bool from_slot;
    uint32_t index;
} EvCapture;

typedef struct {
    const char *name; /* "main script", a function's name, or such as "setTimeout callback". */
    EvSpan span;
    bool is_async;       /* The main script of a module is. */
    uint32_t parameters; /* A call pads or cuts its arguments to this many. */
    uint32_t max_depth;  /* The most values that its frame holds, parameters included. */
    EV_VEC(EvOp) code;
    /* For each operation. A call's runs from the name called (after the dot, for a method) to its
     * `)`; a variable's is its name; a LOOP's is the head of the loop. */
    EV_VEC(EvSpan) spans;
    EV_VEC(EvHandler) handlers;
    EV_VEC(EvCapture) captures;
} EvFunction;

typedef struct {
    EV_VEC(EvFunction *) events; /* The main script is first. */
    EV_VEC(double) numbers;
    EV_VEC(EvStr) strings;
    uint32_t global_count;
} EvProgram;

#endif
