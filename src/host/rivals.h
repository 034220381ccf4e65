/* rivals.h: what the referee's parts share: referee.c (microtasks, listeners and threads),
 * node_referee.c and browser_referee.c (two tasks of one loop). */
#ifndef EV_HOST_RIVALS_H
#define EV_HOST_RIVALS_H

#include "host/ports.h"
#include "host/referee.h"

/* Whether the latest pick had this task among its options. */
bool ev_was_offered(const EvSim *sim, const EvTask *task);

/* `winner` is beginning, and the referee's rival is a task of the same loop. */
EvRule ev_node_rule_over(const EvReferee *referee, EvLoop *loop, const EvTask *winner);
EvRule ev_browser_rule_over(EvLoop *loop, const EvTask *winner, const EvTask *rival);

/* The same for a microtask, and for a frame's callback. */
EvRule ev_browser_microtask_rule(const EvLoop *loop, const EvTask *rival);
EvRule ev_browser_animation_rule(const EvLoop *loop, const EvTask *rival);

#endif
