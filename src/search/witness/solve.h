/* solve.h: gives each unknown of a journal a value that keeps all its bounds. */
#ifndef EV_SEARCH_SOLVE_H
#define EV_SEARCH_SOLVE_H

#include "sim/journal.h"

/* Returns the values by unknown, for the caller to free. In the order that the run met them, each
 * time is put as near to its usual value as the bounds allow. */
int64_t *ev_solve(const EvJournal *journal);

static inline int64_t ev_point_value(const int64_t *values, EvPoint point)
{
    return values[point.unknown] + point.offset;
}

#endif
