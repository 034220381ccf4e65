/* places.c: where in the user's files something is. Code of runtime/ lies nowhere. */
#include "guest/quickjs/engine.h"
#include "guest/quickjs/records/keywords.h"

enum {
    MOST_FRAMES = 64
};

/* Takes a place in the text that QuickJS compiled back to the file. */
static EvSpan span_in(const EvJsScript *script, int64_t line, int64_t column)
{
    column -= ev_js_wrapper_width(script->is_wrapped, line);
    for (size_t i = 0; i < script->additions.count; i++) {
        EvJsAddition added = script->additions.items[i];
        if (added.line == line && column > added.column)
            column = ev_max(added.column, column - added.length);
    }
    return ev_js_span_at(script->file, line, column);
}

/* V8 leaves an error's own constructors out of its stack. One that is implied lies at its brace. */
static bool is_in_constructor(const EvJs *js, EvSpan span)
{
    EvStr word = ev_span_text(&js->sim->world->sources, span);
    return ev_str_is(word, "super") || ev_str_is(word, "}");
}

static EvSpan first_span_in_stack(EvJs *js, JSValue error)
{
    JSAtom name = JS_NewAtom(js->context, "stack");
    JSPropertyDescriptor stack;
    bool has_stack =
        JS_IsError(js->context, error) && JS_GetOwnProperty(js->context, &stack, error, name) > 0;
    JS_FreeAtom(js->context, name);
    if (!has_stack)
        return (EvSpan){0};
    const char *line = JS_IsString(stack.value) ? ev_js_text(js, stack.value).bytes : "";
    JS_FreeValue(js->context, stack.value);
    JS_FreeValue(js->context, stack.getter);
    JS_FreeValue(js->context, stack.setter);
    EvSpan span = {0};
    for (size_t size; *line != 0; line += size + (line[size] != 0)) {
        size = strcspn(line, "\n");
        for (size_t i = 0; i < js->scripts.count; i++) {
            const EvJsScript *script = &js->scripts.items[i];
            int64_t number, column;
            if (ev_js_place_in_stack(script->file, (EvStr){line, size}, &number, &column))
                span = span_in(script, number, column);
        }
        if (span.start != 0 && !is_in_constructor(js, span))
            break;
    }
    return span;
}

/* Asking QuickJS takes microseconds, so the answers are kept. */
EvSpan ev_js_frame_span(EvJs *js, const EvJsFrame *frame)
{
    uintptr_t counter = ev_js_frame_counter(&js->peek, frame);
    if (counter == 0)
        return (EvSpan){0};
    EvJsKnownPlace *known = &js->places[ev_mix(0, counter) % EV_JS_KNOWN_PLACES];
    if (known->counter == counter && known->code_version == js->state->code_version)
        return known->span;
    EvJsAside aside = ev_js_step_aside(js);
    JSValue error = ev_js_frame_error(&js->peek, js->context, js->error_class, frame);
    ev_js_step_back(js, aside);
    if (JS_IsException(error)) {
        JS_FreeValue(js->context, JS_GetException(js->context));
        return (EvSpan){0};
    }
    *known = (EvJsKnownPlace){counter, js->state->code_version, first_span_in_stack(js, error)};
    JS_FreeValue(js->context, error);
    return known->span;
}

EvSpan ev_js_here(EvJs *js)
{
    if (js->import_span.start != 0)
        return js->import_span;
    const EvJsFrame *frame = *js->peek.stack;
    for (int i = 0; frame != NULL && i < MOST_FRAMES; i++, frame = frame->caller) {
        EvSpan span = ev_js_frame_span(js, frame);
        if (span.start != 0)
            return span;
    }
    return ev_running_site(js->sim->loop).span;
}

