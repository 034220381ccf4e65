/* pacing.h: a schedule in the form that an exported file follows: the steps at which that file has
 * control, each with its time. js/node-pace.js and js/browser-pace.js carry them out. */
#ifndef EV_EXPORT_PACING_H
#define EV_EXPORT_PACING_H

#include "sim/sim.h"

enum {
    EV_MAX_PACED_STEPS = 10000
};

typedef struct {
    const char *kind; /* As the helpers name it. */
    uint32_t thread;
    size_t order;    /* In the run. */
    int64_t at;      /* Its millisecond. */
    int64_t until;   /* The thread is busy afterwards until this one. */
    EvBuffer finish; /* The requests that complete afterwards, as numbers and commas. */
    EvSpan span;
} EvStep;

typedef struct {
    uint32_t thread;
    int64_t ms;
} EvWindowTaken;

typedef struct {
    EV_VEC(EvStep) steps; /* By time. */
    EV_VEC(EvWindowTaken) windows;
    EV_VEC(int64_t) inputs; /* When each `at` event comes. */
    uint32_t threads;
    bool is_cut;       /* The run has more than EV_MAX_PACED_STEPS. */
    bool starts_cold;  /* The main script could tell if the loop had turned before it. */
    EvBuffer unforced; /* A line for each departure that only the runtime can bring about. */
    bool has_faults;   /* Then `windows` says of every fetch whether it fails. */
} EvPacing;

/* Runs `sim`, with the answers of `chooser`, and notes what happens. */
void ev_pacing_make(EvPacing *pacing, EvSim *sim, EvChooser *chooser);
void ev_pacing_free(EvPacing *pacing);

#endif
