/* evsim test: it runs in Node, so it is the npm package's (npm/suite/). Here are its help, which
 * both programs give, and the way to it. */
#include "cli/cli.h"

static const char help[] =
    "usage: evsim test [OPTIONS] [-- COMMAND...]\n"
    "\n"
    "Runs a project's own tests under Vitest, Jest, Mocha or node:test, each in many orders, and "
    "says\n"
    "which are flaky. COMMAND is what runs them; by default, the project's `test` script.\n"
    "\n"
    "options:\n"
    "      --format FORMAT     text|json|junit\n"
    "  -o, --output FILE       write to FILE; its extension picks the format\n"
    "      --pages DIR         write each flaky run there, as a page to step through\n"
    "      --runs N            try up to N orders of each test (default 10 to 64)\n"
    "      --seed N            try other orders (default 0)\n"
    "      --late TIME         how late sockets, mocks and frames may be in all (default 800ms)\n"
    "      --jitter TIME       how far the thread may fall behind (default 1ms)\n"
    "      --faults N          let up to N requests of a run fail (default 0)\n"
    "      --allow HOST        let runs connect to HOST, as well as to this machine\n"
    "      --schedule WORD     replay the run that a report named\n"
    "      --timeout TIME      stop after this much real time; a bare number is seconds\n"
    "  -h, --help              show this help\n"
    "\n"
    "exit status: 0 nothing is flaky or failed; 1 something is; 2 bad input or usage; 3 it was "
    "stopped.\n";

EvExit ev_command_test(const EvOptions *options)
{
    if (!options->help)
        return ev_complain("`evsim test` runs in Node, and comes with the npm package: in your "
                           "project, run `npm install --save-dev` with evsim's tarball (from `npm "
                           "pack`) or git address, and then `npx evsim test`");
    fputs(help, stdout);
    return EV_EXIT_OK;
}
