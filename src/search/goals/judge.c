#include "search/goals/judge.h"

#include "search/find.h"

typedef struct {
    EvClaimWatch watch;
    EvJudgement *judgement;
    size_t first;       /* The verdicts before this are not asked for. */
    EvHearing *hearing; /* May be NULL. */
} Judge;

static bool is_sometimes(const EvClaim *claim)
{
    return claim != NULL && claim->quantifier == EV_SOMETIMES;
}

/* Whether a written claim allows or forbids how this run ended. `sometimes not` does neither. */
static bool speaks_of_exit(const EvClaim *claim, const EvResult *result)
{
    bool forbids = claim->negated != (claim->quantifier == EV_NOT_EVER);
    if (claim->kind == EV_CLAIM_STUCK)
        return !forbids && result->stuck && result->exit_code == EV_EXIT_UNSETTLED_AWAIT;
    if (claim->kind != EV_CLAIM_EXIT)
        return false;
    if (claim->exit_code == 0)
        return forbids && result->end == EV_END_FINISHED;
    return claim->exit_code == (uint8_t)result->exit_code &&
           (!forbids || (!is_sometimes(claim) && result->end == EV_END_FINISHED));
}

/* The code of a crash or of a false assert is left to their own verdicts. One that is set when
 * `until` comes would be the process's in the end. */
static bool exits_amiss(const EvJudgement *judgement, const EvSim *sim)
{
    const EvResult *result = &sim->result;
    if (sim->guest->traits.is_sketch || result->end > EV_END_UNTIL ||
        (uint8_t)result->exit_code == 0)
        return false;
    for (size_t i = 0; !judgement->verdicts.items[i].is_implied; i++) {
        if (speaks_of_exit(&judgement->claims.items[i], result))
            return false;
    }
    return true;
}

bool ev_run_decides(const EvJudgement *judgement, const EvClaimWatch *watch, const EvSim *sim,
                    size_t index)
{
    const EvVerdict *verdict = &judgement->verdicts.items[index];
    if (verdict->claim == NULL)
        return sim->result.end == EV_END_FAILED;
    if (verdict->is_implied && verdict->claim->kind == EV_CLAIM_EXIT)
        return exits_amiss(judgement, sim);
    return ev_claim_is_true(watch, sim, index) == (verdict->claim->quantifier != EV_ALWAYS);
}

static bool decides(EvGoal *goal, EvSim *sim, uint64_t index)
{
    const Judge *judge = (const Judge *)goal;
    return ev_run_decides(judge->judgement, &judge->watch, sim, index);
}

static bool is_news(EvGoal *goal, EvSim *sim)
{
    const Judge *judge = (const Judge *)goal;
    for (size_t i = judge->first; i < judge->judgement->verdicts.count; i++) {
        if (!judge->judgement->verdicts.items[i].has_witness && decides(goal, sim, i))
            return true;
    }
    return false;
}

static void ended(EvGoal *goal, EvFinder *finder, EvSim *sim)
{
    const Judge *judge = (const Judge *)goal;
    bool keeps_going = judge->hearing != NULL && judge->hearing->keeps_going;
    bool has_failed = false, is_written_open = false, is_any_open = false;
    for (size_t i = judge->first; i < judge->judgement->verdicts.count; i++) {
        EvVerdict *verdict = &judge->judgement->verdicts.items[i];
        if (!verdict->has_witness && decides(goal, sim, i) &&
            finder->witness(finder, i, &verdict->witness)) {
            verdict->has_witness = true;
            verdict->is_sampled = finder->samples;
            verdict->standing = is_sometimes(verdict->claim) ? EV_HOLDS : EV_FAILS;
        }
        has_failed |= verdict->standing == EV_FAILS;
        is_any_open |= !verdict->has_witness;
        is_written_open |= !verdict->has_witness && !verdict->is_implied;
    }
    goal->is_done = !is_any_open || (has_failed && !is_written_open && !keeps_going);
    goal->has_enough |= has_failed && judge->hearing != NULL && !keeps_going;
}

static void lingers(EvGoal *goal)
{
    const Judge *judge = (const Judge *)goal;
    judge->hearing->lingers(judge->hearing, judge->judgement);
}

