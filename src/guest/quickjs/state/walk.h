/* walk.h: writes down a graph of blocks so that equal graphs give equal words, wherever they lie.
 *
 * A *node* is a block with an identity. It is named in the order that it is reached, and its
 * visitor then puts down all that it holds.
 *
 * Most nodes are made before the script starts and never change. A *survey* of that sealed memory
 * names them once, and notes which bytes each visitor saw. Later walks stop at these nodes, and
 * visit only those of them in whose bytes something has changed. */
#ifndef EV_JS_WALK_H
#define EV_JS_WALK_H

#include "guest/quickjs/state/memory.h"

typedef struct EvJsWalk EvJsWalk;

/* What it puts must show where it ends, and it must `see` every byte that this depends on. */
typedef void EvJsVisitor(EvJsWalk *walk, const void *block);

typedef struct {
    const void *block;
    EvJsVisitor *visit;
} EvJsNode;

typedef struct {
    uint32_t node, next;
} EvJsSighting;

struct EvJsWalk {
    const EvJsMemory *memory;
    EV_VEC(uint64_t) words;
    EV_VEC(EvJsNode) nodes; /* By name, from 1. */
    size_t visited;
    EV_VEC(uint32_t) names; /* By a block's address; 0 for none. */

    bool is_surveying;
    uint32_t surveys;
    size_t surveyed;                /* The first so many nodes. */
    EV_VEC(EvHash) digests;         /* Of what each of them put. */
    EV_VEC(uint64_t) sealed;        /* A copy of the memory. */
    uint32_t *first_sighting;       /* For each four bytes of it; 0 for none. */
    EV_VEC(EvJsSighting) sightings; /* From 1. */
    EV_VEC(uint64_t) suspects;      /* A bit for each surveyed node. */
};

static inline void ev_js_put(EvJsWalk *walk, uint64_t word)
{
    EV_PUSH(walk->words, word);
}

void ev_js_note_sighting(EvJsWalk *walk, const void *address, size_t size);

static inline void ev_js_see(EvJsWalk *walk, const void *address, size_t size)
{
    if (EV_UNLIKELY(walk->is_surveying))
        ev_js_note_sighting(walk, address, size);
}

/* Sees them too. The size is not put. */
void ev_js_put_bytes(EvJsWalk *walk, const void *bytes, size_t size);
/* Puts the node's name. Accepts NULL. */
void ev_js_put_node(EvJsWalk *walk, const void *block, EvJsVisitor *visit);
/* 0 if it has not been reached. */
uint32_t ev_js_node_name(const EvJsWalk *walk, const void *block);
/* What a block held when it was sealed; NULL if it is newer. */
const void *ev_js_as_sealed(const EvJsWalk *walk, const void *block);

/* Visits the nodes that have been reached and not visited. Returns false if there were none. */
bool ev_js_walk_on(EvJsWalk *walk);

/* Bracket a survey, of memory that was just sealed. Between them, put every node and walk on. */
void ev_js_survey_begin(EvJsWalk *walk, const EvJsMemory *memory);
void ev_js_survey_end(EvJsWalk *walk);

/* Bracket a walk of a later state. The first puts the surveyed nodes that have changed. `changed`
 * has a bit for each word of the memory, which is set if that may differ from what was sealed. */
void ev_js_walk_begin(EvJsWalk *walk, const uint64_t *changed);
EvHash ev_js_walk_end(EvJsWalk *walk);

void ev_js_walk_free(EvJsWalk *walk);

#endif
