#include "explain/findings.h"

#include <inttypes.h>

#include "explain/diagnosis.h"
#include "trace/phrases.h"

enum {
    LONGEST_CLAIM = 200
};

EvFinding *ev_findings_add(EvFindings *findings, EvFound kind, const char *name)
{
    EV_PUSH(findings->list, (EvFinding){.kind = kind});
    ev_append(&EV_LAST(findings->list).name, ev_str(name));
    return &EV_LAST(findings->list);
}

/* What is implied, in the words of a finding and of the claim that would allow its breach. */
static const struct {
    const char *name, *claim;
} implied[] = {[EV_CLAIM_STARVED] = {"no run starves the loop", "starved"},
               [EV_CLAIM_CRASHED] = {"no run crashes", "crashed"},
               [EV_CLAIM_EXIT] = {"no run exits with a code other than 0", "exit"}};

static void say_claim(EvBuffer *out, const EvSources *sources, const EvVerdict *verdict)
{
    if (verdict->claim == NULL)
        ev_appendf(out, "no assert fails");
    else if (verdict->is_implied)
        ev_appendf(out, "%s", implied[verdict->claim->kind].name);
    else
        ev_say_clipped(out, ev_span_text(sources, verdict->claim->span), LONGEST_CLAIM);
}

/* The place in the output that a claim is about. */
static size_t focus_of(const EvNarrative *narrative, const EvClaim *claim)
{
    if (claim != NULL && claim->kind == EV_CLAIM_OUTPUT)
        return ev_lines_shared(&narrative->lines,
                               &(EvLines){(EvStr *)claim->lines, claim->line_count, 0});
    if (claim == NULL || claim->kind == EV_CLAIM_LAST || claim->kind > EV_CLAIM_WITHIN_OF)
        return narrative->lines.count;
    size_t focus = narrative->lines.count;
    for (size_t i = 0; i < claim->line_count; i++)
        focus =
            (size_t)ev_min((int64_t)focus, (int64_t)ev_narrative_find(narrative, claim->lines[i]));
    return focus;
}

static void say_shown(EvBuffer *out, const EvNarrative *narrative, uint32_t element)
{
    EvLines texts = {0};
    for (size_t i = 0; i < narrative->shown.count; i++) {
        EvShown shown = narrative->shown.items[i];
        if (shown.element == element &&
            (texts.count == 0 || !ev_str_equal(shown.text, EV_LAST(texts))))
            EV_PUSH(texts, shown.text);
    }
    ev_appendf(out, "paints ");
    ev_say_lines(out, &texts, texts.count);
    ev_appendf(out, " in ");
    ev_append_visible(out, narrative->sim->world->elements.items[element].name);
    free(texts.items);
}

/* What the run does about the claim's subject. */
static void say_conduct(EvBuffer *out, const EvNarrative *narrative, const EvClaim *claim)
{
    EvClaimKind kind = claim != NULL ? claim->kind : EV_CLAIM_CRASHED;
    size_t focus = focus_of(narrative, claim);
    if (kind == EV_CLAIM_PAINTED || kind == EV_CLAIM_PAINTED_LAST) {
        say_shown(out, narrative, claim->element);
    } else if (kind == EV_CLAIM_BLOCKED && narrative->longest_task.us >= 0) {
        ev_appendf(out, "holds the thread for at most ");
        ev_say_time(out, narrative->longest_task.us);
        ev_appendf(out, ", in the ");
        ev_append_visible(out, ev_str(narrative->longest_task.site.name));
        ev_say_place(out, &narrative->sim->world->sources, narrative->longest_task.site.span);
    } else if ((kind == EV_CLAIM_WITHIN || kind == EV_CLAIM_WITHIN_OF) &&
               focus < narrative->lines.count) {
        ev_appendf(out, "first prints ");
        ev_say_line(out, claim->lines[0]);
        ev_appendf(out, " at ");
        ev_say_time(out, narrative->line_times_us.items[focus]);
    } else {
        ev_appendf(out, "prints ");
        ev_say_lines(out, &narrative->lines, focus);
    }
    const EvResult *result = &narrative->sim->result;
    EvEnding ending = ev_ending(result->end, result->stuck, ev_exit_code_of(narrative->sim));
    if (ending.text[0] != '\0')
        ev_appendf(out, ", and %s", ending.text);
}

