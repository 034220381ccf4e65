/* hosts.h: the one table of hosts. The rules that it selects among are in src/host/. */
#ifndef EV_MODEL_HOSTS_H
#define EV_MODEL_HOSTS_H

#include "base/text.h"

/* How the versions of Node differ. */
typedef struct {
    bool timers_at_bottom; /* The test for life follows the timers phase, not the close phase. */
    bool timers_repeat;    /* The timers phase runs again if its alarm is due again. */
    bool module_in_poll;   /* The entry module is read through the thread pool. */
    bool skips_caught;     /* A rejection caught during its own batch is not reported. */
    bool tells_exit_13;    /* Exit listeners hear of a top-level await that never settled. */
    int module_rounds;     /* Of microtasks, before a failed module is reported. */
} EvNodeVersion;

typedef struct {
    const char *name;
    const char *other_names[4]; /* NULL follows the last. */
    EvNodeVersion node;
} EvHostInfo;

/* X(id, is_node, name, more members of EvHostInfo) */
/* clang-format off */
#define EV_HOSTS(X) \
    X(BROWSER, false, "browser", .other_names = {NULL}) \
    X(NODE,    true,  "node",    .other_names = {"node22", "node24"}, \
      .node = {.timers_at_bottom = true, .tells_exit_13 = true, .module_rounds = 4}) \
    X(NODE20,  true,  "node20", \
      .node = {.timers_at_bottom = true, .timers_repeat = true, .module_in_poll = true, .module_rounds = 3}) \
    X(NODE18,  true,  "node18", \
      .node = {.timers_repeat = true, .module_in_poll = true, .skips_caught = true, .module_rounds = 3})

#define EV_HOST_ID(id, ...) EV_##id,
typedef enum { EV_HOSTS(EV_HOST_ID) EV_HOST_COUNT } EvHost;

/* Sets of hosts, a bit for each. */
#define EV_BIT_IF_NODE(id, is_node, ...) | (is_node) << EV_##id /* NOLINT(bugprone-macro-parentheses) */
enum {
    EV_ON_ALL = (1 << EV_HOST_COUNT) - 1,
    EV_ON_NODE = 0 EV_HOSTS(EV_BIT_IF_NODE),
    EV_ON_BROWSER = EV_ON_ALL & ~EV_ON_NODE
};
/* clang-format on */

extern const EvHostInfo ev_hosts[EV_HOST_COUNT];

static inline const char *ev_host_name(EvHost host)
{
    return ev_hosts[host].name;
}

static inline bool ev_host_is_node(EvHost host)
{
    return (EV_ON_NODE >> host & 1) != 0;
}

/* Accepts a host's other names too. Returns false for an unknown name. */
bool ev_host_find(EvStr name, EvHost *host);
void ev_offer_hosts(EvNearest *nearest);

/* "node, node20 and node18", where "and" is the `conjunction`. */
void ev_append_hosts(EvBuffer *out, unsigned set, const char *conjunction);
/* All of them, each with its other names. */
void ev_append_every_host(EvBuffer *out);

#endif
