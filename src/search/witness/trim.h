/* trim.h: cuts a sampled run, in which nearly everything departs, down to what its outcome needs.
 */
#ifndef EV_SEARCH_TRIM_H
#define EV_SEARCH_TRIM_H

#include "search/goal.h"

/* Replaces the departures of `schedule` with few and small ones, whose run the goal accepts too. */
void ev_trim(EvSim *sim, EvGoal *goal, uint64_t wanted, EvSchedule *schedule);

#endif
