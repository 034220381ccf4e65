/* guest.c: the calls that the host makes on the realm. Its microtasks are real ones: they wait
 * while callbacks and ticks are called, because JavaScript keeps the thread until it is told to
 * drain. */
#include "guest/realm/guest.h"

#include "guest/realm/realm.h"
#include "guest/script/hints.h"

enum {
    DESCRIBED_BYTES = 2000,
    /* No cells, and no handles of values.c. */
    MAIN_SCRIPT = 2,
    WAS_TOLD = 4 /* As an event's `wrapper`: JavaScript has made its object. */
};

void ev_realm_order(EvRealm *realm, EvOrderKind kind, double b)
{
    EvSession *session = realm->session;
    EvRealmRun *run = ev_realm(realm->sim->loop);
    /* Steps are told apart by their headers, so the text's number is put there. */
    uint32_t number = ev_names_add(&session->texts, ev_buffer_str(&realm->json));
    EvStr text = session->texts.list.items[number];
    EvMessage order = {{.kind = (uint16_t)kind, .id = number, .size = (uint32_t)text.size, .b = b},
                       text.bytes};
    run->step = ev_session_step(session, realm->sim, run->step, order);
    run->next_call = session->steps.items[run->step].first_call;
}

static EvSite site_of(const EvRealm *realm, uint32_t number)
{
    return realm->session->sites.items[ev_realm_message(realm, number)->head.place];
}

static uint32_t serve_to_end(EvRealm *realm)
{
    EvRealmRun *run = ev_realm(realm->sim->loop);
    realm->depth++;
    for (;;) {
        uint32_t first = run->next_call, number = first;
        while (ev_realm_message(realm, number)->head.kind == EV_CALL_VALUE)
            number++;
        run->next_call = number + 1;
        EvWireHeader call = ev_realm_message(realm, number)->head;
        EvSite site = site_of(realm, number);
        if (call.kind == EV_CALL_NOTE) {
            ev_notes_take(&realm->notes, &call,
                          realm->host_job.name != NULL && call.id != 0 ? realm->host_job : site);
            continue;
        }
        if (call.kind == EV_CALL_REFUSE)
            ev_sim_refuse(realm->sim, site.span, "%.*s",
                          EV_STR_ARG(ev_message_text(ev_realm_message(realm, number))));
        ev_notes_mark(&realm->notes);
        run->waiting_calls = (uint32_t)call.b;
        ev_sim_count(realm->sim, (uint64_t)call.a, &site.span);
        if (call.kind != EV_CALL_HOST) {
            realm->depth--;
            return number;
        }
        ev_realm_serve(realm, first, number);
    }
}

uint32_t ev_realm_hook(EvRealm *realm, const char *name, const EvJsDatum *values, size_t count)
{
    EvLoop *loop = realm->sim->loop;
    realm->json.count = 0;
    ev_appendf(&realm->json, "[\"%s\"", name);
    for (size_t i = 0; i < count; i++) {
        ev_append(&realm->json, ev_str(","));
        ev_realm_write(realm, values[i]);
    }
    ev_append(&realm->json, ev_str("]"));
    ((EvRealmRun *)ev_realm(loop))->needs_drain = true;
    ev_realm_order(realm, EV_ORDER_CALL, realm->depth == 0 ? 1 + ev_context(loop) : 0);
    return serve_to_end(realm);
}

/* ---- Starting ---- */

static EvHandle start(EvGuest *guest, EvLoop *loop)
{
    EvRealm *realm = (EvRealm *)guest;
    EvSim *sim = realm->sim;
    ev_set_realm(loop, ev_heap_new(&sim->heap, EV_TIMELESS_SHAPE(EvRealmRun, EV_CELL_GUEST,
                                                                 offsetof(EvRealmRun, failure_span),
                                                                 sizeof(EvRealmRun))));
    ev_notes_start(&realm->notes, sim);
    if (realm->project.entry == NULL)
        ev_js_open_project(&realm->project, sim);
    ev_session_begin(realm->session, sim);
    return MAIN_SCRIPT;
}

