#include "explain/exploration.h"

#include "explain/assumptions.h"
#include "explain/retell.h"
#include "trace/phrases.h"

/* The lines shown before the one where two outcomes part. */
enum {
    CONTEXT_LINES = 3,
    MOST_UNSEEN_SHOWN = 10,
    MOST_TOLD_IN_JSON = 2000 /* Each takes a traced run. */
};

static void flush(EvBuffer *text, FILE *out)
{
    fwrite(ev_buffer_text(text), 1, text->count, out);
    text->count = 0;
}

/* `parts` is the line at which it parts from the first outcome, or SIZE_MAX if none. */
static void say_output(EvBuffer *text, const EvLines *lines, size_t parts, const char *ending,
                       bool colour)
{
    size_t start = parts != SIZE_MAX && parts > CONTEXT_LINES + 1 ? parts - CONTEXT_LINES : 0;
    if (start > 0)
        ev_appendf(text, "    [%zu lines as in outcome 1]\n", start);
    for (size_t i = start; i <= lines->count; i++) {
        if (i == lines->count && *ending == '\0' && i != parts && i != 0)
            break;
        ev_appendf(text, "%s  %c ", colour && i == parts ? "\033[33m" : "", i == parts ? '>' : ' ');
        if (i < lines->count)
            ev_append_visible(text, lines->items[i]);
        else
            ev_appendf(text, "[%s]",
                       *ending != '\0' ? ending
                       : i == 0        ? "it prints nothing"
                                       : "it ends");
        ev_appendf(text, "%s\n", colour && i == parts ? "\033[0m" : "");
    }
}

static bool differs_only_in_paints(const EvOutcome *a, const EvOutcome *b)
{
    return a->output == b->output && a->end == b->end && a->exit_code == b->exit_code;
}

static void say_paints(EvBuffer *text, const EvWorld *world, const EvOutcomes *outcomes,
                       const EvOutcome *outcome, bool colour)
{
    bool differs = outcome->painted != outcomes->list.items[0].painted;
    EvPaintList list = {0};
    ev_paints_list(&outcomes->paints, outcome->painted, &list);
    ev_appendf(text, "%s  %c [it paints%s", colour && differs ? "\033[33m" : "",
               differs ? '>' : ' ', list.count == 0 ? " nothing" : "");
    for (size_t i = 0; i < list.count; i++) {
        const EvPaint *paint = &list.items[i];
        ev_appendf(text, i == 0 ? " " : paint->frame == paint[-1].frame ? " with " : ", then ");
        if (i == 0 || paint->element != paint[-1].element) {
            ev_append_visible(text, world->elements.items[paint->element].name);
            ev_appendf(text, " ");
        }
        ev_say_line(text, paint->text);
    }
    ev_appendf(text, "]%s\n", colour && differs ? "\033[0m" : "");
    free(list.items);
}

static void say_worst(EvBuffer *text, const EvSources *sources, const char *title, EvWorst worst)
{
    if (worst.us < 0)
        return;
    ev_appendf(text, "  %s: ", title);
    if (worst.us >= EV_MAX_TIME * 1000 / 2)
        ev_appendf(text, "no bound");
    else
        ev_say_time(text, worst.us);
    if (worst.us > 0) {
        ev_appendf(text, ", the ");
        ev_append_visible(text, ev_str(worst.site.name));
        ev_say_place(text, sources, worst.site.span);
    }
    ev_appendf(text, "\n");
}

static void say_worst_cases(EvBuffer *text, const EvWorld *world, const EvOutcomes *outcomes)
{
    ev_appendf(text, "worst cases\n");
    say_worst(text, &world->sources, "longest task", outcomes->longest_task);
    say_worst(text, &world->sources, "longest wait of a user's event",
              outcomes->longest_input_wait);
    for (size_t i = 0; i < outcomes->unseen.count && i < MOST_UNSEEN_SHOWN; i++) {
        const EvUnseen *unseen = &outcomes->unseen.items[i];
        ev_appendf(text, "  set but may never be painted: ");
        ev_append_visible(text, world->elements.items[unseen->element].name);
        ev_appendf(text, " ");
        ev_say_line(text, unseen->text);
        ev_say_place(text, &world->sources, unseen->span);
        ev_appendf(text, "\n");
    }
    if (outcomes->unseen.count > MOST_UNSEEN_SHOWN)
        ev_appendf(text, "  and more such texts, which --format json lists\n");
    ev_appendf(text, "\n");
}

