/* text.c: the trace that a person reads. Each step is a heading (the time, where the callback came
 * from, and the callback), then what it did, then what waits. Steps that repeat word for word are
 * counted and not shown, so a starved run stays a page long. */
#include "base/hash.h"
#include "trace/formats.h"
#include "trace/phrases.h"

enum {
    TIME_WIDTH = 8,
    SOURCE_WIDTH = 11,
    VERB_WIDTH = 9,
    DEEPEST_INDENT = 8,
    LISTED_TASKS = 3,
    LONGEST_CYCLE = 8,  /* In steps. */
    REPEATS_SHOWN = 12, /* In steps. */
    LONGEST_HELD_STEP = 64 * 1024
};

#define PLAIN ""
#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define BLUE "\033[34m"
#define MAGENTA "\033[35m"

typedef struct {
    EvHash recent[LONGEST_CYCLE];  /* The last steps, newest first. */
    size_t streaks[LONGEST_CYCLE]; /* How many in a row equalled the one so many steps before. */
    size_t cycle;                  /* The length of the cycle being left out, or 0. */
    size_t left_out;
} Repeats;

typedef struct {
    EvReport report;
    const EvSources *sources;
    FILE *out;
    bool colour;
    EvLedger ledger;
    EvBuffer step, words;
    Repeats repeats;
    uint64_t heading;    /* The callback under whose heading the next line would fall. */
    size_t indent;       /* Of that heading. */
    bool queues_changed; /* Since they were last listed. */
    int64_t now_us;      /* Of the record before. */
} Text;

static void put(Text *text, const char *words)
{
    ev_append(&text->step, ev_str(words));
}

static void set_style(Text *text, const char *style)
{
    if (text->colour)
        ev_appendf(&text->step, "\033[0m%s", style);
}

static void end_line(Text *text)
{
    set_style(text, PLAIN);
    put(text, "\n");
}

/* Repeats */

static void end_repeats(Text *text)
{
    Repeats *repeats = &text->repeats;
    if (repeats->left_out > 0) {
        EvBuffer count = {0};
        ev_say_count(&count, repeats->left_out);
        fprintf(text->out, "%*s  %-*s %s more %s ", TIME_WIDTH, "", SOURCE_WIDTH, "...",
                ev_buffer_text(&count), repeats->left_out == 1 ? "step repeats" : "steps repeat");
        if (repeats->cycle == 1)
            fputs("the last one\n", text->out);
        else
            fprintf(text->out, "the last %zu\n", repeats->cycle);
        free(count.items);
    }
    repeats->cycle = repeats->left_out = 0;
}

/* Writes the step that has been gathered, unless it only carries on a cycle. */
static void end_step(Text *text)
{
    if (text->step.count == 0)
        return;
    Repeats *repeats = &text->repeats;
    EvHash hash = ev_hash(text->step.items, text->step.count);
    for (size_t i = 0; i < LONGEST_CYCLE; i++) {
        bool same = hash.low == repeats->recent[i].low && hash.high == repeats->recent[i].high;
        repeats->streaks[i] = same ? repeats->streaks[i] + 1 : 0;
    }
    memmove(repeats->recent + 1, repeats->recent, sizeof repeats->recent - sizeof hash);
    repeats->recent[0] = hash;

    if (repeats->cycle > 0 && repeats->streaks[repeats->cycle - 1] > 0) {
        repeats->left_out++;
    } else {
        end_repeats(text);
        fwrite(text->step.items, 1, text->step.count, text->out);
        for (size_t cycle = LONGEST_CYCLE; cycle > 0; cycle--)
            if (repeats->streaks[cycle - 1] >= REPEATS_SHOWN)
                repeats->cycle = cycle;
    }
    text->step.count = 0;
}

/* Lines */

