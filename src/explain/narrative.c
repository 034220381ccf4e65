#include "explain/narrative.h"

#include "sim/clock.h"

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

/* A stall in the loop itself has no line of its own, so it takes that of the next callback. */
static void record(EvTracer *tracer, const EvRecord *record)
{
    EvNarrative *narrative = (EvNarrative *)((char *)tracer - offsetof(EvNarrative, tracer));
    if (narrative->tells_order)
        ev_overtakings_note(&narrative->overtakings, record, narrative->departures.count);
    if (record->kind == EV_RECORD_CHOSE) {
        EV_PUSH(narrative->departures, ev_str_copy(&narrative->arena, record->text));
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
    free(narrative->shown.items);
    free(narrative);
}

void ev_narrative_take(EvNarrative *narrative, const EvSchedule *schedule)
{
    EvSim *sim = narrative->sim;
    ev_arena_free(&narrative->arena);
    narrative->lines.count = narrative->line_times_us.count = 0;
    narrative->departures.count = narrative->shown.count = 0;
    narrative->longest_task.us = -1;
    narrative->wants_place = false;
    sim->settings.jitter =
        schedule != NULL && schedule->jitter >= 0 ? schedule->jitter : sim->world->jitter;
    sim->watcher = &narrative->watcher;
    sim->tracer = &narrative->tracer;
    ev_run_schedule(sim, schedule);
    sim->tracer = NULL;
    ev_overtakings_tell(&narrative->overtakings, &sim->world->sources, &narrative->arena,
                        narrative->departures.items);
}

size_t ev_narrative_find(const EvNarrative *narrative, EvStr line)
{
    size_t index = 0;
    while (index < narrative->lines.count && !ev_str_equal(narrative->lines.items[index], line))
        index++;
    return index;
}