static uint32_t run_main(EvRealm *realm)
{
    EvHost host = realm->sim->settings.host;
    const EvHostInfo *info = &ev_hosts[host];
    bool is_node = ev_host_is_node(host);
    EvJsFormat format =
        ev_js_entry_format(realm->sim->world, realm->session->files.items[0], is_node);
    EvJsDatum facts[] = {
        ev_js_member("isNode", EV_JS_BOOLEAN_OF(is_node)),
        ev_js_member("name", EV_JS_STRING_OF(ev_str(info->name))),
        ev_js_member("engine",
                     EV_JS_STRING_OF(ev_str(info->engine != EV_ENGINE_OPEN ? info->name : ""))),
        ev_js_member("nodeMajor", EV_JS_NUMBER_OF(info->node.usual)),
        ev_js_member("filesInOneTrip", EV_JS_BOOLEAN_OF(info->node.files_in_one_trip)),
        ev_js_member("format", EV_JS_NUMBER_OF(format)),
        ev_js_member("takesNotes", EV_JS_BOOLEAN_OF(realm->notes.reader != NULL)),
    };
    EvJsDatum all = EV_JS_ALL_OF(EV_JS_OBJECT, facts);
    return ev_realm_hook(realm, "main", &all, 1);
}

/* ---- Calls ---- */

static uint32_t call_with_event(EvRealm *realm, EvJsDatum callback, EvEvent *event)
{
    unsigned depth = 0;
    for (const EvEvent *outer = event->outer; outer != NULL; outer = outer->outer)
        depth++;
    EvJsDatum values[2 + EV_JS_EVENT_FACTS] = {callback, EV_JS_NUMBER_OF(depth)};
    if (event->wrapper == WAS_TOLD)
        return ev_realm_hook(realm, "callWithEvent", values, 2);
    if (event->wrapper != 0)
        return ev_realm_hook(realm, "call",
                             (EvJsDatum[]){callback, {EV_JS_HELD, .held = event->wrapper}}, 2);
    event->wrapper = WAS_TOLD;
    ev_js_event_facts(realm->sim->world, event, values + 2);
    return ev_realm_hook(realm, "callWithEvent", values, EV_COUNT(values));
}

static uint32_t call_back(EvRealm *realm, EvLoop *loop, EvHandle handle, EvArg arg)
{
    EvJsDatum values[2] = {{EV_JS_HELD, .held = handle}};
    if (arg.kind == EV_ARG_EVENT)
        return call_with_event(realm, values[0], arg.event);
    if (arg.kind == EV_ARG_NUMBER)
        values[1] = EV_JS_NUMBER_OF(arg.number);
    else if (arg.kind == EV_ARG_HANDLE)
        values[1] = (EvJsDatum){EV_JS_HELD, .held = arg.handle};
    /* runtime/web/frames.js gives the callback a parameter only if the time can be seen. */
    else if (arg.kind == EV_ARG_TIME && ev_realm_message(realm, ev_realm_held(handle))->head.a != 0)
        values[1] = EV_JS_NUMBER_OF(ev_clock_pin(realm->sim, arg.time, ev_running_site(loop).span));
    return ev_realm_hook(realm, "call", values, EV_COUNT(values));
}

static EvThrown call(EvGuest *guest, EvLoop *loop, EvHandle handle, EvArg arg)
{
    EvRealm *realm = (EvRealm *)guest;
    uint32_t end = handle == MAIN_SCRIPT ? run_main(realm) : call_back(realm, loop, handle, arg);
    if (ev_realm_message(realm, end)->head.kind != EV_CALL_THREW)
        return (EvThrown){0};
    EvSpan span = site_of(realm, end).span;
    return (EvThrown){ev_realm_hold(end - 1, end - 1),
                      span.start != 0 ? span : ev_running_site(loop).span};
}

