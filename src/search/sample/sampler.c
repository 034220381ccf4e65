#include "search/sample/sampler.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    STACK_SIZE = 16 * 1024 * 1024,
    REPORTS_A_SECOND = 5
};

typedef struct {
    const EvSampler *sampler;
    _Atomic uint64_t next;
    _Atomic uint64_t end; /* The first that is news, as far as is known. */
} Sieve;

static EvSample new_sample(const EvSampler *sampler, const EvSearchSettings *settings)
{
    return (EvSample){
        .profile = &sampler->profile, .seed = settings->sampling.seed, .widest_edge = EV_EDGE_YEAR};
}

EvSampler *ev_sampler_new(const EvSearchSettings *settings, EvGoal *goal)
{
    double began = ev_wall_seconds();
    EvSampler *sampler = ev_alloc(sizeof *sampler);
    *sampler = (EvSampler){.settings = settings,
                           .goal = goal,
                           .sim = ev_sim_new(&settings->run),
                           .sample = new_sample(sampler, settings),
                           .has_threads = settings->sampling.jobs > 1 && goal->is_news != NULL};
    sampler->profile = ev_profile(sampler->sim);
    sampler->seconds_to_start = ev_wall_seconds() - began;
    sampler->sim->watcher = &goal->watcher;
    return sampler;
}

void ev_sampler_free(EvSampler *sampler)
{
    ev_sim_free(sampler->sim);
    ev_sample_free(&sampler->sample);
    free(sampler);
}

static bool has_file(const EvSources *sources, const char *path)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        if (strcmp(sources->files.items[i]->path, path) == 0)
            return true;
    }
    return false;
}

/* Whether it has loaded a file that the search has not. The first `*seen` are known not to be. */
static bool has_new_file(const EvSampler *sampler, const EvSources *sources, size_t *seen)
{
    for (; *seen < sources->files.count; ++*seen) {
        if (!has_file(&sampler->sim->world->sources, sources->files.items[*seen]->path))
            return true;
    }
    return false;
}

static bool is_news_to_goal(const EvSampler *sampler, EvSim *sim)
{
    return sim->result.end == EV_END_LIMIT ||
           (sim->result.end != EV_END_ABANDONED && sampler->goal->is_news(sampler->goal, sim));
}

static bool is_news(const EvSampler *sampler, EvSim *sim)
{
    for (EvTook what = 0; what < EV_TOOK_KINDS; what++) {
        if (sim->givens[what].is_taken && !sampler->sim->givens[what].is_taken)
            return true;
    }
    return is_news_to_goal(sampler, sim);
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
    EvSample sample = new_sample(sampler, settings);
    size_t files_seen = 0;
    double reported = ev_wall_seconds();
    for (uint64_t number; (number = sieve->next++) < sieve->end;) {
        ev_sample_run(&sample, sim, number);
        if (is_news(sampler, sim) || has_new_file(sampler, &own.world->sources, &files_seen) ||
            ev_reason_to_stop(&own) != NULL)
            end_at(sieve, number);
        if (settings->progress != NULL && (ev_wall_seconds() - reported) * REPORTS_A_SECOND > 1) {
            reported = ev_wall_seconds();
            ev_show_progress(settings, 0, number);
        }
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

/* A thread must load the program for itself, and most failures show sooner than that. Real time
 * may decide this, since the samples are the same either way. */
static bool are_threads_worthwhile(const EvSampler *sampler, uint64_t runs_left)
{
    double cost = sampler->seconds_to_start + 0.001;
    return sampler->has_threads && runs_left > 2 && sampler->own_seconds > cost &&
           sampler->own_seconds * (double)runs_left > 4 * cost * (double)sampler->own_runs;
}

/* Makes the last sample again from another date, and returns whether it is news. */
static bool is_news_from(EvSampler *sampler, int64_t date_start)
{
    EvSample *sample = &sampler->sample;
    sample->date_start = date_start;
    sample->has_fixed_date = true;
    ev_sample_run(sample, sampler->sim, sample->number);
    sample->has_fixed_date = false;
    return is_news_to_goal(sampler, sampler->sim);
}

/* What a test set up earlier has the real date, so a run can fail just by being far from that, as
 * no real run could. If one as far away that meets no edge fails too, such edges are left alone. */
static void check_date(EvSampler *sampler)
{
    int64_t start = sampler->sample.date_start;
    if (start == 0 || !is_news_to_goal(sampler, sampler->sim) || is_news_from(sampler, 0))
        return;
    bool is_too_far = is_news_from(sampler, ev_date_start_as_far(start));
    is_news_from(sampler, is_too_far ? 0 : start);
    if (is_too_far)
        sampler->sample.widest_edge = ev_date_edge(start) - 1;
}

void ev_sampler_next(EvSampler *sampler, uint64_t most)
{
    if (are_threads_worthwhile(sampler, most - sampler->runs))
        sampler->runs = find_news(sampler, most - 1);
    double began = ev_wall_seconds();
    ev_sample_run(&sampler->sample, sampler->sim, sampler->runs++);
    if (sampler->sim->world->date_is_real)
        check_date(sampler);
    sampler->own_seconds += ev_wall_seconds() - began;
    sampler->own_runs++;
}
