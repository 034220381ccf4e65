/* Files, as the WebAssembly engine has them. Each function here takes the place of the C library's
 * own, or of a system call beneath it. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wasi/api.h>

#include "base/alloc.h"
#include "wasm/system.h"

static int with_errno(long result)
{
    if (result < 0)
        errno = (int)-result;
    return result < 0 ? -1 : (int)result;
}

static __wasi_errno_t error_of(long result)
{
    return (__wasi_errno_t)(result < 0 ? -result : 0);
}

int __syscall_openat(int folder, intptr_t path, int flags, ...)
{
    (void)folder;
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    const char *how = !(flags & O_CREAT) ? "r"
                      : flags & O_EXCL   ? "wx+"
                      : flags & O_APPEND ? "a"
                                         : "w";
    return (int)ev_system_open((const char *)path, how, mode);
}

__wasi_errno_t __wasi_fd_close(__wasi_fd_t descriptor)
{
    return error_of(ev_system_close(descriptor));
}

/* A read or a write may be short, so each takes only the first part that is not empty. */
__wasi_errno_t __wasi_fd_read(__wasi_fd_t descriptor, const __wasi_iovec_t *parts, size_t count,
                              __wasi_size_t *done)
{
    while (count > 1 && parts->buf_len == 0)
        parts++, count--;
    long result = ev_system_read(descriptor, parts->buf, parts->buf_len);
    *done = (__wasi_size_t)result;
    return error_of(result);
}

__wasi_errno_t __wasi_fd_write(__wasi_fd_t descriptor, const __wasi_ciovec_t *parts, size_t count,
                               __wasi_size_t *done)
{
    while (count > 1 && parts->buf_len == 0)
        parts++, count--;
    long result = ev_system_write(descriptor, parts->buf, parts->buf_len);
    *done = (__wasi_size_t)result;
    return error_of(result);
}

__wasi_errno_t __wasi_fd_seek(__wasi_fd_t descriptor, __wasi_filedelta_t offset,
                              __wasi_whence_t whence, __wasi_filesize_t *place)
{
    if (whence != __WASI_WHENCE_SET)
        return ESPIPE;
    *place = (__wasi_filesize_t)offset;
    return error_of(ev_system_seek(descriptor, (long)offset));
}

int isatty(int descriptor)
{
    return (int)ev_system_is_terminal(descriptor);
}

static int describe(long result, const EvFileFacts *facts, struct stat *file)
{
    *file = (struct stat){.st_dev = (dev_t)(uint64_t)facts->device,
                          .st_ino = (ino_t)facts->inode,
                          .st_mode = (mode_t)facts->mode,
                          .st_size = (off_t)facts->size};
    return with_errno(result);
}

int stat(const char *path, struct stat *file)
{
    EvFileFacts facts = {0};
    return describe(ev_system_examine(path, true, &facts), &facts, file);
}

int lstat(const char *path, struct stat *file)
{
    EvFileFacts facts = {0};
    return describe(ev_system_examine(path, false, &facts), &facts, file);
}

int fstat(int descriptor, struct stat *file)
{
    EvFileFacts facts = {0};
    return describe(ev_system_examine_open(descriptor, &facts), &facts, file);
}

int access(const char *path, int use)
{
    return with_errno(ev_system_access(path, use));
}

int fchmod(int descriptor, mode_t mode)
{
    return with_errno(ev_system_set_mode(descriptor, mode));
}

/* evsim sets the mask only to read it. */
mode_t umask(mode_t mask)
{
    (void)mask;
    return (mode_t)ev_system_mode_mask();
}

int rename(const char *from, const char *to)
{
    return with_errno(ev_system_rename(from, to));
}

int unlink(const char *path)
{
    return with_errno(ev_system_remove(path));
}

/* Always allocates, so `unused` must be NULL. */
char *realpath(const char *path, char *unused)
{
    char *real = NULL;
    with_errno(unused == NULL ? ev_system_real_path(path, &real) : -EINVAL);
    return real;
}

int scandir(const char *path, struct dirent ***entries, int (*is_wanted)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    char *names, *rest;
    if (with_errno(ev_system_list(path, &names)) < 0)
        return -1;
    EV_VEC(struct dirent *) list = {0};
    for (char *name = strtok_r(names, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        struct dirent *entry = ev_alloc(sizeof *entry);
        snprintf(entry->d_name, sizeof entry->d_name, "%s", name);
        if (is_wanted(entry))
            EV_PUSH(list, entry);
        else
            free(entry);
    }
    free(names);
    qsort(list.items, list.count, sizeof *list.items, (int (*)(const void *, const void *))compare);
    *entries = list.items;
    return (int)list.count;
}
