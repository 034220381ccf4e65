/* A small program is exhausted before any sample is made. A larger one is sampled in turns, each
 * time that the search has doubled: generously at first, since most faults show within a few
 * hundred runs, and then with a small share of the time, which grows once the search drags or seems
 * hopeless. Afterwards come the samples that are owed: for what only sampling varies, and for a
 * search that was cut short. */
#include "search/find.h"

#include <inttypes.h>

#include "search/exhaust/search.h"
#include "search/sample/sampler.h"
#include "search/witness/witness.h"

enum {
    FIRST_TURN = 2048, /* In stretches of the search. */
    FIRST_RUNS = 512,
    RUNS_FOR_RANDOM = 1000,
    RUNS_FOR_DATE = 200,
    /* Where each run is a process. A first draw is spread evenly over the samples, so these take
     * its extremes, and hit any range that is a 32nd of the whole. */
    PROCESSES_FOR_A_DRAW = 36,
    PROCESSES_FOR_A_STATE = 8,
    FIRST_TURN_OF_PROCESSES = 5,
    /* Those counts are cut to fit this much effort, but not below the least. */
    SAMPLING_EFFORT = 2000000,
    SAMPLING_EFFORT_IF_REFINING = 300000,
    LEAST_RUNS = 8,
    /* In effort. A search that gets this far may well never end, and samples are the better bet. */
    DRAGGING = 50000000,
    DRAGGING_IF_HOPELESS = 4000000,
    /* The states that a search could cover, times the effort of a stretch. */
    HOPE = 200000000,
    /* In effort, once the goal has enough. */
    ALLOWANCE = 1000000,
    EFFORT_BETWEEN_REPORTS = 10000
};

/* By how dear a guest is. Effort is counted in steps of the cheapest. */
typedef struct {
    uint64_t stretch, step;     /* The effort of each. */
    uint64_t stretches_per_run; /* During the first runs. */
    uint64_t fewer;             /* What the runs that are owed are divided by. */
    uint64_t later_share; /* Samples later get one part in this many of the search's effort. */
} Costs;

static const Costs cheap = {20, 1, 32, 1, 256}, costly = {200, 10, 8, 1, 64},
                   dear = {2000, 10, 1, 5, 16};

typedef struct {
    EvTurns turns;
    EvFinder finder;
    const EvSearchSettings *settings;
    EvGoal *goal;
    EvCoverage coverage;
    EvSampler *sampler; /* Made when first needed. */
    EvWitnesser witnesser;
    const Costs *costs;
    uint64_t stretches, states, next_turn, next_report;
    uint64_t last_effort; /* Of the allowance; 0 until the goal has enough. */
    double reported;
    bool is_hopeless, has_dragged;
} Hunt;

static bool witness(EvFinder *finder, uint64_t wanted, EvSchedule *schedule)
{
    Hunt *hunt = (Hunt *)((char *)finder - offsetof(Hunt, finder));
    if (ev_witness_sampled(&hunt->witnesser, &hunt->sampler->sample.taken, wanted, schedule))
        return true;
    ev_cut_for_no_witness(&hunt->coverage, hunt->witnesser.sim);
    return false;
}

static bool takes_samples(const Hunt *hunt)
{
    return hunt->settings->sampling.is_on && hunt->goal->is_news != NULL;
}

static bool is_over(const Hunt *hunt)
{
    return hunt->goal->is_done || hunt->coverage.cut == EV_CUT_REFUSED;
}

static const EvProfile *profile(Hunt *hunt)
{
    if (hunt->sampler == NULL)
        hunt->sampler = ev_sampler_new(hunt->settings, hunt->goal);
    return &hunt->sampler->profile;
}

static uint64_t runs_made(const Hunt *hunt)
{
    return hunt->sampler != NULL ? hunt->sampler->runs : 0;
}

static uint64_t effort_of_run(Hunt *hunt)
{
    return hunt->costs->stretch + profile(hunt)->steps * hunt->costs->step;
}

static void report(Hunt *hunt)
{
    if (hunt->settings->progress == NULL || ev_wall_seconds() - hunt->reported < 0.2)
        return;
    hunt->reported = ev_wall_seconds();
    ev_show_progress(hunt->settings, hunt->states, runs_made(hunt));
}

static void explain_growth(EvCoverage *coverage, const EvSearchSettings *settings)
{
    if (settings->explain_growth != NULL && !settings->is_refining)
        settings->explain_growth(coverage, settings);
}

static void tell_of_dragging(Hunt *hunt, const EvSim *sim)
{
    hunt->has_dragged = true;
    if (hunt->settings->drags == NULL || hunt->settings->is_refining)
        return;
    EvCoverage so_far = {.states = hunt->states, .runs = runs_made(hunt)};
    ev_coverage_add(&so_far, sim);
    explain_growth(&so_far, hunt->settings);
    hunt->settings->drags(hunt->settings, &so_far);
    free(so_far.reason.items);
}

