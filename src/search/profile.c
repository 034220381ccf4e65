#include "search/profile.h"

#include "host/run.h"

typedef struct {
    EvChooser chooser;
    EvTracer tracer;
    EvProfile profile;
} Profiler;

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    (void)sim;
    ((Profiler *)chooser)->profile.choices[choice->kind] += choice->least < choice->most;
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
    return profiler.profile;
}
