/* timeline.h: lays a recording out along one axis, for the viewer and for SVG.
 *
 * Code takes no virtual time, so an axis of time alone would show nothing. Here each moment has a
 * width of its own, busy time is drawn to one scale, and idle time is drawn to that scale until it
 * would crowd out the rest, when it is folded. Positions never fall. */
#ifndef EV_TRACE_TIMELINE_H
#define EV_TRACE_TIMELINE_H

#include "trace/recording.h"

/* The width of a callback that does nothing. */
enum {
    EV_CALLBACK_WIDTH = 20
};

/* Positions between which every thread is idle for longer than is drawn. */
typedef struct {
    int64_t from, to;
} EvFold;

typedef struct {
    int64_t *positions; /* Of each moment. */
    int64_t width;
    EV_VEC(EvFold) folds;
} EvTimeline;

EvTimeline ev_timeline_make(const EvRecording *recording);
void ev_timeline_free(EvTimeline *timeline);

#endif
