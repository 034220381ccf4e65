/* natives.h: the functions of runtime/host.d.ts that are the same whichever engine runs the script.
 *
 * Each takes its arguments by position and gives its result through an EvJsAccess, which is all
 * that it knows of that engine. */
#ifndef EV_SCRIPT_NATIVES_H
#define EV_SCRIPT_NATIVES_H

#include <math.h>

#include "guest/script/project.h"
#include "host/calls.h"

/* A value for JavaScript. It borrows whatever it points to. */
typedef struct EvJsDatum {
    enum {
        EV_JS_UNDEFINED,
        EV_JS_NUMBER,
        EV_JS_BOOLEAN,
        EV_JS_STRING,
        EV_JS_BYTES,
        EV_JS_CELL,
        EV_JS_HELD,
        EV_JS_ARRAY,
        EV_JS_OBJECT
    } kind;
    const char *key; /* In an object. */
    union {
        double number;
        EvStr text;
        void *cell;
        EvHandle held;
        struct {
            const struct EvJsDatum *items;
            size_t count;
        };
    };
} EvJsDatum;

#define EV_JS_NUMBER_OF(it) ((EvJsDatum){EV_JS_NUMBER, .number = (double)(it)})
#define EV_JS_BOOLEAN_OF(it) ((EvJsDatum){EV_JS_BOOLEAN, .number = (it)})
#define EV_JS_STRING_OF(it) ((EvJsDatum){EV_JS_STRING, .text = (it)})
#define EV_JS_CELL_OF(it) ((EvJsDatum){EV_JS_CELL, .cell = (it)})
#define EV_JS_ALL_OF(kind, list) ((EvJsDatum){(kind), .items = (list), .count = EV_COUNT(list)})

static inline EvJsDatum ev_js_member(const char *key, EvJsDatum value)
{
    value.key = key;
    return value;
}

typedef struct EvJsCall EvJsCall;

enum {
    EV_JS_NOT_SHOWN = -1
};

/* `at` is the position of an argument. */
typedef struct {
    /* Where the user's code is now, or else where the running task came from. */
    EvSpan (*here)(EvJsCall *call);
    double (*number)(EvJsCall *call, int at);
    bool (*truth)(EvJsCall *call, int at);
    bool (*is_null)(EvJsCall *call, int at);
    /* Valid until the next call. */
    EvStr (*text)(EvJsCall *call, int at);
    /* The same, valid for as long as the guest. */
    const char *(*name)(EvJsCall *call, int at);
    /* Refuses the run unless the argument is a cell of that kind. */
    void *(*cell)(EvJsCall *call, int at, unsigned kind);
    /* `shown` is the position of the user's function that a callback stands for. A handle that is
     * used once is released by that use. */
    EvHandle (*hold)(EvJsCall *call, int at, int shown, bool is_used_once);
    bool (*is_held)(EvJsCall *call, EvHandle handle);
    void (*release)(EvJsCall *call, EvHandle handle);
    /* The argument is the object that listeners of the event are to get. */
    void (*keep_event)(EvJsCall *call, EvEvent *event, int at);
    /* Its context is the call. */
    EvPoolWorker *work_ahead;
    /* A call that gives nothing returns undefined. */
    void (*give)(EvJsCall *call, EvJsDatum result);
} EvJsAccess;

/* Embed it as the first member of the engine's own record of the call. */
struct EvJsCall {
    const EvJsAccess *access;
    EvSim *sim;
    EvJsProject *project;
};

typedef struct {
    const char *name;
    int arity;
    void (*run)(EvJsCall *call, EvLoop *loop);
} EvJsShared;

#define EV_JS_SHARED(name)                                                                         \
    static void name(__attribute__((unused)) EvJsCall *call, __attribute__((unused)) EvLoop *loop)

/* Each table ends with an empty row. Only the last leaves the loop alone. */
extern const EvJsShared ev_js_task_calls[], ev_js_event_calls[], ev_js_world_calls[],
    ev_js_file_calls[];

enum {
    EV_JS_EVENT_FACTS = 7
};

/* The arguments of the hook `event`, for an event that the host made. */
void ev_js_event_facts(const EvWorld *world, EvEvent *event, EvJsDatum facts[EV_JS_EVENT_FACTS]);

/* ---- Shorthands ---- */

static inline EvSpan ev_js_caller(EvJsCall *call)
{
    return call->access->here(call);
}

static inline bool ev_js_truth_at(EvJsCall *call, int at)
{
    return call->access->truth(call, at);
}

/* 0 for what has no 32 bits to take. */
static inline int32_t ev_js_integer_at(EvJsCall *call, int at)
{
    double number = call->access->number(call, at);
    return fabs(number) < 0x1p53 ? (int32_t)(uint32_t)(int64_t)number : 0;
}

/* From the two ends. */
static inline EvSpan ev_js_span_from(EvJsCall *call, int at)
{
    return (EvSpan){(uint32_t)ev_js_integer_at(call, at), (uint32_t)ev_js_integer_at(call, at + 1)};
}

static inline void ev_js_give(EvJsCall *call, EvJsDatum result)
{
    call->access->give(call, result);
}

#endif
