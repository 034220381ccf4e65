/* modules.c: compiling code. runtime/resolve.js decides which file a name means.
 *
 * A search loads the same code again on each path, so what was compiled is kept as bytes. */
#include "guest/quickjs/loader/modules.h"

#include "guest/script/surface.h"

static void keep_code(EvJs *js, EvJsCode *code, JSValue compiled)
{
    size_t size;
    uint8_t *bytes = JS_WriteObject(js->context, &size, compiled, JS_WRITE_OBJ_BYTECODE);
    if (bytes == NULL) {
        JS_FreeValue(js->context, JS_GetException(js->context));
        return;
    }
    EV_RESERVE(*code, size);
    memcpy(code->items, bytes, size);
    code->count = size;
    js_free(js->context, bytes);
}

static JSValue read_code(EvJs *js, const EvJsCode *code)
{
    return JS_ReadObject(js->context, code->items, code->count, JS_READ_OBJ_BYTECODE);
}

JSValue ev_js_evaluate(EvJs *js, JSValue compiled)
{
    js->state->code_version = ++js->code_versions;
    return JS_IsException(compiled) ? compiled : JS_EvalFunction(js->context, compiled);
}

static JSValue compile_unit(EvJs *js, size_t index)
{
    const EvJsUnit *unit = ev_js_unit(index);
    if (js->units[index].count > 0)
        return ev_js_evaluate(js, read_code(js, &js->units[index]));
    js->text.count = js->path.count = 0;
    ev_appendf(&js->text, "(function (module, require, host, Promise) {%s\n})", unit->text);
    ev_appendf(&js->path, "evsim:%s", unit->name);
    const char *text = ev_buffer_text(&js->text);
    JSRuntime *runtime = JS_GetRuntime(js->context);
    JS_SetStripInfo(runtime, JS_STRIP_SOURCE);
    JSValue compiled = JS_Eval(js->context, text, js->text.count, ev_buffer_text(&js->path),
                               JS_EVAL_FLAG_COMPILE_ONLY);
    JS_SetStripInfo(runtime, 0);
    if (!JS_IsException(compiled))
        keep_code(js, &js->units[index], compiled);
    return ev_js_evaluate(js, compiled);
}

static JSValue require_unit(JSContext *context, JSValueConst receiver, int count,
                            JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    /* No two units have the same name, so the folder adds nothing. */
    return ev_js_require(js, strrchr(ev_js_name(js, args[0]), '/') + 1);
}

static JSValue run_unit(EvJs *js, size_t index)
{
    JSContext *context = js->context;
    JSValue body = compile_unit(js, index);
    if (JS_IsException(body))
        return body;
    JSValue args[] = {JS_NewObjectProto(context, JS_NULL),
                      JS_NewCFunction(context, require_unit, "require", 1), js->host,
                      js->promise_class};
    JSValue result = JS_Call(context, body, JS_UNDEFINED, EV_COUNT(args), args);
    if (!JS_IsException(result))
        result = JS_GetPropertyStr(context, args[0], "exports");
    JS_FreeValue(context, args[0]);
    JS_FreeValue(context, args[1]);
    JS_FreeValue(context, body);
    return result;
}

JSValue ev_js_require(EvJs *js, const char *name)
{
    size_t index = 0;
    if (ev_js_find_unit(name, &index) == NULL)
        return JS_ThrowReferenceError(js->context, "no unit is called %s", name);
    JSValue exports = JS_GetPropertyStr(js->context, js->loaded_units, name);
    if (!JS_IsUndefined(exports)) {
        /* Whatever needs a unit that is bound to this run is bound to it too. */
        js->loop_calls += !js->is_pure[index];
        return exports;
    }
    uint64_t loop_calls = js->loop_calls;
    EvJsAside aside = ev_js_step_aside(js);
    exports = run_unit(js, index);
    ev_js_step_back(js, aside);
    if (JS_IsException(exports))
        return exports;
    JS_SetPropertyStr(js->context, js->loaded_units, name, JS_DupValue(js->context, exports));
    if (js->loop_calls == loop_calls && !js->is_pure[index]) {
        js->is_pure[index] = true;
        js->pure_units++;
    }
    return exports;
}

void ev_js_close_modules(EvJs *js)
{
    for (size_t i = 0; i < js->scripts.count; i++) {
        free(js->scripts.items[i].code.items);
        free(js->scripts.items[i].rewritten.items);
        free(js->scripts.items[i].additions.items);
        free(js->scripts.items[i].requests.items);
    }
    free(js->scripts.items);
}

void ev_js_preload(EvJs *js)
{
    for (size_t i = 0; i < EV_JS_MOST_UNITS; i++) {
        if (js->is_pure[i])
            JS_FreeValue(js->context, ev_js_require(js, ev_js_unit(i)->name));
    }
    js->booted_units = js->pure_units;
}

void ev_js_refuse_code(EvJs *js, EvSpan fallback)
{
    JSValue error = JS_GetException(js->context);
    EvSpan span = ev_js_thrown_span(js, error);
    const EvFile *file = ev_place(&js->sim->world->sources, span).file;
    if (file != NULL && ev_js_declares_resource(file, span))
        ev_sim_refuse(js->sim, span, "`using` is not modelled; %s", ev_js_advice(EV_NODE));
    ev_sim_refuse(js->sim, file != NULL ? span : fallback, "%s", ev_js_text(js, error).bytes);
}

