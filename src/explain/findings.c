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

static void say_claim(EvBuffer *out, const EvSources *sources, const EvVerdict *verdict)
{
    if (verdict->claim == NULL)
        ev_appendf(out, "no assert fails");
    else if (verdict->is_implied)
        ev_appendf(out, verdict->claim->kind == EV_CLAIM_CRASHED ? "no run crashes"
                                                                 : "no run starves the loop");
    else
        ev_say_clipped(out, ev_span_text(sources, verdict->claim->span), LONGEST_CLAIM);
}

/* The place in the output that a claim is about. */
static size_t focus_of(const EvAccount *account, const EvClaim *claim)
{
    if (claim != NULL && claim->kind == EV_CLAIM_OUTPUT)
        return ev_lines_shared(&account->lines,
                               &(EvLines){(EvStr *)claim->lines, claim->line_count, 0});
    if (claim == NULL || claim->kind == EV_CLAIM_LAST || claim->kind > EV_CLAIM_WITHIN_OF)
        return account->lines.count;
    size_t focus = account->lines.count;
    for (size_t i = 0; i < claim->line_count; i++)
        focus = (size_t)ev_min((int64_t)focus, (int64_t)ev_account_find(account, claim->lines[i]));
    return focus;
}

static void say_shown(EvBuffer *out, const EvAccount *account, uint32_t element)
{
    EvLines texts = {0};
    for (size_t i = 0; i < account->shown.count; i++) {
        EvShown shown = account->shown.items[i];
        if (shown.element == element &&
            (texts.count == 0 || !ev_str_equal(shown.text, EV_LAST(texts))))
            EV_PUSH(texts, shown.text);
    }
    ev_appendf(out, "paints ");
    ev_say_lines(out, &texts, texts.count);
    ev_appendf(out, " in ");
    ev_append_visible(out, account->sim->world->elements.items[element].name);
    free(texts.items);
}

/* What the run does about the claim's subject. */
static void say_conduct(EvBuffer *out, const EvAccount *account, const EvClaim *claim)
{
    EvClaimKind kind = claim != NULL ? claim->kind : EV_CLAIM_CRASHED;
    size_t focus = focus_of(account, claim);
    if (kind == EV_CLAIM_PAINTED || kind == EV_CLAIM_PAINTED_LAST) {
        say_shown(out, account, claim->element);
    } else if (kind == EV_CLAIM_BLOCKED && account->longest_task.us >= 0) {
        ev_appendf(out, "holds the thread for at most ");
        ev_say_time(out, account->longest_task.us);
        ev_appendf(out, ", in the ");
        ev_append_visible(out, ev_str(account->longest_task.site.name));
        ev_say_place(out, &account->sim->world->sources, account->longest_task.site.span);
    } else if ((kind == EV_CLAIM_WITHIN || kind == EV_CLAIM_WITHIN_OF) &&
               focus < account->lines.count) {
        ev_appendf(out, "first prints ");
        ev_say_line(out, claim->lines[0]);
        ev_appendf(out, " at ");
        ev_say_time(out, account->line_times_us.items[focus]);
    } else {
        ev_appendf(out, "prints ");
        ev_say_lines(out, &account->lines, focus);
    }
    const char *ending = ev_ending(account->sim->result.end, account->sim->result.stuck);
    if (ending != NULL)
        ev_appendf(out, ", and %s", ending);
}

static void say_failure(EvBuffer *out, const EvInquiry *inquiry, const EvVerdict *verdict)
{
    const EvSettings *settings = &inquiry->search->run;
    const char *host = ev_host_name(settings->host);
    const EvSchedule *schedule = verdict->has_witness ? &verdict->witness : NULL;
    EvAccount *account = ev_account_new(settings);
    account->tells_order = verdict->is_sampled;
    ev_account_take(account, schedule);

    EvDiags diags = {0};
    if (!verdict->is_implied)
        ev_diag_error(&diags, verdict->claim->span,
                      verdict->has_witness ? "on %s, a run breaks this claim"
                                           : "on %s, no run bears out this claim",
                      host);
    EvBuffer story = {0};
    ev_appendf(&story, "note: %s run on %s ", account->departures.count == 0 ? "the usual" : "that",
               host);
    say_conduct(&story, account, verdict->claim);
    ev_appendf(&story, "\n");
    ev_say_departures(&story, account, "      ");
    if (verdict->is_implied)
        ev_diagnose(account->sim, schedule, &diags);
    ev_diags_render(&diags, &settings->world->sources, inquiry->colour, out);
    ev_append(out, ev_buffer_str(&story));
    if (verdict->is_implied && verdict->claim != NULL)
        ev_appendf(out, "help: if that is meant to happen, add `expect sometimes %s`\n",
                   verdict->claim->kind == EV_CLAIM_CRASHED ? "crashed" : "starved");
    ev_appendf(out, "replay: ");
    ev_say_replay(out, &inquiry->invocation, settings->host, schedule);
    ev_appendf(out, "\n");
    ev_diags_free(&diags);
    ev_account_free(account);
    free(story.items);
}

