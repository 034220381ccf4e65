/* ticks.h: what a chain of microtasks spends its ticks on, a tick being one trip through the queue.
 */
#ifndef EV_EXPLAIN_TICKS_H
#define EV_EXPLAIN_TICKS_H

#include "trace/recording.h"

/* "3 ticks:", and then a line for each cost. `microtasks` are BEGAN moments, oldest first. */
void ev_say_ticks(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                  const int32_t *microtasks, size_t count);

#endif
