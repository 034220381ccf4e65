/* recorder.h: the report behind each format that draws from a recording. */
#ifndef EV_TRACE_RECORDER_H
#define EV_TRACE_RECORDER_H

#include "trace/recording.h"
#include "trace/report.h"

typedef void EvDraw(const EvReportSetup *setup, const EvRecording *recording);

/* Returns a report that records the run, and calls `draw` when it is closed. */
EvReport *ev_recorder_open(const EvReportSetup *setup, EvRecordingLimits limits, EvDraw *draw);

#endif
