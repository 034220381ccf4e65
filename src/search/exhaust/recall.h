/* recall.h: tells where a stretch leads without making it, when one like it was made before.
 *
 * With n requests in flight, each state has n ways on, and most lead to a state that has been seen.
 * A request with no window is a part with no time (key.h), which a browser may run at any turn. The
 * step that runs one cannot reach the others, and the host asks of them only whether there are any.
 * So the same request, beside the same common cells in the same zone, changes the key in the same
 * way whichever others wait. A zeroed value recalls nothing. */
#ifndef EV_SEARCH_RECALL_H
#define EV_SEARCH_RECALL_H

#include "search/exhaust/path.h"
#include "search/exhaust/visited.h"

/* What is kept of a state on the search's stack. Release it with free(outset.options.items). */
typedef struct {
    EvSummary summary;
    uint32_t zone;
    uint64_t names_used;    /* By its parts, as ev_image_names_used gives them. */
    EV_VEC(EvHash) options; /* Of its first fork: a part's digest, or zeros for no part. */
    size_t sleep;           /* The option that is an idle wait, if there is one. */
} EvOutset;

/* Where a stretch leads: to a zone inside the one numbered. */
typedef struct {
    EvHash hash;
    uint32_t zone;
    uint64_t steps;
} EvDestination;

typedef struct {
    struct EvMemory *memories; /* A later one takes the place of an earlier. */
    size_t count, added;
} EvRecall;

void ev_outset_start(EvOutset *outset, const EvKey *key, const EvImage *image, uint32_t zone);
/* Call it after each stretch from the state, whose image is at `home`. */
void ev_outset_add_options(EvOutset *outset, const EvPath *path, const EvImage *image,
                           const EvWord *home);

/* Both are for a stretch whose only fork has this answer. The key is that of its end. */
void ev_recall_add(EvRecall *recall, const EvOutset *outset, size_t answer, const EvKey *key,
                   EvDestination destination);
bool ev_recall_find(const EvRecall *recall, const EvOutset *outset, size_t answer,
                    EvDestination *destination);

/* Has the processor fetch at once what the look-ups for all the options would wait for in turn. */
void ev_recall_look_ahead(const EvRecall *recall, const EvOutset *outset, const EvVisited *visited);

size_t ev_recall_bytes(const EvRecall *recall);
/* Leaves it empty. */
void ev_recall_free(EvRecall *recall);

#endif
