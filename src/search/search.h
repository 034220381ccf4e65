/* search.h: visits every schedule of a scenario, on the same engine that a plain run uses.
 *
 * Within the model the result is exact: the runs that end are those that trying every whole
 * millisecond of every window and of jitter would give, up to what the goal's watcher tells apart.
 */
#ifndef EV_SEARCH_SEARCH_H
#define EV_SEARCH_SEARCH_H

#include "search/schedule.h"

typedef struct EvSearch EvSearch;

typedef struct {
    EvSettings run;
    uint64_t max_states; /* 0 for no limit. */
    /* Called now and then with the states so far, and with 0 at the end. May be NULL. */
    void (*progress)(uint64_t states, double seconds);
} EvSearchSettings;

/* For replaying what a search found, which goes on even when the search itself was stopped. */
static inline EvSettings ev_unhurried(EvSettings settings)
{
    settings.deadline = 0;
    settings.is_interrupted = NULL;
    return settings;
}

/* What a search is for. Embed it as the first member of the goal's own state. */
typedef struct EvGoal {
    EvWatcher watcher;
    /* A run has ended, the default one first. It may ask for a witness. */
    void (*ended)(struct EvGoal *goal, EvSearch *search, EvSim *sim);
    /* Whether a plain run that has ended is one of those that `wanted` stands for. */
    bool (*accepts)(struct EvGoal *goal, EvSim *sim, uint64_t wanted);
    bool is_done;         /* The goal sets it to stop the search. */
    size_t bytes;         /* The memory that the goal holds. */
    uint64_t least_steps; /* How long the runs that it wants may be, if it knows. */
} EvGoal;

typedef enum {
    EV_CUT_NONE,
    EV_CUT_BUDGET,  /* States, memory, real time, or an interrupt. */
    EV_CUT_ENDLESS, /* Some run never ends. */
    EV_CUT_RUN,     /* Some run met a limit of its own. */
    EV_CUT_REFUSED  /* The scenario did what evsim refuses to model. */
} EvCut;

/* How far a search got. Release it with free(coverage.reason.items). */
typedef struct {
    uint64_t states;
    EvCut cut;
    EvBuffer reason; /* Why it was cut, and what would help. */
    EvSpan span;
    bool has_asserts; /* The program has. */
} EvCoverage;

EvCoverage ev_search(const EvSearchSettings *settings, EvGoal *goal);

/* From within `ended`: finds a schedule for a run that the goal accepts, as near to the default as
 * comes cheaply, and replays it to be sure. Returns false, having cut the search, if it cannot. */
bool ev_search_witness(EvSearch *search, uint64_t wanted, EvSchedule *schedule);

#endif
