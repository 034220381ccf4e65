/* vm.h: the guest that interprets a scenario's event list. */
#ifndef EV_VM_VM_H
#define EV_VM_VM_H

#include "sim/sim.h"

EvGuest *ev_vm_open(EvSim *sim);

#endif
