/* prepare.c: a session's life, and what is settled about the code before it runs. */
#include <errno.h>
#include <inttypes.h>
#include <time.h>

#include "guest/remote/remote.h"
#include "guest/remote/session.h"

enum {
    OLDEST_NODE = 20
};

static const char needs_browser[] = "a browser's script runs without `--runtime node`";

static void release(void *data)
{
    EvSession *session = data;
    ev_node_stop(session);
    for (size_t i = 0; i < session->spares.count; i++)
        ev_channel_stop(session->spares.items[i]);
    free(session->spares.items);
    free(session->compiled.items);
    ev_names_free(&session->places);
    ev_names_free(&session->paths);
    ev_names_free(&session->texts);
    ev_names_free(&session->edges);
    free(session->settings.items);
    free(session->sending.items);
    free(session->received.items);
    free(session->own_sites.items);
    free(session->sites.items);
    free(session->files.items);
    free(session->steps.items);
    free(session->calls.items);
    free(session->route.items);
    free(session->inconstancy.items);
    free(session->difference.items);
    free(session->looseness.items);
    free(session);
}

EvSession *ev_session_open(EvWorld *world, EvManner manner)
{
    EvSession *session = ev_alloc(sizeof *session);
    *session = (EvSession){.world = world, .manner = manner};
    EV_PUSH(session->sites, ev_site("", (EvSpan){0}));
    ev_session_forget(session);
    world->guest_data = session;
    world->release_guest_data = release;
    return session;
}

/* A test's file serves only to be shown, so the test can do without it. */
static bool read_script(EvSession *session, EvDiags *diags)
{
    EvWorld *world = session->world;
    EvBuffer text = {0};
    int error = ev_read_file(world->script, EV_MAX_FILE_SIZE, &text);
    const EvFile *file = ev_sources_add(&world->sources, world->script, ev_buffer_str(&text));
    free(text.items);
    ev_session_add_file(session, file);
    if (session->manner.shares_process)
        return true;
    if (error != 0)
        ev_diag_error(diags, world->script_span, "cannot read `%s`: %s", world->script,
                      error == EFBIG ? "it is larger than the limit of 16 MiB" : strerror(error));
    return error == 0 && ev_diag_check_encoding(diags, file);
}

/* The rules are those of the Node that runs the code. `node` may stand for any version. */
static bool settle_host(EvWorld *world, int major, EvDiags *diags)
{
    EvHost host;
    bool is_modelled = ev_host_of_node(major, &host);
    unsigned wanted = 0;
    for (size_t i = 0; i < world->host_count; i++)
        wanted |= 1U << world->hosts[i];
    if (!world->host_is_guessed && (wanted & (1U << host | 1U << EV_NODE)) == 0) {
        EvDiag *diag = ev_diag_error(
            diags, world->script_span, "`%s` would run on Node %d, which is the host %s, not %s",
            world->script, major, ev_host_name(host), ev_host_name(world->hosts[0]));
        ev_diag_help(diag, "%s",
                     (wanted & EV_ON_NODE) != 0 ? "put that version of Node first on PATH"
                                                : needs_browser);
        return false;
    }
    if (world->elements.count > 0) {
        ev_diag_help(ev_diag_error(diags, world->script_span,
                                   "`%s` would run on Node, which has no elements", world->script),
                     "%s", needs_browser);
        return false;
    }
    if (!is_modelled)
        ev_diag_add(diags, EV_WARNING, (EvSpan){0},
                    "evsim has no rules for Node %d, and follows those of the host %s", major,
                    ev_host_name(host));
    world->hosts[0] = host;
    world->host_count = 1;
    world->host_is_guessed = false;
    world->unfit_hosts = EV_ON_ALL & ~(1U << host);
    return true;
}

static bool find_node(EvSession *session, EvDiags *diags)
{
    EvWorld *world = session->world;
    const EvSettings settings = {.max_steps = EV_DEFAULT_MAX_STEPS};
    int major = ev_node_start(session, &settings);
    /* A version manager's `node` may need to write before it starts the real one. */
    if (major == 0 && !session->may_write) {
        session->may_write = true;
        major = ev_node_start(session, &settings);
    }
    if (major >= OLDEST_NODE)
        return settle_host(world, major, diags);
    EvDiag *diag =
        major == 0
            ? ev_diag_error(diags, world->script_span,
                            "cannot run `%s`: there is no working `node` on PATH", world->script)
            : ev_diag_error(diags, world->script_span, "cannot run `%s`: Node %d is too old",
                            world->script, major);
    ev_diag_help(diag, "install Node %d or later", OLDEST_NODE);
    return false;
}

