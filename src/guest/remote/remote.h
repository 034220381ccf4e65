/* remote.h: the guest that runs code on a real Node. docs/real-node.md says how it works.
 *
 * A world has one Node and one memory of what it has done, which all its simulations share. */
#ifndef EV_REMOTE_REMOTE_H
#define EV_REMOTE_REMOTE_H

#include "sim/sim.h"

/* Readies a world whose `script` is to run as a process: reads that file into its sources, finds
 * Node, and settles the host and `module`. Returns false after adding an error. */
bool ev_remote_prepare(EvWorld *world, EvDiags *diags);

/* The same for the body of a test in `script`, which the Node behind the channel runs again and
 * again in one process. */
bool ev_remote_prepare_test(EvWorld *world, EvDiags *diags);

/* An EvGuestOpener, for a world that was prepared. */
EvGuest *ev_remote_open(EvSim *sim);

/* Whether the world was prepared by one of the functions above. */
bool ev_remote_serves(const EvWorld *world);

/* What a program writes is put back after each run, unless this was called. */
void ev_remote_keep_files(EvWorld *world);

/* The next run is really made, though its steps are known, and is refused if one of them differs.
 * In detail, a test's run tells what it prints and the arguments of its calls. */
void ev_remote_repeat(EvWorld *world, bool in_detail);

/* How many runs the code has really made, not counting those that only repeated another. */
uint64_t ev_remote_runs(const EvWorld *world);

/* Why the code cannot be trusted to do the same twice. Empty unless that has shown. */
EvStr ev_remote_inconstancy(const EvWorld *world);

#endif
