/* Cheney's copying traversal. Beside the copy it writes a key: the same words without the quiet
 * ones, and with references as offsets. The key is what is hashed. */
#include "sim/snapshot.h"

#include "sim/journal.h"

typedef struct {
    EvLinks links; /* Its members are NULL unless the guest has a `walk`. */
    EV_VEC(EvHandle) handles;
    size_t handles_given;
    EvWord *index;       /* The copy's reference to the cell that `is_index`. */
    EvWord *cells, *key; /* `key` is its end so far. */
    size_t used, scanned;
    EvWord base;
    uint32_t unknowns;
    uint16_t renamed[EV_UNKNOWNS]; /* By old unknown: the new one, or 0. */
    EvTime meaning[EV_UNKNOWNS];   /* By new unknown, from 0: the old time that it stands for. */
} Copier;

static size_t fixed_words(const EvCell *cell)
{
    return 1U + cell->refs + cell->times + cell->data + cell->quiet;
}

/* Copies a cell unless that was done already, and returns its offset in words. */
static inline size_t move(Copier *copier, EvCell *cell)
{
    if (cell->has_moved)
        return cell->words;
    const EvWord *from = (const EvWord *)cell;
    size_t words = cell->words, at = copier->used;
    if (cell->tail >= EV_TAIL_SPARE_REFS) {
        for (size_t fixed = fixed_words(cell); words > fixed && from[words - 1] == 0;)
            words--;
    }
    EvCell header = *cell;
    header.words = (unsigned)words;
    header.is_marked = false;
    EvWord *to = copier->cells + at;
    memcpy(to, &header, sizeof header);
    memcpy(to + 1, from + 1, (words - 1) * sizeof *to);
    copier->used += words;
    *cell = (EvCell){.words = (unsigned)at, .has_moved = true};
    return at;
}

static EvWord leave_to_guest(Copier *copier, EvWord *word)
{
    if (ev_word_is_cell(*word)) {
        copier->index = word;
        return 0;
    }
    EV_PUSH(copier->handles, *word);
    return 1;
}

/* Each of these updates a word of the copy, and returns its word of the key. */
static inline EvWord copy_ref(Copier *copier, EvWord *word)
{
    if (EV_UNLIKELY(copier->links.name_cell != NULL) && *word != 0 &&
        (!ev_word_is_cell(*word) || ((const EvCell *)ev_word_cell(*word))->is_index))
        return leave_to_guest(copier, word);
    if (!ev_word_is_cell(*word) || ((const EvCell *)ev_word_cell(*word))->is_static)
        return *word;
    EvWord offset = move(copier, ev_word_cell(*word)) * sizeof(EvWord);
    *word = copier->base + offset;
    return offset | UINT64_C(1) << 48; /* A guest's values leave this range free. */
}

static inline EvWord copy_time(Copier *copier, EvWord *word)
{
    EvTime time = {(int64_t)*word};
    if (ev_is_never(time))
        return 0;
    uint16_t *renamed = &copier->renamed[ev_time_unknown(time)];
    if (*renamed == 0) {
        copier->meaning[copier->unknowns++] = time;
        *renamed = (uint16_t)copier->unknowns;
    }
    *word = (EvWord)(time.bits - copier->meaning[*renamed - 1].bits + *renamed);
    return *word;
}

static void copy_reachable(Copier *copier)
{
    EvWord *key = copier->key;
    for (EvWord *word = copier->cells + copier->scanned; word < copier->cells + copier->used;) {
        EvCell cell = *(EvCell *)word;
        const EvWord *end = word + cell.words;
        *key++ = *word++;
        for (const EvWord *last = word + cell.refs; word < last; word++)
            *key++ = copy_ref(copier, word);
        for (const EvWord *last = word + cell.times; word < last; word++)
            *key++ = copy_time(copier, word);
        for (const EvWord *last = word + cell.data; word < last; word++)
            *key++ = *word;
        word += cell.quiet;
        while (word < end) {
            *key++ = cell.tail == EV_TAIL_DATA ? *word : copy_ref(copier, word);
            if (cell.tail == EV_TAIL_ENTRIES)
                *key++ = copy_time(copier, word + 1);
            word += cell.tail == EV_TAIL_ENTRIES ? 3 : 1;
        }
    }
    copier->key = key;
    copier->scanned = copier->used;
}

static EvHandle next_handle(EvLinks *links)
{
    Copier *copier = (Copier *)links;
    bool is_left = copier->handles_given < copier->handles.count;
    return is_left ? copier->handles.items[copier->handles_given++] : 0;
}