static void linger(Hunt *hunt)
{
    if (hunt->goal->lingers != NULL && !is_over(hunt))
        hunt->goal->lingers(hunt->goal);
}

/* Whether the exhaustive search would never make the run that was just sampled. */
static bool is_beyond_search(const Hunt *hunt)
{
    const EvSchedule *taken = &hunt->sampler->sample.taken;
    for (size_t i = 0; i < taken->departures.count; i++) {
        if (ev_choice_has(taken->departures.items[i].kind, EV_IS_SAMPLED))
            return true;
    }
    return hunt->settings->sampling.runs > 0;
}

/* As many of `runs` as are affordable. */
static uint64_t within_means(Hunt *hunt, uint64_t runs)
{
    uint64_t means = hunt->settings->is_refining ? SAMPLING_EFFORT_IF_REFINING : SAMPLING_EFFORT;
    uint64_t affordable = means / (profile(hunt)->steps * hunt->costs->step + 1);
    return (uint64_t)ev_min((int64_t)runs, ev_max(LEAST_RUNS, (int64_t)affordable));
}

/* Samples until there have been `total` in all. A run that meets a limit ends the turn, since
 * others are likely to, and as slowly. */
static void sample(Hunt *hunt, uint64_t total)
{
    profile(hunt);
    EvSampler *sampler = hunt->sampler;
    EvGoal *goal = hunt->goal;
    for (bool had_enough = false; sampler->runs < total && !is_over(hunt);) {
        const char *reason = ev_reason_to_stop(&hunt->settings->run);
        if (reason != NULL || goal->bytes > hunt->settings->run.max_memory) {
            ev_cut(&hunt->coverage, EV_CUT_BUDGET, (EvSpan){0}, "%s",
                   reason != NULL ? reason : "it ran out of memory (--max-memory)");
            return;
        }
        if (goal->has_enough && !had_enough)
            total = (uint64_t)ev_min((int64_t)total,
                                     (int64_t)(sampler->runs + within_means(hunt, FIRST_RUNS)));
        had_enough = goal->has_enough;
        ev_sampler_next(sampler, total);
        const EvResult *result = &sampler->sim->result;
        if (result->end == EV_END_LIMIT) {
            if (result->is_bad_input || is_beyond_search(hunt))
                ev_cut_by_run(&hunt->coverage, sampler->sim);
            return;
        }
        if (result->end != EV_END_ABANDONED)
            goal->ended(goal, &hunt->finder, sampler->sim);
        linger(hunt);
        report(hunt);
    }
}

static void set_costs(Hunt *hunt, const EvTraits *traits)
{
    hunt->costs = hunt->settings->sampling.runs_are_dear ? &dear
                  : traits->is_costly                    ? &costly
                                                         : &cheap;
}

static bool seems_hopeless(Hunt *hunt)
{
    return !hunt->settings->is_refining && hunt->sampler != NULL &&
           ev_seems_larger(profile(hunt), (double)HOPE / (double)hunt->costs->stretch);
}

/* What samples may have cost by now, besides the first. */
static uint64_t later_effort(const Hunt *hunt)
{
    uint64_t effort = hunt->coverage.effort;
    if (hunt->is_hopeless)
        return 2 * effort;
    return effort / hunt->costs->later_share + (effort > DRAGGING ? (effort - DRAGGING) / 2 : 0);
}

static uint64_t runs_due(Hunt *hunt)
{
    uint64_t first = hunt->costs == &dear ? FIRST_RUNS / dear.fewer + hunt->stretches
                                          : hunt->stretches / hunt->costs->stretches_per_run;
    return within_means(hunt, first < FIRST_RUNS ? first : FIRST_RUNS) +
           later_effort(hunt) / effort_of_run(hunt);
}

static bool take_turn(EvTurns *turns, const EvSim *sim, uint64_t states)
{
    Hunt *hunt = (Hunt *)turns;
    EvCoverage *coverage = &hunt->coverage;
    if (hunt->costs == NULL)
        set_costs(hunt, &sim->guest->traits);
    coverage->effort = ++hunt->stretches * hunt->costs->stretch + turns->steps * hunt->costs->step;
    hunt->states = states;
    if (coverage->effort >= (hunt->is_hopeless ? DRAGGING_IF_HOPELESS : DRAGGING) &&
        !hunt->has_dragged)
        tell_of_dragging(hunt, sim);
    if (hunt->stretches >= hunt->next_turn) {
        hunt->next_turn =
            hunt->stretches + hunt->stretches / (hunt->has_dragged || hunt->is_hopeless ? 4 : 1);
        linger(hunt);
        if (takes_samples(hunt))
            sample(hunt, runs_due(hunt));
        hunt->is_hopeless = seems_hopeless(hunt);
    }
    if (coverage->effort >= hunt->next_report) {
        hunt->next_report = coverage->effort + EFFORT_BETWEEN_REPORTS;
        if (coverage->effort >= ALLOWANCE)
            linger(hunt);
        report(hunt);
    }
    if (hunt->goal->has_enough && hunt->last_effort == 0)
        hunt->last_effort = coverage->effort + ALLOWANCE;
    if (hunt->last_effort != 0 && coverage->effort > hunt->last_effort) {
        ev_cut(coverage, EV_CUT_ENOUGH, (EvSpan){0},
               "it stopped soon after the first failure; --keep-going settles every claim");
        return false;
    }
    if (hunt->settings->max_effort != 0 && coverage->effort > hunt->settings->max_effort)
        ev_cut(coverage, EV_CUT_BUDGET, (EvSpan){0}, "it used up its share of the work");
    return !coverage->is_spent && !is_over(hunt);
}

