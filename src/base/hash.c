#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

EvHash ev_hash(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(size > 0 ? bytes : "", size);
    return (EvHash){hash.low64, hash.high64};
}
