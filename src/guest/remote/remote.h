/* remote.h: the guest that runs code on a real Node. docs/real-node.md says how it works.
 *
 * A world has one Node and one memory of what it has done, which all its simulations share. */
#ifndef EV_REMOTE_REMOTE_H
#define EV_REMOTE_REMOTE_H

#include "sim/sim.h"

/* How a whole program is run. */
typedef struct {
    bool allows_addons;
    bool shows_secrets; /* Those of the environment are not masked in what it prints. */
    size_t max_memory;
    size_t spares; /* Processes that get ready while one runs. */
} EvRemoteTerms;

/* Readies a world whose `script` is to run as a process: reads that file into its sources, finds
 * Node, and settles the host and `module`. Returns false after adding an error. */
bool ev_remote_prepare(EvWorld *world, EvRemoteTerms terms, EvDiags *diags);

/* The same for the body of a test in `script`, which the Node behind the channel runs again and
 * again in one process. */
bool ev_remote_prepare_test(EvWorld *world, EvDiags *diags);

/* Has enough of a program's processes get ready at once to fill that many cores. */
void ev_remote_spread(EvWorld *world, int cores);

/* An EvGuestOpener, for a world that was prepared. */
EvGuest *ev_remote_open(EvSim *sim);

/* Whether the world was prepared by one of the functions above. */
bool ev_remote_serves(const EvWorld *world);

/* The next run is really made, though its steps are known, and is refused if one of them differs.
 * In detail, a test's run tells what it prints and the arguments of its calls. */
void ev_remote_repeat(EvWorld *world, bool in_detail);

/* How many runs the code has really made, not counting those that only repeated another. */
uint64_t ev_remote_runs(const EvWorld *world);

/* ---- Runs that may differ ---- */

/* While it is set, a run that differs from the memory of it replaces that, and is not refused. From
 * then on nothing is recalled unasked. */
void ev_remote_tolerate(EvWorld *world, bool tolerates);
/* Whether that is set, or the code has said that its runs need not repeat. */
bool ev_remote_may_differ(const EvWorld *world);
/* How two runs first differed, if that was tolerated. */
EvStr ev_remote_difference(const EvWorld *world);
/* Makes that difference a reason to refuse every further run. */
void ev_remote_distrust(EvWorld *world);
/* Puts it down to set-up by the first run: forgets every step, and tolerates no more. */
void ev_remote_start_over(EvWorld *world);

/* While it is set, no run is really made. One that needs a step which is not known is refused. */
void ev_remote_only_recall(EvWorld *world, bool only_recalls);

/* Why nothing can be proved: something went unordered, or runs start unalike. Empty if neither. */
EvStr ev_remote_looseness(const EvWorld *world);
/* While it is set, such a cause ends its run as a refusal. A search from snapshots needs that. */
void ev_remote_need_closure(EvWorld *world, bool needs);

/* Why the code cannot be trusted to do the same twice. Empty unless that has shown. */
EvStr ev_remote_inconstancy(const EvWorld *world);

#endif
