/* modules.c: compiling and linking code. runtime/resolve.js decides which file a name means.
 *
 * A search loads the same code again on each path, so what was compiled is kept as bytes. */
#include "guest/quickjs/engine.h"

/* Starts the name of a module that runtime/imports.js writes, to stand for one that is no ES
 * module. */
static const char stand_in[] = "evsim:import ";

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

static JSValue evaluate(EvJs *js, JSValue compiled)
{
    js->state->code_version = ++js->code_versions;
    return JS_IsException(compiled) ? compiled : JS_EvalFunction(js->context, compiled);
}

static JSValue compile_unit(EvJs *js, size_t index)
{
    const EvJsUnit *unit = ev_js_unit(index);
    if (js->units[index].count > 0)
        return evaluate(js, read_code(js, &js->units[index]));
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
    return evaluate(js, compiled);
}

static JSValue require_unit(JSContext *context, JSValueConst receiver, int count,
                            JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    return ev_js_require(js, ev_js_name(js, args[0]) + strlen("./"));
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

void ev_js_preload(EvJs *js)
{
    for (size_t i = 0; i < EV_JS_MOST_UNITS; i++) {
        if (js->is_pure[i])
            JS_FreeValue(js->context, ev_js_require(js, ev_js_unit(i)->name));
    }
    js->booted_units = js->pure_units;
}

/* An error from compiling or linking is the user's to mend, not the script's to catch. */
static _Noreturn void refuse_code(EvJs *js, EvSpan fallback)
{
    JSValue error = JS_GetException(js->context);
    EvSpan span = ev_js_thrown_span(js, error);
    ev_sim_refuse(js->sim, span.start != 0 ? span : fallback, "%s", ev_js_text(js, error).bytes);
}

static bool may_have_async_loop(const char *text)
{
    for (const char *at = text; (at = strstr(at, "for")) != NULL;) {
        at += strlen("for");
        at += strspn(at, " \t\n");
        if (strncmp(at, "await", strlen("await")) == 0 ||
            (*at == '/' && strstr(at, "await") != NULL))
            return true;
    }
    return false;
}

/* It can fail only for a file with a syntax error, or with code that misleads runtime/tokens.js. */
static void rewrite_loops(EvJs *js, EvJsScript *script)
{
    JSContext *context = js->context;
    EvJsAside aside = ev_js_step_aside(js);
    JSValue found = ev_js_hook(js, "rewrite", 1, (JSValue[]){ev_js_string(js, script->file->text)});
    ev_js_step_back(js, aside);
    if (JS_IsException(found)) {
        JS_FreeValue(context, JS_GetException(context));
        return;
    }
    JSValue text = JS_GetPropertyUint32(context, found, 0);
    ev_append(&script->rewritten, ev_js_text(js, text));
    JS_FreeValue(context, text);
    uint32_t count = (uint32_t)ev_js_integer(js, JS_GetPropertyStr(context, found, "length"));
    for (uint32_t i = 1; i < count; i += 3) {
        int32_t numbers[3];
        for (uint32_t k = 0; k < 3; k++)
            numbers[k] = ev_js_integer(js, JS_GetPropertyUint32(context, found, i + k));
        EV_PUSH(script->additions, (EvJsAddition){numbers[0], numbers[1], numbers[2]});
    }
    JS_FreeValue(context, found);
}

static JSValue compile(EvJs *js, size_t index, EvJsFormat format)
{
    EvJsScript *script = &js->scripts.items[index];
    const EvFile *file = script->file;
    script->is_wrapped = format == EV_JS_COMMON;
    js->state->code_version = ++js->code_versions;
    if (script->code.count > 0 && format != EV_JS_MODULE)
        return read_code(js, &script->code);
    bool needs_rewriting = script->rewritten.count == 0 && may_have_async_loop(file->text.bytes);
    if (needs_rewriting)
        rewrite_loops(js, script);
    EvStr text = script->rewritten.count > 0 ? ev_buffer_str(&script->rewritten) : file->text;
    JSValue compiled = ev_js_compile(js->context, file->path, text, format, &js->source);
    if (!JS_IsException(compiled) && needs_rewriting && script->rewritten.count == 0)
        ev_sim_refuse(js->sim, ev_js_span_at(file, 1, 1),
                      "evsim cannot tell where a `for await` loop of this file ends");
    if (!JS_IsException(compiled) && format != EV_JS_MODULE)
        keep_code(js, &script->code, compiled);
    return compiled;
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
    JSValue compiled = compile(js, script_index(js, args[0]), EV_JS_COMMON);
    if (JS_IsException(compiled))
        refuse_code(js, ev_js_here(js));
    return evaluate(js, compiled);
}

NATIVE(is_common)
{
    size_t index = script_index(js, args[0]);
    /* Any syntax error that it has is then reported as such. */
    if ((ev_js_hints(js->scripts.items[index].file) & EV_JS_HINT_MODULE) == 0)
        return JS_TRUE;
    JSValue compiled = compile(js, index, EV_JS_COMMON);
    bool is_valid = !JS_IsException(compiled);
    JS_FreeValue(js->context, is_valid ? compiled : JS_GetException(js->context));
    return JS_NewBool(js->context, is_valid);
}

/* ---- ES modules. QuickJS knows one by its file's path as evsim shows it. ---- */

static const EvJsScript *script_called(const EvJs *js, const char *name)
{
    for (size_t i = js->scripts.count; i-- > 1;) {
        if (strcmp(js->scripts.items[i].file->path, name) == 0)
            return &js->scripts.items[i];
    }
    return &js->scripts.items[0];
}

static EvSpan specifier_span(const EvFile *file, const char *specifier)
{
    size_t size = strlen(specifier);
    for (const char *at = file->text.bytes; size > 0 && (at = strstr(at, specifier)) != NULL;
         at++) {
        uint32_t start = file->start + (uint32_t)(at - file->text.bytes);
        if (start > file->start && at[-1] == at[size] && (at[-1] == '"' || at[-1] == '\''))
            return (EvSpan){start - 1, start + (uint32_t)size + 1};
    }
    return ev_js_span_at(file, 1, 1);
}

static char *name_module(JSContext *context, const char *importer, const char *specifier,
                         void *opaque)
{
    EvJs *js = opaque;
    const EvJsScript *from = script_called(js, importer);
    js->import_span = specifier_span(from->file, specifier);
    JSValue found = ev_js_hook(
        js, "resolve", 2,
        (JSValue[]){JS_NewString(context, specifier), JS_NewString(context, from->real_path)});
    if (JS_IsException(found) && !js->is_importing)
        refuse_code(js, js->import_span);
    const char *name = JS_IsException(found) ? NULL : ev_js_name(js, found);
    JS_FreeValue(context, found);
    if (name != NULL && name[0] == '/')
        name = ev_js_script(js, name)->file->path;
    js->import_span = (EvSpan){0};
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
    JSValue compiled = compile(js, index, EV_JS_MODULE);
    if (JS_IsException(compiled) && !js->is_importing)
        refuse_code(js, ev_js_span_at(js->scripts.items[index].file, 1, 1));
    if (JS_IsException(compiled) || !fill_meta(js, compiled, js->scripts.items[index].real_path))
        return JS_EXCEPTION;
    return compiled;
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
            : compile_module(js, (size_t)(script_called(js, name) - js->scripts.items));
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
    ev_set_module_waits(loop, state == JS_PROMISE_PENDING);
    if (state != JS_PROMISE_REJECTED)
        return;
    ev_js_track_rejection(js->context, promise, JS_UNDEFINED, true, js);
    JS_Throw(js->context, JS_PromiseResult(js->context, promise));
    ev_module_failed(loop, ev_js_catch(js, JS_UNDEFINED));
}

/* The script's own frames must be the only ones, or QuickJS's doings could pass for the script's.
 */
static JSValue run_module(EvJs *js)
{
    EvJsFrame *frames = *js->peek.stack;
    *js->peek.stack = NULL;
    js->is_linking = true;
    js->state->module = evaluate(js, compile_module(js, 0));
    js->is_linking = false;
    *js->peek.stack = frames;
    if (JS_IsException(js->state->module))
        refuse_code(js, ev_js_here(js));
    ev_js_watch_module(js);
    return JS_UNDEFINED;
}

NATIVE(is_entry_common)
{
    const EvFile *entry = js->scripts.items[0].file;
    return JS_NewBool(js->context,
                      ev_js_entry_format(js->sim->world, entry, ev_is_node(loop)) == EV_JS_COMMON);
}

NATIVE(run_entry)
{
    if (js->sim->world->module)
        return run_module(js);
    JSValue compiled = compile(js, 0, EV_JS_CLASSIC);
    if (JS_IsException(compiled))
        refuse_code(js, ev_js_here(js));
    return evaluate(js, compiled);
}

const EvJsNative ev_js_module_natives[] = {
    {"source", 1, source},      {"compileCommon", 1, compile_common},
    {"isCommon", 1, is_common}, {"isEntryCommon", 0, is_entry_common},
    {"runEntry", 0, run_entry}, {0},
};