static void say_conclusion(EvBuffer *text, const EvSettings *settings, const EvOutcomes *outcomes)
{
    const EvCoverage *coverage = &outcomes->coverage;
    EvAssumptions assumptions = {0};
    ev_assumptions_add(&assumptions, settings, coverage);
    ev_say_assumptions(text, &assumptions, "");
    ev_assumptions_free(&assumptions);
    ev_say_many(text, outcomes->list.count, "outcome");
    ev_appendf(text, " on %s, ", ev_host_name(settings->host));
    ev_say_jitter(text, settings->jitter);
    if (coverage->cut == EV_CUT_NONE) {
        ev_appendf(text,
                   ev_is_flat_proof(coverage)
                       ? ". The list is complete.\n"
                       : ". Every order is covered, but other random numbers may give more.\n");
        return;
    }
    ev_appendf(text, ". The list is incomplete: ");
    ev_say_shortfall(text, &settings->world->sources, &outcomes->coverage);
    ev_appendf(text, ".\n");
}

void ev_write_outcomes(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes,
                       bool colour)
{
    EvBuffer text = {0};
    EvLines first = {0}, lines = {0};
    EvNarrative *narrative = ev_narrative_new(settings);
    for (size_t i = 0; i < outcomes->list.count && !ferror(out); i++) {
        const EvOutcome *outcome = &outcomes->list.items[i];
        ev_outcome_lines(outcomes, outcome->output, i == 0 ? &first : &lines);
        ev_appendf(&text, "%soutcome %zu%s%s\n", colour ? "\033[1m" : "", i + 1,
                   i == 0 && outcomes->has_usual ? ", the usual one" : "", colour ? "\033[0m" : "");
        say_output(&text, i == 0 ? &first : &lines,
                   i == 0 || differs_only_in_paints(outcome, outcomes->list.items)
                       ? SIZE_MAX
                       : ev_lines_shared(&first, &lines),
                   ev_ending(outcome->end, outcome->stuck, outcome->exit_code).text, colour);
        if (outcomes->has_paints && settings->world->elements.count > 0)
            say_paints(&text, settings->world, outcomes, outcome, colour);
        if (outcome->schedule.departures.count > 0) {
            ev_narrative_take(narrative, &outcome->schedule);
            ev_say_departures(&text, narrative, "  ");
        }
        ev_appendf(&text, "  --schedule ");
        ev_schedule_append(&text, &outcome->schedule);
        ev_appendf(&text, "\n\n");
        flush(&text, out);
    }
    if (outcomes->longest_task.us >= 0)
        say_worst_cases(&text, settings->world, outcomes);
    say_conclusion(&text, settings, outcomes);
    flush(&text, out);
    ev_narrative_free(narrative);
    free(text.items);
    free(first.items);
    free(lines.items);
}

static void write_line_number(EvJson *json, const EvSources *sources, EvSpan span)
{
    EvPlace place = ev_place(sources, span);
    if (place.file == NULL)
        return;
    ev_json_text(json, "file", place.file->path);
    ev_json_integer(json, "line", place.line);
}

static void write_worst(EvJson *json, const char *key, const EvSources *sources, EvWorst worst)
{
    if (worst.us < 0)
        return;
    ev_json_begin_object(json, key);
    ev_json_thousandths(json, "ms", worst.us);
    write_line_number(json, sources, worst.site.span);
    ev_json_end_object(json);
}

