/* trace.h: the records that a run emits. Reports read nothing else of a run.
 *
 * Whatever will be called later is a *task*, microtasks and ticks included. Its life is QUEUED,
 * any number of MOVED, then BEGAN and ENDED, or else CANCELLED; `task` is the id of its QUEUED
 * record. An interval is queued anew for each beat. BEGAN and ENDED nest: a frame, a user's event
 * or a message holds the callbacks and microtasks that run within it. A listener is never
 * queued, so its BEGAN has no `task`. When a run stops short, END closes whatever is open. */
#ifndef EV_SIM_TRACE_H
#define EV_SIM_TRACE_H

#include "sim/choice.h"
#include "sim/rules.h"

/* clang-format off */
/* X(id, name in JSON). Every record has an id, a thread and a time; the other fields are these. */
#define EV_RECORD_KINDS(X) \
    X(QUEUED,    "queued")    /* task, queue, name: the call (setTimeout), span: its place, due_us */ \
    X(MOVED,     "moved")     /* task, queue: where it waits now, due_us, span: what settled its promise */ \
    X(CANCELLED, "cancelled") /* task, span: the call that did it, if any */ \
    X(BEGAN,     "began")     /* task, queue: where it came from, name and span: the callback's */ \
    X(ENDED,     "ended")     /* the innermost BEGAN of this thread is over; span: where an async function stopped */ \
    X(CALLED,    "called")    /* name, span: a function that the running code calls; text: what `choose` gave */ \
    X(RETURNED,  "returned")  /* the innermost CALLED returned, threw or reached an await */ \
    X(LOGGED,    "logged")    /* text, span: a line of output; a worker's appears on thread 0 */ \
    X(WORKED,    "worked")    /* span, length_us: busy until this record's time */ \
    X(PHASE,     "phase")     /* name: Node's timers, poll, check, close, beforeExit or exit */ \
    X(WAITED,    "waited")    /* length_us: idle until this record's time */ \
    X(CHANGED,   "changed")   /* name: an element, text: its new text, span */ \
    X(PAINTED,   "painted")   /* a frame shows every element as last CHANGED */ \
    X(SETTLED,   "settled")   /* name: fulfilled or rejected, text: the value, span. Scripts: only rejections, with no text */ \
    X(THREW,     "threw")     /* name: exception or rejection, text, span, handled: by a listener */ \
    X(CHOSE,     "chose")     /* text, span: a departure from the default schedule, as a sentence */ \
    X(END,       "end")       /* name: an EvEnd's, text and span: the particulars, if any, exit_code */

/* X(id, name, is_ready, is_micro). A queue that is not ready holds what waits outside the loop. */
#define EV_QUEUES(X) \
    X(NONE,          "",              false, false) \
    X(SCRIPT,        "script",        true,  false) /* the main script, or a worker's */ \
    X(LISTENER,      "listener",      true,  false) /* only in BEGAN: a listener or an observer */ \
    X(PROMISE,       "promises",      false, false) /* a reaction or await on a pending promise */ \
    X(TIMER_WAIT,    "timer",         false, false) /* a timer; on Node it begins straight from here */ \
    X(REQUEST,       "requests",      false, false) /* fetch or io; on Node it begins straight from here */ \
    X(USER,          "user",          false, false) /* an `at` event that has not happened yet */ \
    X(WORKER,        "workers",       false, false) /* a worker that has not started */ \
    X(VSYNC,         "vsync",         false, false) /* a frame that is wanted and not yet due */ \
    X(MICROTASK,     "microtasks",    true,  true) \
    X(TICK,          "ticks",         true,  true) \
    X(IMMEDIATE,     "immediates",    true,  false) \
    X(CLOSE,         "close",         true,  false) \
    X(MESSAGE,       "messages",      true,  false) /* queued on the thread that will get it */ \
    X(TIMER,         "timers",        true,  false) /* a browser's timer that is due */ \
    X(NETWORK,       "network",       true,  false) \
    X(INPUT,         "input",         true,  false) \
    X(RENDER,        "rendering",     true,  false) /* a frame that is due */ \
    X(ANIMATION,     "animation",     true,  false) /* requestAnimationFrame callbacks */ \
    X(REJECTION,     "rejections",    true,  false) /* a browser's task that reports them */ \
    X(USER_BLOCKING, "user-blocking", true,  false) \
    X(USER_VISIBLE,  "user-visible",  true,  false) \
    X(BACKGROUND,    "background",    true,  false) \
    X(IDLE,          "idle",          true,  false)

