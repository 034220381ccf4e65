/* The process, as the WebAssembly engine has it: arguments, environment, clock, memory and
 * interrupts. Each function here takes the place of the C library's own. */
#include <locale.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wasi/api.h>

#include "base/alloc.h"
#include "wasm/system.h"

/* What the compiler calls a `main` that takes arguments. */
int __main_argc_argv(int argc, char **argv);

/* For unicode.c. */
__attribute__((constructor)) static void choose_locale(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
}

/* An instance runs one command, so nothing here is freed. */
__attribute__((export_name("run"))) int ev_wasm_run(void)
{
    EV_VEC(char *) words = {0};
    do
        EV_PUSH(words, ev_system_argument((long)words.count));
    while (EV_LAST(words) != NULL);
    return __main_argc_argv((int)words.count - 1, words.items);
}

char *getenv(const char *name)
{
    return ev_system_variable(name);
}

void _Exit(int status)
{
    ev_system_exit(status);
    __builtin_trap();
}

__wasi_errno_t __wasi_clock_time_get(__wasi_clockid_t clock, __wasi_timestamp_t precision,
                                     __wasi_timestamp_t *nanoseconds)
{
    (void)clock, (void)precision;
    *nanoseconds = (__wasi_timestamp_t)ev_system_microseconds() * 1000;
    return 0;
}

int getrlimit(int resource, struct rlimit *limit)
{
    rlim_t most = resource == RLIMIT_STACK ? (rlim_t)ev_system_stack_size() : RLIM_INFINITY;
    *limit = (struct rlimit){most, most};
    return 0;
}

/* The allocator grows the memory by just what it lacks, and each growth is slow: add a quarter. */
void emscripten_notify_memory_growth(size_t memory)
{
    (void)memory;
    __builtin_wasm_memory_grow(0, __builtin_wasm_memory_size(0) / 4);
}

/* The only signals that evsim blocks, or asks after, are interrupts. */
int pthread_sigmask(int how, const sigset_t *signals, sigset_t *before)
{
    if (before != NULL)
        sigemptyset(before);
    if (how == SIG_BLOCK && signals != NULL && sigismember(signals, SIGINT))
        ev_system_defer_interrupts();
    return 0;
}

int sigpending(sigset_t *pending)
{
    sigemptyset(pending);
    return ev_system_is_interrupted() ? sigaddset(pending, SIGINT) : 0;
}
