/* heap.h: where all the state of a run lives, the host's and the guest's.
 *
 * Each cell says in its header which of its words are references, times, plain data and *quiet*
 * data, so one traversal serves the collector and the snapshot. Quiet words (ids, source spans)
 * may steer the default schedule and the trace, but never what can happen: they are left out when
 * states are compared.
 *
 * Cells stay where they are until a snapshot is restored, which happens only between steps. They
 * are freed only by ev_heap_collect, so C code may hold a new cell until it next calls a guest. */
#ifndef EV_SIM_HEAP_H
#define EV_SIM_HEAP_H

#include "base/text.h"

/* A reference word is followed only if it could be a pointer. Anything with one of the top 16 or
 * the low 3 bits set is left alone, so a guest can keep its own values in such words. */
typedef uint64_t EvWord;
_Static_assert(sizeof(void *) == sizeof(EvWord), "evsim needs a 64-bit target");

static inline bool ev_word_is_cell(EvWord word)
{
    return word != 0 && (word & UINT64_C(0xFFFF000000000007)) == 0;
}

static inline void *ev_word_cell(EvWord word)
{
    return (void *)(uintptr_t)word; /* NOLINT(performance-no-int-to-ptr) */
}

static inline EvWord ev_cell_word(const void *cell)
{
    return (EvWord)(uintptr_t)cell;
}

/* What follows a cell's fixed fields. A snapshot drops zeros from the end of the last two. */
typedef enum {
    EV_TAIL_DATA,
    EV_TAIL_REFS,
    EV_TAIL_SPARE_REFS,
    EV_TAIL_ENTRIES /* A reference, a time and a quiet word, over and over. */
} EvTail;

/* The kinds of cell that a guest can be handed. It numbers its own from EV_CELL_GUEST. */
enum {
    EV_CELL_OTHER,
    EV_CELL_TEXT,
    EV_CELL_TASK,
    EV_CELL_TARGET,
    EV_CELL_EVENT,
    EV_CELL_PORT,
    EV_CELL_BAG, /* Entries whose order means nothing (key.h). No guest sees one. */
    EV_CELL_GUEST
};

typedef struct {
    unsigned words : 27; /* With the header. In a cell that has moved: where to. */
    unsigned kind : 5;
    unsigned refs : 8, times : 6, data : 6, quiet : 6, tail : 2;
    unsigned is_marked : 1, has_moved : 1;
    unsigned is_static : 1; /* Lives outside the heap, never changes, and refers to nothing. */
    unsigned is_index : 1;  /* A guest that has a `walk` finds its cells through this one. */
} EvCell;

/* In a line of the processor's cache. */
#define EV_LINE_WORDS ((size_t)8)

/* Asks the processor to fetch a cell that will soon be used, as much of it as a task takes. */
static inline void ev_cell_prefetch(const void *cell)
{
    __builtin_prefetch(cell);
    __builtin_prefetch((const EvWord *)cell + EV_LINE_WORDS);
    __builtin_prefetch((const EvWord *)cell + 2 * EV_LINE_WORDS);
}

/* The words before a cell's tail. */
static inline size_t ev_cell_fixed_words(EvCell header)
{
    return 1U + header.refs + header.times + header.data + header.quiet;
}

/* The words that a snapshot keeps of a cell. */
static inline size_t ev_cell_used_words(EvCell header, const EvWord *cell)
{
    size_t words = header.words;
    if (header.tail >= EV_TAIL_SPARE_REFS) {
        for (size_t fixed = ev_cell_fixed_words(header); words > fixed && cell[words - 1] == 0;)
            words--;
    }
    return words;
}

/* The header for a struct whose fields are in the order: references, times, data, quiet data.
 * The arguments are the byte offsets where the last three start; each is a multiple of 8. */
