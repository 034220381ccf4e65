/* scenario.h: a scenario, ready to run: its world, and what the program does in it. It owns
 * everything that it points to. */
#ifndef EV_LANG_SCENARIO_H
#define EV_LANG_SCENARIO_H

#include "base/diag.h"
#include "guest/evl/lang/program.h"
#include "model/world.h"

/* What the command line sets in place of directives. A zeroed value changes nothing. */
typedef struct {
    EvHost hosts[EV_HOST_COUNT];
    size_t host_count;
    bool module;
    bool has_jitter, has_late, has_until, has_faults;
    int64_t jitter, late, until;
    uint32_t faults;
    EvGuard *guard; /* For the sources. */
} EvOverrides;

typedef struct {
    EvWorld world;
    struct EvNode *tree; /* The statements, resolved (ast.h). NULL with a script. */
    EvProgram program;
    bool uses[EV_BUILTIN_COUNT];
    /* It uses now(), or a frame callback that is not plainly without parameters. */
    bool reads_time;
} EvScenario;

/* The scenario that a world is part of. */
static inline const EvScenario *ev_scenario_of(const EvWorld *world)
{
    return (const EvScenario *)world;
}

/* Compiles the text of an .evl file. Never returns NULL: the scenario holds the sources that the
 * messages point into, and can be run if `diags` gained no error. */
EvScenario *ev_scenario_compile(const char *path, EvStr text, const EvOverrides *overrides,
                                EvDiags *diags);

/* A scenario with no directives and no sources yet, whose `script` is `path`. */
EvScenario *ev_scenario_for_script(const char *path, const EvOverrides *overrides);

void ev_scenario_free(EvScenario *scenario);

/* Reads a number of milliseconds or a duration such as 2s, as the language writes them. */
bool ev_parse_duration(EvStr text, double *ms);

#endif
