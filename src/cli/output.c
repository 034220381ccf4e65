/* Where results go. They are drafted in a file with no name, so that nothing is left behind however
 * the process ends. Only a whole draft is copied to a name, which then replaces the target. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

/* Makes a file beside the target, and puts its name in `name`. Returns -1 if it cannot. */
static int create_beside(const char *target, char name[PATH_MAX])
{
    const char *slash = strrchr(target, '/');
    if (snprintf(name, PATH_MAX, "%.*s.evsim-XXXXXX", slash != NULL ? (int)(slash + 1 - target) : 0,
                 target) < PATH_MAX)
        return mkstemp(name);
    errno = ENAMETOOLONG;
    return -1;
}

/* For as long as a draft has a name. Returns the mask to go back to. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static FILE *open_draft(EvOutput *output, const struct stat *existing)
{
    output->target = existing != NULL ? realpath(output->path, NULL) : strdup(output->path);
    if (output->target == NULL)
        return NULL;
    mode_t mask = umask(0);
    umask(mask);
    output->mode = existing != NULL ? existing->st_mode & 0777 : 0666 & ~mask;
    ev_defer_interrupts();
    char name[PATH_MAX];
    sigset_t signals = hold_signals();
    int descriptor = create_beside(output->target, name);
    if (descriptor >= 0)
        unlink(name);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
}

static bool copy(FILE *from, int to)
{
    char bytes[1 << 16];
    rewind(from);
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, from)) > 0;) {
        for (size_t done = 0; done < size;) {
            ssize_t written = write(to, bytes + done, size - done);
            if (written < 0)
                return false;
            done += (size_t)written;
        }
    }
    return !ferror(from);
}

/* Returns 0 or an errno value. */
static int publish(const EvOutput *output)
{
    char name[PATH_MAX];
    sigset_t signals = hold_signals();
    int descriptor = create_beside(output->target, name);
    int error = descriptor >= 0 && copy(output->stream, descriptor) ? 0 : errno;
    if (descriptor >= 0) {
        fchmod(descriptor, output->mode);
        if (close(descriptor) != 0 || (error == 0 && rename(name, output->target) != 0))
            error = errno;
        if (error != 0)
            unlink(name);
    }
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return error;
}

static bool refuse_input(const EvOutput *output)
{
    ev_complain("-o %s would overwrite the input", output->path);
    return false;
}

static bool give_up(const EvOutput *output, int error)
{
    ev_complain("cannot write %s: %s", output->path, strerror(error));
    return false;
}

/* Renaming would replace even such a file, and so would anything that root does. */
static bool is_read_only(const char *path, const struct stat *file)
{
    return (file->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path, W_OK) != 0;
}

bool ev_output_open(EvOutput *output, const EvOptions *options)
{
    *output = (EvOutput){.stream = stdout, .path = options->output, .guard = &options->guard};
    if (output->path == NULL || strcmp(output->path, "-") == 0)
        return true;
    if (output->guard->was_read)
        return refuse_input(output);
    struct stat file;
    bool exists = stat(output->path, &file) == 0;
    if (exists && S_ISREG(file.st_mode) && is_read_only(output->path, &file)) {
        ev_complain("cannot write %s: it is read-only", output->path);
        return false;
    }
    if (exists && !S_ISREG(file.st_mode))
        output->stream = fopen(output->path, "w");
    else
        output->stream = open_draft(output, exists ? &file : NULL);
    if (output->stream != NULL)
        return true;
    int error = errno;
    free(output->target);
    return give_up(output, error);
}

bool ev_output_close(EvOutput *output, bool keeps)
{
    if (output->stream == stdout)
        return true; /* main looks at it last of all. */
    int error = fflush(output->stream) == 0 && !ferror(output->stream) ? 0
                : errno != 0                                           ? errno
                                                                       : EIO;
    bool is_input = output->guard->was_read;
    if (error == 0 && keeps && !is_input && output->target != NULL)
        error = publish(output);
    if (fclose(output->stream) != 0 && error == 0)
        error = errno;
    free(output->target);
    return is_input ? refuse_input(output) : error == 0 || give_up(output, error);
}
