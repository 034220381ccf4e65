/* front.h: the stages that turn text into a scenario, and the state that they share.
 *
 *     text - scan - match brackets - lay out -+- read directives -+- resolve - generate
 *                                             +- parse -----------+
 *
 * A stage that reports a mistake leaves an EV_TOKEN_BAD or an EV_NODE_ERROR in its place. Later
 * stages pass over those in silence, so one pass finds several mistakes and repeats none. */
#ifndef EV_LANG_FRONT_H
#define EV_LANG_FRONT_H

#include "base/names.h"
#include "guest/evl/lang/ast.h"
#include "guest/evl/lang/scenario.h"

enum {
    EV_MAX_NESTING = 1000,
    EV_MAX_ARGUMENTS = 65000,
    EV_MAX_FUNCTIONS = 1000000,
    EV_MAX_CAPTURES = 2000000,
    EV_MAX_NODES = 10000000,
    EV_MAX_OPERATIONS = 20000000
};

typedef struct {
    uint8_t kind; /* One of the grammar's EV_TOKEN_ constants. */
    bool starts_line;
    /* A name's number, a place in `numbers` or `strings`, or an operator's opcode. */
    uint32_t value;
    EvSpan span;
} EvToken;

typedef EV_VEC(EvToken) EvTokens;

/* The tokens of one directive, its word first. They lie in EvFront.scanned. */
typedef struct {
    const EvToken *first, *end;
} EvDirective;

/* A use of something that only some hosts have. */
typedef struct {
    EvSpan span;
    const char *name;
    unsigned hosts;
} EvHostNeed;

typedef EV_VEC(const EvNode *) EvNodeRefs;

typedef struct EvFront {
    EvScenario *scenario;
    const EvFile *file;
    EvDiags *diags;

    EvTokens scanned; /* As written, ending in EV_TOKEN_EOF. */
    EvNames names;
    EV_VEC(double) numbers;
    EV_VEC(EvStr) strings;

    EV_VEC(EvDirective) directives;
    EvTokens tokens; /* What the parser reads: no directives, and every statement's end marked. */
    size_t next_token;
    size_t node_count, function_count;

    EvSpan host_line; /* Lies nowhere if there is none. */
    EV_VEC(EvHostNeed) needs;
    EvNodeRefs logs, text_writes;

    bool gave_up;          /* A limit was passed, and reported. */
    bool lost_text;        /* A string or comment never ended, and may have swallowed brackets. */
    bool lost_braces;      /* The braces do not pair up, so scopes mean nothing. */
    bool named_javascript; /* A message has said how to run real JavaScript. */
    EvNames excused;       /* Names that a statement which did not parse may have declared. */
} EvFront;

static inline bool ev_front_stopped(const EvFront *front)
{
    return front->gave_up || front->diags->errors > EV_MAX_ERRORS;
}

static inline EvStr ev_front_text(const EvFront *front, EvSpan span)
{
    return (EvStr){front->file->text.bytes + (span.start - front->file->start),
                   span.end - span.start};
}

/* The two arguments for "%.*s": the text at `span`, cut short if it is long. */
#define EV_SPAN_ARG(front, span) EV_STR_ARG(ev_str_clip(ev_front_text(front, span), 80))

static inline uint32_t ev_front_line(const EvFront *front, EvSpan span)
{
    return ev_place(&front->scenario->world.sources, span).line;
}

static inline EvSpan ev_span_join(EvSpan first, EvSpan last)
{
    return (EvSpan){first.start, last.end};
}

/* The stages, in order. */
void ev_scan(EvFront *front);
void ev_match_brackets(EvFront *front);
void ev_lay_out(EvFront *front);
void ev_read_directives(EvFront *front);
void ev_parse(EvFront *front);
void ev_resolve(EvFront *front);
void ev_choose_hosts(EvFront *front, const EvOverrides *overrides);
void ev_warn_of_typos(EvFront *front);
void ev_generate(EvFront *front);

/* How a directive is written, or NULL if `word` starts none. */
const char *ev_directive_usage(EvStr word);
void ev_offer_directives(EvNearest *nearest);
/* Reports a window that no time lies in. Returns whether it is sound. */
bool ev_check_window(EvFront *front, EvSpan span, double least, double most);

#endif