static void run_microtasks(EvGuest *guest, EvLoop *loop)
{
    EvRealm *realm = (EvRealm *)guest;
    EvRealmRun *run = ev_realm(loop);
    if (!run->needs_drain)
        return;
    if (realm->depth > 0)
        ev_sim_refuse(realm->sim, ev_running_site(loop).span,
                      "microtasks cannot be run from within a callback here");
    uint8_t context = ev_context(loop);
    realm->json.count = 0;
    ev_realm_order(realm, EV_ORDER_DRAIN, 1 + context);
    serve_to_end(realm);
    run->needs_drain = false;
    ev_set_context(loop, context);
    ev_notes_release(&realm->notes);
}

static void queue_job(EvGuest *guest, EvLoop *loop, EvJob job, EvSite site)
{
    (void)loop;
    EvRealm *realm = (EvRealm *)guest;
    realm->host_job = site;
    ev_realm_hook(realm, "queueJob",
                  (EvJsDatum[]){EV_JS_NUMBER_OF(job), EV_JS_STRING_OF(ev_str(site.name))}, 2);
    realm->host_job = (EvSite){0};
}

static bool is_awaiting(EvGuest *guest, EvLoop *loop)
{
    (void)guest;
    const EvRealmRun *run = ev_realm(loop);
    return run != NULL && run->waiting_calls > 0;
}

static EvSite locate(EvGuest *guest, EvHandle handle)
{
    const EvRealm *realm = (EvRealm *)guest;
    if (handle == MAIN_SCRIPT) {
        uint32_t first = realm->session->files.items[0]->start;
        return ev_site("main script", (EvSpan){first, first});
    }
    EvSite site = site_of(realm, ev_realm_shown(handle));
    return site.span.start != 0 ? site : (EvSite){0};
}

static void describe(EvGuest *guest, EvHandle handle, EvBuffer *text)
{
    EvRealm *realm = (EvRealm *)guest;
    uint32_t end = ev_realm_hook(realm, "describe", &(EvJsDatum){EV_JS_HELD, .held = handle}, 1);
    ev_append(text,
              ev_str_clip(ev_message_text(ev_realm_message(realm, end - 1)), DESCRIBED_BYTES));
}

/* JavaScript may be deep in the script's code, and leaves it as soon as it gets no answer. */
static void unwind(EvGuest *guest)
{
    EvRealm *realm = (EvRealm *)guest;
    realm->depth = 0;
    realm->host_job = (EvSite){0};
    realm->session->live = EV_NO_STEP;
}

static void finish(EvGuest *guest, EvLoop *loop)
{
    (void)guest;
    EvRealmRun *run = ev_realm(loop);
    if (run == NULL)
        return;
    if (run->line != NULL)
        ev_log(loop, ev_text_str(run->line), (EvSpan){0});
    if (run->failure != NULL)
        ev_fail_at_end(loop, run->failure_span, ev_text_str(run->failure));
}

static void close_guest(EvGuest *guest)
{
    EvRealm *realm = (EvRealm *)guest;
    ev_js_close_project(&realm->project);
    ev_notes_free(&realm->notes);
    free(realm->json.items);
    free(realm);
}

static const EvGuestType type = {
    .start = start,
    .call = call,
    .run_microtasks = run_microtasks,
    .queue_job = queue_job,
    .is_awaiting = is_awaiting,
    .locate = locate,
    .describe = describe,
    .close = close_guest,
    .unwind = unwind,
    .finish = finish,
};

EvGuest *ev_realm_open(EvSim *sim)
{
    EvRealm *realm = ev_alloc(sizeof *realm);
    realm->sim = sim;
    realm->session = sim->world->guest_data;
    realm->guest = (EvGuest){&type, {.is_costly = true, .has_document = true}};
    return &realm->guest;
}
