/* The engine's side of everyOrder (npm/lib). It is no command for people: the library calls it with
 * a channel to the test's own thread, and reads one JSON object, which report.js describes.
 * --keep-going stands for `prove`. */
#include "base/json.h"
#include "cli/cli.h"
#include "explain/growth.h"
#include "guest/remote/remote.h"
#include "search/find.h"
#include "search/sample/profile.h"
#include "trace/formats.h"

enum {
    /* Where sampling met few orders, a search of so many states for each run may cover them all. */
    STATES_PER_RUN = 8,
    /* Unless it is told how many, it samples as many runs as fit a test runner's time limit. */
    USUAL_STEPS = 30000,
    MOST_USUAL_RUNS = 500,
    LEAST_USUAL_RUNS = 20
};

typedef struct {
    EvGoal goal;
    bool has_failed;
    EvSchedule schedule;
    EvCoverage coverage;
} Inquest;

static bool has_failed(EvGoal *goal, EvSim *sim)
{
    (void)goal;
    return sim->result.stuck || sim->result.end == EV_END_FAILED;
}

static bool accepts(EvGoal *goal, EvSim *sim, uint64_t wanted)
{
    (void)wanted;
    return has_failed(goal, sim);
}

static void ended(EvGoal *goal, EvFinder *finder, EvSim *sim)
{
    Inquest *inquest = (Inquest *)goal;
    if (!has_failed(goal, sim))
        return;
    inquest->has_failed = finder->witness(finder, 0, &inquest->schedule);
    goal->is_done = true;
}

static void ignore_start(EvWatcher *watcher, EvSim *sim)
{
    (void)watcher, (void)sim;
}

static void ignore_line(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    (void)watcher, (void)sim, (void)line;
}

static uint64_t usual_runs(const EvSettings *settings)
{
    EvSim *sim = ev_sim_new(settings);
    int64_t steps = (int64_t)ev_profile(sim).steps;
    ev_sim_free(sim);
    return (uint64_t)ev_clamp(USUAL_STEPS / (steps + 1), LEAST_USUAL_RUNS, MOST_USUAL_RUNS);
}

static void search(Inquest *inquest, EvSearchSettings settings)
{
    inquest->coverage = ev_find(&settings, &inquest->goal);
    uint64_t runs = settings.sampling.runs;
    if (inquest->goal.is_done || inquest->coverage.cut != EV_CUT_SAMPLED ||
        ev_remote_runs(settings.run.world) > runs / 2)
        return;
    settings.sampling = (EvSampling){0};
    settings.max_states = runs * STATES_PER_RUN;
    settings.is_refining = true;
    EvCoverage whole = ev_find(&settings, &inquest->goal);
    if (inquest->goal.is_done || whole.cut == EV_CUT_NONE) {
        inquest->coverage.cut = whole.cut;
        for (EvTook what = 0; what < EV_TOOK_KINDS; what++) {
            if (whole.givens[what].is_taken)
                inquest->coverage.givens[what] = whole.givens[what];
        }
    }
    free(whole.reason.items);
}

static bool write_page(const EvOptions *options, EvSim *sim, const EvSchedule *schedule,
                       const char *word)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return false;
    EvReport *page = ev_html_open(&(EvReportSetup){
        .world = sim->world, .host = sim->settings.host, .schedule = word, .out = output.stream});
    sim->watcher = NULL;
    sim->tracer = &page->tracer;
    ev_run_schedule(sim, schedule);
    sim->tracer = NULL;
    page->close(page);
    return ev_output_close(&output, true);
}

static void write_place(EvJson *json, const EvWorld *world, EvSpan span)
{
    EvPlace place = ev_place(&world->sources, span);
    if (place.file == NULL)
        return;
    ev_json_begin_object(json, "place");
    ev_json_text(json, "path", place.file->path);
    ev_json_integer(json, "line", place.line);
    ev_json_end_object(json);
}

static void write_coverage(EvJson *json, const EvCoverage *coverage, const EvWorld *world)
{
    static const char *const cuts[] = {
        [EV_CUT_NONE] = "none",       [EV_CUT_SAMPLED] = "sampled", [EV_CUT_ENOUGH] = "budget",
        [EV_CUT_BUDGET] = "budget",   [EV_CUT_ENDLESS] = "endless", [EV_CUT_RUN] = "run",
        [EV_CUT_REFUSED] = "refused",
    };
    static const char *const givens[EV_TOOK_KINDS] = {
        [EV_TOOK_RANDOM] = "random", [EV_TOOK_TIME] = "clock", [EV_TOOK_NO_FAILURE] = "faults"};
    ev_json_integer(json, "runs", (int64_t)ev_remote_runs(world));
    ev_json_integer(json, "jitter", world->jitter);
    ev_json_text(json, "cut", cuts[coverage->cut]);
    ev_json_string(json, "reason", ev_buffer_str(&coverage->reason));
    write_place(json, world, coverage->span);
    ev_json_begin_object(json, "givens");
    for (EvTook what = 0; what < EV_TOOK_KINDS; what++) {
        if (givens[what] == NULL || !coverage->givens[what].is_taken)
            continue;
        ev_json_begin_object(json, givens[what]);
        write_place(json, world, coverage->givens[what].span);
        ev_json_end_object(json);
    }
    ev_json_end_object(json);
}

