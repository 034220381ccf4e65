#include "guest/quickjs/state/peek.h"

static JSValue empty_job(JSContext *context, int count, JSValueConst *values)
{
    (void)context, (void)count, (void)values;
    return JS_UNDEFINED;
}

/* The kind of job that `code` queues. It is not run. */
static JSJobFunc *job_of(const EvJsPeek *peek, JSContext *context, const char *code, int values)
{
    JS_FreeValue(context, JS_Eval(context, code, strlen(code), "evsim:peek", JS_EVAL_TYPE_GLOBAL));
    EvJsJob *job = peek->jobs->next;
    if (job == peek->jobs || job->count < values)
        return NULL;
    JSJobFunc *kind = job->run;
    job->run = empty_job;
    JS_ExecutePendingJob(JS_GetRuntime(context), &(JSContext *){NULL});
    return kind;
}

bool ev_js_peek_open(EvJsPeek *peek, JSContext *context, JSClassCall *call_async)
{
    if (!qjs_layout_fits(context))
        return false;
    QjsContext *known = (QjsContext *)context;
    QjsClass *async_functions = &known->runtime->classes[QJS_ASYNC_FUNCTION];
    *peek = (EvJsPeek){.runtime = known->runtime,
                       .stack = &known->runtime->stack,
                       .countdown = &known->countdown,
                       .jobs = (EvJsJob *)&known->runtime->jobs,
                       .call_async = async_functions->call};
    async_functions->call = call_async;
    peek->reaction_job = job_of(peek, context, "Promise.resolve().then()", EV_REACTION_HANDLER + 1);
    peek->thenable_job =
        job_of(peek, context, "Promise.resolve({then() {}})", EV_THENABLE_THEN + 1);
    peek->import_job = job_of(peek, context, "import('')", EV_IMPORT_SPECIFIER + 1);
    return peek->reaction_job != NULL && peek->thenable_job != NULL && peek->import_job != NULL;
}

EvJsAsyncCall *ev_js_resumed_by(const EvJsPeek *peek, const EvJsJob *job)
{
    if (job == peek->jobs || job->run != peek->reaction_job)
        return NULL;
    JSClassID class_id;
    void *call = JS_GetAnyOpaque(job->values[EV_REACTION_HANDLER], &class_id);
    return class_id == QJS_RESUME_WITH_VALUE || class_id == QJS_RESUME_WITH_THROW ? call : NULL;
}

uintptr_t ev_js_frame_counter(const EvJsPeek *peek, const EvJsFrame *frame)
{
    (void)peek;
    JSClassID class_id = JS_GetClassID(frame->function);
    return class_id == QJS_NATIVE || class_id == QJS_NATIVE_WITH_DATA ? 0
                                                                      : (uintptr_t)frame->counter;
}

JSValue ev_js_frame_error(const EvJsPeek *peek, JSContext *context, JSValue error_class,
                          const EvJsFrame *frame)
{
    EvJsFrame *innermost = *peek->stack, alone = *frame;
    alone.caller = NULL;
    *peek->stack = &alone;
    JSValue error = JS_CallConstructor(context, error_class, 0, NULL);
    *peek->stack = innermost;
    return error;
}

/* ---- For traces ---- */

enum {
    /* An executor and a promise, and a shape for each the first time. */
    MOST_MADE_BEFORE_RESOLVER = 8
};

JSClassCall *ev_js_replace_call(const EvJsPeek *peek, JSClassID class_id, JSClassCall *call)
{
    QjsClass *class = &peek->runtime->classes[class_id];
    JSClassCall *before = class->call;
    class->call = call;
    return before;
}

JSValue ev_js_promise_of(JSValue resolver)
{
    return ((const QjsSettler *)JS_GetAnyOpaque(resolver, &(JSClassID){0}))->promise;
}

bool ev_js_returned_nothing(const EvJsPeek *peek, const EvJsFrame *frame)
{
    (void)peek;
    return frame->counter[-2] == QJS_OP_UNDEFINED;
}

JSValue ev_js_generator_of(const EvJsPeek *peek, JSValue handler)
{
    (void)peek;
    const QjsNativeData *native = JS_GetOpaque(handler, QJS_NATIVE_WITH_DATA);
    return native != NULL && native->count > 0 ? native->values[0] : JS_UNDEFINED;
}

EvJsAsyncCall *ev_js_generator_call(const EvJsPeek *peek, JSValue generator)
{
    (void)peek;
    const QjsAsyncGenerator *data = JS_GetOpaque(generator, QJS_ASYNC_GENERATOR);
    return data != NULL && data->state == QJS_GENERATOR_IS_RUNNING ? data->call : NULL;
}

EvJsAsyncCall *ev_js_generator_resumed_by(const EvJsPeek *peek, const EvJsJob *job)
{
    if (job->run != peek->reaction_job)
        return NULL;
    return ev_js_generator_call(peek, ev_js_generator_of(peek, job->values[EV_REACTION_HANDLER]));
}

bool ev_js_is_module_body(const EvJsPeek *peek, JSValue function)
{
    (void)peek;
    return JS_GetClassID(function) == QJS_CLOSURE;
}

EvJsAsyncCall *ev_js_module_before(const EvJsPeek *peek, JSValue resolver)
{
    const QjsHeader *made = JS_VALUE_GET_PTR(resolver);
    for (int i = 0; i < MOST_MADE_BEFORE_RESOLVER && qjs_type(made) != QJS_IS_ASYNC_CALL; i++)
        made = QJS_OWNER(made->link.previous, QjsHeader, link);
    EvJsAsyncCall *call = (EvJsAsyncCall *)made;
    bool is_new = qjs_type(made) == QJS_IS_ASYNC_CALL && !call->is_completed &&
                  !JS_IsObject(call->settlers[0]);
    return is_new && ev_js_is_module_body(peek, call->frame.function) ? call : NULL;
}

void ev_js_hold_call(EvJsAsyncCall *call)
{
    call->header.references++;
}

void ev_js_let_go_of_call(EvJsAsyncCall *call)
{
    call->header.references -= call->header.references > 1;
}
