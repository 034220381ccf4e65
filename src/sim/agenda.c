#include "sim/agenda.h"

enum {
    ARITY = 4,
    SLOT_WORDS = sizeof(EvSlot) / sizeof(EvWord)
};

static uint64_t *ticket_of(void *item)
{
    return (uint64_t *)item + ((const EvCell *)item)->words - 1;
}

bool ev_slot_is_live(const EvSlot *slot)
{
    return *ticket_of(slot->item) == slot->ticket;
}

static bool is_search(const EvSim *sim)
{
    return sim->zone.count > 0;
}

/* In a plain run, where times are numbers. */
static bool precedes(const EvSlot *a, const EvSlot *b)
{
    /* Written without a branch, which the processor could not predict. */
    return a->time.bits < b->time.bits + (a->ticket < b->ticket);
}

static const EvSlot *earlier_of(const EvSlot *a, const EvSlot *b)
{
    return precedes(b, a) ? b : a;
}

static void sink(EvAgenda *agenda, size_t at, EvSlot slot)
{
    EvSlot *slots = agenda->slots;
    size_t count = agenda->count;
    for (size_t child; (child = at * ARITY + 1) < count;) {
        const EvSlot *best = &slots[child];
        /* A large heap is mostly outside the cache, so ask for the next level now. */
        if ((child + ARITY) * ARITY < count) {
#pragma GCC unroll 8
            for (size_t word = 0; word <= ARITY * ARITY * SLOT_WORDS; word += EV_LINE_WORDS)
                __builtin_prefetch((const EvWord *)&slots[child * ARITY + 1] + word);
        }
        if (child + ARITY <= count) {
            best = earlier_of(earlier_of(best, best + 1), earlier_of(best + 2, best + 3));
        } else {
            while (++child < count)
                best = earlier_of(best, &slots[child]);
        }
        if (!precedes(best, &slot))
            break;
        slots[at] = *best;
        at = (size_t)(best - slots);
    }
    slots[at] = slot;
}

/* Returns the agenda with one more slot, which is the last. */
static EvAgenda *extend(EvSim *sim, EvAgenda **agenda, unsigned kind)
{
    EvAgenda *old = *agenda;
    size_t count = old != NULL ? old->count : 0;
    if (old == NULL ||
        sizeof *old + (count + 1) * sizeof(EvSlot) > old->cell.words * sizeof(EvWord)) {
        EvCell shape =
            EV_TIMELESS_SHAPE(EvAgenda, kind, offsetof(EvAgenda, count), sizeof(EvAgenda));
        *agenda = ev_heap_new_with_tail(&sim->heap, shape, EV_TAIL_ENTRIES, (count * 2 + 1) * 3);
        if (old != NULL)
            memcpy(&(*agenda)->count, &old->count, sizeof(EvWord) + count * sizeof(EvSlot));
    }
    (*agenda)->count++;
    return *agenda;
}

void ev_agenda_add(EvSim *sim, EvAgenda **agenda, void *item, EvTime time)
{
    EvSlot slot = {item, time, ++sim->counters.tickets};
    *ticket_of(item) = slot.ticket;
    EvSlot *slots = extend(sim, agenda, EV_CELL_OTHER)->slots;
    size_t at = (*agenda)->count - 1;
    if (is_search(sim)) {
        for (; at > 0 && ev_earlier(sim, time, slots[at - 1].time); at--)
            slots[at] = slots[at - 1];
    } else {
        for (; at > 0 && precedes(&slot, &slots[(at - 1) / ARITY]); at = (at - 1) / ARITY)
            slots[at] = slots[(at - 1) / ARITY];
    }
    slots[at] = slot;
}

static void add_to_bag(EvSim *sim, EvAgenda **agenda, EvSlot slot)
{
    EvSlot *slots = extend(sim, agenda, EV_CELL_BAG)->slots;
    size_t at = (*agenda)->count - 1;
    for (; at > 0 && slot.ticket < slots[at - 1].ticket; at--)
        slots[at] = slots[at - 1];
    slots[at] = slot;
}

void ev_arrivals_add(EvSim *sim, EvAgenda **agenda, void *item, EvTime time)
{
    if (!is_search(sim)) {
        ev_agenda_add(sim, agenda, item, time);
        return;
    }
    sim->counters.lineage = ev_mix(sim->counters.lineage, 0);
    *ticket_of(item) = sim->counters.lineage | 1;
    add_to_bag(sim, agenda, (EvSlot){item, time, *ticket_of(item)});
}

void ev_arrivals_hold(EvSim *sim, EvAgenda **agenda, EvAgenda **held, void *item, EvTime time,
                      EvTime bound)
{
    if (is_search(sim)) {
        bool is_out_of_reach = ev_is_never(bound) || !ev_could_be_no_later(sim, time, bound);
        ev_arrivals_add(sim, is_out_of_reach ? agenda : held, item, time);
        return;
    }
    EvAgenda *row = extend(sim, held, EV_CELL_OTHER);
    row->slots[row->count - 1] = (EvSlot){item, time, 0};
}

void ev_arrivals_release(EvSim *sim, EvAgenda **agenda, EvAgenda **held)
{
    for (size_t i = 0; i < ev_agenda_size(*held); i++) {
        EvSlot slot = (*held)->slots[i];
        if (is_search(sim))
            add_to_bag(sim, agenda, slot);
        else
            ev_agenda_add(sim, agenda, slot.item, slot.time);
    }
    *held = NULL;
}

