/* A line's causes are a chain of callbacks, each set going by the one before it. The rules that
 * order two lines are those by which the first line's callbacks went ahead of the second's. */
#include "explain/causes.h"

#include "explain/retell.h"
#include "explain/rules.h"
#include "explain/ticks.h"
#include "trace/phrases.h"

enum {
    OLDEST_SHOWN = 3,
    NEWEST_SHOWN = 8,
    MOST_RULES = 4
};

/* One callback of a chain. All are moments. */
typedef struct {
    int32_t began;
    int32_t trigger; /* What queued it, or settled its promise; for a listener, its own start. */
    int32_t deed;    /* What it did for the chain: the next one's trigger, or the line. */
} Link;

typedef EV_VEC(Link) Chain; /* Newest first. */

static const EvMoment *at(const EvRecording *recording, int32_t moment)
{
    return &recording->moments.items[moment];
}

int32_t ev_moment_of_line(const EvRecording *recording, size_t index)
{
    for (int32_t i = 0; (size_t)i < recording->moments.count; i++) {
        if (at(recording, i)->kind == EV_RECORD_LOGGED && index-- == 0)
            return i;
    }
    return EV_NO_MOMENT;
}

static int32_t callback_around(const EvRecording *recording, int32_t moment)
{
    do
        moment = at(recording, moment)->within;
    while (moment != EV_NO_MOMENT && at(recording, moment)->kind != EV_RECORD_BEGAN);
    return moment;
}

/* The last moment before `before` that put a task in a queue. */
static int32_t last_move(const EvRecording *recording, int32_t task, int32_t before)
{
    int32_t moment = before - 1;
    while (moment > task &&
           !(at(recording, moment)->kind == EV_RECORD_MOVED && at(recording, moment)->task == task))
        moment--;
    return moment;
}

static int32_t trigger_of(const EvRecording *recording, int32_t began)
{
    int32_t task = at(recording, began)->task;
    if (task == EV_NO_MOMENT)
        return began;
    return at(recording, task)->queue == EV_QUEUE_PROMISE ? last_move(recording, task, began)
                                                          : task;
}

static Chain chain_of(const EvRecording *recording, int32_t deed)
{
    Chain chain = {0};
    for (int32_t began; (began = callback_around(recording, deed)) != EV_NO_MOMENT;
         deed = EV_LAST(chain).trigger)
        EV_PUSH(chain, (Link){began, trigger_of(recording, began), deed});
    return chain;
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
                 deed->kind == EV_RECORD_MOVED ? at(recording, deed->task)->span : deed->span);
}

void ev_say_causes(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                   int32_t logged)
{
    Chain chain = chain_of(recording, logged);
    EvBuffer time = {0};
    for (size_t i = chain.count; i-- > 0;) {
        if (chain.count - i == OLDEST_SHOWN + 1 && i > NEWEST_SHOWN) {
            ev_appendf(out, "%23s[%zu more callbacks]\n", "", i + 1 - NEWEST_SHOWN);
            i = NEWEST_SHOWN - 1;
        }
        const EvMoment *began = at(recording, chain.items[i].began);
        time.count = 0;
        ev_say_time(&time, began->time_us);
        ev_appendf(out, "%10s  %-10.*s ", ev_buffer_text(&time),
                   EV_STR_ARG(ev_recording_string(recording, began->text)));
        if (began->thread != 0)
            ev_appendf(out, "in worker %u, ", began->thread);
        ev_append(out, ev_recording_string(recording, began->label));
        say_deed(out, recording, sources, at(recording, chain.items[i].deed));
        ev_appendf(out, "\n");
    }
    free(time.items);
    free(chain.items);
}

static bool is_in_poll_phase(const EvRecording *recording, int32_t moment)
{
    uint32_t thread = at(recording, moment)->thread;
    while (moment > 0 && (at(recording, moment)->kind != EV_RECORD_PHASE ||
                          at(recording, moment)->thread != thread))
        moment--;
    return at(recording, moment)->origin == EV_FROM_POLL_PHASE;
}

/* Where a link's callback stood at moment `now`. */
static EvContender contender(const EvRecording *recording, Link link, int32_t now)
{
    int32_t task = at(recording, link.began)->task;
    if (task == EV_NO_MOMENT)
        return (EvContender){at(recording, link.began)->queue, -1, false};
    EvContender contender = {at(recording, last_move(recording, task, now))->queue, -1, false};
    contender.is_from_poll =
        contender.queue == EV_QUEUE_IMMEDIATE && is_in_poll_phase(recording, task);
    for (int32_t move = now; move > task && contender.due_us < 0;) {
        move = last_move(recording, task, move);
        contender.due_us = at(recording, move)->amount;
    }
    return contender;
}

