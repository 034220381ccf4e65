/* page.h: the page of a browser's main thread: its elements and their text, the user's events,
 * frames and painting, and mutation observers. */
#ifndef EV_HOST_PAGE_H
#define EV_HOST_PAGE_H

#include "host/events.h"

void ev_notify_observers(EvLoop *loop);
/* The run is over: tells the watcher of texts that were never shown. */
void ev_page_end(EvLoop *loop);

#endif
