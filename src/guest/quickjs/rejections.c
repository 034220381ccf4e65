/* rejections.c: tells the host of promises that are rejected with no handler. */
#include "guest/quickjs/records/records.h"

static void note_handled(EvJs *js, JSValue promise)
{
    uint32_t *tag = ev_js_block_tag(JS_VALUE_GET_PTR(promise));
    if (*tag < EV_JS_IS_NOTED)
        return;
    EvTask *rejection = ev_js_place_take(js, *tag - EV_JS_IS_NOTED);
    *tag = 0;
    bool is_in_time = ev_rejection_is_fresh(rejection);
    ev_rejection_handled(js->sim->loop, rejection);
    if (is_in_time) {
        ev_js_release(js, ev_task_callback(rejection));
        ev_js_release(js, ev_task_data(rejection));
    }
}

/* When a module throws, QuickJS rejects a promise of its own and drops it, then rejects the one
 * that stands for the module. Only the second counts. */
static void forget_module_body(EvJs *js, JSValue reason)
{
    const EvTask *rejected = ev_newest_rejection(js->sim->loop);
    if (rejected == NULL)
        return;
    JSValue promise = ev_js_slot(js, ev_task_data(rejected))->value;
    if (((JSRefCountHeader *)JS_VALUE_GET_PTR(promise))->ref_count == 1 &&
        JS_SameValue(js->context, ev_js_slot(js, ev_task_callback(rejected))->value, reason))
        note_handled(js, promise);
}

void ev_js_track_rejection(JSContext *context, JSValueConst promise, JSValueConst reason,
                           JS_BOOL is_handled, void *opaque)
{
    (void)context;
    EvJs *js = opaque;
    if (is_handled) {
        note_handled(js, promise);
        return;
    }
    ev_js_stop_at_limit(js, reason);
    if (js->is_linking && *js->peek.stack == NULL)
        forget_module_body(js, reason);
    EvSpan span = JS_IsError(js->context, reason) ? ev_js_thrown_span(js, reason)
                                                  : ev_js_rejection_span(js, reason);
    EvHandle promise_handle = ev_js_hold(js, promise, JS_UNDEFINED, false);
    EvHandle reason_handle = ev_js_hold(js, reason, JS_UNDEFINED, false);
    EvTask *rejection = ev_rejection(js->sim->loop, promise_handle, reason_handle,
                                     span.start != 0 ? span : ev_js_here(js));
    *ev_js_block_tag(JS_VALUE_GET_PTR(promise)) = EV_JS_IS_NOTED + ev_js_place_new(js, rejection);
}
