/* run.h: makes a simulation go. The thread whose clock is earliest takes the next step. */
#ifndef EV_HOST_RUN_H
#define EV_HOST_RUN_H

#include "sim/sim.h"

/* Runs from the start to the end, with known times. The result is sim->result. */
const EvResult *ev_run(EvSim *sim);

/* The same with unknown times, for a search. Both return true at the end of the run, and false
 * between two steps when a snapshot is due: after a choice, or a long stretch without one. */
bool ev_run_begin(EvSim *sim);
bool ev_run_on(EvSim *sim);

/* Whether all runs make the same calls in the same order, since every task is a timer that none can
 * pass. It makes a plain run that the watcher does not see, and gives up at the first thing that
 * does not fit. On success the watcher's `held` is told of the longest task of any run. */
bool ev_runs_in_single_file(EvSim *sim);

/* For a chooser: what queued the task that is running, if any is. */
EvSite ev_run_site(const EvSim *sim);
/* And when the running thread's first timer is due in a plain run, or -1. */
int64_t ev_run_next_timer(const EvSim *sim);

#endif
