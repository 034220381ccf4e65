/* key.c: a script's state, as a search compares it: all that the script can still reach, through
 * QuickJS, through the guest's own state and through the handles that the host holds.
 * docs/merging.md says why that is enough. */
#include "guest/quickjs/engine.h"
#include "guest/quickjs/state/reach.h"

typedef struct EvJsKey {
    EvJsReach reach;
    EvJs *js;
    EvLinks *links;
    size_t surveyed; /* The size of the sealed memory, which grows each time that it is sealed. */
    EV_VEC(uint32_t) slot_names; /* By slot, in the order reached; 0 for none. */
} EvJsKey;

static bool put_foreign(EvJsReach *reach, JSValue object)
{
    const EvJsKey *key = (EvJsKey *)reach;
    uint32_t tag = *ev_js_block_tag(JS_VALUE_GET_PTR(object));
    bool is_cell = JS_GetClassID(object) == key->js->cell_class;
    uint32_t place = is_cell                 ? ev_js_place_of(key->js, object)
                     : tag >= EV_JS_IS_NOTED ? tag - EV_JS_IS_NOTED
                                             : 0;
    ev_js_put(&reach->walk, place != 0 ? UINT64_MAX : tag);
    if (place != 0)
        ev_js_put(&reach->walk, key->links->name_cell(key->links, ev_js_cell_at(key->js, place)));
    return is_cell;
}

/* The survey is of the memory as `boot` has it, which is put back for that long. */
static EvJsKey *surveyed_key(EvJs *js)
{
    if (js->key == NULL) {
        js->key = ev_alloc(sizeof *js->key);
        *js->key = (EvJsKey){.reach = {.context = js->context,
                                       .memory = &js->memory,
                                       .images = &js->images,
                                       .put_foreign = put_foreign},
                             .js = js};
    }
    EvJsKey *key = js->key;
    if (key->surveyed == ev_js_memory_sealed(&js->memory))
        return key;
    key->surveyed = ev_js_memory_sealed(&js->memory);
    EvJsImage *now = ev_js_image_save(&js->images, &js->memory, &(size_t){0});
    ev_js_image_restore(&js->images, &js->memory, js->boot);
    /* Each dispatch fills that list before it reads it, and ends within its step. */
    ev_js_reach_survey(&key->reach, js->state->events);
    ev_js_image_restore(&js->images, &js->memory, now);
    ev_js_image_release(now);
    return key;
}

static void put_text(EvJsWalk *walk, const char *bytes, size_t size)
{
    ev_js_put(walk, size);
    ev_js_put_bytes(walk, bytes, size);
}

static void put_state(EvJsWalk *walk, const EvJsState *state)
{
    size_t values = offsetof(EvJsState, module), plain = offsetof(EvJsState, waiting_calls);
    ev_js_put_values(walk, &state->module, (plain - values) / sizeof(JSValue));
    ev_js_put_bytes(walk, (const char *)state + plain, sizeof *state - plain);
    put_text(walk, state->line, state->line_size);
    put_text(walk, state->failure, state->failure != NULL ? strlen(state->failure) + 1 : 0);
}

/* All released handles are alike. A word that is no handle stands for itself. */
static void put_handle(EvJsKey *key, EvHandle handle, uint32_t *names_given)
{
    EvJsWalk *walk = &key->reach.walk;
    const EvJsSlot *slot = ev_js_slot(key->js, handle);
    if (slot == NULL) {
        ev_js_put(walk, 0);
        ev_js_put(walk, (handle & EV_JS_HANDLE) == EV_JS_HANDLE ? 0 : handle);
        return;
    }
    uint32_t *name = &key->slot_names.items[slot - key->js->state->slots];
    *name = *name != 0 ? *name : ++*names_given;
    ev_js_put(walk, (uint64_t)*name << 2 | (handle & EV_JS_USED_ONCE));
    ev_js_put_values(walk, &slot->value, 1);
    ev_js_put_values(walk, &slot->shown, 1);
}

EvHash ev_js_walk(EvGuest *guest, EvLinks *links)
{
    EvJs *js = (EvJs *)guest;
    EvJsKey *key = surveyed_key(js);
    key->links = links;
    EV_RESERVE(key->slot_names, js->state->slot_count + 1);
    memset(key->slot_names.items, 0, js->state->slot_count * sizeof(uint32_t));
    ev_js_reach_begin(&key->reach);
    put_state(&key->reach.walk, js->state);
    uint32_t names_given = 0;
    do {
        for (EvHandle handle; (handle = links->next_handle(links)) != 0;)
            put_handle(key, handle, &names_given);
    } while (ev_js_reach_on(&key->reach));
    return ev_js_walk_end(&key->reach.walk);
}

void ev_js_key_free(EvJsKey *key)
{
    if (key == NULL)
        return;
    ev_js_reach_free(&key->reach);
    free(key->slot_names.items);
    free(key);
}
