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
    bool is_loose; /* A node that a script made, which is in no tree. */
    bool is_clicking, is_checkbox, is_checked;
    uint16_t walks;   /* On Node: the dispatches that are going through its listeners. */
    EvSpan text_span; /* Quiet. */
};

/* `target` may be NULL. */
bool ev_has_listener(const EvTarget *target, const char *type);

/* Why the innermost event is being dispatched now; NONE if that is what its task is for. */
EvRule ev_dispatch_rule(const EvLoop *loop);

/* As Node's EventEmitter does it: a throw ends the emit and is returned. */
EvThrown ev_emit_event(EvLoop *loop, EvTarget *target, EvEvent *event);

/* The host's event about a rejection that nobody handles. Marks it as reported. */
EvEvent *ev_rejection_event(EvLoop *loop, const char *type, EvTask *rejection);
/* Traces it, as caused by the callback that rejected. */
void ev_trace_rejection(EvLoop *loop, const EvTask *rejection, bool is_handled);

#endif
