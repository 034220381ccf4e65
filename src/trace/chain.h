/* chain.h: the calls that led to a callback, newest first. Links are shared and counted, and a
 * chain forgets its oldest links as it grows, so an endless run holds a bounded amount. NULL is
 * the empty chain. */
#ifndef EV_TRACE_CHAIN_H
#define EV_TRACE_CHAIN_H

#include "sim/site.h"

/* A chain keeps at least this many of its newest links. */
enum {
    EV_CHAIN_KEPT = 16
};

typedef enum {
    EV_LINK_SCHEDULED, /* A call such as setTimeout. */
    EV_LINK_CALLED,    /* A call of one of the scenario's functions. */
    EV_LINK_LISTENER
} EvLinkKind;

typedef struct EvChain {
    struct EvChain *older;
    const char *name; /* Borrowed. */
    EvSpan span;
    uint32_t holders;
    uint8_t kind;   /* An EvLinkKind. */
    uint8_t origin; /* An EvOrigin. */
    uint8_t length;
    bool is_cut; /* Older links were forgotten after this one. */
} EvChain;

/* Each of these returns a chain that the caller must release, and leaves its argument held. */
EvChain *ev_chain_extend(EvChain *older, EvLinkKind kind, EvSite site);
EvChain *ev_chain_hold(EvChain *chain);

/* Takes over `chain`, and returns it or a shorter copy. Call it before extending a chain. */
EvChain *ev_chain_trim(EvChain *chain);
void ev_chain_release(EvChain *chain);

#endif