#define EV_SHAPE(Type, cell_kind, times_at, data_at, quiet_at)                                     \
    ((EvCell){.words = sizeof(Type) / 8,                                                           \
              .kind = (cell_kind),                                                                 \
              .refs = (times_at) / 8 - 1,                                                          \
              .times = ((data_at) - (times_at)) / 8,                                               \
              .data = ((quiet_at) - (data_at)) / 8,                                                \
              .quiet = (sizeof(Type) - (quiet_at)) / 8})

/* The header for a struct of references, then data from `data_at`, then quiet data. */
#define EV_TIMELESS_SHAPE(Type, cell_kind, data_at, quiet_at)                                      \
    EV_SHAPE(Type, cell_kind, data_at, data_at, quiet_at)

typedef struct {
    EvWord *start;
    size_t words;
} EvChunk;

typedef struct EvHeap {
    EvWord *free, *limit; /* The hole being filled. */
    void *root;
    bool wants_collection;
    bool was_collected;     /* Since it was reset. */
    bool is_big_enough;     /* For what was alive at the last collection. */
    bool collects_eagerly;  /* For tests: always wants a collection. */
    EV_VEC(EvChunk) chunks; /* Snapshots are restored into the first. */
    EV_VEC(EvCell *) large;
    size_t sweep_chunk; /* Marks are cleared and holes found lazily, from here on. */
    EvWord *sweep_at;
    size_t bytes, threshold, max_bytes;
    EV_VEC(EvCell *) to_scan;
    void (*on_full)(struct EvHeap *heap); /* Must not return. */
} EvHeap;

void ev_heap_init(EvHeap *heap, size_t max_bytes, void (*on_full)(EvHeap *));
void ev_heap_free(EvHeap *heap);

/* Empties the heap, and returns its first `used` words for the caller to fill with cells. */
EvWord *ev_heap_reset(EvHeap *heap, size_t used);

/* Frees what neither the root nor one of the `extra` words leads to. */
void ev_heap_collect(EvHeap *heap, const EvWord *extra, size_t extra_count);

EvWord *ev_heap_find_room(EvHeap *heap, size_t words);

/* Returns a cell that is zero but for its header. */
static inline void *ev_heap_new_with_tail(EvHeap *heap, EvCell shape, EvTail tail,
                                          size_t tail_words)
{
    size_t words = shape.words + tail_words;
    EvWord *cell = heap->free;
    if (EV_LIKELY((size_t)(heap->limit - cell) >= words))
        heap->free += words;
    else
        cell = ev_heap_find_room(heap, words);
    shape.words = (unsigned)words;
    shape.tail = tail;
    memset(cell + 1, 0, (words - 1) * sizeof *cell);
    memcpy(cell, &shape, sizeof shape);
    return cell;
}

static inline void *ev_heap_new(EvHeap *heap, EvCell shape)
{
    return ev_heap_new_with_tail(heap, shape, EV_TAIL_DATA, 0);
}

/* A string in the heap. It never changes, and a NUL follows it. */
typedef struct {
    EvCell cell;
    uint64_t size;
    char bytes[];
} EvText;

EvText *ev_text_new(EvHeap *heap, EvStr str);
/* The same, but in `arena`: for constants, which snapshots then need not copy. */
EvText *ev_text_static(EvArena *arena, EvStr str);

/* NULL reads as the empty string. */
static inline EvStr ev_text_str(const EvText *text)
{
    return text != NULL ? (EvStr){text->bytes, text->size} : (EvStr){"", 0};
}

/* A row of references in the heap. Unused places at its end hold 0. */
typedef struct {
    EvCell cell;
    EvWord items[];
} EvRow;

static inline EvRow *ev_row_new(EvHeap *heap, size_t size)
{
    return ev_heap_new_with_tail(heap, (EvCell){.words = 1}, EV_TAIL_SPARE_REFS, size);
}

static inline size_t ev_row_size(const EvRow *row)
{
    return row != NULL ? (size_t)row->cell.words - 1 : 0;
}

/* Returns `row`, or a longer copy of it, with at least `size` places. */
EvRow *ev_row_reserve(EvHeap *heap, EvRow *row, size_t size);

#endif
