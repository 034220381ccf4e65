/* causes.h: what led to a line of a recorded run. */
#ifndef EV_EXPLAIN_CAUSES_H
#define EV_EXPLAIN_CAUSES_H

#include "model/world.h"
#include "trace/recording.h"

/* The LOGGED moment of line `index` of the output, or EV_NO_MOMENT if it was not kept. */
int32_t ev_moment_of_line(const EvRecording *recording, size_t index);

/* A line of text for each callback that led to a LOGGED moment, oldest first. */
void ev_say_causes(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                   int32_t logged);

/* What costs each line its ticks, if one callback set both going and microtasks did the rest. */
void ev_say_tick_costs(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                       int32_t first, int32_t second);

#endif
