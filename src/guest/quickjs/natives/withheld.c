/* withheld.c: gives objects the members that the real ones have and evsim does not.
 *
 * Each is one function that is both getter and setter, and knows only its place in surface.txt.
 * runtime/withheld.js says what using it does. None of this depends on the run. */
#include "guest/quickjs/engine.h"
#include "guest/script/surface.h"

static EvHost host_of(const EvJs *js)
{
    return js->sim->settings.host;
}

static JSValue use_withheld(JSContext *context, JSValueConst receiver, int count,
                            JSValueConst *values, int magic, JSValue *place)
{
    (void)magic;
    EvJs *js = ev_js_of(context);
    const char *at = ev_js_surface() + JS_VALUE_GET_INT(*place);
    EvJsMember member;
    ev_js_next_member(host_of(js), &(const char *){at}, &member);
    JSValue args[] = {ev_js_string(js, ev_js_owner_of(at)), ev_js_string(js, member.name),
                      ev_js_string(js, member.type), JS_DupValue(context, receiver),
                      count > 0 ? JS_DupValue(context, values[0]) : JS_UNDEFINED};
    return ev_js_hook(js, count > 0 ? "setWithheld" : "getWithheld", EV_COUNT(args), args);
}

static JSValue new_accessor(JSContext *context, ptrdiff_t offset)
{
    JSValue place = JS_NewInt32(context, (int32_t)offset);
    return JS_NewCFunctionData(context, use_withheld, 0, 0, 1, &place);
}

/* ---- host.complete ---- */

static JSAtom key_of(JSContext *context, EvStr name, JSValue symbols)
{
    if (name.bytes[0] != '@')
        return JS_NewAtomLen(context, name.bytes, name.size);
    JSAtom known = JS_NewAtomLen(context, name.bytes + 2, name.size - 2);
    JSValue symbol = JS_GetProperty(context, symbols, known);
    JSAtom key = JS_ValueToAtom(context, symbol);
    JS_FreeAtom(context, known);
    JS_FreeValue(context, symbol);
    return key;
}

static JSValue tag_of(EvJs *js, EvStr written)
{
    js->text.count = 0;
    for (size_t i = 0; i < written.size; i++)
        ev_append_char(&js->text, written.bytes[i] == '+' ? ' ' : written.bytes[i]);
    return ev_js_string(js, ev_buffer_str(&js->text));
}

static bool is_in_one_of(JSContext *context, JSAtom key, int count, JSValueConst *objects)
{
    while (count > 0 && JS_GetOwnProperty(context, NULL, objects[count - 1], key) <= 0)
        count--;
    return count > 0;
}

static JSValue complete(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    enum {
        OWNER,
        SHOWS,
        SYMBOLS,
        OBJECT
    };
    (void)receiver;
    EvJs *js = ev_js_of(context);
    const char *base = ev_js_surface();
    const char *next = ev_js_members(host_of(js), ev_js_text(js, args[OWNER]).bytes);
    EvJsMember member;
    for (const char *at = next; ev_js_next_member(host_of(js), &next, &member); at = next) {
        JSAtom key = key_of(context, member.name, args[SYMBOLS]);
        if (!member.is_here) {
            JS_DeleteProperty(context, args[OBJECT], key, 0);
        } else if (member.is_tag) {
            JS_DefinePropertyValue(context, args[OBJECT], key, tag_of(js, member.type),
                                   JS_PROP_CONFIGURABLE);
        } else if (!is_in_one_of(context, key, count - OBJECT, args + OBJECT)) {
            /* Copying an object must not read a member that cannot be read. */
            bool shows = ev_js_truth(js, args[SHOWS]) && member.name.bytes[0] != '@' &&
                         (ev_str_is(member.type, "function") || ev_str_is(member.type, "object"));
            JSValue accessor = new_accessor(context, at - base);
            JS_DefinePropertyGetSet(context, args[OBJECT], key, accessor,
                                    JS_DupValue(context, accessor),
                                    JS_PROP_CONFIGURABLE | (shows ? JS_PROP_ENUMERABLE : 0));
        }
        JS_FreeAtom(context, key);
    }
    return JS_UNDEFINED;
}

