/* Holds some requests for one and the same millisecond, so that they share a poll phase, in any
 * order. The others take their usual time. Strategies that think only of order keep requests apart,
 * and so never put one between a callback and its immediate.
 *
 * Some runs put their batches right beside a timer. Some let a request miss its batch by a
 * millisecond, which a stall can make up a turn or two of the loop later. */
#include "host/run.h"
#include "search/sample/sample.h"

/* The strategy's points. */
enum {
    DUE,   /* Of the latest batch. */
    ODDS,  /* One request in so many is held. */
    OFFSET /* From a timer, plus 1. */
};

static bool is_beside_timers(const EvSample *sample)
{
    const EvProfile *profile = sample->profile;
    return profile->delay_count > 0 && sample->turn % 4 >= (profile->has_immediates ? 2 : 1);
}

static void begin(EvSample *sample)
{
    static const uint64_t odds[] = {2, 1, 3, 2, 4, 1, 6};
    uint64_t mix = sample->turn + sample->seed;
    sample->points[ODDS] = odds[mix % EV_COUNT(odds)];
    sample->points[OFFSET] = mix % 3;
    sample->odds[EV_CHOICE_STALL] = 0;
    if (!is_beside_timers(sample) && ev_draw(sample, 4) != 0)
        sample->reach = 2 * sample->profile->length + 2;
}

/* A timeout is often set just after the request that it is for, and is then not there to see. So
 * some runs go by the delays that the usual run's timers had. */
static bool goes_by_delays(const EvSample *sample)
{
    return is_beside_timers(sample) && sample->turn % 5 >= 3;
}

static int64_t timer_to_meet(EvSample *sample, const EvChoice *arrival)
{
    const EvProfile *profile = sample->profile;
    int64_t next = ev_run_next_timer(sample->sim);
    if (next >= arrival->from && !goes_by_delays(sample))
        return next;
    return arrival->from + profile->delays[sample->turn / 5 % profile->delay_count];
}

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    *rank = ev_draw(sample, EV_RANKS);
    if (ev_draw(sample, sample->points[ODDS]) != 0)
        return arrival->usual;
    int64_t wait = (int64_t)sample->points[DUE] - arrival->from;
    if (wait > 0)
        return wait + (sample->turn % 2 == 1 && ev_draw(sample, 2) == 0);
    /* The answer to a call that has just taken effect stays with its batch. */
    if (wait == 0 && sample->is_heir && arrival->usual == 0 && !arrival->has_allowance)
        return 0;
    wait = is_beside_timers(sample) ? timer_to_meet(sample, arrival) - arrival->from +
                                          (int64_t)sample->points[OFFSET] - 1
                                    : arrival->usual + sample->reach;
    wait = ev_clamp(wait, arrival->least, arrival->most);
    sample->points[DUE] = (uint64_t)(arrival->from + wait);
    return wait;
}

const EvStrategy ev_batches = {.begin = begin, .place = place, .stalls_to_meet = true};
