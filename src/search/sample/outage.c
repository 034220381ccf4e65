/* Fails one request, each in turn, and then whatever is asked in answer to that, for as long as
 * faults are left. Chance would seldom hit a request and its retries. A request that fails is held
 * until nothing else can run, so that the next one made is its retry, even after a backoff. */
#include "search/sample/sample.h"

static void begin(EvSample *sample)
{
    uint64_t count = sample->profile->choices[EV_CHOICE_FAULT];
    sample->points[0] = ev_place_in_round(sample, count);
    sample->reach = 2 * sample->profile->length + 1;
    if (sample->turn < count)
        ev_leave_nothing_to_chance(sample);
}

static bool is_next_hit(const EvSample *sample)
{
    return sample->counts[EV_CHOICE_FAULT] == sample->points[0] ||
           sample->requests.served.mark >= EV_RANKS;
}

static bool fails(EvSample *sample)
{
    sample->points[1] = is_next_hit(sample);
    return sample->points[1] != 0;
}

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    bool is_hit = sample->profile->faults_follow ? is_next_hit(sample) : sample->points[1] != 0;
    sample->points[1] = 0;
    if (!is_hit)
        return arrival->usual;
    *rank += EV_RANKS;
    return arrival->usual + sample->reach;
}

const EvStrategy ev_outage = {.begin = begin, .place = place, .fails = fails};
