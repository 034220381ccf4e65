/* comparison.h: the outcomes of several searches, set against each other. */
#ifndef EV_EXPLAIN_COMPARISON_H
#define EV_EXPLAIN_COMPARISON_H

#include "search/goals/outcomes.h"

typedef struct {
    const char *title;
    EvSettings settings;
    EvOutcomes *outcomes;
} EvSide;

bool ev_side_is_complete(const EvSide *side);
/* Whether both are complete, with the same outcomes and the same usual one. */
bool ev_sides_agree(const EvSide *one, const EvSide *other);

/* One scenario on up to EV_HOST_COUNT hosts. */
void ev_say_hosts_compared(EvBuffer *out, const EvSide *sides, size_t count);
/* Two scenarios on one host. */
void ev_say_change(EvBuffer *out, const EvSide *before, const EvSide *after);

#endif
