/* usage: oracle COUNT [FIRST-SEED]
 *
 * Holds the search against brute force, which makes a plain run for every whole millisecond of
 * every window and of jitter, and for every pick. The two must agree on the outcomes, the worst
 * cases and the verdicts, and every schedule must replay from its printed word. A scenario with too
 * many runs is passed over, and does not count. */
#include <inttypes.h>
#include <stdio.h>

#include "generate.h"
#include "guest/evl/lang/scenario.h"
#include "guest/evl/vm/vm.h"
#include "host/run.h"
#include "search/account.h"
#include "search/claims.h"
#include "search/judge.h"

enum {
    MOST_RUNS = 5000,
    MOST_CLAIMS = 8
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
    uint64_t runs;
} Truth;

void ev_out_of_memory(void)
{
    abort();
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Odometer *odometer = (Odometer *)chooser;
    /* All arrivals after `until` are alike, and only such scenarios use `anytime`. */
    int64_t most = choice->most == EV_MAX_TIME ? sim->world->until + 1 : choice->most;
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

static EvStr outcome_key(EvBuffer *key, const EvLines *lines, EvEnd end)
{
    key->count = 0;
    for (size_t i = 0; i < lines->count; i++)
        ev_appendf(key, "%.*s ", EV_STR_ARG(lines->items[i]));
    ev_appendf(key, "(%s)", ev_end_names[end]);
    return ev_buffer_str(key);
}

static bool brute_force(const EvSettings *settings, Truth *truth)
{
    const EvWorld *world = settings->world;
    Odometer odometer = {.chooser = {answer}};
    EvAccount *account = ev_account_new(settings);
    EvClaimWatch watch = ev_claim_watch(world->claims.items, world->claims.count);
    EvSim *sim = account->sim;
    EvBuffer key = {0};
    sim->chooser = &odometer.chooser;
    account->longest_task.us = -1;
    do {
        sim->heap.collects_eagerly = truth->runs < 3;
        account->lines.count = account->line_times_us.count = account->shown.count = 0;
        sim->watcher = &account->watcher;
        EvEnd end = ev_run(sim)->end;
        ev_names_add(&truth->outcomes, outcome_key(&key, &account->lines, end));
        odometer.at = 0;
        sim->watcher = &watch.goal.watcher;
        ev_run(sim);
        for (size_t i = 0; i < watch.count; i++)
            truth->can_be[i][ev_claim_is_true(&watch, sim, i)] = true;
    } while (++truth->runs < MOST_RUNS && turn(&odometer));
    truth->longest_task_us = account->longest_task.us;
    ev_account_free(account);
    free(odometer.wheels.items);
    free(key.items);
    return truth->runs < MOST_RUNS;
}

static void take_by_word(EvAccount *account, const EvSchedule *schedule, EvBuffer *faults)
{
    EvBuffer word = {0};
    EvSchedule parsed;
    ev_schedule_append(&word, schedule);
    if (ev_schedule_parse(ev_buffer_text(&word), &parsed) != NULL ||
        !ev_run_schedule(account->sim, &parsed))
        ev_appendf(faults, "refused: %s\n", word.items);
    ev_account_take(account, &parsed);
    free(parsed.departures.items);
    free(word.items);
}

static void check_outcomes(const EvSearchSettings *settings, const Truth *truth, EvBuffer *faults)
{
    EvOutcomes *outcomes = ev_explore(settings);
    EvAccount *account = ev_account_new(&settings->run);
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
        EvStr said = outcome_key(&key, &lines, outcome->end);
        if (ev_names_add(&listed, said) != i || ev_names_find(&truth->outcomes, said) == EV_NO_NAME)
            ev_appendf(faults, "invented or repeated: %.*s\n", EV_STR_ARG(said));
        take_by_word(account, &outcome->schedule, faults);
        if (!ev_str_equal(said, outcome_key(&replayed, &account->lines, account->sim->result.end)))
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
    ev_account_free(account);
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
    ev_judgement_free(&judgement);
}

/* Returns whether brute force got through it. */
static bool try_scenario(EvStr text, Truth *truth, EvBuffer *faults)
{
    EvDiags diags = {0};
    EvScenario *scenario = ev_scenario_compile("random.evl", text, &(EvOverrides){0}, &diags);
    EvSearchSettings settings = {.run = {.world = &scenario->world,
                                         .open_guest = ev_vm_open,
                                         .host = scenario->world.hosts[0],
                                         .jitter = scenario->world.jitter,
                                         .faults = scenario->world.faults,
                                         .max_steps = EV_DEFAULT_MAX_STEPS,
                                         .max_memory = EV_DEFAULT_MAX_MEMORY}};
    bool counts = diags.errors > 0 || brute_force(&settings.run, truth);
    if (diags.errors > 0) {
        ev_diags_render(&diags, &scenario->world.sources, false, faults);
    } else if (counts) {
        check_outcomes(&settings, truth, faults);
        check_claims(&settings, truth, faults);
    }
    ev_diags_free(&diags);
    ev_scenario_free(scenario);
    return counts;
}

int main(int argc, char **argv)
{
    uint64_t wanted = argc > 1 ? strtoull(argv[1], NULL, 10) : 1,
             seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    uint64_t compared = 0, passed_over = 0, racy = 0, runs = 0, wrong = 0;
    for (; compared < wanted; seed++) {
        EvBuffer text = {0}, faults = {0};
        Truth truth = {0};
        generate_scenario(&text, seed);
        bool counts = try_scenario(ev_buffer_str(&text), &truth, &faults);
        compared += counts;
        passed_over += !counts;
        racy += counts && truth.outcomes.list.count > 1;
        runs += counts ? truth.runs : 0;
        wrong += faults.count > 0;
        if (faults.count > 0)
            printf("seed %" PRIu64 ":\n%s%s\n", seed, ev_buffer_text(&text),
                   ev_buffer_text(&faults));
        ev_names_free(&truth.outcomes);
        free(text.items);
        free(faults.items);
    }
    printf("%" PRIu64 " scenarios (%" PRIu64 " racy, %" PRIu64 " runs): %" PRIu64
           " disagree; %" PRIu64 " more passed over\n",
           compared, racy, runs, wrong, passed_over);
    return wrong > 0;
}