static void begin_heading(Text *text, int64_t time_us, uint32_t thread, const char *style,
                          const char *source)
{
    text->words.count = 0;
    ev_say_time(&text->words, time_us);
    ev_appendf(&text->step, "%*s  ", TIME_WIDTH, ev_buffer_text(&text->words));
    set_style(text, style);
    ev_appendf(&text->step, "%-*s ", SOURCE_WIDTH, source);
    set_style(text, PLAIN);
    if (thread > 0)
        ev_appendf(&text->step, "[worker %u] ", thread);
    text->heading = text->indent = 0;
}

static void write_callback_heading(Text *text, uint32_t thread, int64_t time_us, const char *after)
{
    const EvLedgerThread *state = ev_ledger_thread(&text->ledger, thread);
    const EvCallback *callback = &EV_LAST(state->open);
    bool is_micro = ev_queues[callback->queue].is_micro;
    begin_heading(text, time_us, thread, is_micro ? MAGENTA : BLUE,
                  ev_source_name(state, callback));
    text->heading = callback->id;
    text->indent =
        is_micro ? 0 : 2 * (size_t)ev_min((int64_t)state->open.count - 1, DEEPEST_INDENT);
    ev_appendf(&text->step, "%*s", (int)text->indent, "");
    set_style(text, BOLD);
    ev_say_callback(&text->step, callback);
    set_style(text, PLAIN);
    if (callback->queue != EV_QUEUE_SCRIPT || thread > 0)
        ev_say_place(&text->step, text->sources, callback->span);
    put(text, after);
}

static void begin_detail(Text *text, const char *style, const char *verb)
{
    ev_appendf(&text->step, "%*s", (int)(TIME_WIDTH + SOURCE_WIDTH + 5 + text->indent), "");
    set_style(text, style);
    ev_appendf(&text->step, "%-*s", VERB_WIDTH, verb);
}

/* Busy or idle time is told from its start, unless another thread has acted since. */
static bool is_told_late(const Text *text, const EvRecord *record)
{
    return record->time_us - record->length_us < text->now_us;
}

static int64_t time_of(const Text *text, const EvRecord *record)
{
    return record->time_us - (is_told_late(text, record) ? 0 : record->length_us);
}

/* Starts a line about something that was done, under the heading of the callback that did it. */
static void begin_deed(Text *text, const EvRecord *record, const char *style, const char *verb)
{
    uint32_t thread = record->actor;
    const EvCallback *callback = ev_ledger_running(&text->ledger, thread);
    if (callback == NULL) {
        begin_heading(text, record->time_us, thread, style, verb);
        return;
    }
    if (callback->id != text->heading) {
        write_callback_heading(text, thread, time_of(text, record), ", continued");
        end_line(text);
    }
    begin_detail(text, style, verb);
}

static void put_deadline(Text *text, const char *before, int64_t due_us)
{
    if (due_us < 0)
        return;
    put(text, before);
    ev_say_time(&text->step, due_us);
}

static void write_queue(Text *text, EvQueue queue, const EvEntries *entries, const char *verb)
{
    const EvEntry *first[LISTED_TASKS];
    size_t count = ev_ledger_first(entries, LISTED_TASKS, first);
    begin_detail(text, DIM, verb);
    ev_appendf(&text->step, "%s: ", ev_queue_title(queue));
    for (size_t i = 0; i < count; i++) {
        put(text, i > 0 ? ", " : "");
        ev_say_task(&text->step, text->sources, first[i]);
        if (!ev_queues[queue].is_ready)
            put_deadline(text, " at ", first[i]->due_us);
    }
    if (entries->count > count) {
        put(text, " and ");
        ev_say_count(&text->step, entries->count - count);
        put(text, " more");
    }
    end_line(text);
}

