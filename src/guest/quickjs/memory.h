/* memory.h: the one range of memory that holds all of a QuickJS runtime.
 *
 * Since nothing of the runtime lives elsewhere, a run can be dropped at any point without freeing
 * anything, and a copy of the range's used part is a snapshot. Each block carries a tag for the
 * guest's own use. */
#ifndef EV_JS_MEMORY_H
#define EV_JS_MEMORY_H

#include <quickjs/quickjs.h>

#include "sim/sim.h"

typedef struct EvJsImage EvJsImage;

typedef struct {
    EvSim *sim;
    struct EvJsPool *pool; /* The start of the range. NULL until the first reset. */
    size_t capacity;
    uint32_t tag;    /* What new blocks get. */
    void **watch;    /* If set, it gets the next new block, and is then cleared. */
    EvJsImage *last; /* The latest image saved or restored. The next shares its equal pages. */
} EvJsMemory;

/* For JS_NewRuntime2, with the EvJsMemory as its opaque. Running out ends the run. */
extern const JSMallocFunctions ev_js_allocator;

/* Empties the range, reserving it first if need be. */
void ev_js_memory_reset(EvJsMemory *memory);
void ev_js_memory_free(EvJsMemory *memory);

bool ev_js_memory_holds(const EvJsMemory *memory, const void *address, size_t size);
size_t ev_js_block_size(const void *block);
uint32_t *ev_js_block_tag(void *block);
/* A freed block keeps all but its first word until the next allocation. */
bool ev_js_block_is_free(const void *block);

/* `*bytes` is set to the memory that the image does not share with an earlier one. */
EvJsImage *ev_js_image_save(EvJsMemory *memory, size_t *bytes);
void ev_js_image_restore(EvJsMemory *memory, EvJsImage *image);
/* Accepts NULL. */
void ev_js_image_release(EvJsImage *image);

#endif
