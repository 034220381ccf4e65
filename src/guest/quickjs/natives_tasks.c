/* natives_tasks.c: the host's calls that queue and cancel callbacks. Most take the callback, and
 * then the user's function that it stands for. */
#include "guest/quickjs/engine.h"

/* A trip to the thread pool, in milliseconds. It has an end so that the clock can be read after it.
 */
static const EvWindow trip_window = {0, 100};

/* Counts a step too: a loop that only queues work should end like one in a scenario. */
static EvSite site_here(EvJs *js, const char *name)
{
    EvSite site = ev_site(name, ev_js_here(js));
    ev_sim_count(js->sim, 1, &site.span);
    return site;
}

static EvHandle hold_once(EvJs *js, const JSValue *args)
{
    return ev_js_hold(js, args[0], args[1], true);
}

static EvTask *task_in(EvJs *js, JSValue cell)
{
    return ev_js_unwrap(js, cell, EV_CELL_TASK);
}

NATIVE(set_timer)
{
    bool repeats = ev_js_truth(js, args[3]);
    EvSite site = site_here(js, ev_js_name(js, args[4]));
    EvHandle callback = ev_js_hold(js, args[0], args[1], !repeats);
    return ev_js_wrap(js, ev_set_timer(loop, callback, ev_js_number(js, args[2]), repeats, site));
}

NATIVE(refresh)
{
    EvTask *timer = task_in(js, args[2]);
    if (ev_task_callback(timer) != 0 && ev_js_slot(js, ev_task_callback(timer)) == NULL)
        ev_task_set_callback(timer, hold_once(js, args));
    ev_refresh_timer(loop, timer, ev_js_here(js));
    return JS_UNDEFINED;
}

NATIVE(set_referenced)
{
    ev_set_referenced(loop, task_in(js, args[0]), ev_js_truth(js, args[1]));
    return JS_UNDEFINED;
}

NATIVE(cancel)
{
    EvTask *task = task_in(js, args[0]);
    EvHandle callback = ev_task_callback(task), settle = ev_task_data(task);
    EvSpan span = ev_js_here(js);
    EvTaskKind kind = ev_task_kind(task);
    if (kind == EV_TASK_TIMER)
        ev_clear_timer(loop, task, span);
    else if (kind == EV_TASK_IMMEDIATE)
        ev_clear_immediate(loop, task, span);
    else if (kind == EV_TASK_ANIMATION)
        ev_cancel_frame(loop, task, span);
    else
        ev_cancel_task(loop, task, span);
    ev_js_release(js, callback);
    if (ev_task_data(task) == 0)
        ev_js_release(js, settle);
    return JS_UNDEFINED;
}

NATIVE(next_tick)
{
    ev_next_tick(loop, hold_once(js, args), site_here(js, "nextTick"));
    return JS_UNDEFINED;
}

NATIVE(set_immediate)
{
    return ev_js_wrap(js,
                      ev_set_immediate(loop, hold_once(js, args), site_here(js, "setImmediate")));
}

NATIVE(queue_microtask)
{
    ev_js_queue_microtask(js, args[0]);
    return JS_UNDEFINED;
}

/* ---- Requests ---- */

/* Trips that the script cannot see stay out of its history, so their orders merge in a search. */
typedef struct {
    EvCell cell;
    EvHandle callback, step;
    int64_t count;
} Trips;

void ev_js_make_trips(EvJs *js, EvHandle callback, EvHandle step, int count, EvSite site)
{
    if (count > 1) {
        Trips *trips =
            ev_heap_new(&js->sim->heap, EV_TIMELESS_SHAPE(Trips, EV_CELL_GUEST,
                                                          offsetof(Trips, count), sizeof(Trips)));
        *trips = (Trips){trips->cell, callback, step, count - 1};
        callback = ev_cell_word(trips);
    } else {
        ev_js_release(js, step);
    }
    ev_request_at_once(js->sim->loop, callback, trip_window, site);
}

