/* inquiry.h: what everyOrder and `evsim test` ask of the engine: to run the body of one test in
 * many orders, on the Node behind the channel, and to give a verdict. */
#ifndef EV_LIBRARY_INQUIRY_H
#define EV_LIBRARY_INQUIRY_H

#include <stdio.h>

#include "search/goal.h"
#include "search/sample/profile.h"

/* A number that was not given is -1, and a text is NULL. */
typedef struct {
    const char *file; /* The test's. */
    const char *schedule;
    const char *page; /* Where the caller means to write the viewer's page. */
    int64_t runs, seed, jitter, late, faults, most_steps, timeout;
    /* Only the sample with this number is made, cut to the `profile` of an earlier verdict. */
    int64_t sample;
    const char *profile;
    bool proves;
    bool is_in_suite; /* Nothing is being proved, and the caller tells a race from damage. */
    bool only_ends;   /* One run in the usual order, of which nothing is told. */
} EvInquiryRequest;

/* Writes the verdict as one JSON object, which npm/lib/inquiry.js describes. */
void ev_inquire(const EvInquiryRequest *request, FILE *out);

/* ---- Between inquiry.c and verdict.c ---- */

typedef struct {
    EvGoal goal;
    const EvInquiryRequest *request;
    EvSearchSettings settings;
    EvCoverage coverage;
    EvProfile profile;
    EvSchedule schedule; /* Of the run that failed, or of the one that was asked for. */
    bool has_schedule, has_failed, fits;
    bool is_steady;              /* It has one order. */
    int replays, failed_replays; /* Of the failure. */
} EvInquiry;

static inline bool ev_has_failed(const EvSim *sim)
{
    return sim->result.stuck || sim->result.end == EV_END_FAILED;
}

/* Tells the inquiry's run from the memory of it. */
void ev_write_verdict(const EvInquiry *inquiry, FILE *out);

#endif
