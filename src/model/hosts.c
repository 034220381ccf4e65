#include "model/hosts.h"

#define ROW(id, is_node, host_name, ...) {.name = (host_name), __VA_ARGS__},
const EvHostInfo ev_hosts[EV_HOST_COUNT] = {EV_HOSTS(ROW)};

bool ev_host_find(EvStr name, EvHost *host)
{
    for (EvHost each = 0; each < EV_HOST_COUNT; each++) {
        bool is_it = ev_str_is(name, ev_hosts[each].name);
        for (const char *const *other = ev_hosts[each].other_names; *other != NULL; other++)
            is_it |= ev_str_is(name, *other);
        if (is_it) {
            *host = each;
            return true;
        }
    }
    return false;
}

bool ev_host_of_node(int major, EvHost *host)
{
    *host = EV_NODE18;
    for (EvHost each = 0; each < EV_HOST_COUNT; each++) {
        int oldest = ev_hosts[each].node.oldest;
        if (oldest <= major && oldest > ev_hosts[*host].node.oldest)
            *host = each;
    }
    return ev_hosts[*host].node.oldest <= major && major <= ev_hosts[*host].node.newest;
}

unsigned ev_hosts_covered(unsigned set)
{
    return (set >> EV_BROWSER & 1) != 0 ? set | EV_ON_BROWSER : set;
}

void ev_offer_hosts(EvNearest *nearest)
{
    for (EvHost host = 0; host < EV_HOST_COUNT; host++)
        ev_nearest_offer(nearest, ev_str(ev_hosts[host].name));
    for (EvHost host = 0; host < EV_HOST_COUNT; host++) {
        for (const char *const *other = ev_hosts[host].other_names; *other != NULL; other++)
            ev_nearest_offer(nearest, ev_str(*other));
    }
}

static void append_separator(EvBuffer *out, bool is_last, const char *conjunction)
{
    if (is_last)
        ev_appendf(out, " %s ", conjunction);
    else
        ev_appendf(out, ", ");
}

static void append_other_names(EvBuffer *out, const char *const *names)
{
    if (names[0] == NULL)
        return;
    ev_appendf(out, " (also called %s", names[0]);
    for (size_t i = 1; names[i] != NULL; i++) {
        append_separator(out, names[i + 1] == NULL, "and");
        ev_appendf(out, "%s", names[i]);
    }
    ev_appendf(out, ")");
}

static void append_set(EvBuffer *out, unsigned set, const char *conjunction, bool with_other_names)
{
    for (unsigned left = set; left != 0; left &= left - 1) {
        const EvHostInfo *host = &ev_hosts[__builtin_ctz(left)];
        if (left != set)
            append_separator(out, (left & (left - 1)) == 0, conjunction);
        ev_appendf(out, "%s", host->name);
        if (with_other_names)
            append_other_names(out, host->other_names);
    }
}

void ev_append_hosts(EvBuffer *out, unsigned set, const char *conjunction)
{
    append_set(out, set, conjunction, false);
}

void ev_append_every_host(EvBuffer *out)
{
    append_set(out, EV_ON_ALL, "and", true);
}
