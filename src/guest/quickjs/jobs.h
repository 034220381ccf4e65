/* jobs.h: what the files that handle QuickJS's jobs share. */
#ifndef EV_JS_JOBS_H
#define EV_JS_JOBS_H

#include "guest/quickjs/engine.h"

/* In the tag of a waiting async call. */
#define EV_JS_IS_WAITING (UINT32_C(1) << 31)

/* jobs.c: the job of queueMicrotask. */
JSJobFunc ev_js_callback_job;

/* imports.c: runs in place of QuickJS's job for import(). */
JSJobFunc ev_js_start_import;

/* ---- job_records.c. All but the first need a tracer. ---- */

/* The place of what a job will run. */
EvSpan ev_js_job_span(EvJs *js, const EvJsJob *job);
/* Gives a record to the newest job, when all others have theirs. */
void ev_js_trace_newest_job(EvJs *js, EvSite call);
/* These bracket the run of the oldest job. */
void ev_js_trace_beginning(EvJs *js, const EvJsJob *job);
void ev_js_trace_ending(EvJs *js);
/* These bracket the first stretch of an async function. `*call` is set once it is known. */
void ev_js_trace_entry(EvJs *js, void *const *call, JSValue function);
void ev_js_trace_exit(EvJs *js);
/* The call has stopped at an `await`. */
void ev_js_trace_pause(EvJs *js, EvJsAsyncCall *call);

#endif
