/* Marks from the root, and allocates by bumping a pointer through the holes between marked cells.
 */
#include "sim/heap.h"

enum {
    CHUNK_WORDS = 8 * 1024,
    LARGE_WORDS = 1024,
    FEW_CELLS = 64,
    MOST_WORDS = (1 << 27) - 1,
    LEAST_THRESHOLD = 256 * 1024 /* Small enough that short-lived cells stay in the cache. */
};

static EvWord *claim(EvHeap *heap, size_t words)
{
    size_t bytes = words * sizeof(EvWord);
    if (words > MOST_WORDS || heap->bytes + bytes > heap->max_bytes)
        heap->on_full(heap);
    heap->bytes += bytes;
    if (heap->bytes > heap->threshold)
        heap->wants_collection = true;
    return ev_alloc_pages(bytes);
}

void ev_heap_init(EvHeap *heap, size_t max_bytes, void (*on_full)(EvHeap *))
{
    *heap = (EvHeap){.max_bytes = max_bytes, .on_full = on_full};
    EV_PUSH(heap->chunks, (EvChunk){ev_realloc(NULL, CHUNK_WORDS * sizeof(EvWord)), CHUNK_WORDS});
    ev_heap_reset(heap, 0);
}

EvWord *ev_heap_reset(EvHeap *heap, size_t used)
{
    while (heap->chunks.count > 1)
        free(heap->chunks.items[--heap->chunks.count].start);
    while (heap->large.count > 0)
        free(heap->large.items[--heap->large.count]);
    EvChunk *first = &heap->chunks.items[0];
    if (first->words < used + CHUNK_WORDS / 2) {
        free(first->start);
        first->words = 2 * used + CHUNK_WORDS;
        first->start = ev_realloc(NULL, first->words * sizeof(EvWord));
    }
    heap->free = first->start + used;
    heap->sweep_at = heap->limit = first->start + first->words;
    heap->sweep_chunk = 0;
    heap->root = used > 0 ? first->start : NULL;
    heap->bytes = first->words * sizeof(EvWord);
    heap->threshold = heap->bytes + LEAST_THRESHOLD;
    heap->is_big_enough = heap->was_collected = false;
    heap->wants_collection = heap->collects_eagerly;
    return first->start;
}

void ev_heap_free(EvHeap *heap)
{
    free(ev_heap_reset(heap, 0));
    free(heap->chunks.items);
    free(heap->large.items);
    free(heap->to_scan.items);
}

static void write_dead_cell(EvWord *from, const EvWord *to)
{
    if (from < to)
        *(EvCell *)from = (EvCell){.words = (unsigned)(to - from)};
}

/* Gives up the current hole, leaving a dead cell there so that the chunk can be walked. */
static void close_hole(EvHeap *heap)
{
    write_dead_cell(heap->free, heap->limit);
    heap->limit = heap->free;
}

/* Sweeps on to the next run of dead cells and makes it the hole. False when all is swept. */
static bool next_hole(EvHeap *heap)
{
    close_hole(heap);
    for (;;) {
        const EvChunk *chunk = &heap->chunks.items[heap->sweep_chunk];
        EvWord *at = heap->sweep_at, *end = chunk->start + chunk->words;
        for (; at < end && ((EvCell *)at)->is_marked; at += ((EvCell *)at)->words)
            ((EvCell *)at)->is_marked = false;
        heap->free = at;
        while (at < end && !((EvCell *)at)->is_marked)
            at += ((EvCell *)at)->words;
        heap->sweep_at = heap->limit = at;
        if (heap->free < heap->limit)
            return true;
        if (heap->sweep_chunk + 1 == heap->chunks.count)
            return false;
        heap->sweep_at = heap->chunks.items[++heap->sweep_chunk].start;
        /* Ask while a chunk is left to go on with, or each collection would add one. */
        if (heap->sweep_chunk + 1 == heap->chunks.count && heap->is_big_enough)
            heap->wants_collection = true;
    }
}

/* A large heap grows by huge pages, unless that would take it near its limit. */
static size_t words_of_next_chunk(const EvHeap *heap)
{
    bool is_large = heap->bytes >= 2 * EV_HUGE_PAGE && heap->bytes < heap->max_bytes / 2;
    return is_large ? EV_HUGE_PAGE / sizeof(EvWord) : CHUNK_WORDS;
}

EvWord *ev_heap_find_room(EvHeap *heap, size_t words)
{
    if (words > LARGE_WORDS) {
        EvWord *cell = claim(heap, words);
        EV_PUSH(heap->large, (EvCell *)cell);
        return cell;
    }
    while ((size_t)(heap->limit - heap->free) < words) {
        if (next_hole(heap))
            continue;
        size_t more = words_of_next_chunk(heap);
        heap->free = claim(heap, more);
        heap->sweep_at = heap->limit = heap->free + more;
        heap->sweep_chunk = heap->chunks.count;
        EV_PUSH(heap->chunks, (EvChunk){heap->free, more});
    }
    heap->free += words;
    return heap->free - words;
}

