/* world.c: the host's calls that need QuickJS's own state: output, failures and microtasks. */
#include "guest/quickjs/engine.h"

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

/* No JavaScript can tell a promise's state without waiting for it. */
NATIVE(promise_state)
{
    JSValue pair = JS_NewArray(js->context);
    JS_SetPropertyUint32(js->context, pair, 0,
                         JS_NewInt32(js->context, (int)JS_PromiseState(js->context, args[0])));
    JS_SetPropertyUint32(js->context, pair, 1, JS_PromiseResult(js->context, args[0]));
    return pair;
}

NATIVE(queue_microtask)
{
    ev_js_queue_microtask(js, args[0]);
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

const EvJsNative ev_js_world_natives[] = {
    {"queueMicrotask", 1, queue_microtask},
    {"enterTask", 2, enter_task},
    {"taskSignal", 0, task_signal},
    {"write", 1, write_text},
    {"setFailure", 3, set_failure},
    {"hasMicrotasks", 0, has_microtasks},
    {"report", 1, report},
    {"promiseState", 1, promise_state},
    {0},
};
