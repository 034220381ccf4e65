/* match.h: whether a real log can come from a scenario, and how. */
#ifndef EV_SEARCH_MATCH_H
#define EV_SEARCH_MATCH_H

#include "base/names.h"
#include "search/goals/stall.h"

typedef struct {
    /* YES: under a jitter of `stall.ms`, by `stall.witness`. NO: not under any jitter that was
     * allowed. UNKNOWN: not under `stall.safe_ms`, which is -1 if even the first search was cut. */
    EvStall stall;
    EvCoverage coverage; /* Of the first search. */

    /* Without a match: how much of the log some run printed, and what could have come next. */
    size_t explained;
    EvNames next_lines;
    bool can_end;
} EvMatch;

/* Appends `text` without the escape sequences that colour a terminal. */
void ev_append_plain(EvBuffer *buffer, EvStr text);

/* Does to each printed line what was done to those of a log. */
typedef struct EvLineFilter {
    /* The line is plain, and has no line end. Returns false to leave it out. */
    bool (*pass)(const struct EvLineFilter *filter, EvBuffer *line);
} EvLineFilter;

/* `log` is plain, with each line ended. With `may_stall`, more jitter is tried if need be. The
 * filter may be NULL, and the sampling must have no jobs. */
EvMatch ev_match(const EvSearchSettings *settings, EvStr log, const EvLineFilter *filter,
                 bool may_stall);
void ev_match_free(EvMatch *match);

#endif
