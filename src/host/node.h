/* node.h: the calls that a guest can make only on Node. docs/model.md has the rules. */
#ifndef EV_HOST_NODE_H
#define EV_HOST_NODE_H

#include "host/loop.h"

void ev_next_tick(EvLoop *loop, EvHandle callback, EvSite site);

EvTask *ev_set_immediate(EvLoop *loop, EvHandle callback, EvSite site);
void ev_clear_immediate(EvLoop *loop, EvTask *immediate, EvSpan span);

/* Closes a handle: the callback runs in the close phase. */
EvTask *ev_on_close(EvLoop *loop, EvHandle callback, EvSite site);

/* Sets whether a timer or an immediate keeps the loop alive. */
void ev_set_referenced(EvLoop *loop, EvTask *task, bool referenced);
void ev_refresh_timer(EvLoop *loop, EvTask *timer, EvSpan span);

/* Runs the exit listeners and ends the thread. */
_Noreturn void ev_exit(EvLoop *loop, int code);

#endif
