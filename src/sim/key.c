/* Walks breadth first: the cells that are in no part, and then each part. The header of a cell that
 * has been met is replaced by its place in `seen`. */
#include "sim/key.h"

#include "sim/agenda.h"

/* A name says which group a cell is in, and which of that group's cells it is. A guest's values
 * leave this range of words free. */
#define NAME(group, index) (UINT64_C(1) << 48 | (EvWord)(group) << 27 | (index))
enum {
    OWN_GROUP,
    COMMON_GROUP, /* The groups above it are the pinned parts. */
    LAST_BIT = 63
};

typedef struct {
    EvCell *cell;
    EvWord header;
    uint32_t piece, index;
} Seen;

/* A part of the state in hand. The first piece is no part, but all the common cells. */
typedef struct {
    EvPart part;
    EvWord *kept; /* Where its cells are, if it was not walked. */
    uint32_t first_seen, cells;
    uint32_t first_time, times;
    /* A part that another refers to is *pinned*: it gets a group, and is never sorted or kept. */
    uint32_t group;
} Piece;

typedef struct EvKeyWalk {
    EvLinks links;
    EvSim *sim;
    const EvImage *restored;
    size_t next_known; /* The first of its parts that has not been passed. */

    EV_VEC(EvWord) words;
    EvWord *end; /* Of the words so far. */
    EV_VEC(Seen) seen;
    size_t scanned;
    EV_VEC(const EvAgenda *) bags;
    EV_VEC(Piece) pieces;
    uint32_t piece, first_seen; /* Of the piece in hand. */
    EV_VEC(uint32_t) pinned;
    EV_VEC(const Piece *) sorted;
    EV_VEC(EvLooseEnd) ends;
    EV_VEC(EvTime) times;
    EV_VEC(EvHandle) handles;
    size_t handles_given;
    EvSummary summary;
    EvRenaming renaming;
} Walk;

/* What is being walked. Each use is a constant, so that each gets a loop of its own. */
typedef enum {
    COMMON,
    PART,
    BESIDE_GUEST /* All the cells of a guest that has outside state, which no digest would cover. */
} Mode;

/* ---- Cells ---- */

static inline EvWord meet(Walk *walk, EvCell *cell)
{
    uint32_t at = (uint32_t)walk->seen.count, index = at - walk->first_seen;
    EV_PUSH(walk->seen, (Seen){cell, *(EvWord *)cell, walk->piece, index});
    *cell = (EvCell){.words = at, .has_moved = true};
    return NAME(OWN_GROUP, index);
}

static inline EvWord name_outside(Walk *walk, const Seen *seen)
{
    Piece *owner = &walk->pieces.items[seen->piece];
    if (EV_UNLIKELY(owner->group == OWN_GROUP)) {
        EV_PUSH(walk->pinned, seen->piece);
        owner->group = COMMON_GROUP + (uint32_t)walk->pinned.count;
    }
    return NAME(owner->group, seen->index);
}

/* Returns the key's word for the reference at `offset` in the piece. */
EV_INLINE EvWord name_reference(Walk *walk, Mode mode, EvWord word, size_t offset)
{
    if (word == 0)
        return 0;
    bool is_left_to_guest = mode == BESIDE_GUEST && walk->sim->guest->type->walk != NULL;
    if (!ev_word_is_cell(word)) {
        if (is_left_to_guest)
            EV_PUSH(walk->handles, word);
        return is_left_to_guest ? 1 : word;
    }
    EvCell *cell = ev_word_cell(word);
    if (!cell->has_moved)
        return cell->is_static ? word : is_left_to_guest && cell->is_index ? 0 : meet(walk, cell);
    const Seen *seen = &walk->seen.items[cell->words];
    if (mode != PART || seen->piece == walk->piece)
        return NAME(OWN_GROUP, seen->index);
    EvWord name = name_outside(walk, seen);
    EV_PUSH(walk->ends, (EvLooseEnd){offset, name});
    return name;
}