JSValue ev_js_compile_script(EvJs *js, size_t index, EvJsFormat format)
{
    EvJsScript *script = &js->scripts.items[index];
    const EvFile *file = script->file;
    script->is_wrapped = format == EV_JS_COMMON;
    js->state->code_version = ++js->code_versions;
    if (script->code.count > 0 && format != EV_JS_MODULE)
        return read_code(js, &script->code);
    bool needs_rewriting = script->rewritten.count == 0 && ev_js_first_async_loop(file).end != 0;
    if (needs_rewriting)
        ev_js_rewrite_loops(script);
    EvStr text = script->rewritten.count > 0 ? ev_buffer_str(&script->rewritten) : file->text;
    JSValue compiled = ev_js_compile(js->context, file->path, text, format, &js->source);
    if (!JS_IsException(compiled) && needs_rewriting && script->rewritten.count == 0)
        ev_sim_refuse(js->sim, ev_js_first_async_loop(file),
                      "evsim cannot parse this file to find its `for await` loops; %s",
                      ev_js_advice(js->sim->settings.host));
    if (!JS_IsException(compiled) && format != EV_JS_MODULE)
        keep_code(js, &script->code, compiled);
    return compiled;
}

EvJsScript *ev_js_script(EvJs *js, const char *real_path)
{
    for (size_t i = 0; i < js->scripts.count; i++) {
        if (strcmp(js->scripts.items[i].real_path, real_path) == 0)
            return &js->scripts.items[i];
    }
    const EvFile *file = ev_js_source(&js->project, js->sim, ev_js_here(js), real_path);
    EV_PUSH(js->scripts, (EvJsScript){.real_path = real_path, .file = file});
    return &EV_LAST(js->scripts);
}

static size_t script_index(EvJs *js, JSValue path)
{
    const EvJsScript *script = ev_js_script(js, ev_js_name(js, path));
    return (size_t)(script - js->scripts.items);
}

NATIVE(source)
{
    size_t index = script_index(js, args[0]);
    return ev_js_string(js, js->scripts.items[index].file->text);
}

NATIVE(compile_common)
{
    JSValue compiled = ev_js_compile_script(js, script_index(js, args[0]), EV_JS_COMMON);
    if (JS_IsException(compiled))
        ev_js_refuse_code(js, ev_js_here(js));
    return ev_js_evaluate(js, compiled);
}

NATIVE(is_common)
{
    size_t index = script_index(js, args[0]);
    /* Any syntax error that it has is then reported as such. */
    if ((ev_js_hints(js->scripts.items[index].file) & EV_JS_HINT_MODULE) == 0)
        return JS_TRUE;
    JSValue compiled = ev_js_compile_script(js, index, EV_JS_COMMON);
    bool is_valid = !JS_IsException(compiled);
    JS_FreeValue(js->context, is_valid ? compiled : JS_GetException(js->context));
    return JS_NewBool(js->context, is_valid);
}

NATIVE(list_requests)
{
    JSContext *context = js->context;
    const EvJsRequests *requests = ev_js_requests(ev_js_script(js, ev_js_name(js, args[0])));
    JSValue list = JS_NewArray(context);
    for (uint32_t i = 0; i < requests->count; i++) {
        const EvJsRequest *request = &requests->items[i];
        JSValue item = JS_NewObject(context);
        JS_SetPropertyStr(context, item, "name", ev_js_string(js, request->name));
        JS_SetPropertyStr(context, item, "clause", ev_js_string(js, request->clause));
        JS_SetPropertyStr(context, item, "isRequired", JS_NewBool(context, request->is_required));
        JS_SetPropertyStr(context, item, "hasAttributes",
                          JS_NewBool(context, request->has_attributes));
        JS_SetPropertyUint32(context, list, i, item);
    }
    return list;
}

/* Reading a large file for them takes long, so it is done once and not in each run. */
NATIVE(exported_names)
{
    size_t index = script_index(js, args[0]);
    if (js->scripts.items[index].exported_names == NULL) {
        EvJsAside aside = ev_js_step_aside(js);
        JSValue names = ev_js_hook(js, "lex", 1, (JSValue[]){JS_DupValue(js->context, args[0])});
        ev_js_step_back(js, aside);
        if (JS_IsException(names))
            return names;
        js->scripts.items[index].exported_names = ev_js_name(js, names);
        JS_FreeValue(js->context, names);
    }
    return JS_NewString(js->context, js->scripts.items[index].exported_names);
}

NATIVE(is_tried)
{
    EvSpan span = ev_js_here(js);
    const EvFile *file = ev_place(&js->sim->world->sources, span).file;
    return JS_NewBool(js->context,
                      file != NULL &&
                          ev_js_is_tried(file, file->text.bytes + (span.start - file->start)));
}

NATIVE(is_entry_common)
{
    const EvFile *entry = js->scripts.items[0].file;
    return JS_NewBool(js->context,
                      ev_js_entry_format(js->sim->world, entry, ev_is_node(loop)) == EV_JS_COMMON);
}

NATIVE(run_entry)
{
    if (js->sim->world->module) {
        ev_js_run_module(js);
        return JS_UNDEFINED;
    }
    JSValue compiled = ev_js_compile_script(js, 0, EV_JS_CLASSIC);
    if (JS_IsException(compiled))
        ev_js_refuse_code(js, ev_js_here(js));
    return ev_js_evaluate(js, compiled);
}

const EvJsNative ev_js_module_natives[] = {
    {"source", 1, source},
    {"compileCommon", 1, compile_common},
    {"isCommon", 1, is_common},
    {"isEntryCommon", 0, is_entry_common},
    {"runEntry", 0, run_entry},
    {"requests", 1, list_requests},
    {"exportedNames", 1, exported_names},
    {"isTried", 0, is_tried},
    {0},
};
