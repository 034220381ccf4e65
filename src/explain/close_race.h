/* close_race.h: does what the default schedule prints hang on a few milliseconds? */
#ifndef EV_EXPLAIN_CLOSE_RACE_H
#define EV_EXPLAIN_CLOSE_RACE_H

#include "base/diag.h"
#include "sim/sim.h"

/* Adds a note if a timing that real hosts often have prints something else. `done` has just made
 * the default run. A long run, or one that acts on the real world, is not made again. */
void ev_note_close_race(const EvSim *done, EvDiags *diags);

#endif
