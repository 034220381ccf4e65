/* tell.h: the sentences in which a departure from the default schedule is told. */
#ifndef EV_SIM_TELL_H
#define EV_SIM_TELL_H

#include "sim/sim.h"

/* Emits the CHOSE record. It needs a tracer. */
void ev_tell_choice(EvSim *sim, const EvChoice *choice, int64_t answer);

#endif
