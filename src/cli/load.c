/* From a path on the command line to a scenario that is ready to run. */
#include <errno.h>

#include "cli/cli.h"
#include "guest/evl/vm/vm.h"
#include "guest/quickjs/js.h"
#include "guest/realm/realm.h"
#include "guest/remote/remote.h"

static bool is_typescript(const char *path)
{
    return ev_ends_with(path, ".ts") || ev_ends_with(path, ".mts") || ev_ends_with(path, ".cts") ||
           ev_ends_with(path, ".tsx") || ev_ends_with(path, ".jsx");
}

static bool runs_on_node(const EvOptions *options)
{
#ifdef __EMSCRIPTEN__
    return options->runtime != EV_RUNTIME_QUICKJS;
#else
    /* The code really runs, so the native program never picks Node unasked. */
    return options->runtime == EV_RUNTIME_NODE;
#endif
}

static EvRemoteTerms terms_of(const EvOptions *options)
{
    /* These two show or compare what the program itself prints. */
    bool shows_secrets =
        options->command->run == ev_command_run || options->command->run == ev_command_match;
    return (EvRemoteTerms){options->allows_addons, shows_secrets, options->max_memory, 2};
}

static void prepare_script(const EvOptions *options, EvWorld *world, EvDiags *diags)
{
#ifdef __EMSCRIPTEN__
    if (options->runtime == EV_RUNTIME_USUAL && !is_typescript(world->script) &&
        ev_realm_suits(world)) {
        ev_realm_prepare(world, diags);
        return;
    }
#endif
    if (runs_on_node(options)) {
        ev_remote_prepare(world, terms_of(options), diags);
    } else if (is_typescript(world->script)) {
        ev_diag_help(ev_diag_error(diags, world->script_span,
                                   "cannot run `%s`: QuickJS runs only plain JavaScript",
                                   world->script),
                     "add `--runtime node`, or call everyOrder from the test runner that you use");
    } else {
        ev_js_prepare(world, diags);
    }
}

static EvGuestOpener *opener_of(const EvWorld *world)
{
#ifdef __EMSCRIPTEN__
    if (ev_realm_serves(world))
        return ev_realm_open;
#endif
    return world->script == NULL     ? ev_vm_open
           : ev_remote_serves(world) ? ev_remote_open
                                     : ev_js_open;
}

static EvScenario *compile_file(const EvOptions *options, const char *path, EvDiags *diags,
                                EvBuffer *messages)
{
    EvBuffer text = {0};
    int error = ev_read_file(path, EV_MAX_FILE_SIZE, &text);
    EvScenario *scenario = NULL;
    if (error == 0) {
        scenario = ev_scenario_compile(strcmp(path, "-") == 0 ? "<stdin>" : path,
                                       ev_buffer_str(&text), &options->overrides, diags);
    } else {
        ev_appendf(messages, "evsim: error: cannot read ");
        ev_append_visible(messages, ev_str(path));
        ev_appendf(messages, ": %s\n",
                   error == EFBIG ? "it is larger than the limit of 16 MiB" : strerror(error));
    }
    free(text.items);
    return scenario;
}

EvScenario *ev_load_quietly(const EvOptions *options, const char *path, bool colour,
                            EvBuffer *messages)
{
    EvDiags diags = {0};
    EvScenario *scenario = ev_js_is_script(path) || is_typescript(path)
                               ? ev_scenario_for_script(path, &options->overrides)
                               : compile_file(options, path, &diags, messages);
    if (scenario == NULL)
        return NULL;
    if (diags.errors == 0 && scenario->world.script != NULL)
        prepare_script(options, &scenario->world, &diags);
    if (diags.errors == 0 && options->overrides.has_late &&
        opener_of(&scenario->world) != ev_remote_open)
        ev_diag_help(ev_diag_error(&diags, (EvSpan){0}, "--late is for a script on real Node"),
                     scenario->world.script != NULL
                         ? "add `--runtime node`, or give each request a window in a `network` line"
                         : "give each request a window, such as `fetch(0ms..800ms)`");
    ev_diags_render(&diags, &scenario->world.sources, colour, messages);
    if (diags.errors > 0) {
        ev_scenario_free(scenario);
        scenario = NULL;
    }
    ev_diags_free(&diags);
    return scenario;
}

EvScenario *ev_load(const EvOptions *options, const char *path)
{
    EvBuffer messages = {0};
    EvScenario *scenario = ev_load_quietly(options, path, ev_wants_colour(stderr), &messages);
    ev_flush_buffer(&messages, stderr);
    return scenario;
}

EvSettings ev_settings(const EvOptions *options, EvScenario *scenario, EvHost host)
{
    return (EvSettings){.world = &scenario->world,
                        .open_guest = opener_of(&scenario->world),
                        .host = host,
                        .jitter = scenario->world.jitter,
                        .faults = scenario->world.faults,
                        .max_steps = options->max_steps,
                        .max_memory = options->max_memory,
                        .deadline = options->deadline,
                        .is_interrupted = ev_is_interrupted};
}
