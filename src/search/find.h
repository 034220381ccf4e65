/* find.h: looks for the runs that a goal wants, by sampling (sampler.h) and by exhausting
 * (search.h). What it finds depends on the settings alone, unless real time runs out. */
#ifndef EV_SEARCH_FIND_H
#define EV_SEARCH_FIND_H

#include "search/goal.h"

EvCoverage ev_find(const EvSearchSettings *settings, EvGoal *goal);

#endif