/* X(id, name). LIMIT and ABANDONED are no outcome: the run was cut off. */
#define EV_ENDS(X) \
    X(FINISHED, "finished") X(UNTIL, "until") X(CRASHED, "crashed") X(STARVED, "starved") \
    X(FAILED, "failed") X(LIMIT, "limit") X(ABANDONED, "abandoned")

#define EV_RECORD_ID(id, ...) EV_RECORD_##id,
typedef enum { EV_RECORD_KINDS(EV_RECORD_ID) EV_RECORD_KIND_COUNT } EvRecordKind;
#define EV_QUEUE_ID(id, ...) EV_QUEUE_##id,
typedef enum { EV_QUEUES(EV_QUEUE_ID) EV_QUEUE_COUNT } EvQueue;
#define EV_END_ID(id, ...) EV_END_##id,
typedef enum { EV_ENDS(EV_END_ID) EV_END_COUNT } EvEnd;
/* clang-format on */

typedef struct {
    const char *name;
    bool is_ready, is_micro;
} EvQueueInfo;

extern const char *const ev_record_names[EV_RECORD_KIND_COUNT];
extern const EvQueueInfo ev_queues[EV_QUEUE_COUNT];
extern const char *const ev_end_names[EV_END_COUNT];

/* A task, with its microtasks, is long if it holds the thread for more than this. */
enum {
    EV_LONG_TASK_US = 50000
};

/* The strings are valid only during the call that delivers the record. */
typedef struct {
    EvRecordKind kind;
    uint64_t id; /* Rises from 1 through the run. */
    /* For a BEGAN with a task, that task. Otherwise the innermost open BEGAN of the thread that
     * acted, or 0 if the loop itself did. */
    uint64_t cause;
    uint32_t thread; /* 0 is the main thread; workers count from 1. */
    uint32_t actor;  /* The thread that acted, which is another where a message is posted. */
    int64_t time_us; /* By the actor's clock. */
    uint64_t task;
    EvQueue queue;
    EvStr name, text;
    EvSpan span;
    EvOrigin origin; /* What `name` stands for, where code needs to know. */
    int64_t
        due_us; /* When a task that waits outside will be ready. -1 where that has no meaning. */
    int64_t length_us;
    bool handled;
    int status; /* Of a QUEUED request that will get a response; else 0. */
    EvStr lane; /* Of a QUEUED event: the name of the lane in which it keeps its order, if any. */
    uint64_t first_part; /* Of a QUEUED request that goes on with a call: the part before it. */
    uint32_t number;     /* Of a QUEUED request: among those of its line and name (numbering.h). */
    int exit_code;
    EvStr breach; /* Of END, if whoever made the run judged it: "breaks the claim at line 3". */
    EvEnd end;    /* Of END. */
    EvChoiceKind choice; /* Of CHOSE, with its answer. */
    int64_t answer;
    EvRule
        rule; /* Of QUEUED: what changed its delay. Of a listener's BEGAN: why it is called now. */
    const void *subject; /* Of QUEUED: the host's own task, for the host's referee alone. */
} EvRecord;

/* A reader of records. Embed it as the first member of the reader's own state. */
typedef struct EvTracer {
    void (*record)(struct EvTracer *tracer, const EvRecord *record);
} EvTracer;

#endif
