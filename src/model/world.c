#include "model/world.h"

enum {
    DEFAULT_JITTER = 1,
    DEFAULT_REFRESH = 60
};

EvWorld ev_world_empty(void)
{
    return (EvWorld){.jitter = DEFAULT_JITTER,
                     .written_jitter = DEFAULT_JITTER,
                     .late = EV_USUAL_LATE,
                     .until = EV_FOREVER,
                     .refresh = DEFAULT_REFRESH};
}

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

const EvRoute *ev_find_route(const EvWorld *world, EvStr url)
{
    for (size_t i = 0; i < world->routes.count; i++) {
        if (matches(world->routes.items[i].pattern, url))
            return &world->routes.items[i];
    }
    return NULL;
}

EvReply ev_reply(const EvWorld *world, uint32_t number)
{
    if (number >= EV_FIRST_DECLARED_REPLY)
        return world->replies.items[number - EV_FIRST_DECLARED_REPLY];
    return (EvReply){number == EV_PLAIN_REPLY ? 200 : 0, ev_str("")};
}

void ev_world_release(EvWorld *world)
{
    if (world->release_guest_data != NULL)
        world->release_guest_data(world->guest_data);
    free(world->elements.items);
    free(world->inputs.items);
    free(world->routes.items);
    free(world->replies.items);
    free(world->claims.items);
    ev_sources_free(&world->sources);
    ev_arena_free(&world->arena);
}
