/* job_records.c: the records of microtasks and awaits. Nothing here may change a run's steps or
 * choices. */
#include "guest/quickjs/jobs.h"

static EvSite await_site(EvJs *js, const EvJsFrame *frame)
{
    EvJsFrame copy = *frame;
    EvSpan span = ev_js_frame_span(js, &copy);
    return ev_site(span.start != 0 ? ev_js_function_site(js, copy.function).name : NULL, span);
}

/* What a job will run, and in `call` what queued it. */
static EvSite job_site(EvJs *js, const EvJsJob *job, const char **call)
{
    const EvJsAsyncCall *resumed = ev_js_resumed_by(&js->peek, job);
    if (resumed != NULL) {
        *call = "await";
        return await_site(js, &resumed->frame);
    }
    if (job->run == js->peek.reaction_job) {
        *call = "then";
        return ev_js_function_site(js, job->values[EV_REACTION_HANDLER]);
    }
    if (job->run == js->peek.thenable_job) {
        *call = "resolve";
        return ev_js_function_site(js, job->values[EV_THENABLE_THEN]);
    }
    *call = job->run == ev_js_callback_job ? "queueMicrotask" : "import";
    return job->run == ev_js_callback_job ? ev_js_function_site(js, job->values[0]) : (EvSite){0};
}

static uint64_t emit_queued(EvJs *js, EvQueue queue, EvSite site)
{
    return ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_QUEUED,
                                       .queue = queue,
                                       .name = ev_str(site.name),
                                       .span = site.span,
                                       .origin = site.origin,
                                       .due_us = -1});
}

static void trace_job(EvJs *js, EvJsJob *job, EvSite origin)
{
    const char *call;
    EvSite callback = job_site(js, job, &call);
    origin.name = origin.name != NULL ? origin.name : call;
    origin.span = origin.span.start != 0 ? origin.span : callback.span;
    callback.name = callback.name != NULL ? callback.name : origin.name;
    EvJsAsyncCall *resumed = ev_js_resumed_by(&js->peek, job);
    if (resumed != NULL)
        origin.origin = EV_FROM_AWAIT;
    uint32_t tag = resumed != NULL ? *ev_js_block_tag(resumed) : 0;
    uint64_t id = tag > EV_JS_IS_WAITING ? tag - EV_JS_IS_WAITING : 0;
    if (id == 0)
        id = emit_queued(js, EV_QUEUE_MICROTASK, origin);
    else
        ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_MOVED,
                                    .task = id,
                                    .queue = EV_QUEUE_MICROTASK,
                                    .due_us = -1});
    EV_PUSH(js->traced, (EvJsTracedJob){id, callback});
    js->last_traced = job;
}

void ev_js_trace_jobs(EvJs *js)
{
    while (js->last_traced->next != js->peek.jobs)
        trace_job(js, js->last_traced->next, (EvSite){0});
}

void ev_js_trace_beginning(EvJs *js, const EvJsJob *job)
{
    ev_js_trace_jobs(js);
    EvJsTracedJob traced = js->traced.items[js->first_traced++];
    if (js->last_traced == job) {
        js->last_traced = js->peek.jobs;
        js->traced.count = js->first_traced = 0;
    }
    ev_trace_began(js->sim, traced.id, EV_QUEUE_MICROTASK, traced.callback);
}

void ev_js_trace_ending(EvJs *js)
{
    ev_js_trace_jobs(js);
    ev_trace_ended(js->sim);
}

void ev_js_trace_newest_job(EvJs *js, EvSite origin)
{
    trace_job(js, js->peek.jobs->previous, origin);
}

EvSpan ev_js_job_span(EvJs *js, const EvJsJob *job)
{
    return job_site(js, job, &(const char *){NULL}).span;
}

void ev_js_trace_pause(EvJs *js, EvJsAsyncCall *call)
{
    if (ev_js_resumed_by(&js->peek, js->peek.jobs->previous) == call)
        return;
    bool is_lost = ev_js_block_is_free(call);
    EvJsFrame frame = call->frame;
    /* Tracing allocates, and a collection then would free a call that is lost in a cycle. */
    EvSpan span = ev_js_frame_span(js, &frame);
    ev_js_trace_jobs(js);
    uint64_t id = emit_queued(js, EV_QUEUE_PROMISE, (EvSite){"await", span, EV_FROM_AWAIT});
    if (!is_lost && *ev_js_block_tag(call) == EV_JS_IS_WAITING && id < EV_JS_IS_WAITING)
        *ev_js_block_tag(call) += (uint32_t)id;
}
