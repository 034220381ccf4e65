/* numbering.h: tells apart the requests of a traced run that one line makes under one name, by
 * counting them from 1. The later parts of a request have its number. */
#ifndef EV_SIM_NUMBERING_H
#define EV_SIM_NUMBERING_H

#include "base/names.h"
#include "sim/trace.h"

typedef struct {
    uint64_t task;
    uint32_t line; /* Among `lines`. */
    uint32_t number;
} EvNumbered;

typedef struct {
    uint32_t requests;
    bool has_lanes;
} EvLineCount;

/* Starts zeroed. */
typedef struct {
    EvNames lines; /* Where a line starts, and then a name. */
    EV_VEC(EvLineCount) counts;
    EV_VEC(EvNumbered) tasks; /* Only so many, so that an endless run stays small. */
    uint32_t running; /* The number of the callback that began last, if that is a request. */
    EvBuffer key;
} EvNumbering;

/* Sets the `number` of a QUEUED request. It must be shown every record. */
void ev_numbering_see(EvNumbering *numbering, const EvSources *sources, EvRecord *record);

/* Each is 0 where no number is needed so far, or none is known. */
uint32_t ev_number_of_task(const EvNumbering *numbering, uint64_t task);
/* Of the request that is being made at `site`, and has no record yet. */
uint32_t ev_number_of_next(EvNumbering *numbering, const EvSources *sources, EvSite site);

/* Leaves it zeroed. */
void ev_numbering_free(EvNumbering *numbering);

#endif
