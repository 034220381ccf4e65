/* assumptions.h: what a verdict took for granted, each with the option that widens it. */
#ifndef EV_EXPLAIN_ASSUMPTIONS_H
#define EV_EXPLAIN_ASSUMPTIONS_H

#include "base/json.h"
#include "search/goal.h"

typedef struct {
    const char *kind; /* As docs/search.md lists them. */
    EvBuffer text;
} EvAssumption;

typedef EV_VEC(EvAssumption) EvAssumptions;

/* Adds those that some run of a search relied on, but for kinds that are there already. */
void ev_assumptions_add(EvAssumptions *list, const EvSettings *settings,
                        const EvCoverage *coverage);
/* The same, for a verdict that is about several hosts. */
void ev_assumptions_add_but_host(EvAssumptions *list, const EvSettings *settings,
                                 const EvCoverage *coverage);
void ev_assumptions_free(EvAssumptions *list);

/* "assumes: ...", in whole lines after `indent`. */
void ev_say_assumptions(EvBuffer *out, const EvAssumptions *list, const char *indent);
/* The member `assumes`. */
void ev_write_assumptions(EvJson *json, const EvAssumptions *list);

/* Whether a search that was not cut may be called complete, or a guarantee, with no reservation. */
static inline bool ev_is_flat_proof(const EvCoverage *coverage)
{
    return coverage->cut == EV_CUT_NONE && !coverage->givens[EV_TOOK_RANDOM].is_taken;
}

#endif
