/* sorter.h: puts the records of a run with workers in order of time.
 *
 * The engine runs a whole step of one thread before it turns to another, so a worker's reply from
 * 510 ms can be recorded before what the main thread does at 200 ms. From the first worker on,
 * records are held back, sorted, and numbered afresh. END passes on all that is held, and
 * leaves the sorter ready for another run. */
#ifndef EV_TRACE_SORTER_H
#define EV_TRACE_SORTER_H

#include "sim/trace.h"

typedef struct {
    EvTracer tracer;
    EvTracer *next;
    uint64_t first_held; /* The id from which records are renumbered, or 0. */
    uint64_t last_id;    /* That was given out. */
    EV_VEC(EvRecord) held;
    size_t held_bytes;
    EV_VEC(uint64_t) new_ids; /* By old id, from `first_held`. 0 for a record that is left out. */
} EvSorter;

EvSorter ev_sorter(EvTracer *next);

#endif
