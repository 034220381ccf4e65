#include "guest/quickjs/state/walk.h"

enum {
    LEAST_SPACING = 16, /* Of two blocks. */
    UNIT = 4,           /* So a reference count, which no visitor sees, has one of its own. */
    MOST_PUT_WHOLE = 256
};

static size_t offset_of(const EvJsWalk *walk, const void *address)
{
    return (uintptr_t)address - (uintptr_t)walk->memory->pool;
}

static bool is_sealed(const EvJsWalk *walk, const void *block)
{
    return offset_of(walk, block) / sizeof(uint64_t) < walk->sealed.count;
}

const void *ev_js_as_sealed(const EvJsWalk *walk, const void *block)
{
    return is_sealed(walk, block) ? (const char *)walk->sealed.items + offset_of(walk, block)
                                  : NULL;
}

void ev_js_note_sighting(EvJsWalk *walk, const void *address, size_t size)
{
    /* Between visits the roots are put, and every walk puts those anew. */
    if (size == 0 || walk->visited == walk->digests.count || !is_sealed(walk, address))
        return;
    size_t offset = offset_of(walk, address);
    for (size_t unit = offset / UNIT; unit <= (offset + size - 1) / UNIT; unit++) {
        EV_PUSH(walk->sightings,
                (EvJsSighting){(uint32_t)walk->visited - 1, walk->first_sighting[unit]});
        walk->first_sighting[unit] = (uint32_t)walk->sightings.count;
    }
}

void ev_js_put_bytes(EvJsWalk *walk, const void *bytes, size_t size)
{
    ev_js_see(walk, bytes, size);
    if (size > MOST_PUT_WHOLE) {
        EvHash hash = ev_hash(bytes, size);
        ev_js_put(walk, hash.low);
        ev_js_put(walk, hash.high);
    } else if (size > 0) {
        size_t start = walk->words.count, end = start + (size + 7) / 8;
        EV_RESERVE(walk->words, end);
        walk->words.items[end - 1] = 0;
        memcpy(walk->words.items + start, bytes, size);
        walk->words.count = end;
    }
}

static uint32_t *name_of(const EvJsWalk *walk, const void *block)
{
    return &walk->names.items[offset_of(walk, block) / LEAST_SPACING];
}

uint32_t ev_js_node_name(const EvJsWalk *walk, const void *block)
{
    return *name_of(walk, block);
}

void ev_js_put_node(EvJsWalk *walk, const void *block, EvJsVisitor *visit)
{
    if (block == NULL) {
        ev_js_put(walk, 0);
        return;
    }
    uint32_t *name = name_of(walk, block);
    if (*name == 0) {
        EV_PUSH(walk->nodes, (EvJsNode){block, visit});
        *name = (uint32_t)walk->nodes.count;
    }
    ev_js_put(walk, *name);
}

static EvHash hash_from(const EvJsWalk *walk, size_t start)
{
    return ev_hash(walk->words.items + start, (walk->words.count - start) * sizeof(uint64_t));
}

bool ev_js_walk_on(EvJsWalk *walk)
{
    size_t before = walk->visited;
    while (walk->visited < walk->nodes.count) {
        EvJsNode node = walk->nodes.items[walk->visited++];
        size_t start = walk->words.count;
        /* QuickJS may know it by its address, as it does Symbol.iterator. */
        if (!walk->is_surveying)
            ev_js_put(walk, is_sealed(walk, node.block) ? offset_of(walk, node.block) : 0);
        node.visit(walk, node.block);
        if (walk->is_surveying) {
            EV_PUSH(walk->digests, hash_from(walk, start));
            walk->words.count = start;
        }
    }
    return walk->visited > before;
}

static void widen_names(EvJsWalk *walk)
{
    size_t count = ev_js_memory_used(walk->memory) / LEAST_SPACING + 1;
    if (count <= walk->names.count)
        return;
    EV_RESERVE(walk->names, count);
    memset(walk->names.items + walk->names.count, 0,
           (count - walk->names.count) * sizeof(uint32_t));
    walk->names.count = count;
}

void ev_js_survey_begin(EvJsWalk *walk, const EvJsMemory *memory)
{
    uint32_t surveys = walk->surveys;
    size_t size = ev_js_memory_used(memory);
    ev_js_walk_free(walk);
    walk->memory = memory;
    walk->is_surveying = true;
    walk->surveys = surveys + 1;
    widen_names(walk);
    EV_RESERVE(walk->sealed, size / sizeof(uint64_t));
    walk->sealed.count = size / sizeof(uint64_t);
    memcpy(walk->sealed.items, memory->pool, size);
    walk->first_sighting = ev_alloc(size / UNIT * sizeof(uint32_t));
}

void ev_js_survey_end(EvJsWalk *walk)
{
    walk->is_surveying = false;
    walk->surveyed = walk->nodes.count;
    while (walk->suspects.count * 64 < walk->surveyed)
        EV_PUSH(walk->suspects, 0);
}

static void suspect_witnesses(EvJsWalk *walk, size_t word)
{
    const uint32_t *then = (const uint32_t *)walk->sealed.items;
    const uint32_t *now = (const uint32_t *)walk->memory->pool;
    for (size_t unit = 2 * word; unit < 2 * word + 2 && word < walk->sealed.count; unit++) {
        for (uint32_t at = now[unit] != then[unit] ? walk->first_sighting[unit] : 0; at != 0;) {
            EvJsSighting sighting = walk->sightings.items[at - 1];
            walk->suspects.items[sighting.node / 64] |= UINT64_C(1) << sighting.node % 64;
            at = sighting.next;
        }
    }
}

static void put_if_changed(EvJsWalk *walk, size_t index)
{
    EvJsNode node = walk->nodes.items[index];
    if (ev_js_block_is_free(node.block))
        return;
    size_t start = walk->words.count;
    ev_js_put(walk, index + 1);
    node.visit(walk, node.block);
    EvHash now = hash_from(walk, start + 1), then = walk->digests.items[index];
    if (now.low == then.low && now.high == then.high)
        walk->words.count = start;
}

void ev_js_walk_begin(EvJsWalk *walk, const uint64_t *changed)
{
    widen_names(walk);
    walk->words.count = 0;
    ev_js_put(walk, walk->surveys);
    for (size_t i = 0; i * 64 < walk->sealed.count; i++) {
        for (uint64_t bits = changed[i]; bits != 0; bits &= bits - 1)
            suspect_witnesses(walk, i * 64 + (size_t)__builtin_ctzll(bits));
    }
    for (size_t i = 0; i < walk->suspects.count; i++) {
        for (uint64_t *bits = &walk->suspects.items[i]; *bits != 0; *bits &= *bits - 1)
            put_if_changed(walk, i * 64 + (size_t)__builtin_ctzll(*bits));
    }
    ev_js_put(walk, 0);
}

EvHash ev_js_walk_end(EvJsWalk *walk)
{
    while (walk->nodes.count > walk->surveyed)
        *name_of(walk, walk->nodes.items[--walk->nodes.count].block) = 0;
    walk->visited = walk->surveyed;
    return hash_from(walk, 0);
}

void ev_js_walk_free(EvJsWalk *walk)
{
    free(walk->words.items);
    free(walk->nodes.items);
    free(walk->names.items);
    free(walk->digests.items);
    free(walk->sealed.items);
    free(walk->first_sighting);
    free(walk->sightings.items);
    free(walk->suspects.items);
    memset(walk, 0, sizeof *walk);
}
