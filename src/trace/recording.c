#include "trace/recording.h"

#include "trace/phrases.h"

enum {
    LONGEST_TEXT = 4096,
    REJECTION_REACH = 10000, /* In moments. */
    MOST_STRING_BYTES = 32 * 1024 * 1024,
    /* A starved turn only repeats itself, so no more than this much of it is kept. */
    STARVED_CALLBACKS = 24,
    STARVED_MOMENTS = 1000
};

/* Keeps the words gathered so far, and starts afresh. */
static uint32_t keep_words(EvRecording *recording)
{
    EvBuffer *words = &recording->words;
    if (words->count > LONGEST_TEXT) {
        words->count = ev_str_clip(ev_buffer_str(words), LONGEST_TEXT).size;
        ev_append(words, ev_str("…"));
    }
    uint32_t number =
        words->count > 0 ? ev_names_add(&recording->strings, ev_buffer_str(words)) : 0;
    words->count = 0;
    return number;
}

static uint32_t keep(EvRecording *recording, EvStr text)
{
    ev_append(&recording->words, text);
    return keep_words(recording);
}

int32_t ev_recording_find(const EvRecording *recording, uint64_t id)
{
    size_t low = 0, high = recording->moments.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (recording->moments.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < recording->moments.count && recording->moments.items[low].id == id ? (int32_t)low
                                                                                    : EV_NO_MOMENT;
}

static EvRecordingThread *thread_of(EvRecording *recording, uint32_t thread)
{
    while (recording->threads.count <= thread)
        EV_PUSH(recording->threads, (EvRecordingThread){EV_NO_MOMENT, EV_NO_MOMENT});
    return &recording->threads.items[thread];
}

/* The last rejection within the callback that is to blame for an unhandled one: at the same place
 * if there is one. */
static int32_t find_rejection(const EvRecording *recording, const EvRecord *threw)
{
    int32_t began = ev_recording_find(recording, threw->cause), found = EV_NO_MOMENT;
    if (began == EV_NO_MOMENT)
        return EV_NO_MOMENT;
    const EvMoment *moments = recording->moments.items;
    int32_t end = (int32_t)ev_min(moments[began].end, (int64_t)recording->moments.count - 1);
    for (int32_t i = (int32_t)ev_min(end, began + REJECTION_REACH); i > began; i--) {
        if (moments[i].kind != EV_RECORD_SETTLED || moments[i].origin == EV_FROM_RESULT ||
            moments[i].thread != threw->thread)
            continue;
        if (moments[i].span.start == threw->span.start)
            return i;
        found = found == EV_NO_MOMENT ? i : found;
    }
    return found != EV_NO_MOMENT ? found : began;
}

/* Fills in what depends on the kind, and applies the record to the ledger. */
static void describe(EvRecording *recording, const EvRecord *record, EvMoment *moment)
{
    EvLedger *ledger = &recording->ledger;
    EvBuffer *words = &recording->words;
    if (record->kind == EV_RECORD_PAINTED) {
        ev_say_paint(words, ledger);
        moment->amount = (int64_t)ledger->unpainted.count;
    }
    ev_ledger_apply(ledger, record);
    switch (record->kind) {
    case EV_RECORD_QUEUED:
        moment->task = (int32_t)recording->moments.count;
        moment->text = keep(recording, record->name);
        moment->amount = record->due_us;
        moment->first_part = ev_recording_find(recording, record->first_part);
        moment->lane = keep(recording, record->lane);
        moment->number_in_line = record->number;
        ev_say_call(words, ev_ledger_find(ledger, record->id));
        moment->label = keep_words(recording);
        break;
    case EV_RECORD_MOVED:
    case EV_RECORD_CANCELLED:
        moment->amount = record->due_us;
        moment->label = recording->moments.items[moment->task].label;
        moment->home = recording->moments.items[moment->task].home;
        break;
    case EV_RECORD_BEGAN: {
        const EvLedgerThread *thread = ev_ledger_thread(ledger, record->thread);
        const EvCallback *callback = &EV_LAST(thread->open);
        ev_say_callback(words, callback);
        moment->label = keep_words(recording);
        moment->text = keep(recording, ev_str(ev_source_name(thread, callback)));
        moment->amount = ev_lateness_us(callback);
        moment->span = callback->span;
        moment->origin = (uint8_t)callback->origin;
        recording->callbacks_kept++;
        break;
    }
    case EV_RECORD_PAINTED:
        moment->text = keep_words(recording);
        break;
    case EV_RECORD_THREW:
        ev_say_throw(words, record);
        moment->text = keep_words(recording);
        moment->amount = record->handled;
        if (record->origin == EV_FROM_REJECTION)
            moment->task = find_rejection(recording, record);
        break;
    case EV_RECORD_END:
        ev_say_end(words, record);
        moment->text = keep_words(recording);
        moment->label = keep(recording, record->text);
        moment->amount = record->end;
        break;
    default:
        moment->label = keep(recording, record->name);
        moment->text = keep(recording, record->text);
        moment->amount = record->length_us;
        break;
    }
}

/* Closes the innermost call, or the innermost callback with the calls that it left open. */
static void close_innermost(EvRecording *recording, EvRecordingThread *thread, EvRecordKind opener)
{
    while (thread->innermost != EV_NO_MOMENT) {
        EvMoment *open = &recording->moments.items[thread->innermost];
        if (open->kind == EV_RECORD_BEGAN && opener == EV_RECORD_CALLED)
            return;
        open->end = thread->latest;
        thread->innermost = open->within;
        if (open->kind == opener)
            return;
    }
}

static void add_moment(EvRecording *recording, const EvRecord *record)
{
    /* The loop acts for the thread that a task waits on. */
    uint32_t actor = record->cause != 0 ? record->actor : record->thread;
    thread_of(recording, record->thread);
    EvRecordingThread *thread = thread_of(recording, actor);
    EvMoment moment = {
        .id = record->id,
        .time_us = record->time_us,
        .task = record->task != 0 ? ev_recording_find(recording, record->task) : EV_NO_MOMENT,
        .within = thread->innermost,
        .end = INT32_MAX,
        .thread = actor,
        .home = record->thread,
        .span = record->span,
        .kind = (uint8_t)record->kind,
        .queue = (uint8_t)record->queue,
        .origin = (uint8_t)record->origin,
        .rule = (uint8_t)record->rule,
    };
    bool needs_task = record->kind == EV_RECORD_MOVED || record->kind == EV_RECORD_CANCELLED;
    if (needs_task && ev_ledger_find(&recording->ledger, record->task) == NULL)
        return;
    describe(recording, record, &moment);
    recording->lines_kept += record->kind == EV_RECORD_LOGGED;
    thread->latest = (int32_t)recording->moments.count;
    EV_PUSH(recording->moments, moment);
    if (record->kind == EV_RECORD_BEGAN || record->kind == EV_RECORD_CALLED)
        thread->innermost = thread->latest;
    else if (record->kind == EV_RECORD_ENDED)
        close_innermost(recording, thread, EV_RECORD_BEGAN);
    else if (record->kind == EV_RECORD_RETURNED)
        close_innermost(recording, thread, EV_RECORD_CALLED);
}

static void add_long_turn(EvRecording *recording, uint32_t thread, const EvTurn *turn,
                          int64_t length_us)
{
    int32_t first = turn != NULL ? ev_recording_find(recording, turn->task.id) : EV_NO_MOMENT;
    if (first == EV_NO_MOMENT)
        return;
    int32_t last = length_us < 0 ? INT32_MAX : thread_of(recording, thread)->latest;
    EV_PUSH(recording->long_turns, (EvLongTurn){first, last, length_us});
}

static void notice_long_turn(EvRecording *recording, uint32_t thread, const EvRecord *record)
{
    const EvTurn *turn = ev_ledger_long_turn(&recording->ledger, thread, record);
    if (turn != NULL)
        add_long_turn(recording, thread, turn, turn->length_us);
}

/* Drops all but the start of a starved turn. Its repeats are those that run from a line which has
 * run before in the turn, so a long queue of different microtasks is kept. */
static void shorten_starved_turn(EvRecording *recording, const EvTurn *turn)
{
    int32_t first = ev_recording_find(recording, turn->task.id);
    if (first == EV_NO_MOMENT)
        return;
    EvNames seen = {0};
    size_t kept = (size_t)first, repeats = 0;
    for (; kept < recording->moments.count && kept - (size_t)first < STARVED_MOMENTS; kept++) {
        const EvMoment *moment = &recording->moments.items[kept];
        if (moment->kind != EV_RECORD_BEGAN)
            continue;
        size_t known = seen.list.count;
        repeats +=
            ev_names_add(&seen, (EvStr){(const char *)&moment->span, sizeof moment->span}) < known;
        if (repeats == STARVED_CALLBACKS)
            break;
    }
    ev_names_free(&seen);
    for (; recording->moments.count > kept; recording->moments.count--) {
        recording->callbacks_kept -= EV_LAST(recording->moments).kind == EV_RECORD_BEGAN;
        recording->lines_kept -= EV_LAST(recording->moments).kind == EV_RECORD_LOGGED;
        recording->is_cut = true;
    }
}

static void add_end(EvRecording *recording, const EvRecord *record)
{
    bool is_starved = record->end == EV_END_STARVED;
    for (uint32_t thread = 0; thread < recording->ledger.threads.count; thread++) {
        const EvTurn *turn = &ev_ledger_thread(&recording->ledger, thread)->turn;
        if (is_starved && thread == record->thread) {
            shorten_starved_turn(recording, turn);
            add_long_turn(recording, thread, turn, -1);
        } else {
            notice_long_turn(recording, thread, record);
        }
    }
    if (recording->is_cut)
        thread_of(recording, record->thread)->innermost = EV_NO_MOMENT;
    add_moment(recording, record);

    int32_t end = (int32_t)recording->moments.count - 1;
    for (int32_t i = 0; i <= end; i++)
        recording->moments.items[i].end = (int32_t)ev_min(recording->moments.items[i].end, end);
    size_t kept = 0;
    for (size_t i = 0; i < recording->long_turns.count; i++) {
        EvLongTurn turn = recording->long_turns.items[i];
        turn.last = (int32_t)ev_min(turn.last, end);
        if (turn.first < end)
            recording->long_turns.items[kept++] = turn;
    }
    recording->long_turns.count = kept;
}

void ev_recording_add(EvRecording *recording, const EvRecord *record)
{
    if (recording->strings.list.count == 0)
        ev_names_add(&recording->strings, ev_str(""));
    if (record->kind == EV_RECORD_END) {
        add_end(recording, record);
        return;
    }
    if (record->kind == EV_RECORD_SETTLED && record->origin == EV_FROM_FULFILMENT)
        return;
    notice_long_turn(recording, record->thread, record);
    recording->callbacks += record->kind == EV_RECORD_BEGAN;
    recording->lines += record->kind == EV_RECORD_LOGGED;
    recording->is_cut = recording->callbacks > recording->limits.callbacks ||
                        recording->moments.count >= recording->limits.moments ||
                        recording->strings.bytes > MOST_STRING_BYTES;
    if (recording->is_cut)
        ev_ledger_apply(&recording->ledger, record);
    else
        add_moment(recording, record);
}

void ev_say_cut(EvBuffer *out, const EvRecording *recording)
{
    ev_append(out, ev_str("Only the start of the run is shown"));
    if (recording->callbacks_kept < recording->callbacks) {
        ev_append(out, ev_str(": "));
        ev_say_count(out, recording->callbacks_kept);
        ev_append(out, ev_str(" of "));
        ev_say_count(out, recording->callbacks);
        ev_append(out, ev_str(" callbacks"));
    }
    ev_append_char(out, '.');
    if (recording->lines_kept < recording->lines) {
        ev_append(out, ev_str(" Output is missing: the last "));
        ev_say_count(out, recording->lines - recording->lines_kept);
        ev_append(out, ev_str(" of "));
        ev_say_count(out, recording->lines);
        ev_append(out, ev_str(" lines."));
    }
}

void ev_recording_free(EvRecording *recording)
{
    free(recording->moments.items);
    free(recording->long_turns.items);
    free(recording->threads.items);
    free(recording->words.items);
    ev_names_free(&recording->strings);
    ev_ledger_free(&recording->ledger);
    *recording = (EvRecording){0};
}
