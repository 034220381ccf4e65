#include "lang/hosts.h"

static const struct {
    const char *name;
    EvHost host;
} names[] = {{"browser", EV_BROWSER}, {"node", EV_NODE},   {"node20", EV_NODE20},
             {"node18", EV_NODE18},   {"node22", EV_NODE}, {"node24", EV_NODE}};

const char *ev_host_name(EvHost host)
{
    return names[host].name;
}

bool ev_host_find(EvStr name, EvHost *host)
{
    for (size_t i = 0; i < EV_COUNT(names); i++) {
        if (ev_str_is(name, names[i].name)) {
            *host = names[i].host;
            return true;
        }
    }
    return false;
}
