/* log.h: a log as people have it, and the ways to read it as what a program printed. */
#ifndef EV_CLI_LOG_H
#define EV_CLI_LOG_H

#include <regex.h>

#include "cli/cli.h"
#include "search/goals/match.h"

/* What may have been added to the program's output. A reading takes a set of these away. */
enum {
    EV_LOG_TIMESTAMPS = 1 << 0, /* Before each line. */
    EV_LOG_PROMPTS = 1 << 1,    /* The command before the output, and a prompt after it. */
    EV_LOG_MARGINS = 1 << 2, /* The indentation that all lines share, and blanks at their ends. */
    EV_LOG_BLANKS = 1 << 3,  /* Those at either end of any line, the program's own too. */
    EV_LOG_READINGS = 1 << 4
};

typedef EV_VEC(regex_t) EvPatterns;

typedef struct {
    EvSources sources;
    const EvFile *file; /* Without colour codes, and with its last line ended. */
    EvPatterns ignored, stripped;
    regex_t timestamp, prompt;
} EvLog;

typedef struct {
    EvLineFilter filter;
    const EvLog *log;
    unsigned removed;
    EvBuffer text;          /* Whole lines. */
    EV_VEC(EvSpan) sources; /* Where each of them is in the file. */
} EvReading;

/* Returns false once it has complained. Close the log either way. */
bool ev_log_open(EvLog *log, const char *path, const EvOptions *options);
void ev_log_close(EvLog *log);

/* Returns false if the log lacks one of the things to be `removed`. Free the reading either way. */
bool ev_log_read(const EvLog *log, unsigned removed, EvReading *reading);
void ev_reading_free(EvReading *reading);

/* Whether it could get further than `match` did with the `other` reading. */
bool ev_reading_is_new(const EvReading *reading, const EvReading *other, const EvMatch *match);

/* Where the line that starts at `offset` of the reading is in the file; past the last, its end. */
EvSpan ev_reading_place(const EvReading *reading, size_t offset);

/* Says how to read the log, if `match` seems to have stopped at something that the program did not
 * print. `usual` holds the usual run. */
void ev_reading_hint(const EvReading *reading, const EvMatch *match, const EvNarrative *usual,
                     EvDiag *diag);

/* "timestamps and indentation" */
void ev_say_removed(EvBuffer *out, unsigned removed);

#endif
