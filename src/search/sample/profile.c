#include "search/sample/profile.h"

#include "host/run.h"
#include "search/sample/requests.h"

typedef struct {
    EvChooser chooser;
    EvTracer tracer;
    EvProfile profile;
    EvRequests requests;
} Profiler;

static void note_reading(EvProfile *profile, int64_t ms)
{
    if (profile->reading_count > 0 && profile->readings[profile->reading_count - 1] == ms)
        return;
    profile->reading_count += profile->reading_count < EV_PROFILED_READINGS;
    profile->readings[profile->reading_count - 1] = ms;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Profiler *profiler = (Profiler *)chooser;
    EvProfile *profile = &profiler->profile;
    if (choice->kind == EV_CHOICE_FAULT && profile->choices[EV_CHOICE_FAULT] == 0)
        profile->faults_follow =
            profiler->requests.pending.count > 0 &&
            EV_LAST(profiler->requests.pending).site.span.start == choice->site.span.start;
    profile->choices[choice->kind] += choice->least < choice->most;
    if (choice->kind == EV_CHOICE_SKEW)
        note_reading(profile, ev_sim_time_us(sim) / 1000);
    if (choice->kind == EV_CHOICE_ARRIVAL && choice->least < choice->most)
        ev_requests_add(&profiler->requests, sim, choice, choice->usual, 0);
    else if (choice->options != NULL)
        ev_requests_serve(&profiler->requests, choice, choice->usual);
    if (profiler->requests.pending.count > profile->most_in_flight)
        profile->most_in_flight = profiler->requests.pending.count;
    return choice->usual;
}

static void note_delay(EvProfile *profile, int64_t delay)
{
    for (size_t i = 0; i < profile->delay_count; i++) {
        if (profile->delays[i] == delay)
            return;
    }
    if (profile->delay_count < EV_PROFILED_DELAYS)
        profile->delays[profile->delay_count++] = delay;
}

static void record(EvTracer *tracer, const EvRecord *record)
{
    EvProfile *profile = &((Profiler *)((char *)tracer - offsetof(Profiler, tracer)))->profile;
    profile->length = ev_max(profile->length, record->time_us / 1000);
    profile->horizon = ev_max(profile->horizon, ev_max(profile->length, record->due_us / 1000));
    profile->has_immediates |=
        record->queue == EV_QUEUE_IMMEDIATE || record->queue == EV_QUEUE_MESSAGE;
    if (record->due_us > record->time_us && record->queue != EV_QUEUE_REQUEST)
        note_delay(profile, (record->due_us - record->time_us) / 1000);
}

EvProfile ev_profile(EvSim *sim)
{
    Profiler profiler = {.chooser = {answer}, .tracer = {record}};
    sim->chooser = &profiler.chooser;
    sim->tracer = &profiler.tracer;
    ev_run(sim);
    sim->chooser = NULL;
    sim->tracer = NULL;
    profiler.profile.steps = sim->counters.steps;
    free(profiler.requests.pending.items);
    return profiler.profile;
}

bool ev_seems_larger(const EvProfile *profile, double states)
{
    uint64_t chains = profile->most_in_flight;
    for (uint64_t i = 0; i < chains && states >= 1; i++)
        states /= 1 + (double)profile->choices[EV_CHOICE_ARRIVAL] / (double)chains;
    return states < 1;
}
