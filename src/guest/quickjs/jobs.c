/* jobs.c: microtasks. QuickJS queues and runs them; this file counts them, traces them, carries
 * the scheduler's context through them, and tells the host of rejections. */
#include "guest/quickjs/engine.h"

/* In the tag of a waiting async call, with the id of its record if it has one; and in the tag of
 * a rejected promise, with the place of its rejection. */
#define IS_NOTED (UINT32_C(1) << 31)

static JSValue host_job(JSContext *context, int count, JSValueConst *values)
{
    (void)count;
    ev_run_job(ev_js_of(context)->sim->loop, (EvJob)JS_VALUE_GET_INT(values[0]));
    return JS_UNDEFINED;
}

static JSValue callback_job(JSContext *context, int count, JSValueConst *values)
{
    (void)count;
    EvJs *js = ev_js_of(context);
    JSValue result = JS_Call(context, values[0], JS_UNDEFINED, 0, NULL);
    if (!JS_IsException(result))
        return result;
    ev_report_uncaught(js->sim->loop, ev_js_catch(js, values[0]));
    return JS_UNDEFINED;
}

/* ---- Records ---- */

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
    *call = job->run == callback_job ? "queueMicrotask" : "import";
    return job->run == callback_job ? ev_js_function_site(js, job->values[0]) : (EvSite){0};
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
    uint64_t id = tag > IS_NOTED ? tag - IS_NOTED : 0;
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

static void trace_beginning(EvJs *js, const EvJsJob *job)
{
    ev_js_trace_jobs(js);
    EvJsTracedJob traced = js->traced.items[js->first_traced++];
    if (js->last_traced == job) {
        js->last_traced = js->peek.jobs;
        js->traced.count = js->first_traced = 0;
    }
    ev_trace_began(js->sim, traced.id, EV_QUEUE_MICROTASK, traced.callback);
}

/* ---- Async functions ---- */

/* The call has run for a while. It may be freed already, if nothing can ever resume it. */
static void note_pause(EvJs *js, EvJsAsyncCall *call)
{
    if (call->is_completed)
        return;
    js->state->waiting_calls++;
    *ev_js_block_tag(call) = IS_NOTED;
    if (js->sim->tracer == NULL || ev_js_resumed_by(&js->peek, js->peek.jobs->previous) == call)
        return;
    bool is_lost = ev_js_block_is_free(call);
    EvJsFrame frame = call->frame;
    /* Tracing allocates, and a collection then would free a call that is lost in a cycle. */
    EvSpan span = ev_js_frame_span(js, &frame);
    ev_js_trace_jobs(js);
    uint64_t id = emit_queued(js, EV_QUEUE_PROMISE, (EvSite){"await", span, EV_FROM_AWAIT});
    if (!is_lost && *ev_js_block_tag(call) == IS_NOTED && id < IS_NOTED)
        *ev_js_block_tag(call) += (uint32_t)id;
}

JSValue ev_js_call_async(JSContext *context, JSValueConst function, JSValueConst receiver,
                         int count, JSValueConst *values, int flags)
{
    EvJs *js = ev_js_of(context);
    void *call = NULL;
    js->memory.watch = &call;
    JSValue promise = js->peek.call_async(context, function, receiver, count, values, flags);
    js->memory.watch = NULL;
    if (!JS_IsException(promise) && call != NULL)
        note_pause(js, call);
    return promise;
}

/* ---- import() ---- */

static JSValue finish_import(JSContext *context, JSValueConst receiver, int count,
                             JSValueConst *values, int job_count, JSValue *job_values)
{
    (void)receiver, (void)count, (void)values;
    EvJs *js = ev_js_of(context);
    js->is_linking = js->is_importing = true;
    JSValue result = js->peek.import_job(context, job_count, job_values);
    js->is_linking = js->is_importing = false;
    return result;
}

/* QuickJS would load the module at once, but real hosts wait for a file or the network. */
static JSValue start_import(JSContext *context, int count, JSValueConst *values)
{
    EvJs *js = ev_js_of(context);
    if (strncmp(ev_js_text(js, values[EV_IMPORT_SPECIFIER]).bytes, "node:", 5) == 0)
        return finish_import(context, JS_UNDEFINED, 0, NULL, count, values);
    JSValue finish = JS_NewCFunctionData(context, finish_import, 0, count, count, values);
    ev_js_make_trips(js, ev_js_hold(js, finish, JS_UNDEFINED, true), 0, 1,
                     ev_site("import", ev_js_here(js)));
    return finish;
}

/* ---- Running ---- */

/* A reaction runs in the context where it was attached. `then` made its resolving functions at
 * that moment, and `await` its handler, so their tags tell. */
