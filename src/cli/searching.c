/* What the commands that search have in common. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "guest/remote/remote.h"

static void show_progress(const EvSearchSettings *settings, uint64_t states, uint64_t runs)
{
    double seconds = ev_wall_seconds() - settings->began;
    if (seconds < 1)
        return;
    EvBuffer line = {0};
    ev_appendf(&line, "\r\033[K");
    if (states > 0 || runs > 0) {
        if (settings->is_refining)
            ev_appendf(&line, "trying a stall of %" PRId64 " ms: ", settings->run.jitter);
        else
            ev_appendf(&line, "searching: ");
        ev_say_many(&line, states > 0 ? states : runs, states > 0 ? "state" : "run");
        ev_appendf(&line, ", %.0f s; Ctrl-C keeps what is found", seconds);
    }
    ev_flush_buffer(&line, stderr);
}

/* A script adds to its world as it runs. A scenario of its own only reads it. */
static EvWorld *copy_world(const void *options, EvWorld *world)
{
    if (world->script == NULL)
        return world;
    EvBuffer messages = {0};
    struct stat file;
    const char *path = world->sources.files.items[0]->path;
    EvScenario *copy = stat(path, &file) == 0 && S_ISREG(file.st_mode)
                           ? ev_load_quietly(options, path, false, &messages)
                           : NULL;
    free(messages.items);
    return copy != NULL ? &copy->world : NULL;
}

static void free_world(EvWorld *world)
{
    ev_scenario_free((EvScenario *)world);
}

EvSearchSettings ev_search_settings(const EvOptions *options, EvScenario *scenario, EvHost host)
{
    const char *terminal = getenv("TERM");
    bool shows_progress =
        isatty(STDERR_FILENO) && (terminal == NULL || strcmp(terminal, "dumb") != 0);
    ev_defer_interrupts();
    return (EvSearchSettings){.run = ev_settings(options, scenario, host),
                              .max_states = options->max_states,
                              .sampling = {.is_on = true,
                                           .runs = options->runs,
                                           .seed = options->seed,
.is_offered = (options->command->takes & EV_TAKES_SAMPLES) != 0,
                                           .runs_are_dear = ev_remote_serves(&scenario->world),
                                           .context = options,
                                           .copy_world = copy_world,
                                           .free_world = free_world},
                              .progress = shows_progress ? show_progress : NULL,
                              .began = ev_wall_seconds()};
}

EvExit ev_coverage_status(const EvCoverage *coverage, const EvWorld *world)
{
    if (coverage->cut != EV_CUT_REFUSED)
        return coverage->cut <= EV_CUT_SAMPLED ? EV_EXIT_OK : EV_EXIT_LIMIT;
    EvDiags diags = {0};
    ev_diag_error(&diags, coverage->span, "%.*s", EV_STR_ARG(ev_buffer_str(&coverage->reason)));
    ev_print_diags(&diags, world);
    return EV_EXIT_BAD;
}

/* A schedule carries its own jitter, but the default one has no word to carry it in. */
EvInvocation ev_invocation(const EvOptions *options, const char *path, EvHost host, EvBuffer *words)
{
    const EvOverrides *overrides = &options->overrides;
    if (overrides->host_count > 0)
        ev_appendf(words, " --host %s", ev_host_name(host));
    if (overrides->module)
        ev_appendf(words, " --module");
    if (overrides->has_jitter && overrides->jitter == 0)
        ev_appendf(words, " --jitter 0");
    if (options->runtime == EV_RUNTIME_NODE)
        ev_appendf(words, " --runtime node");
    if (overrides->has_until)
        ev_appendf(words, " --until %" PRId64 "ms", overrides->until);
    if (options->max_steps != EV_DEFAULT_MAX_STEPS)
        ev_appendf(words, " --max-steps %" PRIu64, options->max_steps);
    return (EvInvocation){path, ev_buffer_text(words), overrides->host_count > 0};
}
