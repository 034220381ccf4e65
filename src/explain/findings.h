/* findings.h: what `check` found in one file, already in words. A zeroed value is empty. */
#ifndef EV_EXPLAIN_FINDINGS_H
#define EV_EXPLAIN_FINDINGS_H

#include "explain/assumptions.h"
#include "explain/retell.h"
#include "search/goals/judge.h"

/* The worst comes last. */
typedef enum {
    EV_FOUND_HOLDS,
    EV_FOUND_NO_CLAIM,
    EV_FOUND_TRIED,
    EV_FOUND_UNDECIDED,
    EV_FOUND_FAILS,
    EV_FOUND_BAD_INPUT,
    EV_FOUND_KINDS
} EvFound;

/* One claim on one host, or a fault of the whole file. */
typedef struct {
    EvFound kind;
    EvBuffer name;   /* One line. */
    EvBuffer detail; /* Whole lines. For a claim that holds, its margin if that was asked for. */
    EvHost host;
    bool is_implied;
    EvClaim claim; /* Unless it is. */
    bool has_margin;
    bool is_listed; /* For the checklist. */
} EvFinding;

static inline bool ev_has_passed(const EvFinding *finding)
{
    return finding->kind == EV_FOUND_HOLDS || finding->kind == EV_FOUND_TRIED;
}

typedef struct {
    const char *path;
    EvBuffer hosts; /* "browser, node" */
    EV_VEC(EvFinding) list;
    EvBuffer remarks;      /* Whole lines: the margins of what is implied and has no finding. */
    EvAssumptions assumes; /* By the findings that no single run settles. */
    uint64_t runs;         /* The fewest that were sampled on a host, if some claim was tried. */
    bool has_claims;       /* Written ones, on some host. */
    unsigned sound_hosts;  /* Those on which all that is implied holds, or was tried. */
    bool is_judged;        /* Nothing but margins is to come. */
    bool awaits_margins;
    bool has_heading, has_assumed; /* For the checklist. */
} EvFindings;

/* The result is valid until the next is added. */
EvFinding *ev_findings_add(EvFindings *findings, EvFound kind, const char *name);

/* Embed it as the first member of the asker's own state. */
typedef struct EvInquiry {
    const EvSearchSettings *search;
    EvInvocation invocation;
    bool keeps_going, colour;
    /* Long work lies ahead. The findings so far are final. */
    void (*lingers)(struct EvInquiry *inquiry);
} EvInquiry;

/* Judges the scenario on the inquiry's host. */
void ev_findings_gather(EvFindings *findings, EvInquiry *inquiry);

/* Then adds the margins of what holds there, or was tried. */
void ev_findings_add_margins(EvFindings *findings, EvInquiry *inquiry);

EvFound ev_findings_worst(const EvFindings *findings);
void ev_findings_free(EvFindings *findings);

#endif
