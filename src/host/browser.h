/* browser.h: the calls that a guest can make only in a browser, apart from those about the page
 * (page.h). docs/model.md has the rules. */
#ifndef EV_HOST_BROWSER_H
#define EV_HOST_BROWSER_H

#include "host/loop.h"

typedef enum {
    EV_USER_VISIBLE,
    EV_USER_BLOCKING,
    EV_BACKGROUND
} EvPriority;

/* Added to the priority in loop->context once it has passed through a promise reaction, other than
 * one on the promise of scheduler.yield(). Firefox loses it there. */
enum {
    EV_THROUGH_REACTION = 4
};

/* Reads a priority's name. Returns false if it is none. */
bool ev_priority_find(EvStr name, EvPriority *priority);

/* `settle`, if not 0, is called after the callback and its microtasks. */
EvTask *ev_post_task(EvLoop *loop, EvHandle callback, EvHandle settle, EvPriority priority,
                     int32_t delay, EvSite site);
/* Queues a continuation at the priority in loop->context. */
EvTask *ev_yield(EvLoop *loop, EvHandle resume, EvSite site);
void ev_set_priority(EvLoop *loop, EvTask *task, EvPriority priority);

/* The callback gets 1 if a positive `timeout` ran out first, else 0. */
EvTask *ev_request_idle(EvLoop *loop, EvHandle callback, int32_t timeout, EvSite site);

/* Cancels a posted task, a continuation or an idle callback, if it has not begun. */
void ev_cancel_task(EvLoop *loop, EvTask *task, EvSpan span);

/* Queues a "message" event on the window. */
void ev_post_window_message(EvLoop *loop, EvHandle value, EvSite site);

#endif
