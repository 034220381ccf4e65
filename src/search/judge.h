/* judge.h: decides claims over every schedule. */
#ifndef EV_SEARCH_JUDGE_H
#define EV_SEARCH_JUDGE_H

#include "search/stall.h"

typedef enum {
    EV_HOLDS,
    EV_FAILS,
    EV_TRIED, /* Runs were only sampled, and none broke it. */
    EV_UNDECIDED
} EvStanding;

typedef struct {
    const EvClaim *claim; /* NULL for "no assert fails". */
    bool is_implied;      /* No `expect` wrote it. */
    EvStanding standing;
    bool has_witness; /* A run that breaks an `always` or a `never`, or shows a `sometimes`. */
    bool is_sampled;  /* That run was. */
    EvSchedule witness;
} EvVerdict;

typedef struct {
    EV_VEC(EvClaim) claims;
    EV_VEC(EvVerdict) verdicts;
    EvCoverage coverage;
} EvJudgement;

/* Judges the scenario's claims for the settings' host, in the order written. After them comes what
 * is implied: no crash and no starvation, unless a claim speaks of it, and no false assert. */
EvJudgement ev_judge_scenario(const EvSearchSettings *settings);

/* Judges one claim, and nothing else. */
EvJudgement ev_judge_claim(const EvSearchSettings *settings, const EvClaim *claim);

void ev_judgement_free(EvJudgement *judgement);

/* The least stall that breaks an `always` or a `never` which holds. NULL is "no assert fails". */
EvStall ev_claim_margin(const EvSearchSettings *settings, const EvClaim *claim);

#endif
