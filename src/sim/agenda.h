/* agenda.h: cells that wait for a time. NULL is an empty agenda.
 *
 * The last word of each item must be a quiet `ticket`, which the agenda uses: it is not 0 while
 * the item is in one. An agenda is used in one of two ways, never both.
 *
 * *Deadlines* come out earliest first, and in the order added when equal.
 *
 * *Arrivals* from outside come out earliest first too, but which of them is earliest is decided
 * only when one is taken, and a tie is a choice. A search keeps them as a bag (key.h), in an
 * order that depends on what asked for each and not on when, so that states merge. */
#ifndef EV_SIM_AGENDA_H
#define EV_SIM_AGENDA_H

#include "sim/clock.h"

typedef struct {
    void *item;
    EvTime time;
    uint64_t ticket;
} EvSlot;

/* A heap in a plain run, where removed items linger for a while. A sorted row in a search. */
typedef struct {
    EvCell cell;
    uint32_t count, removed;
    EvSlot slots[];
} EvAgenda;

static inline size_t ev_agenda_size(const EvAgenda *agenda)
{
    return agenda != NULL ? agenda->count - agenda->removed : 0;
}

void ev_agenda_add(EvSim *sim, EvAgenda **agenda, void *item, EvTime time);
void ev_agenda_remove(EvSim *sim, EvAgenda **agenda, void *item);
/* The earliest deadline; NULL if there is none. */
const EvSlot *ev_agenda_first(const EvAgenda *agenda);
/* Whether a slot's item is still in the agenda, for those who walk through all the slots. */
bool ev_slot_is_live(const EvSlot *slot);

void ev_arrivals_add(EvSim *sim, EvAgenda **agenda, void *item, EvTime time);
/* Adds an arrival that must not be taken before the next release. Until then no arrival is taken
 * whose time is after `bound`, and none at all if that is never. */
void ev_arrivals_hold(EvSim *sim, EvAgenda **agenda, EvAgenda **held, void *item, EvTime time,
                      EvTime bound);
void ev_arrivals_release(EvSim *sim, EvAgenda **agenda, EvAgenda **held);
/* Takes an arrival back, whether it is held or not. */
void ev_arrivals_withdraw(EvSim *sim, EvAgenda **agenda, EvAgenda **held, void *item);
/* The time of the earliest; never if there is none. */
EvTime ev_arrivals_soonest(EvSim *sim, const EvAgenda *agenda);
/* Any item whose time is at most `now`, the earliest in a plain run; NULL if there is none. */
void *ev_arrivals_any_by(EvSim *sim, const EvAgenda *agenda, EvTime now);
/* The earliest item if its time is at most `bound`, else NULL. `describe` gives its option. */
void *ev_arrivals_first_by(EvSim *sim, EvAgenda *agenda, EvTime bound,
                           EvOption (*describe)(void *item));

/* Picks a slot whose time is at most `bound` and no later than any other's. Returns `count` if
 * all are later than `bound`. */
size_t ev_pick_earliest(EvSim *sim, EvChoiceKind kind, const EvSlot *slots, size_t count,
                        EvTime bound, EvOption (*describe)(void *item));

#endif
