#include "search/sampler.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    STACK_SIZE = 16 * 1024 * 1024,
    /* Most failures show sooner than a thread could load the program. */
    RUNS_BEFORE_THREADS = 200,
    RUNS_BETWEEN_REPORTS = 500
};

typedef struct {
    const EvSampler *sampler;
    _Atomic uint64_t next;
    _Atomic uint64_t end; /* The first that is news, as far as is known. */
} Sieve;

EvSampler *ev_sampler_new(const EvSearchSettings *settings, EvGoal *goal)
{
    EvSampler *sampler = ev_alloc(sizeof *sampler);
    *sampler =
        (EvSampler){.settings = settings,
                    .goal = goal,
                    .sim = ev_sim_new(&settings->run),
                    .sample = {.profile = &sampler->profile, .seed = settings->sampling.seed},
                    .has_threads = settings->sampling.jobs > 1 && goal->is_news != NULL};
    sampler->profile = ev_profile(sampler->sim);
    sampler->sim->watcher = &goal->watcher;
    return sampler;
}

void ev_sampler_free(EvSampler *sampler)
{
    ev_sim_free(sampler->sim);
    ev_sample_free(&sampler->sample);
    free(sampler);
}

static bool is_news(const EvSampler *sampler, EvSim *sim)
{
    for (EvTook what = 0; what < EV_TOOK_KINDS; what++) {
        if (sim->givens[what].is_taken && !sampler->sim->givens[what].is_taken)
            return true;
    }
    return sim->result.end == EV_END_LIMIT ||
           sim->world->sources.files.count > sampler->sim->world->sources.files.count ||
           (sim->result.end != EV_END_ABANDONED && sampler->goal->is_news(sampler->goal, sim));
}

static void end_at(Sieve *sieve, uint64_t number)
{
    uint64_t end = sieve->end;
    while (number < end && !atomic_compare_exchange_weak(&sieve->end, &end, number)) {
    }
}

static void *sift(void *context)
{
    Sieve *sieve = context;
    const EvSampler *sampler = sieve->sampler;
    const EvSearchSettings *settings = sampler->settings;
    EvSettings own = settings->run;
    own.world = settings->sampling.copy_world(settings->sampling.context, own.world);
    if (own.world == NULL)
        return NULL;
    EvSim *sim = ev_sim_new(&own);
    sim->watcher = &sampler->goal->watcher;
    EvSample sample = {.profile = &sampler->profile, .seed = settings->sampling.seed};
    for (uint64_t number; (number = sieve->next++) < sieve->end;) {
        ev_sample_run(&sample, sim, number);
        if (is_news(sampler, sim) || ev_reason_to_stop(&own) != NULL)
            end_at(sieve, number);
        if (number % RUNS_BETWEEN_REPORTS == 0)
            ev_show_progress(settings, 0, number);
    }
    ev_sample_free(&sample);
    ev_sim_free(sim);
    if (own.world != settings->run.world)
        settings->sampling.free_world(own.world);
    return NULL;
}

/* The number of the next sample that is news, or `last`. With no thread to be had, the very next.
 */
static uint64_t find_news(EvSampler *sampler, uint64_t last)
{
    Sieve sieve = {sampler, sampler->runs, last};
    size_t wanted = (size_t)sampler->settings->sampling.jobs, count = 0;
    pthread_t *threads = ev_alloc(wanted * sizeof *threads);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (count < wanted && pthread_create(&threads[count], &attributes, sift, &sieve) == 0)
        count++;
    while (count > 0)
        pthread_join(threads[--count], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
    sampler->has_threads = sieve.next > sampler->runs;
    return sampler->has_threads ? sieve.end : sampler->runs;
}

void ev_sampler_next(EvSampler *sampler, uint64_t most)
{
    if (sampler->has_threads && sampler->runs >= RUNS_BEFORE_THREADS &&
        most - sampler->runs >= RUNS_BEFORE_THREADS)
        sampler->runs = find_news(sampler, most - 1);
    ev_sample_run(&sampler->sample, sampler->sim, sampler->runs++);
}
