/* evsim why: why does one line come before another, and is that guaranteed? */
#include <inttypes.h>

#include "cli/cli.h"
#include "explain/assumptions.h"
#include "explain/causes.h"
#include "explain/reasons.h"
#include "search/goals/judge.h"
#include "trace/phrases.h"
#include "trace/sorter.h"

enum {
    MOST_MOMENTS = 10000000,
    /* For the search that only adds a remark to the verdict. */
    ABSENCE_EFFORT = 16000000
};

typedef struct {
    EvSearchSettings settings;
    EvInvocation invocation;
    EvNarrative *narrative;
    EvStr lines[2];
    EvBuffer out;
    EvAssumptions assumed; /* By the searches that found no run. */
} Question;

typedef struct {
    EvTracer tracer;
    EvRecording recording;
} Recorder;

static void record(EvTracer *tracer, const EvRecord *record)
{
    ev_recording_add(&((Recorder *)tracer)->recording, record);
}

static EvClaim claim_of(EvQuantifier quantifier, const EvStr *lines, size_t count)
{
    return (EvClaim){.kind = count == 1 ? EV_CLAIM_PRINTED : EV_CLAIM_BEFORE,
                     .quantifier = quantifier,
                     .lines = lines,
                     .line_count = count};
}

static bool prints(const Question *question, size_t which)
{
    return ev_narrative_find(question->narrative, question->lines[which]) <
           question->narrative->lines.count;
}

static void swap_lines(Question *question)
{
    EvStr first = question->lines[0];
    question->lines[0] = question->lines[1];
    question->lines[1] = first;
}

static void say_order(Question *question)
{
    ev_say_line(&question->out, question->lines[0]);
    ev_appendf(&question->out, " comes before ");
    ev_say_line(&question->out, question->lines[1]);
}

static void say_other_run(Question *question, const EvSchedule *schedule)
{
    ev_narrative_take(question->narrative, schedule);
    ev_say_departures(&question->out, question->narrative, "  ");
    ev_appendf(&question->out, "  replay: ");
    ev_say_replay(&question->out, &question->invocation, schedule->host, schedule);
    ev_appendf(&question->out, "\n");
}

/* What is known goes out before each search, which may be long. */
static void tell_so_far(Question *question)
{
    ev_flush_buffer(&question->out, stdout);
    fflush(stdout);
}

static EvExit give_up(Question *question, const EvCoverage *coverage)
{
    const EvWorld *world = question->settings.run.world;
    if (ev_coverage_status(coverage, world) == EV_EXIT_BAD)
        return EV_EXIT_BAD;
    ev_appendf(&question->out, "No verdict: the search is incomplete: ");
    ev_say_shortfall(&question->out, &world->sources, coverage);
    ev_appendf(&question->out, ".\n");
    return EV_EXIT_LIMIT;
}

/* The narrative holds the run of `schedule`, which prints both lines. */
static void explain(Question *question, const EvSchedule *schedule)
{
    EvNarrative *narrative = question->narrative;
    if (ev_narrative_find(narrative, question->lines[1]) <
        ev_narrative_find(narrative, question->lines[0]))
        swap_lines(question);
    EvBuffer *out = &question->out, rules = {0};
    ev_appendf(out, "On %s, in %s run, ", ev_host_name(question->settings.run.host),
               narrative->departures.count == 0 ? "the usual" : "this");
    say_order(question);
    ev_appendf(out, ".\n");
    if (narrative->departures.count > 0)
        say_other_run(question, schedule);

    Recorder recorder = {{record}, {.limits = {MOST_MOMENTS, MOST_MOMENTS}}};
    narrative->sim->watcher = NULL;
    EvSorter sorter = ev_sorter(&recorder.tracer);
    narrative->sim->tracer = &sorter.tracer;
    ev_run_schedule(narrative->sim, schedule);
    int32_t moments[2];
    for (size_t i = 0; i < 2; i++)
        moments[i] = ev_moment_of_line(&recorder.recording,
                                       ev_narrative_find(narrative, question->lines[i]));
    for (size_t i = 0; i < 2 && moments[1] != EV_NO_MOMENT; i++) {
        ev_appendf(out, "\nWhat leads to ");
        ev_say_line(out, question->lines[i]);
        ev_appendf(out, ":\n");
        ev_say_causes(out, &recorder.recording, &narrative->sim->world->sources, moments[i]);
    }
    if (moments[1] != EV_NO_MOMENT) {
        ev_appendf(out, "\nWhy in that order:\n");
        ev_say_reasons(&rules, narrative->sim, schedule, question->lines);
        ev_say_tick_costs(&rules, &recorder.recording, &narrative->sim->world->sources, moments[0],
                          moments[1]);
        ev_append_indented(out, ev_buffer_str(&rules), "  ");
    } else {
        ev_appendf(out, "\nThey come too late in the run for their causes to be kept.\n");
    }
    ev_appendf(out, "\n");
    ev_recording_free(&recorder.recording);
    free(rules.items);
}

