/* zone.h: what a search knows about its unknown times, as a bound on each difference.
 *
 * The bounds are whole milliseconds and always as tight as they can be, so one look-up decides a
 * comparison, and one zone lies inside another exactly when each of its bounds does. */
#ifndef EV_SIM_ZONE_H
#define EV_SIM_ZONE_H

#include "base/alloc.h"
#include "sim/time.h"

#define EV_UNBOUNDED (INT64_MAX / 4)

/* A zeroed zone has no unknowns. */
typedef struct {
    uint32_t count, stride;
    int64_t *bounds;
} EvZone;

/* The most that a - b can be, or EV_UNBOUNDED. Neither may be never. */
static inline int64_t ev_zone_most(const EvZone *zone, EvTime a, EvTime b)
{
    int64_t bound =
        zone->bounds[(size_t)(ev_time_unknown(a) - 1) * zone->stride + ev_time_unknown(b) - 1];
    return bound == EV_UNBOUNDED ? bound : bound + ev_time_offset(a) - ev_time_offset(b);
}

/* Adds an unknown between two times, of which `earliest` is surely not the later. Either may be
 * never, for no bound. The caller keeps the count under EV_UNKNOWNS. */
EvTime ev_zone_add(EvZone *zone, EvTime earliest, EvTime latest);

/* Narrows the zone to where a <= b, which must be possible. */
void ev_zone_assume(EvZone *zone, EvTime a, EvTime b);

/* Writes the count * count bounds among `times`, which then serve as the unknowns. */
void ev_zone_project(const EvZone *zone, const EvTime *times, uint32_t count, int64_t *bounds);
/* The reverse: sets the bounds among `times`, whose unknowns differ. No other may be used again. */
void ev_zone_replace(EvZone *zone, const EvTime *times, uint32_t count, const int64_t *bounds);
void ev_zone_load(EvZone *zone, const int64_t *bounds, uint32_t count);

#endif
