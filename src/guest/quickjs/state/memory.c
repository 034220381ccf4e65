/* Blocks come in size classes, each with a list of free ones, and are never split or joined. */
#define _DEFAULT_SOURCE  /* NOLINT: for MAP_ANON */
#define _DARWIN_C_SOURCE /* NOLINT */
#include "guest/quickjs/state/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    GRAIN = 8,
    SMALL_BITS = 8, /* Classes are a grain apart up to this size, then four to a doubling. */
    SMALL_CLASSES = (1 << SMALL_BITS) / GRAIN,
    CLASSES = SMALL_CLASSES + 4 * 40,
    PAGE = 4096,
    LEAST_GAP = 512,      /* A smaller one is quicker to compare than to pass over. */
    DEEP_STACK = 1 << 20, /* About where V8's ends. */
    /* A search keeps three guests, and needs room of its own. */
    SHARE_OF_ADDRESS_LIMIT = 5
};
#define MOST_MEMORY ((size_t)1 << 36)

typedef struct {
    uint16_t size_class;
    uint16_t is_free;
    uint32_t tag;
} Header;
_Static_assert(sizeof(Header) == EV_JS_BLOCK_HEADER, "memory.h gives its size");

typedef struct EvJsPool {
    size_t used, sealed;
    void *free[CLASSES];
} Pool;

static Header *header_of(const void *block)
{
    return (Header *)block - 1;
}

static unsigned class_for(size_t size)
{
    if (size <= (1U << SMALL_BITS))
        return size == 0 ? 0 : (unsigned)(size - 1) / GRAIN;
    unsigned bits = 63 - (unsigned)__builtin_clzll(size - 1);
    return SMALL_CLASSES + 4 * (bits - SMALL_BITS) + (unsigned)((size - 1) >> (bits - 2) & 3);
}

static size_t class_size(unsigned size_class)
{
    if (size_class < SMALL_CLASSES)
        return ((size_t)size_class + 1) * GRAIN;
    unsigned step = size_class - SMALL_CLASSES;
    return (size_t)(5 + step % 4) << (SMALL_BITS - 2 + step / 4);
}

static _Noreturn void run_out(const EvJsMemory *memory)
{
    bool is_setting = memory->capacity == memory->sim->settings.max_memory;
    ev_sim_halt(memory->sim, EV_END_LIMIT, (EvSpan){0},
                "the run needs more than %zu MiB of memory (%s)", memory->capacity >> 20,
                is_setting ? "--max-memory" : "all that this process can spare for a script");
}

static void *extend(const EvJsMemory *memory, size_t size)
{
    Pool *pool = memory->pool;
    if (pool->used + size > memory->capacity)
        run_out(memory);
    pool->used += size;
    return (char *)pool + pool->used - size;
}

static void *allocate(JSMallocState *state, size_t size)
{
    EvJsMemory *memory = state->opaque;
    if (size > memory->capacity && !memory->uses_scratch)
        run_out(memory);
    /* The error of an overflow is made down there, so this sees even one that the script catches.
     */
    if (EV_UNLIKELY((uintptr_t)__builtin_frame_address(0) < memory->deep_stack))
        ev_sim_take(memory->sim, EV_TOOK_DEEP_STACK, (EvSpan){0});
    if (EV_UNLIKELY(memory->on_allocation != NULL))
        memory->on_allocation(memory->sim);
    unsigned size_class = class_for(size);
    void *block = memory->pool->free[size_class];
    size = class_size(size_class);
    if (memory->uses_scratch)
        block = (Header *)ev_realloc(NULL, sizeof(Header) + size) + 1;
    else if (block != NULL)
        memory->pool->free[size_class] = *(void **)block;
    else
        block = (Header *)extend(memory, sizeof(Header) + size) + 1;
    *header_of(block) = (Header){(uint16_t)size_class, false, memory->tag};
    state->malloc_count++;
    state->malloc_size += size;
    if (memory->watch != NULL) {
        *memory->watch = block;
        memory->watch = NULL;
    }
    return block;
}

static void release(JSMallocState *state, void *block)
{
    if (block == NULL)
        return;
    Pool *pool = ((EvJsMemory *)state->opaque)->pool;
    Header *header = header_of(block);
    uintptr_t offset = (uintptr_t)block - (uintptr_t)pool;
    header->is_free = true;
    state->malloc_count--;
    state->malloc_size -= class_size(header->size_class);
    if (offset >= pool->used) {
        free(header);
    } else if (offset >= pool->sealed) {
        *(void **)block = pool->free[header->size_class];
        pool->free[header->size_class] = block;
    }
}

static void *resize(JSMallocState *state, void *block, size_t size)
{
    if (size == 0) {
        release(state, block);
        return NULL;
    }
    size_t old_size = ev_js_block_size(block);
    if (size <= old_size && size > old_size / 2)
        return block;
    void *moved = allocate(state, size);
    if (block != NULL)
        memcpy(moved, block, size < old_size ? size : old_size);
    release(state, block);
    return moved;
}

size_t ev_js_block_size(const void *block)
{
    return block != NULL ? class_size(header_of(block)->size_class) : 0;
}

const JSMallocFunctions ev_js_allocator = {allocate, release, resize, ev_js_block_size};

uint32_t *ev_js_block_tag(void *block)
{
    return &header_of(block)->tag;
}

bool ev_js_block_is_free(const void *block)
{
    return header_of(block)->is_free;
}

size_t ev_js_memory_used(const EvJsMemory *memory)
{
    return memory->pool->used;
}

void ev_js_memory_seal(EvJsMemory *memory)
{
    *memory->pool = (Pool){.used = memory->pool->used, .sealed = memory->pool->used};
}

void ev_js_memory_find_gaps(EvJsMemory *memory)
{
    memory->gaps.count = 0;
    size_t start = sizeof(Pool);
    for (size_t at = start; at < memory->pool->sealed;) {
        const Header *header = (const Header *)((const char *)memory->pool + at);
        if (!header->is_free && at - start >= LEAST_GAP)
            EV_PUSH(memory->gaps, (EvJsGap){start / GRAIN, at / GRAIN});
        at += sizeof *header + class_size(header->size_class);
        start = header->is_free ? start : at;
    }
}

size_t ev_js_memory_sealed(const EvJsMemory *memory)
{
    return memory->pool->sealed;
}

/* The system gives pages only as they are touched. */
static void reserve(EvJsMemory *memory)
{
    size_t size = memory->sim->settings.max_memory;
    if (size > MOST_MEMORY)
        size = MOST_MEMORY;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / SHARE_OF_ADDRESS_LIMIT < size)
        size = limit.rlim_cur / SHARE_OF_ADDRESS_LIMIT;
    for (; memory->pool == NULL; size /= 2) {
        void *range =
            mmap(NULL, size + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (range == MAP_FAILED && size < PAGE)
            ev_out_of_memory();
        memory->pool = range != MAP_FAILED ? range : NULL;
        memory->capacity = size;
    }
}

void ev_js_memory_reset(EvJsMemory *memory)
{
    if (memory->pool == NULL)
        reserve(memory);
    *memory->pool = (Pool){.used = sizeof(Pool)};
    memory->gaps.count = 0;
    memory->deep_stack = (uintptr_t)__builtin_frame_address(0) - DEEP_STACK;
    memory->tag = 0;
    memory->watch = NULL;
    memory->on_allocation = NULL;
}

void ev_js_memory_free(EvJsMemory *memory)
{
    free(memory->gaps.items);
    if (memory->pool != NULL)
        munmap(memory->pool, memory->capacity + PAGE);
}
