/* outcome_page.h: the outcomes of a search as a page of the viewer, with a run for each. */
#ifndef EV_EXPLAIN_OUTCOME_PAGE_H
#define EV_EXPLAIN_OUTCOME_PAGE_H

#include <stdio.h>

#include "search/goals/claims.h"
#include "search/goals/outcomes.h"

void ev_write_outcome_page(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes);

/* "breaks the claim at line 3", if the run that ended under `watch` does. Returns whether it did.
 */
bool ev_say_breach(EvBuffer *out, const EvClaimWatch *watch, const EvSim *sim);

#endif
