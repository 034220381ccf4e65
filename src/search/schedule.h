/* schedule.h: a run's departures from the default schedule, and the word that stands for them.
 *
 *     v1-node-4k2f9z-j30-s2.1-a0.131
 *
 * The format's version; the host; a digest of the choice points; the jitter, unless it is the
 * scenario's own; then each departure, in the order met: a letter for the kind of choice, how many
 * of that kind came before it, and the answer. The digest covers the kind and range of each choice
 * up to the last departure, and of at least the first 64. It knows nothing of lines or text, so
 * editing a comment or an `expect` does not spoil a schedule.
 *
 * Where a choice's usual answer has been corrected, a word takes the former one, so that stored
 * words replay, unless -u2 follows its digest. Only a run that meets such a choice is so marked. */
#ifndef EV_SEARCH_SCHEDULE_H
#define EV_SEARCH_SCHEDULE_H

#include "sim/sim.h"

typedef struct {
    EvChoiceKind kind;
    uint64_t number;
    int64_t answer;
} EvDeparture;

/* Release it with free(schedule.departures.items). */
typedef struct {
    EvHost host;
    uint32_t digest;
    bool has_former_defaults; /* It was read from a word without -u2. */
    int64_t jitter;           /* -1 for the scenario's own. */
    EV_VEC(EvDeparture) departures;
} EvSchedule;

/* Returns NULL, or what is wrong with the word. */
const char *ev_schedule_parse(const char *word, EvSchedule *schedule);
void ev_schedule_append(EvBuffer *word, const EvSchedule *schedule);

/* How many requests it makes fail. A replay must allow that many. */
uint32_t ev_schedule_faults(const EvSchedule *schedule);

/* The chooser that follows a schedule through one plain run. */
typedef struct {
    EvChooser chooser;
    const EvSchedule *schedule;
    size_t taken; /* Departures. */
    uint64_t counts[EV_CHOICE_KINDS], met;
    uint64_t digest;
    bool is_marked;
} EvReplay;

/* Abandons the run if a departure asks for an answer that its choice does not allow. */
EvReplay ev_replay(const EvSchedule *schedule);

/* After the run: the digest of the choices met, and whether every departure was. */
uint32_t ev_replay_digest(const EvReplay *replay);
bool ev_replay_is_whole(const EvReplay *replay);

/* Makes one plain run, with the chooser's answers. */
void ev_run_chosen(EvSim *sim, EvChooser *chooser);

/* Runs `sim` by the departures, and gives them its host, its jitter and their digest. Returns
 * whether each departure was met. */
bool ev_schedule_seal(EvSim *sim, EvSchedule *schedule);

/* Runs `sim` by the schedule, or by the default one if that is NULL. Returns whether it fitted. */
bool ev_run_schedule(EvSim *sim, const EvSchedule *schedule);

#endif
