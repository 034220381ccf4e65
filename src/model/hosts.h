/* hosts.h: the one table of hosts. The rules that it selects among are in src/host/. */
#ifndef EV_MODEL_HOSTS_H
#define EV_MODEL_HOSTS_H

#include "base/text.h"

/* How the versions of Node differ. */
typedef struct {
    int oldest, newest;     /* The major versions that it stands for. */
    int usual;              /* The one that a script is told it runs on. */
    bool timers_at_bottom;  /* The test for life follows the timers phase, not the close phase. */
    bool timers_repeat;     /* The timers phase runs again if its alarm is due again. */
    bool module_in_poll;    /* The entry module, and a file for import(), come through the pool. */
    bool module_at_once;    /* An entry module with no top-level await runs as CommonJS does. */
    bool skips_caught;      /* A rejection caught during its own batch is not reported. */
    bool skips_check_drain; /* The check phase does not begin with a drain. */
    bool tells_exit_13;     /* Exit listeners hear of a top-level await that never settled. */
    bool files_in_one_trip; /* A small file is read or written in one trip to the pool. */
    int module_rounds;      /* Of microtasks, before a failed module is reported. */
} EvNodeVersion;

typedef enum {
    EV_ENGINE_OPEN, /* Either: it is a choice, made once in a run. */
    EV_ENGINE_CHROMIUM,
    EV_ENGINE_FIREFOX
} EvEngine;

typedef struct {
    const char *name;
    const char *other_names[5]; /* NULL follows the last. */
    EvNodeVersion node;
    EvEngine engine;
    const char *kin; /* The host that it is nearly the same as, or NULL. */
} EvHostInfo;

/* X(id, is_node, name, more members of EvHostInfo) */
/* clang-format off */
#define EV_HOSTS(X) \
    X(BROWSER,  false, "browser",  .engine = EV_ENGINE_OPEN) \
    X(NODE,     true,  "node",     .other_names = {"node22", "node24", "node25"}, \
      .node = {.oldest = 22, .newest = 25, .usual = 24, .timers_at_bottom = true, \
               .tells_exit_13 = true, .module_rounds = 4}) \
    X(NODE20,   true,  "node20", \
      .node = {.oldest = 20, .newest = 20, .usual = 20, .timers_at_bottom = true, \
               .timers_repeat = true, .module_in_poll = true, .module_rounds = 3}) \
    X(NODE18,   true,  "node18", \
      .node = {.oldest = 18, .newest = 18, .usual = 18, .timers_repeat = true, \
               .module_in_poll = true, .skips_caught = true, .module_rounds = 3}) \
    X(NODE26,   true,  "node26",   .kin = "node", \
      .node = {.oldest = 26, .newest = 26, .usual = 26, .timers_at_bottom = true, \
               .module_at_once = true, .skips_check_drain = true, .tells_exit_13 = true, \
               .files_in_one_trip = true, .module_rounds = 3}) \
    X(CHROMIUM, false, "chromium", .kin = "browser", .engine = EV_ENGINE_CHROMIUM) \
    X(FIREFOX,  false, "firefox",  .kin = "browser", .engine = EV_ENGINE_FIREFOX)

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
/* The host for a major version of Node. Returns false if none stands for it, and gives the next
 * older one, or else the oldest. */
bool ev_host_of_node(int major, EvHost *host);
/* The set, with each host whose runs are all runs of a member: `browser` covers both engines. */
unsigned ev_hosts_covered(unsigned set);
void ev_offer_hosts(EvNearest *nearest);

/* "node, node20 and node18", where "and" is the `conjunction`. */
void ev_append_hosts(EvBuffer *out, unsigned set, const char *conjunction);
/* All of them, each with its other names. */
void ev_append_every_host(EvBuffer *out);

#endif
