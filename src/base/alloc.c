#include "base/alloc.h"

#include <string.h>
#include <sys/resource.h>

enum {
    ARENA_BLOCK_SIZE = 32 * 1024
};

struct EvArenaBlock {
    struct EvArenaBlock *next;
};

void *ev_alloc(size_t size)
{
    void *memory = calloc(1, size > 0 ? size : 1);
    if (memory == NULL)
        ev_out_of_memory();
    return memory;
}

void *ev_realloc(void *memory, size_t size)
{
    void *moved = realloc(memory, size > 0 ? size : 1);
    if (moved == NULL)
        ev_out_of_memory();
    return moved;
}

void *ev_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = *capacity < 8 ? 8 : *capacity * 2;
    *capacity = grown > needed ? grown : needed;
    return ev_realloc(items, *capacity * item_size);
}

void *ev_arena_alloc(EvArena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (arena->free == NULL || size > arena->left) {
        size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        struct EvArenaBlock *block = ev_realloc(NULL, sizeof *block + room);
        block->next = arena->blocks;
        arena->blocks = block;
        arena->free = (char *)(block + 1);
        arena->left = room;
    }
    void *memory = memset(arena->free, 0, size);
    arena->free += size;
    arena->left -= size;
    return memory;
}

void *ev_arena_copy(EvArena *arena, const void *bytes, size_t size)
{
    void *copy = ev_arena_alloc(arena, size + 1);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

void ev_arena_free(EvArena *arena)
{
    for (struct EvArenaBlock *block = arena->blocks, *next; block != NULL; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (EvArena){0};
}

size_t ev_stack_budget(void)
{
    enum {
        USUAL_STACK = 8 << 20
    };
    struct rlimit limit;
    bool is_small = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < USUAL_STACK;
    return (is_small ? (size_t)limit.rlim_cur : USUAL_STACK) / 4 * 3;
}
