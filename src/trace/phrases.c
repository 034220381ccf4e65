#include "trace/phrases.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LONGEST_NAME = 60,
    LONGEST_PAINTED_TEXT = 80,
    MOST_PAINTED = 6,
    LATE_US = 4000
};

static void say(EvBuffer *out, const char *words)
{
    ev_append(out, ev_str(words));
}

void ev_say_time(EvBuffer *out, int64_t us)
{
    ev_append_ms(out, us);
    say(out, " ms");
}

void ev_say_count(EvBuffer *out, uint64_t count)
{
    char digits[24];
    int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0; i < size; i++) {
        if (i > 0 && (size - i) % 3 == 0)
            say(out, ",");
        ev_append_char(out, digits[i]);
    }
}

void ev_say_thread(EvBuffer *out, uint32_t thread)
{
    if (thread == 0)
        say(out, "main thread");
    else
        ev_appendf(out, "worker %" PRIu32, thread);
}

void ev_say_clipped(EvBuffer *out, EvStr text, size_t most)
{
    ev_append_visible(out, ev_str_clip(text, most));
    if (text.size > most)
        say(out, "…");
}

static void say_name(EvBuffer *out, const char *name)
{
    ev_say_clipped(out, ev_str(name), LONGEST_NAME);
}

void ev_say_place(EvBuffer *out, const EvSources *sources, EvSpan span)
{
    if (span.start == 0)
        return;
    say(out, " (");
    ev_append_line(out, sources, span);
    say(out, ")");
}

static void say_call(EvBuffer *out, const char *call, const char *target, EvQueue queue)
{
    say_name(out, *call != '\0' ? call : ev_queues[queue].name);
    if (*target == '\0')
        return;
    say(out, queue == EV_QUEUE_USER || queue == EV_QUEUE_INPUT ? " on " : " ");
    say_name(out, target);
}

void ev_say_call(EvBuffer *out, const EvEntry *entry)
{
    say_call(out, entry->chain->name, entry->target, entry->queue);
}

void ev_say_task(EvBuffer *out, const EvSources *sources, const EvEntry *entry)
{
    ev_say_call(out, entry);
    ev_say_place(out, sources, entry->chain->span);
}

void ev_say_callback(EvBuffer *out, const EvCallback *callback)
{
    /* The compiler calls a block after its call: "then callback". */
    size_t size = strlen(callback->call);
    bool is_after_call =
        strncmp(callback->name, callback->call, size) == 0 &&
        (callback->name[size] == '\0' || strcmp(callback->name + size, EV_CALLBACK_SUFFIX) == 0);
    bool is_named = *callback->name != '\0' && !is_after_call;
    if (callback->queue == EV_QUEUE_SCRIPT || callback->queue == EV_QUEUE_WORKER) {
        say(out, callback->origin == EV_FROM_WORKER ? "worker script" : "main script");
    } else if (*callback->call == '\0') {
        say_name(out, is_named ? callback->name : ev_queues[callback->queue].name);
    } else if (ev_is_suspension(callback->origin)) {
        say_name(out, is_named ? callback->name : "async code");
        say(out, callback->origin == EV_FROM_FOR_AWAIT ? " in " : " after ");
        say_name(out, callback->call);
    } else if (is_named && callback->has_function) {
        say_name(out, callback->name);
        say(out, ", from ");
        say_name(out, callback->call);
    } else {
        say_call(out, callback->call, callback->target, callback->queue);
        say(out, callback->has_function ? " callback" : "");
    }
}

void ev_say_paint(EvBuffer *out, const EvLedger *ledger)
{
    size_t count = ledger->unpainted.count;
    if (count == 0)
        say(out, "no change");
    for (size_t i = 0; i < count && i < MOST_PAINTED; i++) {
        uint32_t number = ledger->unpainted.items[i];
        say(out, i > 0 ? ", " : "");
        ev_say_clipped(out, ledger->element_names.list.items[number], LONGEST_NAME);
        say(out, " \"");
        ev_say_clipped(out, ev_buffer_str(&ledger->elements.items[number].text),
                       LONGEST_PAINTED_TEXT);
        say(out, "\"");
    }
    if (count > MOST_PAINTED)
        ev_appendf(out, " and %zu more", count - MOST_PAINTED);
}

void ev_say_throw(EvBuffer *out, const EvRecord *record)
{
    say(out,
        record->origin == EV_FROM_REJECTION ? "unhandled rejection: " : "uncaught exception: ");
    ev_append_visible(out, record->text);
}

void ev_say_end(EvBuffer *out, const EvRecord *record)
{
    static const char *const phrases[EV_END_COUNT] = {
        [EV_END_FINISHED] = "finished",
        [EV_END_UNTIL] = "stopped by `until`",
        [EV_END_CRASHED] = "crashed",
        [EV_END_STARVED] = "starved: the loop could not turn",
        [EV_END_FAILED] = "failed an assertion",
        [EV_END_LIMIT] = "stopped at a limit",
        [EV_END_ABANDONED] = "abandoned",
    };
    if (record->origin == EV_FROM_EXIT_CALL && record->end == EV_END_FINISHED)
        ev_appendf(out, "process.exit ended it, with code %d", record->exit_code);
    else if (record->origin == EV_FROM_BAD_INPUT)
        say(out, "could not go on");
    else
        say(out, phrases[record->end]);
    if (record->origin != EV_FROM_EXIT_CALL && record->end == EV_END_FINISHED &&
        record->exit_code != 0)
        ev_appendf(out, ", with exit code %d", record->exit_code);
    if (record->text.size > 0) {
        say(out, ": ");
        ev_append_visible(out, record->text);
    }
    if (record->breach.size > 0) {
        say(out, ", and ");
        ev_append_visible(out, record->breach);
    }
}

const char *ev_source_name(const EvLedgerThread *thread, const EvCallback *callback)
{
    switch (callback->queue) {
    case EV_QUEUE_MICROTASK:
        return "microtask";
    case EV_QUEUE_TICK:
        return "nextTick";
    case EV_QUEUE_WORKER:
        return "script";
    case EV_QUEUE_LISTENER:
        return thread->phase != NULL && thread->open.count == 1 ? thread->phase : "listener";
    default:
        return thread->phase != NULL ? thread->phase : ev_queues[callback->queue].name;
    }
}

const char *ev_queue_title(EvQueue queue)
{
    static const char *const titles[EV_QUEUE_COUNT] = {
        [EV_QUEUE_PROMISE] = "on promises",   [EV_QUEUE_TIMER_WAIT] = "timers",
        [EV_QUEUE_TIMER] = "due timers",      [EV_QUEUE_USER] = "user events",
        [EV_QUEUE_VSYNC] = "next frame",      [EV_QUEUE_ANIMATION] = "frame callbacks",
        [EV_QUEUE_CLOSE] = "close callbacks", [EV_QUEUE_IDLE] = "idle callbacks",
    };
    return titles[queue] != NULL ? titles[queue] : ev_queues[queue].name;
}

int64_t ev_lateness_us(const EvCallback *callback)
{
    bool is_timer = callback->queue == EV_QUEUE_TIMER || callback->queue == EV_QUEUE_TIMER_WAIT;
    int64_t late = is_timer && callback->due_us >= 0 ? callback->began_us - callback->due_us : 0;
    return late > LATE_US ? late : 0;
}
