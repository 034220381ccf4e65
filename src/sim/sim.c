#include "sim/sim.h"

#include <time.h>

#include "sim/clock.h"

enum {
    STEPS_BETWEEN_CHECKS = 4096
};

static void on_heap_full(EvHeap *heap)
{
    EvSim *sim = (EvSim *)heap;
    ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0},
                "the run needs more than %zu MiB of memory (--max-memory)", heap->max_bytes >> 20);
}

EvSim *ev_sim_new(const EvSettings *settings)
{
    EvSim *sim = ev_alloc(sizeof *sim);
    sim->settings = *settings;
    sim->world = settings->world;
    ev_heap_init(&sim->heap, settings->max_memory, on_heap_full);
    sim->guest = settings->open_guest(sim);
    return sim;
}

void ev_sim_free(EvSim *sim)
{
    sim->guest->type->close(sim->guest);
    ev_heap_free(&sim->heap);
    free(sim->zone.bounds);
    free(sim->causes.items);
    ev_names_free(&sim->urls);
    free(sim->url_counts.items);
    ev_numbering_free(&sim->numbering);
    free(sim->options.items);
    free(sim->scratch.items);
    free(sim->result.detail.items);
    free(sim);
}

void ev_sim_reset(EvSim *sim, bool is_search)
{
    ev_heap_reset(&sim->heap, 0);
    EvRoot *root = ev_heap_new(&sim->heap, EV_SHAPE(EvRoot, EV_CELL_OTHER, offsetof(EvRoot, origin),
                                                    offsetof(EvRoot, exit_code), sizeof(EvRoot)));
    sim->heap.root = root;
    sim->zone.count = 0;
    root->origin = is_search ? ev_zone_add(&sim->zone, EV_NEVER, EV_NEVER) : ev_time(1, 0);
    if (sim->world->until != EV_FOREVER)
        root->until = ev_after(root->origin, sim->world->until);
    sim->counters = (EvCounters){0};
    ev_sim_plan_check(sim);
    sim->causes.count = 0;
    sim->ending = (EvSite){0};
    if (sim->numbering.counts.count > 0)
        ev_numbering_free(&sim->numbering);
    for (size_t i = 0; i < sim->url_counts.count; i++)
        sim->url_counts.items[i] = 0;
    sim->has_met_anytime = false;
    sim->loop = NULL;
    sim->clock = NULL;
    sim->thread = 0;
}

static void set_result(EvSim *sim, EvEnd end, EvSpan span, const char *format, va_list args)
{
    EvResult *result = &sim->result;
    *result = (EvResult){.end = end, .span = span, .detail = result->detail};
    result->detail.count = 0;
    ev_vappendf(&result->detail, format, args);
}

void ev_sim_halt(EvSim *sim, EvEnd end, EvSpan span, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_result(sim, end, span, format, args);
    va_end(args);
    ev_sim_stop_thread(sim, EV_STOP_RUN);
}

void ev_sim_refuse(EvSim *sim, EvSpan span, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_result(sim, EV_END_LIMIT, span, format, args);
    va_end(args);
    sim->result.is_bad_input = true;
    ev_sim_stop_thread(sim, EV_STOP_RUN);
}

void ev_sim_stop_thread(EvSim *sim, EvStop why)
{
    if (sim->guest->type->unwind != NULL)
        sim->guest->type->unwind(sim->guest);
    ev_escape(sim->escape, (int)why);
}

double ev_wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

const char *ev_reason_to_stop(const EvSettings *settings)
{
    if (settings->is_interrupted != NULL && settings->is_interrupted())
        return "it was interrupted";
    if (settings->deadline != 0 && ev_wall_seconds() > settings->deadline)
        return "the time allowed by --timeout ran out";
    return NULL;
}

/* The step at which the loop counts as starved. */
static uint64_t starving_step(const EvSim *sim)
{
    uint64_t most = sim->settings.max_steps;
    return most != 0 ? sim->counters.steps_at_turn + most + 1 : UINT64_MAX;
}

void ev_sim_plan_check(EvSim *sim)
{
    uint64_t routine = sim->counters.steps + STEPS_BETWEEN_CHECKS;
    sim->next_check = routine < starving_step(sim) ? routine : starving_step(sim);
}

void ev_sim_check_limits(EvSim *sim, EvSpan span)
{
    if (sim->counters.steps >= starving_step(sim))
        ev_sim_halt(sim, EV_END_STARVED, span, "%s", "");
    const char *reason = ev_reason_to_stop(&sim->settings);
    if (reason != NULL)
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0}, "%s", reason);
    ev_sim_plan_check(sim);
}

int64_t ev_sim_time_us(const EvSim *sim)
{
    return sim->clock != NULL ? ev_time_offset(sim->clock->now) * 1000 + sim->clock->remainder_us
                              : 0;
}

uint64_t ev_emit(EvSim *sim, EvRecord record)
{
    record.id = ++sim->counters.ids;
    record.time_us = ev_sim_time_us(sim);
    record.actor = sim->thread;
    if (record.cause == 0 && sim->causes.count > 0)
        record.cause = EV_LAST(sim->causes);
    if (record.kind == EV_RECORD_QUEUED)
        record.task = record.id;
    if (record.kind > EV_RECORD_CANCELLED)
        record.thread = sim->thread;
    if (record.kind > EV_RECORD_MOVED)
        record.due_us = -1;
    record.name.bytes = record.name.bytes != NULL ? record.name.bytes : "";
    record.text.bytes = record.text.bytes != NULL ? record.text.bytes : "";
    ev_numbering_see(&sim->numbering, &sim->world->sources, &record);
    sim->tracer->record(sim->tracer, &record);
    return record.id;
}

void ev_trace_began(EvSim *sim, uint64_t task, EvQueue queue, EvSite callback)
{
    uint64_t id = ev_emit(sim, (EvRecord){.kind = EV_RECORD_BEGAN,
                                          .cause = task,
                                          .task = task,
                                          .queue = queue,
                                          .name = ev_str(callback.name),
                                          .span = callback.span,
                                          .origin = callback.origin});
    EV_PUSH(sim->causes, id);
}

void ev_trace_ended_at(EvSim *sim, EvSite stop)
{
    ev_emit(sim, (EvRecord){.kind = EV_RECORD_ENDED, .span = stop.span, .origin = stop.origin});
    sim->causes.count--;
}

void ev_trace_ended(EvSim *sim)
{
    ev_trace_ended_at(sim, (EvSite){0});
}
