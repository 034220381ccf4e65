/* The usual order is run twice, which shows whether runs start alike. Samples follow, and a search
 * of every order if they met few, or if a proof is wanted. The run that is told is made last, in
 * detail, so that the caller still has its error. */
#include "library/inquiry.h"

#include "base/json.h"
#include "explain/growth.h"
#include "guest/remote/remote.h"
#include "host/run.h"
#include "search/find.h"
#include "search/sample/sample.h"

enum {
    /* Where sampling met few orders, a search of so many states for each run may cover them all. */
    STATES_PER_RUN = 8,
    /* Unless it is told how many, it samples as many runs as fit a test runner's time limit. */
    USUAL_STEPS = 30000,
    MOST_USUAL_RUNS = 500,
    LEAST_USUAL_RUNS = 20,
    /* A sample that repeats another costs nothing, so in a suite only the others count. */
    SAMPLES_PER_RUN_IN_SUITE = 8,
    /* For the search that looks whether the usual order is the only one. */
    STATES_FOR_ONE_ORDER = 2000,
    /* Of a failure that need not repeat. */
    MOST_REPLAYS = 5
};

/* ---- The goal: a run that fails ---- */

static bool is_failure(EvGoal *goal, EvSim *sim)
{
    (void)goal;
    return ev_has_failed(sim);
}

static bool accepts(EvGoal *goal, EvSim *sim, uint64_t wanted)
{
    (void)wanted;
    return is_failure(goal, sim);
}

static void ended(EvGoal *goal, EvFinder *finder, EvSim *sim)
{
    EvInquiry *inquiry = (EvInquiry *)goal;
    const EvInquiryRequest *request = inquiry->request;
    if (ev_has_failed(sim)) {
        goal->may_not_replay = ev_remote_may_differ(sim->world);
        inquiry->has_failed = inquiry->has_schedule =
            finder->witness(finder, 0, &inquiry->schedule);
        goal->is_done = true;
    } else if (request->is_in_suite && request->runs > 0) {
        goal->is_done = ev_remote_runs(sim->world) > (uint64_t)request->runs;
    }
}

static void ignore_start(EvWatcher *watcher, EvSim *sim)
{
    (void)watcher, (void)sim;
}

static void ignore_line(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    (void)watcher, (void)sim, (void)line;
}

/* ---- Single runs ---- */

/* Gives the schedule's departures their digest, from the memory of the run that has just ended. */
static void seal(EvInquiry *inquiry, EvSim *sim)
{
    ev_remote_only_recall(sim->world, true);
    ev_schedule_seal(sim, &inquiry->schedule);
    ev_remote_only_recall(sim->world, false);
    inquiry->has_schedule = true;
}

/* Takes the one run that was asked for as all that there is. */
static void note_single_run(EvInquiry *inquiry, EvSim *sim)
{
    inquiry->has_failed = ev_has_failed(sim);
    ev_coverage_add(&inquiry->coverage, sim);
    if (sim->result.end == EV_END_LIMIT)
        ev_cut_by_run(&inquiry->coverage, sim);
    ev_cut(&inquiry->coverage, EV_CUT_SAMPLED, (EvSpan){0}, "%s", "");
}

/* Really makes the run of the schedule, or the usual one, and returns whether it fitted. */
static bool repeat(EvSim *sim, const EvSchedule *schedule, bool in_detail)
{
    sim->settings.jitter =
        schedule != NULL && schedule->jitter >= 0 ? schedule->jitter : sim->world->jitter;
    ev_remote_repeat(sim->world, in_detail);
    return ev_run_schedule(sim, schedule);
}

static void replay_schedule(EvInquiry *inquiry, EvSim *sim)
{
    inquiry->has_schedule = true;
    inquiry->fits = repeat(sim, &inquiry->schedule, true);
    note_single_run(inquiry, sim);
    /* A run that need not repeat may fail in the same way by other steps. */
    inquiry->fits |= inquiry->has_failed && ev_remote_may_differ(sim->world);
}

