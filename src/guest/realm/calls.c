/* calls.c: serves the functions of runtime/host.d.ts. Most are those that QuickJS has too. */
#include "guest/realm/guest.h"

typedef struct {
    EvJsCall call;
    EvRealm *realm;
    uint32_t first, number; /* Of its first VALUE, and of its HOST. */
    bool has_given;
} Call;

/* ---- EvJsAccess ---- */

static EvRealm *realm_of(EvJsCall *call)
{
    return ((Call *)call)->realm;
}

/* One that was left out is undefined. */
static EvMessage argument(EvJsCall *base, int at)
{
    const Call *call = (Call *)base;
    uint32_t number = call->first + (uint32_t)at;
    return number < call->number ? *ev_realm_message(call->realm, number) : (EvMessage){0};
}

static bool is_of_kind(EvJsCall *call, int at, EvRealmValue kind)
{
    return argument(call, at).head.id % EV_REALM_VALUE_KINDS == kind;
}

static EvSpan here(EvJsCall *base)
{
    const Call *call = (Call *)base;
    uint32_t place = ev_realm_message(call->realm, call->number)->head.place;
    EvSpan span = call->realm->session->sites.items[place].span;
    return span.start != 0 ? span : ev_running_site(base->sim->loop).span;
}

static double number(EvJsCall *call, int at)
{
    return argument(call, at).head.a;
}

static bool truth(EvJsCall *call, int at)
{
    return argument(call, at).head.b != 0;
}

static bool is_null(EvJsCall *call, int at)
{
    return is_of_kind(call, at, EV_REALM_NULL);
}

static EvStr text(EvJsCall *call, int at)
{
    EvMessage message = argument(call, at);
    return ev_message_text(&message);
}

static const char *name(EvJsCall *call, int at)
{
    return text(call, at).bytes;
}

static void *cell(EvJsCall *call, int at, unsigned kind)
{
    const EvRealmRun *run = ev_realm(call->sim->loop);
    uint32_t place = (uint32_t)ev_js_integer_at(call, at);
    EvCell *found = is_of_kind(call, at, EV_REALM_CELL) && place < run->cell_count
                        ? ev_word_cell(run->cells->items[place])
                        : NULL;
    if (found == NULL || found->kind != kind)
        ev_sim_refuse(call->sim, here(call), "the script has damaged an object of the host");
    return found;
}

static EvHandle hold(EvJsCall *base, int at, int shown, bool is_used_once)
{
    (void)is_used_once;
    const Call *call = (Call *)base;
    uint32_t value = call->first + (uint32_t)at, other = call->first + (uint32_t)shown;
    if (value >= call->number)
        return 0;
    return ev_realm_hold(value, shown > at && other < call->number ? other : value);
}

static bool is_held(EvJsCall *call, EvHandle handle)
{
    (void)call, (void)handle;
    return true;
}

static void release(EvJsCall *call, EvHandle handle)
{
    (void)call, (void)handle;
}

static void keep_event(EvJsCall *call, EvEvent *event, int at)
{
    event->wrapper = hold(call, at, EV_JS_NOT_SHOWN, false);
}

static bool work_ahead(void *context, EvHandle callback)
{
    EvRealm *realm = realm_of(context);
    EvJsDatum work = {EV_JS_HELD, .held = callback};
    uint32_t end = ev_realm_hook(realm, "workAhead", &work, 1);
    return ev_realm_message(realm, end - 1)->head.b != 0;
}

static void give(EvJsCall *call, EvJsDatum result)
{
    realm_of(call)->json.count = 0;
    ev_realm_write(realm_of(call), result);
    ((Call *)call)->has_given = true;
}

/* ---- The calls that only this guest has ---- */

EV_JS_SHARED(write_text)
{
    EvRealmRun *run = ev_realm(loop);
    EvSpan span = here(call);
    EvBuffer *all = &realm_of(call)->project.text;
    all->count = 0;
    ev_append(all, ev_text_str(run->line));
    ev_append(all, text(call, 0));
    run->line = NULL;
    EvStr rest = ev_buffer_str(all);
    ev_sim_count(call->sim, 1 + rest.size / 1024, &span);
    while (memchr(rest.bytes, '\n', rest.size) != NULL) {
        size_t size = (size_t)((const char *)memchr(rest.bytes, '\n', rest.size) - rest.bytes);
        ev_log(loop, (EvStr){rest.bytes, size}, span);
        rest = (EvStr){rest.bytes + size + 1, rest.size - size - 1};
    }
    if (rest.size > 0)
        run->line = ev_text_new(&call->sim->heap, rest);
}

