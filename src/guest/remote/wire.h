/* wire.h: what the engine and a real Node say to each other. npm/guest/wire.js is the other side.
 *
 * The engine gives an *order*, and Node replies with the *calls* that the code then made. Most
 * calls need no answer, so a task with its ticks and microtasks is one round trip. A reply ends
 * where Node must wait: at a question, or with nothing left to run.
 *
 * Both are a header and then `size` bytes of UTF-8. Node gives each callback, task and port an
 * `id`, and may use it again once the thing is over. An EvTouch is its uses in b, and its paths in
 * the text with a NUL between. */
#ifndef EV_REMOTE_WIRE_H
#define EV_REMOTE_WIRE_H

#include <stdint.h>

typedef struct {
    uint16_t kind;
    uint16_t is_last; /* Of its reply. */
    uint32_t id, place, size;
    double a, b;
} EvWireHeader;

/* Ids that stand for the same in every run. */
enum {
    EV_ID_MAIN = 1,
    EV_ID_UNCAUGHT,
    EV_ID_BEFORE_EXIT,
    EV_ID_EXIT
};

typedef enum {
    EV_ORDER_EXAMINE, /* Is the script at the text a module? */
    EV_ORDER_BEGIN,   /* A new run, with settings in JSON; a: tell it in detail; b: its most steps.
                       * It has no reply. */
    EV_ORDER_CALL,    /* Callback `id` with a; b: then drain, unless it throws. */
    EV_ORDER_DRAIN,
    EV_ORDER_ANSWER, /* To the question in hand: a, and the text. */
    EV_ORDER_WORK    /* Make the next system call of trip `id`. RETURNED's a: it has more. */
} EvOrderKind;

/* X(id, what the code did, for a message; NULL if the name of its place says that) */
/* clang-format off */
#define EV_WIRE_CALLS(X) \
    X(HELLO,     "started")                 /* a: Node's major version, or whether a script is a module */ \
    X(PLACE,     "")                        /* numbers a `place`: line a, column b, text NAME NUL PATH */ \
    X(RETURNED,  "did no more")             /* the callback is over */ \
    X(DRAINED,   "did no more")             /* so are its ticks and microtasks; a: a throw left some behind */ \
    X(THREW,     "threw")                   /* the callback is over, by the error in the text */ \
    X(TIMER,     NULL)                      /* after a ms; b: it repeats */ \
    X(IMMEDIATE, NULL) \
    X(TRIP,      NULL)                      /* to the thread pool; a: 1 if it takes no time, 2 if any; with a touch */ \
    X(FETCH,     NULL)                      /* of the text */ \
    X(OPERATION, NULL)                      /* a wrapped call of a to b ms: `id` is called with 0 as it takes effect, then with 1 */ \
    X(CANCEL,    "cleared a timer") \
    X(REFRESH,   "refreshed a timer") \
    X(REFERENCE, "called ref or unref")     /* a: the task keeps the loop alive */ \
    X(CHANNEL,   NULL)                      /* of ports `id` and a, each called when it has closed */ \
    X(SET_PORT,  "started a port")          /* a: it is started; b: it keeps the loop alive */ \
    X(SEND,      NULL)                      /* from port a; `id` is called to deliver it */ \
    X(CLOSE,     "closed a port") \
    X(LISTEN,    "listened to the process") /* a: whether the event of fixed `id` has listeners */ \
    X(LOG,       "printed") \
    X(FAIL,      "failed with")             /* an assertion or a test; a: the failure is taken back */ \
    X(EXIT_CODE, "set the exit code")       /* to a */ \
    X(AWAITS,    "came to its end")         /* a: whether the entry is still at an await */ \
    X(REFUSE,    "did what is refused")     /* the text says what, and ends the run */ \
    X(STARVE,    "starved the loop") \
    /* Questions. While one is open, the engine may order listeners to be called. */ \
    X(NOW,       "read the time")           /* a: as a date */ \
    X(RANDOM,    NULL)                      /* a is the usual number; b: it is a seed for bytes */ \
    X(CHOOSE,    NULL)                      /* among a values */ \
    X(FAULT,     NULL)                      /* does it fail, and how? */ \
    X(EFFECT,    NULL)                      /* does the work of any trip come before this touch? */ \
    X(REPLY,     "got a response")          /* the status and body of reply a */ \
    X(REPORT,    "threw")                   /* an error left a microtask; a: a tick, which ends the drain */ \
    X(EXIT,      "ended the process")       /* with code a */ \
    X(ROUTED,    "called fetch with")       /* does a `network` line answer the text? */ \
    /* No questions. */ \
    X(WORK,      NULL)                      /* blocks the thread for a ms */ \
    X(FILE,      "")                        /* the program uses the file at the text */ \
    X(FULL,      "")                        /* the program holds more memory than it may */ \
    X(MISSED,    NULL)                      /* a question: how many of a changes to a buffer came after its write? */ \
    X(ARRIVE,    NULL)                      /* an event of EvArrivalKind a in lane b; text DESCRIPTION NUL LANE */ \
    X(HANDLE,    NULL)                      /* keeps the loop alive until it is cancelled */ \
    X(DEFER,     NULL)                      /* to libuv's pending queue; a: to the close phase */ \
    X(LOOSEN,    "")                        /* the text says why runs may differ, and nothing be proved */ \
    X(REAL,      NULL)                      /* used a value that differs between real runs */ \
    X(MARK,      "changed a file")          /* the present moment is number a, counted from 1 */ \
    X(MARKED,    NULL)                      /* a question: when was moment a? With 0, now */ \
    X(START,     "read the date")           /* a question: where in the calendar did the run begin? */ \
    X(NOTE,      "ran a microtask")         /* see notes.h */ \
    /* Only a realm makes these; guest/realm/guest.h explains them. */ \
    X(VALUE,     "passed on a value") \
    X(HOST,      "called")

#define EV_CALL_ID(id, did) EV_CALL_##id,
typedef enum { EV_WIRE_CALLS(EV_CALL_ID) EV_CALL_KINDS } EvCallKind;
/* clang-format on */

#endif
