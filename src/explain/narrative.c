#include "explain/narrative.h"

#include <inttypes.h>

#include "sim/clock.h"

enum {
    MOST_SWAPS = 3
};

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    EvNarrative *narrative = (EvNarrative *)watcher;
    EV_PUSH(narrative->lines, ev_str_copy(&narrative->arena, line));
    EV_PUSH(narrative->line_times_us, ev_sim_time_us(sim));
}

static void painted(EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text)
{
    (void)sim;
    EvNarrative *narrative = (EvNarrative *)watcher;
    EV_PUSH(narrative->shown, (EvShown){element, ev_str_copy(&narrative->arena, text)});
}

static void held(EvWatcher *watcher, EvSim *sim, EvTime began, int64_t began_us, EvSite site)
{
    ev_worst_note(&((EvNarrative *)watcher)->longest_task, sim, began, began_us, site);
}

static void place_departure(EvNarrative *narrative, EvSpan span)
{
    EvBuffer text = {0};
    ev_append(&text, EV_LAST(narrative->departures));
    ev_appendf(&text, ", ahead of ");
    ev_append_line(&text, &narrative->sim->world->sources, span);
    EV_LAST(narrative->departures) = ev_str_copy(&narrative->arena, ev_buffer_str(&text));
    free(text.items);
}

/* Returns whether the stall is only counted. */
static bool count_stall(EvNarrative *narrative, const EvRecord *stall)
{
    if (narrative->first_stall == 0) {
        narrative->first_stall = narrative->departures.count + 1;
        return false;
    }
    narrative->later_stalls++;
    narrative->later_stalls_ms += stall->answer;
    return true;
}

/* A stall in the loop itself has no line of its own, so it takes that of the next callback. */
static void record(EvTracer *tracer, const EvRecord *record)
{
    EvNarrative *narrative = (EvNarrative *)((char *)tracer - offsetof(EvNarrative, tracer));
    if (narrative->tells_order)
        ev_overtakings_note(&narrative->overtakings, record, narrative->departures.count);
    if (record->kind == EV_RECORD_CHOSE) {
        EvChoiceKind kind = record->choice;
        narrative->has_shifted |= kind == EV_CHOICE_STALL || kind == EV_CHOICE_RANDOM ||
                                  kind == EV_CHOICE_DELAY || kind == EV_CHOICE_WORK;
        if (narrative->tells_order && kind == EV_CHOICE_STALL && record->answer > 0 &&
            count_stall(narrative, record))
            return;
        EV_PUSH(narrative->departures, ev_str_copy(&narrative->arena, record->text));
        EV_PUSH(narrative->subjects, record->id);
        narrative->wants_place =
            record->span.start == 0 && record->choice == EV_CHOICE_STALL && record->answer > 0;
    } else if (record->kind == EV_RECORD_BEGAN && narrative->wants_place &&
               record->span.start != 0) {
        place_departure(narrative, record->span);
        narrative->wants_place = false;
    }
}

EvNarrative *ev_narrative_new(const EvSettings *settings)
{
    EvNarrative *narrative = ev_alloc(sizeof *narrative);
    narrative->watcher = (EvWatcher){.logged = logged, .painted = painted, .held = held};
    narrative->tracer.record = record;
    EvSettings unhurried = ev_unhurried(*settings);
    narrative->sim = ev_sim_new(&unhurried);
    return narrative;
}

void ev_narrative_free(EvNarrative *narrative)
{
    ev_sim_free(narrative->sim);
    ev_arena_free(&narrative->arena);
    free(narrative->lines.items);
    free(narrative->line_times_us.items);
    free(narrative->departures.items);
    free(narrative->subjects.items);
    free(narrative->shown.items);
    free(narrative);
}

static void tell_later_stalls(EvNarrative *narrative)
{
    EvStr *first = &narrative->departures.items[narrative->first_stall - 1];
    EvBuffer text = {0};
    ev_append(&text, *first);
    ev_appendf(&text, ", and %" PRId64 " ms more in %zu later stall%s", narrative->later_stalls_ms,
               narrative->later_stalls, narrative->later_stalls > 1 ? "s" : "");
    *first = ev_str_copy(&narrative->arena, ev_buffer_str(&text));
    free(text.items);
}

typedef struct {
    EvTracer tracer;
    EvOvertakings order;
} UsualRun;

static void record_usual(EvTracer *tracer, const EvRecord *record)
{
    ev_overtakings_note(&((UsualRun *)tracer)->order, record, 0);
}

#define PUT_FIRST(vec, item)                                                                       \
    do {                                                                                           \
        EV_PUSH(vec, item);                                                                        \
        memmove((vec).items + 1, (vec).items, ((vec).count - 1) * sizeof *(vec).items);            \
        (vec).items[0] = (item);                                                                   \
    } while (0)

/* They go before the departures, which say how they came about. */
static void tell_swaps(EvNarrative *narrative)
{
    UsualRun usual = {.tracer = {record_usual}};
    EvSim *sim = ev_sim_new(&narrative->sim->settings);
    sim->tracer = &usual.tracer;
    ev_run_schedule(sim, NULL);
    EvStr swaps[MOST_SWAPS];
    uint64_t tasks[MOST_SWAPS];
    size_t count =
        ev_overtakings_compare(&narrative->overtakings, &usual.order, &sim->world->sources,
                               &narrative->arena, swaps, tasks, MOST_SWAPS);
    while (count-- > 0) {
        PUT_FIRST(narrative->departures, swaps[count]);
        PUT_FIRST(narrative->subjects, tasks[count]);
    }
    ev_sim_free(sim);
    ev_overtakings_clear(&usual.order);
}

static void tell_order(EvNarrative *narrative)
{
    if (narrative->later_stalls > 0)
        tell_later_stalls(narrative);
    if (!ev_overtakings_tell(&narrative->overtakings, &narrative->sim->world->sources,
                             &narrative->arena, narrative->departures.items) &&
        narrative->has_shifted)
        tell_swaps(narrative);
    ev_overtakings_clear(&narrative->overtakings);
}

void ev_narrative_take(EvNarrative *narrative, const EvSchedule *schedule)
{
    EvSim *sim = narrative->sim;
    ev_arena_free(&narrative->arena);
    narrative->lines.count = narrative->line_times_us.count = 0;
    narrative->departures.count = narrative->subjects.count = narrative->shown.count = 0;
    narrative->longest_task.us = -1;
    narrative->wants_place = narrative->has_shifted = false;
    narrative->first_stall = narrative->later_stalls = 0;
    narrative->later_stalls_ms = 0;
    sim->settings.jitter =
        schedule != NULL && schedule->jitter >= 0 ? schedule->jitter : sim->world->jitter;
    sim->watcher = &narrative->watcher;
    sim->tracer = &narrative->tracer;
    sim->skips_microtasks = true;
    ev_run_schedule(sim, schedule);
    sim->skips_microtasks = false;
    sim->tracer = NULL;
    if (narrative->tells_order)
        tell_order(narrative);
}

size_t ev_narrative_find(const EvNarrative *narrative, EvStr line)
{
    size_t index = 0;
    while (index < narrative->lines.count && !ev_str_equal(narrative->lines.items[index], line))
        index++;
    return index;
}
