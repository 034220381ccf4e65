#include "explain/comparison.h"

#include "explain/assumptions.h"
#include "explain/retell.h"
#include "trace/phrases.h"

enum {
    WIDEST_CELL = 32,
    ROWS_BEFORE = 5,
    ROWS_AFTER = 20
};

/* An outcome that some side has. */
typedef struct {
    const EvOutcome *on[EV_HOST_COUNT];
    size_t side; /* The first that has it. */
} Row;

typedef EV_VEC(Row) Rows;

static Rows merge(const EvSide *sides, size_t count)
{
    Rows rows = {0};
    EvNames keys = {0};
    EvLines lines = {0};
    EvBuffer key = {0};
    for (size_t side = 0; side < count; side++) {
        for (size_t i = 0; i < sides[side].outcomes->list.count; i++) {
            const EvOutcome *outcome = &sides[side].outcomes->list.items[i];
            ev_outcome_lines(sides[side].outcomes, outcome->output, &lines);
            key.count = 0;
            ev_appendf(&key, "%d %d", outcome->end, outcome->exit_code);
            for (size_t j = 0; j < lines.count; j++)
                ev_append_quoted(&key, lines.items[j]);
            size_t row = ev_names_add(&keys, ev_buffer_str(&key));
            while (row >= rows.count)
                EV_PUSH(rows, (Row){.side = side});
            rows.items[row].on[side] = outcome;
        }
    }
    ev_names_free(&keys);
    free(lines.items);
    free(key.items);
    return rows;
}

static EvEnding ending_of(const EvOutcome *outcome)
{
    return ev_ending(outcome->end, outcome->stuck, outcome->exit_code);
}

bool ev_side_is_complete(const EvSide *side)
{
    return side->outcomes->coverage.cut == EV_CUT_NONE;
}

bool ev_sides_agree(const EvSide *one, const EvSide *other)
{
    Rows rows = merge((EvSide[]){*one, *other}, 2);
    bool agree = ev_side_is_complete(one) && ev_side_is_complete(other) &&
                 (rows.count == 0 || rows.items[0].on[1] == other->outcomes->list.items);
    for (size_t i = 0; i < rows.count; i++)
        agree &= rows.items[i].on[0] != NULL && rows.items[i].on[1] != NULL;
    free(rows.items);
    return agree;
}

static void first_lines(const EvSide *side, EvLines *lines)
{
    lines->count = 0;
    if (side->outcomes->list.count > 0)
        ev_outcome_lines(side->outcomes, side->outcomes->list.items[0].output, lines);
}

/* A long output is shown where it parts from the first outcome of `base`. */
static void say_outcome(EvBuffer *out, const EvSide *side, const EvOutcome *outcome,
                        const EvSide *base)
{
    EvLines lines = {0}, usual = {0};
    ev_outcome_lines(side->outcomes, outcome->output, &lines);
    first_lines(base, &usual);
    ev_say_lines(out, &lines, ev_lines_shared(&lines, &usual));
    EvEnding ending = ending_of(outcome);
    ev_appendf(out, "%s%s\n", ending.text[0] != '\0' ? ", and " : "", ending.text);
    free(lines.items);
    free(usual.items);
}

static void say_assumed(EvBuffer *out, const EvSide *sides, size_t count,
                        void (*add)(EvAssumptions *, const EvSettings *, const EvCoverage *))
{
    EvAssumptions assumptions = {0};
    for (size_t i = 0; i < count; i++)
        add(&assumptions, &sides[i].settings, &sides[i].outcomes->coverage);
    ev_say_assumptions(out, &assumptions, "");
    ev_assumptions_free(&assumptions);
}

static void say_gaps(EvBuffer *out, const EvSide *sides, size_t count)
{
    for (const EvSide *side = sides; side < sides + count; side++) {
        if (ev_side_is_complete(side))
            continue;
        ev_appendf(out, "The list for ");
        ev_append_visible(out, ev_str(side->title));
        ev_appendf(out, " is incomplete: ");
        ev_say_shortfall(out, &side->settings.world->sources, &side->outcomes->coverage);
        ev_appendf(out, ".\n");
    }
}

/* Row 0 is the title; after the output comes how the run ends. Returns the cell's width. */
static size_t say_cell(EvBuffer *out, const EvSide *side, const EvLines *lines, size_t row)
{
    size_t start = out->count;
    const EvOutcome *outcome = side->outcomes->list.items;
    if (row == 0)
        ev_append(out, ev_str(side->title));
    else if (row <= lines->count)
        ev_say_clipped(out, lines->items[row - 1], WIDEST_CELL);
    else if (row == lines->count + 1 && side->outcomes->list.count == 0)
        ev_appendf(out, "[no run ended]");
    else if (row == lines->count + 1 && ending_of(outcome).text[0] != '\0')
        ev_appendf(out, "[%s]", ending_of(outcome).text);
    return ev_str_width((EvStr){ev_buffer_text(out) + start, out->count - start});
}

static void end_line(EvBuffer *out)
{
    while (EV_LAST(*out) == ' ')
        out->count--;
    ev_appendf(out, "\n");
}

