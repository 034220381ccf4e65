#include "explain/causes.h"

#include "explain/lineage.h"
#include "explain/retell.h"
#include "explain/ticks.h"
#include "trace/phrases.h"

enum {
    OLDEST_SHOWN = 3,
    NEWEST_SHOWN = 8
};

int32_t ev_moment_of_line(const EvRecording *recording, size_t index)
{
    for (int32_t i = 0; (size_t)i < recording->moments.count; i++) {
        if (ev_moment(recording, i)->kind == EV_RECORD_LOGGED && index-- == 0)
            return i;
    }
    return EV_NO_MOMENT;
}

static void say_deed(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                     const EvMoment *deed)
{
    static const char *const verbs[EV_RECORD_KIND_COUNT] = {[EV_RECORD_QUEUED] = "queues",
                                                            [EV_RECORD_MOVED] =
                                                                "settles the promise of",
                                                            [EV_RECORD_BEGAN] = "calls",
                                                            [EV_RECORD_LOGGED] = "prints it"};
    ev_appendf(out, " %s", verbs[deed->kind]);
    if (deed->kind != EV_RECORD_LOGGED)
        ev_appendf(out, " %.*s", EV_STR_ARG(ev_recording_string(recording, deed->label)));
    ev_say_place(out, sources,
                 deed->kind == EV_RECORD_MOVED ? ev_moment(recording, deed->task)->span
                                               : deed->span);
}

void ev_say_causes(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                   int32_t logged)
{
    EvLineage chain = ev_lineage_of(recording, logged);
    EvBuffer time = {0};
    for (size_t i = chain.count; i-- > 0;) {
        if (chain.count - i == OLDEST_SHOWN + 1 && i > NEWEST_SHOWN) {
            ev_appendf(out, "%23s[%zu more callbacks]\n", "", i + 1 - NEWEST_SHOWN);
            i = NEWEST_SHOWN - 1;
        }
        const EvMoment *began = ev_moment(recording, chain.items[i].began);
        time.count = 0;
        ev_say_time(&time, began->time_us);
        ev_appendf(out, "%10s  %-10.*s ", ev_buffer_text(&time),
                   EV_STR_ARG(ev_recording_string(recording, began->text)));
        if (began->thread != 0)
            ev_appendf(out, "in worker %u, ", began->thread);
        ev_append(out, ev_recording_string(recording, began->label));
        say_deed(out, recording, sources, ev_moment(recording, chain.items[i].deed));
        ev_appendf(out, "\n");
    }
    free(time.items);
    free(chain.items);
}

typedef struct {
    EV_VEC(int32_t) microtasks; /* Oldest first. */
    int32_t start;              /* The callback that queued the first. */
    bool is_plain;              /* None is more than a callback that was given to a call. */
} Ticks;

/* The microtasks that lead to a line, with nothing else between them. */
static Ticks ticks_before(const EvRecording *recording, int32_t logged)
{
    EvLineage chain = ev_lineage_of(recording, logged);
    size_t count = 0;
    while (count < chain.count &&
           ev_moment(recording, chain.items[count].began)->queue == EV_QUEUE_MICROTASK)
        count++;
    Ticks ticks = {.start = count < chain.count ? chain.items[count].began : EV_NO_MOMENT,
                   .is_plain = true};
    while (count-- > 0) {
        EvOrigin origin = ev_moment(recording, chain.items[count].began)->origin;
        ticks.is_plain &= origin == EV_FROM_THEN || origin == EV_FROM_CALL;
        EV_PUSH(ticks.microtasks, chain.items[count].began);
    }
    free(chain.items);
    return ticks;
}

void ev_say_tick_costs(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                       int32_t first, int32_t second)
{
    int32_t lines[] = {first, second};
    Ticks ticks[] = {ticks_before(recording, first), ticks_before(recording, second)};
    size_t ahead = ticks[0].microtasks.count, behind = ticks[1].microtasks.count;
    bool is_race = ticks[0].start == ticks[1].start && (ahead > 0 || !ticks[1].is_plain) &&
                   ev_callback_around(recording, first) != ev_callback_around(recording, second) &&
                   ahead <= behind;
    if (is_race)
        ev_appendf(out, "A tick is one trip through the microtask queue. %s\n",
                   ahead < behind
                       ? "The line that needs fewer comes first."
                       : "Both need as many, so the one that set out first stays ahead.");
    for (size_t i = 0; i < 2; i++) {
        if (is_race) {
            ev_say_line(out, ev_recording_string(recording, ev_moment(recording, lines[i])->text));
            ev_appendf(out, " takes ");
            ev_say_ticks(out, recording, sources, ticks[i].microtasks.items,
                         ticks[i].microtasks.count);
        }
        free(ticks[i].microtasks.items);
    }
}
