/* bulk.h: what makes a search large, as far as the usual run shows it. */
#ifndef EV_SEARCH_BULK_H
#define EV_SEARCH_BULK_H

#include "search/goal.h"

/* Adds that, and what to try, to the reason why the search was cut. */
void ev_say_bulk(EvCoverage *coverage, const EvSearchSettings *settings);
/* Adds what keeps a run from ending, if that shows in the usual run or when requests are slow. */
void ev_say_endlessness(EvCoverage *coverage, const EvSettings *run);

#endif
