/* diagnosis.h: explains a run that crashed, starved, failed, never ended or was left stuck. */
#ifndef EV_REPORT_DIAGNOSIS_H
#define EV_REPORT_DIAGNOSIS_H

#include "report/report.h"

/* Returns a report that writes nothing. By the time that it is closed it has added its findings
 * to `diags`; a run with nothing wrong adds none. */
EvReport *ev_diagnosis_open(const EvScenario *scenario, EvDiags *diags);

#endif
