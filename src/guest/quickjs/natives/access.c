/* access.c: lends QuickJS's values to the calls that guest/script/ has for every engine. */
#include "guest/quickjs/engine.h"

/* As an event's `wrapper`: its object is in state->events. */
enum {
    HAS_OBJECT = 1
};

typedef struct {
    EvJsCall call;
    EvJs *js;
    JSValue *args, result;
} Call;

static JSValue value_of(EvJs *js, EvJsDatum datum)
{
    JSContext *context = js->context;
    switch (datum.kind) {
    case EV_JS_UNDEFINED:
        return JS_UNDEFINED;
    case EV_JS_NUMBER:
        return JS_NewFloat64(context, datum.number);
    case EV_JS_BOOLEAN:
        return JS_NewBool(context, datum.number != 0);
    case EV_JS_STRING:
        return ev_js_string(js, datum.text);
    case EV_JS_BYTES:
        return JS_NewArrayBufferCopy(context, (const uint8_t *)datum.text.bytes, datum.text.size);
    case EV_JS_CELL:
        return ev_js_wrap(js, datum.cell);
    case EV_JS_HELD:
        return ev_js_take(js, datum.held);
    case EV_JS_ARRAY:
    case EV_JS_OBJECT:
        break;
    }
    JSValue whole = datum.kind == EV_JS_ARRAY ? JS_NewArray(context) : JS_NewObject(context);
    for (uint32_t i = 0; i < datum.count; i++) {
        JSValue item = value_of(js, datum.items[i]);
        if (datum.kind == EV_JS_ARRAY)
            JS_SetPropertyUint32(context, whole, i, item);
        else
            JS_SetPropertyStr(context, whole, datum.items[i].key, item);
    }
    return whole;
}

/* ---- Events ---- */

static JSValue make_event_object(EvJs *js, EvEvent *event)
{
    EvJsDatum facts[EV_JS_EVENT_FACTS];
    JSValue values[EV_JS_EVENT_FACTS];
    ev_js_event_facts(js->sim->world, event, facts);
    for (size_t i = 0; i < EV_JS_EVENT_FACTS; i++)
        values[i] = value_of(js, facts[i]);
    return ev_js_hook(js, "event", EV_JS_EVENT_FACTS, values);
}

static uint32_t depth_of(const EvEvent *event)
{
    uint32_t depth = 0;
    for (; event != NULL; event = event->outer)
        depth++;
    return depth;
}

static void keep_object(EvJs *js, EvEvent *event, uint32_t depth, JSValue object)
{
    JS_DefinePropertyValueUint32(js->context, js->state->events, depth,
                                 JS_DupValue(js->context, object), JS_PROP_C_W_E);
    event->wrapper = HAS_OBJECT;
}

JSValue ev_js_event_object(EvJs *js, EvEvent *event)
{
    uint32_t depth = depth_of(event->outer);
    if (event->wrapper == HAS_OBJECT)
        return JS_GetPropertyUint32(js->context, js->state->events, depth);
    JSValue object = make_event_object(js, event);
    if (!JS_IsException(object))
        keep_object(js, event, depth, object);
    return object;
}

/* ---- EvJsAccess ---- */

static EvJs *js_of(EvJsCall *call)
{
    return ((Call *)call)->js;
}

static JSValue argument(EvJsCall *call, int at)
{
    return at == EV_JS_NOT_SHOWN ? JS_UNDEFINED : ((Call *)call)->args[at];
}

static EvSpan here(EvJsCall *call)
{
    return ev_js_here(js_of(call));
}

static double number(EvJsCall *call, int at)
{
    return ev_js_number(js_of(call), argument(call, at));
}

static bool truth(EvJsCall *call, int at)
{
    return ev_js_truth(js_of(call), argument(call, at));
}

static bool is_null(EvJsCall *call, int at)
{
    return JS_IsNull(argument(call, at));
}

static EvStr text(EvJsCall *call, int at)
{
    return ev_js_text(js_of(call), argument(call, at));
}

static const char *name(EvJsCall *call, int at)
{
    return ev_js_name(js_of(call), argument(call, at));
}

static void *cell(EvJsCall *call, int at, unsigned kind)
{
    return ev_js_unwrap(js_of(call), argument(call, at), kind);
}

static EvHandle hold(EvJsCall *call, int at, int shown, bool is_used_once)
{
    return ev_js_hold(js_of(call), argument(call, at), argument(call, shown), is_used_once);
}

static bool is_held(EvJsCall *call, EvHandle handle)
{
    return ev_js_slot(js_of(call), handle) != NULL;
}

static void release(EvJsCall *call, EvHandle handle)
{
    ev_js_release(js_of(call), handle);
}

static void keep_event(EvJsCall *call, EvEvent *event, int at)
{
    keep_object(js_of(call), event, depth_of(ev_current_event(call->sim->loop)),
                argument(call, at));
}

static void give(EvJsCall *call, EvJsDatum result)
{
    ((Call *)call)->result = value_of(js_of(call), result);
}

static bool work_ahead(void *context, EvHandle callback)
{
    EvJs *js = js_of(context);
    JSValue is_ahead = JS_TRUE;
    JSValue has_more =
        JS_Call(js->context, ev_js_slot(js, callback)->value, JS_UNDEFINED, 1, &is_ahead);
    if (JS_IsException(has_more))
        ev_sim_halt(js->sim, EV_END_LIMIT, ev_js_here(js),
                    "the script met a limit of the engine: %s",
                    ev_js_text(js, JS_GetException(js->context)).bytes);
    return ev_js_truth(js, has_more);
}

JSValue ev_js_call_shared(EvJs *js, const EvJsShared *shared, JSValue *args)
{
    static const EvJsAccess access = {here, number,  truth,   is_null,    text,       name, cell,
                                      hold, is_held, release, keep_event, work_ahead, give};
    Call call = {{&access, js->sim, &js->project}, js, args, JS_UNDEFINED};
    shared->run(&call.call, js->sim->loop);
    return call.result;
}
