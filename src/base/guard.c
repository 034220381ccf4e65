#include "base/guard.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void ev_guard_watch(EvGuard *guard, const char *path)
{
    struct stat file;
    guard->is_watching = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    if (guard->is_watching) {
        guard->device = file.st_dev;
        guard->inode = file.st_ino;
    }
}

void ev_guard_note(EvGuard *guard, const char *path)
{
    struct stat file;
    if (guard != NULL && guard->is_watching &&
        (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0 &&
        file.st_dev == guard->device && file.st_ino == guard->inode)
        guard->was_read = true;
}