EvHandle ev_js_next_trip(EvJs *js, EvHandle handle)
{
    Trips trips = *(const Trips *)ev_word_cell(handle);
    JSValue step = ev_js_take(js, trips.step);
    JSValue is_over = JS_Call(js->context, step, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(js->context, step);
    if (JS_IsException(is_over))
        JS_FreeValue(js->context, JS_GetException(js->context));
    else if (!ev_js_truth(js, is_over)) {
        ev_js_make_trips(js, trips.callback, trips.step, (int)trips.count,
                         ev_running_site(js->sim->loop));
        return 0;
    }
    ev_js_release(js, trips.step);
    return trips.callback;
}

NATIVE(make_trips)
{
    EvHandle callback = hold_once(js, args), step = ev_js_hold(js, args[4], JS_UNDEFINED, false);
    ev_js_make_trips(js, callback, step, ev_js_integer(js, args[2]),
                     site_here(js, ev_js_name(js, args[3])));
    return JS_UNDEFINED;
}

NATIVE(glimpse)
{
    double seen[] = {ev_js_number(js, args[0]), ev_js_number(js, args[1])};
    EvHash hash = ev_hash(seen, sizeof seen);
    js->state->glimpses.low += hash.low;
    js->state->glimpses.high += hash.high;
    return JS_UNDEFINED;
}

/* The body is there with the response, but reading it takes another task. */
NATIVE(read_body)
{
    EvHandle callback = ev_js_hold(js, args[0], JS_UNDEFINED, true);
    ev_request_at_once(loop, callback, (EvWindow){0, 0}, site_here(js, ev_js_name(js, args[1])));
    return JS_UNDEFINED;
}

NATIVE(fetch)
{
    EvSite site = site_here(js, ev_js_name(js, args[2]));
    EvHandle callback = ev_js_hold(js, args[0], JS_UNDEFINED, true);
    ev_fetch(loop, callback, ev_js_text(js, args[1]), site);
    return JS_UNDEFINED;
}

NATIVE(reply)
{
    EvReply found = ev_reply(js->sim->world, (uint32_t)ev_js_integer(js, args[0]));
    JSValue pair = JS_NewArray(js->context);
    JS_SetPropertyUint32(js->context, pair, 0, JS_NewInt32(js->context, found.status));
    JS_SetPropertyUint32(js->context, pair, 1, ev_js_string(js, found.body));
    return pair;
}

/* ---- In a browser ---- */

NATIVE(request_frame)
{
    return ev_js_wrap(
        js, ev_request_frame(loop, hold_once(js, args), site_here(js, "requestAnimationFrame")));
}

NATIVE(request_idle)
{
    return ev_js_wrap(js, ev_request_idle(loop, hold_once(js, args), ev_js_integer(js, args[2]),
                                          site_here(js, "requestIdleCallback")));
}

static EvPriority priority_in(EvJs *js, JSValue name)
{
    EvPriority priority = EV_USER_VISIBLE;
    ev_priority_find(ev_js_text(js, name), &priority);
    return priority;
}

NATIVE(post_task)
{
    EvHandle callback = hold_once(js, args), settle = ev_js_hold(js, args[2], JS_UNDEFINED, true);
    EvPriority priority = priority_in(js, args[3]);
    return ev_js_wrap(js, ev_post_task(loop, callback, settle, priority, ev_js_integer(js, args[4]),
                                       site_here(js, "postTask")));
}

NATIVE(yield)
{
    return ev_js_wrap(
        js, ev_yield(loop, ev_js_hold(js, args[0], JS_UNDEFINED, true), site_here(js, "yield")));
}

NATIVE(set_priority)
{
    ev_set_priority(loop, task_in(js, args[0]), priority_in(js, args[1]));
    return JS_UNDEFINED;
}

NATIVE(enter_task)
{
    js->memory.tag = ev_context(loop) | (uint32_t)ev_js_integer(js, args[0]) << EV_JS_SIGNAL_SHIFT |
                     (ev_js_truth(js, args[1]) ? EV_JS_ENDS_YIELD : 0);
    return JS_UNDEFINED;
}

NATIVE(task_signal)
{
    return JS_NewUint32(js->context, js->memory.tag >> EV_JS_SIGNAL_SHIFT);
}

const EvJsNative ev_js_task_natives[] = {
    {"setTimer", 5, set_timer},
    {"refresh", 3, refresh},
    {"setReferenced", 2, set_referenced},
    {"cancel", 1, cancel},
    {"nextTick", 2, next_tick},
    {"setImmediate", 2, set_immediate},
    {"queueMicrotask", 1, queue_microtask},
    {"makeTrips", 5, make_trips},
    {"glimpse", 2, glimpse},
    {"readBody", 2, read_body},
    {"fetch", 3, fetch},
    {"reply", 1, reply},
    {"requestFrame", 2, request_frame},
    {"requestIdle", 3, request_idle},
    {"postTask", 5, post_task},
    {"yield", 1, yield},
    {"setPriority", 2, set_priority},
    {"enterTask", 2, enter_task},
    {"taskSignal", 0, task_signal},
    {0},
};