static void remove_from_row(EvAgenda **agenda, const void *item)
{
    EvSlot *slot = (*agenda)->slots, *last = slot + --(*agenda)->count;
    while (slot->item != item)
        slot++;
    memmove(slot, slot + 1, (size_t)(last - slot) * sizeof *slot);
    *last = (EvSlot){0};
    if ((*agenda)->count == 0)
        *agenda = NULL;
}

static void purge(EvAgenda *agenda)
{
    size_t kept = 0;
    for (size_t i = 0; i < agenda->count; i++) {
        if (ev_slot_is_live(&agenda->slots[i]))
            agenda->slots[kept++] = agenda->slots[i];
    }
    memset(agenda->slots + kept, 0, (agenda->count - kept) * sizeof(EvSlot));
    agenda->count = (uint32_t)kept;
    agenda->removed = 0;
    while (kept-- > 0)
        sink(agenda, kept, agenda->slots[kept]);
}

void ev_agenda_remove(EvSim *sim, EvAgenda **agenda, void *item)
{
    *ticket_of(item) = 0;
    if (is_search(sim)) {
        remove_from_row(agenda, item);
        return;
    }
    /* The first slot is always kept live. */
    EvAgenda *heap = *agenda;
    heap->removed++;
    while (heap->count > 0 && heap->removed > 0 && !ev_slot_is_live(&heap->slots[0])) {
        EvSlot last = heap->slots[--heap->count];
        heap->slots[heap->count] = (EvSlot){0};
        heap->removed--;
        if (heap->count > 0)
            sink(heap, 0, last);
    }
    for (size_t i = 0; i <= ARITY && i < heap->count; i++)
        ev_cell_prefetch(heap->slots[i].item);
    if (heap->removed > heap->count / 2)
        purge(heap);
}

void ev_arrivals_withdraw(EvSim *sim, EvAgenda **agenda, EvAgenda **held, void *item)
{
    for (size_t i = 0; i < ev_agenda_size(*held); i++) {
        if ((*held)->slots[i].item == item) {
            remove_from_row(held, item);
            return;
        }
    }
    ev_agenda_remove(sim, agenda, item);
}

const EvSlot *ev_agenda_first(const EvAgenda *agenda)
{
    return ev_agenda_size(agenda) > 0 ? &agenda->slots[0] : NULL;
}

/* The slots among which the earliest arrival is. */
static size_t contenders(const EvSim *sim, const EvAgenda *agenda)
{
    return ev_agenda_size(agenda) == 0 ? 0 : is_search(sim) ? agenda->count : 1;
}

EvTime ev_arrivals_soonest(EvSim *sim, const EvAgenda *agenda)
{
    EvTime soonest = EV_NEVER;
    for (size_t i = 0; i < contenders(sim, agenda); i++)
        soonest = ev_soonest(sim, soonest, agenda->slots[i].time);
    return soonest;
}

void *ev_arrivals_any_by(EvSim *sim, const EvAgenda *agenda, EvTime now)
{
    for (size_t i = 0; i < contenders(sim, agenda); i++) {
        if (ev_no_later(sim, agenda->slots[i].time, now))
            return agenda->slots[i].item;
    }
    return NULL;
}

static bool could_be_earliest(const EvSim *sim, const EvSlot *slots, size_t count, EvTime time)
{
    for (size_t i = 0; i < count; i++) {
        if (is_search(sim) ? !ev_could_be_no_later(sim, time, slots[i].time)
                           : time.bits > slots[i].time.bits)
            return false;
    }
    return true;
}

/* Bounds that all start at one time can hold together if each can hold alone, so the options
 * are found without trying them. */
size_t ev_pick_earliest(EvSim *sim, EvChoiceKind kind, const EvSlot *slots, size_t count,
                        EvTime bound, EvOption (*describe)(void *item))
{
    sim->options.count = 0;
    size_t usual = 0;
    for (size_t i = 0; i < count; i++) {
        if (!ev_could_be_no_later(sim, slots[i].time, bound) ||
            !could_be_earliest(sim, slots, count, slots[i].time))
            continue;
        EV_PUSH(sim->options, describe(slots[i].item));
        if (EV_LAST(sim->options).id < sim->options.items[usual].id)
            usual = sim->options.count - 1;
    }
    if (sim->options.count == 0)
        return count;
    if (!ev_is_never(bound) && could_be_earliest(sim, slots, count, ev_after(bound, 1)) &&
        ev_choose_amount(sim, EV_CHOICE_BRANCH, 0, 1, (EvSite){0}) == 1) {
        for (size_t i = 0; i < count; i++)
            ev_assume_no_later(sim, ev_after(bound, 1), slots[i].time);
        return count;
    }
    const void *item = sim->options.items[ev_pick(sim, kind, usual)].subject;
    size_t picked = 0;
    while (slots[picked].item != item)
        picked++;
    ev_assume_no_later(sim, slots[picked].time, bound);
    for (size_t i = 0; is_search(sim) && i < count; i++)
        ev_assume_no_later(sim, slots[picked].time, slots[i].time);
    return picked;
}

void *ev_arrivals_first_by(EvSim *sim, EvAgenda *agenda, EvTime bound,
                           EvOption (*describe)(void *item))
{
    if (ev_agenda_size(agenda) == 0)
        return NULL;
    if (sim->chooser == NULL)
        return ev_arrivals_any_by(sim, agenda, bound);

    if (agenda->removed > 0)
        purge(agenda);
    size_t picked =
        ev_pick_earliest(sim, EV_CHOICE_TIE, agenda->slots, agenda->count, bound, describe);
    return picked < agenda->count ? agenda->slots[picked].item : NULL;
}