static EvSite site_from(EvJs *js, JSValue facts)
{
    JSValue name = JS_GetPropertyUint32(js->context, facts, 0);
    JSValue path = JS_GetPropertyUint32(js->context, facts, 1);
    int32_t line = ev_js_integer(js, JS_GetPropertyUint32(js->context, facts, 2));
    int32_t column = ev_js_integer(js, JS_GetPropertyUint32(js->context, facts, 3));
    EvSite site = {0};
    const char *wanted = ev_js_name(js, path);
    for (size_t i = 0; i < js->scripts.count; i++) {
        const EvJsScript *script = &js->scripts.items[i];
        if (strcmp(script->file->path, wanted) == 0)
            site = ev_site(ev_js_name(js, name), span_in(script, line, column));
    }
    JS_FreeValue(js->context, name);
    JS_FreeValue(js->context, path);
    return site;
}

/* What the hook `locate` knows of a function, or undefined. */
static JSValue facts_of(EvJs *js, JSValue function)
{
    if (!JS_IsFunction(js->context, function))
        return JS_UNDEFINED;
    EvJsAside aside = ev_js_step_aside(js);
    /* On a full stack the hook throws, and its error would list every frame. */
    EvJsFrame *innermost = *js->peek.stack;
    *js->peek.stack = NULL;
    JSValue facts = ev_js_hook(js, "locate", 1, (JSValue[]){JS_DupValue(js->context, function)});
    *js->peek.stack = innermost;
    ev_js_step_back(js, aside);
    if (!JS_IsException(facts))
        return facts;
    JS_FreeValue(js->context, JS_GetException(js->context));
    return JS_UNDEFINED;
}

EvSite ev_js_function_site(EvJs *js, JSValue function)
{
    JSValue facts = facts_of(js, function);
    EvSite site = JS_IsUndefined(facts) ? (EvSite){0} : site_from(js, facts);
    JS_FreeValue(js->context, facts);
    return site;
}

const char *ev_js_function_name(EvJs *js, JSValue function)
{
    JSValue facts = facts_of(js, function);
    if (JS_IsUndefined(facts))
        return "";
    JSValue value = JS_GetPropertyUint32(js->context, facts, 0);
    const char *name = ev_js_name(js, value);
    JS_FreeValue(js->context, value);
    JS_FreeValue(js->context, facts);
    return name;
}

bool ev_js_is_in_for_await(const EvJs *js, EvSpan span)
{
    EvPlace place = ev_place(&js->sim->world->sources, span);
    for (size_t i = 0; i < js->scripts.count; i++) {
        const EvJsScript *script = &js->scripts.items[i];
        for (size_t k = 0; script->file == place.file && k < script->additions.count; k++) {
            EvJsAddition added = script->additions.items[k];
            if (added.line == (int32_t)place.line &&
                ev_js_span_at(place.file, added.line, added.column).start == span.start)
                return true;
        }
    }
    return false;
}

/* QuickJS notes a place only in errors. Another value has one if a single `throw` spells it out, or
 * if none does and a single one computes its operand. */
static EvSpan span_of_throw(const EvJs *js, EvStr value)
{
    EvSpan found = {0};
    size_t count = 0;
    for (int is_literal = 1; is_literal >= 0 && count == 0; is_literal--) {
        for (size_t i = 0; i < js->scripts.count; i++)
            count += ev_js_throws_of(js->scripts.items[i].file, value, is_literal, &found);
    }
    return count == 1 ? found : (EvSpan){0};
}

EvSpan ev_js_thrown_span(EvJs *js, JSValue thrown)
{
    if (JS_IsError(js->context, thrown)) {
        EvSpan made = first_span_in_stack(js, thrown);
        const EvFile *file = ev_place(&js->sim->world->sources, made).file;
        return file != NULL ? ev_js_throw_of(file, made) : made;
    }
    if (JS_IsSymbol(thrown))
        return (EvSpan){0};
    return span_of_throw(js, ev_str(JS_IsObject(thrown) ? "{" : ev_js_text(js, thrown).bytes));
}
