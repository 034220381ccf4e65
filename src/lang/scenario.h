/* scenario.h: a scenario, ready to run: what the program does, what the world does to it, and
 * what must hold. It owns everything that it points to. Times are whole milliseconds. */
#ifndef EV_LANG_SCENARIO_H
#define EV_LANG_SCENARIO_H

#include "base/diag.h"
#include "lang/program.h"

/* The latest virtual time, a little under 32 years. */
#define EV_MAX_TIME INT64_C(1000000000000)
/* The upper end of `anytime`, and the value of `until` when there is none. */
#define EV_FOREVER INT64_MAX

typedef struct {
    int64_t least, most;
} EvWindow;

#define EV_ANYTIME ((EvWindow){0, EV_FOREVER})

typedef struct {
    EvStr name;
    int32_t parent; /* An index into `elements`, or -1. The parents form no cycle. */
    EvSpan span;
} EvElementDecl;

/* An `at` line. Its window is narrowed so that `most` never falls from one input to the next. */
typedef struct {
    EvWindow window;
    EvStr type;
    uint32_t element;
    enum {
        EV_INPUT_NO_VALUE,
        EV_INPUT_STRING,
        EV_INPUT_NUMBER
    } value_kind;
    EvStr value; /* A number is here as text too. */
    double number;
    EvSpan span;
} EvInput;

/* A `network` line. */
typedef struct {
    EvStr pattern;
    EvWindow window;
    EvStr body;
    EvSpan span;
} EvRoute;

typedef enum {
    EV_CLAIM_OUTPUT,  /* output lines... */
    EV_CLAIM_PRINTED, /* lines[0] */
    EV_CLAIM_ONCE,
    EV_CLAIM_LAST,
    EV_CLAIM_BEFORE,    /* lines[0] before lines[1] before ...; no line is there twice */
    EV_CLAIM_WITHIN,    /* lines[0] within time */
    EV_CLAIM_WITHIN_OF, /* lines[0] within time of inputs[input] */
    EV_CLAIM_PAINTED,   /* painted element lines[0] */
    EV_CLAIM_PAINTED_LAST,
    EV_CLAIM_BLOCKED,
    EV_CLAIM_STARVED,
    EV_CLAIM_CRASHED,
    EV_CLAIM_STUCK
} EvClaimKind;

typedef enum {
    EV_ALWAYS,
    EV_SOMETIMES,
    EV_NOT_EVER
} EvQuantifier;

/* An `expect` line. */
typedef struct {
    EvClaimKind kind;
    EvQuantifier quantifier;
    bool negated;
    unsigned hosts; /* EV_ON_ALL without `on`. */
    const EvStr *lines;
    size_t line_count;
    int64_t time_us;
    uint32_t element;
    uint32_t input; /* The first input of the type named. */
    EvSpan span;    /* The whole directive. */
} EvClaim;

/* What the command line sets in place of directives. A zeroed value changes nothing. */
typedef struct {
    EvHost hosts[EV_HOST_COUNT];
    size_t host_count;
    bool module;
    bool has_jitter, has_until;
    int64_t jitter, until;
} EvOverrides;

typedef struct {
    EvSources sources; /* The file that the user named is first. A script adds what it loads. */
    EvArena arena;

    EvHost hosts[EV_HOST_COUNT]; /* At least one, in the order written, none twice. */
    size_t host_count;
    bool host_is_guessed; /* Neither a directive nor an override named one. */
    unsigned unfit_hosts; /* Those that lack something it uses. */
    bool module;
    int64_t jitter, until;
    int64_t written_jitter; /* Before overrides. */
    int refresh;            /* From 1 to 1000. */
    EV_VEC(EvElementDecl) elements;
    EV_VEC(EvInput) inputs;
    EV_VEC(EvRoute) routes;
    EV_VEC(EvClaim) claims;

    const char *script; /* The path of the JavaScript that stands in for statements, or NULL. */
    EvSpan script_span;

    struct EvNode *tree; /* The statements, resolved (ast.h). NULL with a script. */
    EvProgram program;
    bool uses[EV_BUILTIN_COUNT];
    /* The program may read the time as a number: it uses now(), or a frame callback that is not
     * plainly without parameters, or it is a script. */
    bool reads_time;
} EvScenario;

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
