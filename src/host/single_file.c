/* Shows, in one run, that a program has only one order.
 *
 * Jitter gives n timers that were set together some n * n states, though none can pass another.
 * Both hosts promise that much: a timer never passes an older one with the same delay, nor in a
 * browser one with a shorter delay. If every task of a run is a timer that was set behind all those
 * then waiting, and the program neither reads the time nor chooses, then any other run makes the
 * same calls in the same order. Only their times differ. */
#include "host/node_loop.h"
#include "host/run.h"

typedef struct {
    EvTracer tracer;
    EvChooser chooser;
    EvWatcher watcher;
    EvSim *sim;
    bool is_out_of_line;
    uint64_t waiting;   /* Timers. */
    int64_t last_delay; /* Of the newest of them. */
    /* The task in hand has read the clock. No reading gains here, so it could gain all the jitter.
     */
    bool could_stall;
    int64_t longest_us;
    EvSite longest;
} Usher;

#define USHER(member) ((Usher *)((char *)(member)-offsetof(Usher, member)))

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Usher *usher = USHER(chooser);
    bool is_stall = choice->kind == EV_CHOICE_STALL;
    if (usher->is_out_of_line ||
        (!is_stall && choice->least < choice->most && !ev_choice_has(choice->kind, EV_IS_SAMPLED)))
        ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
    usher->could_stall |= is_stall && !ev_is_never(sim->loop->held_since);
    return is_stall ? 0 : choice->usual;
}

static bool is_timer(EvQueue queue)
{
    return queue == EV_QUEUE_TIMER_WAIT || queue == EV_QUEUE_TIMER;
}

static bool joins_the_end(Usher *usher, const EvRecord *record)
{
    int64_t delay = record->due_us < 0 ? 0 : record->due_us / 1000 - record->time_us / 1000;
    bool is_behind = usher->waiting == 0 || delay == usher->last_delay ||
                     (delay > usher->last_delay && !ev_is_node(usher->sim->loop));
    usher->waiting++;
    usher->last_delay = delay;
    return is_behind && record->origin != EV_FROM_INTERVAL;
}

/* Whether an unreferenced timer runs at all depends on when the others do, and so does the place of
 * the ticks that follow a throw. */
static bool fits(Usher *usher, const EvRecord *record)
{
    const EvLoop *loop = usher->sim->loop;
    switch (record->kind) {
    case EV_RECORD_QUEUED:
        if (is_timer(record->queue))
            return joins_the_end(usher, record);
        return record->thread == 0 &&
               (record->queue == EV_QUEUE_SCRIPT || record->queue == EV_QUEUE_PROMISE ||
                ev_queues[record->queue].is_micro);
    case EV_RECORD_MOVED:
        return record->queue != EV_QUEUE_TIMER_WAIT;
    case EV_RECORD_CANCELLED:
        usher->waiting -= is_timer(record->queue);
        return true;
    case EV_RECORD_BEGAN:
        usher->waiting -= is_timer(record->queue);
        return !is_timer(record->queue) ||
               (!loop->running->is_unreferenced && !loop->running->repeats);
    case EV_RECORD_PHASE:
        return ev_node(loop)->referenced_timers == usher->waiting;
    default:
        return record->kind != EV_RECORD_THREW;
    }
}

static void record(EvTracer *tracer, const EvRecord *record)
{
    Usher *usher = USHER(tracer);
    usher->is_out_of_line = usher->is_out_of_line || !fits(usher, record);
}

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    (void)watcher, (void)sim, (void)line;
}

static void held(EvWatcher *watcher, EvSim *sim, EvTime began, int64_t began_us, EvSite site)
{
    Usher *usher = USHER(watcher);
    int64_t ms = ev_most_between(sim, sim->clock->now, began);
    int64_t us = (ms + (usher->could_stall ? sim->settings.jitter : 0)) * 1000 +
                 sim->clock->remainder_us - began_us;
    usher->could_stall = false;
    if (us > usher->longest_us) {
        usher->longest_us = us;
        usher->longest = site;
    }
}

bool ev_runs_in_single_file(EvSim *sim)
{
    if (sim->world->until != EV_FOREVER || sim->guest->traits.has_threads)
        return false;
    Usher usher = {.tracer = {record},
                   .chooser = {answer},
                   .watcher = {.logged = logged, .held = held},
                   .sim = sim,
                   .longest_us = -1};
    EvWatcher *watcher = sim->watcher;
    EvChooser *chooser = sim->chooser;
    sim->tracer = &usher.tracer;
    sim->is_traced_live = true;
    sim->chooser = &usher.chooser;
    sim->watcher = &usher.watcher;
    EvEnd end = ev_run(sim)->end;
    sim->tracer = NULL;
    sim->is_traced_live = false;
    sim->chooser = chooser;
    sim->watcher = watcher;
    if (end != EV_END_FINISHED || usher.is_out_of_line || usher.waiting > 0 ||
        sim->givens[EV_TOOK_TIME].is_taken || sim->givens[EV_TOOK_DATE].is_taken)
        return false;
    if (watcher->held != NULL)
        watcher->held(watcher, sim, sim->clock->now, sim->clock->remainder_us - usher.longest_us,
                      usher.longest);
    return true;
}
