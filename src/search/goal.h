/* goal.h: what a search is for, what it may spend, and how far it got. */
#ifndef EV_SEARCH_GOAL_H
#define EV_SEARCH_GOAL_H

#include "search/schedule.h"

/* A zeroed value samples nothing. */
typedef struct {
    bool is_on;    /* For a goal that has `is_news`, samples take turns with the search. */
    uint64_t runs; /* If not 0, any goal is given this many samples and nothing else. */
    uint64_t seed;
    bool is_offered;         /* The user could ask for `runs`. */
    bool runs_are_processes; /* Each is dearer still, so few are made where few will do. */
    bool runs_are_dear;      /* A state of the search costs a whole run, so samples come first. */
    /* More than one job needs the rest. A thread's world may be the same one if runs only read it.
     * With NULL, that thread does nothing. */
    int jobs;
    const void *context;
    EvWorld *(*copy_world)(const void *context, EvWorld *world);
    void (*free_world)(EvWorld *world);
} EvSampling;

struct EvCoverage;

typedef struct EvSearchSettings {
    EvSettings run;
    uint64_t max_states; /* 0 for no limit. */
    uint64_t max_effort; /* As EvCoverage counts it; 0 for no limit. */
    bool is_eager;       /* For tests: a small search takes the shortcuts of a large one. */
    EvSampling sampling;
    /* Called now and then, from any thread, and with two zeros at the end. May be NULL. */
    void (*progress)(const struct EvSearchSettings *settings, uint64_t states, uint64_t runs);
    /* Called once, if the search is taking long enough to seem stuck. May be NULL. */
    void (*drags)(const struct EvSearchSettings *settings, const struct EvCoverage *so_far);
    /* Adds to the reason of a search that is too large or endless. May be NULL. */
    void (*explain_growth)(struct EvCoverage *coverage, const struct EvSearchSettings *settings);
    /* The search for a least stall is proving long; none up to `safe_ms` will do. May be NULL. */
    void (*refines)(int64_t safe_ms);
    double began;     /* For progress: by ev_wall_seconds. */
    bool is_refining; /* It only adds to an answer that is known, so it samples less. */
} EvSearchSettings;

static inline void ev_show_progress(const EvSearchSettings *settings, uint64_t states,
                                    uint64_t runs)
{
    if (settings->progress != NULL)
        settings->progress(settings, states, runs);
}

/* For replaying what a search found, which goes on even when the search itself was stopped. */
static inline EvSettings ev_unhurried(EvSettings settings)
{
    settings.deadline = 0;
    settings.is_interrupted = NULL;
    return settings;
}

/* What made the run that has just ended. */
typedef struct EvFinder {
    /* Finds a schedule for a run that the goal accepts, as near to the default as comes cheaply,
     * and replays it to be sure. Returns false, having cut the search, if it cannot. */
    bool (*witness)(struct EvFinder *finder, uint64_t wanted, EvSchedule *schedule);
    bool samples;
} EvFinder;

/* Embed it as the first member of the goal's own state. */
typedef struct EvGoal {
    EvWatcher watcher;
    /* A run has ended, the default one first. */
    void (*ended)(struct EvGoal *goal, EvFinder *finder, EvSim *sim);
    /* Whether a plain run that has ended is one of those that `wanted` stands for. */
    bool (*accepts)(struct EvGoal *goal, EvSim *sim, uint64_t wanted);
    /* Whether `ended` has any use for a plain run. It may be NULL; if not, as many threads as there
     * are jobs call it and the watcher at once. */
    bool (*is_news)(struct EvGoal *goal, EvSim *sim);
    /* The search is proving long, so what is known should be told now. May be NULL. */
    void (*lingers)(struct EvGoal *goal);
    /* It keeps nothing from a run that it got no witness for, so the search may show it runs that
     * cannot be. */
    bool needs_witnesses;
    /* It looks at no time, except that its watcher's `held` may keep the longest. */
    bool ignores_time;
    /* Its runs need not repeat, so a witness stands even if its last replay is not accepted. */
    bool may_not_replay;
    bool is_done;         /* The goal sets it to stop the search. */
    bool has_enough;      /* And this to leave it only a short allowance. */
    size_t bytes;         /* The memory that the goal holds. */
    uint64_t least_steps; /* How long the runs that it wants may be, if it knows. */
} EvGoal;

typedef enum {
    EV_CUT_NONE,
    EV_CUT_SAMPLED, /* Only samples were asked for, and they were all made. */
    EV_CUT_ENOUGH,  /* The goal's allowance ran out. */
    EV_CUT_BUDGET,  /* States, memory, effort, real time, or an interrupt. */
    EV_CUT_ENDLESS, /* Some run never ends. */
    EV_CUT_RUN,     /* Some run met a limit of its own. */
    EV_CUT_REFUSED  /* The scenario did what evsim refuses to model. */
} EvCut;

/* How far a search got. Release it with free(coverage.reason.items). */
typedef struct EvCoverage {
    uint64_t states, runs; /* Searched, and sampled. */
    /* A measure of its time that is the same on every machine. A second has a few million. */
    uint64_t effort;
    EvCut cut;
    bool offers_runs; /* As the settings do. */
    bool is_of_test;  /* Its options are those of everyOrder, and no command's. */
    bool is_spent;    /* It met a budget, whatever it was first cut for. */
    EvBuffer reason;  /* Why it was cut, and what would help. */
    /* Where the clauses of `reason` start that say what made it large and what to try, or 0. */
    size_t growth_at, cure_at;
    EvSpan span;
    EvTraits traits;
    EvGiven givens[EV_TOOK_KINDS];
} EvCoverage;

/* Only the first cut counts, unless a later one is a refusal. */
void ev_cut(EvCoverage *coverage, EvCut why, EvSpan span, const char *format, ...) EV_PRINTF(4);
/* For a run that has ended at a LIMIT. */
void ev_cut_by_run(EvCoverage *coverage, const EvSim *sim);
/* For a witness that was not found, by the runs of `sim`. */
void ev_cut_for_no_witness(EvCoverage *coverage, const EvSim *sim);

/* Notes what the runs of `sim` have shown of the program. */
void ev_coverage_add(EvCoverage *coverage, const EvSim *sim);

#endif
