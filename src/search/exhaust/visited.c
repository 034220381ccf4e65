#include "search/exhaust/visited.h"

#define TAG_MASK (~(uint64_t)UINT32_MAX)

static size_t home_of(const EvVisited *visited, uint64_t tagged)
{
    return tagged >> 32 & (visited->slot_count - 1);
}

static uint64_t *slot_of(const EvVisited *visited, EvHash hash)
{
    size_t mask = visited->slot_count - 1;
    for (size_t at = home_of(visited, hash.high);; at = (at + 1) & mask) {
        uint64_t *slot = &visited->slots[at];
        if (*slot == 0)
            return slot;
        if (((*slot ^ hash.high) & TAG_MASK) != 0)
            continue;
        if (ev_hash_equal(visited->states.items[(uint32_t)*slot - 1].hash, hash))
            return slot;
    }
}

static void grow(EvVisited *visited)
{
    uint64_t *old = visited->slots;
    size_t old_count = visited->slot_count;
    visited->slot_count = old_count > 0 ? old_count * 2 : 256;
    visited->slots = ev_alloc_pages(visited->slot_count * sizeof *old);
    memset(visited->slots, 0, visited->slot_count * sizeof *old);
    size_t mask = visited->slot_count - 1;
    for (size_t i = 0; i < old_count; i++) {
        size_t at = home_of(visited, old[i]);
        while (old[i] != 0 && visited->slots[at] != 0)
            at = (at + 1) & mask;
        visited->slots[at] |= old[i];
    }
    free(old);
}

static const int64_t *bounds_of(const EvVisited *visited, uint32_t zone)
{
    return (const int64_t *)visited->zones.list.items[zone].bytes;
}

/* The greater of each two bounds is as tight as it can be, if they were. */
static void widen(const EvVisited *visited, EvKey *key, uint32_t newest)
{
    for (uint32_t link = newest; link != 0; link = visited->states.items[link - 1].older) {
        const int64_t *known = bounds_of(visited, visited->states.items[link - 1].zone);
        for (size_t i = 0; i < key->bounds.count; i++)
            key->bounds.items[i] = ev_max(key->bounds.items[i], known[i]);
    }
}

EvVisit ev_visit(EvVisited *visited, EvKey *key, bool may_widen, uint32_t *state)
{
    if (visited->slots_used * 2 >= visited->slot_count)
        grow(visited);
    uint64_t *slot = slot_of(visited, key->hash);
    const int64_t *bounds = key->bounds.items;
    uint32_t newest = (uint32_t)*slot;
    visited->slots_used += newest == 0;
    for (uint32_t *link = &newest; *link != 0;) {
        EvState *other = &visited->states.items[*link - 1];
        const int64_t *known = bounds_of(visited, other->zone);
        bool is_inside = true, is_around = true;
        for (size_t i = 0; i < key->bounds.count && (is_inside || is_around); i++) {
            is_inside &= bounds[i] <= known[i];
            is_around &= bounds[i] >= known[i];
        }
        if (is_inside) {
            *state = *link - 1;
            return EV_SEEN;
        }
        /* The new state will stand for this one. No zone in the chain holds another, so once
         * this happens no later one can hold the new zone. */
        if (is_around)
            *link = other->older;
        else
            link = &other->older;
    }
    bool widens = may_widen && newest != 0;
    if (widens) {
        widen(visited, key, newest);
        newest = 0;
    }
    *state = (uint32_t)visited->states.count;
    uint32_t zone = ev_names_add(&visited->zones,
                                 (EvStr){(const char *)bounds, key->bounds.count * sizeof *bounds});
    EV_PUSH(visited->states, (EvState){key->hash, zone, false, newest});
    *slot = (key->hash.high & TAG_MASK) | (*state + 1);
    return widens ? EV_WIDENED : EV_ADDED;
}

bool ev_visited_find(const EvVisited *visited, EvHash hash, uint32_t zone, uint32_t *state)
{
    uint32_t link = (uint32_t)*slot_of(visited, hash);
    while (link != 0 && visited->states.items[link - 1].zone != zone)
        link = visited->states.items[link - 1].older;
    *state = link - 1;
    return link != 0;
}

void ev_visited_prefetch(const EvVisited *visited, EvHash hash)
{
    __builtin_prefetch(&visited->slots[home_of(visited, hash.high)]);
}

bool ev_visited_zone_holds(const EvVisited *visited, uint32_t zone, const EvKey *key)
{
    const int64_t *known = bounds_of(visited, zone);
    size_t at = 0;
    while (at < key->bounds.count && key->bounds.items[at] <= known[at])
        at++;
    return at == key->bounds.count;
}

size_t ev_visited_bytes(const EvVisited *visited)
{
    return visited->states.capacity * sizeof(EvState) + visited->slot_count * sizeof(uint64_t) +
           visited->zones.bytes;
}

void ev_visited_free(EvVisited *visited)
{
    free(visited->states.items);
    free(visited->slots);
    ev_names_free(&visited->zones);
    *visited = (EvVisited){0};
}
