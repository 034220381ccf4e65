/* The table of commands, and the way from the command line to one of them. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"

enum {
    RUNS = EV_TAKES_TIMES | EV_TAKES_SCHEDULE,
    WRITES = EV_TAKES_FORMAT | EV_TAKES_OUTPUT
};

static const EvCommand commands[] = {
    {"run", "FILE", 1, 1, RUNS, "", "print what a scenario logs",
     "Runs the usual schedule, or the one given. Only the `log` lines reach standard output.",
     ev_command_run},
    {"trace", "FILE", 1, 1, RUNS | WRITES, "text|jsonl|perfetto|mermaid|svg|html",
     "show what happens, step by step",
     "For each step: the time, the callback, what it printed and queued, and what then waits.\n"
     "The html format is a page that steps forward and back, and works offline.",
     ev_command_trace},
    {"compile", "FILE", 1, 1, 0, "", "print the event list",
     "Shows what a scenario compiles to: its events, inputs and expectations.", ev_command_compile},
    {"explore", "FILE", 1, 1, EV_TAKES_TIMES | WRITES | EV_TAKES_SAMPLES | EV_TAKES_PAINTS,
     "text|json|html", "list every order that can happen",
     "Lists each distinct outcome once, the usual one first, with a schedule that replays it.\n"
     "A > marks the line where an outcome parts from the first.",
     ev_command_explore},
    {"check", "PATH...", 1, SIZE_MAX,
     EV_TAKES_TIMES | WRITES | EV_TAKES_JOBS | EV_TAKES_VERDICT | EV_TAKES_SAMPLES,
     "text|tap|junit", "judge the expectations over every schedule",
     "Judges each `expect` line on each host that its file names. Folders are searched for .evl\n"
     "files. A false assert fails too, as does a crash, starvation or a script's exit code that "
     "no\n"
     "`expect` allows.",
     ev_command_check},
    {"why", "FILE LINE LINE", 3, 3, RUNS | EV_TAKES_SAMPLES, "",
     "explain why one line is printed before another",
     "Tells the causes of both lines and the rule that orders them, then whether that order is\n"
     "guaranteed, depends on the thread keeping up, or is a race. Put -- before a line that\n"
     "starts with a dash.",
     ev_command_why},
    {"match", "FILE LOG", 2, 2, EV_TAKES_TIMES | EV_TAKES_FORMAT | EV_TAKES_LOG, "text|json",
     "find the schedule behind a real log",
     "Says whether the scenario can print LOG, and how. Unless --jitter is given, it finds the\n"
     "least stall that explains a log which the default jitter cannot.",
     ev_command_match},
    {"compare", "FILE [FILE]", 1, 2, EV_TAKES_TIMES | EV_TAKES_SAMPLES, "",
     "compare the hosts, or a bug and its repair",
     "With one file, sets its hosts' outcomes side by side; if it names only one host, every host\n"
     "that can run it takes part. With two, lists the outcomes that went and those that came.",
     ev_command_compare},
    {"export", "FILE", 1, 1, RUNS | WRITES, "js|html", "write a scenario as plain JavaScript",
     "Writes one self-contained file for the host; html gives a page with the declared elements.\n"
     "With --schedule, the file busy-waits so that the real runtime takes that order.",
     ev_command_export},
    {"test", "", 0, 0, 0, "", "find the flaky tests of a project (npm package only)", "",
     ev_command_test},
    {"playground", "", 0, 0, EV_TAKES_OUTPUT, "html", "write a page to try scenarios in",
     "The page is one file that works offline. With no -o it goes to standard output or, if that\n"
     "is a terminal, to evsim-playground.html. Only the npm package's command can write it.",
     ev_command_playground},
};

static void print_help(FILE *out)
{
    fputs("usage: evsim [COMMAND] [OPTIONS] FILE\n\n"
          "Simulates the JavaScript event loop, under the rules of a browser or of Node.\n"
          "FILE is an .evl scenario, a JavaScript file, or - for standard input.\n\ncommands:\n",
          out);
    for (size_t i = 0; i < EV_COUNT(commands); i++)
        fprintf(out, "  %-10s %s%s\n", commands[i].name, commands[i].summary,
                i == 0 ? " (the default)" : "");
    fputs("\noptions:\n"
          "  -h, --help      show this help; after a command, that command's\n"
          "      --version   show the version\n\n"
          "exit status: 0 all held; 1 something failed; 2 bad input or usage; 3 a limit was "
          "reached.\n"
          "The manual pages are evsim(1) and, for the language, evl(5).\n",
          out);
}

static void print_command_help(const EvCommand *command)
{
    printf("usage: evsim %s [OPTIONS] %s\n\n%s\n\noptions:\n", command->name, command->operands,
           command->details);
    ev_options_describe(command, stdout);
}

static const EvCommand *find_command(const char *name, EvNearest *nearest)
{
    for (size_t i = 0; i < EV_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
        ev_nearest_offer(nearest, ev_str(commands[i].name));
    }
    return NULL;
}

static EvExit run_command(EvOptions *options, char **words)
{
    const EvCommand *command = options->command;
    if (command->run == ev_command_test) {
        /* Its options are not the engine's. */
        for (; *words != NULL && strcmp(*words, "--") != 0; words++)
            options->help |= strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0;
        return command->run(options);
    }
    if (!ev_options_parse(options, words))
        return EV_EXIT_BAD;
    if (options->help) {
        print_command_help(command);
        return EV_EXIT_OK;
    }
    if (options->operands.count < command->least_operands ||
        options->operands.count > command->most_operands)
        return ev_complain("too %s arguments; usage: evsim %s [OPTIONS] %s",
                           options->operands.count < command->least_operands ? "few" : "many",
                           command->name, command->operands);
    return command->run(options);
}

static EvExit dispatch(char **words)
{
    if (*words == NULL) {
        print_help(stderr);
        return EV_EXIT_BAD;
    }
    if (strcmp(*words, "--version") == 0) {
        puts("evsim " PACKAGE_VERSION);
#ifndef HAVE_QUICKJS
        puts("built without QuickJS");
#endif
        return EV_EXIT_OK;
    }
    bool wants_help =
        strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0 || strcmp(*words, "help") == 0;
    words += wants_help;
    EvNearest nearest = {.word = ev_str(*words != NULL ? *words : "")};
    EvOptions options = {.command = find_command(nearest.word.bytes, &nearest), .help = wants_help};
    if (options.command != NULL) {
        words++;
    } else if (wants_help) {
        print_help(stdout);
        return EV_EXIT_OK;
    } else if (strpbrk(*words, "./") != NULL || **words == '-' || access(*words, F_OK) == 0) {
        options.command = &commands[0];
    } else if (nearest.best.size > 0) {
        return ev_complain("unknown command `%s`; did you mean `%.*s`?", *words,
                           EV_STR_ARG(nearest.best));
    } else {
        return ev_complain("`%s` is neither a command nor a file; see `evsim --help`", *words);
    }
    EvExit status = run_command(&options, words);
    free(options.operands.items);
    free(options.ignored.items);
    free(options.stripped.items);
    free(options.wanted.items);
    return status;
}

int main(int argc, char **argv)
{
    /* A closed pipe and a file size limit are write errors like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    EvExit status = dispatch(argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        status = ev_complain("cannot write the output: %s", strerror(errno));
    return (int)status;
}
