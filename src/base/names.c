#include "base/names.h"

#include "base/hash.h"

static uint32_t *slot_of(const EvNames *names, EvStr name)
{
    size_t mask = names->slot_count - 1;
    size_t at = ev_hash(name.bytes, name.size).low & mask;
    while (names->slots[at] != 0 && !ev_str_equal(names->list.items[names->slots[at] - 1], name))
        at = (at + 1) & mask;
    return &names->slots[at];
}

uint32_t ev_names_add(EvNames *names, EvStr name)
{
    if (names->list.count * 2 >= names->slot_count) {
        free(names->slots);
        names->slot_count = names->slot_count > 0 ? names->slot_count * 2 : 64;
        names->slots = ev_alloc(names->slot_count * sizeof *names->slots);
        for (uint32_t i = 0; i < names->list.count; i++)
            *slot_of(names, names->list.items[i]) = i + 1;
    }
    uint32_t *slot = slot_of(names, name);
    if (*slot == 0) {
        EV_PUSH(names->list, ev_str_copy(&names->arena, name));
        *slot = (uint32_t)names->list.count;
        names->bytes += name.size + 48;
    }
    return *slot - 1;
}

uint32_t ev_names_find(const EvNames *names, EvStr name)
{
    return names->slot_count > 0 ? *slot_of(names, name) - 1 : EV_NO_NAME;
}

void ev_names_free(EvNames *names)
{
    free(names->list.items);
    free(names->slots);
    ev_arena_free(&names->arena);
    *names = (EvNames){0};
}
