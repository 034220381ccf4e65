/* report.h: the formats of `evsim trace`. Each is a tracer that writes to a stream; it knows the
 * run only by its records. Write errors stay on the stream for the caller to find. */
#ifndef EV_TRACE_REPORT_H
#define EV_TRACE_REPORT_H

#include <stdio.h>

#include "model/world.h"
#include "sim/trace.h"

typedef struct {
    const EvWorld *world; /* A script adds to its sources while it runs. */
    EvHost host;
    const char *schedule; /* NULL for the default one. */
    FILE *out;
    bool colour;
} EvReportSetup;

typedef struct EvReport {
    EvTracer tracer;
    /* Called after the END record: writes what is left, and frees the report. */
    void (*close)(struct EvReport *report);
} EvReport;

typedef struct {
    const char *name;
    const char *extensions[2]; /* With the dot. The second may be NULL. */
    EvReport *(*open)(const EvReportSetup *setup);
} EvFormat;

/* The first is the default. A row of NULLs ends the table. */
extern const EvFormat ev_formats[];

#endif
