/* page.h: the page of a browser's main thread: its elements and their text, the user's events,
 * frames and painting, and mutation observers. */
#ifndef EV_HOST_PAGE_H
#define EV_HOST_PAGE_H

#include "host/events.h"

/* When a frame that is wanted now can fall due, with no site. It updates what the caller keeps of
 * the frames so far; the caller sets `last_frame` to a frame's due time as it runs. */
EvLeeway ev_frame_leeway(EvLoop *loop, EvTime *last_frame, bool *is_on_beat);

void ev_notify_observers(EvLoop *loop);
/* The run is over: tells the watcher of texts that were never shown. */
void ev_page_end(EvLoop *loop);

#endif
