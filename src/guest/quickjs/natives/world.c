/* world.c: the host's calls for output, the clock, and the ways that a run ends. */
#include "guest/quickjs/engine.h"

enum {
    READINGS_PER_STEP = 10
};

static void keep_for_later(EvJs *js, EvStr text)
{
    EvJsState *state = js->state;
    if (text.size == 0)
        return;
    if (state->line_size + text.size > ev_js_block_size(state->line))
        state->line = js_realloc(js->context, state->line, 2 * (state->line_size + text.size));
    memcpy(state->line + state->line_size, text.bytes, text.size);
    state->line_size += text.size;
}

static void end_line(EvJs *js, EvLoop *loop, EvStr rest, EvSpan span)
{
    if (js->state->line_size > 0) {
        keep_for_later(js, rest);
        rest = (EvStr){js->state->line, js->state->line_size};
        js->state->line_size = 0;
    }
    ev_log(loop, rest, span);
}

void ev_js_flush(EvJs *js, EvLoop *loop)
{
    if (js->state->line_size > 0)
        end_line(js, loop, ev_str(""), (EvSpan){0});
}

NATIVE(write_text)
{
    EvSpan span = ev_js_here(js);
    EvStr text = ev_js_text(js, args[0]);
    ev_sim_count(js->sim, 1 + text.size / 1024, &span);
    for (const char *end; (end = memchr(text.bytes, '\n', text.size)) != NULL;) {
        size_t size = (size_t)(end - text.bytes);
        end_line(js, loop, (EvStr){text.bytes, size}, span);
        text = (EvStr){end + 1, text.size - size - 1};
    }
    keep_for_later(js, text);
    return JS_UNDEFINED;
}

static JSValue count_reading(EvJs *js, EvLoop *loop, EvSpan span, double ms)
{
    ev_sim_count(js->sim, ev_readings(loop) % READINGS_PER_STEP == 0, &span);
    return JS_NewFloat64(js->context, ms);
}

NATIVE(now)
{
    EvSpan span = ev_js_here(js);
    int64_t ms = ev_js_truth(js, args[0]) ? ev_date_now(loop, span) : ev_now(loop, span);
    return count_reading(js, loop, span, (double)ms);
}

NATIVE(fine_now)
{
    EvSpan span = ev_js_here(js);
    return count_reading(js, loop, span, ev_fine_now(loop, span));
}

NATIVE(draw)
{
    return JS_NewFloat64(js->context, ev_random(loop, ev_js_number(js, args[0]), ev_js_here(js)));
}

NATIVE(choose)
{
    size_t index = ev_choose_value(loop, (size_t)ev_js_integer(js, args[0]), ev_js_here(js));
    return JS_NewInt64(js->context, (int64_t)index);
}

NATIVE(assume_no_environment)
{
    ev_sim_take(js->sim, EV_TOOK_NO_ENVIRONMENT, ev_js_here(js));
    return JS_UNDEFINED;
}

NATIVE(assume_true_order)
{
    ev_sim_take(js->sim, EV_TOOK_TRUE_ORDER, ev_js_here(js));
    return JS_UNDEFINED;
}

NATIVE(refuse)
{
    EvSpan span = ev_js_here(js);
    ev_sim_refuse(js->sim, span, "%s", ev_js_text(js, args[0]).bytes);
}

NATIVE(here)
{
    EvSpan span = ev_js_here(js);
    JSValue pair = JS_NewArray(js->context);
    JS_SetPropertyUint32(js->context, pair, 0, JS_NewInt64(js->context, span.start));
    JS_SetPropertyUint32(js->context, pair, 1, JS_NewInt64(js->context, span.end));
    return pair;
}

NATIVE(set_failure)
{
    EvJsState *state = js->state;
    js_free(js->context, (char *)state->failure);
    state->failure =
        JS_IsString(args[0]) ? js_strdup(js->context, ev_js_text(js, args[0]).bytes) : NULL;
    state->failure_span =
        (EvSpan){(uint32_t)ev_js_integer(js, args[1]), (uint32_t)ev_js_integer(js, args[2])};
    return JS_UNDEFINED;
}

NATIVE(has_microtasks)
{
    return JS_NewBool(js->context, JS_IsJobPending(JS_GetRuntime(js->context)));
}

NATIVE(report)
{
    JS_Throw(js->context, JS_DupValue(js->context, args[0]));
    ev_report_uncaught(loop, ev_js_catch(js, JS_UNDEFINED));
    return JS_UNDEFINED;
}

NATIVE(set_exit_code)
{
    ev_set_exit_code(loop, ev_js_integer(js, args[0]));
    return JS_UNDEFINED;
}

NATIVE(exit_process)
{
    if (js->sim->tracer != NULL)
        ev_trace_ending(js->sim, ev_js_here(js), EV_FROM_EXIT_CALL);
    ev_exit(loop, ev_exit_code(loop));
}

/* No JavaScript can tell a promise's state without waiting for it. */
NATIVE(promise_state)
{
    JSValue pair = JS_NewArray(js->context);
    JS_SetPropertyUint32(js->context, pair, 0,
                         JS_NewInt32(js->context, (int)JS_PromiseState(js->context, args[0])));
    JS_SetPropertyUint32(js->context, pair, 1, JS_PromiseResult(js->context, args[0]));
    return pair;
}

const EvJsNative ev_js_world_natives[] = {
    {"write", 1, write_text},
    {"now", 1, now},
    {"fineNow", 0, fine_now},
    {"random", 1, draw},
    {"choose", 1, choose},
    {"assumeNoEnvironment", 0, assume_no_environment},
    {"assumeTrueOrder", 0, assume_true_order},
    {"refuse", 1, refuse},
    {"here", 0, here},
    {"setFailure", 3, set_failure},
    {"hasMicrotasks", 0, has_microtasks},
    {"report", 1, report},
    {"setExitCode", 1, set_exit_code},
    {"exit", 0, exit_process},
    {"promiseState", 1, promise_state},
    {0},
};