static void say_how_to_allow(EvBuffer *out, const EvSim *sim, EvClaimKind kind)
{
    ev_appendf(out, "help: if that is meant to happen, add `expect sometimes %s",
               implied[kind].claim);
    if (kind == EV_CLAIM_EXIT)
        ev_appendf(out, " %d", ev_exit_code_of(sim));
    bool has_scenario = sim->world->script == NULL || sim->world->script_span.start != 0;
    ev_appendf(out, has_scenario ? "`\n" : "` to an .evl file that names this `script`\n");
}

static void say_failure(EvBuffer *out, const EvInquiry *inquiry, const EvVerdict *verdict)
{
    const EvSettings *settings = &inquiry->search->run;
    const char *host = ev_host_name(settings->host);
    const EvSchedule *schedule = verdict->has_witness ? &verdict->witness : NULL;
    EvNarrative *narrative = ev_narrative_new(settings);
    narrative->tells_order = verdict->is_sampled;
    ev_narrative_take(narrative, schedule);

    EvDiags diags = {0};
    if (!verdict->is_implied)
        ev_diag_error(&diags, verdict->claim->span,
                      verdict->has_witness ? "on %s, a run breaks this claim"
                                           : "on %s, no run bears out this claim",
                      host);
    EvBuffer story = {0};
    ev_appendf(&story, "note: %s run on %s ",
               narrative->departures.count == 0 ? "the usual" : "that", host);
    say_conduct(&story, narrative, verdict->claim);
    ev_appendf(&story, "\n");
    ev_say_departures(&story, narrative, "      ");
    if (verdict->is_implied && verdict->claim != NULL && verdict->claim->kind == EV_CLAIM_EXIT)
        ev_diag_error(&diags, narrative->sim->result.span, "on %s, a run ends with exit code %d",
                      host, ev_exit_code_of(narrative->sim));
    if (verdict->is_implied)
        ev_diagnose(narrative->sim, schedule, &diags);
    ev_diags_render(&diags, &settings->world->sources, inquiry->colour, out);
    ev_append(out, ev_buffer_str(&story));
    if (verdict->is_implied && verdict->claim != NULL)
        say_how_to_allow(out, narrative->sim, verdict->claim->kind);
    ev_appendf(out, "replay: ");
    ev_say_replay(out, &inquiry->invocation, settings->host, schedule);
    ev_appendf(out, "\n");
    ev_diags_free(&diags);
    ev_narrative_free(narrative);
    free(story.items);
}

/* ": an assert fails (line 6)" */
static void say_breach(EvBuffer *out, const EvSettings *settings, const EvSchedule *witness)
{
    EvNarrative *narrative = ev_narrative_new(settings);
    ev_narrative_take(narrative, witness);
    const EvResult *result = &narrative->sim->result;
    ev_appendf(out, ": %s",
               ev_ending(result->end, result->stuck, ev_exit_code_of(narrative->sim)).text);
    ev_say_place(out, &narrative->sim->world->sources, result->span);
    ev_narrative_free(narrative);
}

/* What is known of the stalls that no run was seen to break it with. */
static void say_doubt(EvBuffer *out, const EvSearchSettings *search, const EvStall *margin)
{
    if (search->sampling.runs > 0)
        ev_appendf(out, "no %sstall broke it in the sampled runs, which is no proof",
                   margin->answer == EV_YES ? "shorter " : "");
    else
        ev_appendf(out, "no stall of up to %" PRId64 " ms breaks it; the search %s was cut short%s",
                   margin->safe_ms, margin->answer == EV_YES ? "between" : "beyond",
                   ev_how_to_go_on(search));
}

/* NULL is all that is implied. Returns whether a stall may break it. */
static bool say_margin(EvBuffer *out, const EvInquiry *inquiry, const EvClaim *claim)
{
    const EvSearchSettings *search = inquiry->search;
    /* More jitter only adds runs, so what some run shows stays shown. */
    EvStall margin = claim != NULL && claim->quantifier == EV_SOMETIMES
                         ? (EvStall){.answer = EV_NO}
                         : ev_claim_margin(search, claim);
    ev_appendf(out, "margin: ");
    if (margin.answer == EV_NO) {
        ev_appendf(out, "no stall breaks it%s",
                   margin.has_drawn ? " with the random numbers tried" : "");
    } else if (margin.answer == EV_UNKNOWN) {
        say_doubt(out, search, &margin);
    } else {
        ev_appendf(out, "a stall of %" PRId64 " ms breaks it", margin.ms);
        if (claim == NULL)
            say_breach(out, &search->run, &margin.witness);
        if (margin.safe_ms + 1 < margin.ms) {
            ev_appendf(out, "\n        ");
            say_doubt(out, search, &margin);
        }
        ev_appendf(out, "\nreplay: ");
        ev_say_replay(out, &inquiry->invocation, search->run.host, &margin.witness);
    }
    ev_appendf(out, "\n");
    free(margin.witness.departures.items);
    return margin.answer != EV_NO;
}