/* ---- What the script's text asks for ---- */

static bool is_in_path(const char *at)
{
    return ev_js_is_word_byte(*at) || *at == '.' || strncmp(at, "?.", 2) == 0;
}

/* The names, joined by dots, that the script is reading now. */
static EvStr path_in_hand(EvJs *js, const EvFile **file)
{
    EvSpan span = ev_js_here(js);
    *file = ev_place(&js->sim->world->sources, span).file;
    if (*file == NULL)
        return ev_str("");
    const char *text = (*file)->text.bytes, *start = text + (span.start - (*file)->start);
    const char *end = start;
    while (start > text && is_in_path(start - 1))
        start--;
    while (is_in_path(end))
        end++;
    return (EvStr){start, (size_t)(end - start)};
}

static bool ends_with(const char *start, const char *end, EvStr suffix)
{
    return (size_t)(end - start) >= suffix.size &&
           memcmp(end - suffix.size, suffix.bytes, suffix.size) == 0;
}

static JSValue is_asked_type(JSContext *context, JSValueConst receiver, int count,
                             JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    const EvFile *file;
    EvStr path = path_in_hand(js, &file);
    const char *start = path.bytes, *end = start + path.size;
    if (file == NULL || !ends_with(start, end, ev_js_text(js, args[0])) || *end == '(' ||
        *end == '[')
        return JS_FALSE;
    while (start > file->text.bytes && strchr(" (", start[-1]) != NULL)
        start--;
    return JS_NewBool(context, ends_with(file->text.bytes, start, ev_str("typeof")));
}

/* A package that is made for bundlers counts on them to fill this in. */
static bool asks_bundler(EvJs *js)
{
    const EvFile *file;
    return ev_str_is(path_in_hand(js, &file), "process.env.NODE_ENV") && ev_js_is_packaged(file);
}

static const char runner_advice[] =
    "this file is for a test runner, such as Jest or Vitest; call everyOrder in the test, and "
    "start it with that runner";

/* Whether the script is calling a global that only a test runner defines, or a method of one. */
static bool calls_runner(EvJs *js, const char *name)
{
    static const char *const globals[] = {"afterAll", "afterEach", "beforeAll", "beforeEach",
                                          "describe", "expect",    "it",        "jest",
                                          "test",     "vi"};
    size_t i = 0;
    while (i < EV_COUNT(globals) && strcmp(globals[i], name) != 0)
        i++;
    if (i == EV_COUNT(globals))
        return false;
    const EvFile *file;
    EvStr path = path_in_hand(js, &file);
    return ev_str_is((EvStr){path.bytes, strcspn(path.bytes, ".(")}, name) &&
           path.bytes[path.size] == '(';
}

/* ---- The global object's prototype. A browser has over a thousand globals, so each is made only
 * when a script names it. A Proxy would answer even for names that are not defined at all. ---- */

static int describe_global(JSContext *context, JSPropertyDescriptor *found, JSValueConst object,
                           JSAtom key)
{
    (void)object;
    EvJs *js = ev_js_of(context);
    JSValue value = JS_AtomToValue(context, key);
    const char *name = JS_IsString(value) ? JS_ToCString(context, value) : NULL;
    const char *at = name ? ev_js_find_member(host_of(js), "globalThis", ev_str(name)) : NULL;
    bool is_bundled = at == NULL && name && strcmp(name, "process") == 0 && asks_bundler(js);
    bool is_runners = at == NULL && name && calls_runner(js, name);
    JS_FreeCString(context, name);
    JS_FreeValue(context, value);
    if (is_runners)
        ev_sim_refuse(js->sim, ev_js_here(js), "%s", runner_advice);
    if (found != NULL && is_bundled) {
        *found = (JSPropertyDescriptor){0, JS_NewObject(context), JS_UNDEFINED, JS_UNDEFINED};
        JS_SetPropertyStr(context, found->value, "env", JS_NewObject(context));
    } else if (found != NULL && at != NULL) {
        JSValue accessor = new_accessor(context, at - ev_js_surface());
        *found = (JSPropertyDescriptor){JS_PROP_GETSET | JS_PROP_CONFIGURABLE, JS_UNDEFINED,
                                        accessor, JS_DupValue(context, accessor)};
    }
    return at != NULL || is_bundled;
}

