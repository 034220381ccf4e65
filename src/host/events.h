/* events.h: event targets, their listeners, and dispatch (DOM 2.9). Elements, ports, `window`
 * and Node's `process` are all targets. */
#ifndef EV_HOST_EVENTS_H
#define EV_HOST_EVENTS_H

#include "host/loop.h"

struct EvTarget {
    EvCell cell;
    EvTarget *parent;
    EvTask *listeners;
    EvHandle wrapper; /* The guest's. */
    /* Of an element (page.h). */
    EvText *text, *painted;
    uint32_t element;
    bool is_clicking;
    EvSpan text_span; /* Quiet. */
};

struct EvEvent {
    EvCell cell;
    EvEvent *outer;
    EvText *type;
    EvTarget *target, *current;
    EvRow *path, *visit;
    EvHandle value;   /* A message's data, an error, or a rejection's reason. */
    EvHandle promise; /* Of a rejection. */
    EvHandle wrapper; /* The guest's. */
    int32_t number;   /* An exit code, or the index of a user's input. */
    bool has_number, is_input;
    bool bubbles, is_capturing, is_stopped, is_stopped_at_once;
    bool is_from_rejection;
};

/* How a listener listens. A bare one is called with the event's value or number in its place. */
enum {
    EV_CAPTURE = 1,
    EV_ONCE = 2,
    EV_BARE = 4
};

EvTarget *ev_target_new(EvLoop *loop, EvTarget *parent);

/* Node's `process`, a browser's `window`, or a worker's global object. The host's events are
 * "uncaughtException", "unhandledRejection", "rejectionHandled", "beforeExit" and "exit" on Node;
 * "error", "unhandledrejection", "rejectionhandled" and "message" in a browser. */
EvTarget *ev_global(EvLoop *loop);

/* Adds a listener. It is for the guest to ignore a duplicate. */
EvTask *ev_listen(EvLoop *loop, EvTarget *target, EvStr type, EvHandle callback, int how,
                  EvSite site);
EvTask *ev_find_listener(const EvTarget *target, EvStr type, EvHandle callback, bool captures);
/* Does nothing to one that is already removed. */
void ev_unlisten(EvTarget *target, EvTask *listener);
/* `target` may be NULL. */
bool ev_has_listener(const EvTarget *target, const char *type);

EvEvent *ev_event_new(EvLoop *loop, EvStr type, EvHandle value);

/* Captures down to the target and, if the event bubbles, goes back up. A throw ends one listener.
 */
void ev_dispatch(EvLoop *loop, EvTarget *target, EvEvent *event);

/* As Node's EventEmitter does it: a throw ends the emit and is returned. */
EvThrown ev_emit_event(EvLoop *loop, EvTarget *target, EvEvent *event);

/* The host's event about a rejection that nobody handles. Marks it as reported. */
EvEvent *ev_rejection_event(EvLoop *loop, const char *type, EvTask *rejection);
/* Traces it, as caused by the callback that rejected. */
void ev_trace_rejection(EvLoop *loop, const EvTask *rejection, bool is_handled);

#endif
