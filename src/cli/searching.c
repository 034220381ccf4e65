/* What the commands that search have in common. */
#include <inttypes.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "explain/growth.h"
#include "guest/remote/remote.h"
#include "search/goals/stall.h"

static void say_subject(EvBuffer *out, const EvSearchSettings *settings)
{
    ev_append_visible(out, ev_str(settings->run.world->sources.files.items[0]->path));
}

static void say_extent(EvBuffer *out, uint64_t states, uint64_t runs)
{
    if (states > 0)
        ev_say_many(out, states, "state");
    ev_appendf(out, "%s", states > 0 && runs > 0 ? " and " : "");
    if (runs > 0)
        ev_say_many(out, runs, "sampled run");
}

/* Wrapping is off while the line is written, since only its last row could be erased. */
static void show_progress(const EvSearchSettings *settings, uint64_t states, uint64_t runs)
{
    double seconds = ev_wall_seconds() - settings->began;
    if (seconds < 1)
        return;
    EvBuffer line = {0};
    ev_appendf(&line, EV_ERASE_LINE);
    if (states > 0 || runs > 0) {
        ev_appendf(&line, "\033[?7l");
        if (settings->run.jitter == settings->run.world->jitter)
            ev_appendf(&line, "searching: ");
        else if (settings->run.jitter >= EV_BOUNDLESS)
            ev_appendf(&line, "trying stalls of any length: ");
        else
            ev_appendf(&line, "trying a stall of %" PRId64 " ms: ", settings->run.jitter);
        say_extent(&line, states, runs);
        ev_appendf(&line, ", %.0f s; Ctrl-C keeps what is found (", seconds);
        say_subject(&line, settings);
        ev_appendf(&line, ")\033[?7h");
    }
    ev_flush_buffer(&line, stderr);
}

/* A log in CI shows no progress, so this goes wherever standard error does. */
static void tell_of_dragging(const EvSearchSettings *settings, const EvCoverage *so_far)
{
    EvShortfall parts = ev_shortfall(&settings->run.world->sources, so_far);
    EvBuffer note = {0};
    ev_appendf(&note, "%sevsim: note: still searching ",
               settings->progress != NULL ? EV_ERASE_LINE : "");
    say_subject(&note, settings);
    ev_appendf(&note, " after ");
    say_extent(&note, so_far->states, so_far->runs);
    if (parts.growth.count > 0)
        ev_appendf(&note, "\nnote: %s", ev_buffer_text(&parts.growth));
    ev_appendf(&note, "\nhelp: %s\n", ev_buffer_text(&parts.cure));
    ev_flush_buffer(&note, stderr);
    ev_shortfall_free(&parts);
}

bool ev_shows_progress(void)
{
    return ev_takes_escapes(stderr);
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
    ev_defer_interrupts();
    return (EvSearchSettings){
        .run = ev_settings(options, scenario, host),
        .max_states = options->max_states,
        .sampling = {.is_on = true,
                     .runs = options->runs,
                     .seed = options->seed,
                     .is_offered = (options->command->takes & EV_TAKES_SAMPLES) != 0,
                     .runs_are_dear = ev_remote_serves(&scenario->world),
                     .runs_are_processes = ev_remote_serves(&scenario->world),
                     .context = options,
                     .copy_world = copy_world,
                     .free_world = free_world},
        .progress = ev_shows_progress() ? show_progress : NULL,
        .explain_growth = ev_explain_growth,
        .drags = tell_of_dragging,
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
    if (options->allows_addons)
        ev_appendf(words, " --allow-addons");
    if (overrides->has_until)
        ev_appendf(words, " --until %" PRId64 "ms", overrides->until);
    if (options->max_steps != EV_DEFAULT_MAX_STEPS)
        ev_appendf(words, " --max-steps %" PRIu64, options->max_steps);
    return (EvInvocation){path, ev_buffer_text(words), overrides->host_count > 0};
}
