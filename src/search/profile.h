/* profile.h: the measure of the usual run, by which samples are cut to fit a program. */
#ifndef EV_SEARCH_PROFILE_H
#define EV_SEARCH_PROFILE_H

#include "sim/sim.h"

enum {
    EV_PROFILED_DELAYS = 16
};

typedef struct {
    uint64_t steps;
    uint64_t choices[EV_CHOICE_KINDS]; /* Those with more than one answer. */
    int64_t length;                    /* In milliseconds. */
    int64_t horizon; /* No less: the latest that anything was due, though it was cancelled. */
    int64_t delays[EV_PROFILED_DELAYS]; /* Of its timers; each once. */
    size_t delay_count;
} EvProfile;

/* Makes the usual run. */
EvProfile ev_profile(EvSim *sim);

/* The steps after which a run has gone on out of all proportion to one of `steps`, as one does that
 * polls while a reply is held back. */
static inline uint64_t ev_overlong(uint64_t steps)
{
    return 10 * steps + 20000;
}

#endif