/* Lists the queues that are not empty, those that the loop would turn to first at the top. */
static void write_waiting(Text *text, uint32_t thread)
{
    if (!text->queues_changed)
        return;
    text->queues_changed = false;
    const EvLedgerThread *state = ev_ledger_thread(&text->ledger, thread);
    const char *verb = "waiting";
    for (size_t i = 0; i < EV_QUEUE_COUNT; i++) {
        EvQueue queue = i == 0   ? EV_QUEUE_TICK
                        : i == 1 ? EV_QUEUE_MICROTASK
                                 : (EvQueue)((EV_QUEUE_MICROTASK + i) % EV_QUEUE_COUNT);
        if (state->queues[queue].count > 0) {
            write_queue(text, queue, &state->queues[queue], verb);
            verb = "";
        }
    }
}

/* Records */

static void write_queued(Text *text, const EvRecord *record)
{
    const EvEntry *entry = ev_ledger_find(&text->ledger, record->task);
    text->queues_changed = true;
    if (entry == NULL || record->cause == 0)
        return;
    bool is_ready = ev_queues[entry->queue].is_ready;
    begin_deed(text, record, PLAIN,
               record->kind == EV_RECORD_QUEUED || is_ready ? "queues" : "moves");
    ev_say_task(&text->step, text->sources, entry);
    if (is_ready)
        ev_appendf(&text->step, " in %s", ev_queue_title(entry->queue));
    else if (entry->queue == EV_QUEUE_PROMISE)
        put(text, " on a pending promise");
    else
        put_deadline(text, ", due at ", entry->due_us);
    if (entry->thread != record->actor) {
        put(text, entry->thread == 0 ? ", on the " : ", on ");
        ev_say_thread(&text->step, entry->thread);
    }
    end_line(text);
}

static void write_cancelled(Text *text, const EvRecord *record)
{
    const EvEntry *entry = ev_ledger_find(&text->ledger, record->task);
    text->queues_changed = true;
    if (entry == NULL || (record->cause == 0 && record->span.start == 0))
        return;
    begin_deed(text, record, PLAIN, "cancels");
    ev_say_task(&text->step, text->sources, entry);
    end_line(text);
}

static void write_began(Text *text, const EvRecord *record)
{
    write_callback_heading(text, record->thread, record->time_us, "");
    int64_t late_us = ev_lateness_us(ev_ledger_running(&text->ledger, record->thread));
    if (late_us > 0) {
        put(text, ", ");
        set_style(text, YELLOW);
        ev_say_time(&text->step, late_us);
        put(text, " late");
    }
    end_line(text);
    text->queues_changed = true;
}

static void write_long_turn(Text *text, uint32_t thread, const EvRecord *record)
{
    const EvTurn *turn = ev_ledger_long_turn(&text->ledger, thread, record);
    if (turn == NULL)
        return;
    begin_heading(text, turn->task.began_us + turn->length_us, thread, YELLOW, "long task");
    ev_say_callback(&text->step, &turn->task);
    if (turn->task.queue != EV_QUEUE_SCRIPT)
        ev_say_place(&text->step, text->sources, turn->task.span);
    put(text, " held the thread for ");
    ev_say_time(&text->step, turn->length_us);
    end_line(text);
}

static void write_end(Text *text, const EvRecord *record)
{
    if (ev_ledger_running(&text->ledger, record->thread) != NULL)
        write_waiting(text, record->thread);
    end_step(text);
    for (uint32_t thread = 0; thread < text->ledger.threads.count; thread++)
        write_long_turn(text, thread, record);
    EvEnd end = record->end;
    begin_heading(text, record->time_us, 0,
                  end == EV_END_FINISHED || end == EV_END_UNTIL ? DIM : RED, "end");
    ev_say_end(&text->step, record);
    ev_say_place(&text->step, text->sources, record->span);
    end_line(text);
}