static uint64_t runs_owed(const EvCoverage *coverage)
{
    return coverage->givens[EV_TOOK_RANDOM].is_taken ? RUNS_FOR_RANDOM
           : coverage->cut != EV_CUT_NONE            ? FIRST_RUNS
           : coverage->givens[EV_TOOK_DATE].is_taken ? RUNS_FOR_DATE
                                                     : 0;
}

/* A small program that draws few numbers needs few runs. */
static uint64_t runs_needed(Hunt *hunt, uint64_t owed)
{
    const EvCoverage *coverage = &hunt->coverage;
    uint64_t runs = owed / hunt->costs->fewer, draws = profile(hunt)->choices[EV_CHOICE_RANDOM];
    if (!hunt->settings->sampling.runs_are_processes || draws == 0 ||
        coverage->cut != EV_CUT_NONE || coverage->traits.seeds_bytes)
        return runs;
    uint64_t needed = (uint64_t)ev_max((int64_t)(draws * PROCESSES_FOR_A_DRAW),
                                       (int64_t)(coverage->states * PROCESSES_FOR_A_STATE));
    return needed < runs ? needed : runs;
}

static void exhaust(Hunt *hunt)
{
    EvCoverage *coverage = &hunt->coverage;
    const EvSampling *sampling = &hunt->settings->sampling;
    hunt->next_turn = sampling->runs_are_processes ? FIRST_TURN_OF_PROCESSES
                      : sampling->runs_are_dear    ? 1
                                                   : FIRST_TURN;
    ev_search(hunt->settings, hunt->goal, &hunt->turns, coverage);
    set_costs(hunt, &coverage->traits);
    if (is_over(hunt) || !takes_samples(hunt))
        return;
    /* A run that departs may draw a number where the search's runs only read the date. */
    for (uint64_t paid = 0; paid < runs_owed(coverage) && !is_over(hunt);) {
        paid = runs_owed(coverage);
        sample(hunt, within_means(hunt, runs_needed(hunt, paid)));
        ev_coverage_add(coverage, hunt->sampler->sim);
    }
}

static void only_sample(Hunt *hunt)
{
    profile(hunt);
    set_costs(hunt, &hunt->sampler->sim->guest->traits);
    const EvSearchSettings *settings = hunt->settings;
    bool is_bounded = settings->is_refining && settings->max_effort != 0;
    sample(hunt,
           is_bounded ? within_means(hunt, settings->sampling.runs) : settings->sampling.runs);
    ev_cut(&hunt->coverage, EV_CUT_SAMPLED, (EvSpan){0},
           "it only sampled %" PRIu64 " run%s (--runs)", hunt->sampler->runs,
           hunt->sampler->runs != 1 ? "s" : "");
}

EvCoverage ev_find(const EvSearchSettings *settings, EvGoal *goal)
{
    Hunt hunt = {.turns = {.take = take_turn},
                 .finder = {.witness = witness, .samples = true},
                 .settings = settings,
                 .goal = goal,
                 .coverage.offers_runs = settings->sampling.is_offered,
                 .witnesser = {.settings = &settings->run, .goal = goal}};
    if (settings->sampling.runs > 0)
        only_sample(&hunt);
    else
        exhaust(&hunt);
    if ((hunt.coverage.cut == EV_CUT_BUDGET && settings->sampling.runs == 0) ||
        (hunt.coverage.cut == EV_CUT_ENDLESS && !settings->sampling.runs_are_dear))
        explain_growth(&hunt.coverage, settings);
    if (hunt.sampler != NULL) {
        hunt.coverage.runs = hunt.sampler->runs;
        hunt.coverage.effort += hunt.sampler->runs * effort_of_run(&hunt);
        ev_coverage_add(&hunt.coverage, hunt.sampler->sim);
        ev_sampler_free(hunt.sampler);
    }
    ev_witnesser_free(&hunt.witnesser);
    ev_show_progress(settings, 0, 0);
    return hunt.coverage;
}
