/* lineage.h: the callbacks that led to a moment of a recorded run, each set going by the one before
 * it. */
#ifndef EV_EXPLAIN_LINEAGE_H
#define EV_EXPLAIN_LINEAGE_H

#include "trace/recording.h"

/* One callback of a lineage. All are moments. */
typedef struct {
    int32_t began;
    int32_t trigger; /* What queued it, or settled its promise; for a listener, its own start. */
    int32_t deed;    /* What it did for the lineage: the next one's trigger, or the line. */
} EvAncestor;

typedef EV_VEC(EvAncestor) EvLineage; /* Newest first. */

/* Release it with free(lineage.items). */
EvLineage ev_lineage_of(const EvRecording *recording, int32_t deed);

/* The innermost BEGAN that was open at a moment, or EV_NO_MOMENT. */
int32_t ev_callback_around(const EvRecording *recording, int32_t moment);

static inline const EvMoment *ev_moment(const EvRecording *recording, int32_t moment)
{
    return &recording->moments.items[moment];
}

#endif
