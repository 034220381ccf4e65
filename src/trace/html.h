/* html.h: the step-through viewer, as one self-contained page that holds one run or several. */
#ifndef EV_TRACE_HTML_H
#define EV_TRACE_HTML_H

#include "trace/report.h"

enum {
    EV_MOST_PAGE_RUNS = 24
};

typedef struct EvPage EvPage;

/* The setup's `schedule` is not used: each run has its own. */
EvPage *ev_page_open(const EvReportSetup *setup);

/* Returns the tracer to feed with one whole run before the next call, or NULL if the page is
 * full. `schedule` is copied, and is NULL for the default one. */
EvTracer *ev_page_add_run(EvPage *page, const char *schedule);

/* Writes what is left and frees the page. `outcomes` is how many the search found, shown or not,
 * and `is_complete` whether it saw every schedule. With no search, `outcomes` is 0. */
void ev_page_close(EvPage *page, size_t outcomes, bool is_complete);

#endif
