/* Cheney's copying traversal, begun with the cells of the key so that each part lies together. */
#include "sim/snapshot.h"

#include "sim/journal.h"

typedef struct {
    EvImage *image;
    EvWord base;
    EvRenaming renaming;
} Copier;

/* Copies a cell, and leaves its offset in words in the old header. */
static void move(EvImage *image, EvCell *cell)
{
    EvCell header = *cell;
    size_t words = ev_cell_used_words(header, (const EvWord *)cell), at = image->cells.count;
    header.words = (unsigned)words;
    header.is_marked = false;
    *cell = header;
    EV_RESERVE(image->cells, at + words);
    memcpy(image->cells.items + at, cell, words * sizeof(EvWord));
    image->cells.count += words;
    *cell = (EvCell){.words = (unsigned)at, .has_moved = true};
}

/* Each of these updates a word of the copy. */
static inline void copy_reference(Copier *copier, size_t at)
{
    EvWord word = copier->image->cells.items[at];
    EvCell *cell = ev_word_cell(word);
    if (!ev_word_is_cell(word) || cell->is_static)
        return;
    if (EV_UNLIKELY(!cell->has_moved))
        move(copier->image, cell);
    copier->image->cells.items[at] = copier->base + cell->words * sizeof(EvWord);
}

static inline void copy_time(Copier *copier, size_t at)
{
    EvWord *word = &copier->image->cells.items[at];
    *word = ev_rename(&copier->renaming, *word);
}

static void copy_reachable(Copier *copier)
{
    for (size_t at = 0; at < copier->image->cells.count;) {
        EvCell cell = *(const EvCell *)&copier->image->cells.items[at];
        size_t end = at++ + cell.words;
        for (size_t last = at + cell.refs; at < last; at++)
            copy_reference(copier, at);
        for (size_t last = at + cell.times; at < last; at++)
            copy_time(copier, at);
        at = cell.tail == EV_TAIL_DATA ? end : at + cell.data + cell.quiet;
        for (; at < end; at += cell.tail == EV_TAIL_ENTRIES ? 3 : 1) {
            copy_reference(copier, at);
            if (cell.tail == EV_TAIL_ENTRIES)
                copy_time(copier, at + 1);
        }
    }
}

void ev_snapshot_take(EvSnapshot *snapshot, EvSim *sim, EvKey *key)
{
    snapshot->base = sim->heap.chunks.items[0].start;
    Copier copier;
    copier.image = &snapshot->image;
    copier.base = ev_cell_word(snapshot->base);
    ev_renaming_start(&copier.renaming, &sim->zone);
    ev_key_lay_out(key, copier.image);
    copier.image->cells.count = 0;
    for (size_t i = 0; i < key->order.count; i++)
        move(copier.image, key->order.items[i]);
    copy_reachable(&copier);

    const EvTime *times = copier.renaming.meaning;
    snapshot->counters = sim->counters;
    snapshot->unknowns = copier.renaming.count;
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
