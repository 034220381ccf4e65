/* surface.h: what real hosts have. It is looked up in surface.txt, and so takes none of the memory
 * that snapshots copy. */
#ifndef EV_JS_SURFACE_H
#define EV_JS_SURFACE_H

#include "model/hosts.h"

typedef struct {
    EvStr name, type;
    bool is_tag;  /* It is `Symbol.toStringTag`, and `type` is its value. */
    bool is_here; /* False if only other versions of Node have it. */
} EvJsMember;

/* Where the members of an owner, such as `Event.prototype` or `node:fs`, start. NULL if unknown. */
const char *ev_js_members(EvHost host, const char *owner);

/* The start of the text that members lie in, for counting their places from. */
const char *ev_js_surface(void);

/* Reads the member at `*at` and steps over it. Returns false after the last. */
bool ev_js_next_member(EvHost host, const char **at, EvJsMember *member);

/* Where a member starts, or NULL unless this host has it. */
const char *ev_js_find_member(EvHost host, const char *owner, EvStr name);

/* The owner of the member at `at`. */
EvStr ev_js_owner_of(const char *at);

/* Whether `specifier` names a module that comes with Node. */
bool ev_js_is_builtin(EvHost host, EvStr specifier);

/* How to run what is not modelled. */
const char *ev_js_advice(EvHost host);

#endif
