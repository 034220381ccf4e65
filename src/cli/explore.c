/* evsim explore: what else can it print? */
#include "cli/cli.h"
#include "explain/exploration.h"
#include "explain/outcome_page.h"

/* In effort: a second or so. */
enum {
    EFFORT_FOR_A_PAGE = 4000000
};

/* A page tells outcomes apart by what is painted unless that is too much, as of an animation. */
static EvOutcomes *find_outcomes(const EvOptions *options, const EvSearchSettings *settings)
{
    if (options->paints)
        return ev_explore_paints(settings);
    if (ev_format_is(options, "html") && settings->run.world->elements.count > 0) {
        EvSearchSettings brief = *settings;
        brief.max_effort = EFFORT_FOR_A_PAGE;
        EvOutcomes *outcomes = ev_explore_paints(&brief);
        if (outcomes->coverage.cut <= EV_CUT_SAMPLED || ev_reason_to_stop(&settings->run) != NULL)
            return outcomes;
        ev_outcomes_free(outcomes);
    }
    return ev_explore(settings);
}

static EvExit explore(const EvOptions *options, EvScenario *scenario)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return EV_EXIT_BAD;
    EvSearchSettings settings = ev_search_settings(options, scenario, scenario->world.hosts[0]);
    EvOutcomes *outcomes = find_outcomes(options, &settings);
    EvExit status = ev_coverage_status(&outcomes->coverage, &scenario->world);
    if (status != EV_EXIT_BAD) {
        if (ev_format_is(options, "json"))
            ev_write_outcomes_json(output.stream, &settings.run, outcomes);
        else if (ev_format_is(options, "html"))
            ev_write_outcome_page(output.stream, &settings.run, outcomes);
        else
            ev_write_outcomes(output.stream, &settings.run, outcomes,
                              ev_wants_colour(output.stream));
    }
    if (status == EV_EXIT_LIMIT && (!ev_format_is(options, "text") || output.stream != stdout)) {
        EvBuffer note = {0};
        ev_appendf(&note, "evsim: the list is incomplete: ");
        ev_say_shortfall(&note, &scenario->world.sources, &outcomes->coverage);
        ev_appendf(&note, "\n");
        ev_flush_buffer(&note, stderr);
    }
    ev_outcomes_free(outcomes);
    return ev_output_close(&output, status != EV_EXIT_BAD) ? status : EV_EXIT_BAD;
}

EvExit ev_command_explore(const EvOptions *options)
{
    EvScenario *scenario = ev_load(options, options->operands.items[0]);
    if (scenario == NULL)
        return EV_EXIT_BAD;
    EvExit status = explore(options, scenario);
    ev_scenario_free(scenario);
    return status;
}
