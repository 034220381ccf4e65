/* tasks.c: the host's calls that queue and cancel callbacks. Most take the callback, and
 * then the user's function that it stands for. */
#include "guest/script/natives.h"

/* Counts a step too: a loop that only queues work should end like one in a scenario. */
static EvSite site_here(EvJsCall *call, const char *name)
{
    EvSite site = ev_site(name, ev_js_caller(call));
    ev_sim_count(call->sim, 1, &site.span);
    return site;
}

static EvHandle hold_once(EvJsCall *call)
{
    return call->access->hold(call, 0, 1, true);
}

static EvTask *task_in(EvJsCall *call, int at)
{
    return call->access->cell(call, at, EV_CELL_TASK);
}

EV_JS_SHARED(set_timer)
{
    bool repeats = ev_js_truth_at(call, 3);
    EvSite site = site_here(call, call->access->name(call, 4));
    EvHandle callback = call->access->hold(call, 0, 1, !repeats);
    ev_js_give(call, EV_JS_CELL_OF(ev_set_timer(loop, callback, call->access->number(call, 2),
                                                repeats, site)));
}

EV_JS_SHARED(refresh)
{
    EvTask *timer = task_in(call, 2);
    if (ev_task_callback(timer) != 0 && !call->access->is_held(call, ev_task_callback(timer)))
        ev_task_set_callback(timer, hold_once(call));
    ev_refresh_timer(loop, timer, ev_js_caller(call));
}

EV_JS_SHARED(set_referenced)
{
    ev_set_referenced(loop, task_in(call, 0), ev_js_truth_at(call, 1));
}

EV_JS_SHARED(cancel)
{
    EvTask *task = task_in(call, 0);
    EvHandle callback = ev_task_callback(task), settle = ev_task_data(task);
    EvSpan span = ev_js_caller(call);
    EvTaskKind kind = ev_task_kind(task);
    if (kind == EV_TASK_TIMER)
        ev_clear_timer(loop, task, span);
    else if (kind == EV_TASK_IMMEDIATE)
        ev_clear_immediate(loop, task, span);
    else if (kind == EV_TASK_ANIMATION)
        ev_cancel_frame(loop, task, span);
    else
        ev_cancel_task(loop, task, span);
    call->access->release(call, callback);
    if (ev_task_data(task) == 0)
        call->access->release(call, settle);
}

EV_JS_SHARED(next_tick)
{
    ev_next_tick(loop, hold_once(call), site_here(call, "nextTick"));
}

EV_JS_SHARED(set_immediate)
{
    ev_js_give(call, EV_JS_CELL_OF(
                         ev_set_immediate(loop, hold_once(call), site_here(call, "setImmediate"))));
}

/* ---- The thread pool ---- */

/* From a call's name and the two ends of its span. */
static EvSite site_in(EvJsCall *call, int at)
{
    return ev_site(call->access->name(call, at), ev_js_span_from(call, at + 1));
}

/* From the uses and two paths. */
static EvTouch touch_in(EvJsCall *call, int at)
{
    return (EvTouch){
        {ev_str(call->access->name(call, at + 1)), ev_str(call->access->name(call, at + 2))},
        (unsigned)ev_js_integer_at(call, at)};
}

EV_JS_SHARED(trip)
{
    EvSite site = site_in(call, 2);
    EvTouch touch = touch_in(call, 5);
    ev_sim_count(call->sim, 1, &site.span);
    ev_pool_trip(loop, hold_once(call), &touch, site);
}

EV_JS_SHARED(give_way)
{
    EvTouch touch = touch_in(call, 3);
    ev_pool_give_way(loop, &touch, site_in(call, 0), call->access->work_ahead, call);
}

EV_JS_SHARED(watch_buffers)
{
    ev_pool_watch(loop, hold_once(call));
}

EV_JS_SHARED(missed_changes)
{
    size_t changes = (size_t)ev_js_integer_at(call, 3);
    ev_js_give(call, EV_JS_NUMBER_OF(ev_pool_missed_changes(loop, changes, site_in(call, 0))));
}

/* ---- Requests ---- */

/* The body is there with the response, but reading it takes another task. */
EV_JS_SHARED(read_body)
{
    EvHandle callback = call->access->hold(call, 0, EV_JS_NOT_SHOWN, true);
    ev_request_at_once(loop, callback, (EvWindow){0, 0},
                       site_here(call, call->access->name(call, 1)));
}

EV_JS_SHARED(fetch)
{
    EvSite site = site_here(call, call->access->name(call, 2));
    EvHandle callback = call->access->hold(call, 0, EV_JS_NOT_SHOWN, true);
    ev_fetch(loop, callback, call->access->text(call, 1), site);
}

EV_JS_SHARED(reply)
{
    EvReply found = ev_reply(call->sim->world, (uint32_t)ev_js_integer_at(call, 0));
    EvJsDatum pair[] = {EV_JS_NUMBER_OF(found.status), EV_JS_STRING_OF(found.body)};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_ARRAY, pair));
}

/* ---- In a browser ---- */

EV_JS_SHARED(request_frame)
{
    ev_js_give(call, EV_JS_CELL_OF(ev_request_frame(loop, hold_once(call),
                                                    site_here(call, "requestAnimationFrame"))));
}

EV_JS_SHARED(request_idle)
{
    ev_js_give(call, EV_JS_CELL_OF(ev_request_idle(loop, hold_once(call), ev_js_integer_at(call, 2),
                                                   site_here(call, "requestIdleCallback"))));
}

static EvPriority priority_in(EvJsCall *call, int at)
{
    EvPriority priority = EV_USER_VISIBLE;
    ev_priority_find(call->access->text(call, at), &priority);
    return priority;
}

EV_JS_SHARED(post_task)
{
    EvHandle callback = hold_once(call),
             settle = call->access->hold(call, 2, EV_JS_NOT_SHOWN, true);
    EvPriority priority = priority_in(call, 3);
    ev_js_give(call,
               EV_JS_CELL_OF(ev_post_task(loop, callback, settle, priority,
                                          ev_js_integer_at(call, 4), site_here(call, "postTask"))));
}

EV_JS_SHARED(yield)
{
    ev_js_give(call,
               EV_JS_CELL_OF(ev_yield(loop, call->access->hold(call, 0, EV_JS_NOT_SHOWN, true),
                                      site_here(call, "yield"))));
}

EV_JS_SHARED(set_priority)
{
    ev_set_priority(loop, task_in(call, 0), priority_in(call, 1));
}

const EvJsShared ev_js_task_calls[] = {
    {"setTimer", 5, set_timer},
    {"refresh", 3, refresh},
    {"setReferenced", 2, set_referenced},
    {"cancel", 1, cancel},
    {"nextTick", 2, next_tick},
    {"setImmediate", 2, set_immediate},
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
    {0},
};
