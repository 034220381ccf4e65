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
    EV_FROM_EFFECT,     /* A wrapped call takes effect. Its answer is a second request. */
    EV_FROM_OUTSIDE,    /* An event in a lane. */
    EV_FROM_ANONYMOUS,  /* A call of a script's function that has no name. */
    EV_FROM_MODULE_END, /* A job that only passes on how a module ended. */
    EV_FROM_CHOOSE,
    EV_FROM_EMPTY_IMMEDIATE, /* Node's own, after an uncaught error. */
    EV_FROM_FAILED_REQUEST,
    /* Of microtasks. */
    EV_FROM_AWAIT,
    EV_FROM_FOR_AWAIT,
    EV_FROM_YIELD, /* An async generator's, which awaits its value. */
    EV_FROM_THEN,
    EV_FROM_FINALLY,
    EV_FROM_COMBINATOR, /* Promise.all and its kin. */
    /* Of the microtask that makes one promise follow another, by what led to it; and of the
     * reaction that it attaches. */
    EV_FROM_ASYNC_RETURN,
    EV_FROM_THEN_RETURN,
    EV_FROM_RESOLVE,
    EV_FROM_THENABLE,
    EV_FROM_FOLLOWING,
    /* Of the end of a run. */
    EV_FROM_EXIT_CALL,
    EV_FROM_FATAL_ERROR, /* Node's; a page lives on. */
    EV_FROM_STUCK,
    EV_FROM_OPEN_PORT,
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
    EV_FROM_FULFILMENT,
    EV_FROM_WORKER_OUTPUT, /* The message that brings a worker's line to the main thread. */
    EV_FROM_LATER_PART,    /* A wrapped call's answer, or the next trip of some work on a file. */
    EV_FROM_RESULT,        /* What a wrapped call gave, as it settled. */
    EV_FROM_BAD_INPUT      /* The end at a syntax error, or at something that is refused. */
} EvOrigin;

typedef struct {
    const char *name; /* The call's, such as "fetch". */
    EvSpan span;
    EvOrigin origin;
} EvSite;

static inline bool ev_is_suspension(EvOrigin origin)
{
    return origin == EV_FROM_AWAIT || origin == EV_FROM_FOR_AWAIT || origin == EV_FROM_YIELD;
}

/* A function with no name of its own is called after the call that it is given to, and this. */
#define EV_CALLBACK_SUFFIX " callback"

static inline EvSite ev_site(const char *name, EvSpan span)
{
    return (EvSite){name, span, EV_FROM_CALL};
}

#endif
