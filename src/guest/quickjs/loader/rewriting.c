/* rewriting.c: has runtime/async-loops.js rewrite the `for await` loops of a script.
 *
 * It gets a QuickJS of its own, so the parser is in no snapshot, and no script can disturb it. */
#include "guest/quickjs/loader/modules.h"

EvSpan ev_js_first_async_loop(const EvFile *file)
{
    for (const char *at = file->text.bytes; (at = strstr(at, "for")) != NULL;) {
        uint32_t start = file->start + (uint32_t)(at - file->text.bytes);
        at += strlen("for");
        at += strspn(at, " \t\n");
        if (strncmp(at, "await", strlen("await")) == 0 ||
            (*at == '/' && strstr(at, "await") != NULL))
            return (EvSpan){start, start + (uint32_t)strlen("for")};
    }
    return (EvSpan){0};
}

static const char *text_of_unit(const char *name)
{
    return ev_js_find_unit(name, &(size_t){0})->text;
}

static JSValue load_rewriter(JSContext *context)
{
    EvBuffer code = {0};
    ev_appendf(&code,
               "const load = (unit, module = {}) => (unit(module, () => acorn), module.exports);"
               "const acorn = load((module) => {%s\n});"
               "load((module, require) => {%s\n}).rewrite",
               text_of_unit("lib-acorn"), text_of_unit("async-loops"));
    EV_PUSH(code, '\0');
    JSValue rewrite = JS_Eval(context, code.items, code.count - 1, "", JS_EVAL_TYPE_GLOBAL);
    free(code.items);
    return rewrite;
}

/* -1 past the end of the list. */
static int32_t number_at(JSContext *context, JSValue list, uint32_t index)
{
    JSValue item = JS_GetPropertyUint32(context, list, index);
    int32_t number = -1;
    if (JS_IsNumber(item))
        JS_ToInt32(context, &number, item);
    return number;
}

static void keep(JSContext *context, JSValue found, EvJsScript *script)
{
    JSValue text = JS_GetPropertyUint32(context, found, 0);
    size_t size;
    const char *bytes = JS_ToCStringLen(context, &size, text);
    if (bytes != NULL)
        ev_append(&script->rewritten, (EvStr){bytes, size});
    JS_FreeCString(context, bytes);
    JS_FreeValue(context, text);
    for (uint32_t i = 1; number_at(context, found, i) >= 0; i += 3) {
        EV_PUSH(script->additions,
                (EvJsAddition){number_at(context, found, i), number_at(context, found, i + 1),
                               number_at(context, found, i + 2)});
    }
}

void ev_js_rewrite_loops(EvJsScript *script)
{
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = JS_NewContext(runtime);
    JSValue rewrite = load_rewriter(context);
    JSValue source = JS_NewStringLen(context, script->file->text.bytes, script->file->text.size);
    JSValue found = JS_Call(context, rewrite, JS_UNDEFINED, 1, &source);
    if (!JS_IsException(found))
        keep(context, found, script);
    JS_FreeValue(context, found);
    JS_FreeValue(context, source);
    JS_FreeValue(context, rewrite);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
}
