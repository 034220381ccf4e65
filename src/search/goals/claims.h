/* claims.h: a watcher that follows how far each claim has come in a run. It keeps nothing else of
 * the output, so lines that no claim names do not multiply the states of a search. */
#ifndef EV_SEARCH_CLAIMS_H
#define EV_SEARCH_CLAIMS_H

#include "search/goal.h"

/* Embed it as the first member of a goal's own state. */
typedef struct {
    EvGoal goal;
    const EvClaim *claims;
    size_t count;
} EvClaimWatch;

EvClaimWatch ev_claim_watch(const EvClaim *claims, size_t count);

/* Whether claim `index`, with its `not` but without its quantifier, is true of the run that ended.
 */
bool ev_claim_is_true(const EvClaimWatch *watch, const EvSim *sim, size_t index);

/* The first claim for its host that the run that ended breaks, or NULL. */
const EvClaim *ev_broken_claim(const EvClaimWatch *watch, const EvSim *sim);

#endif
