/* key.h: what a search compares two states by: a hash, and a zone.
 *
 * Cells and unknown times are named in the order that a walk from the root reaches them, and quiet
 * words are left out. States that were reached in different ways but can do the same then have the
 * same hash, and their zones tell them apart in time.
 *
 * The entries of a bag (EV_CELL_BAG) have no order. Each, with the cells that only it leads to, is
 * a *part*, which has a digest of its own. Parts enter the key by digest, and equal ones by their
 * times, so states that differ only in which of two equal requests has which time get one key. Any
 * order would be sound, since the zone is written in the same order; this one merges the most.
 *
 * A step leaves most parts alone. Those are found by comparing memory, and keep their digests. */
#ifndef EV_SIM_KEY_H
#define EV_SIM_KEY_H

#include "sim/sim.h"

/* A word of a part that its digest does not settle: a time, or a reference to a cell outside it. */
typedef struct {
    size_t offset; /* From the part's start. */
    EvWord name;   /* What the digest has for the reference; 0 for a time. */
} EvLooseEnd;

typedef struct {
    EvHash digest;
    EvWord bag;            /* Its name. */
    uint32_t start, words; /* Among the cells of an image. */
    uint32_t first_end, ends;
} EvPart;

/* A copy of the heap, in which the cells of each part lie together. A zeroed one is empty. */
typedef struct {
    EV_VEC(EvWord) cells;
    EV_VEC(EvPart) parts;
    EV_VEC(EvLooseEnd) ends;
} EvImage;

/* Names unknowns from 1 in the order that they are met. Each stands for the first time that had it.
 */
typedef struct {
    uint32_t count;
    uint16_t renamed[EV_UNKNOWNS]; /* By old unknown: the new one, or 0. */
    EvTime meaning[EV_UNKNOWNS];   /* By new unknown, from 0. */
} EvRenaming;

static inline void ev_renaming_start(EvRenaming *renaming, const EvZone *zone)
{
    renaming->count = 0;
    memset(renaming->renamed, 0, (zone->count + 1) * sizeof *renaming->renamed);
}

/* Takes and returns the bits of a time. */
static inline EvWord ev_rename(EvRenaming *renaming, EvWord word)
{
    EvTime time = {(int64_t)word};
    if (ev_is_never(time))
        return word;
    uint16_t *renamed = &renaming->renamed[ev_time_unknown(time)];
    if (*renamed == 0) {
        renaming->meaning[renaming->count++] = time;
        *renamed = (uint16_t)renaming->count;
    }
    return (EvWord)(time.bits - renaming->meaning[*renamed - 1].bits + *renamed);
}

/* Digests are summed where their order means nothing. */
static inline EvHash ev_hash_add(EvHash a, EvHash b)
{
    return (EvHash){a.low + b.low, a.high + b.high};
}

static inline EvHash ev_hash_subtract(EvHash a, EvHash b)
{
    return (EvHash){a.low - b.low, a.high - b.high};
}

/* A key's hash is `common` plus `sum`. */
typedef struct {
    EvHash common;
    EvHash sum;           /* Of the parts that have no time and that no other part refers to. */
    uint32_t parts, kept; /* How many those are, and how many of them the step left alone. */
    bool is_whole;        /* There is no other part, and no outside state. */
} EvSummary;

/* A zeroed key is ready. Its buffers are used again when it is overwritten. */
typedef struct {
    EvHash hash;
    EV_VEC(int64_t) bounds;
    EvSummary summary;
    bool is_only_for_layout; /* Set it, and a guest's own state is left out. */
    EV_VEC(EvCell *) order;  /* Set by ev_key_lay_out. */
    struct EvKeyWalk *walk;
} EvKey;

/* Takes the key of the state between two steps. `restored` is what the heap was last filled from,
 * and may be empty. This spoils the heap: restore a snapshot before going on. */
void ev_key_take(EvKey *key, EvSim *sim, const EvImage *restored);

/* Sets of common cells, with a bit for each of the first 63 and one for any others. These are the
 * cells that an image's parts refer to; and those that surely have the same name in the key that
 * was just taken as in the restored image. */
uint64_t ev_image_names_used(const EvImage *image);
uint64_t ev_key_steady_names(const EvKey *key);

/* Gives the state the key's bounds, once they have been changed. */
void ev_key_give_zone(const EvKey *key, EvSim *sim);

/* Mends the heap after ev_key_take, and lists the cells of the key in `order`, the root first. Sets
 * the parts of `image` for a copy that starts with those cells. */
void ev_key_lay_out(EvKey *key, EvImage *image);

void ev_key_free(EvKey *key);

#endif
