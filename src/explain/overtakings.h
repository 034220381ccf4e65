/* overtakings.h: tells a run by the events that changed places in it, as in
 * "db.get (cart.js:4) answered after db.put (cart.js:9)". A zeroed value has seen no record. */
#ifndef EV_EXPLAIN_OVERTAKINGS_H
#define EV_EXPLAIN_OVERTAKINGS_H

#include "base/names.h"
#include "sim/trace.h"

/* A request, a timer or an immediate. Others are referred to by their index, from 1; or 0. */
typedef struct {
    uint64_t task;
    uint64_t lineage; /* The same in any run in which the same chain of causes leads to it. */
    uint32_t site;    /* Among `sites`. */
    uint32_t number;  /* Among those of its site, from 1. */
    EvOrigin origin;
    EvQueue queue;
    int64_t asked_us, due_us, usual_us;
    size_t parent;       /* The last that had begun when it was asked for. */
    size_t departure;    /* That moved it, from 1; or 0. */
    size_t tie;          /* The departure that let it go first within its millisecond; or 0. */
    size_t place;        /* In the order of beginning, from 1; or 0. */
    size_t cancelled_at; /* The place of the next to begin by then; or 0. */
} EvAwaited;

typedef struct {
    EV_VEC(EvAwaited) awaited;
    EvNames sites; /* A span, whether it is an effect, then a name. */
    EV_VEC(uint32_t) site_counts;
    EvNames lineages; /* By index into `awaited`. */
    size_t begun, running;
    size_t tie;      /* For the next to begin. */
    EvAwaited moved; /* What is known of the next request to get its time. */
} EvOvertakings;

/* `departures` is how many came before this record. */
void ev_overtakings_note(EvOvertakings *overtakings, const EvRecord *record, size_t departures);
void ev_overtakings_clear(EvOvertakings *overtakings);

/* Replaces the sentence of each request that came late or early and passed something by that.
 * Returns whether there was any. */
bool ev_overtakings_tell(const EvOvertakings *overtakings, const EvSources *sources, EvArena *arena,
                         EvStr *departures);

/* For a run that chance or a stall has changed: a sentence for each of the first events that came
 * in another order than in the usual run, with its task. Returns how many, up to `most`. */
size_t ev_overtakings_compare(const EvOvertakings *overtakings, const EvOvertakings *usual,
                              const EvSources *sources, EvArena *arena, EvStr *swaps,
                              uint64_t *tasks, size_t most);

#endif
