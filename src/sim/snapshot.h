/* snapshot.h: a copy of a search's state between two steps. */
#ifndef EV_SIM_SNAPSHOT_H
#define EV_SIM_SNAPSHOT_H

#include "sim/key.h"

/* A zeroed snapshot is empty. Its buffers are used again when it is overwritten. */
typedef struct {
    EvImage image;
    const EvWord *base; /* Where its references expect the cells to be. */
    EV_VEC(int64_t) bounds;
    uint32_t unknowns;
    EvCounters counters;
    void *guest;
    size_t guest_bytes;
} EvSnapshot;

/* Copies the heap and the zone, whose key has just been taken. The heap stays spoiled. */
void ev_snapshot_take(EvSnapshot *snapshot, EvSim *sim, EvKey *key);

/* Adds what the guest holds outside the heap. Without it, a restore leaves the guest as it is. */
void ev_snapshot_add_guest(EvSnapshot *snapshot, EvSim *sim);
void ev_snapshot_drop_guest(EvSnapshot *snapshot, EvSim *sim);

void ev_snapshot_restore(const EvSnapshot *snapshot, EvSim *sim);
size_t ev_snapshot_bytes(const EvSnapshot *snapshot);
void ev_snapshot_free(EvSnapshot *snapshot, EvSim *sim);

#endif
