/* sampler.h: the samples of one search, in the order of their numbers.
 *
 * Other threads only sift: they find the next sample that tells anything new, and the search's own
 * thread makes that one again. So a search sees the same for any number of threads. */
#ifndef EV_SEARCH_SAMPLER_H
#define EV_SEARCH_SAMPLER_H

#include "search/goal.h"
#include "search/sample/sample.h"

typedef struct {
    const EvSearchSettings *settings;
    EvGoal *goal;
    EvSim *sim;
    EvProfile profile;
    EvSample sample;
    uint64_t runs; /* So far. */
    bool has_threads;
    double seconds_to_start; /* What the first run took, with all that it had to load. */
    double own_seconds;      /* What the runs on the search's thread took. */
    uint64_t own_runs;
} EvSampler;

EvSampler *ev_sampler_new(const EvSearchSettings *settings, EvGoal *goal);
void ev_sampler_free(EvSampler *sampler);

/* Makes the next sample, or passes over some first that the goal has no use for, though not so many
 * that `runs` exceeds `most`. The run is left in `sim`, and its departures in `sample.taken`. */
void ev_sampler_next(EvSampler *sampler, uint64_t most);

#endif
