/* imports.c: import(). QuickJS would load the module at once; runtime/imports.js says when. */
#include "guest/quickjs/jobs.h"
#include "guest/quickjs/loader/modules.h"

enum {
    /* More of the job's values. */
    RESOLVE = 0,
    REJECT = 1,
    IMPORTER = 2,
    ATTRIBUTES = 4,
    MOST_VALUES = 5
};

/* The call's frame is gone by now. This finds the one that has most of the name written out, or
 * else the first that has none of it. */
static EvJsRequest find_call(EvJsScript *script, const char *specifier)
{
    const EvJsRequests *requests = ev_js_requests(script);
    const EvJsRequest *best = NULL;
    for (size_t i = 0; i < requests->count; i++) {
        const EvJsRequest *request = &requests->items[i];
        if (request->clause.size == 0 && !request->is_required &&
            strncmp(specifier, request->name.bytes, request->name.size) == 0 &&
            (best == NULL || request->name.size > best->name.size))
            best = request;
    }
    if (best != NULL)
        return *best;
    const char *text = script->file->text.bytes, *at = text;
    while ((at = strstr(at, "import(")) != NULL && strchr("'\"", at[strlen("import(")]) != NULL)
        at++;
    at = at != NULL ? at : text;
    return (EvJsRequest){{at + 1, strlen("mpor")}, .is_guarded = ev_js_is_tried(script->file, at)};
}

/* link(name, resolve, reject): QuickJS's own job. */
static JSValue link_module(JSContext *context, JSValueConst receiver, int count, JSValueConst *args,
                           int job_count, JSValue *importer)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    JSValue values[MOST_VALUES] = {args[1], args[2], *importer, args[0], JS_UNDEFINED};
    /* The script's own frames must be the only ones, or QuickJS's doings could pass for its. */
    EvJsFrame *frames = *js->peek.stack;
    *js->peek.stack = NULL;
    js->is_linking = js->is_importing = true;
    JSValue result = js->peek.import_job(context, job_count, values);
    js->is_linking = js->is_importing = false;
    *js->peek.stack = frames;
    return result;
}

JSValue ev_js_start_import(JSContext *context, int count, JSValueConst *values)
{
    EvJs *js = ev_js_of(context);
    EvJsScript *script = ev_js_script_called(js, ev_js_name(js, values[IMPORTER]));
    EvJsRequest call = find_call(script, ev_js_name(js, values[EV_IMPORT_SPECIFIER]));
    EvSpan span = js->import_span = ev_js_request_span(script, &call);
    JSValue args[] = {JS_DupValue(context, values[EV_IMPORT_SPECIFIER]),
                      JS_NewString(context, script->real_path),
                      JS_NewBool(context, count > ATTRIBUTES && JS_IsObject(values[ATTRIBUTES])),
                      JS_NewBool(context, call.is_guarded),
                      JS_NewCFunctionData(context, link_module, 3, count, 1, &values[IMPORTER]),
                      JS_DupValue(context, values[RESOLVE]),
                      JS_DupValue(context, values[REJECT])};
    JSValue plan = ev_js_hook(js, "planImport", EV_COUNT(args), args);
    js->import_span = (EvSpan){0};
    if (JS_IsException(plan))
        return plan;
    JSValue start = JS_GetPropertyStr(context, plan, "start");
    JSValue result = JS_UNDEFINED;
    if (ev_js_truth(js, JS_GetPropertyStr(context, plan, "takesTrip")))
        ev_pool_trip(js->sim->loop, ev_js_hold(js, start, JS_UNDEFINED, true), NULL,
                     ev_site("import", span));
    else
        result = JS_Call(context, start, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(context, start);
    JS_FreeValue(context, plan);
    return result;
}