/* The times of a part are named once its place is known. */
EV_INLINE EvWord name_time(Walk *walk, Mode mode, EvWord word, size_t offset)
{
    if (mode != PART || word == 0)
        return ev_rename(&walk->renaming, word);
    EV_PUSH(walk->ends, (EvLooseEnd){offset, 0});
    EV_PUSH(walk->times, (EvTime){(int64_t)word});
    return 1;
}

/* Writes the words of the cells that were met, and of those that they lead to. Returns how many
 * words a copy of them takes. */
EV_INLINE size_t scan(Walk *walk, Mode mode)
{
    EvWord *out = walk->end;
    size_t offset = 0;
    for (; walk->scanned < walk->seen.count; walk->scanned++) {
        const Seen *seen = &walk->seen.items[walk->scanned];
        const EvWord *words = (const EvWord *)seen->cell;
        EvCell header;
        memcpy(&header, &seen->header, sizeof header);
        size_t size = ev_cell_used_words(header, words), at = 1;
        bool is_bag = mode == COMMON && header.kind == EV_CELL_BAG;
        header.words = is_bag ? 0 : (unsigned)size;
        header.is_marked = false;
        memcpy(out++, &header, sizeof header);
        if (is_bag) {
            EV_PUSH(walk->bags, (const EvAgenda *)words);
            offset += size;
            continue;
        }
        for (size_t end = at + header.refs; at < end; at++)
            *out++ = name_reference(walk, mode, words[at], offset + at);
        for (size_t end = at + header.times; at < end; at++)
            *out++ = name_time(walk, mode, words[at], offset + at);
        for (size_t end = at + header.data; at < end; at++)
            *out++ = words[at];
        for (at += header.quiet; at < size; at++) {
            *out++ = header.tail == EV_TAIL_DATA
                         ? words[at]
                         : name_reference(walk, mode, words[at], offset + at);
            if (header.tail == EV_TAIL_ENTRIES) {
                *out++ = name_time(walk, mode, words[at + 1], offset + at + 1);
                at += 2;
            }
        }
        offset += size;
    }
    walk->end = out;
    return offset;
}

static void unmark(const Walk *walk)
{
    for (size_t i = 0; i < walk->seen.count; i++)
        *(EvWord *)walk->seen.items[i].cell = walk->seen.items[i].header;
}

/* ---- Parts ---- */

/* The part of the restored image that starts at `item`, or NULL. They come in the same order. */
static const EvPart *known_part(Walk *walk, const void *item)
{
    const EvImage *image = walk->restored;
    size_t start =
        (ev_cell_word(item) - ev_cell_word(walk->sim->heap.chunks.items[0].start)) / sizeof(EvWord);
    for (; start < image->cells.count && walk->next_known < image->parts.count;
         walk->next_known++) {
        const EvPart *part = &image->parts.items[walk->next_known];
        if (part->start >= start)
            return part->start == start ? part : NULL;
    }
    return NULL;
}

/* Takes a part over from the restored image, if a walk would only find the same again. A cell that
 * was met already has another header, and so counts as a change. */
static bool keep_part(Walk *walk, Piece *piece, EvWord *cells)
{
    const EvPart *known = known_part(walk, cells);
    if (known == NULL || known->bag != piece->part.bag ||
        memcmp(cells, walk->restored->cells.items + known->start, known->words * sizeof *cells) !=
            0)
        return false;
    for (size_t i = 0; i < known->ends; i++) {
        EvLooseEnd end = walk->restored->ends.items[known->first_end + i];
        const EvCell *cell = ev_word_cell(cells[end.offset]);
        if (end.name == 0)
            EV_PUSH(walk->times, (EvTime){(int64_t)cells[end.offset]});
        else if (!cell->has_moved || name_outside(walk, &walk->seen.items[cell->words]) != end.name)
            return false;
    }
    piece->part = *known;
    piece->kept = cells;
    return true;
}

