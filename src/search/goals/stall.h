/* stall.h: the least jitter under which something can happen. More jitter only adds runs, so
 * that is a bisection, with a search for each step. */
#ifndef EV_SEARCH_STALL_H
#define EV_SEARCH_STALL_H

#include "search/goal.h"

/* A jitter that is longer than any timer, and so as good as no bound at all. */
#define EV_BOUNDLESS INT64_C(10000000000)

typedef enum {
    EV_NO,
    EV_YES,
    EV_UNKNOWN
} EvAnswer;

/* Searches under the settings' jitter. With EV_YES it has filled in `witness`. The caller releases
 * the coverage. */
typedef EvAnswer EvProbe(const EvSearchSettings *settings, void *context, EvSchedule *witness,
                         EvCoverage *coverage);

typedef struct {
    /* YES: a stall of `ms` does it, as `witness` shows. NO: none does. UNKNOWN: neither is known.
     */
    EvAnswer answer;
    int64_t ms;
    /* The most that is known not to do it. Stalls between that and `ms` were only sampled. */
    int64_t safe_ms;
    EvSchedule witness;
    bool has_drawn; /* A run drew a random number, so NO is no guarantee. */
} EvStall;

/* The probe must have found nothing under the settings' own jitter. If the settings ask only for
 * samples, so does this. The work is bounded, unless states are not. */
EvStall ev_least_stall(const EvSearchSettings *settings, EvProbe *probe, void *context);

#endif
