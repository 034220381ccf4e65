/* Where samples start in the calendar: mostly so that an edge falls between two readings. */
#include "search/sample/sample.h"

int64_t ev_draw_date_start(EvSample *sample, const EvChoice *choice)
{
    const EvProfile *profile = sample->profile;
    uint64_t count = sample->widest_edge;
    /* A run may need its start only to stamp something, as a server does its replies. */
    bool is_unread = profile->choices[EV_CHOICE_DATE] > 0 && profile->reading_count == 0;
    if (count == EV_EDGE_NONE || is_unread || ev_draw(sample, 2) == 0)
        return 0;
    if (!sample->sim->world->date_is_real && ev_draw(sample, 8) == 0)
        return ev_date_start_of(EV_EDGE_NONE, 1 + (int64_t)ev_draw(sample, 365 * EV_DAY_MS));
    /* The widest is an edge of all the others too. */
    EvEdge edge = (EvEdge)(ev_draw(sample, 2) == 0 ? count : 1 + ev_draw(sample, count));
    uint64_t way = ev_draw(sample, 8);
    int64_t lead = way == 0 ? 0 : choice->from + 1;
    if (way > 3 && profile->reading_count > 0)
        lead = profile->readings[ev_draw(sample, profile->reading_count)] + (way == 4);
    return ev_date_start_of(edge, ev_min(lead, EV_DAY_MS));
}

int64_t ev_date_start_as_far(int64_t start)
{
#define LENGTH(id, name, ms) ms,
    static const int64_t lengths[] = {EV_EDGES(LENGTH)};
    int64_t unit = ev_max(lengths[ev_date_edge(start)], 1);
    return ev_date_start_of(EV_EDGE_NONE, (2 + (ev_date_lead(start) + unit - 1) / unit) * unit);
}
