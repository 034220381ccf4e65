/* job_records.c: the records of a script's microtasks, from the `then` or `await` that waits to the
 * end of its job. */
#include "guest/quickjs/records/records.h"

/* The async function or generator that a job resumes, or NULL. */
static EvJsAsyncCall *resumed_by(const EvJs *js, const EvJsJob *job)
{
    EvJsAsyncCall *call = ev_js_resumed_by(&js->peek, job);
    return call != NULL ? call : ev_js_generator_resumed_by(&js->peek, job);
}

/* The function of the user's that a job will call. */
static EvSite callback_of(EvJs *js, const EvJsJob *job)
{
    const EvJsAsyncCall *resumed = resumed_by(js, job);
    if (resumed != NULL) {
        EvJsFrame frame = resumed->frame;
        EvSpan span = ev_js_frame_span(js, &frame);
        return ev_site(span.start != 0 ? ev_js_function_site(js, frame.function).name : NULL, span);
    }
    if (job->run == js->peek.reaction_job)
        return ev_js_function_site(js, job->values[EV_REACTION_HANDLER]);
    if (job->run == js->peek.thenable_job)
        return ev_js_function_site(js, job->values[EV_THENABLE_THEN]);
    return job->run == ev_js_callback_job ? ev_js_function_site(js, job->values[0]) : (EvSite){0};
}

EvSpan ev_js_job_span(EvJs *js, const EvJsJob *job)
{
    return callback_of(js, job).span;
}

void ev_js_trace_start(EvJs *js)
{
    if (js->sim->tracer == NULL)
        return;
    js->trace = ev_alloc(sizeof *js->trace);
    js->trace->last_job = js->peek.jobs;
    ev_js_watch_promises(js);
}

void ev_js_trace_free(EvJs *js)
{
    EvJsTrace *trace = js->trace;
    if (trace == NULL)
        return;
    free(trace->jobs.items);
    free(trace->active.items);
    ev_names_free(&trace->addresses);
    free(trace->waiting.items);
    free(trace->seen.items);
    free(trace->stack.items);
    free(trace->waits.items);
    free(trace);
    js->trace = NULL;
}

/* ---- What waits ---- */

/* Valid until the next call. It has no name unless something waits there. */
static EvJsTraced *waiting_at(EvJsTrace *trace, const void *address)
{
    uint32_t number = ev_names_add(&trace->addresses, (EvStr){(char *)&address, sizeof address});
    if (number == trace->waiting.count)
        EV_PUSH(trace->waiting, (EvJsTraced){0});
    return &trace->waiting.items[number];
}

static uint64_t emit_queued(EvJs *js, EvQueue queue, EvSite call)
{
    return ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_QUEUED,
                                       .queue = queue,
                                       .name = ev_str(call.name != NULL ? call.name : "microtask"),
                                       .span = call.span,
                                       .origin = call.origin,
                                       .due_us = -1});
}

/* The promise that a reaction's job will settle, or undefined. */
static JSValue promise_of_job(const EvJs *js, const EvJsJob *job)
{
    bool has_one = job->run == js->peek.reaction_job &&
                   JS_GetClassID(job->values[EV_REACTION_RESOLVE]) == QJS_RESOLVER;
    return has_one ? ev_js_promise_of(job->values[EV_REACTION_RESOLVE]) : JS_UNDEFINED;
}

/* What a job is known by while it waits, or NULL. */
static const void *address_of(const EvJs *js, const EvJsJob *job)
{
    JSValue promise = promise_of_job(js, job);
    return JS_IsObject(promise) ? JS_VALUE_GET_PTR(promise) : resumed_by(js, job);
}

static bool has_new_job_for(const EvJs *js, const void *address)
{
    const EvJsJob *job = js->trace->last_job->next;
    while (job != js->peek.jobs && address_of(js, job) != address)
        job = job->next;
    return job != js->peek.jobs;
}

static void begin_wait(EvJs *js, const void *address, EvSite call)
{
    bool is_queued = has_new_job_for(js, address);
    *waiting_at(js->trace, address) = (EvJsTraced){.call = call};
    ev_js_trace_new_jobs(js, (EvSite){0});
    if (!is_queued)
        waiting_at(js->trace, address)->id = emit_queued(js, EV_QUEUE_PROMISE, call);
}

void ev_js_trace_then(EvJs *js, JSValue promise, EvSite call)
{
    /* The job lets go of this reference. Until then the address means only this promise. */
    if (JS_PromiseState(js->context, promise) == JS_PROMISE_PENDING)
        begin_wait(js, JS_VALUE_GET_PTR(JS_DupValue(js->context, promise)), call);
}

bool ev_js_is_known_to_wait(EvJs *js, const EvJsAsyncCall *call)
{
    return waiting_at(js->trace, call)->call.name != NULL;
}

void ev_js_trace_pause(EvJs *js, EvJsAsyncCall *call)
{
    EvJsTrace *trace = js->trace;
    /* Tracing allocates, and may write over a call that nothing can resume. */
    EvJsFrame frame = call->frame;
    frame.caller = *js->peek.stack;
    EvSite site = ev_js_wait_site(js, &frame);
    if (site.name != NULL && trace->resumed == call)
        trace->stop = (EvSite){.span = site.span, .origin = EV_FROM_AWAIT};
    if (site.name == NULL)
        site = ev_js_reaction_site(js, frame.function);
    ev_js_trace_stack(js, &frame);
    begin_wait(js, call, site);
    ev_js_trace_stack(js, *js->peek.stack);
}

