/* judge.h: decides claims over every schedule. */
#ifndef EV_SEARCH_JUDGE_H
#define EV_SEARCH_JUDGE_H

#include "search/goals/claims.h"
#include "search/goals/stall.h"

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
    EV_VEC(EvVerdict) verdicts; /* One for each claim, and then that of the asserts, if any. */
    EvCoverage coverage;
} EvJudgement;

/* The scenario's claims for the settings' host, in the order written, all undecided. After them
 * comes what is implied unless a claim allows it: no crash, no starvation, no exit code but 0 from
 * a program that is no sketch, and no false assert. */
EvJudgement ev_judgement_new(const EvSettings *settings);
void ev_judgement_free(EvJudgement *judgement);

/* Whether a run that has ended under ev_claim_watch of the judgement's claims is a witness for
 * verdict `index`. */
bool ev_run_decides(const EvJudgement *judgement, const EvClaimWatch *watch, const EvSim *sim,
                    size_t index);

/* How long to go on after a failure, and whom to tell of it. Embed it as the first member of the
 * listener's own state. */
typedef struct EvHearing {
    bool keeps_going; /* Until every verdict is settled. Otherwise there is a short allowance. */
    bool has_failed;  /* Already, in another search. */
    /* The search is proving long. The verdicts that have failed so far say so. */
    void (*lingers)(struct EvHearing *hearing, const EvJudgement *judgement);
} EvHearing;

/* Judges a new judgement. With no hearing, it goes on until the written claims are settled. */
EvJudgement ev_judge_heard(const EvSearchSettings *settings, EvHearing *hearing);

static inline EvJudgement ev_judge_scenario(const EvSearchSettings *settings)
{
    return ev_judge_heard(settings, NULL);
}

/* Judges one claim, and nothing else. */
EvJudgement ev_judge_claim(const EvSearchSettings *settings, const EvClaim *claim);

/* The least stall that breaks an `always` or a `never` which holds. NULL is all that is implied. */
EvStall ev_claim_margin(const EvSearchSettings *settings, const EvClaim *claim);

#endif
