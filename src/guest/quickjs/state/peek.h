/* peek.h: what QuickJS knows but has no call for: its stack, its queue of jobs, and when an async
 * function starts to wait. */
#ifndef EV_JS_PEEK_H
#define EV_JS_PEEK_H

#include "guest/quickjs/state/layout.h"
#include "guest/quickjs/state/memory.h"

typedef struct {
    QjsRuntime *runtime;
    EvJsFrame **stack; /* Where the runtime keeps its innermost frame. */
    int *countdown;    /* Of calls and jumps, to the next interrupt. */
    EvJsJob *jobs;
    JSJobFunc *reaction_job, *thenable_job, *import_job;
    JSClassCall *call_async; /* QuickJS's own way to call an async function. */
} EvJsPeek;

/* Looks into a fresh context, and has `call_async` called in place of peek->call_async from then
 * on. That one's first allocation is the EvJsAsyncCall. Returns false if the layout is unknown. */
bool ev_js_peek_open(EvJsPeek *peek, JSContext *context, JSClassCall *call_async);

/* The call that a job resumes after an `await`, or NULL. */
EvJsAsyncCall *ev_js_resumed_by(const EvJsPeek *peek, const EvJsJob *job);

/* Stands for the place that a frame has reached; 0 in a native function. */
uintptr_t ev_js_frame_counter(const EvJsPeek *peek, const EvJsFrame *frame);

/* An error whose `stack` names that place and no other. */
JSValue ev_js_frame_error(const EvJsPeek *peek, JSContext *context, JSValue error_class,
                          const EvJsFrame *frame);

/* ---- For traces ---- */

/* Has `call` called for the functions of a class from now on. Returns what was called before. */
JSClassCall *ev_js_replace_call(const EvJsPeek *peek, JSClassID class_id, JSClassCall *call);
/* The promise that a function of the class QJS_RESOLVER or QJS_REJECTER settles. */
JSValue ev_js_promise_of(JSValue resolver);
/* Whether a call ended by `return;` or at its closing brace. */
bool ev_js_returned_nothing(const EvJsPeek *peek, const EvJsFrame *frame);

/* The async generator that a reaction's handler resumes, or undefined. */
JSValue ev_js_generator_of(const EvJsPeek *peek, JSValue handler);
/* The call of an async generator that runs or is at an `await`. NULL for any other value. */
EvJsAsyncCall *ev_js_generator_call(const EvJsPeek *peek, JSValue generator);
EvJsAsyncCall *ev_js_generator_resumed_by(const EvJsPeek *peek, const EvJsJob *job);

/* Of a function that is run as an async one. */
bool ev_js_is_module_body(const EvJsPeek *peek, JSValue function);
/* The body of a module, if it is about to start and `resolver` was just made for it; else NULL. */
EvJsAsyncCall *ev_js_module_before(const EvJsPeek *peek, JSValue resolver);
/* Keep a call from being freed. One that nothing else holds by the end is kept for good. */
void ev_js_hold_call(EvJsAsyncCall *call);
void ev_js_let_go_of_call(EvJsAsyncCall *call);

#endif
