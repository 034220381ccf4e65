/* survey.c: what all of a program's files suggest about its host, found before it runs.
 *
 * It follows imports with the loader's own resolver, in a guest that runs none of the script. */
#include "guest/quickjs/engine.h"
#include "guest/quickjs/js.h"

/* A file that cannot be read ends it early. The run proper will say so. */
static void follow_imports(void *context)
{
    EvSim *sim = context;
    EvJs *js = (EvJs *)sim->guest;
    ev_sim_reset(sim, false);
    js->is_aside = true;
    js->import_span = ev_js_span_at(sim->world->sources.files.items[0], 1, 1);
    js->guest.type->start(&js->guest, NULL);
    JS_FreeValue(js->context, ev_js_hook(js, "survey", 0, NULL));
}

unsigned ev_js_survey(const EvFile *entry)
{
    EvWorld world = ev_world_empty();
    world.script = entry->path;
    world.hosts[world.host_count++] = EV_BROWSER;
    ev_sources_add(&world.sources, entry->path, entry->text);
    EvSim *sim = ev_sim_new(&(EvSettings){.world = &world,
                                          .open_guest = ev_js_open,
                                          .host = EV_BROWSER,
                                          .max_memory = EV_DEFAULT_MAX_MEMORY});
    ev_attempt(&sim->escape, follow_imports, sim);
    unsigned hints = 0;
    for (size_t i = 1; i < world.sources.files.count; i++) {
        const EvFile *file = world.sources.files.items[i];
        /* A package has code for many hosts. Only what it cannot do without counts. */
        hints |=
            ev_js_hints(file) & (ev_js_is_packaged(file) ? EV_JS_HINT_NEEDS_NODE
                                                         : EV_JS_HINT_NODE | EV_JS_HINT_BROWSER);
    }
    ev_sim_free(sim);
    ev_world_release(&world);
    return (hints & EV_JS_HINT_NEEDS_NODE) != 0 ? hints | EV_JS_HINT_NODE : hints;
}
