/* guide.h: a chooser that steers a plain run towards wanted answers as far as they fit, and
 * writes down the schedule that the run really took. */
#ifndef EV_SEARCH_GUIDE_H
#define EV_SEARCH_GUIDE_H

#include "search/schedule.h"

#define EV_WISH_USUAL INT64_MIN

/* A wish is the id of an option, an amount, or EV_WISH_USUAL. */
typedef struct {
    int64_t wish;
    /* Filled in by a run. */
    bool departs;
    uint64_t request; /* An arrival's own task; for a pick, the option that was passed over. */
    int64_t time;     /* What an arrival counts from; when a pick was made. */
} EvWish;

/* For each kind of choice, in the order that they are met. A zeroed one wishes nothing. */
typedef struct {
    EV_VEC(EvWish) of[EV_CHOICE_KINDS];
    bool stalls_are_times; /* A stall's wish is what the clock should read, not what it should gain.
                            */
} EvWishes;

/* Runs `sim`. `granted` gets the answers really given, and `schedule` the departures among them. */
void ev_run_guided(EvSim *sim, const EvWishes *wishes, EvWishes *granted, EvSchedule *schedule);

void ev_wishes_clear(EvWishes *wishes);
void ev_wishes_free(EvWishes *wishes);

#endif
