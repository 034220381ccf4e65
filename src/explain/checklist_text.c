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
    ev_appendf(out, "%s%-4s%s  ", colour ? marks[worst].colour : "", marks[worst].word,
               colour ? "\033[0m" : "");
    ev_append_visible(out, ev_str(findings->path));
    if (worst == EV_FOUND_HOLDS) {
        ev_appendf(out, ": ");
        ev_say_many(out, findings->list.count, "claim");
        ev_appendf(out, " on %.*s", EV_STR_ARG(ev_buffer_str(&findings->hosts)));
    } else if (worst == EV_FOUND_NO_CLAIM) {
        ev_appendf(out, ": no expectation on %.*s; no run crashes, starves or fails an assert",
                   EV_STR_ARG(ev_buffer_str(&findings->hosts)));
    }
    ev_appendf(out, "\n");
}

static void add(EvBuffer *out, const EvTally *tally, const EvFindings *findings)
{
    say_heading(out, findings, tally->colour);
    for (size_t i = 0; i < findings->list.count; i++) {
        const EvFinding *finding = &findings->list.items[i];
        EvStr detail = ev_buffer_str(&finding->detail);
        if (detail.size == 0 || finding->kind == EV_FOUND_BAD_INPUT)
            continue;
        if (finding->kind == EV_FOUND_HOLDS) {
            ev_appendf(out, "  %.*s\n", EV_STR_ARG(ev_buffer_str(&finding->name)));
            ev_append_indented(out, detail, "    ");
        } else {
            ev_append(out, detail);
            ev_appendf(out, "\n");
        }
    }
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

const EvChecklist ev_text_checklist = {"text", "", add, close_list};
