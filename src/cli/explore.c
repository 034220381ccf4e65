/* evsim explore: what else can it print? */
#include "cli/cli.h"
#include "explain/exploration.h"
#include "trace/html.h"

static void write_page(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes)
{
    EvPage *page =
        ev_page_open(&(EvReportSetup){settings->world, settings->host, NULL, out, false});
    EvSettings unhurried = ev_unhurried(*settings);
    EvSim *sim = ev_sim_new(&unhurried);
    EvBuffer word = {0};
    for (size_t i = 0; i < outcomes->list.count; i++) {
        const EvSchedule *schedule = &outcomes->list.items[i].schedule;
        word.count = 0;
        ev_schedule_append(&word, schedule);
        sim->tracer =
            ev_page_add_run(page, schedule->departures.count > 0 ? ev_buffer_text(&word) : NULL);
        if (sim->tracer == NULL)
            break;
        ev_run_schedule(sim, schedule);
    }
    /* With no run that ends, the start of the usual one is still worth seeing. */
    if (outcomes->list.count == 0) {
        sim->settings = *settings;
        sim->tracer = ev_page_add_run(page, NULL);
        ev_run_schedule(sim, NULL);
    }
    ev_page_close(page, outcomes->list.count, outcomes->coverage.cut == EV_CUT_NONE);
    ev_sim_free(sim);
    free(word.items);
}

static EvExit explore(const EvOptions *options, EvScenario *scenario)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return EV_EXIT_BAD;
    EvSearchSettings settings = ev_search_settings(options, scenario, scenario->world.hosts[0]);
    EvOutcomes *outcomes = ev_explore(&settings);
    EvExit status = ev_coverage_status(&outcomes->coverage, &scenario->world);
    if (status != EV_EXIT_BAD) {
        if (ev_format_is(options, "json"))
            ev_write_outcomes_json(output.stream, &settings.run, outcomes);
        else if (ev_format_is(options, "html"))
            write_page(output.stream, &settings.run, outcomes);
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
