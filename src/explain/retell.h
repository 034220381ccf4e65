/* retell.h: the words in which the searching commands tell of a run, and of how far they got. */
#ifndef EV_EXPLAIN_RETELL_H
#define EV_EXPLAIN_RETELL_H

#include "explain/narrative.h"

/* How to call evsim again on the same scenario. */
typedef struct {
    const char *path;
    const char *options; /* Shell words, each after a space. */
    bool names_host;     /* Among those. */
} EvInvocation;

/* "1 claim", "2 claims" */
void ev_say_many(EvBuffer *out, uint64_t count, const char *noun);
/* A line of output in quotes, clipped if it is long. */
void ev_say_line(EvBuffer *out, EvStr line);
/* `"a", "b"`, or "nothing". Of a long list, only some lines around the one at `focus`. */
void ev_say_lines(EvBuffer *out, const EvLines *lines, size_t focus);
/* "it crashes"; empty for a run that just finishes. */
typedef struct {
    char text[64];
} EvEnding;

EvEnding ev_ending(EvEnd end, bool stuck, int exit_code);
/* A line for each departure, after `indent`. */
void ev_say_departures(EvBuffer *out, const EvNarrative *narrative, const char *indent);
/* A shell command that traces the schedule. NULL is the default one on `host`. */
void ev_say_replay(EvBuffer *out, const EvInvocation *invocation, EvHost host,
                   const EvSchedule *schedule);
/* "with a jitter of 1 ms" */
void ev_say_jitter(EvBuffer *out, int64_t jitter);
/* Why a search was cut, with the line to blame if there is one. */
void ev_say_shortfall(EvBuffer *out, const EvSources *sources, const EvCoverage *coverage);

/* The same in its parts. The last two may be empty. */
typedef struct {
    EvBuffer cause, growth, cure;
} EvShortfall;

EvShortfall ev_shortfall(const EvSources *sources, const EvCoverage *coverage);
void ev_shortfall_free(EvShortfall *parts);

/* " (--max-states 0 goes on)" for a least stall that was left open, or "" if that would not help.
 */
const char *ev_how_to_go_on(const EvSearchSettings *settings);

#endif
