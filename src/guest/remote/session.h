/* session.h: a Node, and the memory of all that it has replied.
 *
 * V8 cannot be rewound, but the code's next reply follows from the orders so far. So the replies
 * are kept in a trie of *steps*, and a run's state is the number of a step. A known step is
 * answered from memory. A new one needs Node to be at its parent: if it is elsewhere, the code
 * starts afresh and is led there, and each reply on the way must be the one remembered. */
#ifndef EV_REMOTE_SESSION_H
#define EV_REMOTE_SESSION_H

#include "guest/remote/channel.h"
#include "guest/remote/remote.h"
#include "guest/remote/wire.h"
#include "sim/sim.h"

enum {
    EV_FIRST_STEP, /* Before any order. */
    EV_NO_STEP = INT32_MAX
};

/* An order or a call. Here a `place` is an index into the session's sites. */
typedef struct {
    EvWireHeader head;
    const char *text;
} EvMessage;

typedef struct {
    uint32_t parent;
    uint32_t first_call; /* Its reply goes on to the call that `is_last`. */
    EvMessage order;
} EvStep;

/* How a whole program and the body of a test differ. */
typedef struct {
    /* Every run is made in the engine's own process, which is never restarted, stopped or timed. */
    bool shares_process;
    /* What it prints is a result, and the lines of its calls are exact. Otherwise both are told
     * only in detail. */
    bool tells_all;
    /* Its code may take far longer than any jitter, though it never reads a clock. */
    bool may_be_slow;
    /* It is no Node, but a realm of guest/realm/. */
    bool is_realm;
} EvManner;

typedef struct {
    EvWorld *world;
    EvManner manner;
    EvRemoteTerms terms;
    EvBuffer settings; /* For EV_ORDER_BEGIN. */

    /* node.c */
    EvChannel *channel;
    EV_VEC(EvChannel *) spares; /* The oldest first. */
    bool may_write;             /* The system is not to keep its processes from writing. */
    bool is_unused;             /* The channel's process has not begun a run. */
    EvBuffer compiled;          /* V8's form of the shims, once a process has given it. */
    EvBuffer sending, received;
    size_t read;                /* Of `received`. */
    EV_VEC(uint32_t) own_sites; /* By the channel's own number for a place. */

    /* sites.c */
    EvNames places, paths, texts;
    EV_VEC(EvSite) sites;         /* By place. The first lies nowhere. */
    EV_VEC(const EvFile *) files; /* By path. NULL if it cannot be read. */

    /* steps.c */
    EvNames edges; /* A step's parent and order, numbered as the step is. */
    EV_VEC(EvStep) steps;
    EV_VEC(EvMessage) calls;
    EV_VEC(uint32_t) route;
    uint32_t live; /* The step that Node is at. */
    uint32_t newest;
    uint64_t runs;
    bool will_repeat, is_repeating, is_in_detail;
    bool only_recalls, needs_closure;
    uint32_t recalled; /* Steps in a row. */

    /* constancy.c */
    bool tolerates;
    bool is_unordered; /* The code has said so, which makes any difference tolerable. */
    EvBuffer inconstancy, difference, looseness;
} EvSession;

static inline EvStr ev_message_text(const EvMessage *message)
{
    return (EvStr){message->text != NULL ? message->text : "", message->head.size};
}

/* ---- prepare.c ---- */

/* Gives the world a session, which has no channel yet. */
EvSession *ev_session_open(EvWorld *world, EvManner manner);
/* Has the script examined, and settles `module`. Returns false after adding an error. */
bool ev_session_examine(EvSession *session, EvStr question, EvDiags *diags);

/* ---- node.c ---- */

/* Gives the session a channel whose Node can begin a run, and returns that Node's major version if
 * it is new. Returns 0 if none starts. */
int ev_node_start(EvSession *session, const EvSettings *settings);
void ev_node_stop(EvSession *session);
/* Orders are sent when a call is next waited for. */
void ev_node_order(EvSession *session, const EvMessage *order);
/* Returns NULL, or why no call came. Its text is valid until the next. */
const char *ev_node_receive(EvSession *session, const EvSettings *settings, EvMessage *call);

/* ---- sites.c ---- */

/* Takes an EV_CALL_PLACE, and returns the index of its site. */
uint32_t ev_session_site(EvSession *session, const EvMessage *place);
/* Makes `file` the one that is meant by its path. */
void ev_session_add_file(EvSession *session, const EvFile *file);

/* ---- constancy.c ---- */

static inline bool ev_session_may_differ(const EvSession *session)
{
    return session->tolerates || session->is_unordered;
}

/* Whether the reply that starts at call `fresh` is as the one at `old`. If it is not, and may not
 * be, the run is refused. */
bool ev_session_agrees(EvSession *session, EvSim *sim, uint32_t old, uint32_t fresh);

/* ---- steps.c ---- */

/* Leaves only EV_FIRST_STEP. */
void ev_session_forget(EvSession *session);

/* A run starts, from EV_FIRST_STEP. */
void ev_session_begin(EvSession *session, EvSim *sim);
/* The step that `order` leads to. It may end the run. */
uint32_t ev_session_step(EvSession *session, EvSim *sim, uint32_t from, EvMessage order);

#endif
