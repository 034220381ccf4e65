/* readers.c: any bytes may be offered as a schedule, and as a log to match. */
#include "fuzz.h"
#include "search/goals/match.h"

/* It meets every kind of choice that both hosts have. */
static const char racy[] = "setTimeout(0ms..3ms) { log 'timer' }\n"
                           "fetch(1ms..9ms).then { log 'reply' }\n"
                           "fetch().then { work 0ms..2ms }\n"
                           "Worker { parent => log 'worker' }\n";

static void replay(const EvSchedule *schedule)
{
    EvScenario *scenario = compile_for(ev_str(racy), schedule->host);
    EvSettings settings = small_settings(scenario);
    if (schedule->jitter >= 0)
        settings.jitter = schedule->jitter;
    EvSim *sim = ev_sim_new(&settings);
    ev_run_schedule(sim, schedule);
    ev_sim_free(sim);
    ev_scenario_free(scenario);
}

/* Returns whether it is a schedule. */
static bool read_schedule(const char *word)
{
    EvSchedule schedule = {0}, again = {0};
    EvBuffer printed = {0};
    bool is_schedule = ev_schedule_parse(word, &schedule) == NULL;
    if (is_schedule) {
        ev_schedule_append(&printed, &schedule);
        require(ev_schedule_parse(ev_buffer_text(&printed), &again) == NULL &&
                    again.digest == schedule.digest &&
                    again.departures.count == schedule.departures.count,
                "a printed schedule reads back");
        replay(&schedule);
    }
    free(printed.items);
    free(schedule.departures.items);
    free(again.departures.items);
    return is_schedule;
}

static void match_log(EvStr bytes)
{
    EvSources sources = {0};
    EvBuffer log = {0};
    ev_append_plain(&log, ev_sources_add(&sources, "log", bytes)->text);
    if (log.count > 0 && EV_LAST(log) != '\n')
        ev_append_char(&log, '\n');
    EvScenario *scenario = compile_for(ev_str(racy), (EvHost)(bytes.size % EV_HOST_COUNT));
    EvSearchSettings settings = {.run = small_settings(scenario), .max_states = 50};
    EvMatch match = ev_match(&settings, ev_buffer_str(&log), NULL, true);
    require(match.explained <= log.count, "no more is explained than the log holds");
    ev_match_free(&match);
    ev_scenario_free(scenario);
    free(log.items);
    ev_sources_free(&sources);
}

void fuzz_readers(EvStr input)
{
    EvBuffer word = {0};
    ev_append(&word, input);
    if (!read_schedule(ev_buffer_text(&word)))
        match_log(input);
    free(word.items);
}
