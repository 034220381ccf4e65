/* Gives each chain of causes a random priority, as probabilistic concurrency testing (PCT) does.
 * The best chain runs on for as long as it can, but at one or two points it drops below all others.
 *
 * The first request that is made after one is served carries on its chain. Any other starts one.
 * A lane keeps the priority that it first got, so a connection is fast or slow as a whole. */
#include "search/sample/sample.h"

static void begin(EvSample *sample)
{
    uint64_t count = sample->profile->choices[EV_CHOICE_ARRIVAL];
    sample->points[0] = ev_draw(sample, count);
    sample->points[1] = sample->turn % 2 == 0 ? sample->points[0] : ev_draw(sample, count);
}

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    uint64_t made = sample->requests_made;
    while (sample->lane_ranks.count <= arrival->lane)
        EV_PUSH(sample->lane_ranks, 0);
    uint64_t *of_lane = &sample->lane_ranks.items[arrival->lane];
    if (made == sample->points[0] || made == sample->points[1])
        *rank = EV_RANKS / 4 * (made > sample->points[0] || made > sample->points[1] ? 3 : 2);
    else if (arrival->lane != 0 && *of_lane != 0)
        *rank = *of_lane - 1;
    else
        *rank = sample->is_heir ? sample->requests.served.mark : ev_draw(sample, EV_RANKS / 2);
    *of_lane = *rank + 1;
    return ev_place_by_rank(sample, arrival, *rank);
}

const EvStrategy ev_chain_priorities = {.begin = begin, .place = place};
