/* world.h: all about a run but its program: the hosts, what comes from outside and when, and what
 * must hold. It owns everything that it points to. Times are whole milliseconds. */
#ifndef EV_MODEL_WORLD_H
#define EV_MODEL_WORLD_H

#include "base/diag.h"
#include "model/hosts.h"

/* The latest virtual time, a little under 32 years. */
#define EV_MAX_TIME INT64_C(1000000000000)
/* The upper end of `anytime`, and the value of `until` when there is none. */
#define EV_FOREVER INT64_MAX

enum {
    EV_MAX_FAULTS = 1000000,
    EV_USUAL_LATE = 800
};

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

/* What a request ends in. */
typedef struct {
    int status; /* 0 if it fails. */
    EvStr body;
} EvReply;

/* Replies have numbers. Those that the world declares follow these two. */
enum {
    EV_PLAIN_REPLY, /* Status 200, and no body. */
    EV_FAILED_REPLY,
    EV_FIRST_DECLARED_REPLY
};

/* The replies that `or` joins, by number. The first is the usual one. */
typedef struct {
    uint32_t first, count;
} EvAlternatives;

/* A `network` line. Its requests get its turns one after another, and the last from then on. */
typedef struct {
    EvStr pattern;
    EvWindow window;
    const EvAlternatives *turns;
    uint32_t turn_count;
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
    EV_CLAIM_STUCK,
    EV_CLAIM_EXIT /* exit exit_code */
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
    int exit_code;
    uint32_t element;
    uint32_t input; /* The first input of the type named. */
    EvSpan span;    /* The whole directive. */
} EvClaim;

/* Those of `hosts`, and the hosts that they cover. But what one engine can do, another may not. */
static inline unsigned ev_claim_hosts(const EvClaim *claim, unsigned hosts)
{
    return claim->quantifier == EV_SOMETIMES ? hosts : ev_hosts_covered(hosts);
}

typedef struct {
    EvSources sources; /* The file that the user named is first. A script adds what it loads. */
    EvArena arena;

    EvHost hosts[EV_HOST_COUNT]; /* At least one, in the order written, none twice. */
    size_t host_count;
    bool host_is_guessed; /* Neither a directive nor an override named one. */
    unsigned unfit_hosts; /* Those that lack something that the program uses. */
    bool module;
    bool module_awaits; /* It has a top-level await, reached or not. A script says so as it runs. */
    int64_t jitter, until;
    int64_t written_jitter; /* Before overrides. */
    uint32_t faults; /* How many requests of a run may fail, besides those that a route fails. */
    /* The allowance for what comes late from outside (host/lateness.c), and whether it binds files
     * and what may take any time too. It does if the user gave it, and in a whole suite. */
    int64_t late;
    bool late_binds_all;
    bool date_is_real; /* Its runs meet things that the real clock has dated. */
    int refresh;       /* From 1 to 1000. */
    EV_VEC(EvElementDecl) elements;
    EV_VEC(EvInput) inputs;
    EV_VEC(EvRoute) routes;
    EV_VEC(EvReply) replies;
    EV_VEC(EvClaim) claims;

    /* The file that holds the program, if the first source does not. It is for guests to read. */
    const char *script;
    EvSpan script_span;
    /* What the guests of all its simulations share, and how to free that. Both may be NULL. */
    void *guest_data;
    void (*release_guest_data)(void *data);
} EvWorld;

/* A world in which nothing is declared, and which has no host yet. */
EvWorld ev_world_empty(void);
/* The first that fits the URL, or NULL. */
const EvRoute *ev_find_route(const EvWorld *world, EvStr url);
EvReply ev_reply(const EvWorld *world, uint32_t number);
/* Frees what it owns. */
void ev_world_release(EvWorld *world);

#endif
