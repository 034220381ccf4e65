/* guest.h: what the files of the realm's guest share. driver/ and kernel/ are the other side.
 *
 * It speaks guest/remote/wire.h, in a few words. The text of an order is JSON, in which a cell is
 * {"cell": N} and a value that the host holds is {"held": N}.
 *
 *   EXAMINE  {path, text, ...}; the reply is HELLO (a: it is a module), or REFUSE
 *   CALL     [hook, ...arguments] of kernel/run.js; b: the scheduler's context plus 1, if it is new
 *   DRAIN    lets the real microtasks run
 *   ANSWER   what the HOST call in hand returns
 *
 *   VALUE    an argument of the next call; see EvRealmValue
 *   HOST     the function of runtime/host.d.ts that the text names; always a question
 *   NOTE     see guest/remote/notes.h. HOST and the three below are marks too
 *   RETURNED, THREW, DRAINED
 *
 * In HOST and the last three, a is the steps taken since the last of them, and b how many async
 * functions are waiting. */
#ifndef EV_REALM_GUEST_H
#define EV_REALM_GUEST_H

#include "guest/remote/notes.h"
#include "guest/remote/session.h"
#include "guest/script/natives.h"

/* A VALUE's `id` is one of these, plus EV_REALM_VALUE_KINDS times the number that it is held by.
 * Its `a` is its number, its cell's, or a function's length, and `b` its truth. A function of the
 * user's has a place. */
typedef enum {
    EV_REALM_OTHER,
    EV_REALM_NULL,
    EV_REALM_STRING,
    EV_REALM_CELL,
    EV_REALM_VALUE_KINDS
} EvRealmValue;

typedef struct {
    EvGuest guest;
    EvSim *sim;
    EvSession *session;
    EvJsProject project;
    EvNotes notes;
    EvBuffer json;
    EvSite host_job; /* Of the one that is being queued. */
    unsigned depth;  /* Of the orders in progress. */
} EvRealm;

/* Its part of a run. All of it is in the heap, so a snapshot needs no more. */
typedef struct {
    EvCell cell;
    EvRow *cells; /* Those that JavaScript knows, by its number for them. */
    EvText *line; /* Output that no line end has followed yet. */
    EvText *failure;
    EvSpan failure_span;
    uint32_t step, cell_count, waiting_calls;
    uint32_t next_call; /* In the step's reply. */
    bool needs_drain;
} EvRealmRun;

static inline const EvMessage *ev_realm_message(const EvRealm *realm, uint32_t number)
{
    return &realm->session->calls.items[number];
}

/* ---- guest.c ---- */

/* Gives an order whose text is realm->json from the run's step, which moves on. */
void ev_realm_order(EvRealm *realm, EvOrderKind kind, double b);
/* Calls a hook, and returns the number of the call that ends it. */
uint32_t ev_realm_hook(EvRealm *realm, const char *name, const EvJsDatum *values, size_t count);

/* ---- values.c ---- */

/* A handle for the VALUE with that number, which stands for the one at `shown`. */
EvHandle ev_realm_hold(uint32_t value, uint32_t shown);
uint32_t ev_realm_held(EvHandle handle);
uint32_t ev_realm_shown(EvHandle handle);
void ev_realm_write(EvRealm *realm, EvJsDatum datum);

/* ---- calls.c ---- */

/* Appends the names that HOST takes, as a JSON array. */
void ev_realm_list_calls(EvBuffer *json);
/* Serves the HOST call numbered `last`, whose arguments start at `first`, and answers it. */
void ev_realm_serve(EvRealm *realm, uint32_t first, uint32_t last);

#endif
