/* guard.h: notices when a command reads the file that it is about to replace. */
#ifndef EV_BASE_GUARD_H
#define EV_BASE_GUARD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* A zeroed guard watches nothing. Threads may share one. */
typedef struct {
    bool is_watching;
    dev_t device;
    ino_t inode;
    atomic_bool was_read;
} EvGuard;

/* Watches the ordinary file at `path`, under any of its names, if there is one. */
void ev_guard_watch(EvGuard *guard, const char *path);

/* The file at `path`, or standard input for "-", is an input. `guard` may be NULL. */
void ev_guard_note(EvGuard *guard, const char *path);

#endif
