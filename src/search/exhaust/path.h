/* path.h: the choices that a search has made on its way to a state. */
#ifndef EV_SEARCH_PATH_H
#define EV_SEARCH_PATH_H

#include "sim/sim.h"

/* A choice with more than one answer. The usual one is tried first, then the others in order. */
typedef struct {
    int64_t least, most, usual;
    int64_t tried; /* How many answers came before the one in hand. */
} EvFork;

static inline int64_t ev_fork_answer(const EvFork *fork)
{
    if (fork->tried == 0)
        return fork->usual;
    int64_t other = fork->least + fork->tried - 1;
    return other < fork->usual ? other : other + 1;
}

typedef struct {
    EvChooser chooser;
    EV_VEC(EvFork) forks;
    size_t at;         /* The fork that the run meets next; past the last, new ones are added. */
    size_t step_start; /* Where the forks since the last snapshot begin. */
    size_t departures; /* Forks that are past their first answer. */
    bool is_fixed;     /* It is only being followed again, and gains no fork. */
    /* If the first fork since the last snapshot has just been added, and picks a task: those. */
    EV_VEC(EvOption) first_options;
} EvPath;

EvPath ev_path_new(void);

/* Moves the forks from `start` on to their next combination of answers, dropping those that have
 * no more. One that would make more than `most_departures` is dropped too, which sets
 * `was_bounded`. Returns false when none is left. */
bool ev_path_advance(EvPath *path, size_t start, size_t most_departures, bool *was_bounded);

#endif