EV_JS_SHARED(set_failure)
{
    EvRealmRun *run = ev_realm(loop);
    run->failure =
        is_of_kind(call, 0, EV_REALM_STRING) ? ev_text_new(&call->sim->heap, text(call, 0)) : NULL;
    run->failure_span = ev_js_span_from(call, 1);
}

static EvThrown thrown_in(EvJsCall *call)
{
    return (EvThrown){hold(call, 0, EV_JS_NOT_SHOWN, false), here(call)};
}

EV_JS_SHARED(report)
{
    ev_report_uncaught(loop, thrown_in(call));
}

EV_JS_SHARED(module_failed)
{
    ev_module_failed(loop, thrown_in(call));
}

EV_JS_SHARED(set_module_waits)
{
    ev_set_module_waits(loop, truth(call, 0));
}

EV_JS_SHARED(note_rejection)
{
    EvThrown reason = thrown_in(call);
    give(call, EV_JS_CELL_OF(ev_rejection(loop, hold(call, 1, EV_JS_NOT_SHOWN, false), reason.value,
                                          reason.span)));
}

EV_JS_SHARED(note_handled)
{
    ev_rejection_handled(loop, cell(call, 0, EV_CELL_TASK));
}

EV_JS_SHARED(run_job)
{
    ev_run_job(loop, (EvJob)ev_js_integer_at(call, 0));
}

EV_JS_SHARED(set_context)
{
    ev_set_context(loop, (uint8_t)ev_js_integer_at(call, 0));
}

EV_JS_SHARED(assume_deep_stack)
{
    ev_sim_take(call->sim, EV_TOOK_DEEP_STACK, here(call));
}

EV_JS_SHARED(work)
{
    ev_clock_work(call->sim, (int64_t)ev_js_integer_at(call, 0) * 1000, here(call));
}

/* Its steps were counted as it came. */
EV_JS_SHARED(check_in)
{
}

/* The name that messages give a file, and its text. */
EV_JS_SHARED(read_source)
{
    EvSession *session = realm_of(call)->session;
    const EvFile *file = ev_js_source(call->project, call->sim, here(call), name(call, 0));
    if (ev_names_find(&session->paths, ev_str(file->path)) == EV_NO_NAME)
        ev_session_add_file(session, file);
    EvJsDatum pair[] = {EV_JS_STRING_OF(ev_str(file->path)), EV_JS_STRING_OF(file->text)};
    give(call, EV_JS_ALL_OF(EV_JS_ARRAY, pair));
}

static const EvJsShared own_calls[] = {
    {"write", 1, write_text},
    {"setFailure", 3, set_failure},
    {"report", 1, report},
    {"moduleFailed", 1, module_failed},
    {"setModuleWaits", 1, set_module_waits},
    {"noteRejection", 2, note_rejection},
    {"noteHandled", 1, note_handled},
    {"runJob", 1, run_job},
    {"setContext", 1, set_context},
    {"assumeDeepStack", 0, assume_deep_stack},
    {"work", 1, work},
    {"checkIn", 0, check_in},
    {"readSource", 1, read_source},
    {0},
};

/* ---- Serving ---- */

static const EvJsShared *const tables[] = {own_calls, ev_js_world_calls, ev_js_task_calls,
                                           ev_js_event_calls, ev_js_file_calls};

void ev_realm_list_calls(EvBuffer *json)
{
    const char *before = "[";
    for (size_t i = 0; i < EV_COUNT(tables); i++) {
        for (const EvJsShared *row = tables[i]; row->name != NULL; row++, before = ",")
            ev_appendf(json, "%s\"%s\"", before, row->name);
    }
    ev_appendf(json, "]");
}

static const EvJsShared *find_call(EvStr wanted)
{
    for (size_t i = 0; i < EV_COUNT(tables); i++) {
        for (const EvJsShared *row = tables[i]; row->name != NULL; row++) {
            if (row->name[0] == wanted.bytes[0] && ev_str_is(wanted, row->name))
                return row;
        }
    }
    return NULL;
}

void ev_realm_serve(EvRealm *realm, uint32_t first, uint32_t last)
{
    static const EvJsAccess access = {here, number,  truth,   is_null,    text,       name, cell,
                                      hold, is_held, release, keep_event, work_ahead, give};
    Call call = {{&access, realm->sim, &realm->project}, realm, first, last, false};
    const EvJsShared *found = find_call(ev_message_text(ev_realm_message(realm, last)));
    if (found == NULL)
        ev_sim_refuse(realm->sim, here(&call.call), "the script has damaged the host");
    found->run(&call.call, realm->sim->loop);
    if (!call.has_given)
        give(&call.call, (EvJsDatum){0});
    ev_realm_order(realm, EV_ORDER_ANSWER, 0);
}
