/* growth.h: what makes a search large or endless, as far as the usual run shows it. */
#ifndef EV_EXPLAIN_GROWTH_H
#define EV_EXPLAIN_GROWTH_H

#include "search/goal.h"

/* Adds that, and what to try, to the reason why the search was cut. It serves as the
 * `explain_growth` of a search's settings. */
void ev_explain_growth(EvCoverage *coverage, const EvSearchSettings *settings);

#endif
