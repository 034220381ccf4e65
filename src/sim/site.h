/* site.h: where something came from. Code decides by a site's origin; its name is for people. */
#ifndef EV_SIM_SITE_H
#define EV_SIM_SITE_H

#include "base/source.h"

typedef enum {
    EV_FROM_CALL, /* Any that needs no telling apart. */
    EV_FROM_MAIN_SCRIPT,
    EV_FROM_WORKER,
    EV_FROM_WORKER_EXIT,
    EV_FROM_INTERVAL,
    EV_FROM_AWAIT,
    EV_FROM_EFFECT,          /* A wrapped call takes effect. Its answer is a second request. */
    EV_FROM_EMPTY_IMMEDIATE, /* Node's own, after an uncaught error. */
    /* Of a reading of the clock, or of Node's phases. */
    EV_FROM_SEND,
    EV_FROM_TIMERS_PHASE,
    EV_FROM_POLL_PHASE,
    EV_FROM_CHECK_PHASE,
    EV_FROM_CLOSE_PHASE,
    EV_FROM_BEFORE_EXIT,
    EV_FROM_EXIT,
    /* Of busy time that no `work` asked for. */
    EV_FROM_SPIN,
    /* Of what was thrown, and of a promise that settled. */
    EV_FROM_EXCEPTION,
    EV_FROM_REJECTION,
    EV_FROM_FULFILMENT
} EvOrigin;

typedef struct {
    const char *name; /* The call's, such as "fetch". */
    EvSpan span;
    EvOrigin origin;
} EvSite;

/* A function with no name of its own is called after the call that it is given to, and this. */
#define EV_CALLBACK_SUFFIX " callback"

static inline EvSite ev_site(const char *name, EvSpan span)
{
    return (EvSite){name, span, EV_FROM_CALL};
}

#endif
