#include "search/stall.h"

/* Longer than any timer, and so as good as no bound at all. */
#define BOUNDLESS INT64_C(10000000000)

/* A boundless stall is cheap to search unless the program counts time; then it is hopeless. */
enum {
    BOUNDLESS_STATES = 50000,
    PROBE_STATES = 300000
};

static EvAnswer try_jitter(EvSearchSettings settings, EvProbe *probe, void *context, int64_t jitter,
                           EvStall *stall)
{
    uint64_t most = jitter == BOUNDLESS ? BOUNDLESS_STATES : PROBE_STATES;
    settings.run.jitter = jitter;
    settings.max_states =
        settings.max_states != 0 && settings.max_states < most ? settings.max_states : most;
    EvSchedule witness;
    EvAnswer answer = probe(&settings, context, &witness);
    if (answer == EV_NO)
        stall->safe_ms = jitter;
    if (answer == EV_YES) {
        free(stall->witness.departures.items);
        *stall = (EvStall){EV_YES, jitter, stall->safe_ms, witness};
    }
    return answer;
}

EvStall ev_least_stall(const EvSearchSettings *settings, EvProbe *probe, void *context)
{
    EvStall stall = {.answer = EV_UNKNOWN, .ms = BOUNDLESS, .safe_ms = settings->run.jitter};
    if (stall.safe_ms >= BOUNDLESS ||
        try_jitter(*settings, probe, context, BOUNDLESS, &stall) == EV_NO) {
        stall.answer = EV_NO;
        return stall;
    }
    while (stall.safe_ms + 1 < stall.ms) {
        int64_t jitter = ev_min(2 * stall.safe_ms + 2, (stall.safe_ms + stall.ms) / 2);
        if (try_jitter(*settings, probe, context, jitter, &stall) == EV_UNKNOWN)
            break;
    }
    if (stall.ms == BOUNDLESS)
        stall.answer = EV_UNKNOWN;
    return stall;
}
