/* dates.h: where in the calendar a run starts, as the answer to a choice.
 *
 * The answer is `lead * 10 + edge`: the run starts `lead` milliseconds before such an edge. With no
 * edge it counts back from the guest's latest start, and 0 is its usual one. The guest knows the
 * time zone, so src/runtime/start-date.js turns that into a date. */
#ifndef EV_SIM_DATES_H
#define EV_SIM_DATES_H

#include <stdint.h>

/* X(id, what begins there, the longest that it lasts in ms). The order is part of the schedule
 * format. */
/* clang-format off */
#define EV_EDGES(X) \
    X(NONE,    "",           0) \
    X(SECOND,  "second",     1000) \
    X(MINUTE,  "minute",     60000) \
    X(HOUR,    "hour",       3600000) \
    X(DAY,     "day",        EV_DAY_MS) \
    X(UTC_DAY, "day in UTC", EV_DAY_MS) \
    X(MONTH,   "month",      31 * EV_DAY_MS) \
    X(YEAR,    "year",       366 * EV_DAY_MS)

#define EV_EDGE_ID(id, ...) EV_EDGE_##id,
typedef enum { EV_EDGES(EV_EDGE_ID) EV_EDGE_COUNT } EvEdge;
/* clang-format on */

#define EV_DAY_MS INT64_C(86400000)

static inline int64_t ev_date_start_of(EvEdge edge, int64_t lead)
{
    return lead * 10 + edge;
}

static inline EvEdge ev_date_edge(int64_t start)
{
    return start % 10 < EV_EDGE_COUNT ? (EvEdge)(start % 10) : EV_EDGE_NONE;
}

static inline int64_t ev_date_lead(int64_t start)
{
    return start / 10;
}

#endif
