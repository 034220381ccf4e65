/* channel_posix.c: the channel as a child process and a pair of sockets. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/source.h"
#include "guest/remote/channel.h"
#include "guest/remote/shadow.h"

extern char **environ; /* NOLINT(readability-redundant-declaration) */

enum {
    CHILD_END = 3,
    READ_SIZE = 65536,
    EXIT_NO_PROGRAM = 127
};

/* `node -e` runs the first, which reads the second, with its NUL, from descriptor 3. */
static const char boot[] = {
#include "npm/program/boot.js.inc"
};
static const char program[] = {
#include "guest/remote/program.inc"
};

struct EvChannel {
    pid_t child;
    int socket;
    char *shadow;
};

/* With these, Node would write files before the shadow is there. For the last, see
 * npm/program/certificates.js. */
static const char *const unset[] = {
    "NODE_COMPILE_CACHE=", "NODE_REDIRECT_WARNINGS=", "NODE_V8_COVERAGE=", "NODE_EXTRA_CA_CERTS="};

/* The caller frees the array. */
static char **child_environment(void)
{
    EV_VEC(char *) kept = {0};
    for (char **each = environ; *each != NULL; each++) {
        bool is_kept = true;
        for (size_t i = 0; i < EV_COUNT(unset); i++)
            is_kept &= strncmp(*each, unset[i], strlen(unset[i])) != 0;
        if (is_kept)
            EV_PUSH(kept, *each);
    }
    EV_PUSH(kept, NULL);
    return kept.items;
}

/* Other threads start children too, and none of those may hold this one's ends. */
static bool open_pair(int ends[2])
{
#ifdef SOCK_CLOEXEC
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
#else
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
           fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
}

/* A byte on `report` says that it could not. */
static _Noreturn void become_node(int end, int report, const char *shadow, char **environment)
{
    const char *certificates = getenv("NODE_EXTRA_CA_CERTS");
    environ = environment;
#ifdef __linux__
    /* Elsewhere it ends when it next finds the channel closed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* An interrupt from the terminal is for us, who then say what is known. */
    setpgid(0, 0);
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    report = fcntl(report, F_DUPFD_CLOEXEC, CHILD_END + 1);
    dup2(end, CHILD_END);
    fcntl(CHILD_END, F_SETFD, 0);
    execlp("node", "node", "--expose-internals", "--heapsnapshot-near-heap-limit=0", "-e", boot,
           shadow, certificates != NULL ? certificates : "", (char *)NULL);
    _exit(write(report, "", 1) == 1 ? EXIT_NO_PROGRAM : EXIT_FAILURE);
}

static ssize_t read_some(int from, char *bytes, size_t size)
{
    ssize_t count;
    do
        count = read(from, bytes, size);
    while (count < 0 && errno == EINTR);
    return count;
}

EvChannel *ev_channel_start(bool may_write)
{
    ev_shadow_sweep();
    int ends[2], report[2];
    if (!open_pair(ends))
        return NULL;
    EvChannel *channel = ev_alloc(sizeof *channel);
    *channel = (EvChannel){-1, ends[0], ev_shadow_make()};
    bool has_started = false;
    if (open_pair(report)) {
        char **environment = child_environment();
        int rules = may_write ? -1 : ev_shadow_rules(channel->shadow);
        channel->child = fork();
        if (channel->child == 0) {
            ev_shadow_obey(rules);
            become_node(ends[1], report[1], channel->shadow, environment);
        }
        free(environment);
        if (rules >= 0)
            close(rules);
        close(report[1]);
        has_started = channel->child > 0 && read_some(report[0], &(char){0}, 1) == 0;
        close(report[0]);
    }
    close(ends[1]);
    if (!has_started) {
        ev_channel_stop(channel);
        return NULL;
    }
    /* With room for all of it, we need not wait until Node has started. */
    setsockopt(channel->socket, SOL_SOCKET, SO_SNDBUF, &(int){4 * sizeof program}, sizeof(int));
    ev_channel_send(channel, (EvStr){program, sizeof program});
    return channel;
}

void ev_channel_send(EvChannel *channel, EvStr bytes)
{
    for (size_t sent = 0; sent < bytes.size;) {
        ssize_t count = send(channel->socket, bytes.bytes + sent, bytes.size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        sent += count > 0 ? (size_t)count : 0;
    }
}

EvChannelNews ev_channel_receive(EvChannel *channel, EvBuffer *bytes, int ms)
{
    if (poll(&(struct pollfd){.fd = channel->socket, .events = POLLIN}, 1, ms) <= 0)
        return EV_CHANNEL_SILENT;
    EV_RESERVE(*bytes, bytes->count + READ_SIZE);
    ssize_t count = read_some(channel->socket, bytes->items + bytes->count, READ_SIZE);
    if (count <= 0)
        return EV_CHANNEL_CLOSED;
    bytes->count += (size_t)count;
    return EV_CHANNEL_GOT;
}

size_t ev_channel_memory(const EvChannel *channel)
{
    EvBuffer path = {0}, text = {0};
    ev_appendf(&path, "/proc/%ld/statm", (long)channel->child);
    size_t pages = 0;
    if (ev_read_file(ev_buffer_text(&path), READ_SIZE, &text) == 0) {
        const char *resident = strchr(ev_buffer_text(&text), ' ');
        pages = resident != NULL ? strtoul(resident, NULL, 10) : 0;
    }
    free(path.items);
    free(text.items);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

void ev_channel_stop(EvChannel *channel)
{
    if (channel->child > 0) {
        kill(channel->child, SIGKILL);
        while (waitpid(channel->child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    close(channel->socket);
    ev_shadow_remove(channel->shadow);
    free(channel->shadow);
    free(channel);
}
