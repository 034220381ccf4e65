/* mermaid.c: a sequence diagram. Threads, queues, the console and the page are its participants.
 * An arrow to a queue is a scheduling call, and the arrow back is the callback's turn. */
#include <ctype.h>

#include "trace/formats.h"
#include "trace/phrases.h"
#include "trace/recorder.h"

enum {
    MOST_CALLBACKS = 200,
    MOST_MOMENTS = 2000,
    /* Mermaid refuses more than 50,000 characters unless it is configured otherwise. */
    MOST_BYTES = 40000,
    LONGEST_TEXT = 120,
    CONSOLE = EV_QUEUE_COUNT,
    PAGE,
    FIRST_THREAD /* Participants below this are queues, or the two above. */
};

typedef struct {
    const EvSources *sources;
    const EvRecording *recording;
    EvBuffer body, words;
    EV_VEC(bool) takes_part;
} Mermaid;

/* A queue and the place where its tasks wait beforehand are one participant. */
static size_t participant_of(EvQueue queue)
{
    switch (queue) {
    case EV_QUEUE_TIMER:
        return EV_QUEUE_TIMER_WAIT;
    case EV_QUEUE_NETWORK:
        return EV_QUEUE_REQUEST;
    case EV_QUEUE_USER:
        return EV_QUEUE_INPUT;
    case EV_QUEUE_VSYNC:
        return EV_QUEUE_RENDER;
    case EV_QUEUE_SCRIPT:
        return EV_QUEUE_WORKER;
    default:
        return queue;
    }
}

static void put_id(EvBuffer *out, size_t participant)
{
    if (participant >= FIRST_THREAD)
        ev_appendf(out, "T%zu", participant - FIRST_THREAD);
    else if (participant >= CONSOLE)
        ev_append(out, ev_str(participant == CONSOLE ? "Console" : "Page"));
    else
        ev_appendf(out, "Q%zu", participant);
}

/* Ends a line with the words gathered. Any punctuation that Mermaid might act on becomes one of
 * its character codes. */
static void end_with_words(Mermaid *mermaid)
{
    EvStr words = ev_buffer_str(&mermaid->words);
    ev_append(&mermaid->body, ev_str(": "));
    for (size_t at = 0; at < words.size;) {
        int32_t c = ev_str_next(words, &at);
        if (c >= 0x80 || isalnum(c) || strchr(" .,()-_!?'/+=", c) != NULL)
            ev_append_char(&mermaid->body, c);
        else
            ev_appendf(&mermaid->body, "#%d;", c);
    }
    ev_append_char(&mermaid->body, '\n');
    mermaid->words.count = 0;
}

static void begin_line(Mermaid *mermaid, const char *start, size_t participant)
{
    while (mermaid->takes_part.count <= participant)
        EV_PUSH(mermaid->takes_part, false);
    mermaid->takes_part.items[participant] = true;
    ev_append(&mermaid->body, ev_str(start));
    put_id(&mermaid->body, participant);
}

static void write_arrow(Mermaid *mermaid, size_t from, const char *arrow, size_t to)
{
    begin_line(mermaid, "    ", from);
    begin_line(mermaid, arrow, to);
    end_with_words(mermaid);
}

static void write_note(Mermaid *mermaid, size_t over)
{
    begin_line(mermaid, "    Note over ", over);
    end_with_words(mermaid);
}

static void write_activity(Mermaid *mermaid, const char *start, const EvMoment *moment)
{
    begin_line(mermaid, start, FIRST_THREAD + moment->thread);
    ev_append_char(&mermaid->body, '\n');
}

static void say(Mermaid *mermaid, const char *before, uint32_t string)
{
    ev_append(&mermaid->words, ev_str(before));
    ev_say_clipped(&mermaid->words, ev_recording_string(mermaid->recording, string), LONGEST_TEXT);
}

static void say_time(Mermaid *mermaid, const char *before, int64_t us)
{
    ev_append(&mermaid->words, ev_str(before));
    ev_say_time(&mermaid->words, us);
}

static void write_began(Mermaid *mermaid, const EvMoment *moment)
{
    size_t thread = FIRST_THREAD + moment->thread;
    say_time(mermaid, "at ", moment->time_us);
    say(mermaid, ", ", moment->label);
    if (moment->queue != EV_QUEUE_SCRIPT)
        ev_say_place(&mermaid->words, mermaid->sources, moment->span);
    if (moment->amount > 0)
        say_time(mermaid, ", late by ", moment->amount);
    if (moment->task == EV_NO_MOMENT || (moment->queue == EV_QUEUE_SCRIPT && moment->thread == 0))
        write_note(mermaid, thread);
    else
        write_arrow(mermaid, participant_of(moment->queue), "->>", thread);
    write_activity(mermaid, "    activate ", moment);
}

