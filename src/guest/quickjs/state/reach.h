/* reach.h: puts down, on a walk, all that a JavaScript value leads to.
 *
 * Whatever a script could tell apart must be put. What is left out is only what QuickJS keeps for
 * itself: reference counts, the collector's links, hash tables, spare capacity, and the numbers of
 * atoms. An object of a class that is not known here makes its state unlike any other. */
#ifndef EV_JS_REACH_H
#define EV_JS_REACH_H

#include "guest/quickjs/state/images.h"
#include "guest/quickjs/state/layout.h"
#include "guest/quickjs/state/walk.h"

typedef struct {
    const QjsObject *map;
    uint32_t last_key; /* The entries of the keys up to this name have been put. */
} EvJsWeakMap;

typedef struct {
    uint32_t key;
    const JSValue *value;
} EvJsWeakEntry;

typedef struct EvJsReach {
    EvJsWalk walk;
    JSContext *context;
    EvJsMemory *memory;
    EvJsImages *images;
    /* Puts what an object stands for outside QuickJS: by its tag, and by its class if that is the
     * guest's own. Returns whether it is. */
    bool (*put_foreign)(struct EvJsReach *reach, JSValue object);

    EV_VEC(EvJsWeakMap) weak_maps;
    size_t sealed_weak_maps;
    EV_VEC(EvJsWeakEntry) weak_entries; /* Working space. */
    EV_VEC(uint64_t) indexes;           /* The same: an index, above its place in a shape. */
    EvNames codes;                      /* The digest of each function's code. */
    uint64_t unknowns_met;
    bool has_sealed_unknown;
} EvJsReach;

/* Surveys every object there is, but for `hidden`, whose contents never count. */
void ev_js_reach_survey(EvJsReach *reach, JSValue hidden);

/* Begins a walk, with what QuickJS itself holds: intrinsics, modules and jobs. */
void ev_js_reach_begin(EvJsReach *reach);
void ev_js_put_values(EvJsWalk *walk, const JSValue *values, size_t count);
/* Follows what has been put. Returns false if that led to nothing new. */
bool ev_js_reach_on(EvJsReach *reach);

void ev_js_reach_free(EvJsReach *reach);

/* ---- Between reach.c and reach_objects.c ---- */

#define EV_JS_PUT_FIELD(walk, field) ev_js_put_bytes(walk, &(field), sizeof(field))
#define EV_JS_PUT_VALUES(walk, array) ev_js_put_values(walk, array, EV_COUNT(array))

/* Sees a block's header, and all of it from `start`. */
void ev_js_see_block(EvJsWalk *walk, const void *block, size_t start);
/* These accept NULL. */
void ev_js_put_string(EvJsWalk *walk, const QjsString *string);
void ev_js_put_atom(EvJsWalk *walk, JSAtom atom);
void ev_js_put_bytecode(EvJsWalk *walk, const QjsBytecode *bytecode);
EvJsVisitor ev_js_visit_object, ev_js_visit_variable, ev_js_visit_call, ev_js_visit_module;

#endif
