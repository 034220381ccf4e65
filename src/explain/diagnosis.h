/* diagnosis.h: explains a run that crashed, starved, failed, never ended or was left stuck. */
#ifndef EV_EXPLAIN_DIAGNOSIS_H
#define EV_EXPLAIN_DIAGNOSIS_H

#include "base/diag.h"
#include "search/schedule.h"

/* `sim` has just run `schedule`, which is NULL for the default one. If that went wrong, runs it
 * again to find out why, and adds the findings to `diags`. */
void ev_diagnose(EvSim *sim, const EvSchedule *schedule, EvDiags *diags);

#endif