/* ---- Jobs ---- */

/* What queued a job that never waited. */
static EvSite call_of(EvJs *js, const EvJsJob *job, EvSite cause)
{
    if (job->run == js->peek.thenable_job && cause.name != NULL) {
        if (JS_GetClassID(job->values[EV_THENABLE_THEN]) != QJS_NATIVE)
            cause.origin = EV_FROM_THENABLE;
        return cause;
    }
    /* Only a module's body has reactions that no `then` attached and no `await`. */
    if (cause.origin == EV_FROM_ASYNC_RETURN || cause.origin == EV_FROM_EXCEPTION)
        return (EvSite){"end of module", cause.span, EV_FROM_MODULE_END};
    if (job->run == js->peek.import_job)
        return ev_site("import", ev_js_here(js));
    return ev_site(job->run == ev_js_callback_job ? "queueMicrotask" : "promise job", cause.span);
}

/* Where the job or task that is running came from. */
static EvSpan running_span(const EvJs *js)
{
    return js->trace->running.id != 0 ? js->trace->running.call.span
                                      : ev_running_site(js->sim->loop).span;
}

static void trace_job(EvJs *js, EvJsJob *job, EvSite cause, const EvSite *call)
{
    EvJsTrace *trace = js->trace;
    const void *address = address_of(js, job);
    EvJsTraced traced = address != NULL ? *waiting_at(trace, address) : (EvJsTraced){0};
    bool is_resumed = resumed_by(js, job) != NULL;
    if (traced.call.name != NULL && !is_resumed) {
        *waiting_at(trace, address) = (EvJsTraced){0};
        JS_FreeValue(js->context, promise_of_job(js, job));
    }
    traced.callback = callback_of(js, job);
    if (traced.call.name == NULL)
        traced.call = call_of(js, job, cause);
    if (call != NULL)
        traced.call =
            (EvSite){call->name != NULL ? call->name : traced.call.name, call->span, call->origin};
    if (traced.call.span.start == 0)
        traced.call.span =
            traced.callback.span.start != 0 ? traced.callback.span : running_span(js);
    if (is_resumed)
        traced.callback.span = traced.call.span;
    if (traced.id == 0)
        traced.id = emit_queued(js, EV_QUEUE_MICROTASK, traced.call);
    else
        ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_MOVED,
                                    .task = traced.id,
                                    .queue = EV_QUEUE_MICROTASK,
                                    .span = cause.span,
                                    .due_us = -1});
    EV_PUSH(trace->jobs, traced);
    trace->last_job = job;
}

bool ev_js_has_new_jobs(const EvJs *js)
{
    return js->trace->last_job->next != js->peek.jobs;
}

void ev_js_trace_new_jobs(EvJs *js, EvSite cause)
{
    while (ev_js_has_new_jobs(js))
        trace_job(js, js->trace->last_job->next, cause, NULL);
}

void ev_js_trace_jobs(EvJs *js)
{
    if (js->trace == NULL)
        return;
    ev_js_trace_module(js);
    ev_js_trace_new_jobs(js, (EvSite){0});
    ev_js_trace_stack(js, *js->peek.stack);
}

void ev_js_trace_newest_job(EvJs *js, EvSite call)
{
    trace_job(js, js->peek.jobs->previous, (EvSite){0}, &call);
}

void ev_js_trace_entry(EvJs *js, void *const *call, JSValue function)
{
    ev_js_trace_module(js);
    EV_PUSH(js->trace->active,
            (EvJsActiveCall){call, JS_DupValue(js->context, function), JS_UNDEFINED});
}

void ev_js_trace_exit(EvJs *js)
{
    JS_FreeValue(js->context, js->trace->active.items[--js->trace->active.count].function);
}

void ev_js_trace_beginning(EvJs *js, const EvJsJob *job)
{
    EvJsTrace *trace = js->trace;
    ev_js_trace_jobs(js);
    trace->running = trace->jobs.items[trace->first_job++];
    if (trace->last_job == job) {
        trace->last_job = js->peek.jobs;
        trace->jobs.count = trace->first_job = 0;
    }
    trace->stop = (EvSite){0};
    trace->resumed = resumed_by(js, job);
    if (trace->resumed != NULL) {
        *waiting_at(trace, trace->resumed) = (EvJsTraced){0};
        trace->handler = JS_DupValue(js->context, job->values[EV_REACTION_HANDLER]);
        trace->resumed_function = ev_js_resumed_by(&js->peek, job);
        ev_js_trace_entry(js, &trace->resumed_function, trace->resumed->frame.function);
        EV_LAST(trace->active).generator = ev_js_generator_of(&js->peek, trace->handler);
    }
    EvSite site = trace->running.callback;
    site.name = site.name != NULL ? site.name : trace->running.call.name;
    site.span = site.span.start != 0 ? site.span : trace->running.call.span;
    ev_trace_began(js->sim, trace->running.id, EV_QUEUE_MICROTASK, site);
}

void ev_js_trace_ending(EvJs *js)
{
    EvJsTrace *trace = js->trace;
    if (trace->resumed != NULL) {
        ev_js_trace_generator(js, ev_js_generator_of(&js->peek, trace->handler));
        ev_js_trace_exit(js);
        JS_FreeValue(js->context, trace->handler);
    }
    ev_js_trace_jobs(js);
    trace->running = (EvJsTraced){0};
    trace->resumed = NULL;
    ev_trace_ended_at(js->sim, trace->stop.span.start != 0 ? trace->stop : (EvSite){0});
}
