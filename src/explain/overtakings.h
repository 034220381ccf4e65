/* overtakings.h: tells a request that came late or early by what it changed places with, as in
 * "db.get (cart.js:4) answered after db.put (cart.js:9)". A zeroed value has seen no record. */
#ifndef EV_EXPLAIN_OVERTAKINGS_H
#define EV_EXPLAIN_OVERTAKINGS_H

#include "base/names.h"
#include "sim/trace.h"

/* A request or a timer. */
typedef struct {
    uint64_t task;
    uint32_t site;   /* Among `sites`. */
    uint32_t number; /* Among those of its site, from 1. */
    EvOrigin origin;
    bool is_timer;
    int64_t due_us, usual_us;
    size_t departure; /* That moved it, from 1; or 0. */
    size_t place;     /* In the order of beginning, from 1; or 0. */
} EvAwaited;

typedef struct {
    EV_VEC(EvAwaited) awaited;
    EvNames sites; /* A span, whether it is an effect, then a name. */
    EV_VEC(uint32_t) site_counts;
    size_t begun;
    EvAwaited moved; /* What is known of the next request. */
} EvOvertakings;

/* `departures` is how many came before this record. */
void ev_overtakings_note(EvOvertakings *overtakings, const EvRecord *record, size_t departures);

/* Replaces the sentences of the departures that it can tell better, and is zeroed again. */
void ev_overtakings_tell(EvOvertakings *overtakings, const EvSources *sources, EvArena *arena,
                         EvStr *departures);

#endif
