/* engine.h: what the files of the JavaScript guest share.
 *
 * The C side is thin. It lends the host's calls to the JavaScript in runtime/, which builds the
 * globals and modules that scripts see; runtime/host.d.ts describes that boundary.
 *
 * Whatever changes during a run lies in the guest's memory (memory.h) or in the sim's heap. The two
 * refer to each other by numbers only: the host holds *handles* to JavaScript values, and
 * JavaScript holds *cell objects*, each with a place in the row that is its realm. */
#ifndef EV_JS_ENGINE_H
#define EV_JS_ENGINE_H

#include "base/names.h"
#include "guest/quickjs/loader/source.h"
#include "guest/quickjs/loader/units.h"
#include "guest/quickjs/state/images.h"
#include "guest/quickjs/state/lazy.h"
#include "guest/quickjs/state/peek.h"
#include "guest/script/natives.h"

typedef struct {
    JSValue value;
    JSValue shown;   /* The user's function that a callback stands for. */
    EvHandle handle; /* 0 while the slot is free. */
    uint32_t next_free;
} EvJsSlot;

/* The guest's own part of a run's state. Whatever a script could notice must be here or in
 * JavaScript, where key.c finds it: add a field to one of the last two groups. */
typedef struct {
    /* No script can tell these apart. */
    EvJsSlot *slots;
    uint32_t slot_count, free_slot, handles_made;
    uint32_t place_count, free_place;
    uint64_t code_version; /* Differs between any two sets of loaded code. */
    JSValue events;        /* The objects of the events in dispatch, outermost first. */

    /* Texts, which key.c names one by one. */
    char *line; /* Output that no line end has followed yet. */
    size_t line_size;
    const char *failure; /* Of the first failed assertion that nothing expected. */

    /* Values, from `module` on. */
    JSValue module; /* The entry module's promise. */

    /* Plain data, from `waiting_calls` on. */
    uint32_t waiting_calls; /* Async functions that are at an `await`. */
    EvSpan failure_span;
} EvJsState;

typedef struct {
    uintptr_t counter;
    uint64_t code_version;
    EvSpan span;
} EvJsKnownPlace;

/* Compiled code, kept for later runs. */
typedef EV_VEC(uint8_t) EvJsCode;

/* Text that runtime/async-loops.js added to a script, at a place in the original. */
typedef struct {
    int32_t line, column, length;
} EvJsAddition;

typedef struct {
    const char *real_path;
    const EvFile *file;
    bool is_wrapped; /* It was compiled as a CommonJS module. */
    EvJsCode code;
    EvBuffer rewritten; /* Empty unless it has `for await`. */
    EV_VEC(EvJsAddition) additions;
    EvJsRequests requests;      /* Found on first need. */
    const char *exported_names; /* The same: see runtime/lexing.js. */
} EvJsScript;

typedef struct EvJsTrace EvJsTrace; /* records.h */

enum {
    EV_JS_KNOWN_PLACES = 512
};

typedef struct {
    EvGuest guest;
    EvSim *sim;
    EvJsMemory memory;
    EvJsImages images;
    EvJsImage *boot;     /* The memory before the script starts. */
    EvJsLazies lazies;   /* Only during the first run. */
    struct EvJsKey *key; /* NULL until one is asked for. */

    /* These point into the memory, and are the same in each run. */
    EvJsState *state;
    JSContext *context;
    EvJsPeek peek;
    JSClassID cell_class;
    JSValue hooks, error_class, limit_class, promise_class;
    JSValue host, loaded_units;

    bool has_started;
    bool is_linking;   /* QuickJS is evaluating modules. */
    bool is_importing; /* It is doing so for import(). */
    bool is_aside;
    EvNames names;
    EvBuffer text, path, source;
    EvSpan import_span; /* Of the name that is being resolved. */
    EvJsProject project;
    EV_VEC(EvJsScript) scripts;
    EvJsCode *units;                  /* EV_JS_MOST_UNITS of them. */
    struct EvJsRuntimeCode *own_code; /* NULL if they are shared. */
    /* The units that have loaded without calling on the loop: which, how many, and how many of
     * them are in `boot`. */
    bool is_pure[EV_JS_MOST_UNITS];
    size_t pure_units, booted_units;
    uint64_t loop_calls;
    uint64_t code_versions;
    EvJsKnownPlace places[EV_JS_KNOWN_PLACES];

    struct {
        size_t depth;        /* The least that the stack has had of late. */
        uint64_t steps_left; /* At the last interrupt. */
        const uint8_t *last_call;
    } spin;

    EvJsTrace *trace; /* NULL unless a run with a tracer has started. */
} EvJs;