static JSValue new_backstop(JSContext *context)
{
    static const JSClassExoticMethods methods = {.get_own_property = describe_global};
    JSRuntime *runtime = JS_GetRuntime(context);
    JSClassID id = 1;
    while (JS_IsRegisteredClass(runtime, id))
        id++;
    JS_NewClass(runtime, id, &(JSClassDef){"Object", .exotic = (JSClassExoticMethods *)&methods});
    return JS_NewObjectClass(context, (int)id);
}

/* A function that a promise calls has no caller in the script. The place where the script named it
 * says more than the start of the entry. */
static JSValue refuse_named(JSContext *context, JSValueConst receiver, int count,
                            JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    EvSpan span = ev_js_here(js);
    if (span.start <= js->scripts.items[0].file->start)
        span = (EvSpan){(uint32_t)ev_js_integer(js, args[1]), (uint32_t)ev_js_integer(js, args[2])};
    ev_sim_refuse(js->sim, span, "%s", ev_js_text(js, args[0]).bytes);
}

/* ---- Questions ---- */

static JSValue members(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    const char *at = ev_js_members(host_of(js), ev_js_text(js, args[0]).bytes);
    JSValue types = at != NULL ? JS_NewObjectProto(context, JS_NULL) : JS_UNDEFINED;
    for (EvJsMember member; ev_js_next_member(host_of(js), &at, &member);) {
        JSAtom name = JS_NewAtomLen(context, member.name.bytes, member.name.size);
        if (member.is_here)
            JS_SetProperty(context, types, name, ev_js_string(js, member.type));
        JS_FreeAtom(context, name);
    }
    return types;
}

static JSValue has_global(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    return JS_NewBool(
        context, ev_js_find_member(host_of(js), "globalThis", ev_js_text(js, args[0])) != NULL);
}

static JSValue is_builtin(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    return JS_NewBool(context, ev_js_is_builtin(host_of(js), ev_js_text(js, args[0])));
}

static JSValue class_of(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver, (void)count;
    return JS_NewInt64(context, JS_GetClassID(args[0]));
}

void ev_js_describe_host(EvJs *js, JSValue host)
{
    JSContext *context = js->context;
    const EvHostInfo *info = &ev_hosts[host_of(js)];
    const struct {
        const char *name;
        JSValue value;
    } facts[] = {
        {"isNode", JS_NewBool(context, ev_host_is_node(host_of(js)))},
        {"name", JS_NewString(context, info->name)},
        {"engine", JS_NewString(context, info->engine != EV_ENGINE_OPEN ? info->name : "")},
        {"nodeMajor", JS_NewInt32(context, info->node.usual)},
        {"filesInOneTrip", JS_NewBool(context, info->node.files_in_one_trip)},
        {"modulesTakeTrips",
         JS_NewBool(context, !ev_host_is_node(host_of(js)) || info->node.module_in_poll)},
        {"advice", JS_NewString(context, ev_js_advice(host_of(js)))},
        {"runnerAdvice", JS_NewString(context, runner_advice)},
        {"refuseNamed", JS_NewCFunction(context, refuse_named, "refuseNamed", 3)},
        {"complete", JS_NewCFunction(context, complete, "complete", 4)},
        {"members", JS_NewCFunction(context, members, "members", 1)},
        {"hasGlobal", JS_NewCFunction(context, has_global, "hasGlobal", 1)},
        {"isBuiltin", JS_NewCFunction(context, is_builtin, "isBuiltin", 1)},
        {"isAskedType", JS_NewCFunction(context, is_asked_type, "isAskedType", 1)},
        {"classOf", JS_NewCFunction(context, class_of, "classOf", 1)},
        {"backstop", new_backstop(context)},
    };
    for (size_t i = 0; i < EV_COUNT(facts); i++)
        JS_SetPropertyStr(context, host, facts[i].name, facts[i].value);
}
