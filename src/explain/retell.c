#include "explain/retell.h"

#include <stdio.h>

#include "trace/phrases.h"

enum {
    LONGEST_LINE = 200,
    MOST_LINES = 24,
    MOST_DEPARTURES = 12
};

void ev_say_many(EvBuffer *out, uint64_t count, const char *noun)
{
    ev_say_count(out, count);
    ev_appendf(out, " %s%s", noun, count != 1 ? "s" : "");
}

void ev_say_line(EvBuffer *out, EvStr line)
{
    ev_append_quoted(out, ev_str_clip(line, LONGEST_LINE));
    ev_appendf(out, "%s", line.size > LONGEST_LINE ? "…" : "");
}

static void say_gap(EvBuffer *out, size_t count)
{
    ev_appendf(out, "[");
    ev_say_many(out, count, "line");
    ev_appendf(out, "]");
}

void ev_say_lines(EvBuffer *out, const EvLines *lines, size_t focus)
{
    size_t end =
        (size_t)ev_min((int64_t)lines->count, ev_max(MOST_LINES, (int64_t)focus + MOST_LINES / 2));
    size_t start = end > MOST_LINES ? end - MOST_LINES : 0;
    if (lines->count == 0)
        ev_appendf(out, "nothing");
    if (start > 0)
        say_gap(out, start);
    for (size_t i = start; i < end; i++) {
        ev_appendf(out, "%s", i > 0 ? ", " : "");
        ev_say_line(out, lines->items[i]);
    }
    if (end < lines->count) {
        ev_appendf(out, ", ");
        say_gap(out, lines->count - end);
    }
}

EvEnding ev_ending(EvEnd end, bool stuck, int exit_code)
{
    static const char *const endings[EV_END_COUNT] = {
        [EV_END_UNTIL] = "`until` stops it",   [EV_END_CRASHED] = "it crashes",
        [EV_END_STARVED] = "the loop starves", [EV_END_FAILED] = "an assert fails",
        [EV_END_LIMIT] = "it reaches a limit",
    };
    const char *words = endings[end] == NULL && stuck ? "an await waits for ever" : endings[end];
    EvEnding ending = {""};
    if (exit_code != 0 && (exit_code != 1 || end < EV_END_CRASHED))
        snprintf(ending.text, sizeof ending.text, "%s%s code %d", words != NULL ? words : "",
                 words != NULL ? ", with exit" : "it exits with", exit_code);
    else if (words != NULL)
        snprintf(ending.text, sizeof ending.text, "%s", words);
    return ending;
}

void ev_say_departures(EvBuffer *out, const EvNarrative *narrative, const char *indent)
{
    const EvLines *all = &narrative->departures;
    size_t at = 0;
    for (size_t said = 0; at < all->count && said < MOST_DEPARTURES; said++) {
        size_t first = at;
        while (at < all->count && ev_str_equal(all->items[at], all->items[first]))
            at++;
        ev_appendf(out, "%s%s ", indent, said == 0 ? "because" : "    and");
        ev_append_visible(out, all->items[first]);
        if (at - first > 1)
            ev_appendf(out, " (%zu times)", at - first);
        ev_appendf(out, "\n");
    }
    if (at < all->count)
        ev_appendf(out, "%s    and %zu more, which the trace shows\n", indent, all->count - at);
}

void ev_say_replay(EvBuffer *out, const EvInvocation *invocation, EvHost host,
                   const EvSchedule *schedule)
{
    ev_appendf(out, "evsim trace%s", invocation->options);
    if (schedule != NULL) {
        ev_appendf(out, " --schedule ");
        ev_schedule_append(out, schedule);
    } else if (!invocation->names_host) {
        ev_appendf(out, " --host %s", ev_host_name(host));
    }
    const char *path = invocation->path;
    ev_appendf(out, path[0] == '-' && path[1] != '\0' ? " ./" : " ");
    ev_append_shell(out, path);
}

void ev_say_jitter(EvBuffer *out, int64_t jitter)
{
    ev_appendf(out, "with a jitter of ");
    ev_say_time(out, jitter * 1000);
}

static void say_reason(EvBuffer *out, const EvSources *sources, EvSpan span, EvStr reason)
{
    if (span.start != 0) {
        ev_appendf(out, "at ");
        ev_append_line(out, sources, span);
        ev_appendf(out, ", ");
    }
    ev_append_visible(out, reason);
}

void ev_say_shortfall(EvBuffer *out, const EvSources *sources, const EvCoverage *coverage)
{
    say_reason(out, sources, coverage->span, ev_buffer_str(&coverage->reason));
}

EvShortfall ev_shortfall(const EvSources *sources, const EvCoverage *coverage)
{
    EvShortfall parts = {0};
    EvStr rest = ev_buffer_str(&coverage->reason);
    const size_t starts[] = {coverage->cure_at, coverage->growth_at};
    EvBuffer *const clauses[] = {&parts.cure, &parts.growth};
    for (size_t i = 0; i < EV_COUNT(starts); i++) {
        if (starts[i] == 0)
            continue;
        ev_append_visible(clauses[i], (EvStr){rest.bytes + starts[i], rest.size - starts[i]});
        rest.size = starts[i] - strlen("; ");
    }
    say_reason(&parts.cause, sources, coverage->span, rest);
    return parts;
}

void ev_shortfall_free(EvShortfall *parts)
{
    free(parts->cause.items);
    free(parts->growth.items);
    free(parts->cure.items);
}

const char *ev_how_to_go_on(const EvSearchSettings *settings)
{
    return settings->max_states != 0 && ev_reason_to_stop(&settings->run) == NULL
               ? " (--max-states 0 goes on)"
               : "";
}
