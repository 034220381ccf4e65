/* The network: which of the world's routes answers a request, and with what. */
#include "host/loop.h"

/* `*` matches any run of characters. */
static bool matches(EvStr pattern, EvStr text)
{
    size_t at = 0, after_star = 0, star_took = 0;
    for (size_t i = 0; i < text.size;) {
        if (at < pattern.size && pattern.bytes[at] == '*') {
            after_star = ++at;
            star_took = i;
        } else if (at < pattern.size && pattern.bytes[at] == text.bytes[i]) {
            at++, i++;
        } else if (after_star != 0) {
            at = after_star;
            i = ++star_took;
        } else {
            return false;
        }
    }
    while (at < pattern.size && pattern.bytes[at] == '*')
        at++;
    return at == pattern.size;
}

EvStr ev_fetch(EvLoop *loop, EvHandle callback, EvStr url, EvSite site)
{
    const EvWorld *world = loop->sim->world;
    EvRoute route = {.window = EV_ANYTIME};
    for (size_t i = world->routes.count; i-- > 0;) {
        if (matches(world->routes.items[i].pattern, url))
            route = world->routes.items[i];
    }
    ev_request(loop, callback, route.window, site);
    return route.body;
}
