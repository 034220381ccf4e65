/* cli.h: what the commands share. This folder is the only one that prints to a terminal or exits.
 */
#ifndef EV_CLI_CLI_H
#define EV_CLI_CLI_H

#include <stdio.h>

#include "explain/retell.h"
#include "guest/evl/lang/scenario.h"

typedef enum {
    EV_EXIT_OK,
    EV_EXIT_FAILED, /* An expectation, an assert, or the scenario itself. */
    EV_EXIT_BAD,    /* Bad input or usage, or output that could not be written. */
    EV_EXIT_LIMIT   /* No verdict. */
} EvExit;

/* The options that a command takes beside --host and --module. */
enum {
    EV_TAKES_TIMES = 1 << 0, /* --jitter, --until and the limits of a run */
    EV_TAKES_SCHEDULE = 1 << 1,
    EV_TAKES_FORMAT = 1 << 2,
    EV_TAKES_OUTPUT = 1 << 3,
    EV_TAKES_JOBS = 1 << 4,
    EV_TAKES_VERDICT = 1 << 5, /* --margin, --strict and --keep-going */
    EV_TAKES_SAMPLES = 1 << 6, /* --runs and --seed */
    EV_TAKES_PAINTS = 1 << 7,
    EV_TAKES_LOG = 1 << 8 /* --ignore and --strip */
};

/* What runs a script. */
typedef enum {
    EV_RUNTIME_USUAL,
    EV_RUNTIME_QUICKJS,
    EV_RUNTIME_NODE
} EvRuntime;

typedef struct EvCommand EvCommand;

typedef struct {
    const EvCommand *command;
    EV_VEC(const char *) operands;
    EvOverrides overrides;
    const char *schedule, *output;
    EvGuard guard;      /* Over `output`. */
    const char *format; /* One of the command's, or NULL. */
    uint64_t max_steps, max_states;
    size_t max_memory;
    double deadline;
    int jobs;
    uint64_t runs; /* 0 unless the search is only to sample. */
    uint64_t seed;
    EvRuntime runtime;
    EV_VEC(const char *) ignored, stripped; /* Patterns for a log. */
    bool margin, strict, keeps_going, paints, allows_addons, help;
    EvBuffer wanted; /* Holds what a bad value should have been. */
} EvOptions;

struct EvCommand {
    const char *name, *operands;
    size_t least_operands, most_operands;
    unsigned takes;
    const char *formats; /* Separated by `|`, the default first. */
    const char *summary, *details;
    EvExit (*run)(const EvOptions *options);
};

EvExit ev_command_run(const EvOptions *options);
EvExit ev_command_trace(const EvOptions *options);
EvExit ev_command_compile(const EvOptions *options);
EvExit ev_command_explore(const EvOptions *options);
EvExit ev_command_check(const EvOptions *options);
EvExit ev_command_why(const EvOptions *options);
EvExit ev_command_match(const EvOptions *options);
EvExit ev_command_compare(const EvOptions *options);
EvExit ev_command_export(const EvOptions *options);
EvExit ev_command_test(const EvOptions *options);
EvExit ev_command_playground(const EvOptions *options);

/* ---- options.c ---- */

/* Reads the words after the command's name. Returns false once it has complained. */
bool ev_options_parse(EvOptions *options, char **words);
void ev_options_describe(const EvCommand *command, FILE *out);

/* The format asked for, by --format or else by the extension of -o; the default if neither. */
bool ev_format_is(const EvOptions *options, const char *name);

/* ---- terminal.c ---- */

/* Prints "evsim: error: ..." and returns EV_EXIT_BAD. */
EvExit ev_complain(const char *format, ...) EV_PRINTF(1);
bool ev_is_terminal(FILE *stream);
bool ev_takes_escapes(FILE *stream);
bool ev_wants_colour(FILE *stream);
/* Prints the messages to standard error, and empties the list. */
void ev_print_diags(EvDiags *diags, const EvWorld *world);
/* Writes the buffer and empties it. */
void ev_flush_buffer(EvBuffer *buffer, FILE *stream);

/* From now on an interrupt is noted, for ev_is_interrupted, and does not end the process. */
void ev_defer_interrupts(void);
bool ev_is_interrupted(void);

/* ---- output.c ---- */

/* Standard output, or the file of -o, which is replaced only once the new one is whole, and never
 * if the command has read it. */
typedef struct {
    FILE *stream;
    const char *path;
    char *target; /* NULL unless `stream` is a draft. */
    const EvGuard *guard;
    mode_t mode;
} EvOutput;

/* Each returns false once it has complained. */
bool ev_output_open(EvOutput *output, const EvOptions *options);
bool ev_output_close(EvOutput *output, bool keeps);

/* ---- load.c ---- */

/* Reads and compiles a scenario or a script. Returns NULL after adding an error to `messages`,
 * where warnings go too. */
EvScenario *ev_load_quietly(const EvOptions *options, const char *path, bool colour,
                            EvBuffer *messages);
/* The same, printing the messages. */
EvScenario *ev_load(const EvOptions *options, const char *path);

EvSettings ev_settings(const EvOptions *options, EvScenario *scenario, EvHost host);

/* ---- walk.c ---- */

typedef struct {
    EV_VEC(const char *) list;
    EV_VEC(const char *) scripts; /* That were passed over in folders. */
    EvNames loaded;               /* Files, by device and inode. */
    EvArena arena;
} EvPaths;

/* Adds a file, or the scenarios in a folder and below it. Returns false once it has complained. */
bool ev_paths_add(EvPaths *paths, const char *path);
void ev_paths_free(EvPaths *paths);

/* Says on standard error how many of the scripts were never noted as loaded, if any. */
void ev_paths_note_loaded(EvPaths *paths, const EvSources *sources);
void ev_paths_tell_of_scripts(const EvPaths *paths);

/* ---- searching.c ---- */

/* Whether standard error is a terminal that can show a line of progress, and erase it. */
bool ev_shows_progress(void);
#define EV_ERASE_LINE "\r\033[K"

/* From here on an interrupt stops the search, not the process. */
EvSearchSettings ev_search_settings(const EvOptions *options, EvScenario *scenario, EvHost host);

/* OK for a whole search and LIMIT for a cut one. BAD, once it has complained, for a refused one. */
EvExit ev_coverage_status(const EvCoverage *coverage, const EvWorld *world);

/* The result borrows `words`, which start empty. */
EvInvocation ev_invocation(const EvOptions *options, const char *path, EvHost host,
                           EvBuffer *words);

/* ---- plan.c ---- */

/* One plain run of the first operand, by --schedule if there is one. */
typedef struct {
    EvScenario *scenario;
    EvSim *sim;
    EvSchedule parsed;
    const EvSchedule *schedule; /* NULL for the default one. */
} EvPlan;

/* Returns EV_EXIT_OK, or else has complained. Close the plan either way. */
EvExit ev_plan_open(EvPlan *plan, const EvOptions *options);
void ev_plan_close(EvPlan *plan);

/* After the run: says on standard error what went wrong in it, and returns the exit code. */
EvExit ev_plan_conclude(EvPlan *plan);

#endif
