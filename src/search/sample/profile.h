/* profile.h: the measure of the usual run, by which samples are cut to fit a program. */
#ifndef EV_SEARCH_PROFILE_H
#define EV_SEARCH_PROFILE_H

#include "sim/sim.h"

enum {
    EV_PROFILED_DELAYS = 16,
    EV_PROFILED_READINGS = 8
};

typedef struct {
    uint64_t steps;
    uint64_t choices[EV_CHOICE_KINDS]; /* Those with more than one answer. */
    uint64_t most_in_flight;           /* Of those requests. */
    bool faults_follow;  /* A request's FAULT is asked after its ARRIVAL, not before. */
    bool has_immediates; /* Or messages: what goes by the turns of the loop, and not by time. */
    int64_t length;      /* In milliseconds. */
    int64_t horizon;     /* No less: the latest that anything was due, though it was cancelled. */
    int64_t delays[EV_PROFILED_DELAYS]; /* Of its timers; each once. */
    size_t delay_count;
    int64_t
        readings[EV_PROFILED_READINGS]; /* When it read a clock: the first times, and the last. */
    size_t reading_count;
} EvProfile;

/* Makes the usual run. */
EvProfile ev_profile(EvSim *sim);

/* A guess at whether a search would have more than `states`: as if the requests were made by as
 * many equal chains as are ever in flight, each of which can be at any point. */
bool ev_seems_larger(const EvProfile *profile, double states);

/* The steps after which a run has gone on out of all proportion to one of `steps`, as one does that
 * polls while a reply is held back. */
static inline uint64_t ev_overlong(uint64_t steps)
{
    return 10 * steps + 20000;
}

#endif
