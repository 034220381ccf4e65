#include "explain/exploration.h"

#include "base/json.h"
#include "explain/retell.h"
#include "trace/phrases.h"

/* The lines shown before the one where two outcomes part. */
enum {
    CONTEXT_LINES = 3,
    MOST_UNSEEN_SHOWN = 10
};

static void flush(EvBuffer *text, FILE *out)
{
    fwrite(ev_buffer_text(text), 1, text->count, out);
    text->count = 0;
}

/* `parts` is the line at which it parts from the first outcome, or SIZE_MAX in that one. */
static void say_output(EvBuffer *text, const EvLines *lines, size_t parts, const char *ending,
                       bool colour)
{
    size_t start = parts != SIZE_MAX && parts > CONTEXT_LINES + 1 ? parts - CONTEXT_LINES : 0;
    if (start > 0)
        ev_appendf(text, "    [%zu lines as in outcome 1]\n", start);
    for (size_t i = start; i <= lines->count; i++) {
        if (i == lines->count && ending == NULL && i != parts && i != 0)
            break;
        ev_appendf(text, "%s  %c ", colour && i == parts ? "\033[33m" : "", i == parts ? '>' : ' ');
        if (i < lines->count)
            ev_append_visible(text, lines->items[i]);
        else
            ev_appendf(text, "[%s]",
                       ending != NULL ? ending
                       : i == 0       ? "it prints nothing"
                                      : "it ends");
        ev_appendf(text, "%s\n", colour && i == parts ? "\033[0m" : "");
    }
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
    ev_say_many(text, outcomes->list.count, "outcome");
    ev_appendf(text, " on %s, ", ev_host_name(settings->host));
    ev_say_jitter(text, settings->jitter);
    if (outcomes->coverage.cut == EV_CUT_NONE) {
        ev_appendf(text, ". The list is complete.\n");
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
    EvAccount *account = ev_account_new(settings);
    for (size_t i = 0; i < outcomes->list.count && !ferror(out); i++) {
        const EvOutcome *outcome = &outcomes->list.items[i];
        ev_outcome_lines(outcomes, outcome->output, i == 0 ? &first : &lines);
        ev_appendf(&text, "%soutcome %zu%s%s\n", colour ? "\033[1m" : "", i + 1,
                   i == 0 && outcomes->has_usual ? ", the usual one" : "", colour ? "\033[0m" : "");
        say_output(&text, i == 0 ? &first : &lines,
                   i == 0 ? SIZE_MAX : ev_lines_shared(&first, &lines),
                   ev_ending(outcome->end, outcome->stuck), colour);
        if (outcome->schedule.departures.count > 0) {
            ev_account_take(account, &outcome->schedule);
            ev_say_departures(&text, account, "  ");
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
    ev_account_free(account);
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

void ev_write_outcomes_json(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes)
{
    EvJson json = {.out = out};
    EvLines lines = {0};
    EvBuffer word = {0};
    ev_json_begin_object(&json, NULL);
    ev_json_integer(&json, "version", 1);
    ev_json_text(&json, "host", ev_host_name(settings->host));
    ev_json_bool(&json, "complete", outcomes->coverage.cut == EV_CUT_NONE);
    if (outcomes->coverage.cut != EV_CUT_NONE)
        ev_json_string(&json, "reason", ev_buffer_str(&outcomes->coverage.reason));
    ev_json_integer(&json, "states", (int64_t)outcomes->coverage.states);
    ev_json_integer(&json, "jitter", settings->jitter);
    if (!ev_host_is_node(settings->host))
        write_worst_cases(&json, settings->world, outcomes);
    ev_json_begin_array(&json, "outcomes");
    for (size_t i = 0; i < outcomes->list.count; i++) {
        const EvOutcome *outcome = &outcomes->list.items[i];
        ev_json_break_line(&json);
        ev_json_begin_object(&json, NULL);
        ev_json_begin_array(&json, "output");
        ev_outcome_lines(outcomes, outcome->output, &lines);
        for (size_t j = 0; j < lines.count; j++)
            ev_json_string(&json, NULL, lines.items[j]);
        ev_json_end_array(&json);
        ev_json_text(&json, "end", ev_end_names[outcome->end]);
        word.count = 0;
        ev_schedule_append(&word, &outcome->schedule);
        ev_json_string(&json, "schedule", ev_buffer_str(&word));
        ev_json_end_object(&json);
    }
    ev_json_end_array(&json);
    ev_json_end_object(&json);
    ev_json_finish(&json);
    free(lines.items);
    free(word.items);
}