bool ev_session_examine(EvSession *session, EvStr question, EvDiags *diags)
{
    EvWorld *world = session->world;
    ev_node_order(session, &(EvMessage){{.kind = EV_ORDER_EXAMINE, .size = (uint32_t)question.size},
                                        question.bytes});
    EvMessage reply;
    const char *failure =
        ev_node_receive(session, &(EvSettings){.max_steps = EV_DEFAULT_MAX_STEPS}, &reply);
    if (failure == NULL && reply.head.kind == EV_CALL_HELLO) {
        world->module = reply.head.a != 0;
        return true;
    }
    EvSpan span = failure == NULL ? session->sites.items[reply.head.place].span : (EvSpan){0};
    EvStr reason = failure != NULL ? ev_str(failure) : ev_message_text(&reply);
    ev_diag_error(diags, span.start != 0 ? span : world->script_span, "%.*s", EV_STR_ARG(reason));
    return false;
}

static void write_terms(EvSession *session)
{
    const EvRemoteTerms *terms = &session->terms;
    const EvFile *first = session->world->sources.files.items[0];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    ev_appendf(&session->settings,
               ",\"allowsAddons\":%d,\"showsSecrets\":%d,\"mostMemory\":%zu,\"realDate\":%" PRId64
               ",\"scenario\":",
               terms->allows_addons, terms->shows_secrets, terms->max_memory,
               (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000);
    ev_append_quoted(&session->settings,
                     first != session->files.items[0] ? first->text : ev_str(""));
}

static void write_settings(EvSession *session)
{
    const EvGuard *guard = session->world->sources.guard;
    const EvNodeVersion *version = &ev_hosts[session->world->hosts[0]].node;
    ev_appendf(&session->settings,
               "{\"filesInOneTrip\":%d,\"importsThroughPool\":%d,\"watchesFiles\":%d,\"script\":",
               version->files_in_one_trip, version->module_in_poll,
               guard != NULL && guard->is_watching);
    ev_append_quoted(&session->settings, ev_str(session->world->script));
    if (!session->manner.shares_process)
        write_terms(session);
    ev_appendf(&session->settings, "}");
}

static bool prepare(EvSession *session, EvDiags *diags)
{
    if (!read_script(session, diags) || !find_node(session, diags))
        return false;
    write_settings(session);
    return true;
}

bool ev_remote_prepare(EvWorld *world, EvRemoteTerms terms, EvDiags *diags)
{
    EvSession *session = ev_session_open(world, (EvManner){.tells_all = true, .may_be_slow = true});
    session->terms = terms;
    session->may_write = terms.allows_addons;
    return prepare(session, diags) && ev_session_examine(session, ev_str(world->script), diags);
}

bool ev_remote_prepare_test(EvWorld *world, EvDiags *diags)
{
    return prepare(ev_session_open(world, (EvManner){.shares_process = true}), diags);
}

void ev_remote_spread(EvWorld *world, int cores)
{
    EvRemoteTerms *terms = &((EvSession *)world->guest_data)->terms;
    terms->spares = (size_t)ev_max((int64_t)terms->spares, cores);
}

bool ev_remote_serves(const EvWorld *world)
{
    return world->release_guest_data == release;
}

void ev_remote_repeat(EvWorld *world, bool in_detail)
{
    EvSession *session = world->guest_data;
    session->will_repeat = true;
    session->is_in_detail = in_detail;
}

uint64_t ev_remote_runs(const EvWorld *world)
{
    return ((const EvSession *)world->guest_data)->runs;
}

void ev_remote_only_recall(EvWorld *world, bool only_recalls)
{
    ((EvSession *)world->guest_data)->only_recalls = only_recalls;
}

void ev_remote_need_closure(EvWorld *world, bool needs)
{
    ((EvSession *)world->guest_data)->needs_closure = needs;
}
