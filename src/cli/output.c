/* Where results go. A file is written under another name beside its place, then renamed. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

static bool is_an_input(const EvOptions *options, const struct stat *file)
{
    for (size_t i = 0; i < options->operands.count; i++) {
        struct stat input;
        if (stat(options->operands.items[i], &input) == 0 && input.st_dev == file->st_dev &&
            input.st_ino == file->st_ino)
            return true;
    }
    return false;
}

static FILE *open_draft(EvOutput *output, const struct stat *existing)
{
    output->target = existing != NULL ? realpath(output->path, NULL) : strdup(output->path);
    if (output->target == NULL)
        return NULL;
    const char *slash = strrchr(output->target, '/');
    EvBuffer name = {0};
    ev_appendf(&name, "%.*s.evsim-XXXXXX", slash != NULL ? (int)(slash + 1 - output->target) : 0,
               output->target);
    output->draft = name.items;
    ev_defer_interrupts();
    int descriptor = mkstemp(output->draft);
    if (descriptor < 0)
        return NULL;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, existing != NULL ? existing->st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

static bool give_up(EvOutput *output, int error)
{
    ev_complain("cannot write %s: %s", output->path, strerror(error));
    free(output->target);
    free(output->draft);
    return false;
}

bool ev_output_open(EvOutput *output, const EvOptions *options)
{
    *output = (EvOutput){.stream = stdout, .path = options->output};
    if (output->path == NULL || strcmp(output->path, "-") == 0)
        return true;
    struct stat file;
    bool exists = stat(output->path, &file) == 0;
    if (exists && is_an_input(options, &file)) {
        ev_complain("-o %s would overwrite the input", output->path);
        return false;
    }
    if (exists && !S_ISREG(file.st_mode))
        output->stream = fopen(output->path, "w");
    else
        output->stream = open_draft(output, exists ? &file : NULL);
    return output->stream != NULL || give_up(output, errno);
}

bool ev_output_close(EvOutput *output, bool keeps)
{
    if (output->stream == stdout)
        return true; /* main looks at it last of all. */
    bool is_whole = fflush(output->stream) == 0 && !ferror(output->stream);
    int error = errno;
    if (fclose(output->stream) != 0 || (is_whole && keeps && output->draft != NULL &&
                                        rename(output->draft, output->target) != 0)) {
        is_whole = false;
        error = errno;
    }
    if (output->draft != NULL && !(is_whole && keeps))
        unlink(output->draft);
    if (!is_whole)
        return give_up(output, error);
    free(output->target);
    free(output->draft);
    return true;
}
