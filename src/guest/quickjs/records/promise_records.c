/* promise_records.c: sees the calls that attach reactions to promises and that settle them, by
 * standing in for QuickJS's own way to call each class of native function. */
#include "guest/quickjs/records/records.h"

enum {
    NATIVE_CLASS,
    BOUND_DATA_CLASS,
    RESOLVE_CLASS,
    REJECT_CLASS
};

/* `then`, and the functions that call it. */
static const struct {
    const char *key;
    bool is_method;
    EvSite site;
} promise_calls[EV_JS_PROMISE_CALLS] = {
    {"then", true, {"then", {0}, EV_FROM_THEN}},
    {"catch", true, {"catch", {0}, EV_FROM_THEN}},
    {"finally", true, {"finally", {0}, EV_FROM_FINALLY}},
    {"all", false, {"Promise.all", {0}, EV_FROM_COMBINATOR}},
    {"allSettled", false, {"Promise.allSettled", {0}, EV_FROM_COMBINATOR}},
    {"race", false, {"Promise.race", {0}, EV_FROM_COMBINATOR}},
    {"any", false, {"Promise.any", {0}, EV_FROM_COMBINATOR}},
};

static bool is_adoption(EvOrigin origin)
{
    return origin == EV_FROM_ASYNC_RETURN || origin == EV_FROM_THEN_RETURN ||
           origin == EV_FROM_RESOLVE || origin == EV_FROM_THENABLE;
}

/* Where the user's code is, and in `callee` the function of the language or of runtime/ that it has
 * called, if any. */
static EvSpan find_caller(EvJs *js, JSValue *callee)
{
    for (const EvJsFrame *frame = *js->peek.stack; frame != NULL; frame = frame->caller) {
        EvSpan span = ev_js_frame_span(js, frame);
        if (span.start != 0)
            return span;
        *callee = frame->function;
    }
    return (EvSpan){0};
}

EvSite ev_js_reaction_site(EvJs *js, JSValue within)
{
    const EvJsTrace *trace = js->trace;
    JSValue callee = within;
    EvSpan span = find_caller(js, &callee);
    if (span.start == 0) {
        EvSite site = trace->running.id != 0 ? trace->running.call : ev_running_site(js->sim->loop);
        site.origin = is_adoption(site.origin)         ? EV_FROM_FOLLOWING
                      : site.origin == EV_FROM_FINALLY ? EV_FROM_FINALLY
                                                       : EV_FROM_CALL;
        return site;
    }
    if (ev_js_is_in_for_await(js, span))
        return (EvSite){"for await", span, EV_FROM_FOR_AWAIT};
    for (size_t i = 0; i < EV_JS_PROMISE_CALLS; i++) {
        if (JS_IsUndefined(callee) || JS_VALUE_GET_PTR(callee) == trace->promise_calls[i])
            return (EvSite){promise_calls[i].site.name, span, promise_calls[i].site.origin};
    }
    const char *name = ev_js_function_name(js, callee);
    return ev_site(*name != '\0' ? name : "then", span);
}

/* The async function or generator that has called `resolver`, as it stops. No place, if none has.
 */
static EvSite site_of_stop(EvJs *js, JSValue resolver, bool rejects)
{
    EvJsTrace *trace = js->trace;
    EvJsActiveCall active = EV_LAST(trace->active);
    const EvJsAsyncCall *call =
        *active.call != NULL ? *active.call : ev_js_generator_call(&js->peek, active.generator);
    if (call == NULL || ev_js_is_on_stack(js, &call->frame))
        return (EvSite){0};
    if (!call->is_completed)
        return (EvSite){"resolve", ev_js_wait_site(js, &call->frame).span, EV_FROM_RESOLVE};
    if (JS_VALUE_GET_PTR(call->settlers[rejects]) != JS_VALUE_GET_PTR(resolver))
        return (EvSite){0};
    EvSite site = {"resolve", ev_js_end_span(js, call, active.function, rejects),
                   rejects ? EV_FROM_EXCEPTION : EV_FROM_ASYNC_RETURN};
    if (call == trace->resumed)
        trace->stop = site;
    return site;
}

/* Whether the job has taken a generator past its last `await`. QuickJS has freed its call by then.
 */