static void write_queued(Mermaid *mermaid, const EvMoment *moment)
{
    const EvMoment *call = &mermaid->recording->moments.items[moment->task];
    if (moment->within == EV_NO_MOMENT)
        return;
    say(mermaid, moment->kind == EV_RECORD_CANCELLED ? "cancel " : "queue ", moment->label);
    ev_say_place(&mermaid->words, mermaid->sources, call->span);
    if (moment->kind == EV_RECORD_CANCELLED) {
        write_arrow(mermaid, FIRST_THREAD + moment->thread, "-x", participant_of(call->queue));
        return;
    }
    if (moment->amount >= 0 && !ev_queues[moment->queue].is_ready)
        say_time(mermaid, ", due at ", moment->amount);
    write_arrow(mermaid, FIRST_THREAD + moment->thread, "--)", participant_of(moment->queue));
}

static void write_moment(Mermaid *mermaid, const EvMoment *moment)
{
    size_t thread = FIRST_THREAD + moment->thread;
    switch (moment->kind) {
    case EV_RECORD_BEGAN:
        write_began(mermaid, moment);
        break;
    case EV_RECORD_ENDED:
        write_activity(mermaid, "    deactivate ", moment);
        break;
    case EV_RECORD_QUEUED:
    case EV_RECORD_MOVED:
    case EV_RECORD_CANCELLED:
        write_queued(mermaid, moment);
        break;
    case EV_RECORD_LOGGED:
        say(mermaid, "log ", moment->text);
        write_arrow(mermaid, thread, "->>", CONSOLE);
        break;
    case EV_RECORD_CHANGED:
        say(mermaid, "set ", moment->label);
        say(mermaid, " to ", moment->text);
        write_arrow(mermaid, thread, "-->>", PAGE);
        break;
    case EV_RECORD_PAINTED:
        say(mermaid, "paint ", moment->text);
        write_arrow(mermaid, thread, "->>", PAGE);
        break;
    case EV_RECORD_WORKED:
    case EV_RECORD_WAITED:
        say_time(mermaid, moment->kind == EV_RECORD_WORKED ? "busy for " : "idle for ",
                 moment->amount);
        write_note(mermaid, thread);
        break;
    case EV_RECORD_CALLED:
        if (moment->origin == EV_FROM_CHOOSE) {
            say(mermaid, "choose gives ", moment->text);
            write_note(mermaid, thread);
        }
        break;
    case EV_RECORD_THREW:
    case EV_RECORD_CHOSE:
        say(mermaid, "", moment->text);
        write_note(mermaid, thread);
        break;
    default:
        break;
    }
}

/* Closes the callbacks that are open after the first `shown` moments, and says how the run ended.
 */
static void write_end(Mermaid *mermaid, size_t shown)
{
    const EvRecording *recording = mermaid->recording;
    for (size_t i = 0; i < shown; i++) {
        const EvMoment *moment = &recording->moments.items[i];
        if (moment->kind == EV_RECORD_BEGAN && (size_t)moment->end >= shown)
            write_activity(mermaid, "    deactivate ", moment);
    }
    if (recording->is_cut || shown < recording->moments.count - 1) {
        ev_append(&mermaid->words, ev_str("Only the start of the run is shown."));
        write_note(mermaid, FIRST_THREAD);
    }
    say_time(mermaid, "at ", EV_LAST(recording->moments).time_us);
    say(mermaid, ", ", EV_LAST(recording->moments).text);
    write_note(mermaid, FIRST_THREAD);
}

static void declare(Mermaid *mermaid, EvBuffer *out, size_t participant)
{
    if (!mermaid->takes_part.items[participant])
        return;
    ev_append(out, ev_str("    participant "));
    put_id(out, participant);
    if (participant >= FIRST_THREAD) {
        ev_append(out, ev_str(" as "));
        ev_say_thread(out, (uint32_t)(participant - FIRST_THREAD));
    } else if (participant < CONSOLE) {
        ev_appendf(out, " as %s", ev_queue_title((EvQueue)participant));
    }
    ev_append_char(out, '\n');
}

static void draw(const EvReportSetup *setup, const EvRecording *recording)
{
    Mermaid mermaid = {.sources = &setup->world->sources, .recording = recording};
    size_t shown = 0;
    while (shown < recording->moments.count - 1 && mermaid.body.count < MOST_BYTES)
        write_moment(&mermaid, &recording->moments.items[shown++]);
    write_end(&mermaid, shown);

    EvBuffer head = {0};
    ev_append(&head, ev_str("sequenceDiagram\n"));
    for (size_t i = 0; i < mermaid.takes_part.count; i++)
        declare(&mermaid, &head, (CONSOLE + i) % mermaid.takes_part.count);
    fwrite(head.items, 1, head.count, setup->out);
    fwrite(mermaid.body.items, 1, mermaid.body.count, setup->out);
    free(head.items);
    free(mermaid.body.items);
    free(mermaid.words.items);
    free(mermaid.takes_part.items);
}

EvReport *ev_mermaid_open(const EvReportSetup *setup)
{
    return ev_recorder_open(setup, (EvRecordingLimits){MOST_CALLBACKS, MOST_MOMENTS}, draw);
}
