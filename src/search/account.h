/* account.h: what the run of one schedule does, in the user's terms. It owns its strings. */
#ifndef EV_SEARCH_ACCOUNT_H
#define EV_SEARCH_ACCOUNT_H

#include "search/outcomes.h"
#include "search/overtakings.h"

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
    EvLines departures; /* A sentence for each. */
    bool tells_order; /* Set it, and a request that came late or early is told by what it passed. */
    EvOvertakings overtakings;
    bool wants_place; /* The last of those named no line. */
    EV_VEC(EvShown) shown;
    EvWorst longest_task;
} EvAccount;

EvAccount *ev_account_new(const EvSettings *settings);
void ev_account_free(EvAccount *account);

/* Runs the schedule, under its own jitter, in place of the last one. NULL is the default one. */
void ev_account_take(EvAccount *account, const EvSchedule *schedule);

/* The index of the first line printed that equals `line`, or the count of lines. */
size_t ev_account_find(const EvAccount *account, EvStr line);

#endif