static const char *rule_for(const EvRecording *recording, EvHost host, Link winner, Link loser)
{
    const EvMoment *began = at(recording, winner.began);
    if (began->thread != at(recording, loser.began)->thread)
        return "Each thread has a loop of its own, and only their clocks order the two.";
    if (loser.began < winner.began)
        return at(recording, winner.began)->queue == EV_QUEUE_LISTENER
                   ? "Dispatching an event from code calls its listeners at once, with the caller "
                     "still on the stack."
                   : NULL;
    bool is_hook = at(recording, loser.began)->within == EV_NO_MOMENT &&
                   at(recording, loser.began)->task == EV_NO_MOMENT;
    if (is_hook && ev_host_is_node(host) && began->queue != EV_QUEUE_LISTENER)
        return "Node calls a process listener only when the work before it is done.";
    return ev_rule_between(host, contender(recording, winner, winner.began),
                           contender(recording, loser, winner.began), began->time_us);
}

static void add_rule(EvBuffer *out, EvNames *said, const char *rule)
{
    size_t count = said->list.count;
    if (rule != NULL && count < MOST_RULES && ev_names_add(said, ev_str(rule)) == count)
        ev_appendf(out, "%s\n", rule);
}

void ev_say_rules(EvBuffer *out, const EvRecording *recording, EvHost host, int32_t first,
                  int32_t second)
{
    Chain ahead = chain_of(recording, first), behind = chain_of(recording, second);
    EvNames said = {0};
    /* The second line's callback that had yet to do its part when the first was printed. */
    size_t next = behind.count;
    while (next > 1 && behind.items[next - 1].deed < first)
        next--;
    if (ahead.count > 0 && next > 0) {
        Link loser = behind.items[next - 1];
        bool is_nested = at(recording, loser.began)->task == EV_NO_MOMENT;
        int32_t waits_from = is_nested ? callback_around(recording, loser.began) : loser.trigger;
        if (loser.began == ahead.items[0].began)
            add_rule(out, &said,
                     next == 1 ? "One callback prints both, and a callback runs to its end with "
                                 "nothing in between."
                               : "The callback that prints the first goes on to cause the second.");
        for (size_t i = ahead.count; i-- > 0;) {
            bool is_rival =
                ahead.items[i].began > waits_from && ahead.items[i].began != loser.began;
            if (is_rival && (!is_nested || i == 0 ||
                             at(recording, ahead.items[i].began)->queue != EV_QUEUE_LISTENER))
                add_rule(out, &said, rule_for(recording, host, ahead.items[i], loser));
        }
    }
    if (said.list.count == 0)
        add_rule(out, &said,
                 "Running code is never interrupted: what it queues waits until it has ended.");
    ev_names_free(&said);
    free(ahead.items);
    free(behind.items);
}

typedef struct {
    EV_VEC(int32_t) microtasks; /* Oldest first. */
    int32_t start;              /* The callback that queued the first. */
    bool is_plain;              /* None is more than a callback that was given to a call. */
} Ticks;

/* The microtasks that lead to a line, with nothing else between them. */
static Ticks ticks_before(const EvRecording *recording, int32_t logged)
{
    Chain chain = chain_of(recording, logged);
    size_t count = 0;
    while (count < chain.count &&
           at(recording, chain.items[count].began)->queue == EV_QUEUE_MICROTASK)
        count++;
    Ticks ticks = {.start = count < chain.count ? chain.items[count].began : EV_NO_MOMENT,
                   .is_plain = true};
    while (count-- > 0) {
        EvOrigin origin = at(recording, chain.items[count].began)->origin;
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
                   callback_around(recording, first) != callback_around(recording, second) &&
                   ahead <= behind;
    if (is_race)
        ev_appendf(out, "A tick is one trip through the microtask queue. %s\n",
                   ahead < behind
                       ? "The line that needs fewer comes first."
                       : "Both need as many, so the one that set out first stays ahead.");
    for (size_t i = 0; i < 2; i++) {
        if (is_race) {
            ev_say_line(out, ev_recording_string(recording, at(recording, lines[i])->text));
            ev_appendf(out, " takes ");
            ev_say_ticks(out, recording, sources, ticks[i].microtasks.items,
                         ticks[i].microtasks.count);
        }
        free(ticks[i].microtasks.items);
    }
}