static void say_cut(EvBuffer *out, const EvInquiry *inquiry, const EvCoverage *coverage,
                    EvSpan claim)
{
    const EvSettings *settings = &inquiry->search->run;
    EvDiags diags = {0};
    EvBuffer words = {0};
    if (coverage->cut == EV_CUT_REFUSED) {
        ev_diag_error(&diags, coverage->span, "%.*s", EV_STR_ARG(ev_buffer_str(&coverage->reason)));
    } else {
        EvDiag *diag =
            ev_diag_add(&diags, EV_WARNING, claim, "on %s, %s", ev_host_name(settings->host),
                        claim.start != 0 ? "this claim is undecided"
                                         : "a run might yet crash, starve or fail an assert");
        EvShortfall parts = ev_shortfall(&settings->world->sources, coverage);
        ev_diag_note(diag, "the search is incomplete: %s", ev_buffer_text(&parts.cause));
        ev_say_many(&words, coverage->runs, "sampled run");
        if (coverage->runs > 0 && coverage->cut != EV_CUT_SAMPLED)
            ev_diag_note(diag, "%s did not settle it either", ev_buffer_text(&words));
        if (parts.growth.count > 0)
            ev_diag_note(diag, "%s", ev_buffer_text(&parts.growth));
        if (parts.cure.count > 0)
            ev_diag_help(diag, "%s", ev_buffer_text(&parts.cure));
        ev_shortfall_free(&parts);
    }
    ev_diags_render(&diags, &settings->world->sources, inquiry->colour, out);
    ev_diags_free(&diags);
    free(words.items);
}

static void say_tried(EvBuffer *out, uint64_t runs)
{
    ev_appendf(out, "tried: no failure in ");
    ev_say_many(out, runs, "sampled run");
    ev_appendf(out, ", which is no proof\n");
}

/* One host's part of the findings. */
typedef struct {
    EvHearing hearing;
    EvFindings *findings;
    EvInquiry *inquiry;
    EV_VEC(bool) is_added; /* For each verdict. */
} Gathering;

static EvFinding *add_on_host(const Gathering *gathering, EvFound kind)
{
    EvFinding *finding = ev_findings_add(gathering->findings, kind,
                                         ev_host_name(gathering->inquiry->search->run.host));
    ev_appendf(&finding->name, ": ");
    return finding;
}

static void add_verdict(Gathering *gathering, const EvJudgement *judgement, size_t index)
{
    static const EvFound kinds[] = {[EV_HOLDS] = EV_FOUND_HOLDS,
                                    [EV_FAILS] = EV_FOUND_FAILS,
                                    [EV_TRIED] = EV_FOUND_TRIED,
                                    [EV_UNDECIDED] = EV_FOUND_UNDECIDED};
    while (gathering->is_added.count <= index)
        EV_PUSH(gathering->is_added, false);
    if (gathering->is_added.items[index])
        return;
    gathering->is_added.items[index] = true;
    const EvVerdict *verdict = &judgement->verdicts.items[index];
    const EvInquiry *inquiry = gathering->inquiry;
    EvFinding *finding = add_on_host(gathering, kinds[verdict->standing]);
    finding->host = inquiry->search->run.host;
    finding->is_implied = verdict->is_implied;
    if (!verdict->is_implied)
        finding->claim = *verdict->claim;
    say_claim(&finding->name, &inquiry->search->run.world->sources, verdict);
    if (verdict->standing == EV_FAILS)
        say_failure(&finding->detail, inquiry, verdict);
    else if (verdict->standing == EV_TRIED)
        say_tried(&finding->detail, judgement->coverage.runs);
    else if (verdict->standing == EV_UNDECIDED)
        say_cut(&finding->detail, inquiry, &judgement->coverage,
                verdict->is_implied ? (EvSpan){0} : verdict->claim->span);
}

static void lingers(EvHearing *hearing, const EvJudgement *judgement)
{
    Gathering *gathering = (Gathering *)hearing;
    for (size_t i = 0; i < judgement->verdicts.count; i++) {
        if (judgement->verdicts.items[i].standing == EV_FAILS)
            add_verdict(gathering, judgement, i);
    }
    gathering->inquiry->lingers(gathering->inquiry);
}

