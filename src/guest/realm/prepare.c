/* prepare.c: what is settled about a script before it runs in the realm. */
#include "guest/realm/channel.h"
#include "guest/realm/guest.h"
#include "guest/realm/realm.h"
#include "guest/remote/remote.h"
#include "guest/script/hints.h"

bool ev_realm_suits(const EvWorld *world)
{
    if (!ev_channel_has_node())
        return true;
    if (!world->host_is_guessed) {
        size_t browsers = 0;
        while (browsers < world->host_count && !ev_host_is_node(world->hosts[browsers]))
            browsers++;
        return browsers == world->host_count;
    }
    EvSources sources = {0};
    EvDiags ignored = {0};
    const EvFile *file = ev_js_read_file(&sources, world->script, (EvSpan){0}, &ignored);
    unsigned hints = file != NULL ? ev_js_hints(file) : 0;
    ev_diags_free(&ignored);
    ev_sources_free(&sources);
    return world->elements.count > 0 ||
           (hints & (EV_JS_HINT_BROWSER | EV_JS_HINT_NODE)) == EV_JS_HINT_BROWSER;
}

/* The nearest package.json, which may say that the script is a module. */
static void write_package(EvBuffer *json, const EvWorld *world)
{
    EvBuffer name = {0}, text = {0};
    char *real = realpath(world->script, NULL);
    if (real != NULL && ev_js_find_above(real, "package.json", &name)) {
        ev_append(&name, ev_str("/package.json"));
        ev_guard_note(world->sources.guard, ev_buffer_text(&name));
        ev_read_file(ev_buffer_text(&name), EV_MAX_FILE_SIZE, &text);
    }
    ev_appendf(json, ",\"manifest\":");
    ev_append_quoted(json, ev_buffer_str(&text));
    free(real);
    free(name.items);
    free(text.items);
}

static void write_question(EvBuffer *json, const EvWorld *world, const EvFile *file)
{
    static const char *const formats[] = {
        [EV_JS_CLASSIC] = "script", [EV_JS_COMMON] = "commonjs", [EV_JS_MODULE] = "module"};
    ev_appendf(json, "{\"format\":\"%s\",\"mayBeModule\":%d,\"path\":",
               formats[ev_js_entry_format(world, file, ev_host_is_node(world->hosts[0]))],
               !ev_ends_with(file->path, ".cjs"));
    ev_append_quoted(json, ev_str(file->path));
    ev_appendf(json, ",\"text\":");
    ev_append_quoted(json, file->text);
    write_package(json, world);
    ev_appendf(json, ",\"calls\":");
    ev_realm_list_calls(json);
    ev_appendf(json, "}");
}

bool ev_realm_prepare(EvWorld *world, EvDiags *diags)
{
    const EvFile *file = ev_js_read_file(&world->sources, world->script, world->script_span, diags);
    if (file == NULL)
        return false;
    ev_js_settle_host(world, file, ev_js_hints(file));
    world->module |= ev_ends_with(file->path, ".mjs");
    EvSession *session = ev_session_open(
        world, (EvManner){.shares_process = true, .tells_all = true, .is_realm = true});
    session->channel = ev_channel_to_realm();
    EV_PUSH(session->own_sites, 0);
    if (session->channel == NULL) {
        ev_diag_error(diags, world->script_span, "cannot run `%s`: this evsim has no realm for it",
                      world->script);
        return false;
    }
    ev_session_add_file(session, file);
    EvBuffer question = {0};
    write_question(&question, world, file);
    bool is_valid = ev_session_examine(session, ev_buffer_str(&question), diags);
    free(question.items);
    return is_valid;
}

bool ev_realm_serves(const EvWorld *world)
{
    return ev_remote_serves(world) && ((const EvSession *)world->guest_data)->manner.is_realm;
}
