/* What the commands that search have in common. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/cli.h"

static void show_progress(uint64_t states, double seconds)
{
    if (seconds < 1)
        return;
    fputs("\r\033[K", stderr);
    if (states > 0)
        fprintf(stderr, "searching: %" PRIu64 " states in %.0f s; Ctrl-C stops with what is found",
                states, seconds);
}

EvSearchSettings ev_search_settings(const EvOptions *options, EvScenario *scenario, EvHost host)
{
    const char *terminal = getenv("TERM");
    bool shows_progress = options->jobs == 1 && isatty(STDERR_FILENO) &&
                          (terminal == NULL || strcmp(terminal, "dumb") != 0);
    ev_defer_interrupts();
    return (EvSearchSettings){ev_settings(options, scenario, host), options->max_states,
                              shows_progress ? show_progress : NULL};
}

EvExit ev_coverage_status(const EvCoverage *coverage, const EvWorld *world)
{
    if (coverage->cut != EV_CUT_REFUSED)
        return coverage->cut == EV_CUT_NONE ? EV_EXIT_OK : EV_EXIT_LIMIT;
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
