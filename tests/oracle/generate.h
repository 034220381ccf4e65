/* generate.h: random programs with windows narrow enough to try every millisecond. */
#ifndef EV_TESTS_ORACLE_GENERATE_H
#define EV_TESTS_ORACLE_GENERATE_H

#include "base/text.h"

/* Appends the scenario that `seed` stands for. */
void generate_scenario(EvBuffer *text, uint64_t seed);

/* The same, with requests that differ only in their times; with requests that have no window; and
 * with timers of equal delay. */
void generate_twins(EvBuffer *text, uint64_t seed);
void generate_crowd(EvBuffer *text, uint64_t seed);
void generate_timers(EvBuffer *text, uint64_t seed);

/* What a guest's scripts may use. */
enum {
    USES_BROWSER = 1,
    USES_FILES = 2,
    USES_OLD_NODES = 4,
    USES_MODULES = 8,
    USES_FILES_ALWAYS = 16
};

/* Appends a script, and the directives that go with it, all but `script`. */
void generate_script(EvBuffer *directives, EvBuffer *script, uint64_t seed, unsigned uses);
/* One whose runs differ only in what one store holds. Seeds go through the stores in turn. */
void generate_store_script(EvBuffer *directives, EvBuffer *script, uint64_t seed, unsigned uses);

#endif
