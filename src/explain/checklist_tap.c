/* `check` in the Test Anything Protocol, version 13: a test for each claim on each host. */
#include "explain/checklist.h"

/* In a description, `#` would begin a directive such as SKIP. */
static void say_description(EvBuffer *out, const char *path, EvStr name)
{
    EvBuffer words = {0};
    ev_append_visible(&words, ev_str(path));
    ev_appendf(&words, ": %.*s", EV_STR_ARG(name));
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i] == '#' || words.items[i] == '\\')
            EV_PUSH(*out, '\\');
        EV_PUSH(*out, words.items[i]);
    }
    free(words.items);
}

static void preview(EvBuffer *out, const EvTally *tally, EvFindings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        EvFinding *finding = &findings->list.items[i];
        if (ev_has_passed(finding) && findings->awaits_margins)
            return;
        if (finding->is_listed)
            continue;
        finding->is_listed = true;
        ev_appendf(out, "%s %zu - ", finding->kind <= EV_FOUND_TRIED ? "ok" : "not ok",
                   tally->findings + i + 1);
        say_description(out, findings->path, ev_buffer_str(&finding->name));
        ev_appendf(out, finding->kind == EV_FOUND_NO_CLAIM ? " # SKIP nothing is claimed\n"
                        : finding->kind == EV_FOUND_TRIED  ? " (tried, not proved)\n"
                                                           : "\n");
        ev_append_indented(out, ev_buffer_str(&finding->detail), "# ");
    }
}

static void add(EvBuffer *out, const EvTally *tally, EvFindings *findings)
{
    preview(out, tally, findings);
    ev_say_assumptions(out, &findings->assumes, "# ");
    ev_append_indented(out, ev_buffer_str(&findings->remarks), "# ");
}

static void close_list(EvBuffer *out, const EvTally *tally)
{
    ev_appendf(out, "1..%zu\n", tally->findings);
}

const EvChecklist ev_tap_checklist = {"tap", "TAP version 13\n", preview, add, close_list};
