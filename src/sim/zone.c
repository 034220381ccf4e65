#include "sim/zone.h"

#include <string.h>

static int64_t *row(const EvZone *zone, uint32_t index)
{
    return zone->bounds + (size_t)index * zone->stride;
}

static void make_room(EvZone *zone, uint32_t count)
{
    if (count <= zone->stride)
        return;
    EvZone wider = {zone->count, 2 * count + 6, NULL};
    wider.bounds = ev_alloc((size_t)wider.stride * wider.stride * sizeof(int64_t));
    for (uint32_t i = 0; i < zone->count; i++)
        memcpy(row(&wider, i), row(zone, i), zone->count * sizeof(int64_t));
    free(zone->bounds);
    zone->bounds = wider.bounds;
    zone->stride = wider.stride;
}

EvTime ev_zone_add(EvZone *zone, EvTime earliest, EvTime latest)
{
    make_room(zone, zone->count + 1);
    uint32_t added = zone->count++;
    for (uint32_t i = 0; i < added; i++) {
        EvTime other = ev_time(i + 1, 0);
        row(zone, added)[i] =
            ev_is_never(latest) ? EV_UNBOUNDED : ev_zone_most(zone, latest, other);
        row(zone, i)[added] =
            ev_is_never(earliest) ? EV_UNBOUNDED : ev_zone_most(zone, other, earliest);
    }
    row(zone, added)[added] = 0;
    return ev_time(added + 1, 0);
}

void ev_zone_assume(EvZone *zone, EvTime a, EvTime b)
{
    if (ev_zone_most(zone, a, b) <= 0)
        return;
    uint32_t from = ev_time_unknown(a) - 1, to = ev_time_unknown(b) - 1;
    int64_t bound = ev_time_offset(b) - ev_time_offset(a);
    const int64_t *onward = row(zone, to);
    for (uint32_t i = 0; i < zone->count; i++) {
        int64_t *bounds = row(zone, i);
        if (bounds[from] == EV_UNBOUNDED || bounds[from] + bound >= bounds[to])
            continue;
        int64_t through = bounds[from] + bound;
        for (uint32_t j = 0; j < zone->count; j++) {
            if (onward[j] != EV_UNBOUNDED && through + onward[j] < bounds[j])
                bounds[j] = through + onward[j];
        }
    }
}

void ev_zone_project(const EvZone *zone, const EvTime *times, uint32_t count, int64_t *bounds)
{
    for (uint32_t i = 0; i < count; i++) {
        const int64_t *from = row(zone, ev_time_unknown(times[i]) - 1);
        int64_t offset = ev_time_offset(times[i]);
        for (uint32_t j = 0; j < count; j++) {
            int64_t bound = from[ev_time_unknown(times[j]) - 1];
            *bounds++ = bound == EV_UNBOUNDED ? bound : bound + offset - ev_time_offset(times[j]);
        }
    }
}

void ev_zone_replace(EvZone *zone, const EvTime *times, uint32_t count, const int64_t *bounds)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < count; j++, bounds++)
            row(zone, ev_time_unknown(times[i]) - 1)[ev_time_unknown(times[j]) - 1] =
                *bounds == EV_UNBOUNDED
                    ? *bounds
                    : *bounds - ev_time_offset(times[i]) + ev_time_offset(times[j]);
    }
}

void ev_zone_load(EvZone *zone, const int64_t *bounds, uint32_t count)
{
    zone->count = 0;
    make_room(zone, count);
    zone->count = count;
    for (uint32_t i = 0; i < count; i++)
        memcpy(row(zone, i), bounds + (size_t)i * count, count * sizeof(int64_t));
}