/* Writes the records that take one line and need the ledger only as it was before them. */
static void write_simple(Text *text, const EvRecord *record)
{
    EvBuffer *step = &text->step;
    switch (record->kind) {
    case EV_RECORD_LOGGED:
        begin_deed(text, record, GREEN, "prints");
        ev_append_visible(step, record->text);
        break;
    case EV_RECORD_WORKED:
        begin_deed(text, record, PLAIN, is_told_late(text, record) ? "worked" : "works");
        ev_say_time(step, record->length_us);
        break;
    case EV_RECORD_CHANGED:
        begin_deed(text, record, PLAIN, "sets");
        ev_append_visible(step, record->name);
        put(text, " to ");
        ev_append_quoted(step, record->text);
        break;
    case EV_RECORD_PAINTED:
        begin_deed(text, record, GREEN, "paints");
        ev_say_paint(step, &text->ledger);
        break;
    case EV_RECORD_THREW:
        begin_deed(text, record, RED, "throws");
        ev_say_throw(step, record);
        ev_say_place(step, text->sources, record->span);
        put(text, record->handled ? ", taken by a listener" : "");
        break;
    case EV_RECORD_CHOSE:
        begin_deed(text, record, YELLOW, "schedule");
        ev_append_visible(step, record->text);
        break;
    case EV_RECORD_CALLED:
        if (record->origin != EV_FROM_CHOOSE)
            return;
        begin_deed(text, record, PLAIN, "chooses");
        ev_append_visible(step, record->text);
        ev_say_place(step, text->sources, record->span);
        break;
    case EV_RECORD_ENDED:
        if (record->origin != EV_FROM_ASYNC_RETURN && record->origin != EV_FROM_EXCEPTION)
            return;
        begin_deed(text, record, PLAIN, record->origin == EV_FROM_EXCEPTION ? "throws" : "returns");
        put(text, "at ");
        ev_append_line(step, text->sources, record->span);
        break;
    case EV_RECORD_WAITED:
        begin_heading(text, time_of(text, record), record->thread, DIM, "idle");
        set_style(text, DIM);
        put(text, is_told_late(text, record) ? "waited " : "waits ");
        ev_say_time(step, record->length_us);
        break;
    default:
        return;
    }
    end_line(text);
}

static void write_record(EvTracer *tracer, const EvRecord *record)
{
    Text *text = (Text *)tracer;
    EvRecordKind kind = record->kind;
    if (kind == EV_RECORD_END) {
        write_end(text, record);
        return;
    }
    const EvCallback *running = ev_ledger_running(&text->ledger, record->thread);
    bool leaves_step =
        kind == EV_RECORD_ENDED || (kind == EV_RECORD_BEGAN && ev_queues[record->queue].is_micro);
    write_long_turn(text, record->thread, record);
    if (kind == EV_RECORD_ENDED)
        write_simple(text, record);
    if (leaves_step && running != NULL && running->id == text->heading)
        write_waiting(text, record->thread);
    if (kind == EV_RECORD_BEGAN || text->step.count > LONGEST_HELD_STEP)
        end_step(text);
    if (kind == EV_RECORD_CANCELLED)
        write_cancelled(text, record);
    else if (kind != EV_RECORD_ENDED)
        write_simple(text, record);
    text->now_us = record->time_us;

    ev_ledger_apply(&text->ledger, record);
    if (kind == EV_RECORD_QUEUED || kind == EV_RECORD_MOVED)
        write_queued(text, record);
    else if (kind == EV_RECORD_BEGAN)
        write_began(text, record);
}

static void close_text(EvReport *report)
{
    Text *text = (Text *)report;
    end_step(text);
    end_repeats(text);
    ev_ledger_free(&text->ledger);
    free(text->step.items);
    free(text->words.items);
    free(text);
}

EvReport *ev_text_open(const EvReportSetup *setup)
{
    Text *text = ev_alloc(sizeof *text);
    text->report = (EvReport){{write_record}, close_text};
    text->sources = &setup->world->sources;
    text->out = setup->out;
    text->colour = setup->colour;
    set_style(text, DIM);
    ev_appendf(&text->step, "%*s  %-*s step", TIME_WIDTH, "time", SOURCE_WIDTH,
               ev_host_name(setup->host));
    if (setup->schedule != NULL) {
        put(text, ", on schedule ");
        ev_append_visible(&text->step, ev_str(setup->schedule));
    }
    end_line(text);
    return &text->report;
}
