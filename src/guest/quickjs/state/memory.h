/* memory.h: the one range of memory that holds all of a QuickJS runtime.
 *
 * Since nothing of the runtime lives elsewhere, a run can be dropped at any point without freeing
 * anything, and a copy of the range's used part is a snapshot (images.h). Each block carries a tag
 * for the guest's own use. */
#ifndef EV_JS_MEMORY_H
#define EV_JS_MEMORY_H

#include <quickjs/quickjs.h>

#include "sim/sim.h"

enum {
    EV_JS_BLOCK_HEADER =
        8 /* The bytes before a block, with its size, its tag and whether it is free. */
};

/* Words of the memory, from `start` up to `end`. */
typedef struct {
    size_t start, end;
} EvJsGap;

typedef struct {
    EvSim *sim;
    struct EvJsPool *pool; /* The start of the range. NULL until the first reset. */
    size_t capacity;
    uintptr_t deep_stack; /* An address. Calls that go past it are noted as an assumption. */
    uint32_t tag;         /* What new blocks get. */
    void **watch;         /* If set, it gets the next new block, and is then cleared. */
    void (*on_allocation)(EvSim *sim); /* If set, it is called before each. */
    /* New blocks come from outside the range, and cannot run out. They must be freed before the run
     * goes on. */
    bool uses_scratch;
    EV_VEC(EvJsGap) gaps; /* In order: sealed and free, so nothing there changes again. */
} EvJsMemory;

/* For JS_NewRuntime2, with the EvJsMemory as its opaque. Running out ends the run. */
extern const JSMallocFunctions ev_js_allocator;

/* Empties the range, reserving it first if need be. */
void ev_js_memory_reset(EvJsMemory *memory);
void ev_js_memory_free(EvJsMemory *memory);

/* In bytes from memory->pool; a multiple of 8. */
size_t ev_js_memory_used(const EvJsMemory *memory);
/* No later block will lie where one has lain so far. */
void ev_js_memory_seal(EvJsMemory *memory);
/* Sets `gaps`. No image from before the last sealing may be restored after this. */
void ev_js_memory_find_gaps(EvJsMemory *memory);
/* What was used at the last sealing. */
size_t ev_js_memory_sealed(const EvJsMemory *memory);

size_t ev_js_block_size(const void *block);
uint32_t *ev_js_block_tag(void *block);
/* A freed block keeps all but its first word until the next allocation. */
bool ev_js_block_is_free(const void *block);

#endif