static void mark(EvHeap *heap, const EvWord *words, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i += stride) {
        if (!ev_word_is_cell(words[i]))
            continue;
        EvCell *cell = ev_word_cell(words[i]);
        if (cell->is_marked || cell->is_static)
            continue;
        cell->is_marked = true;
        EV_PUSH(heap->to_scan, cell);
    }
}

typedef struct {
    EvWord *cells[FEW_CELLS]; /* In the order of their addresses, while there are few. */
    size_t count;
} Survivors;

static void note_survivor(Survivors *survivors, EvWord *cell)
{
    size_t at = survivors->count++;
    if (at >= FEW_CELLS)
        return;
    for (; at > 0 && (uintptr_t)survivors->cells[at - 1] > (uintptr_t)cell; at--)
        survivors->cells[at] = survivors->cells[at - 1];
    survivors->cells[at] = cell;
}

/* Makes each gap between survivors one dead cell, so that the sweep need not walk through it. */
static void bridge_gaps(const EvChunk *chunk, const Survivors *survivors)
{
    EvWord *at = chunk->start, *end = at + chunk->words;
    for (size_t i = 0; i < survivors->count; i++) {
        EvWord *cell = survivors->cells[i];
        if ((uintptr_t)cell < (uintptr_t)at || (uintptr_t)cell >= (uintptr_t)end)
            continue;
        write_dead_cell(at, cell);
        at = cell + ((const EvCell *)cell)->words;
    }
    write_dead_cell(at, end);
}

/* Returns the words in the cells marked. */
static size_t mark_reachable(EvHeap *heap, Survivors *survivors)
{
    size_t live = 0;
    while (heap->to_scan.count > 0) {
        EvCell *cell = heap->to_scan.items[--heap->to_scan.count];
        EvWord *words = (EvWord *)cell;
        note_survivor(survivors, words);
        size_t fixed = ev_cell_fixed_words(*cell);
        mark(heap, words + 1, cell->refs, 1);
        if (cell->tail != EV_TAIL_DATA)
            mark(heap, words + fixed, cell->words - fixed, cell->tail == EV_TAIL_ENTRIES ? 3 : 1);
        live += cell->words;
    }
    return live;
}

static void sweep_large(EvHeap *heap)
{
    size_t kept = 0;
    for (size_t i = 0; i < heap->large.count; i++) {
        EvCell *cell = heap->large.items[i];
        if (cell->is_marked) {
            cell->is_marked = false;
            heap->large.items[kept++] = cell;
        } else {
            heap->bytes -= cell->words * sizeof(EvWord);
            free(cell);
        }
    }
    heap->large.count = kept;
}

void ev_heap_collect(EvHeap *heap, const EvWord *extra, size_t extra_count)
{
    while (next_hole(heap)) {
    }
    EvWord root = ev_cell_word(heap->root);
    mark(heap, &root, 1, 1);
    mark(heap, extra, extra_count, 1);
    Survivors survivors = {0};
    size_t live = mark_reachable(heap, &survivors) * sizeof(EvWord);
    for (size_t i = 0; survivors.count <= FEW_CELLS && i < heap->chunks.count; i++)
        bridge_gaps(&heap->chunks.items[i], &survivors);
    sweep_large(heap);
    heap->was_collected = true;
    heap->sweep_chunk = 0;
    heap->sweep_at = heap->chunks.items[0].start;
    /* While most of the heap is alive it is growing, and collecting often would be wasted. */
    size_t wanted = live * (live > heap->bytes / 4 * 3 ? 3 : 2) + LEAST_THRESHOLD;
    heap->threshold =
        (size_t)ev_min((int64_t)wanted, (int64_t)(live / 4 + heap->max_bytes / 4 * 3));
    heap->is_big_enough = heap->bytes > wanted;
    heap->wants_collection = heap->collects_eagerly;
}

static EvCell text_shape(void)
{
    return EV_TIMELESS_SHAPE(EvText, EV_CELL_TEXT, offsetof(EvText, size), sizeof(EvText));
}

static EvText *fill_text(EvText *text, EvStr str)
{
    text->size = str.size;
    if (str.size > 0)
        memcpy(text->bytes, str.bytes, str.size);
    return text;
}

EvText *ev_text_new(EvHeap *heap, EvStr str)
{
    return fill_text(ev_heap_new_with_tail(heap, text_shape(), EV_TAIL_DATA, str.size / 8 + 1),
                     str);
}

EvText *ev_text_static(EvArena *arena, EvStr str)
{
    EvText *text = ev_arena_alloc(arena, sizeof *text + str.size + 1);
    text->cell = text_shape();
    text->cell.is_static = true;
    return fill_text(text, str);
}

EvRow *ev_row_reserve(EvHeap *heap, EvRow *row, size_t size)
{
    size_t had = ev_row_size(row);
    if (row != NULL && had >= size)
        return row;
    EvRow *longer = ev_row_new(heap, size > 2 * had ? size : 2 * had);
    if (had > 0)
        memcpy(longer->items, row->items, had * sizeof(EvWord));
    return longer;
}
