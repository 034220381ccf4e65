/* jobs.c: microtasks. QuickJS queues and runs them; this file counts them, and carries the
 * scheduler's context through them. */
#include "guest/quickjs/jobs.h"

static JSValue host_job(JSContext *context, int count, JSValueConst *values)
{
    (void)count;
    ev_run_job(ev_js_of(context)->sim->loop, (EvJob)JS_VALUE_GET_INT(values[0]));
    return JS_UNDEFINED;
}

JSValue ev_js_callback_job(JSContext *context, int count, JSValueConst *values)
{
    (void)count;
    EvJs *js = ev_js_of(context);
    JSValue result = JS_Call(context, values[0], JS_UNDEFINED, 0, NULL);
    if (!JS_IsException(result))
        return result;
    ev_report_uncaught(js->sim->loop, ev_js_catch(js, values[0]));
    return JS_UNDEFINED;
}

/* ---- Async functions ---- */

/* The call has run for a while. It may be freed already, if nothing can ever resume it. */
static void note_pause(EvJs *js, EvJsAsyncCall *call)
{
    if (call->is_completed)
        return;
    js->state->waiting_calls++;
    *ev_js_block_tag(call) = EV_JS_IS_WAITING;
    if (js->sim->tracer != NULL)
        ev_js_trace_pause(js, call);
}

JSValue ev_js_call_async(JSContext *context, JSValueConst function, JSValueConst receiver,
                         int count, JSValueConst *values, int flags)
{
    EvJs *js = ev_js_of(context);
    void *call = NULL;
    if (js->trace != NULL)
        ev_js_trace_entry(js, &call, function);
    js->memory.watch = &call;
    JSValue promise = js->peek.call_async(context, function, receiver, count, values, flags);
    js->memory.watch = NULL;
    if (!JS_IsException(promise) && call != NULL)
        note_pause(js, call);
    if (js->trace != NULL)
        ev_js_trace_exit(js);
    return promise;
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
        span = ev_js_job_span(js, job);
    ev_sim_count(sim, 1, &span);
}

static void run_job(EvJs *js, EvLoop *loop, EvJsJob *job)
{
    count_step(js, job);
    if (js->sim->tracer != NULL)
        ev_js_trace_beginning(js, job);
    js->memory.tag = context_of(js, job);
    ev_set_context(loop, js->memory.tag & EV_JS_CONTEXT_MASK);
    if (job->run == js->peek.import_job)
        job->run = ev_js_start_import;
    EvJsAsyncCall *call = ev_js_resumed_by(&js->peek, job);
    JSValue handler = JS_UNDEFINED;
    if (call != NULL) {
        handler = JS_DupValue(js->context, job->values[EV_REACTION_HANDLER]);
        js->state->waiting_calls -= *ev_js_block_tag(call) >= EV_JS_IS_WAITING;
    }
    if (JS_ExecutePendingJob(JS_GetRuntime(js->context), &(JSContext *){NULL}) < 0)
        ev_report_uncaught(loop, ev_js_catch(js, JS_UNDEFINED));
    if (call != NULL)
        note_pause(js, call);
    JS_FreeValue(js->context, handler);
    if (ev_module_waits(loop))
        ev_js_watch_module(js);
    if (js->sim->tracer != NULL)
        ev_js_trace_ending(js);
}

void ev_js_run_microtasks(EvGuest *guest, EvLoop *loop)
{
    EvJs *js = ev_js_enter(guest);
    EvJsJob *queue = js->peek.jobs;
    if (queue->next == queue)
        return;
    if (ev_is_outermost(loop))
        JS_UpdateStackTop(JS_GetRuntime(js->context));
    uint32_t tag = js->memory.tag;
    uint8_t context = ev_context(loop);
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
        ev_js_trace_newest_job(js, site);
}

void ev_js_queue_job(EvGuest *guest, EvLoop *loop, EvJob job, EvSite site)
{
    (void)loop;
    EvJs *js = ev_js_enter(guest);
    enqueue(js, host_job, JS_NewInt32(js->context, job), site);
}

void ev_js_queue_microtask(EvJs *js, JSValue callback)
{
    enqueue(js, ev_js_callback_job, callback,
            ev_site(NULL, js->sim->tracer != NULL ? ev_js_here(js) : (EvSpan){0}));
}
