/* Gives each request a random priority, as partial order sampling (POS) does. One that draws a low
 * priority waits while many others pass it, which a uniform pick seldom allows. */
#include "search/sample/sample.h"

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    *rank = ev_draw(sample, EV_RANKS);
    return ev_place_by_rank(sample, arrival, *rank);
}

const EvStrategy ev_event_priorities = {.place = place};
