/* findings.h: what `check` found in one file, already in words. A zeroed value is empty. */
#ifndef EV_EXPLAIN_FINDINGS_H
#define EV_EXPLAIN_FINDINGS_H

#include "explain/retell.h"
#include "search/judge.h"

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
} EvFinding;

typedef struct {
    const char *path;
    EvBuffer hosts; /* "browser, node" */
    EV_VEC(EvFinding) list;
} EvFindings;

/* The result is valid until the next is added. */
EvFinding *ev_findings_add(EvFindings *findings, EvFound kind, const char *name);

typedef struct {
    const EvSearchSettings *search;
    EvInvocation invocation;
    bool wants_margins, colour;
} EvInquiry;

/* Judges the scenario on the inquiry's host. */
void ev_findings_gather(EvFindings *findings, const EvInquiry *inquiry);

EvFound ev_findings_worst(const EvFindings *findings);
void ev_findings_free(EvFindings *findings);

/* "a stall of 40 ms breaks it" */
void ev_say_margin(EvBuffer *out, const EvStall *margin);

#endif
