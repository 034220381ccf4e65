#include "search/stall.h"

/* In effort. A boundless stall is cheap to search
 * unless the program counts time; then it is hopeless. */
enum {
    BOUNDLESS_EFFORT = 3000000,
    PROBE_EFFORT = 10000000,
    ALL_EFFORT = 16000000,
    LONG_EFFORT = 1000000
};

typedef struct {
    EvSearchSettings settings;
    EvProbe *probe;
    void *context;
    int64_t effort_left;
    EvStall stall;
} Bisection;

static EvAnswer try_jitter(Bisection *bisection, int64_t jitter)
{
    EvSearchSettings *settings = &bisection->settings;
    EvStall *stall = &bisection->stall;
    settings->run.jitter = jitter;
    settings->max_effort = (uint64_t)ev_min(
        bisection->effort_left, jitter == EV_BOUNDLESS ? BOUNDLESS_EFFORT : PROBE_EFFORT);
    if (settings->refines != NULL && ALL_EFFORT - bisection->effort_left > LONG_EFFORT) {
        settings->refines(stall->safe_ms);
        settings->refines = NULL;
    }
    if (settings->max_states == 0 && jitter != EV_BOUNDLESS)
        settings->max_effort = 0;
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

EvStall ev_least_stall(const EvSearchSettings *settings, EvProbe *probe, void *context)
{
    Bisection bisection = {
        *settings, probe, context, ALL_EFFORT,
        .stall = {.answer = EV_UNKNOWN, .ms = EV_BOUNDLESS, .safe_ms = settings->run.jitter}};
    bisection.settings.is_refining = true;
    EvStall *stall = &bisection.stall;
    if (stall->safe_ms >= EV_BOUNDLESS || try_jitter(&bisection, EV_BOUNDLESS) == EV_NO) {
        stall->answer = EV_NO;
        return *stall;
    }
    while (stall->safe_ms + 1 < stall->ms &&
           (bisection.effort_left > 0 || settings->max_states == 0)) {
        int64_t jitter = ev_min(2 * stall->safe_ms + 2, (stall->safe_ms + stall->ms) / 2);
        if (try_jitter(&bisection, jitter) == EV_UNKNOWN)
            break;
    }
    /* A stall that is known to do it is worth having, though a smaller one may too. */
    if (stall->answer == EV_YES && total_stall(&stall->witness) + 1 < stall->ms &&
        total_stall(&stall->witness) >= stall->safe_ms) {
        bisection.effort_left = BOUNDLESS_EFFORT;
        try_jitter(&bisection, total_stall(&stall->witness) + 1);
    }
    if (stall->ms == EV_BOUNDLESS)
        stall->answer = EV_UNKNOWN;
    return *stall;
}
