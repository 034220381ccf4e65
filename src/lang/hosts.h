/* hosts.h: the names of the hosts. Their rules are in src/host/. */
#ifndef EV_LANG_HOSTS_H
#define EV_LANG_HOSTS_H

#include "base/text.h"

typedef enum {
    EV_BROWSER,
    EV_NODE,
    EV_NODE20,
    EV_NODE18,
    EV_HOST_COUNT
} EvHost;

/* Sets of hosts, a bit for each. */
enum {
    EV_ON_BROWSER = 1 << EV_BROWSER,
    EV_ON_NODE = 1 << EV_NODE | 1 << EV_NODE20 | 1 << EV_NODE18,
    EV_ON_ALL = EV_ON_BROWSER | EV_ON_NODE
};

const char *ev_host_name(EvHost host);
/* Accepts the other names of `node` too. Returns false for an unknown name. */
bool ev_host_find(EvStr name, EvHost *host);

#endif
