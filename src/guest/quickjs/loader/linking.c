/* linking.c: ES modules, which QuickJS links. runtime/imports.js says what a name means. */
#include "guest/quickjs/loader/modules.h"

/* Starts the name of a module that runtime/imports.js writes, to stand for one that is no ES
 * module. */
static const char stand_in[] = "evsim:import ";

EvJsScript *ev_js_script_called(const EvJs *js, const char *name)
{
    for (size_t i = js->scripts.count; i-- > 1;) {
        if (strcmp(js->scripts.items[i].file->path, name) == 0)
            return &js->scripts.items[i];
    }
    return &js->scripts.items[0];
}

const EvJsRequests *ev_js_requests(EvJsScript *script)
{
    if (script->requests.count == 0)
        ev_js_find_requests(script->file, &script->requests);
    return &script->requests;
}

EvSpan ev_js_request_span(const EvJsScript *script, const EvJsRequest *request)
{
    uint32_t start =
        script->file->start + (uint32_t)(request->name.bytes - script->file->text.bytes);
    return (EvSpan){start - 1, start + (uint32_t)request->name.size + 1};
}

static EvSpan specifier_span(EvJsScript *script, const char *specifier)
{
    const EvJsRequests *requests = ev_js_requests(script);
    for (size_t i = 0; i < requests->count; i++) {
        if (requests->items[i].clause.size > 0 && ev_str_is(requests->items[i].name, specifier))
            return ev_js_request_span(script, &requests->items[i]);
    }
    return ev_js_span_at(script->file, 1, 1);
}

/* Whether some word of `text` is also one of `other`, and stands there before one of `ends`. */
static bool shares_word(EvStr text, const char *other, const char *ends)
{
    for (size_t at = 0, size; at < text.size; at += size + 1) {
        for (size = 0; at + size < text.size && ev_js_is_word_byte(text.bytes[at + size]);)
            size++;
        for (const char *it = other; size > 0 && (it = strpbrk(it, "'/")) != NULL;) {
            if (strncmp(++it, text.bytes + at, size) == 0 && strchr(ends, it[size]) != NULL)
                return true;
        }
    }
    return false;
}

/* QuickJS gives a missing export no place, but quotes its name and its module's. */
static EvSpan likeliest_import(EvJs *js)
{
    JSValue error = JS_GetException(js->context);
    const char *message = ev_js_name(js, error);
    JS_Throw(js->context, error);
    EvSpan span = ev_js_here(js);
    int best = 0;
    for (EvJsScript *script = js->scripts.items; script <= &EV_LAST(js->scripts); script++) {
        const EvJsRequests *requests = ev_js_requests(script);
        for (size_t i = 0; i < requests->count; i++) {
            const EvJsRequest *request = &requests->items[i];
            int score = 2 * shares_word(request->clause, message, "'") +
                        shares_word(request->name, message, "./");
            if (score > best)
                span = ev_js_request_span(script, request);
            best = score > best ? score : best;
        }
    }
    return span;
}

static char *name_module(JSContext *context, const char *importer, const char *specifier,
                         void *opaque)
{
    EvJs *js = opaque;
    EvJsScript *from = ev_js_script_called(js, importer);
    EvSpan outer = js->import_span;
    if (strncmp(specifier, "evsim:", strlen("evsim:")) != 0)
        js->import_span = specifier_span(from, specifier);
    JSValue found = ev_js_hook(
        js, "resolve", 2,
        (JSValue[]){JS_NewString(context, specifier), JS_NewString(context, from->real_path)});
    if (JS_IsException(found) && !js->is_importing)
        ev_js_refuse_code(js, js->import_span);
    const char *name = JS_IsException(found) ? NULL : ev_js_name(js, found);
    JS_FreeValue(context, found);
    if (name != NULL && name[0] == '/')
        name = ev_js_script(js, name)->file->path;
    js->import_span = outer;
    return name != NULL ? js_strdup(context, name) : NULL;
}

static bool fill_meta(EvJs *js, JSValue compiled, const char *name)
{
    JSValue meta = JS_GetImportMeta(js->context, JS_VALUE_GET_PTR(compiled));
    return !JS_IsException(
        ev_js_hook(js, "meta", 2, (JSValue[]){meta, JS_NewString(js->context, name)}));
}

static JSValue compile_module(EvJs *js, size_t index)
{
    JSValue compiled = ev_js_compile_script(js, index, EV_JS_MODULE);
    if (JS_IsException(compiled))
        ev_js_refuse_code(js, ev_js_span_at(js->scripts.items[index].file, 1, 1));
    return fill_meta(js, compiled, js->scripts.items[index].real_path) ? compiled : JS_EXCEPTION;
}

static JSValue compile_stand_in(EvJs *js, const char *name)
{
    JSValue text = ev_js_hook(js, "standIn", 1, (JSValue[]){JS_NewString(js->context, name)});
    if (JS_IsException(text))
        return text;
    const char *code = ev_js_text(js, text).bytes;
    JS_FreeValue(js->context, text);
    JSValue compiled = JS_Eval(js->context, code, js->text.count, name,
                               JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    return JS_IsException(compiled) || !fill_meta(js, compiled, name) ? JS_EXCEPTION : compiled;
}

static JSModuleDef *load_module(JSContext *context, const char *name, void *opaque)
{
    EvJs *js = opaque;
    JSValue compiled =
        strncmp(name, stand_in, strlen(stand_in)) == 0
            ? compile_stand_in(js, name)
            : compile_module(js, (size_t)(ev_js_script_called(js, name) - js->scripts.items));
    if (JS_IsException(compiled))
        return NULL;
    /* The context keeps the module. */
    JS_FreeValue(context, compiled);
    return JS_VALUE_GET_PTR(compiled);
}

void ev_js_open_modules(EvJs *js)
{
    JS_SetModuleLoaderFunc(JS_GetRuntime(js->context), name_module, load_module, js);
}

void ev_js_watch_module(EvJs *js)
{
    EvLoop *loop = js->sim->loop;
    JSValue promise = js->state->module;
    JSPromiseStateEnum state = JS_PromiseState(js->context, promise);
    /* How soon the host reports a failure depends on whether the module was waiting until now. */
    if (state == JS_PROMISE_REJECTED) {
        ev_js_track_rejection(js->context, promise, JS_UNDEFINED, true, js);
        JS_Throw(js->context, JS_PromiseResult(js->context, promise));
        ev_module_failed(loop, ev_js_catch(js, JS_UNDEFINED));
    }
    ev_set_module_waits(loop, state == JS_PROMISE_PENDING);
}

/* The script's own frames must be the only ones, or QuickJS's doings could pass for the script's.
 */
void ev_js_run_module(EvJs *js)
{
    EvJsFrame *frames = *js->peek.stack;
    *js->peek.stack = NULL;
    js->is_linking = true;
    js->state->module = ev_js_evaluate(js, compile_module(js, 0));
    js->is_linking = false;
    *js->peek.stack = frames;
    if (JS_IsException(js->state->module))
        ev_js_refuse_code(js, likeliest_import(js));
    ev_js_watch_module(js);
}
