/* Messages, colour and interrupts. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"

void ev_out_of_memory(void)
{
    fputs("evsim: error: out of memory\n", stderr);
    _exit(EV_EXIT_LIMIT);
}

bool ev_is_terminal(FILE *stream)
{
    /* errno may hold the cause of a failed write, which is reported last. */
    int cause = errno;
    bool is_terminal = isatty(fileno(stream));
    errno = cause;
    return is_terminal;
}

bool ev_takes_escapes(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return (terminal == NULL || strcmp(terminal, "dumb") != 0) && ev_is_terminal(stream);
}

bool ev_wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return (no_colour == NULL || *no_colour == '\0') && ev_takes_escapes(stream);
}

void ev_flush_buffer(EvBuffer *buffer, FILE *stream)
{
    if (buffer->count > 0)
        fwrite(buffer->items, 1, buffer->count, stream);
    free(buffer->items);
    *buffer = (EvBuffer){0};
}

EvExit ev_complain(const char *format, ...)
{
    EvBuffer message = {0}, line = {0};
    va_list args;
    va_start(args, format);
    ev_vappendf(&message, format, args);
    va_end(args);
    ev_appendf(&line, "evsim: error: ");
    ev_append_visible(&line, ev_buffer_str(&message));
    ev_append_char(&line, '\n');
    ev_flush_buffer(&line, stderr);
    free(message.items);
    return EV_EXIT_BAD;
}

void ev_print_diags(EvDiags *diags, const EvWorld *world)
{
    if (diags->list.count > 0) {
        EvBuffer text = {0};
        ev_diags_render(diags, &world->sources, ev_wants_colour(stderr), &text);
        fflush(stdout);
        ev_flush_buffer(&text, stderr);
    }
    ev_diags_free(diags);
}

/* A blocked signal stays pending, which is all the state that this needs. */
void ev_defer_interrupts(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

bool ev_is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
}
