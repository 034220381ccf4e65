/* reasons.h: the rules that put one line of a run before another, as the host names them. */
#ifndef EV_EXPLAIN_REASONS_H
#define EV_EXPLAIN_REASONS_H

#include "search/schedule.h"

/* Appends a line of text for each reason. The run of `schedule`, which may be NULL, must print
 * both `lines`, in that order. `sim` must have no watcher, and is run several times.
 *
 * A rule that leaves the order free is given only if taking that freedom was seen to swap the
 * lines. Otherwise the reasons are those of the run that keeps the first line waiting longest. */
void ev_say_reasons(EvBuffer *out, EvSim *sim, const EvSchedule *schedule, const EvStr lines[2]);

#endif
