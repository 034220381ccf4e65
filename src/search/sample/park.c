/* Holds one request back until nothing else can run, each in turn, and then pairs of them. The rest
 * of the run is the usual one, so what this finds is easy to tell. */
#include "search/sample/sample.h"

static void begin(EvSample *sample)
{
    const EvProfile *profile = sample->profile;
    uint64_t count = profile->choices[EV_CHOICE_ARRIVAL];
    /* The second round is for timeouts, which the usual run cancels. */
    uint64_t rounds = profile->horizon > profile->length ? 2 : 1;
    if (sample->turn >= rounds * count) {
        /* A run that departs may make more requests than the usual one. */
        sample->points[0] = ev_draw(sample, count);
        sample->points[1] = ev_draw(sample, count + count / 4 + 1);
        return;
    }
    sample->points[0] = sample->points[1] = ev_place_in_round(sample, count);
    sample->reach = 2 * (sample->turn < count ? profile->length : profile->horizon) + 1;
    ev_leave_nothing_to_chance(sample);
    sample->thrift = 1;
}

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    if (sample->requests_made != sample->points[0] && sample->requests_made != sample->points[1])
        return arrival->usual;
    *rank += EV_RANKS;
    if (arrival->has_allowance && sample->points[0] == sample->points[1])
        return arrival->most;
    /* Of a pair, either may be let go first. */
    return arrival->usual + sample->reach * (sample->requests_made == sample->points[0] ? 1 : 2);
}

const EvStrategy ev_park = {.begin = begin, .place = place};
