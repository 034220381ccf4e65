/* resolver.h: the pass that gives each name its meaning and checks what the grammar cannot.
 * scopes.c holds the variables, calls.c the builtins, and resolve.c walks the tree. */
#ifndef EV_LANG_RESOLVER_H
#define EV_LANG_RESOLVER_H

#include "guest/evl/lang/front.h"

typedef struct {
    EvVariable *variable;
    uint32_t name;
    uint32_t shadowed; /* The binding of the same name that it hides, plus one; or 0. */
    bool is_ready;     /* Its declaration has been passed, or is hoisted. */
} EvBinding;

/* What a function's statements may do. It is saved and restored around each function. */
typedef struct {
    const EvNode *function;
    size_t loops;
    bool in_worker;
    size_t first_visible; /* A worker does not see the bindings before this one. */
} EvContext;

typedef struct {
    EvFront *front;
    EvContext context;
    EV_VEC(EvBinding) bindings; /* All that are in scope, outermost first. */
    size_t scope_start;         /* The first of the innermost scope. */
    uint32_t *innermost;        /* For each name, its binding plus one; or 0. */
    EvNames builtins;           /* Numbered by EvBuiltinId. */
} EvResolver;

#define ev_resolver_error(resolver, ...) ev_diag_error((resolver)->front->diags, __VA_ARGS__)

/* scopes.c */

/* Returns what ev_scope_close needs. */
size_t ev_scope_open(EvResolver *resolver);
void ev_scope_close(EvResolver *resolver, size_t outer);
/* Declares `name` in the innermost scope. A `let` or `const` is not ready for use yet. */
EvVariable *ev_scope_declare(EvResolver *resolver, EvNode *name, int kind);
void ev_scope_make_ready(EvResolver *resolver, const EvNode *name);
/* The variable that `name` means here, or NULL. */
EvVariable *ev_scope_find(const EvResolver *resolver, const EvNode *name);
/* Ties a use of `name` to its variable. Returns false, in silence, if there is none. */
bool ev_scope_use(EvResolver *resolver, EvNode *name);
/* `role` is such as "variable". */
void ev_report_unknown_name(EvResolver *resolver, const EvNode *name, const char *role);

/* calls.c */

void ev_resolve_name(EvResolver *resolver, EvNode *node, const char *role);
void ev_resolve_property(EvResolver *resolver, EvNode *node);
void ev_resolve_call(EvResolver *resolver, EvNode *node);
void ev_need_hosts(EvResolver *resolver, EvSpan span, const char *name, unsigned hosts);

/* arguments.c */

/* Puts a builtin call's arguments in the order of its signature, and checks how many there are.
 * Returns whether they fit. */
bool ev_arrange_arguments(EvResolver *resolver, EvNode *call);
/* Checks those that are literals, once they are resolved. */
void ev_check_arguments(EvResolver *resolver, const EvNode *call);
void ev_check_work(EvResolver *resolver, const EvNode *time);
/* Such as "a number" if `node` is plainly that, else NULL. */
const char *ev_plain_kind(const EvNode *node);

/* lost_values.c. Each takes a node that is resolved. */

void ev_check_last_value(EvResolver *resolver, const EvNode *function);
/* If `call` is a `then` that follows another, checks the block of that one. */
void ev_check_chained_value(EvResolver *resolver, const EvNode *call);

/* resolve.c */

void ev_resolve_expression(EvResolver *resolver, EvNode *node);
/* Reports a sequence of `what` that is too long for one operation. */
void ev_check_count(EvResolver *resolver, const EvNode *first, const char *what);
/* Names `node` for people, if it is a function. */
void ev_name_function(EvResolver *resolver, EvNode *node, EvStr subject, const char *role);

#endif
