/* peek.h: what QuickJS knows but has no call for: its stack, its queue of jobs, and when an async
 * function starts to wait.
 *
 * This is the only file that relies on how QuickJS lays out its structures. It assumes little,
 * finds the rest by experiment, and checks it all before any script runs. */
#ifndef EV_JS_PEEK_H
#define EV_JS_PEEK_H

#include "guest/quickjs/memory.h"

/* JSStackFrame. The program counter is one of the later words. */
typedef struct EvJsFrame {
    struct EvJsFrame *caller;
    JSValue function;
    uintptr_t words[6];
} EvJsFrame;

/* JSAsyncFunctionState: one call of an async function. It is a block of its own. */
typedef struct {
    uint64_t header[3];
    JSValue receiver;
    int argument_count, is_throwing, is_completed;
    JSValue settlers[2];
    EvJsFrame frame;
} EvJsAsyncCall;

/* JSJobEntry, a block too. The queue is a ring whose head has only the first two fields. */
typedef struct EvJsJob {
    struct EvJsJob *previous, *next;
    JSContext *context;
    JSJobFunc *run;
    int count;
    JSValue values[];
} EvJsJob;

/* Which of a job's values is what. */
enum {
    EV_REACTION_RESOLVE = 0,
    EV_REACTION_HANDLER = 2,
    EV_THENABLE_THEN = 2,
    EV_IMPORT_SPECIFIER = 3
};

typedef struct {
    EvJsFrame **stack; /* Where the runtime keeps its innermost frame. */
    size_t counter_word;
    int *countdown; /* Of calls and jumps, to the next interrupt. */
    EvJsJob *jobs;
    JSJobFunc *reaction_job, *thenable_job, *import_job;
    JSClassID native_class, resume_class;
    JSClassCall *call_async; /* QuickJS's own way to call an async function. */
} EvJsPeek;

/* Studies a fresh runtime, and has `call_async` called in place of peek->call_async from then on.
 * That one's first allocation is the EvJsAsyncCall. Returns false if the layout is unknown. */
bool ev_js_peek_open(EvJsPeek *peek, EvJsMemory *memory, JSContext *context,
                     JSClassCall *call_async);

/* The call that a job resumes after an `await`, or NULL. */
EvJsAsyncCall *ev_js_resumed_by(const EvJsPeek *peek, const EvJsJob *job);

/* Stands for the place that a frame has reached; 0 in a native function. */
uintptr_t ev_js_frame_counter(const EvJsPeek *peek, const EvJsFrame *frame);

/* An error whose `stack` names that place and no other. */
JSValue ev_js_frame_error(const EvJsPeek *peek, JSContext *context, JSValue error_class,
                          const EvJsFrame *frame);

#endif
