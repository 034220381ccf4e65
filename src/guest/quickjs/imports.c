/* imports.c: import(), which takes a trip outside the loop. */
#include "guest/quickjs/jobs.h"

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
JSValue ev_js_start_import(JSContext *context, int count, JSValueConst *values)
{
    EvJs *js = ev_js_of(context);
    if (strncmp(ev_js_text(js, values[EV_IMPORT_SPECIFIER]).bytes, "node:", 5) == 0)
        return finish_import(context, JS_UNDEFINED, 0, NULL, count, values);
    JSValue finish = JS_NewCFunctionData(context, finish_import, 0, count, count, values);
    ev_js_make_trips(js, ev_js_hold(js, finish, JS_UNDEFINED, true), 0, 1,
                     ev_site("import", ev_js_here(js)));
    return finish;
}
