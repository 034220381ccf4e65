/* troubles.h: finds in a run's records why it crashed, starved, failed, never ended or was left
 * stuck. */
#ifndef EV_TRACE_TROUBLES_H
#define EV_TRACE_TROUBLES_H

#include "base/diag.h"
#include "trace/report.h"

/* Returns a report that writes nothing. By the time that it is closed it has added its findings
 * to `diags`; a run with nothing wrong adds none. */
EvReport *ev_troubles_open(const EvWorld *world, EvDiags *diags);

#endif