static void tell_of_refining(int64_t safe_ms)
{
    fprintf(stderr,
            "evsim: note: the order holds with a stall of up to %" PRId64
            " ms; trying longer ones\n",
            safe_ms);
}

static EvExit say_margin(Question *question, const EvClaim *no_flip, const EvCoverage *proof)
{
    question->settings.refines = tell_of_refining;
    EvStall margin = ev_claim_margin(&question->settings, no_flip);
    EvBuffer *out = &question->out;
    /* The verdict itself says how long a stall may be. */
    EvSettings settings = question->settings.run;
    settings.jitter = EV_BOUNDLESS;
    ev_assumptions_add(&question->assumed, &settings, proof);
    if (margin.answer == EV_NO && (margin.has_drawn || !ev_is_flat_proof(proof))) {
        ev_appendf(out, "Verdict: true whatever the timing, but only for the random numbers that "
                        "were tried.\n");
    } else if (margin.answer == EV_NO) {
        ev_appendf(out, "Verdict: guaranteed by the rules, whatever the timing.\n");
    } else if (margin.answer == EV_YES) {
        ev_appendf(out, "Verdict: true only while the thread stays less than %" PRId64 " ms behind",
                   margin.ms);
        if (margin.safe_ms + 1 < margin.ms)
            ev_appendf(out, ", and sure only up to %" PRId64 " ms", margin.safe_ms);
        ev_appendf(out, ". The order flips\n");
        say_other_run(question, &margin.witness);
    } else {
        ev_appendf(out,
                   "Verdict: true while the thread stays at most %" PRId64
                   " ms behind. The search under longer stalls was cut short%s.\n",
                   margin.safe_ms, ev_how_to_go_on(&question->settings));
    }
    free(margin.witness.departures.items);
    return margin.answer == EV_UNKNOWN ? EV_EXIT_LIMIT : EV_EXIT_OK;
}

static void say_tried(Question *question, const EvClaim *no_flip, const EvCoverage *samples)
{
    ev_assumptions_add(&question->assumed, &question->settings.run, samples);
    ev_appendf(&question->out, "Verdict: it did not flip in ");
    ev_say_many(&question->out, samples->runs, "sampled run");
    ev_appendf(&question->out, ", which is no proof.\n");
    tell_so_far(question);
    EvStall margin = ev_claim_margin(&question->settings, no_flip);
    if (margin.answer == EV_YES) {
        ev_appendf(&question->out, "If the thread falls %" PRId64 " ms behind, it flips\n",
                   margin.ms);
        say_other_run(question, &margin.witness);
    }
    free(margin.witness.departures.items);
}

static void warn_of_absence(Question *question)
{
    EvClaim both = claim_of(EV_ALWAYS, question->lines, 2);
    EvSearchSettings settings = question->settings;
    settings.max_effort = ABSENCE_EFFORT;
    settings.is_refining = true;
    tell_so_far(question);
    EvJudgement judgement = ev_judge_claim(&settings, &both);
    if (judgement.verdicts.items[0].has_witness) {
        ev_appendf(&question->out, "Not every run prints both, though. One is left out\n");
        say_other_run(question, &judgement.verdicts.items[0].witness);
    } else if (judgement.verdicts.items[0].standing == EV_UNDECIDED) {
        ev_appendf(&question->out, "Whether every run prints both was not settled.\n");
    }
    ev_judgement_free(&judgement);
}