static inline EvJs *ev_js_of(JSContext *context)
{
    return JS_GetContextOpaque(context);
}

/* Every call from the host that may write to the guest's memory starts with this. */
static inline EvJs *ev_js_enter(EvGuest *guest)
{
    EvJs *js = (EvJs *)guest;
    js->images.is_up_to_date = false;
    return js;
}

/* Brackets JavaScript that evsim runs for its own ends, in some runs and not in others. It must
 * count no steps, or a schedule would not replay. */
typedef struct {
    int countdown;
    bool was_aside;
} EvJsAside;

static inline EvJsAside ev_js_step_aside(EvJs *js)
{
    EvJsAside aside = {*js->peek.countdown, js->is_aside};
    js->is_aside = true;
    return aside;
}

static inline void ev_js_step_back(EvJs *js, EvJsAside aside)
{
    *js->peek.countdown = aside.countdown;
    js->is_aside = aside.was_aside;
}

/* ---- guest.c ---- */

/* Calls a function of runtime/boot.js, and frees the arguments. */
JSValue ev_js_hook(EvJs *js, const char *name, int count, JSValue *values);
/* Ends the run if the error is of QuickJS's own limits, which are not those of real hosts. */
void ev_js_stop_at_limit(EvJs *js, JSValue error);
/* Takes the pending exception. `culprit` is the function to blame if it has no place. */
EvThrown ev_js_catch(EvJs *js, JSValue culprit);

/* ---- key.c ---- */

EvHash ev_js_walk(EvGuest *guest, EvLinks *links);
void ev_js_key_free(struct EvJsKey *key);

/* ---- values.c ---- */

/* Flags of a handle. Between them are a slot's index and a serial number, which tells a released
 * handle from the slot's next one. */
#define EV_JS_HANDLE (UINT64_C(1) << 63 | 1)
#define EV_JS_USED_ONCE 2

/* A handle that is used once is released by ev_js_take. */
EvHandle ev_js_hold(EvJs *js, JSValue value, JSValue shown, bool is_used_once);
/* NULL for a handle that was released. */
const EvJsSlot *ev_js_slot(const EvJs *js, EvHandle handle);
/* A new reference to the value, or undefined. */
JSValue ev_js_take(EvJs *js, EvHandle handle);
void ev_js_release(EvJs *js, EvHandle handle);

void ev_js_define_cells(EvJs *js);
/* Places count from 1. */
uint32_t ev_js_place_new(EvJs *js, void *cell);
void *ev_js_place_take(EvJs *js, uint32_t place);
void *ev_js_cell_at(const EvJs *js, uint32_t place);
/* Of a cell object; 0 for any other value. */
uint32_t ev_js_place_of(const EvJs *js, JSValue object);
JSValue ev_js_wrap(EvJs *js, void *cell);
void *ev_js_unwrap(EvJs *js, JSValue object, unsigned kind);

/* A value as text, valid until the next call. A NUL follows it. */
EvStr ev_js_text(EvJs *js, JSValue value);
/* The same, valid for as long as the guest. */
const char *ev_js_name(EvJs *js, JSValue value);
JSValue ev_js_string(EvJs *js, EvStr text);
double ev_js_number(EvJs *js, JSValue value);
int32_t ev_js_integer(EvJs *js, JSValue value);
bool ev_js_truth(EvJs *js, JSValue value);