static bool has_ended_generator(EvJs *js)
{
    const EvJsTrace *trace = js->trace;
    return trace->resumed != NULL && trace->resumed_function == NULL &&
           ev_js_is_word(js, trace->running.call.span, "await");
}

/* What has called `resolver`. */
static EvSite site_of_resolution(EvJs *js, JSValue resolver, bool rejects)
{
    const EvJsTrace *trace = js->trace;
    EvSite stop = trace->active.count > 0 ? site_of_stop(js, resolver, rejects) : (EvSite){0};
    if (stop.span.start != 0)
        return stop;
    EvSpan span = find_caller(js, &(JSValue){0});
    if (span.start != 0)
        return (EvSite){"resolve", span, EV_FROM_RESOLVE};
    if (has_ended_generator(js))
        return (EvSite){"resolve", ev_js_last_brace(js, EV_LAST(trace->active).function),
                        EV_FROM_THEN_RETURN};
    EvSite site = trace->running.call;
    if (site.origin == EV_FROM_THEN)
        return (EvSite){"resolve", site.span, EV_FROM_THEN_RETURN};
    return site.origin == EV_FROM_FINALLY ? site : (EvSite){"resolve", site.span, EV_FROM_RESOLVE};
}

static EvSpan first_rejection(const EvJs *js, JSValue reason)
{
    const EvJsTrace *trace = js->trace;
    size_t count = trace != NULL ? trace->reason_count : 0;
    for (size_t age = 1; age <= count && age <= EV_JS_REASONS_KEPT; age++) {
        const EvJsReason *known = &trace->reasons[(count - age) % EV_JS_REASONS_KEPT];
        if (JS_SameValue(js->context, known->reason, reason))
            return known->span;
    }
    return (EvSpan){0};
}

/* An async function that throws at once has left the stack, on which its caller is. */
static bool has_just_thrown(EvJs *js)
{
    const EvJsTrace *trace = js->trace;
    const EvJsAsyncCall *call =
        trace != NULL && trace->active.count > 0 ? *EV_LAST(trace->active).call : NULL;
    return call != NULL && call->is_completed;
}

EvSpan ev_js_rejection_span(EvJs *js, JSValue reason)
{
    EvSpan span = has_just_thrown(js) ? (EvSpan){0} : find_caller(js, &(JSValue){0});
    if (span.start == 0)
        span = first_rejection(js, reason);
    return span.start != 0 ? span : ev_js_thrown_span(js, reason);
}

static void keep_reason(EvJs *js, JSValue reason)
{
    EvSpan span = JS_IsError(js->context, reason) ? (EvSpan){0} : ev_js_rejection_span(js, reason);
    if (span.start == 0 || span.start == first_rejection(js, reason).start)
        return;
    EvJsReason *kept = &js->trace->reasons[js->trace->reason_count++ % EV_JS_REASONS_KEPT];
    if (kept->span.start != 0)
        JS_FreeValue(js->context, kept->reason);
    *kept = (EvJsReason){JS_DupValue(js->context, reason), span};
}

static void trace_resolution(EvJs *js, JSValue resolver, bool rejects, JSValue rejected_with)
{
    EvSite site = site_of_resolution(js, resolver, rejects);
    if (!JS_IsUninitialized(rejected_with) && site.span.start != 0) {
        keep_reason(js, rejected_with);
        /* A `then` callback or a generator that threw has left no frame, but its error knows the
         * place. */
        EvSpan thrown =
            site.origin == EV_FROM_THEN_RETURN && js->trace->running.callback.name != NULL
                ? ev_js_thrown_span(js, rejected_with)
                : (EvSpan){0};
        site.span = thrown.start != 0 ? thrown : site.span;
        ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_SETTLED,
                                    .name = ev_str("rejected"),
                                    .span = site.span,
                                    .origin = EV_FROM_REJECTION});
    }
    ev_js_trace_new_jobs(js, site);
}

void ev_js_trace_module(EvJs *js)
{
    EvJsAsyncCall *call = js->trace->module;
    if (call == NULL || ev_js_is_on_stack(js, &call->frame))
        return;
    js->trace->module = NULL;
    if (!call->is_completed)
        ev_js_trace_pause(js, call);
    ev_js_let_go_of_call(call);
}