/* Returns the row at which the usual outcomes first differ, or 0. */
static size_t say_usual_outcomes(EvBuffer *out, const EvSide *sides, size_t count, const Rows *rows)
{
    EvLines lines[EV_HOST_COUNT] = {0};
    size_t widths[EV_HOST_COUNT] = {0}, differs = SIZE_MAX, last = 0;
    for (size_t i = 0; i < count; i++) {
        first_lines(&sides[i], &lines[i]);
        if (rows->count > 0 && rows->items[0].on[i] != sides[i].outcomes->list.items &&
            ev_lines_shared(&lines[0], &lines[i]) < differs)
            differs = ev_lines_shared(&lines[0], &lines[i]);
        last = lines[i].count + 1 > last ? lines[i].count + 1 : last;
    }
    differs = differs == SIZE_MAX ? 0 : differs + 1;
    size_t first = differs > ROWS_BEFORE + 1 ? differs - ROWS_BEFORE : 1,
           end = (size_t)ev_min((int64_t)last, (int64_t)differs + ROWS_AFTER);
    EvBuffer scratch = {0};
    for (size_t row = 0; row <= end; row = row == 0 ? first : row + 1) {
        for (size_t i = 0; i < count; i++)
            widths[i] = (size_t)ev_max((int64_t)widths[i],
                                       (int64_t)say_cell(&scratch, &sides[i], &lines[i], row));
    }
    for (size_t row = 0; row <= end; row = row == 0 ? first : row + 1) {
        size_t start = out->count, used = 0;
        ev_appendf(out, "%c %4.0zu", row == differs && row > 0 ? '>' : ' ', row);
        for (size_t i = 0; i < count; i++) {
            ev_appendf(out, "  ");
            size_t width = say_cell(out, &sides[i], &lines[i], row);
            ev_appendf(out, "%*s", (int)(widths[i] - width), "");
            used += width;
        }
        if (row == last && used == 0)
            out->count = start;
        else
            end_line(out);
    }
    if (end + 1 < last)
        ev_appendf(out, "        [%zu more lines]\n", last - 1 - end);
    for (size_t i = 0; i < count; i++)
        free(lines[i].items);
    free(scratch.items);
    return differs;
}

void ev_say_hosts_compared(EvBuffer *out, const EvSide *sides, size_t count)
{
    Rows rows = merge(sides, count);
    ev_appendf(out, "the usual outcome\n");
    size_t differs = say_usual_outcomes(out, sides, count, &rows), unshared = 0;
    ev_appendf(out, "\nevery outcome\n  ");
    for (size_t i = 0; i < count; i++)
        ev_appendf(out, "%-9s", sides[i].title);
    end_line(out);
    for (const Row *row = rows.items; row != NULL && row < rows.items + rows.count; row++) {
        bool is_shared = true;
        for (size_t i = 0; i < count; i++)
            is_shared &= row->on[i] != NULL;
        unshared += !is_shared;
        ev_appendf(out, is_shared ? "  " : "> ");
        for (size_t i = 0; i < count; i++)
            ev_appendf(out, "%-9s",
                       row->on[i] == NULL ? (ev_side_is_complete(&sides[i]) ? "never" : "unknown")
                       : row->on[i]->schedule.departures.count == 0 ? "usual"
                                                                    : "can");
        say_outcome(out, &sides[row->side], row->on[row->side], sides);
    }
    ev_appendf(out, "\n");
    say_assumed(out, sides, count, ev_assumptions_add_but_host);
    if (differs > 0)
        ev_appendf(out, "The usual outcomes first differ at line %zu. ", differs);
    else
        ev_appendf(out, "The usual outcome is the same. ");
    ev_appendf(out, "Of ");
    ev_say_many(out, rows.count, "outcome");
    ev_appendf(out, " found ");
    ev_say_jitter(out, sides->settings.jitter);
    ev_appendf(out, ", the hosts share %zu.\n", rows.count - unshared);
    say_gaps(out, sides, count);
    free(rows.items);
}

/* Lists what only side `own` has, and returns how many. */
static size_t say_only(EvBuffer *out, const Rows *rows, const EvSide *sides, size_t own)
{
    size_t count = 0;
    EvNarrative *narrative = ev_narrative_new(&sides[own].settings);
    for (size_t i = 0; i < rows->count; i++) {
        const EvOutcome *outcome = rows->items[i].on[own];
        if (rows->items[i].on[1 - own] != NULL)
            continue;
        if (count++ == 0) {
            ev_appendf(out, "%s%s: %s in ", ev_side_is_complete(&sides[1 - own]) ? "" : "perhaps ",
                       own == 0 ? "went" : "came",
                       ev_side_is_complete(&sides[1 - own]) ? "only" : "found only");
            ev_append_visible(out, ev_str(sides[own].title));
            ev_appendf(out, "\n");
        }
        ev_appendf(out, own == 0 ? "- " : "+ ");
        say_outcome(out, &sides[own], outcome, &sides[1 - own]);
        ev_narrative_take(narrative, &outcome->schedule);
        ev_say_departures(out, narrative, "    ");
        ev_appendf(out, "    --schedule ");
        ev_schedule_append(out, &outcome->schedule);
        ev_appendf(out, "\n");
    }
    ev_appendf(out, "%s", count > 0 ? "\n" : "");
    ev_narrative_free(narrative);
    return count;
}

void ev_say_change(EvBuffer *out, const EvSide *before, const EvSide *after)
{
    EvSide sides[] = {*before, *after};
    Rows rows = merge(sides, 2);
    size_t went = say_only(out, &rows, sides, 0), came = say_only(out, &rows, sides, 1);
    say_assumed(out, sides, 2, ev_assumptions_add);
    ev_appendf(out, "On %s, ", ev_host_name(before->settings.host));
    ev_say_many(out, went, "outcome");
    ev_appendf(out, " went, %zu came and %zu stayed.\n", came, rows.count - went - came);
    say_gaps(out, sides, 2);
    free(rows.items);
}
