/* `check` for people: a line for each file, and under it whatever needs reading. */
#include "explain/checklist.h"

#include "trace/phrases.h"

static void say_heading(EvBuffer *out, const EvFindings *findings, bool colour)
{
    static const struct {
        const char *word, *colour;
    } marks[EV_FOUND_KINDS] = {{"ok", "\033[32m"},     {"none", "\033[33m"},
                               {"tried", "\033[33m"},  {"OPEN", "\033[1;33m"},
                               {"FAIL", "\033[1;31m"}, {"BAD", "\033[1;31m"}};
    EvFound worst = ev_findings_worst(findings);
    ev_appendf(out, "%s%-5s%s ", colour ? marks[worst].colour : "", marks[worst].word,
               colour ? "\033[0m" : "");
    ev_append_visible(out, ev_str(findings->path));
    EvStr hosts = ev_buffer_str(&findings->hosts);
    if (worst == EV_FOUND_HOLDS && !findings->has_claims) {
        ev_appendf(out, ": on %.*s, no run fails an assert, crashes or starves", EV_STR_ARG(hosts));
    } else if (worst == EV_FOUND_HOLDS) {
        ev_appendf(out, ": ");
        ev_say_many(out, findings->list.count, "claim");
        ev_appendf(out, " on %.*s", EV_STR_ARG(hosts));
    } else if (worst == EV_FOUND_NO_CLAIM) {
        ev_appendf(out, ": no expectation on %.*s; no run crashes, starves or fails an assert",
                   EV_STR_ARG(hosts));
    } else if (worst == EV_FOUND_TRIED) {
        ev_appendf(out, ": no failure in ");
        ev_say_many(out, findings->runs, "sampled run");
        ev_appendf(out, " on %.*s, which is no proof", EV_STR_ARG(hosts));
    }
    ev_appendf(out, "\n");
}

static void list_troubles(EvBuffer *out, EvFindings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        EvFinding *finding = &findings->list.items[i];
        if (!finding->is_listed &&
            (finding->kind == EV_FOUND_UNDECIDED || finding->kind == EV_FOUND_FAILS)) {
            finding->is_listed = true;
            ev_append(out, ev_buffer_str(&finding->detail));
            ev_appendf(out, "\n");
        }
    }
}

static void list_margins(EvBuffer *out, EvFindings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        EvFinding *finding = &findings->list.items[i];
        if (!finding->is_listed && finding->has_margin) {
            finding->is_listed = true;
            ev_appendf(out, "  %.*s\n", EV_STR_ARG(ev_buffer_str(&finding->name)));
            ev_append_indented(out, ev_buffer_str(&finding->detail), "    ");
        }
    }
}

static void preview(EvBuffer *out, const EvTally *tally, EvFindings *findings)
{
    if (!findings->is_judged && ev_findings_worst(findings) != EV_FOUND_FAILS)
        return;
    if (!findings->has_heading)
        say_heading(out, findings, tally->colour);
    findings->has_heading = true;
    list_troubles(out, findings);
    if (findings->is_judged && !findings->has_assumed)
        ev_say_assumptions(out, &findings->assumes, "      ");
    findings->has_assumed = findings->is_judged;
    list_margins(out, findings);
}

static void add(EvBuffer *out, const EvTally *tally, EvFindings *findings)
{
    preview(out, tally, findings);
    ev_append_indented(out, ev_buffer_str(&findings->remarks), "  ");
}

static void close_list(EvBuffer *out, const EvTally *tally)
{
    static const char *const words[EV_FOUND_KINDS] = {"held",       "without an expectation",
                                                      "only tried", "undecided",
                                                      "failed",     "could not be checked"};
    ev_say_many(out, tally->files, "file");
    const char *separator = ": ";
    for (EvFound kind = 0; kind < EV_FOUND_KINDS; kind++) {
        if (tally->of_kind[kind] == 0)
            continue;
        ev_appendf(out, "%s", separator);
        ev_say_many(out, tally->of_kind[kind],
                    kind == EV_FOUND_NO_CLAIM || kind == EV_FOUND_BAD_INPUT ? "file" : "claim");
        ev_appendf(out, " %s", words[kind]);
        separator = ", ";
    }
    ev_appendf(out, "\n");
}

const EvChecklist ev_text_checklist = {"text", "", preview, add, close_list};
