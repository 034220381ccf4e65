#include "brute.h"

#include <inttypes.h>

#include "explain/narrative.h"
#include "host/run.h"
#include "keys.h"
#include "search/goals/claims.h"
#include "search/goals/judge.h"

enum {
    MOST_CLAIMS = 8,
    MOST_SOUGHT_ALONE = 6
};

typedef struct {
    int64_t answer, most;
} Wheel;

/* Counts through every combination of answers. */
typedef struct {
    EvChooser chooser;
    EV_VEC(Wheel) wheels;
    size_t at;
} Odometer;

typedef struct {
    EvNames outcomes;
    int64_t longest_task_us;
    bool can_be[MOST_CLAIMS][2]; /* False, and true. */
    bool can_fail;               /* An assertion. */
    uint64_t runs;
    EvNarrative *narrative; /* It made those runs, and then replays the search's schedules. */
} Truth;

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Odometer *odometer = (Odometer *)chooser;
    if (ev_choice_has(choice->kind, EV_IS_SAMPLED))
        return choice->usual;
    /* All arrivals after `until` are alike, and only programs that have one use wide windows. */
    int64_t most = choice->most, until = sim->world->until;
    if (choice->kind == EV_CHOICE_ARRIVAL && until != EV_FOREVER)
        most = ev_clamp(until + 1 - choice->from, choice->least, most);
    if (odometer->at == odometer->wheels.count)
        EV_PUSH(odometer->wheels, (Wheel){choice->least, most});
    return odometer->wheels.items[odometer->at++].answer;
}

static bool turn(Odometer *odometer)
{
    odometer->at = 0;
    while (odometer->wheels.count > 0 &&
           EV_LAST(odometer->wheels).answer++ == EV_LAST(odometer->wheels).most)
        odometer->wheels.count--;
    return odometer->wheels.count > 0;
}

static EvStr outcome_key(EvBuffer *key, const EvLines *lines, EvEnd end, int exit_code)
{
    key->count = 0;
    for (size_t i = 0; i < lines->count; i++)
        ev_appendf(key, "%.*s ", EV_STR_ARG(lines->items[i]));
    ev_appendf(key, "(%s, %d)", ev_end_names[end], exit_code);
    return ev_buffer_str(key);
}

static bool brute_force(const EvSettings *settings, uint64_t most_runs, Truth *truth)
{
    const EvWorld *world = settings->world;
    Odometer odometer = {.chooser = {answer}};
    EvNarrative *narrative = truth->narrative = ev_narrative_new(settings);
    EvClaimWatch watch = ev_claim_watch(world->claims.items, world->claims.count);
    EvSim *sim = narrative->sim;
    EvBuffer key = {0};
    sim->chooser = &odometer.chooser;
    narrative->longest_task.us = -1;
    do {
        sim->heap.collects_eagerly = truth->runs < 3;
        narrative->lines.count = narrative->line_times_us.count = narrative->shown.count = 0;
        sim->watcher = &narrative->watcher;
        EvEnd end = ev_run(sim)->end;
        ev_names_add(&truth->outcomes,
                     outcome_key(&key, &narrative->lines, end, ev_exit_code_of(narrative->sim)));
        truth->can_fail |= end == EV_END_FAILED;
        if (watch.count == 0)
            continue;
        odometer.at = 0;
        sim->watcher = &watch.goal.watcher;
        ev_run(sim);
        for (size_t i = 0; i < watch.count; i++)
            truth->can_be[i][ev_claim_is_true(&watch, sim, i)] = true;
    } while (++truth->runs < most_runs && turn(&odometer));
    truth->longest_task_us = narrative->longest_task.us;
    sim->chooser = NULL;
    sim->watcher = &narrative->watcher;
    free(odometer.wheels.items);
    free(key.items);
    return truth->runs < most_runs;
}

static void take_by_word(EvNarrative *narrative, const EvSchedule *schedule, EvBuffer *faults)
{
    EvBuffer word = {0};
    EvSchedule parsed;
    ev_schedule_append(&word, schedule);
    if (ev_schedule_parse(ev_buffer_text(&word), &parsed) != NULL ||
        !ev_run_schedule(narrative->sim, &parsed))
        ev_appendf(faults, "refused: %s\n", word.items);
    ev_narrative_take(narrative, &parsed);
    free(parsed.departures.items);
    free(word.items);
}

/* A search that has widened starts again at the first run that it wants, which would hide any other
 * that it had lost. So it is asked for just this one. */
static void seek_alone(const EvSearchSettings *settings, const EvLines *lines,
                       EvNarrative *narrative, EvBuffer *faults)
{
    EvClaim claim = {.kind = EV_CLAIM_OUTPUT,
                     .quantifier = EV_SOMETIMES,
                     .lines = lines->items,
                     .line_count = lines->count};
    EvJudgement judgement = ev_judge_claim(settings, &claim);
    if (judgement.verdicts.items[0].standing == EV_HOLDS)
        take_by_word(narrative, &judgement.verdicts.items[0].witness, faults);
    else
        ev_appendf(faults, "an outcome of %zu lines is not found alone\n", lines->count);
    ev_judgement_free(&judgement);
}

