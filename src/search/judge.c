#include "search/judge.h"

#include "search/claims.h"
#include "search/find.h"

typedef struct {
    EvClaimWatch watch;
    EvJudgement *judgement;
} Judge;

static bool is_sometimes(const EvVerdict *verdict)
{
    return verdict->claim != NULL && verdict->claim->quantifier == EV_SOMETIMES;
}

/* Whether this run alone decides verdict `index`. */
static bool decides(EvGoal *goal, EvSim *sim, uint64_t index)
{
    const Judge *judge = (const Judge *)goal;
    const EvClaim *claim = judge->judgement->verdicts.items[index].claim;
    if (claim == NULL)
        return sim->result.end == EV_END_FAILED;
    return ev_claim_is_true(&judge->watch, sim, index) == (claim->quantifier != EV_ALWAYS);
}

static bool is_news(EvGoal *goal, EvSim *sim)
{
    const EvJudgement *judgement = ((const Judge *)goal)->judgement;
    for (size_t i = 0; i < judgement->verdicts.count; i++) {
        if (!judgement->verdicts.items[i].has_witness && decides(goal, sim, i))
            return true;
    }
    return false;
}

static void ended(EvGoal *goal, EvFinder *finder, EvSim *sim)
{
    const EvJudgement *judgement = ((Judge *)goal)->judgement;
    bool has_failed = false, is_written_open = false, is_any_open = false;
    for (size_t i = 0; i < judgement->verdicts.count; i++) {
        EvVerdict *verdict = &judgement->verdicts.items[i];
        if (!verdict->has_witness && decides(goal, sim, i)) {
            verdict->has_witness = finder->witness(finder, i, &verdict->witness);
            verdict->is_sampled = finder->samples;
        }
        has_failed |= verdict->has_witness && !is_sometimes(verdict);
        is_any_open |= !verdict->has_witness;
        is_written_open |= !verdict->has_witness && !verdict->is_implied;
    }
    goal->is_done = !is_any_open || (has_failed && !is_written_open);
}

/* The claims past the first `written` are implied. */
static void judge_all(const EvSearchSettings *settings, EvJudgement *judgement, size_t written,
                      bool judges_asserts)
{
    for (size_t i = 0; i < judgement->claims.count; i++)
        EV_PUSH(judgement->verdicts,
                (EvVerdict){.claim = &judgement->claims.items[i], .is_implied = i >= written});
    if (judges_asserts)
        EV_PUSH(judgement->verdicts, (EvVerdict){.is_implied = true});
    Judge judge = {ev_claim_watch(judgement->claims.items, judgement->claims.count), judgement};
    judge.watch.goal.ended = ended;
    judge.watch.goal.needs_witnesses = true;
    judge.watch.goal.accepts = decides;
    judge.watch.goal.is_news = is_news;
    judgement->coverage = ev_find(settings, &judge.watch.goal);
    bool is_whole = judgement->coverage.cut == EV_CUT_NONE && !judge.watch.goal.is_done;
    for (size_t i = 0; i < judgement->verdicts.count; i++) {
        EvVerdict *verdict = &judgement->verdicts.items[i];
        if (verdict->has_witness || is_whole)
            verdict->standing = verdict->has_witness == is_sometimes(verdict) ? EV_HOLDS : EV_FAILS;
        else if (judgement->coverage.cut == EV_CUT_SAMPLED && !is_sometimes(verdict))
            verdict->standing = EV_TRIED;
        else
            verdict->standing = EV_UNDECIDED;
    }
}

/* Implies `never KIND` unless a claim allows or forbids it. `sometimes not` does neither. */
static void imply(EvJudgement *judgement, EvClaimKind kind)
{
    for (size_t i = 0; i < judgement->claims.count; i++) {
        const EvClaim *claim = &judgement->claims.items[i];
        if (claim->kind == kind && !(claim->negated && claim->quantifier == EV_SOMETIMES))
            return;
    }
    EV_PUSH(judgement->claims, (EvClaim){.kind = kind, .quantifier = EV_NOT_EVER});
}

EvJudgement ev_judge_scenario(const EvSearchSettings *settings)
{
    const EvWorld *world = settings->run.world;
    EvJudgement judgement = {0};
    for (size_t i = 0; i < world->claims.count; i++) {
        if ((world->claims.items[i].hosts >> settings->run.host & 1) != 0)
            EV_PUSH(judgement.claims, world->claims.items[i]);
    }
    size_t written = judgement.claims.count;
    imply(&judgement, EV_CLAIM_CRASHED);
    imply(&judgement, EV_CLAIM_STARVED);
    judge_all(settings, &judgement, written, true);
    return judgement;
}

EvJudgement ev_judge_claim(const EvSearchSettings *settings, const EvClaim *claim)
{
    EvJudgement judgement = {0};
    if (claim != NULL)
        EV_PUSH(judgement.claims, *claim);
    judge_all(settings, &judgement, 1, claim == NULL);
    return judgement;
}

void ev_judgement_free(EvJudgement *judgement)
{
    for (size_t i = 0; i < judgement->verdicts.count; i++)
        free(judgement->verdicts.items[i].witness.departures.items);
    free(judgement->verdicts.items);
    free(judgement->claims.items);
    free(judgement->coverage.reason.items);
}

static EvAnswer can_break(const EvSearchSettings *settings, void *claim, EvSchedule *witness)
{
    EvJudgement judgement = ev_judge_claim(settings, *(const EvClaim **)claim);
    EvVerdict *verdict = &judgement.verdicts.items[0];
    EvAnswer answer = verdict->standing == EV_UNDECIDED ? EV_UNKNOWN
                      : verdict->has_witness            ? EV_YES
                                                        : EV_NO;
    *witness = verdict->witness;
    verdict->witness = (EvSchedule){0};
    ev_judgement_free(&judgement);
    return answer;
}

EvStall ev_claim_margin(const EvSearchSettings *settings, const EvClaim *claim)
{
    return ev_least_stall(settings, can_break, &claim);
}
