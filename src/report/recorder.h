/* recorder.h: the report behind each format that draws from a recording. */
#ifndef EV_REPORT_RECORDER_H
#define EV_REPORT_RECORDER_H

#include "report/recording.h"
#include "report/report.h"

typedef void EvDraw(const EvReportSetup *setup, const EvRecording *recording);

/* Returns a report that records the run, and calls `draw` when it is closed. */
EvReport *ev_recorder_open(const EvReportSetup *setup, EvRecordingLimits limits, EvDraw *draw);

#endif