/* ---- places.c ---- */

EvSpan ev_js_frame_span(EvJs *js, const EvJsFrame *frame);
/* Where the user's code is now, or else where the running task came from. */
EvSpan ev_js_here(EvJs *js);
/* It has no name unless the function is the user's. */
EvSite ev_js_function_site(EvJs *js, JSValue function);
const char *ev_js_function_name(EvJs *js, JSValue function);
/* Whether a frame's place is in what runtime/for-await.js added. */
bool ev_js_is_in_for_await(const EvJs *js, EvSpan span);
/* Where an error was made or a literal is thrown. Empty if that is not known. */
EvSpan ev_js_thrown_span(EvJs *js, JSValue thrown);

/* ---- spinning.c ---- */

JSInterruptHandler ev_js_interrupt;

/* ---- jobs.c ---- */

JSClassCall ev_js_call_async;
JSHostPromiseRejectionTracker ev_js_track_rejection;
void ev_js_run_microtasks(EvGuest *guest, EvLoop *loop);
void ev_js_queue_job(EvGuest *guest, EvLoop *loop, EvJob job, EvSite site);
void ev_js_queue_microtask(EvJs *js, JSValue callback);
/* Gives records to the calls and jobs that are new since the last call. It needs a tracer. */
void ev_js_trace_jobs(EvJs *js);
/* With a tracer or without: call the first once the memory is ready for a run, and the second
 * before the memory is replaced. */
void ev_js_trace_start(EvJs *js);
void ev_js_trace_free(EvJs *js);

/* A block's tag is the scheduler's context when the block was made: ev_context, a flag, and
 * the number that runtime/scheduler.js gave to the running task's signal. */
enum {
    EV_JS_CONTEXT_MASK = 7,
    EV_JS_ENDS_YIELD = 8,
    EV_JS_SIGNAL_SHIFT = 4
};

/* A rejected promise's tag is instead this, plus the place of its rejection. */
#define EV_JS_IS_NOTED (UINT32_C(1) << 31)

/* ---- math.c ---- */

void ev_js_mend_math(EvJs *js);

/* ---- modules.c and linking.c ---- */

void ev_js_open_modules(EvJs *js);
void ev_js_close_modules(EvJs *js);
/* The script with that real path, which is read if need be. */
EvJsScript *ev_js_script(EvJs *js, const char *real_path);
/* What runtime/NAME.js exports. It is run the first time. */
JSValue ev_js_require(EvJs *js, const char *name);
/* Loads the units that earlier runs have needed, if they are the same in every run. */
void ev_js_preload(EvJs *js);
/* Looks at the entry module's promise. */
void ev_js_watch_module(EvJs *js);

/* ---- withheld.c ---- */

/* Gives `host` its facts, and the calls that tell what the real host has. */
void ev_js_describe_host(EvJs *js, JSValue host);

/* ---- The functions of runtime/host.d.ts ---- */

typedef struct {
    const char *name;
    int arity;
    JSValue (*call)(EvJs *js, EvLoop *loop, JSValue *args);
} EvJsNative;

#define NATIVE(name)                                                                               \
    static JSValue name(__attribute__((unused)) EvJs *js, __attribute__((unused)) EvLoop *loop,    \
                        __attribute__((unused)) JSValue *args)

/* Each table ends with an empty row. */
extern const EvJsNative ev_js_world_natives[], ev_js_byte_natives[], ev_js_module_natives[];

/* world.c: prints what no line end has followed. */
void ev_js_flush(EvJs *js, EvLoop *loop);
/* access.c: calls one of guest/script/. */
JSValue ev_js_call_shared(EvJs *js, const EvJsShared *shared, JSValue *args);
/* access.c: the object for the event that is being dispatched. */
JSValue ev_js_event_object(EvJs *js, EvEvent *event);

#endif
