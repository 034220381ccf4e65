/* tasks.c: the host's calls that queue and cancel callbacks. Most take the callback, and
 * then the user's function that it stands for. */
#include "guest/quickjs/engine.h"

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

/* ---- The thread pool ---- */

/* From a call's name and the two ends of its span. */
static EvSite site_in(EvJs *js, const JSValue *args)
{
    return ev_site(ev_js_name(js, args[0]), (EvSpan){(uint32_t)ev_js_integer(js, args[1]),
                                                     (uint32_t)ev_js_integer(js, args[2])});
}

/* From the uses and two paths. */
static EvTouch touch_in(EvJs *js, const JSValue *args)
{
    return (EvTouch){{ev_str(ev_js_name(js, args[1])), ev_str(ev_js_name(js, args[2]))},
                     (unsigned)ev_js_integer(js, args[0])};
}

static bool work_ahead(void *context, EvHandle callback)
{
    EvJs *js = context;
    JSValue is_ahead = JS_TRUE;
    JSValue has_more =
        JS_Call(js->context, ev_js_slot(js, callback)->value, JS_UNDEFINED, 1, &is_ahead);
    if (JS_IsException(has_more))
        ev_sim_halt(js->sim, EV_END_LIMIT, ev_js_here(js),
                    "the script met a limit of the engine: %s",
                    ev_js_text(js, JS_GetException(js->context)).bytes);
    return ev_js_truth(js, has_more);
}

NATIVE(trip)
{
    EvSite site = site_in(js, args + 2);
    EvTouch touch = touch_in(js, args + 5);
    ev_sim_count(js->sim, 1, &site.span);
    ev_pool_trip(loop, hold_once(js, args), &touch, site);
    return JS_UNDEFINED;
}

NATIVE(give_way)
{
    EvTouch touch = touch_in(js, args + 3);
    ev_pool_give_way(loop, &touch, site_in(js, args), work_ahead, js);
    return JS_UNDEFINED;
}

NATIVE(watch_buffers)
{
    ev_pool_watch(loop, hold_once(js, args));
    return JS_UNDEFINED;
}

NATIVE(missed_changes)
{
    size_t changes = (size_t)ev_js_integer(js, args[3]);
    return JS_NewInt64(js->context,
                       (int64_t)ev_pool_missed_changes(loop, changes, site_in(js, args)));
}

/* ---- Requests ---- */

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
    {"trip", 8, trip},
    {"giveWay", 6, give_way},
    {"watchBuffers", 2, watch_buffers},
    {"missedChanges", 4, missed_changes},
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