void ev_say_margin(EvBuffer *out, const EvStall *margin)
{
    if (margin->answer == EV_NO)
        ev_appendf(out, "no stall breaks it");
    else if (margin->answer == EV_YES && margin->safe_ms + 1 == margin->ms)
        ev_appendf(out, "a stall of %" PRId64 " ms breaks it", margin->ms);
    else if (margin->answer == EV_YES)
        ev_appendf(out,
                   "a stall of %" PRId64 " ms breaks it, and one of %" PRId64
                   " ms does not; the search between was cut short",
                   margin->ms, margin->safe_ms);
    else
        ev_appendf(out,
                   "no stall of up to %" PRId64 " ms breaks it; the search beyond was cut short",
                   margin->safe_ms);
}

static void say_margin(EvBuffer *out, const EvInquiry *inquiry, const EvClaim *claim)
{
    /* More jitter only adds runs, so what some run shows stays shown. */
    EvStall margin = claim != NULL && claim->quantifier == EV_SOMETIMES
                         ? (EvStall){.answer = EV_NO}
                         : ev_claim_margin(inquiry->search, claim);
    ev_appendf(out, "margin: ");
    ev_say_margin(out, &margin);
    if (margin.answer == EV_YES) {
        ev_appendf(out, "\nreplay: ");
        ev_say_replay(out, &inquiry->invocation, inquiry->search->run.host, &margin.witness);
    }
    ev_appendf(out, "\n");
    free(margin.witness.departures.items);
}

static void say_cut(EvBuffer *out, const EvInquiry *inquiry, const EvCoverage *coverage,
                    EvSpan claim)
{
    const EvSettings *settings = &inquiry->search->run;
    EvDiags diags = {0};
    EvBuffer reason = {0};
    ev_say_shortfall(&reason, &settings->world->sources, coverage);
    if (coverage->cut == EV_CUT_REFUSED)
        ev_diag_error(&diags, coverage->span, "%.*s", EV_STR_ARG(ev_buffer_str(&coverage->reason)));
    else
        ev_diag_note(
            ev_diag_add(&diags, EV_WARNING, claim, "on %s, %s", ev_host_name(settings->host),
                        claim.start != 0 ? "this claim is undecided"
                                         : "a run might yet crash, starve or fail an assert"),
            "the search is incomplete: %s", ev_buffer_text(&reason));
    ev_diags_render(&diags, &settings->world->sources, inquiry->colour, out);
    ev_diags_free(&diags);
    free(reason.items);
}

/* What is only implied gets a finding if it fails, or if it alone keeps the file from passing. */
static bool is_news(const EvVerdict *verdict, const EvCoverage *coverage, bool has_bad_news)
{
    if (!verdict->is_implied || verdict->standing == EV_FAILS)
        return true;
    if (verdict->standing != EV_HOLDS)
        return !has_bad_news && verdict->claim == NULL;
    return verdict->claim == NULL && coverage->traits.has_asserts;
}

void ev_findings_gather(EvFindings *findings, const EvInquiry *inquiry)
{
    static const EvFound kinds[] = {[EV_HOLDS] = EV_FOUND_HOLDS,
                                    [EV_FAILS] = EV_FOUND_FAILS,
                                    [EV_TRIED] = EV_FOUND_TRIED,
                                    [EV_UNDECIDED] = EV_FOUND_UNDECIDED};
    const EvSettings *settings = &inquiry->search->run;
    const char *host = ev_host_name(settings->host);
    ev_appendf(&findings->hosts, "%s%s", findings->hosts.count > 0 ? ", " : "", host);
    EvJudgement judgement = ev_judge_scenario(inquiry->search);
    bool is_refused = judgement.coverage.cut == EV_CUT_REFUSED, has_bad_news = false;
    if (is_refused)
        say_cut(&ev_findings_add(findings, EV_FOUND_BAD_INPUT, "cannot be run")->detail, inquiry,
                &judgement.coverage, (EvSpan){0});
    for (size_t i = 0; i < judgement.verdicts.count && !is_refused; i++) {
        const EvVerdict *verdict = &judgement.verdicts.items[i];
        if (!is_news(verdict, &judgement.coverage, has_bad_news))
            continue;
        has_bad_news |= verdict->standing != EV_HOLDS;
        EvFinding *finding = ev_findings_add(findings, kinds[verdict->standing], host);
        ev_appendf(&finding->name, ": ");
        say_claim(&finding->name, &settings->world->sources, verdict);
        if (verdict->standing == EV_FAILS)
            say_failure(&finding->detail, inquiry, verdict);
        else if (verdict->standing == EV_UNDECIDED)
            say_cut(&finding->detail, inquiry, &judgement.coverage,
                    verdict->is_implied ? (EvSpan){0} : verdict->claim->span);
        else if (inquiry->wants_margins && verdict->standing == EV_HOLDS)
            say_margin(&finding->detail, inquiry, verdict->claim);
    }
    ev_judgement_free(&judgement);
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
}
