/* search.c: whatever compiles can be explored and judged, and a search that calls itself complete
 * lists what random schedules print. */
#include "fuzz.h"
#include "host/run.h"
#include "search/goals/judge.h"
#include "search/goals/outcomes.h"

enum {
    MAX_STATES = 300,
    RANDOM_RUNS = 6
};

static bool is_listed(const EvOutcomes *outcomes, uint32_t output)
{
    for (size_t i = 0; i < outcomes->list.count; i++) {
        if (outcomes->list.items[i].output == output)
            return true;
    }
    return false;
}

static void try_random_runs(EvOutcomes *outcomes, const EvSettings *settings)
{
    EvSim *sim = ev_sim_new(settings);
    RandomChooser random = random_chooser(1);
    sim->chooser = &random.chooser;
    sim->watcher = &outcomes->goal.watcher;
    for (int i = 0; i < RANDOM_RUNS; i++) {
        /* Where a limit strikes depends on the steps taken, which a search does not tell apart. */
        EvEnd end = ev_run(sim)->end;
        if (end != EV_END_LIMIT && end != EV_END_STARVED)
            require(is_listed(outcomes, ev_output_of(sim)), "a complete search misses nothing");
    }
    ev_sim_free(sim);
}

static void read_back(const EvOutcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->list.count; i++) {
        EvBuffer word = {0};
        EvSchedule again = {0};
        ev_schedule_append(&word, &outcomes->list.items[i].schedule);
        require(ev_schedule_parse(ev_buffer_text(&word), &again) == NULL, "a schedule reads back");
        free(again.departures.items);
        free(word.items);
    }
}

void search_and_compare(EvSettings run)
{
    EvSearchSettings settings = {.run = run, .max_states = MAX_STATES};
    EvOutcomes *outcomes = ev_explore(&settings);
    if (outcomes->coverage.cut == EV_CUT_NONE)
        try_random_runs(outcomes, &settings.run);
    read_back(outcomes);
    ev_outcomes_free(outcomes);
    EvJudgement judgement = ev_judge_scenario(&settings);
    ev_judgement_free(&judgement);
}

void fuzz_search(EvStr input)
{
    for (int host = 0; host < EV_HOST_COUNT; host++) {
        EvScenario *scenario = compile_for(input, (EvHost)host);
        if (scenario == NULL)
            continue;
        search_and_compare(small_settings(scenario));
        ev_scenario_free(scenario);
    }
}
