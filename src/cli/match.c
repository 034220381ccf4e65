/* evsim match: can it print this log, and how? */
#include <errno.h>
#include <inttypes.h>

#include "base/json.h"
#include "cli/cli.h"
#include "search/match.h"

/* If not even this stall explains a log, the answer is no, though longer ones went unsearched. */
enum {
    AMPLE_STALL = 1000
};

/* Adds the log to `sources`, without colour codes and with its last line ended. */
static const EvFile *read_log(const char *path, EvSources *sources)
{
    EvBuffer bytes = {0}, plain = {0};
    int error = ev_read_file(path, EV_MAX_FILE_SIZE, &bytes);
    ev_append_plain(&plain, ev_buffer_str(&bytes));
    const EvFile *log =
        ev_sources_add(sources, strcmp(path, "-") == 0 ? "<stdin>" : path, ev_buffer_str(&plain));
    if (log->text.size > 0 && log->text.bytes[log->text.size - 1] != '\n') {
        EV_PUSH(plain, '\n');
        log = ev_sources_add(sources, log->path, ev_buffer_str(&plain));
    }
    free(bytes.items);
    free(plain.items);
    EvDiags diags = {0};
    if (error != 0) {
        ev_complain("cannot read %s: %s", path,
                    error == EFBIG ? "it is larger than the limit of 16 MiB" : strerror(error));
    } else if (!ev_diag_check_encoding(&diags, log)) {
        EvBuffer text = {0};
        ev_diags_render(&diags, sources, ev_wants_colour(stderr), &text);
        ev_flush_buffer(&text, stderr);
    }
    bool is_fine = error == 0 && diags.errors == 0;
    ev_diags_free(&diags);
    return is_fine ? log : NULL;
}

static void say_match(EvBuffer *out, const EvSettings *settings, const EvStall *stall)
{
    ev_appendf(out, "The log matches on %s", ev_host_name(settings->host));
    if (stall->ms > settings->jitter)
        ev_appendf(out, ", but only if the thread stalls: it needs a jitter of %s%" PRId64 " ms.\n",
                   stall->safe_ms + 1 < stall->ms ? "at most " : "", stall->ms);
    else
        ev_appendf(out, stall->witness.departures.count == 0
                            ? ": it is the usual outcome.\n"
                            : ", though it is not the usual outcome.\n");
    EvAccount *account = ev_account_new(settings);
    ev_account_take(account, &stall->witness);
    ev_say_departures(out, account, "  ");
    ev_account_free(account);
    ev_appendf(out, "  --schedule ");
    ev_schedule_append(out, &stall->witness);
    ev_appendf(out, "\n");
}

static void say_mismatch(EvBuffer *out, const EvSources *sources, const EvSettings *settings,
                         const EvMatch *match, bool may_stall)
{
    const EvFile *log = EV_LAST(sources->files);
    EvStr rest = {log->text.bytes + match->explained, log->text.size - match->explained};
    uint32_t start = log->start + (uint32_t)match->explained;
    EvDiags diags = {0};
    EvBuffer words = {0};
    if (!may_stall)
        ev_say_jitter(&words, settings->jitter);
    else if (match->stall.answer == EV_NO)
        ev_appendf(&words, "however long the thread stalls");
    else
        ev_appendf(&words, "with a stall of up to %" PRId64 " ms", match->stall.safe_ms);
    EvDiag *diag =
        ev_diag_error(&diags, (EvSpan){start, start + (uint32_t)strcspn(rest.bytes, "\n")},
                      "on %s, no run %s here, %s", ev_host_name(settings->host),
                      rest.size > 0 ? "prints this line" : "ends", ev_buffer_text(&words));
    words.count = 0;
    EvLines next = {match->next_lines.list.items, match->next_lines.list.count, 0};
    if (next.count > 0)
        ev_say_lines(&words, &next, 0);
    if (match->can_end)
        ev_appendf(&words, "%sthe end of the output", next.count > 0 ? ", or " : "");
    if (words.count > 0)
        ev_diag_note(diag, "what could come here: %s", ev_buffer_text(&words));
    ev_diags_render(&diags, sources, ev_wants_colour(stdout), out);
    ev_diags_free(&diags);
    free(words.items);
}

