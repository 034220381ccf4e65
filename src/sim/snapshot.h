/* snapshot.h: a copy of a search's state between two steps.
 *
 * One copying pass from the root puts the cells, and the unknown times, in an order that depends
 * only on how they are linked. States that were reached in different ways but can do the same
 * then have the same hash. Their zones tell them apart in time. */
#ifndef EV_SIM_SNAPSHOT_H
#define EV_SIM_SNAPSHOT_H

#include "sim/sim.h"

/* A zeroed snapshot is empty. Its buffers are used again when it is overwritten. */
typedef struct {
    EV_VEC(EvWord) cells;
    const EvWord *base; /* Where its references expect the cells to be. */
    EV_VEC(int64_t) bounds;
    uint32_t unknowns;
    EvHash hash;
    EvCounters counters;
    void *guest;
    size_t guest_bytes;
} EvSnapshot;

/* Working space, to be kept between snapshots. Release it with free(key.items). */
typedef EV_VEC(EvWord) EvSnapshotKey;

/* Copies the heap and the zone, and spoils the heap: restore a snapshot before going on. */
void ev_snapshot_take(EvSnapshot *snapshot, EvSim *sim, EvSnapshotKey *key);

/* Adds what the guest holds outside the heap. That can be costly, so it is left until the state
 * is known to be new. Without it, a restore leaves the guest as it is. */
void ev_snapshot_add_guest(EvSnapshot *snapshot, EvSim *sim);
void ev_snapshot_drop_guest(EvSnapshot *snapshot, EvSim *sim);

void ev_snapshot_restore(const EvSnapshot *snapshot, EvSim *sim);
size_t ev_snapshot_bytes(const EvSnapshot *snapshot);
void ev_snapshot_free(EvSnapshot *snapshot, EvSim *sim);

#endif
