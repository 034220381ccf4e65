/* arrivals.h: what comes to a Node loop from outside, and how late it may be. calls.h has the
 * guests' side. */
#ifndef EV_HOST_ARRIVALS_H
#define EV_HOST_ARRIVALS_H

#include "host/loop.h"

/* lateness.c: sets when `task` comes. `leeway` holds all that the rules allow, and the run's
 * allowance narrows that to some time after `on_time`. The task's `source` is its EvArrivalKind. */
void ev_time_arrival(EvSim *sim, EvTask *task, EvLeeway leeway, EvTime on_time);

/* lanes.c: a request has left the agenda to be run. If it was the head of a lane, the next is. */
void ev_lane_served(EvLoop *loop, EvTask *task);
/* These take a request that may be in no lane, and then give 0 and the empty string. */
uint32_t ev_lane_number(const EvTask *task);
EvStr ev_lane_name(const EvTask *task);
/* On Node: the oldest open handle that is referenced, or NULL. */
const EvTask *ev_handle_keeping_alive(const EvLoop *loop);

#endif
