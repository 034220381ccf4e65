#include "search/exhaust/recall.h"

enum {
    FEWEST_MEMORIES = 128,
    MOST_MEMORIES = 128 * 1024
};

typedef struct {
    EvHash common, part;
    uint32_t zone;
    uint32_t has_others;
} Cue;

typedef struct EvMemory {
    Cue cue;
    EvDestination destination; /* Without the digests of the others. */
    /* The others must refer only to cells that keep their names. */
    uint64_t steady_names;
} EvMemory;

void ev_outset_start(EvOutset *outset, const EvKey *key, const EvImage *image, uint32_t zone)
{
    outset->summary = key->summary;
    outset->zone = zone;
    outset->options.count = 0;
    outset->names_used = key->summary.is_whole ? ev_image_names_used(image) : 0;
}

void ev_outset_add_options(EvOutset *outset, const EvPath *path, const EvImage *image,
                           const EvWord *home)
{
    if (!outset->summary.is_whole || outset->summary.parts == 0 || path->first_options.count == 0)
        return;
    outset->sleep = SIZE_MAX;
    const EvPart *part = image->parts.items, *end = part + image->parts.count;
    for (size_t i = 0; i < path->first_options.count; i++) {
        const EvOption *option = &path->first_options.items[i];
        bool is_part = part < end && option->subject == home + part->start;
        EV_PUSH(outset->options, is_part ? part++->digest : (EvHash){0});
        if (option->id == EV_OPTION_SLEEP)
            outset->sleep = i;
    }
}

/* Returns false if the answer is not of a kind that is recalled. */
static bool make_cue(const EvOutset *outset, size_t answer, Cue *cue)
{
    if (answer >= outset->options.count)
        return false;
    EvHash part = outset->options.items[answer];
    bool is_part = (part.low | part.high) != 0;
    *cue = (Cue){outset->summary.common, part, outset->zone, outset->summary.parts > is_part};
    return is_part || answer == outset->sleep;
}

static EvMemory *place_of(const EvRecall *recall, const Cue *cue)
{
    uint64_t spread = ev_mix(cue->common.low + cue->part.low, cue->zone * 2 + cue->has_others);
    return &recall->memories[spread & (recall->count - 1)];
}

static EvHash sum_of_others(const EvOutset *outset, const Cue *cue)
{
    return ev_hash_subtract(outset->summary.sum, cue->part);
}

void ev_recall_add(EvRecall *recall, const EvOutset *outset, size_t answer, const EvKey *key,
                   EvDestination destination)
{
    Cue cue;
    if (!make_cue(outset, answer, &cue) || !key->summary.is_whole ||
        key->summary.kept != outset->summary.parts - (answer != outset->sleep))
        return;
    if (++recall->added * 2 > recall->count && recall->count < MOST_MEMORIES) {
        free(recall->memories);
        recall->count = recall->count > 0 ? 4 * recall->count : FEWEST_MEMORIES;
        recall->memories = ev_alloc_pages(ev_recall_bytes(recall));
        memset(recall->memories, 0, ev_recall_bytes(recall));
    }
    destination.hash = ev_hash_subtract(destination.hash, sum_of_others(outset, &cue));
    *place_of(recall, &cue) = (EvMemory){cue, destination, ev_key_steady_names(key)};
}

bool ev_recall_find(const EvRecall *recall, const EvOutset *outset, size_t answer,
                    EvDestination *destination)
{
    Cue cue;
    if (recall->count == 0 || !make_cue(outset, answer, &cue))
        return false;
    const EvMemory *memory = place_of(recall, &cue);
    if (memcmp(&memory->cue, &cue, sizeof cue) != 0 ||
        (outset->names_used & ~memory->steady_names) != 0)
        return false;
    *destination = memory->destination;
    destination->hash = ev_hash_add(destination->hash, sum_of_others(outset, &cue));
    return true;
}

void ev_recall_look_ahead(const EvRecall *recall, const EvOutset *outset, const EvVisited *visited)
{
    Cue cue;
    EvDestination destination;
    for (size_t answer = 0; recall->count > 0 && answer < outset->options.count; answer++) {
        if (!make_cue(outset, answer, &cue))
            continue;
        __builtin_prefetch(place_of(recall, &cue));
        __builtin_prefetch(&place_of(recall, &cue)->steady_names);
    }
    for (size_t answer = 0; answer < outset->options.count; answer++) {
        if (ev_recall_find(recall, outset, answer, &destination))
            ev_visited_prefetch(visited, destination.hash);
    }
}

size_t ev_recall_bytes(const EvRecall *recall)
{
    return recall->count * sizeof(EvMemory);
}

void ev_recall_free(EvRecall *recall)
{
    free(recall->memories);
    *recall = (EvRecall){0};
}
