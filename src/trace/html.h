/* html.h: the step-through viewer, as one self-contained page that holds one run or several. */
#ifndef EV_TRACE_HTML_H
#define EV_TRACE_HTML_H

#include "trace/report.h"

enum {
    EV_MOST_PAGE_RUNS = 1000
};

typedef struct EvPage EvPage;

/* The setup's `schedule` is not used: each run has its own. */
EvPage *ev_page_open(const EvReportSetup *setup);

typedef struct {
    size_t number;        /* Of its outcome, from 1. */
    const char *schedule; /* NULL for the default one. */
    EvStr failure;        /* Such as "crashes", or empty. */
    size_t runs_left;     /* With this one. They share the room that is left. */
} EvPageRun;

/* Returns the tracer to feed with one whole run before the next call. */
EvTracer *ev_page_add_run(EvPage *page, const EvPageRun *run);

/* What the search found, whether the page holds it or not. */
typedef struct {
    size_t outcomes, failures;
    EvStr scope; /* Whether there can be others, and what that assumes. */
} EvPageSearch;

/* Writes what is left and frees the page. `search` is NULL if there was none. */
void ev_page_close(EvPage *page, const EvPageSearch *search);

/* Why a test's run fails. Each sentence is about a record: a CHOSE, or the QUEUED of a task. */
typedef struct {
    const EvStr *sentences;
    const uint64_t *subjects;
    size_t count;
} EvStory;

/* The page of one run, which opens on `story` unless that is NULL. It is read at the close. */
EvReport *ev_html_open_on_story(const EvReportSetup *setup, const EvStory *story);

#endif