static void judge_from(const EvSearchSettings *settings, EvJudgement *judgement, size_t first,
                       EvHearing *hearing)
{
    Judge judge = {ev_claim_watch(judgement->claims.items, judgement->claims.count), judgement,
                   first, hearing};
    EvGoal *goal = &judge.watch.goal;
    goal->ended = ended;
    goal->accepts = decides;
    goal->is_news = is_news;
    goal->needs_witnesses = true;
    goal->lingers = hearing != NULL ? lingers : NULL;
    goal->has_enough = hearing != NULL && hearing->has_failed && !hearing->keeps_going;
    judgement->coverage = ev_find(settings, goal);
    EvCut cut = judgement->coverage.cut;
    for (size_t i = first; i < judgement->verdicts.count && !goal->is_done; i++) {
        EvVerdict *verdict = &judgement->verdicts.items[i];
        if (!verdict->has_witness && cut == EV_CUT_NONE)
            verdict->standing = is_sometimes(verdict->claim) ? EV_FAILS : EV_HOLDS;
        else if (!verdict->has_witness && cut == EV_CUT_SAMPLED && !is_sometimes(verdict->claim))
            verdict->standing = EV_TRIED;
    }
}

/* Implies `never KIND` unless a claim allows or forbids it. `sometimes not` does neither. */
static void imply(EvJudgement *judgement, EvClaimKind kind)
{
    for (size_t i = 0; i < judgement->claims.count; i++) {
        const EvClaim *claim = &judgement->claims.items[i];
        if (claim->kind == kind && !(claim->negated && is_sometimes(claim)))
            return;
    }
    EV_PUSH(judgement->claims, (EvClaim){.kind = kind, .quantifier = EV_NOT_EVER});
}

EvJudgement ev_judgement_new(const EvSettings *settings)
{
    const EvWorld *world = settings->world;
    EvJudgement judgement = {0};
    for (size_t i = 0; i < world->claims.count; i++) {
        const EvClaim *claim = &world->claims.items[i];
        if ((ev_claim_hosts(claim, claim->hosts) >> settings->host & 1) != 0)
            EV_PUSH(judgement.claims, *claim);
    }
    size_t written = judgement.claims.count;
    imply(&judgement, EV_CLAIM_CRASHED);
    imply(&judgement, EV_CLAIM_STARVED);
    EV_PUSH(judgement.claims, (EvClaim){.kind = EV_CLAIM_EXIT, .quantifier = EV_ALWAYS});
    for (size_t i = 0; i <= judgement.claims.count; i++)
        EV_PUSH(judgement.verdicts,
                (EvVerdict){.claim = i < judgement.claims.count ? &judgement.claims.items[i] : NULL,
                            .is_implied = i >= written,
                            .standing = EV_UNDECIDED});
    return judgement;
}

EvJudgement ev_judge_heard(const EvSearchSettings *settings, EvHearing *hearing)
{
    EvJudgement judgement = ev_judgement_new(&settings->run);
    judge_from(settings, &judgement, 0, hearing);
    return judgement;
}

EvJudgement ev_judge_claim(const EvSearchSettings *settings, const EvClaim *claim)
{
    EvJudgement judgement = {0};
    EV_PUSH(judgement.claims, *claim);
    EV_PUSH(judgement.verdicts,
            (EvVerdict){.claim = judgement.claims.items, .standing = EV_UNDECIDED});
    judge_from(settings, &judgement, 0, NULL);
    return judgement;
}

static EvJudgement judge_implied(const EvSearchSettings *settings, size_t *first)
{
    EvJudgement judgement = ev_judgement_new(&settings->run);
    while (!judgement.verdicts.items[*first].is_implied)
        ++*first;
    judge_from(settings, &judgement, *first, NULL);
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

static EvAnswer can_break(const EvSearchSettings *settings, void *context, EvSchedule *witness,
                          EvCoverage *coverage)
{
    const EvClaim *claim = *(const EvClaim **)context;
    size_t first = 0;
    EvJudgement judgement =
        claim != NULL ? ev_judge_claim(settings, claim) : judge_implied(settings, &first);
    EvAnswer answer = judgement.coverage.cut == EV_CUT_NONE ? EV_NO : EV_UNKNOWN;
    for (size_t i = first; i < judgement.verdicts.count && answer != EV_YES; i++) {
        EvVerdict *verdict = &judgement.verdicts.items[i];
        if (verdict->has_witness) {
            answer = EV_YES;
            *witness = verdict->witness;
            verdict->witness = (EvSchedule){0};
        }
    }
    *coverage = judgement.coverage;
    judgement.coverage = (EvCoverage){0};
    ev_judgement_free(&judgement);
    return answer;
}

EvStall ev_claim_margin(const EvSearchSettings *settings, const EvClaim *claim)
{
    return ev_least_stall(settings, can_break, &claim);
}
