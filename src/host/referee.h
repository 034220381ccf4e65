/* referee.h: the host names the rule by which each callback went ahead of one that waited.
 *
 * The referee is shown each record of a plain run while it is being emitted, and looks at the loop
 * as it stands then. The run needs a chooser, since what was offered to that is what was free. */
#ifndef EV_HOST_REFEREE_H
#define EV_HOST_REFEREE_H

#include "sim/sim.h"

/* Set `sim`, and leave the rest zero. */
typedef struct {
    EvSim *sim;
    /* The rival: the callback that waits. Its queue is NONE while there is none. */
    uint64_t id;
    EvQueue queue;
    uint32_t thread;
    const void *task; /* NULL for a microtask, which is the guest's. */
    uint64_t ahead;   /* The event before it in its lane, or 0. */
    /* The ids that the rival's thread had come to as it last entered each phase. */
    uint64_t timers_phase, poll_phase;
    uint64_t winner; /* The id, as an option, of the task that the loop took last. */
} EvReferee;

/* Makes the task of a QUEUED or MOVED record the rival, until it begins. */
void ev_referee_watch(EvReferee *referee, const EvRecord *record);

/* For a BEGAN, why it goes before the rival or, with no rival, before the code around it goes on.
 * NONE for other records, and for a callback that is only a part of what was already running. */
EvRule ev_referee_see(EvReferee *referee, const EvRecord *record);

#endif
