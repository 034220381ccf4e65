#include "trace/recorder.h"

typedef struct {
    EvReport report;
    EvReportSetup setup;
    EvRecording recording;
    EvDraw *draw;
} Recorder;

static void add_record(EvTracer *tracer, const EvRecord *record)
{
    ev_recording_add(&((Recorder *)tracer)->recording, record);
}

static void close_recorder(EvReport *report)
{
    Recorder *recorder = (Recorder *)report;
    if (recorder->recording.moments.count > 0)
        recorder->draw(&recorder->setup, &recorder->recording);
    ev_recording_free(&recorder->recording);
    free(recorder);
}

EvReport *ev_recorder_open(const EvReportSetup *setup, EvRecordingLimits limits, EvDraw *draw)
{
    Recorder *recorder = ev_alloc(sizeof *recorder);
    *recorder = (Recorder){{{add_record}, close_recorder}, *setup, {.limits = limits}, draw};
    return &recorder->report;
}
