/* records.h: what the files that trace a script share. QuickJS tells no one of a call, a `then` or
 * a promise that settles, so a traced run puts itself in the way of native calls, and compares the
 * stack and the queue of jobs with what it saw last. Nothing here may change a run's steps or
 * choices, and a run with no tracer pays for none of it. */
#ifndef EV_JS_RECORDS_H
#define EV_JS_RECORDS_H

#include "guest/quickjs/jobs.h"

/* A job, or a reaction that will be one. */
typedef struct {
    uint64_t id; /* Of its QUEUED record; 0 if it has none yet. */
    EvSite call, callback;
} EvJsTraced;

/* A call of a function of the user's that was on the stack. */
typedef struct {
    const EvJsFrame *frame; /* Valid only while the stack is as it was. */
    const void *function;
    uintptr_t called_from; /* The caller's counter. */
    uint64_t began;        /* The callback that it is part of. */
    bool has_record;
} EvJsSeenCall;

/* A call of an async function or generator that is running. */
typedef struct {
    void *const *call; /* Points to NULL for a generator's, which is freed once complete. */
    JSValue function;  /* The call lets go of it before it settles its promise. */
    JSValue generator; /* Or undefined. Whoever runs it holds it. */
} EvJsActiveCall;

/* The keyword at which a place in compiled code was found to wait. */
typedef struct {
    uintptr_t counter;
    EvSpan near, keyword;
} EvJsKnownWait;

/* Where a promise was first rejected with a value that is no error, and so knows no place. */
typedef struct {
    JSValue reason;
    EvSpan span;
} EvJsReason;

enum {
    EV_JS_REASONS_KEPT = 64,
    EV_JS_WATCHED_CLASSES = 4,
    EV_JS_PROMISE_CALLS = 7
};

struct EvJsTrace {
    /* job_records.c */
    EV_VEC(EvJsTraced) jobs; /* Those that have a record, from `first_job`. */
    size_t first_job;
    EvJsJob *last_job;
    EvJsTraced running;     /* The job; zeroed between jobs. */
    EvJsAsyncCall *resumed; /* By that job, or NULL. */
    void *resumed_function; /* The same, unless it is a generator's. */
    JSValue handler;        /* That job's, which keeps `resumed` alive. */
    EvSite stop;            /* Where and how that call stopped. */
    EV_VEC(EvJsActiveCall) active;
    EvNames addresses;          /* Of async calls, and of the promises that `then` made. */
    EV_VEC(EvJsTraced) waiting; /* For each of those. */

    /* promise_records.c */
    JSClassID classes[EV_JS_WATCHED_CLASSES];
    JSClassCall *class_calls[EV_JS_WATCHED_CLASSES]; /* QuickJS's own. */
    const void *promise_calls[EV_JS_PROMISE_CALLS];
    EvJsAsyncCall *module; /* The body of a module that has begun and not yet stopped. */
    EvJsReason reasons[EV_JS_REASONS_KEPT]; /* A ring. */
    size_t reason_count;

    /* stack_records.c */
    EV_VEC(EvJsSeenCall) seen, stack;
    EV_VEC(EvJsKnownWait) waits;
};

/* ---- job_records.c ---- */

/* Whether there is a job with no record. */
bool ev_js_has_new_jobs(const EvJs *js);
/* Gives them records. `cause` is what queued them: a call that resolved a promise, if any. */
void ev_js_trace_new_jobs(EvJs *js, EvSite cause);
/* `then` has made `promise`, and attached its reaction or queued it. */
void ev_js_trace_then(EvJs *js, JSValue promise, EvSite call);
/* Whether the next job of `call` has a record, or is queued. */
bool ev_js_is_known_to_wait(EvJs *js, const EvJsAsyncCall *call);

/* ---- promise_records.c ---- */

void ev_js_watch_promises(EvJs *js);
/* Notices a module that has stopped at a top-level `await`. */
void ev_js_trace_module(EvJs *js);
/* The same for an async generator that has just run. Any other value is ignored. */
void ev_js_trace_generator(EvJs *js, JSValue generator);
/* What a reaction that is attached now is known as: the call that the user's code made, or else the
 * running job. `within` is a function of runtime/ that has left the stack, or undefined. */
EvSite ev_js_reaction_site(EvJs *js, JSValue within);

/* Where a promise is being rejected with a value that is no error: at the user's call, or else
 * where the rejection that is being passed on began. It needs no tracer, but knows more with one.
 */
EvSpan ev_js_rejection_span(EvJs *js, JSValue reason);

/* ---- stack_records.c ---- */

/* Records the calls that have returned or been made. `top` is the innermost frame. */
void ev_js_trace_stack(EvJs *js, const EvJsFrame *top);
bool ev_js_is_on_stack(const EvJs *js, const EvJsFrame *frame);
/* The `await`, `for await` or `yield` at which a call waits. No name, if not in the user's code. */
EvSite ev_js_wait_site(EvJs *js, const EvJsFrame *frame);
bool ev_js_is_word(const EvJs *js, EvSpan span, const char *word);
/* Nowhere if it has none, or is not the user's. */
EvSpan ev_js_last_brace(EvJs *js, JSValue function);
/* Where a completed call returned or threw. */
EvSpan ev_js_end_span(EvJs *js, const EvJsAsyncCall *call, JSValue function, bool has_thrown);

#endif