static EvExit give_verdict(Question *question)
{
    EvStr flipped[] = {question->lines[1], question->lines[0]};
    EvClaim no_flip = claim_of(EV_NOT_EVER, flipped, 2);
    tell_so_far(question);
    EvJudgement judgement = ev_judge_claim(&question->settings, &no_flip);
    const EvVerdict *verdict = &judgement.verdicts.items[0];
    EvExit status = EV_EXIT_OK;
    if (verdict->standing == EV_FAILS) {
        ev_appendf(&question->out, "Verdict: a race. The order flips%s\n",
                   verdict->witness.departures.count == 0 ? " in the usual run" : "");
        say_other_run(question, &verdict->witness);
    } else if (verdict->standing == EV_HOLDS) {
        status = say_margin(question, &no_flip, &judgement.coverage);
        warn_of_absence(question);
    } else if (verdict->standing == EV_TRIED) {
        say_tried(question, &no_flip, &judgement.coverage);
        warn_of_absence(question);
    } else {
        status = give_up(question, &judgement.coverage);
    }
    ev_judgement_free(&judgement);
    return status;
}

static EvExit complain_of_line(const Question *question, EvStr line)
{
    EvNearest nearest = {.word = line};
    for (size_t i = 0; i < question->narrative->lines.count; i++)
        ev_nearest_offer(&nearest, question->narrative->lines.items[i]);
    EvBuffer words = {0};
    ev_say_line(&words, line);
    ev_appendf(&words, nearest.best.size > 0 ? "; did you mean " : "; the usual one prints ");
    if (nearest.best.size > 0)
        ev_say_line(&words, nearest.best);
    else
        ev_say_lines(&words, &question->narrative->lines, 0);
    ev_complain("no run on %s prints the line %s%s", ev_host_name(question->settings.run.host),
                ev_buffer_text(&words), nearest.best.size > 0 ? "?" : "");
    free(words.items);
    return EV_EXIT_BAD;
}

/* The usual run lacks a line, so this looks for each line, and then for each order of the two. */
static EvExit answer_by_another_run(Question *question)
{
    EvStr lines[] = {question->lines[0], question->lines[1], question->lines[0]};
    for (size_t i = 0; i < 4; i++) {
        EvClaim claim = claim_of(EV_SOMETIMES, lines + i % 2, i / 2 + 1);
        EvJudgement judgement = ev_judge_claim(&question->settings, &claim);
        const EvVerdict *verdict = &judgement.verdicts.items[0];
        /* Samples that lack one order may still show the other. */
        bool gives_up = verdict->standing == EV_UNDECIDED &&
                        (i != 2 || judgement.coverage.cut != EV_CUT_SAMPLED);
        bool is_over = gives_up || verdict->has_witness == (i >= 2);
        EvExit status = EV_EXIT_OK;
        if (verdict->standing == EV_FAILS && i != 2)
            ev_assumptions_add(&question->assumed, &question->settings.run, &judgement.coverage);
        if (gives_up) {
            status = give_up(question, &judgement.coverage);
        } else if (is_over && i < 2) {
            status = complain_of_line(question, lines[i]);
        } else if (is_over) {
            ev_narrative_take(question->narrative, &verdict->witness);
            explain(question, &verdict->witness);
            status = give_verdict(question);
        }
        ev_judgement_free(&judgement);
        if (is_over)
            return status;
    }
    ev_appendf(&question->out,
               "Neither comes first: each can be printed, but no run prints both.\n");
    return EV_EXIT_OK;
}

EvExit ev_command_why(const EvOptions *options)
{
    const char *const *operands = options->operands.items;
    if (strcmp(operands[1], operands[2]) == 0)
        return ev_complain("`why` needs two different lines");
    EvPlan plan;
    EvExit status = ev_plan_open(&plan, options);
    if (status == EV_EXIT_OK) {
        EvHost host = plan.sim->settings.host;
        EvBuffer words = {0};
        Question question = {.settings = ev_search_settings(options, plan.scenario, host),
                             .invocation = ev_invocation(options, operands[0], host, &words),
                             .lines = {ev_str(operands[1]), ev_str(operands[2])}};
        question.narrative = ev_narrative_new(&question.settings.run);
        ev_narrative_take(question.narrative, plan.schedule);
        if (prints(&question, 0) && prints(&question, 1)) {
            explain(&question, plan.schedule);
            status = give_verdict(&question);
        } else {
            status = answer_by_another_run(&question);
        }
        ev_say_assumptions(&question.out, &question.assumed, "");
        ev_flush_buffer(&question.out, status == EV_EXIT_BAD ? stderr : stdout);
        ev_assumptions_free(&question.assumed);
        ev_narrative_free(question.narrative);
        free(words.items);
    }
    ev_plan_close(&plan);
    return status;
}