static void write_worst_cases(EvJson *json, const EvWorld *world, const EvOutcomes *outcomes)
{
    write_worst(json, "longestTask", &world->sources, outcomes->longest_task);
    write_worst(json, "longestInputWait", &world->sources, outcomes->longest_input_wait);
    ev_json_begin_array(json, "unpainted");
    for (size_t i = 0; i < outcomes->unseen.count; i++) {
        const EvUnseen *unseen = &outcomes->unseen.items[i];
        ev_json_begin_object(json, NULL);
        ev_json_string(json, "element", world->elements.items[unseen->element].name);
        ev_json_string(json, "text", unseen->text);
        write_line_number(json, &world->sources, unseen->span);
        ev_json_end_object(json);
    }
    ev_json_end_array(json);
}

static void write_paints(EvJson *json, const EvWorld *world, const EvOutcomes *outcomes,
                         const EvOutcome *outcome)
{
    EvPaintList list = {0};
    ev_paints_list(&outcomes->paints, outcome->painted, &list);
    ev_json_begin_array(json, "paints");
    for (size_t i = 0; i < list.count; i++) {
        ev_json_begin_object(json, NULL);
        ev_json_integer(json, "frame", list.items[i].frame);
        ev_json_string(json, "element", world->elements.items[list.items[i].element].name);
        ev_json_string(json, "text", list.items[i].text);
        ev_json_end_object(json);
    }
    ev_json_end_array(json);
    free(list.items);
}

static void write_lines(EvJson *json, const char *key, const EvLines *lines)
{
    ev_json_begin_array(json, key);
    for (size_t i = 0; i < lines->count; i++)
        ev_json_string(json, NULL, lines->items[i]);
    ev_json_end_array(json);
}

static void write_coverage(EvJson *json, const EvSettings *settings, const EvCoverage *coverage)
{
    ev_json_bool(json, "complete", coverage->cut == EV_CUT_NONE);
    if (coverage->cut != EV_CUT_NONE)
        ev_json_string(json, "reason", ev_buffer_str(&coverage->reason));
    ev_json_integer(json, "states", (int64_t)coverage->states);
    if (coverage->runs > 0)
        ev_json_integer(json, "runs", (int64_t)coverage->runs);
    ev_json_integer(json, "jitter", settings->jitter);
    EvAssumptions assumptions = {0};
    ev_assumptions_add(&assumptions, settings, coverage);
    ev_write_assumptions(json, &assumptions);
    ev_assumptions_free(&assumptions);
}

void ev_write_outcomes_json(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes)
{
    EvJson json = {.out = out};
    EvLines lines = {0};
    EvBuffer word = {0};
    EvNarrative *narrative = ev_narrative_new(settings);
    ev_json_begin_object(&json, NULL);
    ev_json_integer(&json, "version", 1);
    ev_json_text(&json, "host", ev_host_name(settings->host));
    write_coverage(&json, settings, &outcomes->coverage);
    if (!ev_host_is_node(settings->host))
        write_worst_cases(&json, settings->world, outcomes);
    ev_json_begin_array(&json, "outcomes");
    for (size_t i = 0; i < outcomes->list.count; i++) {
        const EvOutcome *outcome = &outcomes->list.items[i];
        ev_json_break_line(&json);
        ev_json_begin_object(&json, NULL);
        ev_outcome_lines(outcomes, outcome->output, &lines);
        write_lines(&json, "output", &lines);
        ev_json_text(&json, "end", ev_end_names[outcome->end]);
        word.count = 0;
        ev_schedule_append(&word, &outcome->schedule);
        ev_json_string(&json, "schedule", ev_buffer_str(&word));
        ev_json_integer(&json, "exitCode", outcome->exit_code);
        if (outcomes->has_paints)
            write_paints(&json, settings->world, outcomes, outcome);
        bool is_told = i < MOST_TOLD_IN_JSON && outcome->schedule.departures.count > 0;
        if (is_told)
            ev_narrative_take(narrative, &outcome->schedule);
        if (i < MOST_TOLD_IN_JSON)
            write_lines(&json, "because", is_told ? &narrative->departures : &(EvLines){0});
        ev_json_end_object(&json);
    }
    ev_json_end_array(&json);
    ev_json_end_object(&json);
    ev_json_finish(&json);
    ev_narrative_free(narrative);
    free(lines.items);
    free(word.items);
}
