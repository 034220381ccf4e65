/* surface.c: what the real host has, for runtime/unmodelled.js. It is looked up in surface.txt, and
 * so takes none of the memory that snapshots copy. */
#include "guest/quickjs/engine.h"

static const char surface[] = {
#include "guest/quickjs/surface.txt.inc"
};

/* The members of an owner on this kind of host, each after a space. Empty if it has no line. */
static EvStr members_of(EvJs *js, JSValue owner)
{
    js->path.count = 0;
    ev_appendf(&js->path, "\n%s %s ", ev_host_is_node(js->sim->settings.host) ? "node" : "browser",
               ev_js_text(js, owner).bytes);
    const char *line = strstr(surface, ev_buffer_text(&js->path));
    if (line == NULL)
        return (EvStr){0};
    line += js->path.count - 1;
    return (EvStr){line, strcspn(line, "\n")};
}

static JSValue members(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    return ev_js_string(js, members_of(js, args[0]));
}

/* Whether the script reads a member just to apply `typeof` to it. */
static JSValue is_asked_type(JSContext *context, JSValueConst receiver, int count,
                             JSValueConst *args)
{
    (void)receiver, (void)count;
    static const char keyword[] = "typeof";
    EvJs *js = ev_js_of(context);
    EvSpan span = ev_js_here(js);
    const EvFile *file = ev_place(&js->sim->world->sources, span).file;
    if (file == NULL)
        return JS_FALSE;
    const char *text = file->text.bytes, *start = text + (span.start - file->start), *end = start;
    while (start > text && (ev_js_is_word_byte(start[-1]) || strchr(".?", start[-1]) != NULL))
        start--;
    while (ev_js_is_word_byte(*end) || *end == '.' || strncmp(end, "?.", 2) == 0)
        end++;
    EvStr name = ev_js_text(js, args[0]);
    if ((size_t)(end - start) < name.size || memcmp(end - name.size, name.bytes, name.size) != 0 ||
        *end == '(' || *end == '[')
        return JS_FALSE;
    while (start > text && strchr(" (", start[-1]) != NULL)
        start--;
    return JS_NewBool(context, (size_t)(start - text) >= strlen(keyword) &&
                                   memcmp(start - strlen(keyword), keyword, strlen(keyword)) == 0);
}

/* ---- An object whose properties a hook describes. A Proxy would not do behind the global object:
 * it would answer for names that are not defined at all. ---- */

static int describe_global(JSContext *context, JSPropertyDescriptor *found, JSValueConst object,
                           JSAtom key)
{
    (void)object;
    EvJs *js = ev_js_of(context);
    JSValue holder = ev_js_hook(js, "withheldGlobal", 1, (JSValue[]){JS_AtomToValue(context, key)});
    int result = JS_IsException(holder) ? -1 : JS_GetOwnProperty(context, found, holder, key);
    JS_FreeValue(context, holder);
    return result;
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

void ev_js_describe_host(EvJs *js, JSValue host)
{
    JSContext *context = js->context;
    EvHost id = js->sim->settings.host;
    const EvHostInfo *info = &ev_hosts[id];
    const struct {
        const char *name;
        JSValue value;
    } facts[] = {
        {"isNode", JS_NewBool(context, ev_host_is_node(id))},
        {"name", JS_NewString(context, info->name)},
        {"engine", JS_NewString(context, info->engine != EV_ENGINE_OPEN ? info->name : "")},
        {"nodeMajor", JS_NewInt32(context, info->node.usual)},
        {"filesInOneTrip", JS_NewBool(context, info->node.files_in_one_trip)},
        {"members", JS_NewCFunction(context, members, "members", 1)},
        {"isAskedType", JS_NewCFunction(context, is_asked_type, "isAskedType", 1)},
        {"backstop", new_backstop(context)},
    };
    for (size_t i = 0; i < EV_COUNT(facts); i++)
        JS_SetPropertyStr(context, host, facts[i].name, facts[i].value);
}
