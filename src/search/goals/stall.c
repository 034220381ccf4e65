#include "search/goals/stall.h"

/* In effort. A boundless stall is cheap to search
 * unless the program counts time; then it is hopeless. */
enum {
    BOUNDLESS_EFFORT = 3000000,
    PROBE_EFFORT = 10000000,
    ALL_EFFORT = 16000000,
    LONG_EFFORT = 1000000,
    NARROWING_EFFORT = 4000000,
    NARROWING_RUNS = 512
};

typedef struct {
    EvSearchSettings settings;
    EvProbe *probe;
    void *context;
    int64_t effort_left;
    bool only_samples; /* By the wish of the user. */
    EvStall stall;
} Bisection;

static bool is_bounded(const Bisection *bisection)
{
    return bisection->settings.max_states != 0 && !bisection->only_samples;
}

static bool may_go_on(const Bisection *bisection)
{
    return (bisection->effort_left > 0 || !is_bounded(bisection)) &&
           ev_reason_to_stop(&bisection->settings.run) == NULL;
}

static EvAnswer try_jitter(Bisection *bisection, int64_t jitter)
{
    EvSearchSettings *settings = &bisection->settings;
    EvStall *stall = &bisection->stall;
    settings->run.jitter = jitter;
    settings->max_effort = jitter == EV_BOUNDLESS && !bisection->only_samples ? BOUNDLESS_EFFORT
                           : is_bounded(bisection)
                               ? (uint64_t)ev_min(bisection->effort_left, PROBE_EFFORT)
                               : 0;
    if (settings->refines != NULL && ALL_EFFORT - bisection->effort_left > LONG_EFFORT) {
        settings->refines(stall->safe_ms);
        settings->refines = NULL;
    }
    EvSchedule witness = {0};
    EvCoverage coverage;
    EvAnswer answer = bisection->probe(settings, bisection->context, &witness, &coverage);
    bisection->effort_left -= (int64_t)coverage.effort;
    stall->has_drawn |= coverage.givens[EV_TOOK_RANDOM].is_taken;
    free(coverage.reason.items);
    if (answer == EV_NO)
        stall->safe_ms = jitter;
    if (answer == EV_YES) {
        free(stall->witness.departures.items);
        *stall = (EvStall){EV_YES, jitter, stall->safe_ms, witness, stall->has_drawn};
    }
    return answer;
}

/* What the witness needs, which may be far less than it was allowed. */
static int64_t total_stall(const EvSchedule *witness)
{
    int64_t total = 0;
    for (size_t i = 0; i < witness->departures.count; i++) {
        if (witness->departures.items[i].kind == EV_CHOICE_STALL)
            total += witness->departures.items[i].answer;
    }
    return total;
}

/* Short stalls are the cheapest to search, so the bound below at most doubles. */
static int64_t between(int64_t too_short, int64_t enough)
{
    return ev_min(2 * too_short + 2, (too_short + enough) / 2);
}

static void narrow_by_proofs(Bisection *bisection)
{
    const EvStall *stall = &bisection->stall;
    while (stall->safe_ms + 1 < stall->ms && may_go_on(bisection) &&
           try_jitter(bisection, between(stall->safe_ms, stall->ms)) != EV_UNKNOWN) {
    }
}

/* Where nothing more can be proved, a shorter stall that does it is still worth having. */
static void narrow_by_samples(Bisection *bisection)
{
    const EvStall *stall = &bisection->stall;
    if (!bisection->only_samples)
        bisection->settings.sampling.runs = NARROWING_RUNS;
    bisection->settings.refines = NULL;
    bisection->effort_left = NARROWING_EFFORT;
    for (int64_t spared = stall->safe_ms; spared + 1 < stall->ms && may_go_on(bisection);) {
        int64_t jitter = total_stall(&stall->witness) + 1;
        if (jitter <= spared || jitter >= stall->ms)
            jitter = between(spared, stall->ms);
        if (try_jitter(bisection, jitter) != EV_YES)
            spared = jitter;
    }
}

EvStall ev_least_stall(const EvSearchSettings *settings, EvProbe *probe, void *context)
{
    Bisection bisection = {
        *settings,
        probe,
        context,
        ALL_EFFORT,
        settings->sampling.runs > 0,
        .stall = {.answer = EV_UNKNOWN, .ms = EV_BOUNDLESS, .safe_ms = settings->run.jitter}};
    bisection.settings.is_refining = true;
    EvStall *stall = &bisection.stall;
    if (stall->safe_ms >= EV_BOUNDLESS || try_jitter(&bisection, EV_BOUNDLESS) == EV_NO) {
        stall->answer = bisection.only_samples ? EV_UNKNOWN : EV_NO;
        return *stall;
    }
    if (!bisection.only_samples)
        narrow_by_proofs(&bisection);
    if (stall->answer == EV_YES)
        narrow_by_samples(&bisection);
    if (stall->ms == EV_BOUNDLESS)
        stall->answer = EV_UNKNOWN;
    return *stall;
}
