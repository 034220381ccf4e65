/* page.h: the page of a browser's main thread: its elements and their text, the user's events,
 * frames and painting, and mutation observers. */
#ifndef EV_HOST_PAGE_H
#define EV_HOST_PAGE_H

#include "host/events.h"

/* The element that the scenario declares at `index`. The outermost are children of the document,
 * and that is the child of the window. */
EvTarget *ev_element(const EvLoop *loop, size_t index);
EvTarget *ev_document(const EvLoop *loop);

/* How many of the user's events have been dispatched, or are being. */
size_t ev_inputs_served(const EvLoop *loop);

/* Changes an element's own text, and signals the observers that were made for it. */
void ev_set_text(EvLoop *loop, EvTarget *element, EvStr text, EvSpan span);

/* As element.click(): nothing happens inside the same element's click(). */
void ev_click(EvLoop *loop, EvTarget *element);

/* The callback gets the frame's time. */
EvTask *ev_request_frame(EvLoop *loop, EvHandle callback, EvSite site);
void ev_cancel_frame(EvLoop *loop, EvTask *request, EvSpan span);

/* An observer of `element`'s text. With NULL, it is for the guest to signal it. */
EvTask *ev_observer_new(EvLoop *loop, EvTarget *element, EvHandle callback, EvSite site);
/* The observer has a new record, and is to be called in a microtask. */
void ev_observer_signal(EvLoop *loop, EvTask *observer, EvSpan span);
/* Its records are gone, as after takeRecords(). */
void ev_observer_forget(EvTask *observer);
void ev_observer_disconnect(EvTask *observer);

/* ---- For the other files of the host ---- */

void ev_notify_observers(EvLoop *loop);
/* The run is over: tells the watcher of texts that were never shown. */
void ev_page_end(EvLoop *loop);

#endif
