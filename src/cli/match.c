/* evsim match: can it print this log, and how? */
#include <inttypes.h>

#include "base/json.h"
#include "cli/log.h"
#include "explain/assumptions.h"

/* If not even this stall explains a log, the answer is no, though longer ones went unsearched. */
enum {
    AMPLE_STALL = 1000
};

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
    EvNarrative *narrative = ev_narrative_new(settings);
    ev_narrative_take(narrative, &stall->witness);
    ev_say_departures(out, narrative, "  ");
    ev_narrative_free(narrative);
    ev_appendf(out, "  --schedule ");
    ev_schedule_append(out, &stall->witness);
    ev_appendf(out, "\n");
}

static void say_mismatch(EvBuffer *out, const EvReading *reading, const EvSettings *settings,
                         const EvMatch *match, bool may_stall)
{
    EvDiags diags = {0};
    EvBuffer words = {0};
    if (!may_stall)
        ev_say_jitter(&words, settings->jitter);
    else if (match->stall.answer == EV_NO)
        ev_appendf(&words, "however long the thread stalls");
    else
        ev_appendf(&words, "with a stall of up to %" PRId64 " ms", match->stall.safe_ms);
    EvDiag *diag =
        ev_diag_error(&diags, ev_reading_place(reading, match->explained),
                      "on %s, no run %s here, %s", ev_host_name(settings->host),
                      match->explained < reading->text.count ? "prints this line" : "ends",
                      ev_buffer_text(&words));
    words.count = 0;
    EvLines next = {match->next_lines.list.items, match->next_lines.list.count, 0};
    if (next.count > 0)
        ev_say_lines(&words, &next, 0);
    if (match->can_end)
        ev_appendf(&words, "%sthe end of the output", next.count > 0 ? ", or " : "");
    if (words.count > 0)
        ev_diag_note(diag, "what could come here: %s", ev_buffer_text(&words));
    if (match->coverage.givens[EV_TOOK_RANDOM].is_taken || match->stall.has_drawn)
        ev_diag_note(diag, "the numbers of Math.random were only sampled, and others might do it");
    EvNarrative *usual = ev_narrative_new(settings);
    ev_narrative_take(usual, NULL);
    ev_reading_hint(reading, match, usual, diag);
    ev_narrative_free(usual);
    ev_diags_render(&diags, &reading->log->sources, ev_wants_colour(stdout), out);
    ev_diags_free(&diags);
    free(words.items);
}

/* By a mismatch, which holds under stalls of up to `stall_ms`. */
static EvAssumptions assumed_by(const EvSettings *settings, const EvMatch *match, int64_t stall_ms)
{
    EvAssumptions assumptions = {0};
    EvSettings widest = *settings;
    widest.jitter = ev_max(settings->jitter, stall_ms);
    ev_assumptions_add(&assumptions, &widest, &match->coverage);
    return assumptions;
}

static void write_json(const EvSettings *settings, const EvReading *reading, const EvMatch *match,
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
        EvSpan place = ev_reading_place(reading, match->explained);
        ev_json_integer(&json, "line", ev_place(&reading->log->sources, place).line);
        ev_json_begin_array(&json, "possible");
        for (size_t i = 0; i < match->next_lines.list.count; i++)
            ev_json_string(&json, NULL, match->next_lines.list.items[i]);
        ev_json_end_array(&json);
        ev_json_bool(&json, "canEnd", match->can_end);
        EvAssumptions assumptions = assumed_by(settings, match, match->stall.safe_ms);
        ev_write_assumptions(&json, &assumptions);
        ev_assumptions_free(&assumptions);
    }
    ev_json_end_object(&json);
    ev_json_finish(&json);
}

/* The match that got furthest into the log, and the reading of the log that it is for. */
typedef struct {
    EvReading reading;
    EvMatch match;
} Attempt;

static uint32_t line_reached(const Attempt *attempt)
{
    const EvReading *reading = &attempt->reading;
    return ev_place(&reading->log->sources, ev_reading_place(reading, attempt->match.explained))
        .line;
}

static void free_attempt(Attempt *attempt)
{
    ev_reading_free(&attempt->reading);
    ev_match_free(&attempt->match);
}

