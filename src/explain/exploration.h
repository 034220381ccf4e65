/* exploration.h: the outcomes of a search, for people and as JSON. */
#ifndef EV_EXPLAIN_EXPLORATION_H
#define EV_EXPLAIN_EXPLORATION_H

#include <stdio.h>

#include "search/goals/outcomes.h"

void ev_write_outcomes(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes,
                       bool colour);
void ev_write_outcomes_json(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes);

#endif
