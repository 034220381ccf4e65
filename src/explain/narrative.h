/* narrative.h: what the run of one schedule does, in the user's terms. It owns its strings. */
#ifndef EV_EXPLAIN_NARRATIVE_H
#define EV_EXPLAIN_NARRATIVE_H

#include "explain/overtakings.h"
#include "search/goals/outcomes.h"

typedef struct {
    uint32_t element;
    EvStr text;
} EvShown;

typedef struct {
    EvWatcher watcher;
    EvTracer tracer;
    EvSim *sim; /* Its result says how the run ended. */
    EvArena arena;
    EvLines lines;
    EV_VEC(int64_t) line_times_us;
    EvLines departures;        /* A sentence for each. */
    EV_VEC(uint64_t) subjects; /* The record that each is about: a CHOSE, or a task. */
    /* Set it, and the departures are told by the events that changed places. Stalls after the first
     * are then only counted. */
    bool tells_order;
    EvOvertakings overtakings;
    bool has_shifted; /* A departure was a stall, a random number, a delay or the like. */
    size_t first_stall, later_stalls;
    int64_t later_stalls_ms;
    bool wants_place; /* The last of those named no line. */
    EV_VEC(EvShown) shown;
    EvWorst longest_task;
} EvNarrative;

EvNarrative *ev_narrative_new(const EvSettings *settings);
void ev_narrative_free(EvNarrative *narrative);

/* Runs the schedule, under its own jitter, in place of the last one. NULL is the default one. */
void ev_narrative_take(EvNarrative *narrative, const EvSchedule *schedule);

/* The index of the first line printed that equals `line`, or the count of lines. */
size_t ev_narrative_find(const EvNarrative *narrative, EvStr line);

#endif
