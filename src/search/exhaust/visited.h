/* visited.h: the states that a search has seen. Of each it keeps only a hash and a zone, and
 * equal zones are stored once. States are numbered from 0 in the order added. A zeroed set is
 * empty. */
#ifndef EV_SEARCH_VISITED_H
#define EV_SEARCH_VISITED_H

#include "base/names.h"
#include "sim/key.h"

typedef struct {
    EvHash hash;
    uint32_t zone : 31;
    uint32_t is_settled : 1; /* For the search to set: all that it leads to has been seen. */
    uint32_t older;          /* The next state with this hash, plus one. */
} EvState;

typedef struct {
    EV_VEC(EvState) states;
    uint64_t
        *slots; /* Open addressing: part of a hash, above its newest state's number plus one. */
    size_t slot_count, slots_used;
    EvNames zones;
} EvVisited;

typedef enum {
    EV_SEEN,
    EV_ADDED,
    EV_WIDENED
} EvVisit;

/* Finds a state with the key's hash whose zone holds the key's, or else adds one. If it
 * `may_widen`, the key's zone first grows to the least that holds all the others of that hash. */
EvVisit ev_visit(EvVisited *visited, EvKey *key, bool may_widen, uint32_t *state);

/* Finds a state with this hash and this very zone. */
bool ev_visited_find(const EvVisited *visited, EvHash hash, uint32_t zone, uint32_t *state);
void ev_visited_prefetch(const EvVisited *visited, EvHash hash);
/* The zone must be that of a state with as many unknowns as the key. */
bool ev_visited_zone_holds(const EvVisited *visited, uint32_t zone, const EvKey *key);

size_t ev_visited_bytes(const EvVisited *visited);
/* Leaves the set empty. */
void ev_visited_free(EvVisited *visited);

#endif
