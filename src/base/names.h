/* names.h: numbers distinct byte strings 0, 1, 2, ... in order of first sight. The table keeps
 * its own copies. A zeroed table is empty. */
#ifndef EV_BASE_NAMES_H
#define EV_BASE_NAMES_H

#include "base/text.h"

#define EV_NO_NAME UINT32_MAX

typedef struct {
    EV_VEC(EvStr) list; /* By number. Each is aligned to 8 bytes and followed by a NUL. */
    uint32_t *slots;    /* Open addressing: a number plus one, or 0. */
    size_t slot_count;
    size_t bytes; /* Roughly the memory in use. */
    EvArena arena;
} EvNames;

uint32_t ev_names_add(EvNames *names, EvStr name);
/* Returns EV_NO_NAME if it was never added. */
uint32_t ev_names_find(const EvNames *names, EvStr name);
void ev_names_free(EvNames *names);

/* Adds `name` and returns the table's copy. */
static inline EvStr ev_names_keep(EvNames *names, EvStr name)
{
    uint32_t number = ev_names_add(names, name);
    return names->list.items[number];
}

#endif
