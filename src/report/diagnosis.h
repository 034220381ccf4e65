/* diagnosis.h: explains a run that crashed, starved, failed, never ended or was left stuck. */
#ifndef EV_REPORT_DIAGNOSIS_H
#define EV_REPORT_DIAGNOSIS_H

#include "report/report.h"
#include "search/schedule.h"

/* Returns a report that writes nothing. By the time that it is closed it has added its findings
 * to `diags`; a run with nothing wrong adds none. */
EvReport *ev_diagnosis_open(const EvScenario *scenario, EvDiags *diags);

/* `sim` has just run `schedule`, which is NULL for the default one. If that went wrong, runs it
 * again to find out why, and adds the findings to `diags`. */
void ev_diagnose(EvSim *sim, const EvSchedule *schedule, EvDiags *diags);

#endif