static void write_json(const EvSettings *settings, const EvFile *log, const EvMatch *match,
                       EvExit status)
{
    EvJson json = {.out = stdout};
    ev_json_begin_object(&json, NULL);
    ev_json_integer(&json, "version", 1);
    ev_json_text(&json, "host", ev_host_name(settings->host));
    ev_json_bool(&json, "matches", status == EV_EXIT_OK);
    ev_json_bool(&json, "complete", status != EV_EXIT_LIMIT);
    if (status == EV_EXIT_OK) {
        EvBuffer word = {0};
        ev_schedule_append(&word, &match->stall.witness);
        ev_json_integer(&json, "jitter", match->stall.ms);
        ev_json_string(&json, "schedule", ev_buffer_str(&word));
        free(word.items);
    } else {
        int64_t line = 1;
        for (size_t i = 0; i < match->explained; i++)
            line += log->text.bytes[i] == '\n';
        ev_json_integer(&json, "line", line);
        ev_json_begin_array(&json, "possible");
        for (size_t i = 0; i < match->next_lines.list.count; i++)
            ev_json_string(&json, NULL, match->next_lines.list.items[i]);
        ev_json_end_array(&json);
        ev_json_bool(&json, "canEnd", match->can_end);
    }
    ev_json_end_object(&json);
    ev_json_finish(&json);
}

static EvExit match_log(const EvOptions *options, EvScenario *scenario, const EvSources *sources)
{
    const EvFile *log = EV_LAST(sources->files);
    EvSearchSettings settings = ev_search_settings(options, scenario, scenario->world.hosts[0]);
    bool may_stall = !options->overrides.has_jitter;
    EvMatch match = ev_match(&settings, log->text, may_stall);
    const EvStall *stall = &match.stall;
    EvExit status = stall->answer == EV_YES ? EV_EXIT_OK
                                            : ev_coverage_status(&match.coverage, &scenario->world);
    if (status == EV_EXIT_OK && stall->answer != EV_YES)
        status = stall->answer == EV_NO || stall->safe_ms >= AMPLE_STALL ? EV_EXIT_FAILED
                                                                         : EV_EXIT_LIMIT;
    EvBuffer text = {0};
    if (status != EV_EXIT_BAD && ev_format_is(options, "json")) {
        write_json(&settings.run, log, &match, status);
    } else if (status == EV_EXIT_OK) {
        say_match(&text, &settings.run, stall);
    } else if (match.coverage.cut == EV_CUT_NONE) {
        say_mismatch(&text, sources, &settings.run, &match, may_stall);
        if (status == EV_EXIT_LIMIT)
            ev_appendf(&text, "No verdict: the search under longer stalls was cut short. Give "
                              "--jitter to try one.\n");
    } else if (status == EV_EXIT_LIMIT) {
        ev_appendf(
            &text,
            "No verdict: no run that prints the log was found, and the search is incomplete: ");
        ev_say_shortfall(&text, &scenario->world.sources, &match.coverage);
        ev_appendf(&text, ".\n");
    }
    ev_flush_buffer(&text, stdout);
    ev_match_free(&match);
    return status;
}

EvExit ev_command_match(const EvOptions *options)
{
    const char *const *paths = options->operands.items;
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return ev_complain("the scenario and the log cannot both come from standard input");
    EvScenario *scenario = ev_load(options, paths[0]);
    if (scenario == NULL)
        return EV_EXIT_BAD;
    EvSources sources = {0};
    EvExit status =
        read_log(paths[1], &sources) != NULL ? match_log(options, scenario, &sources) : EV_EXIT_BAD;
    ev_sources_free(&sources);
    ev_scenario_free(scenario);
    return status;
}
