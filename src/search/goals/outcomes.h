/* outcomes.h: every distinct thing that a scenario can print, and its worst cases. */
#ifndef EV_SEARCH_OUTCOMES_H
#define EV_SEARCH_OUTCOMES_H

#include "base/names.h"
#include "search/goal.h"
#include "search/goals/paints.h"

typedef struct {
    uint32_t output;  /* For ev_outcome_lines. */
    uint32_t painted; /* For ev_paints_list; 0 unless paints were asked for. */
    uint32_t order;   /* In which it was found. */
    EvEnd end;
    uint8_t exit_code;
    bool stuck; /* In the run that its schedule gives. */
    EvSchedule schedule;
} EvOutcome;

/* What tells outcomes apart. */
typedef struct {
    uint32_t output, painted, end, exit_code;
} EvOutcomeKey;

/* The longest that something took in any run. `us` is -1 if it never happened. */
typedef struct {
    int64_t us;
    EvSite site;
} EvWorst;

/* Counts the time from `since` plus `since_us` until now. */
void ev_worst_note(EvWorst *worst, const EvSim *sim, EvTime since, int64_t since_us, EvSite site);

/* A text that some run set and then replaced, or ended with, before a frame showed it. */
typedef struct {
    uint32_t element;
    EvStr text;
    EvSpan span;
} EvUnseen;

typedef struct {
    EvGoal goal;
    /* The default schedule's is first if it ends; the others follow by how far they depart from it.
     */
    EV_VEC(EvOutcome) list;
    bool has_usual, has_paints;
    EvCoverage coverage;
    EvWorst longest_task, longest_input_wait;
    EV_VEC(EvUnseen) unseen;
    EvNames outputs; /* A tree: each is the number of the output before it, then one more line. */
    EvPaints paints;
    EvNames keys, unseen_keys;
    EvOutcomeKey wanted; /* Of the witness that is being looked for. */
    EvBuffer scratch;
} EvOutcomes;

typedef EV_VEC(EvStr) EvLines;

/* Returns a watcher that only records, for those who steer runs themselves. */
EvOutcomes *ev_outcomes_new(void);
/* The output of the run that `sim` has made under that watcher. */
uint32_t ev_output_of(const EvSim *sim);

/* What the process would end with. On Node a false assert gives 1, as one that throws does. */
uint8_t ev_exit_code_of(const EvSim *sim);

EvOutcomes *ev_explore(const EvSearchSettings *settings);
/* The same, but what a page shows tells outcomes apart too. */
EvOutcomes *ev_explore_paints(const EvSearchSettings *settings);
void ev_outcomes_free(EvOutcomes *outcomes);

/* Replaces the contents of `lines`. They last as long as `outcomes`. */
void ev_outcome_lines(const EvOutcomes *outcomes, uint32_t output, EvLines *lines);

/* How many lines two outputs have in common at their start. */
size_t ev_lines_shared(const EvLines *a, const EvLines *b);

#endif