static bool is_settled(const Attempt *attempt)
{
    return attempt->match.stall.answer == EV_YES || attempt->match.coverage.cut != EV_CUT_NONE;
}

/* A program may print timestamps or prompts of its own, so the log is first taken as it stands. Of
 * two readings that stop at one line, the one with less dirt in that line tells more. */
static Attempt match_any_reading(const EvSearchSettings *settings, const EvLog *log, bool may_stall)
{
    Attempt best = {0};
    for (unsigned removed = 0; removed < EV_LOG_READINGS && (removed == 0 || !is_settled(&best));
         removed++) {
        Attempt attempt = {0};
        if (ev_log_read(log, removed, &attempt.reading) &&
            (removed == 0 || ev_reading_is_new(&attempt.reading, &best.reading, &best.match))) {
            attempt.match = ev_match(settings, ev_buffer_str(&attempt.reading.text),
                                     &attempt.reading.filter, may_stall);
            if (removed == 0 || is_settled(&attempt) ||
                line_reached(&attempt) >= line_reached(&best) + ((removed & EV_LOG_BLANKS) != 0)) {
                Attempt worse = best;
                best = attempt;
                attempt = worse;
            }
        }
        free_attempt(&attempt);
    }
    return best;
}

static void tell_of_refining(int64_t safe_ms)
{
    fprintf(stderr,
            "evsim: note: no run prints the log with a stall of up to %" PRId64
            " ms; trying longer ones\n",
            safe_ms);
}

static EvExit match_log(const EvOptions *options, EvScenario *scenario, const EvLog *log)
{
    EvSearchSettings settings = ev_search_settings(options, scenario, scenario->world.hosts[0]);
    bool may_stall = !options->overrides.has_jitter;
    settings.refines = tell_of_refining;
    Attempt attempt = match_any_reading(&settings, log, may_stall);
    EvMatch match = attempt.match;
    const EvStall *stall = &match.stall;
    EvExit status = stall->answer == EV_YES ? EV_EXIT_OK
                                            : ev_coverage_status(&match.coverage, &scenario->world);
    if (status == EV_EXIT_OK && stall->answer != EV_YES)
        status = stall->answer == EV_NO || stall->safe_ms >= AMPLE_STALL ? EV_EXIT_FAILED
                                                                         : EV_EXIT_LIMIT;
    EvBuffer text = {0};
    if (status != EV_EXIT_BAD && ev_format_is(options, "json")) {
        write_json(&settings.run, &attempt.reading, &match, status);
    } else if (status == EV_EXIT_OK) {
        say_match(&text, &settings.run, stall);
    } else if (match.coverage.cut == EV_CUT_NONE) {
        say_mismatch(&text, &attempt.reading, &settings.run, &match, may_stall);
        if (status == EV_EXIT_LIMIT)
            ev_appendf(&text, "No verdict: the search under longer stalls was cut short. Give "
                              "--jitter to try one.\n");
        EvAssumptions assumptions = assumed_by(&settings.run, &match, EV_BOUNDLESS);
        ev_say_assumptions(&text, &assumptions, "");
        ev_assumptions_free(&assumptions);
    } else if (status == EV_EXIT_LIMIT) {
        ev_appendf(
            &text,
            "No verdict: no run that prints the log was found, and the search is incomplete: ");
        ev_say_shortfall(&text, &scenario->world.sources, &match.coverage);
        ev_appendf(&text, ".\n");
    }
    ev_flush_buffer(&text, stdout);
    if (attempt.reading.removed != 0) {
        ev_appendf(&text, "evsim: note: the log was read without its ");
        ev_say_removed(&text, attempt.reading.removed);
        ev_appendf(&text, "\n");
        fflush(stdout);
        ev_flush_buffer(&text, stderr);
    }
    free_attempt(&attempt);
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
    EvLog log;
    EvExit status =
        ev_log_open(&log, paths[1], options) ? match_log(options, scenario, &log) : EV_EXIT_BAD;
    ev_log_close(&log);
    ev_scenario_free(scenario);
    return status;
}
