/* brute.h: holds the search against brute force, which makes a plain run for every whole
 * millisecond of every window and of jitter, and for every other choice that the search makes. The
 * two must agree on the outcomes, the worst cases and the verdicts, and every schedule must replay
 * from its printed word. */
#ifndef EV_TESTS_ORACLE_BRUTE_H
#define EV_TESTS_ORACLE_BRUTE_H

#include "sim/sim.h"

typedef struct {
    uint64_t runs; /* 0 if there were too many, and nothing was compared. */
    size_t outcomes;
} Trial;

/* Appends a line to `faults` for each disagreement. */
Trial hold_against_brute_force(const EvSettings *run, uint64_t most_runs, EvBuffer *faults);

#endif