static uint32_t context_of(const EvJs *js, EvJsJob *job)
{
    uint32_t queued_in = *ev_js_block_tag(job);
    if (job->run != js->peek.reaction_job)
        return queued_in & ~(uint32_t)EV_JS_ENDS_YIELD;
    JSValue made = job->values[EV_REACTION_RESOLVE];
    if (!JS_IsObject(made))
        made = job->values[EV_REACTION_HANDLER];
    uint32_t tag = JS_IsObject(made) ? *ev_js_block_tag(JS_VALUE_GET_PTR(made)) : 0;
    tag &= ~(uint32_t)EV_JS_ENDS_YIELD;
    bool is_kept = (queued_in & EV_JS_ENDS_YIELD) != 0 || (tag & EV_JS_CONTEXT_MASK) == 0;
    return is_kept ? tag : tag | EV_THROUGH_REACTION;
}

static void count_step(EvJs *js, const EvJsJob *job)
{
    EvSim *sim = js->sim;
    EvSpan span = {0};
    if (sim->next_check != 0 && sim->counters.steps + 1 >= sim->next_check)
        span = job_site(js, job, &(const char *){NULL}).span;
    ev_sim_count(sim, 1, &span);
}

static void run_job(EvJs *js, EvLoop *loop, EvJsJob *job)
{
    count_step(js, job);
    if (js->sim->tracer != NULL)
        trace_beginning(js, job);
    js->memory.tag = context_of(js, job);
    ev_set_context(loop, js->memory.tag & EV_JS_CONTEXT_MASK);
    if (job->run == js->peek.import_job)
        job->run = start_import;
    EvJsAsyncCall *call = ev_js_resumed_by(&js->peek, job);
    JSValue handler = JS_UNDEFINED;
    if (call != NULL) {
        handler = JS_DupValue(js->context, job->values[EV_REACTION_HANDLER]);
        js->state->waiting_calls -= *ev_js_block_tag(call) >= IS_NOTED;
    }
    if (JS_ExecutePendingJob(JS_GetRuntime(js->context), &(JSContext *){NULL}) < 0)
        ev_report_uncaught(loop, ev_js_catch(js, JS_UNDEFINED));
    if (call != NULL)
        note_pause(js, call);
    JS_FreeValue(js->context, handler);
    if (ev_module_waits(loop))
        ev_js_watch_module(js);
    if (js->sim->tracer != NULL) {
        ev_js_trace_jobs(js);
        ev_trace_ended(js->sim);
    }
}

void ev_js_run_microtasks(EvGuest *guest, EvLoop *loop)
{
    EvJs *js = (EvJs *)guest;
    EvJsJob *queue = js->peek.jobs;
    if (queue->next == queue)
        return;
    if (ev_is_outermost(loop))
        JS_UpdateStackTop(JS_GetRuntime(js->context));
    uint32_t tag = js->memory.tag;
    uint8_t context = ev_context(loop);
    ev_js_note(js, 0, 0);
    while (queue->next != queue)
        run_job(js, loop, queue->next);
    js->memory.tag = tag;
    ev_set_context(loop, context);
}

static void enqueue(EvJs *js, JSJobFunc *run, JSValue value, EvSite site)
{
    if (js->sim->tracer != NULL)
        ev_js_trace_jobs(js);
    JS_EnqueueJob(js->context, run, 1, &value);
    if (js->sim->tracer != NULL)
        trace_job(js, js->peek.jobs->previous, site);
}

void ev_js_queue_job(EvGuest *guest, EvLoop *loop, EvJob job, EvSite site)
{
    (void)loop;
    EvJs *js = (EvJs *)guest;
    ev_js_note(js, 0, 1 + (uint64_t)job);
    enqueue(js, host_job, JS_NewInt32(js->context, job), site);
}

void ev_js_queue_microtask(EvJs *js, JSValue callback)
{
    enqueue(js, callback_job, callback,
            ev_site(NULL, js->sim->tracer != NULL ? ev_js_here(js) : (EvSpan){0}));
}

/* ---- Rejections ---- */

static void note_handled(EvJs *js, JSValue promise)
{
    uint32_t *tag = ev_js_block_tag(JS_VALUE_GET_PTR(promise));
    if (*tag < IS_NOTED)
        return;
    EvTask *rejection = ev_js_place_take(js, *tag - IS_NOTED);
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
    EvSpan span = ev_js_thrown_span(js, reason);
    EvHandle promise_handle = ev_js_hold(js, promise, JS_UNDEFINED, false);
    EvHandle reason_handle = ev_js_hold(js, reason, JS_UNDEFINED, false);
    EvTask *rejection = ev_rejection(js->sim->loop, promise_handle, reason_handle,
                                     span.start != 0 ? span : ev_js_here(js));
    *ev_js_block_tag(JS_VALUE_GET_PTR(promise)) = IS_NOTED + ev_js_place_new(js, rejection);
}
