/* prepare.c: what is settled about a script before it runs. */
#include <limits.h>

#include "guest/quickjs/js.h"
#include "guest/quickjs/loader/source.h"
#include "guest/script/project.h"
#include "guest/script/surface.h"

static bool has_property(JSContext *context, JSValue object, const char *name, const char *wanted)
{
    JSValue value = JS_GetPropertyStr(context, object, name);
    const char *text = JS_IsString(value) ? JS_ToCString(context, value) : NULL;
    bool is_equal = text != NULL && strcmp(text, wanted) == 0;
    JS_FreeCString(context, text);
    JS_FreeValue(context, value);
    return is_equal;
}

static bool is_in_module_package(JSContext *context, const EvWorld *world)
{
    char real[PATH_MAX];
    EvBuffer name = {0}, contents = {0};
    bool is_module = false;
    if (realpath(world->script, real) != NULL && ev_js_find_above(real, "package.json", &name)) {
        ev_append(&name, ev_str("/package.json"));
        ev_guard_note(world->sources.guard, ev_buffer_text(&name));
        if (ev_read_file(ev_buffer_text(&name), EV_MAX_FILE_SIZE, &contents) == 0) {
            const char *text = ev_buffer_text(&contents);
            text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
            JSValue package = JS_ParseJSON(context, text, strlen(text), "package.json");
            is_module = JS_IsObject(package) && has_property(context, package, "type", "module");
            JS_FreeValue(context, package);
        }
    }
    free(name.items);
    free(contents.items);
    return is_module;
}

/* Declares the imports of a module without loading them: only its own syntax is checked here. */
static int empty_module(JSContext *context, JSModuleDef *module)
{
    (void)context, (void)module;
    return 0;
}

static JSModuleDef *skip_import(JSContext *context, const char *name, void *opaque)
{
    (void)opaque;
    return JS_NewCModule(context, name, empty_module);
}

static bool compiles(JSContext *context, const EvFile *file, EvJsFormat format)
{
    EvBuffer scratch = {0};
    JSValue compiled = ev_js_compile(context, file->path, file->text, format, &scratch);
    free(scratch.items);
    JS_FreeValue(context, compiled);
    return !JS_IsException(compiled);
}

static int32_t number_in(JSContext *context, JSValue error, const char *name)
{
    int32_t number = 0;
    JS_ToInt32(context, &number, JS_GetPropertyStr(context, error, name));
    return number;
}

static void report(JSContext *context, const EvFile *file, EvJsFormat format, EvDiags *diags)
{
    /* Within the wrapper of a CommonJS module, a stray bracket would show up somewhere else. */
    if (format == EV_JS_COMMON && !compiles(context, file, EV_JS_CLASSIC)) {
        JSValue plain = JS_GetException(context);
        if (!has_property(context, plain, "message", "return not in a function"))
            format = EV_JS_CLASSIC;
        JS_FreeValue(context, plain);
    }
    compiles(context, file, format);
    JSValue error = JS_GetException(context);
    const char *message = JS_ToCString(context, error);
    int64_t line = number_in(context, error, "lineNumber");
    int64_t column = number_in(context, error, "columnNumber") -
                     ev_js_wrapper_width(format == EV_JS_COMMON, line);
    EvSpan span = ev_js_span_at(file, line, column);
    if (ev_js_declares_resource(file, span))
        ev_diag_error(diags, span, "`using` is not modelled; %s", ev_js_advice(EV_NODE));
    else
        ev_diag_error(diags, span, "%s",
                      message != NULL ? message : "the script cannot be compiled");
    JS_FreeCString(context, message);
    JS_FreeValue(context, error);
}

static bool check_syntax(JSContext *context, EvWorld *world, const EvFile *file, unsigned hints,
                         EvDiags *diags)
{
    bool is_open = !ev_ends_with(file->path, ".cjs");
    world->module |=
        ev_ends_with(file->path, ".mjs") || (is_open && is_in_module_package(context, world));
    EvJsFormat format = ev_js_entry_format(world, file, ev_host_is_node(world->hosts[0]));
    if (compiles(context, file, format))
        return true;
    /* As Node does: a file that makes sense only as a module is one. */
    if (is_open && format != EV_JS_MODULE) {
        world->module = compiles(context, file, EV_JS_MODULE);
        if (world->module)
            return true;
        if ((hints & EV_JS_HINT_MODULE) != 0)
            format = EV_JS_MODULE;
    }
    report(context, file, format, diags);
    return false;
}

/* The entry's own words outweigh those of what it loads. */
static unsigned hints_for_guess(const EvWorld *world, const EvFile *file, unsigned hints)
{
    bool is_settled =
        world->elements.count > 0 || (hints & (EV_JS_HINT_NODE | EV_JS_HINT_BROWSER)) != 0;
    return is_settled || (hints & EV_JS_HINT_LOADS) == 0 ? hints : hints | ev_js_survey(file);
}

bool ev_js_prepare(EvWorld *world, EvDiags *diags)
{
    const EvFile *file = ev_js_read_file(&world->sources, world->script, world->script_span, diags);
    if (file == NULL)
        return false;
    unsigned hints = ev_js_hints(file);
    if (world->host_is_guessed)
        hints = hints_for_guess(world, file, hints);
    ev_js_settle_host(world, file, hints);

    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = runtime != NULL ? JS_NewContext(runtime) : NULL;
    if (context == NULL)
        ev_out_of_memory();
    JS_SetMaxStackSize(runtime, ev_stack_budget());
    JS_SetModuleLoaderFunc(runtime, NULL, skip_import, NULL);
    bool is_valid = check_syntax(context, world, file, hints, diags);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
    return is_valid;
}
