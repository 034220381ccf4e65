/* The first sample, since most races are of this kind: what is asked later is answered sooner. A
 * request is held if no other is pending, and whatever is asked meanwhile passes it. */
#include "search/sample/sample.h"

static void begin(EvSample *sample)
{
    sample->reach = 2 * sample->profile->length + 1;
    ev_leave_nothing_to_chance(sample);
}

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    int64_t soonest = EV_FOREVER;
    for (size_t i = 0; i < sample->requests.pending.count; i++)
        soonest = ev_min(soonest, sample->requests.pending.items[i].due);
    *rank = EV_RANKS - *rank;
    /* What follows from a request that was held has lost enough. */
    if (sample->is_heir && (soonest != EV_FOREVER || !arrival->has_allowance))
        return arrival->usual;
    if (soonest == EV_FOREVER)
        return arrival->usual + sample->reach + (arrival->has_allowance ? arrival->most : 0);
    return ev_max(arrival->usual, ev_min(soonest - arrival->from, arrival->most) / 2);
}

const EvStrategy ev_overtake = {.begin = begin, .place = place};