static EvWord name_cell(EvLinks *links, void *cell)
{
    Copier *copier = (Copier *)links;
    EvWord name = copy_ref(copier, &(EvWord){ev_cell_word(cell)});
    copy_reachable(copier);
    return name;
}

/* What the guest cannot reach is copied but not compared, for its collector has yet to let go. */
static EvHash walk_guest(Copier *copier, EvGuest *guest)
{
    EvHash hash = guest->type->walk(guest, &copier->links);
    free(copier->handles.items);
    copier->links = (EvLinks){0};
    EvWord *key = copier->key;
    if (copier->index != NULL)
        copy_ref(copier, copier->index);
    copy_reachable(copier);
    copier->key = key;
    /* Zones of different sizes cannot be compared. */
    hash.low += copier->unknowns;
    return hash;
}

void ev_snapshot_take(EvSnapshot *snapshot, EvSim *sim, EvSnapshotKey *key)
{
    if (sim->watcher != NULL && sim->watcher->tidy != NULL)
        sim->watcher->tidy(sim->watcher, sim);

    /* The key and the copy share the working space, since their size is not known yet. */
    size_t most = sim->heap.bytes / sizeof(EvWord) + 2;
    EV_RESERVE(*key, 2 * most);
    Copier copier;
    copier.key = key->items;
    copier.cells = key->items + most;
    copier.used = copier.scanned = copier.unknowns = 0;
    bool guest_walks = sim->guest->type->walk != NULL;
    copier.links = guest_walks ? (EvLinks){next_handle, name_cell} : (EvLinks){0};
    copier.handles.items = copier.index = NULL;
    copier.handles.count = copier.handles.capacity = copier.handles_given = 0;
    snapshot->base = sim->heap.chunks.items[0].start;
    copier.base = ev_cell_word(snapshot->base);
    memset(copier.renamed, 0, (sim->zone.count + 1) * sizeof *copier.renamed);
    move(&copier, sim->heap.root);
    copy_reachable(&copier);
    if (sim->guest->traits.has_outside_state) {
        EvHash guest =
            guest_walks ? walk_guest(&copier, sim->guest) : sim->guest->type->key(sim->guest);
        *copier.key++ = guest.low;
        *copier.key++ = guest.high;
    }
    snapshot->hash = ev_hash(key->items, (size_t)(copier.key - key->items) * sizeof(EvWord));

    EV_RESERVE(snapshot->cells, copier.used);
    snapshot->cells.count = copier.used;
    memcpy(snapshot->cells.items, copier.cells, copier.used * sizeof(EvWord));
    snapshot->counters = sim->counters;
    snapshot->unknowns = copier.unknowns;
    snapshot->bounds.count = (size_t)copier.unknowns * copier.unknowns;
    EV_RESERVE(snapshot->bounds, snapshot->bounds.count);
    ev_zone_project(&sim->zone, copier.meaning, copier.unknowns, snapshot->bounds.items);
    if (sim->journal != NULL)
        ev_journal_rename(sim->journal, copier.meaning, copier.unknowns);
}

static void relocate(EvWord *words, size_t count, size_t stride, const EvSnapshot *snapshot,
                     const EvWord *home)
{
    for (size_t i = 0; i < count; i += stride) {
        EvWord offset = words[i] - ev_cell_word(snapshot->base);
        if (ev_word_is_cell(words[i]) && offset < snapshot->cells.count * sizeof(EvWord))
            words[i] = ev_cell_word(home) + offset;
    }
}

void ev_snapshot_restore(const EvSnapshot *snapshot, EvSim *sim)
{
    EvWord *home = ev_heap_reset(&sim->heap, snapshot->cells.count);
    memcpy(home, snapshot->cells.items, snapshot->cells.count * sizeof(EvWord));
    /* The heap's first chunk moves only when a state has outgrown it. */
    for (EvWord *at = home; home != snapshot->base && at < home + snapshot->cells.count;) {
        const EvCell *cell = (const EvCell *)at;
        size_t fixed = fixed_words(cell);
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
    return (snapshot->cells.capacity + snapshot->bounds.capacity) * 8 + snapshot->guest_bytes;
}

void ev_snapshot_free(EvSnapshot *snapshot, EvSim *sim)
{
    ev_snapshot_drop_guest(snapshot, sim);
    free(snapshot->cells.items);
    free(snapshot->bounds.items);
}