/* QuickJS starts a module's body by no call that can be seen, but makes its promise just before. */
static void notice_module(EvJs *js, JSValue resolver)
{
    EvJsAsyncCall *call = ev_js_module_before(&js->peek, resolver);
    if (call != NULL && js->trace->module == NULL) {
        ev_js_hold_call(call);
        js->trace->module = call;
    }
}

void ev_js_trace_generator(EvJs *js, JSValue generator)
{
    EvJsAsyncCall *call = ev_js_generator_call(&js->peek, generator);
    if (call != NULL && !ev_js_is_on_stack(js, &call->frame) && !ev_js_is_known_to_wait(js, call))
        ev_js_trace_pause(js, call);
}

static JSValue call_watched(JSContext *context, JSValueConst function, JSValueConst receiver,
                            int count, JSValueConst *values, int flags)
{
    EvJs *js = ev_js_of(context);
    EvJsTrace *trace = js->trace;
    size_t class = 0;
    while (trace->classes[class] != JS_GetClassID(function))
        class ++;
    JSClassCall *call = trace->class_calls[class];
    if (js->is_aside)
        return call(context, function, receiver, count, values, flags);
    bool is_then = JS_VALUE_GET_PTR(function) == trace->promise_calls[0];
    bool settles = class == RESOLVE_CLASS || class == REJECT_CLASS;
    ev_js_trace_module(js);
    if (class == BOUND_DATA_CLASS && count == 2 &&
        JS_GetClassID(values[0]) == trace->classes[RESOLVE_CLASS])
        notice_module(js, values[0]);
    if (is_then || settles)
        ev_js_trace_new_jobs(js, (EvSite){0});
    JSValue promise = settles ? ev_js_promise_of(function) : JS_UNDEFINED;
    bool was_pending = JS_PromiseState(context, promise) == JS_PROMISE_PENDING;

    bool runs_generator = JS_GetClassID(receiver) == QJS_ASYNC_GENERATOR;
    void *no_call = NULL;
    if (runs_generator)
        EV_PUSH(trace->active, (EvJsActiveCall){&no_call, JS_UNDEFINED, receiver});
    JSValue result = call(context, function, receiver, count, values, flags);
    trace->active.count -= runs_generator;
    if (JS_IsException(result))
        return result;
    bool is_rejected = was_pending && JS_PromiseState(context, promise) == JS_PROMISE_REJECTED;
    if (is_then) {
        ev_js_trace_stack(js, *js->peek.stack);
        ev_js_trace_then(js, result, ev_js_reaction_site(js, JS_UNDEFINED));
    } else if (settles && (is_rejected || ev_js_has_new_jobs(js) || trace->resumed != NULL)) {
        ev_js_trace_stack(js, *js->peek.stack);
        trace_resolution(js, function, class == REJECT_CLASS,
                         is_rejected && count > 0 ? values[0]
                         : is_rejected            ? JS_UNDEFINED
                                                  : JS_UNINITIALIZED);
    } else if (runs_generator) {
        ev_js_trace_generator(js, receiver);
    }
    return result;
}

void ev_js_watch_promises(EvJs *js)
{
    EvJsTrace *trace = js->trace;
    JSContext *context = js->context;
    JSValue prototype = JS_GetPropertyStr(context, js->promise_class, "prototype");
    /* These references are never let go, so no other function can come to have their addresses. */
    for (size_t i = 0; i < EV_JS_PROMISE_CALLS; i++)
        trace->promise_calls[i] = JS_VALUE_GET_PTR(
            JS_GetPropertyStr(context, promise_calls[i].is_method ? prototype : js->promise_class,
                              promise_calls[i].key));
    JS_FreeValue(context, prototype);
    const EvJsPeek *peek = &js->peek;
    const JSClassID classes[] = {QJS_NATIVE, QJS_NATIVE_WITH_DATA, QJS_RESOLVER, QJS_REJECTER};
    for (size_t i = 0; i < EV_JS_WATCHED_CLASSES; i++) {
        trace->classes[i] = classes[i];
        trace->class_calls[i] = ev_js_replace_call(peek, classes[i], call_watched);
    }
}