/* Whether a cell that was just walked lies in a part that was kept, and so is in the key twice. */
static bool overlaps_kept(const Walk *walk, const Piece *walked)
{
    EvWord home = ev_cell_word(walk->sim->heap.chunks.items[0].start);
    for (size_t i = walked->first_seen; i < walk->seen.count; i++) {
        size_t at = (ev_cell_word(walk->seen.items[i].cell) - home) / sizeof(EvWord);
        for (const Piece *other = walk->pieces.items;
             at < walk->restored->cells.count && other < walked; other++) {
            if (other->kept != NULL && at - other->part.start < other->part.words)
                return true;
        }
    }
    return false;
}

static void walk_part(Walk *walk, Piece *piece, const void *item)
{
    EvWord *start = walk->end;
    walk->piece = (uint32_t)(piece - walk->pieces.items);
    walk->first_seen = piece->first_seen = (uint32_t)walk->seen.count;
    piece->part.first_end = (uint32_t)walk->ends.count;
    *walk->end++ = piece->part.bag;
    *walk->end++ = name_reference(walk, PART, ev_cell_word(item), 0);
    piece->part.words = (uint32_t)scan(walk, PART);
    piece->part.ends = (uint32_t)walk->ends.count - piece->part.first_end;
    piece->part.digest = ev_hash(start, (size_t)(walk->end - start) * sizeof *start);
    piece->cells = (uint32_t)walk->seen.count - piece->first_seen;
    walk->end = start;
}

/* Returns false if a part was kept that should not have been. */
static bool add_bag(Walk *walk, const EvAgenda *bag, EvWord name)
{
    EV_RESERVE(walk->pieces, walk->pieces.count + bag->count);
    for (const EvSlot *slot = bag->slots; slot < bag->slots + bag->count; slot++) {
        Piece *piece = &walk->pieces.items[walk->pieces.count++];
        *piece = (Piece){.part.bag = name, .first_time = (uint32_t)walk->times.count};
        EV_PUSH(walk->times, slot->time);
        if (!keep_part(walk, piece, slot->item)) {
            walk->times.count = piece->first_time + 1;
            walk_part(walk, piece, slot->item);
            if (overlaps_kept(walk, piece))
                return false;
        }
        piece->times = (uint32_t)walk->times.count - piece->first_time;
    }
    return true;
}

/* ---- Putting parts in order ---- */

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Negative if `a` tends to be the earlier. Neither the names of the unknowns nor the order of the
 * bag may show in the answer, or states that are equal would be kept apart. */
static int compare_times(const EvSim *sim, EvTime a, EvTime b)
{
    if (ev_is_never(a) || ev_is_never(b))
        return ev_is_never(a) - ev_is_never(b);
    const EvZone *zone = &sim->zone;
    EvTime now = sim->clock->now;
    int order = compare(ev_zone_most(zone, a, b), ev_zone_most(zone, b, a));
    if (order == 0)
        order = compare(ev_zone_most(zone, a, now), ev_zone_most(zone, b, now));
    return order != 0 ? order : compare(ev_zone_most(zone, now, b), ev_zone_most(zone, now, a));
}

static bool precedes(const Walk *walk, const Piece *a, const Piece *b)
{
    int order = compare((int64_t)a->part.digest.low, (int64_t)b->part.digest.low);
    for (size_t i = 0; order == 0 && i < a->times && i < b->times; i++)
        order = compare_times(walk->sim, walk->times.items[a->first_time + i],
                              walk->times.items[b->first_time + i]);
    return order < 0;
}

static void write_part(Walk *walk, const Piece *piece)
{
    *walk->end++ = piece->part.digest.low;
    *walk->end++ = piece->part.digest.high;
    for (size_t i = 0; i < piece->times; i++)
        *walk->end++ =
            ev_rename(&walk->renaming, (EvWord)walk->times.items[piece->first_time + i].bits);
}

