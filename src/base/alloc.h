/* alloc.h: allocation that never returns NULL, growable arrays, and arenas. */
#ifndef EV_BASE_ALLOC_H
#define EV_BASE_ALLOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define EV_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define EV_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))
#define EV_INLINE static inline __attribute__((always_inline))
#define EV_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define EV_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Called when the system refuses memory. The program that links the library defines it. */
_Noreturn void ev_out_of_memory(void);

/* Returns zeroed memory. */
void *ev_alloc(size_t size) __attribute__((returns_nonnull));
void *ev_realloc(void *memory, size_t size) __attribute__((returns_nonnull));

/* For memory that is read in no order, and is not zeroed. From EV_HUGE_PAGE bytes on it asks for
 * huge pages, which spare the processor most of its misses. Release it with free. */
#define EV_HUGE_PAGE ((size_t)2 << 20)
void *ev_alloc_pages(size_t size) __attribute__((returns_nonnull));

/* A growable array. A zeroed one is empty; release it with free(vec.items). */
#define EV_VEC(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Returns `items`, moved if need be, with room for `needed` items. */
void *ev_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

#define EV_RESERVE(vec, needed)                                                                    \
    ((void)((needed) > (vec).capacity &&                                                           \
            ((vec).items = ev_grow((vec).items, &(vec).capacity, (needed), sizeof *(vec).items))))

/* The value must not itself change `vec`. */
#define EV_PUSH(vec, ...)                                                                          \
    do {                                                                                           \
        EV_RESERVE(vec, (vec).count + 1);                                                          \
        (vec).items[(vec).count] = (__VA_ARGS__);                                                  \
        (vec).count++;                                                                             \
    } while (0)

#define EV_LAST(vec) ((vec).items[(vec).count - 1])

/* Memory that is released all at once. A zeroed arena is empty. */
typedef struct {
    struct EvArenaBlock *blocks;
    char *free;
    size_t left;
} EvArena;

/* Returns zeroed memory, aligned to 8 bytes. */
void *ev_arena_alloc(EvArena *arena, size_t size) __attribute__((returns_nonnull));
/* Copies `size` bytes and ends them with a NUL. */
void *ev_arena_copy(EvArena *arena, const void *bytes, size_t size)
    __attribute__((returns_nonnull));
void ev_arena_free(EvArena *arena);

static inline int64_t ev_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}
static inline int64_t ev_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}
static inline int64_t ev_clamp(int64_t value, int64_t least, int64_t most)
{
    return ev_max(least, ev_min(value, most));
}

/* How many bytes of the C stack a guest may use. */
size_t ev_stack_budget(void);

#endif