static void read_profile(EvProfile *profile, const char *digits)
{
    if (digits == NULL || strlen(digits) != 2 * sizeof *profile)
        return;
    for (size_t i = 0; i < sizeof *profile; i++)
        ((unsigned char *)profile)[i] =
            (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
}

static void make_one_sample(EvInquiry *inquiry, EvSim *sim)
{
    const EvInquiryRequest *request = inquiry->request;
    ev_remote_repeat(sim->world, true);
    if (request->sample == 0) {
        inquiry->profile = ev_profile(sim);
    } else {
        read_profile(&inquiry->profile, request->profile);
        EvSample sample = {.profile = &inquiry->profile, .seed = inquiry->settings.sampling.seed};
        ev_sample_run(&sample, sim, (uint64_t)request->sample);
        for (size_t i = 0; i < sample.taken.departures.count; i++)
            EV_PUSH(inquiry->schedule.departures, sample.taken.departures.items[i]);
        ev_sample_free(&sample);
    }
    note_single_run(inquiry, sim);
    seal(inquiry, sim);
}

/* ---- Searching ---- */

/* What the first run set up, the others find ready. That is no fault, but it rules out a proof. */
static void check_second_run(EvInquiry *inquiry, EvSim *sim)
{
    EvWorld *world = sim->world;
    ev_remote_tolerate(world, true);
    repeat(sim, NULL, false);
    if (ev_remote_difference(world).size == 0) {
        ev_remote_tolerate(world, false);
    } else if (ev_has_failed(sim)) {
        ev_remote_distrust(world);
    } else {
        ev_remote_start_over(world);
        inquiry->profile = ev_profile(sim);
    }
}

/* Returns whether it covered every order, or found a failure. */
static bool exhaust(EvInquiry *inquiry, uint64_t most_states)
{
    EvSearchSettings settings = inquiry->settings;
    settings.sampling = (EvSampling){0};
    settings.max_states = most_states;
    settings.is_refining = true;
    ev_remote_need_closure(settings.run.world, true);
    EvCoverage whole = ev_find(&settings, &inquiry->goal);
    ev_remote_need_closure(settings.run.world, false);
    bool is_settled = inquiry->has_failed || whole.cut == EV_CUT_NONE;
    if (is_settled)
        inquiry->coverage.cut = whole.cut;
    for (EvTook what = 0; is_settled && what < EV_TOOK_KINDS; what++) {
        if (whole.givens[what].is_taken)
            inquiry->coverage.givens[what] = whole.givens[what];
    }
    free(whole.reason.items);
    return is_settled;
}

/* So it has if a search needs no step but those of the usual run, and a sample could vary no more.
 */
static bool has_one_order(EvInquiry *inquiry, const EvSim *sim)
{
    for (EvChoiceKind kind = 0; kind < EV_CHOICE_KINDS; kind++) {
        if (ev_choice_has(kind, EV_IS_SAMPLED) && inquiry->profile.choices[kind] > 0)
            return false;
    }
    if (ev_remote_looseness(sim->world).size > 0)
        return false;
    ev_remote_only_recall(sim->world, true);
    bool has_one = exhaust(inquiry, STATES_FOR_ONE_ORDER);
    ev_remote_only_recall(sim->world, false);
    return has_one;
}

static uint64_t samples_for(const EvInquiry *inquiry)
{
    const EvInquiryRequest *request = inquiry->request;
    if (request->runs > 0)
        return (uint64_t)request->runs * (request->is_in_suite ? SAMPLES_PER_RUN_IN_SUITE : 1);
    return (uint64_t)ev_clamp(USUAL_STEPS / ((int64_t)inquiry->profile.steps + 1), LEAST_USUAL_RUNS,
                              MOST_USUAL_RUNS);
}

/* A search gives the whole allowance to each event. Where no proof was asked for, a run that needs
 * more than that in all is no failure, though it rules out a proof. */
static void forgive_if_too_late(EvInquiry *inquiry, EvSim *sim)
{
    ev_run_schedule(sim, &inquiry->schedule);
    if (sim->counters.lateness <= sim->world->late)
        return;
    inquiry->has_failed = inquiry->has_schedule = false;
    inquiry->schedule.departures.count = 0;
    inquiry->coverage.cut = EV_CUT_SAMPLED;
}

static void search(EvInquiry *inquiry, EvSim *sim)
{
    const EvInquiryRequest *request = inquiry->request;
    EvSearchSettings *settings = &inquiry->settings;
    EvWorld *world = settings->run.world;
    uint64_t samples = settings->sampling.runs = request->proves ? 0 : samples_for(inquiry);
    ev_remote_need_closure(world, request->proves);
    inquiry->coverage = ev_find(settings, &inquiry->goal);
    ev_remote_need_closure(world, false);
    if (!inquiry->goal.is_done && inquiry->coverage.cut == EV_CUT_SAMPLED &&
        !request->is_in_suite && ev_remote_looseness(world).size == 0 &&
        ev_remote_runs(world) <= samples / 2 && exhaust(inquiry, samples * STATES_PER_RUN) &&
        inquiry->has_failed)
        forgive_if_too_late(inquiry, sim);
}

static void replay_failure(EvInquiry *inquiry, EvSim *sim)
{
    EvWorld *world = sim->world;
    /* State that builds up from run to run shows in a usual run that is no longer as it was. */
    if (inquiry->schedule.departures.count > 0 && !inquiry->request->is_in_suite) {
        repeat(sim, NULL, false);
        if (ev_has_failed(sim))
            ev_remote_distrust(world);
    }
    while (inquiry->failed_replays == 0 && ev_remote_inconstancy(world).size == 0 &&
           inquiry->replays < (ev_remote_may_differ(world) ? MOST_REPLAYS : 1)) {
        repeat(sim, &inquiry->schedule, true);
        inquiry->replays++;
        inquiry->failed_replays += ev_has_failed(sim);
    }
}

static void try_orders(EvInquiry *inquiry, EvSim *sim)
{
    const EvInquiryRequest *request = inquiry->request;
    EvWorld *world = sim->world;
    inquiry->profile = ev_profile(sim);
    if (ev_has_failed(sim)) {
        note_single_run(inquiry, sim);
        seal(inquiry, sim);
        /* It has failed, whether or not a run that finds its set-up ready does. */
        ev_remote_tolerate(world, true);
        replay_failure(inquiry, sim);
        return;
    }
    if (sim->result.end < EV_END_LIMIT && !request->is_in_suite)
        check_second_run(inquiry, sim);
    if (sim->result.end == EV_END_LIMIT || ev_remote_inconstancy(world).size > 0 ||
        (request->proves && ev_remote_looseness(world).size > 0)) {
        note_single_run(inquiry, sim);
        return;
    }
    inquiry->is_steady = has_one_order(inquiry, sim) && !inquiry->has_failed;
    if (!inquiry->is_steady && !inquiry->has_failed)
        search(inquiry, sim);
    if (inquiry->has_failed)
        replay_failure(inquiry, sim);
    else if (inquiry->coverage.cut <= EV_CUT_SAMPLED &&
             (request->page != NULL || (!inquiry->is_steady && !request->is_in_suite)))
        repeat(sim, NULL, request->page != NULL);
}

/* ---- From the request ---- */

static void write_error(FILE *out, EvBuffer *message)
{
    EvJson json = {.out = out};
    ev_json_begin_object(&json, NULL);
    ev_json_string(&json, "error", ev_buffer_str(message));
    ev_json_end_object(&json);
    ev_json_finish(&json);
    free(message->items);
}

static EvSearchSettings settings_for(const EvInquiryRequest *request, EvWorld *world)
{
    double deadline =
        request->timeout > 0 ? ev_wall_seconds() + (double)request->timeout / 1000 : 0;
    return (EvSearchSettings){.run = {.world = world,
                                      .open_guest = ev_remote_open,
                                      .host = world->hosts[0],
                                      .jitter = world->jitter,
                                      .faults = world->faults,
                                      .max_steps = (uint64_t)ev_max(request->most_steps, 0),
                                      .max_memory = EV_DEFAULT_MAX_MEMORY,
                                      .deadline = deadline},
                              .explain_growth = ev_explain_growth,
                              .sampling = {.is_on = true,
                                           .seed = (uint64_t)ev_max(request->seed, 0),
                                           .is_offered = true,
                                           .runs_are_dear = true}};
}

static void inquire(EvInquiry *inquiry, FILE *out)
{
    const EvInquiryRequest *request = inquiry->request;
    EvSettings *run = &inquiry->settings.run;
    const char *fault =
        request->schedule != NULL ? ev_schedule_parse(request->schedule, &inquiry->schedule) : NULL;
    if (fault != NULL) {
        EvBuffer message = {0};
        ev_appendf(&message, "cannot use the schedule `%.80s`: %s", request->schedule, fault);
        write_error(out, &message);
        return;
    }
    run->faults = (uint32_t)ev_max(run->faults, ev_schedule_faults(&inquiry->schedule));
    ev_remote_tolerate(run->world, request->is_in_suite);
    EvSettings unhurried = ev_unhurried(*run);
    EvSim *sim = ev_sim_new(&unhurried);
    if (request->only_ends)
        ev_run(sim);
    else if (request->schedule != NULL)
        replay_schedule(inquiry, sim);
    else if (request->sample >= 0)
        make_one_sample(inquiry, sim);
    else
        try_orders(inquiry, sim);
    if (request->sample == 0 && !inquiry->has_failed && sim->result.end < EV_END_LIMIT)
        inquiry->is_steady = has_one_order(inquiry, sim) && !inquiry->has_failed;
    ev_coverage_add(&inquiry->coverage, sim);
    ev_sim_free(sim);
    ev_write_verdict(inquiry, out);
}

static EvWorld world_for(const EvInquiryRequest *request, EvGuard *guard)
{
    EvWorld world = ev_world_empty();
    world.script = request->file;
    world.hosts[world.host_count++] = EV_NODE;
    world.sources.cites_paths = true;
    world.sources.guard = guard;
    world.faults = (uint32_t)ev_max(request->faults, 0);
    world.jitter = request->jitter >= 0 ? request->jitter : world.jitter;
    world.late = request->late >= 0 ? request->late : world.late;
    world.late_binds_all = request->late >= 0 || request->is_in_suite;
    world.date_is_real = true;
    return world;
}

void ev_inquire(const EvInquiryRequest *request, FILE *out)
{
    EvGuard guard = {0};
    if (request->page != NULL)
        ev_guard_watch(&guard, request->page);
    EvWorld world = world_for(request, &guard);
    EvDiags diags = {0};
    if (ev_remote_prepare_test(&world, &diags)) {
        EvInquiry inquiry = {.goal = {.watcher = {.start = ignore_start, .logged = ignore_line},
                                      .ended = ended,
                                      .accepts = accepts,
                                      .is_news = is_failure},
                             .request = request,
                             .settings = settings_for(request, &world),
                             .fits = true};
        inquire(&inquiry, out);
        free(inquiry.schedule.departures.items);
        free(inquiry.coverage.reason.items);
    } else {
        EvBuffer message = {0};
        ev_diags_render(&diags, &world.sources, false, &message);
        write_error(out, &message);
    }
    ev_diags_free(&diags);
    ev_world_release(&world);
}
