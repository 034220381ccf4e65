/* search.h: visits every schedule of a scenario, on the same engine that a plain run uses.
 *
 * Within the model the result is exact: the runs that end are those that trying every whole
 * millisecond of every window and of jitter would give, up to what the goal's watcher tells apart.
 */
#ifndef EV_SEARCH_SEARCH_H
#define EV_SEARCH_SEARCH_H

#include "search/goal.h"

/* Other work, which takes turns with a search. Embed it as the first member of its own state. */
typedef struct EvTurns {
    /* Called before each stretch of a run that the search makes. Returns false to stop it. */
    bool (*take)(struct EvTurns *turns, const EvSim *sim, uint64_t states);
    uint64_t steps; /* The search adds those of each stretch. */
} EvTurns;

/* Cuts `coverage` unless it saw every schedule, or was stopped by the goal or by `turns`. */
void ev_search(const EvSearchSettings *settings, EvGoal *goal, EvTurns *turns,
               EvCoverage *coverage);

#endif
