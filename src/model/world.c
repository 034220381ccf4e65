#include "model/world.h"

enum {
    DEFAULT_JITTER = 1,
    DEFAULT_REFRESH = 60
};

EvWorld ev_world_empty(void)
{
    return (EvWorld){.jitter = DEFAULT_JITTER,
                     .written_jitter = DEFAULT_JITTER,
                     .until = EV_FOREVER,
                     .refresh = DEFAULT_REFRESH};
}

void ev_world_release(EvWorld *world)
{
    free(world->elements.items);
    free(world->inputs.items);
    free(world->routes.items);
    free(world->claims.items);
    ev_sources_free(&world->sources);
    ev_arena_free(&world->arena);
}