static void check_outcomes(const EvSearchSettings *settings, const Truth *truth, EvBuffer *faults)
{
    EvOutcomes *outcomes = ev_explore(settings);
    EvNarrative *narrative = truth->narrative;
    EvNames listed = {0};
    EvLines lines = {0};
    EvBuffer key = {0}, replayed = {0};
    if (outcomes->coverage.cut != EV_CUT_NONE)
        ev_appendf(faults, "cut: %s\n", ev_buffer_text(&outcomes->coverage.reason));
    if (!ev_host_is_node(settings->run.host) && outcomes->longest_task.us != truth->longest_task_us)
        ev_appendf(faults, "longest task: %" PRId64 " us, not %" PRId64 "\n",
                   outcomes->longest_task.us, truth->longest_task_us);
    for (size_t i = 0; i < outcomes->list.count; i++) {
        const EvOutcome *outcome = &outcomes->list.items[i];
        ev_outcome_lines(outcomes, outcome->output, &lines);
        EvStr said = outcome_key(&key, &lines, outcome->end, outcome->exit_code);
        if (ev_names_add(&listed, said) != i || ev_names_find(&truth->outcomes, said) == EV_NO_NAME)
            ev_appendf(faults, "invented or repeated: %.*s\n", EV_STR_ARG(said));
        if (settings->is_eager && i > 0 && i + MOST_SOUGHT_ALONE >= outcomes->list.count)
            seek_alone(settings, &lines, narrative, faults);
        take_by_word(narrative, &outcome->schedule, faults);
        if (!ev_str_equal(said,
                          outcome_key(&replayed, &narrative->lines, narrative->sim->result.end,
                                      ev_exit_code_of(narrative->sim))))
            ev_appendf(faults, "not replayed: %.*s\n", EV_STR_ARG(said));
    }
    for (size_t i = 0; i < truth->outcomes.list.count; i++) {
        if (ev_names_find(&listed, truth->outcomes.list.items[i]) == EV_NO_NAME)
            ev_appendf(faults, "missing: %.*s\n", EV_STR_ARG(truth->outcomes.list.items[i]));
    }
    ev_names_free(&listed);
    free(lines.items);
    free(key.items);
    free(replayed.items);
    ev_outcomes_free(outcomes);
}

static void check_claims(const EvSearchSettings *settings, const Truth *truth, EvBuffer *faults)
{
    const EvWorld *world = settings->run.world;
    EvJudgement judgement = ev_judge_scenario(settings);
    for (size_t i = 0; i < world->claims.count; i++) {
        EvQuantifier quantifier = world->claims.items[i].quantifier;
        bool holds = quantifier == EV_SOMETIMES ? truth->can_be[i][true]
                                                : !truth->can_be[i][quantifier != EV_ALWAYS];
        if (judgement.verdicts.items[i].standing != (holds ? EV_HOLDS : EV_FAILS))
            ev_appendf(faults, "misjudged: %.*s\n",
                       EV_STR_ARG(ev_span_text(&world->sources, world->claims.items[i].span)));
    }
    for (size_t i = 0; i < judgement.verdicts.count; i++) {
        const EvVerdict *verdict = &judgement.verdicts.items[i];
        if (verdict->claim == NULL && verdict->standing == (truth->can_fail ? EV_HOLDS : EV_FAILS))
            ev_appendf(faults, "misjudged: the assertions\n");
    }
    ev_judgement_free(&judgement);
}

/* These settings take no samples, which could find what the search has lost. */
static void check_searches(const EvSettings *run, const Truth *truth, EvBuffer *faults)
{
    /* Starting a costly guest takes longer than searching with it. Its programs take turns at the
     * two ways to search, and are judged only if there is something to judge. */
    bool is_thorough = !truth->narrative->sim->guest->traits.is_costly;
    for (unsigned is_eager = 0; is_eager <= 1; is_eager++) {
        EvSearchSettings settings = {.run = *run, .is_eager = is_eager};
        if (!is_thorough && is_eager != truth->runs % 2)
            continue;
        check_outcomes(&settings, truth, faults);
        if (is_thorough || truth->can_fail || run->world->claims.count > 0)
            check_claims(&settings, truth, faults);
    }
}

Trial hold_against_brute_force(const EvSettings *run, uint64_t most_runs, EvBuffer *faults)
{
    Truth truth = {0};
    Trial trial = {0};
    audit_keys(run, faults);
    if (brute_force(run, most_runs, &truth)) {
        check_searches(run, &truth, faults);
        trial = (Trial){truth.runs, truth.outcomes.list.count};
    }
    ev_narrative_free(truth.narrative);
    ev_names_free(&truth.outcomes);
    return trial;
}
