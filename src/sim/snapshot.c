/* Cheney's copying traversal, begun with the cells of the key so that each part lies together. */
#include "sim/snapshot.h"

#include "sim/journal.h"

/* Copies a cell, and leaves its offset in words in the old header. */
static inline void move(EvImage *image, EvCell *cell)
{
    EvCell header = *cell;
    size_t words = ev_cell_used_words(header, (const EvWord *)cell), at = image->cells.count;
    header.words = (unsigned)words;
    header.is_marked = false;
    EV_RESERVE(image->cells, at + words);
    EvWord *copy = image->cells.items + at;
    image->cells.count = at + words;
    memcpy(copy, &header, sizeof header);
    for (size_t i = 1; i < words; i++)
        copy[i] = ((const EvWord *)cell)[i];
    *cell = (EvCell){.words = (unsigned)at, .has_moved = true};
}

/* Updates a word of the copy, which is at `cells`. Returns where the copy is afterwards. */
EV_INLINE EvWord *copy_reference(EvImage *image, EvWord base, EvWord *cells, size_t at)
{
    EvCell *cell = ev_word_cell(cells[at]);
    if (!ev_word_is_cell(cells[at]))
        return cells;
    if (EV_UNLIKELY(!cell->has_moved)) {
        if (cell->is_static)
            return cells;
        move(image, cell);
        cells = image->cells.items;
    }
    cells[at] = base + cell->words * sizeof(EvWord);
    return cells;
}

static void copy_reachable(EvImage *image, EvWord base, EvRenaming *renaming)
{
    EvWord *cells = image->cells.items;
    for (size_t at = 0; at < image->cells.count;) {
        EvCell cell = *(const EvCell *)&cells[at];
        size_t end = at++ + cell.words;
        for (size_t last = at + cell.refs; at < last; at++)
            cells = copy_reference(image, base, cells, at);
        for (size_t last = at + cell.times; at < last; at++)
            cells[at] = ev_rename(renaming, cells[at]);
        at = cell.tail == EV_TAIL_DATA ? end : at + cell.data + cell.quiet;
        for (; at < end; at += cell.tail == EV_TAIL_ENTRIES ? 3 : 1) {
            cells = copy_reference(image, base, cells, at);
            if (cell.tail == EV_TAIL_ENTRIES)
                cells[at + 1] = ev_rename(renaming, cells[at + 1]);
        }
    }
}

void ev_snapshot_take(EvSnapshot *snapshot, EvSim *sim, EvKey *key)
{
    snapshot->base = sim->heap.chunks.items[0].start;
    EvImage *image = &snapshot->image;
    EvRenaming renaming;
    ev_renaming_start(&renaming, &sim->zone);
    ev_key_lay_out(key, image);
    image->cells.count = 0;
    for (size_t i = 0; i < key->order.count; i++)
        move(image, key->order.items[i]);
    copy_reachable(image, ev_cell_word(snapshot->base), &renaming);

    const EvTime *times = renaming.meaning;
    snapshot->counters = sim->counters;
    snapshot->unknowns = renaming.count;
    snapshot->bounds.count = (size_t)snapshot->unknowns * snapshot->unknowns;
    EV_RESERVE(snapshot->bounds, snapshot->bounds.count);
    ev_zone_project(&sim->zone, times, snapshot->unknowns, snapshot->bounds.items);
    if (sim->journal != NULL)
        ev_journal_rename(sim->journal, times, snapshot->unknowns);
}

static void relocate(EvWord *words, size_t count, size_t stride, const EvSnapshot *snapshot,
                     const EvWord *home)
{
    for (size_t i = 0; i < count; i += stride) {
        EvWord offset = words[i] - ev_cell_word(snapshot->base);
        if (ev_word_is_cell(words[i]) && offset < snapshot->image.cells.count * sizeof(EvWord))
            words[i] = ev_cell_word(home) + offset;
    }
}

void ev_snapshot_restore(const EvSnapshot *snapshot, EvSim *sim)
{
    EvWord *home = ev_heap_reset(&sim->heap, snapshot->image.cells.count);
    memcpy(home, snapshot->image.cells.items, snapshot->image.cells.count * sizeof(EvWord));
    /* The heap's first chunk moves only when a state has outgrown it. */
    for (EvWord *at = home; home != snapshot->base && at < home + snapshot->image.cells.count;) {
        const EvCell *cell = (const EvCell *)at;
        size_t fixed = ev_cell_fixed_words(*cell);
        relocate(at + 1, cell->refs, 1, snapshot, home);
        if (cell->tail != EV_TAIL_DATA)
            relocate(at + fixed, cell->words - fixed, cell->tail == EV_TAIL_ENTRIES ? 3 : 1,
                     snapshot, home);
        at += cell->words;
    }
    ev_zone_load(&sim->zone, snapshot->bounds.items, snapshot->unknowns);
    sim->counters = snapshot->counters;
    ev_sim_plan_check(sim);
    if (snapshot->guest != NULL)
        sim->guest->type->restore(sim->guest, snapshot->guest);
}

void ev_snapshot_add_guest(EvSnapshot *snapshot, EvSim *sim)
{
    if (sim->guest->traits.has_outside_state)
        snapshot->guest = sim->guest->type->save(sim->guest, &snapshot->guest_bytes);
}

void ev_snapshot_drop_guest(EvSnapshot *snapshot, EvSim *sim)
{
    if (snapshot->guest != NULL)
        sim->guest->type->discard(sim->guest, snapshot->guest);
    snapshot->guest = NULL;
    snapshot->guest_bytes = 0;
}

size_t ev_snapshot_bytes(const EvSnapshot *snapshot)
{
    const EvImage *image = &snapshot->image;
    return (image->cells.capacity + snapshot->bounds.capacity) * 8 +
           image->parts.capacity * sizeof(EvPart) + image->ends.capacity * sizeof(EvLooseEnd) +
           snapshot->guest_bytes;
}

void ev_snapshot_free(EvSnapshot *snapshot, EvSim *sim)
{
    ev_snapshot_drop_guest(snapshot, sim);
    free(snapshot->image.cells.items);
    free(snapshot->image.parts.items);
    free(snapshot->image.ends.items);
    free(snapshot->bounds.items);
}