/* The run that is told is made last, so that the library still has its error. */
static EvExit conclude(const EvOptions *options, Inquest *inquest, const EvSettings *settings)
{
    EvWorld *world = settings->world;
    bool is_replay = options->schedule != NULL;
    const EvSchedule *schedule = is_replay || inquest->has_failed ? &inquest->schedule : NULL;
    EvNarrative *narrative = ev_narrative_new(settings);
    narrative->tells_order = true;
    /* State that builds up from run to run shows in a usual run that is no longer as it was. */
    if (inquest->has_failed) {
        ev_remote_repeat(world, false);
        ev_narrative_take(narrative, NULL);
    }
    if (is_replay || inquest->has_failed || inquest->coverage.cut <= EV_CUT_SAMPLED) {
        ev_remote_repeat(world, schedule != NULL || options->output != NULL);
        ev_narrative_take(narrative, schedule);
    }
    EvSim *sim = narrative->sim;
    bool fits = !is_replay || ev_run_schedule(sim, schedule);
    if (is_replay) {
        inquest->has_failed = has_failed(&inquest->goal, sim);
        ev_coverage_add(&inquest->coverage, sim);
        if (sim->result.end == EV_END_LIMIT)
            ev_cut_by_run(&inquest->coverage, sim);
        ev_cut(&inquest->coverage, EV_CUT_SAMPLED, (EvSpan){0}, "%s", "");
    }
    EvBuffer word = {0};
    if (schedule != NULL)
        ev_schedule_append(&word, schedule);
    bool is_written = options->output == NULL || !fits ||
                      (!inquest->has_failed && inquest->coverage.cut > EV_CUT_SAMPLED) ||
                      write_page(options, sim, schedule, schedule ? ev_buffer_text(&word) : NULL);
    if (is_written) {
        EvJson json = {.out = stdout};
        ev_json_begin_object(&json, NULL);
        ev_json_bool(&json, "fits", fits);
        ev_json_bool(&json, "hasFailed", inquest->has_failed);
        ev_json_string(&json, "inconstancy", ev_remote_inconstancy(world));
        ev_json_string(&json, "schedule", ev_buffer_str(&word));
        ev_json_begin_array(&json, "departures");
        for (size_t i = 0; i < narrative->departures.count; i++)
            ev_json_string(&json, NULL, narrative->departures.items[i]);
        ev_json_end_array(&json);
        write_coverage(&json, &inquest->coverage, world);
        ev_json_end_object(&json);
        ev_json_finish(&json);
    }
    free(word.items);
    ev_narrative_free(narrative);
    return is_written ? EV_EXIT_OK : EV_EXIT_BAD;
}

static EvExit inquire(const EvOptions *options, EvScenario *scenario)
{
    Inquest inquest = {.goal = {.watcher = {.start = ignore_start, .logged = ignore_line},
                                .ended = ended,
                                .accepts = accepts,
                                .is_news = has_failed}};
    EvSearchSettings settings = {
        .run = ev_settings(options, scenario, scenario->world.hosts[0]),
        .max_states = options->max_states,
        .explain_growth = ev_explain_growth,
        .sampling = {
            .is_on = true, .runs = options->runs, .seed = options->seed, .runs_are_dear = true}};
    if (options->runs == 0 && !options->keeps_going && options->schedule == NULL)
        settings.sampling.runs = usual_runs(&settings.run);
    const char *fault = NULL;
    if (options->schedule == NULL)
        search(&inquest, settings);
    else
        fault = ev_schedule_parse(options->schedule, &inquest.schedule);
    settings.run.faults =
        (uint32_t)ev_max(settings.run.faults, ev_schedule_faults(&inquest.schedule));
    EvExit status =
        fault != NULL ? ev_complain("cannot use the schedule `%.80s`: %s", options->schedule, fault)
                      : conclude(options, &inquest, &settings.run);
    free(inquest.schedule.departures.items);
    free(inquest.coverage.reason.items);
    return status;
}

EvExit ev_command_every_order(const EvOptions *options)
{
    EvScenario *scenario = ev_scenario_for_script(options->operands.items[0], &options->overrides);
    scenario->world.sources.cites_paths = true;
    EvDiags diags = {0};
    bool is_ready = ev_remote_prepare_test(&scenario->world, &diags);
    ev_print_diags(&diags, &scenario->world);
    EvExit status = is_ready ? inquire(options, scenario) : EV_EXIT_BAD;
    ev_scenario_free(scenario);
    return status;
}