/* Parts with no time need no order: the sum of their digests stands for them. */
static void write_parts(Walk *walk)
{
    EvSummary *summary = &walk->summary;
    EV_RESERVE(walk->sorted, walk->pieces.count);
    const Piece **sorted = walk->sorted.items;
    size_t count = 0;
    for (const Piece *piece = walk->pieces.items + 1; piece <= &EV_LAST(walk->pieces); piece++) {
        if (piece->group != OWN_GROUP)
            continue;
        if (piece->times == 1 && ev_is_never(walk->times.items[piece->first_time])) {
            summary->sum = ev_hash_add(summary->sum, piece->part.digest);
            summary->parts++;
            summary->kept += piece->kept != NULL;
            continue;
        }
        size_t at = count++;
        for (; at > 0 && precedes(walk, piece, sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = piece;
    }
    summary->is_whole = summary->parts == walk->pieces.count - 1;
    *walk->end++ = walk->pinned.count;
    for (size_t i = 0; i < walk->pinned.count; i++)
        write_part(walk, &walk->pieces.items[walk->pinned.items[i]]);
    for (size_t i = 0; i < count; i++)
        write_part(walk, sorted[i]);
}

/* ---- The whole ---- */

static void start_walk(Walk *walk, const EvImage *restored)
{
    /* No cell gives more words than it takes in the heap, bar the few that close the key. */
    EV_RESERVE(walk->words, walk->sim->heap.bytes / sizeof(EvWord) + 8);
    walk->end = walk->words.items;
    walk->restored = restored;
    walk->summary = (EvSummary){0};
    walk->seen.count = walk->bags.count = walk->pieces.count = walk->pinned.count = 0;
    walk->ends.count = walk->times.count = walk->handles.count = 0;
    walk->next_known = walk->scanned = walk->handles_given = 0;
    walk->piece = walk->first_seen = 0;
    EV_PUSH(walk->pieces, (Piece){.group = COMMON_GROUP});
    ev_renaming_start(&walk->renaming, &walk->sim->zone);
    meet(walk, walk->sim->heap.root);
}

static void walk_heap(Walk *walk, const EvImage *restored)
{
    static const EvImage nothing;
    start_walk(walk, restored);
    walk->pieces.items[0].part.words = (uint32_t)scan(walk, COMMON);
    walk->pieces.items[0].cells = (uint32_t)walk->seen.count;
    for (size_t i = 0; i < walk->bags.count; i++) {
        if (!add_bag(walk, walk->bags.items[i], i)) {
            unmark(walk);
            walk_heap(walk, &nothing);
            return;
        }
    }
    write_parts(walk);
}

static EvHandle next_handle(EvLinks *links)
{
    Walk *walk = (Walk *)links;
    bool is_left = walk->handles_given < walk->handles.count;
    return is_left ? walk->handles.items[walk->handles_given++] : 0;
}

static EvWord name_cell(EvLinks *links, void *cell)
{
    Walk *walk = (Walk *)links;
    EvWord name = name_reference(walk, BESIDE_GUEST, ev_cell_word(cell), 0);
    scan(walk, BESIDE_GUEST);
    return name;
}

static void walk_heap_and_guest(Walk *walk, EvGuest *guest)
{
    start_walk(walk, NULL);
    name_cell(&walk->links, walk->sim->heap.root);
    EvHash hash = guest == NULL               ? (EvHash){0}
                  : guest->type->walk != NULL ? guest->type->walk(guest, &walk->links)
                                              : guest->type->key(guest);
    walk->pieces.items[0].cells = (uint32_t)walk->seen.count;
    *walk->end++ = hash.low;
    *walk->end++ = hash.high;
}

void ev_key_take(EvKey *key, EvSim *sim, const EvImage *restored)
{
    if (sim->watcher != NULL && sim->watcher->tidy != NULL)
        sim->watcher->tidy(sim->watcher, sim);
    if (key->walk == NULL)
        key->walk = ev_alloc(sizeof *key->walk);
    Walk *walk = key->walk;
    walk->links = (EvLinks){next_handle, name_cell};
    walk->sim = sim;
    if (sim->guest->traits.has_outside_state)
        walk_heap_and_guest(walk, key->is_only_for_layout ? NULL : sim->guest);
    else
        walk_heap(walk, restored);
    key->summary = walk->summary;
    key->summary.common =
        ev_hash(walk->words.items, (size_t)(walk->end - walk->words.items) * sizeof(EvWord));
    key->hash = ev_hash_add(key->summary.common, key->summary.sum);
    uint32_t unknowns = walk->renaming.count;
    key->bounds.count = (size_t)unknowns * unknowns;
    EV_RESERVE(key->bounds, key->bounds.count);
    ev_zone_project(&sim->zone, walk->renaming.meaning, unknowns, key->bounds.items);
}

uint64_t ev_image_names_used(const EvImage *image)
{
    uint64_t names = 0;
    for (size_t i = 0; i < image->ends.count; i++) {
        EvWord index = image->ends.items[i].name - NAME(COMMON_GROUP, 0);
        names |= UINT64_C(1) << (index < LAST_BIT ? index : LAST_BIT);
    }
    return names;
}

/* After a collection, a new cell may be where an old one was. */
uint64_t ev_key_steady_names(const EvKey *key)
{
    const Walk *walk = key->walk;
    const EvImage *image = walk->restored;
    const EvHeap *heap = &walk->sim->heap;
    uint64_t names = 0;
    size_t at = 0;
    for (size_t i = 0; i < LAST_BIT && i < walk->pieces.items[0].cells && at < image->cells.count &&
                       !heap->was_collected;
         i++) {
        names |= (uint64_t)((EvWord *)walk->seen.items[i].cell == heap->chunks.items[0].start + at)
                 << i;
        at += ((const EvCell *)&image->cells.items[at])->words;
    }
    return names;
}

void ev_key_give_zone(const EvKey *key, EvSim *sim)
{
    const EvRenaming *renaming = &key->walk->renaming;
    ev_zone_replace(&sim->zone, renaming->meaning, renaming->count, key->bounds.items);
}

void ev_key_lay_out(EvKey *key, EvImage *image)
{
    const Walk *walk = key->walk;
    unmark(walk);
    key->order.count = image->parts.count = image->ends.count = 0;
    uint32_t start = 0;
    for (const Piece *piece = walk->pieces.items; piece <= &EV_LAST(walk->pieces); piece++) {
        EvPart part = piece->part;
        for (size_t i = 0; i < piece->cells; i++)
            EV_PUSH(key->order, walk->seen.items[piece->first_seen + i].cell);
        for (size_t at = 0; piece->kept != NULL && at < part.words;
             at += EV_LAST(key->order)->words)
            EV_PUSH(key->order, (EvCell *)(piece->kept + at));
        if (piece->group == OWN_GROUP && part.words > 0) {
            const EvLooseEnd *ends =
                piece->kept != NULL ? walk->restored->ends.items : walk->ends.items;
            part.start = start;
            part.first_end = (uint32_t)image->ends.count;
            EV_PUSH(image->parts, part);
            for (size_t i = 0; i < part.ends; i++)
                EV_PUSH(image->ends, ends[piece->part.first_end + i]);
        }
        start += part.words;
    }
}

void ev_key_free(EvKey *key)
{
    Walk *walk = key->walk;
    free(key->bounds.items);
    free(key->order.items);
    if (walk == NULL)
        return;
    free(walk->words.items);
    free(walk->seen.items);
    free(walk->bags.items);
    free(walk->pieces.items);
    free(walk->pinned.items);
    free(walk->sorted.items);
    free(walk->ends.items);
    free(walk->times.items);
    free(walk->handles.items);
    free(walk);
}
