/* witness.h: turns a path of a search into a schedule.
 *
 * The path is run again with a journal, the journal is solved for concrete times, and a plain run
 * is guided by them. Departures from the default schedule that the outcome does not need are then
 * dropped, and what is left is replayed once more as a user would replay it. */
#ifndef EV_SEARCH_WITNESS_H
#define EV_SEARCH_WITNESS_H

#include "search/exhaust/path.h"
#include "search/goal.h"
#include "search/witness/guide.h"
#include "sim/snapshot.h"

/* Set the first three members and zero the rest, which is working space. */
typedef struct {
    const EvSettings *settings;
    EvGoal *goal;
    EvTraits traits; /* As they were when the path was found. */
    EvSim *sim;
    EvJournal *journal;
    EvSnapshot snapshot;
    EvKey key;
    EvWishes best, trial, granted;
    EvSchedule taken;
    uint64_t found;
} EvWitnesser;

/* A NULL `path` is the default schedule. Only on success is there a schedule to release. */
bool ev_witness_find(EvWitnesser *witnesser, const EvPath *path, uint64_t wanted,
                     EvSchedule *schedule);
/* The same for the departures of a sampled run. */
bool ev_witness_sampled(EvWitnesser *witnesser, const EvSchedule *taken, uint64_t wanted,
                        EvSchedule *schedule);
void ev_witnesser_free(EvWitnesser *witnesser);

#endif
