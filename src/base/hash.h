/* hash.h: a 128-bit hash, wide enough to stand in for what was hashed. */
#ifndef EV_BASE_HASH_H
#define EV_BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} EvHash;

EvHash ev_hash(const void *bytes, size_t size);

static inline bool ev_hash_equal(EvHash a, EvHash b)
{
    return a.low == b.low && a.high == b.high;
}

/* Folds one more word into a running 64-bit digest. Schedules store such digests, so the
 * constants are part of their format. */
static inline uint64_t ev_mix(uint64_t digest, uint64_t word)
{
    digest = (digest + word + 1) * 0x9E3779B97F4A7C15U;
    return digest ^ (digest >> 29);
}

#endif