/* What is only implied gets a finding if it fails. Otherwise the asserts' verdict stands for all of
 * it: where there are asserts, where real code has no other claim, and where it alone keeps the
 * file from passing. */
static bool is_news(const EvJudgement *judgement, size_t index, bool has_bad_news)
{
    const EvVerdict *verdict = &judgement->verdicts.items[index];
    const EvTraits *traits = &judgement->coverage.traits;
    if (!verdict->is_implied || verdict->standing == EV_FAILS)
        return true;
    if (verdict->claim != NULL)
        return false;
    if (verdict->standing != EV_HOLDS)
        return !has_bad_news;
    return traits->has_asserts ||
           (!traits->is_sketch && !has_bad_news && judgement->verdicts.items[0].is_implied);
}

static void add_verdicts(Gathering *gathering, const EvJudgement *judgement)
{
    EvFindings *findings = gathering->findings;
    bool has_bad_news = false, rests_on_search = false, is_sound = true;
    for (size_t i = 0; i < judgement->verdicts.count; i++) {
        const EvVerdict *verdict = &judgement->verdicts.items[i];
        is_sound &=
            !verdict->is_implied || verdict->standing == EV_HOLDS || verdict->standing == EV_TRIED;
        if (is_news(judgement, i, has_bad_news)) {
            has_bad_news |= verdict->standing != EV_HOLDS;
            rests_on_search |= !verdict->has_witness && verdict->standing != EV_UNDECIDED;
            add_verdict(gathering, judgement, i);
        }
    }
    if (rests_on_search || !has_bad_news)
        ev_assumptions_add(&findings->assumes, &gathering->inquiry->search->run,
                           &judgement->coverage);
    if (findings->runs == 0 || judgement->coverage.runs < findings->runs)
        findings->runs = judgement->coverage.runs;
    findings->has_claims |= !judgement->verdicts.items[0].is_implied;
    if (is_sound)
        findings->sound_hosts |= 1U << gathering->inquiry->search->run.host;
}

void ev_findings_gather(EvFindings *findings, EvInquiry *inquiry)
{
    ev_appendf(&findings->hosts, "%s%s", findings->hosts.count > 0 ? ", " : "",
               ev_host_name(inquiry->search->run.host));
    Gathering gathering = {{.keeps_going = inquiry->keeps_going,
                            .has_failed = ev_findings_worst(findings) == EV_FOUND_FAILS,
                            .lingers = lingers},
                           findings,
                           inquiry,
                           {0}};
    EvJudgement judgement = ev_judge_heard(inquiry->search, &gathering.hearing);
    if (judgement.coverage.cut == EV_CUT_REFUSED)
        say_cut(&ev_findings_add(findings, EV_FOUND_BAD_INPUT, "cannot be run")->detail, inquiry,
                &judgement.coverage, (EvSpan){0});
    else
        add_verdicts(&gathering, &judgement);
    ev_judgement_free(&judgement);
    free(gathering.is_added.items);
}

void ev_findings_add_margins(EvFindings *findings, EvInquiry *inquiry)
{
    EvHost host = inquiry->search->run.host;
    bool wants_implied = (findings->sound_hosts >> host & 1) != 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        EvFinding *finding = &findings->list.items[i];
        if (!ev_has_passed(finding) || finding->host != host ||
            (finding->is_implied && !wants_implied))
            continue;
        inquiry->lingers(inquiry);
        say_margin(&finding->detail, inquiry, finding->is_implied ? NULL : &finding->claim);
        finding->has_margin = true;
        wants_implied &= !finding->is_implied;
    }
    inquiry->lingers(inquiry);
    EvBuffer margin = {0};
    if (wants_implied && (say_margin(&margin, inquiry, NULL) || !findings->has_claims)) {
        ev_appendf(&findings->remarks, "%s: no run crashes, starves or fails an assert\n",
                   ev_host_name(host));
        ev_append_indented(&findings->remarks, ev_buffer_str(&margin), "  ");
    }
    free(margin.items);
}

EvFound ev_findings_worst(const EvFindings *findings)
{
    EvFound worst = EV_FOUND_HOLDS;
    for (size_t i = 0; i < findings->list.count; i++)
        worst = findings->list.items[i].kind > worst ? findings->list.items[i].kind : worst;
    return worst;
}

void ev_findings_free(EvFindings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        free(findings->list.items[i].name.items);
        free(findings->list.items[i].detail.items);
    }
    free(findings->list.items);
    free(findings->hosts.items);
    free(findings->remarks.items);
    ev_assumptions_free(&findings->assumes);
}
