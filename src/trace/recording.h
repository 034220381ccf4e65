/* recording.h: the start of a run, held in memory and put into words, for the formats that must
 * see the whole before they draw any of it. Set `limits`, and leave the rest zero. */
#ifndef EV_TRACE_RECORDING_H
#define EV_TRACE_RECORDING_H

#include "trace/ledger.h"

#define EV_NO_MOMENT (-1)

/* A record that was kept. Moments refer to each other by index, and to strings by their number in
 * the recording, where 0 is the empty one. */
typedef struct {
    uint64_t id;
    int64_t time_us;
    /* QUEUED, MOVED: the deadline, or -1. BEGAN: how late a timer is. WORKED, WAITED: the length.
     * THREW: whether it was handled. PAINTED: how many elements changed. END: its EvEnd. */
    int64_t amount;
    /* QUEUED, MOVED, CANCELLED: the task. BEGAN: the callback. CALLED, PHASE, CHANGED: the name.
     * END: the particulars. */
    uint32_t label;
    /* QUEUED: the call. BEGAN: its source. LOGGED, CHANGED, CHOSE, SETTLED: the text. PAINTED,
     * THREW, END: a phrase. */
    uint32_t text;
    int32_t task;    /* The QUEUED moment of the task concerned. THREW: its rejection. */
    int32_t within;  /* The innermost open BEGAN or CALLED of the thread, before this moment. */
    int32_t end;     /* For BEGAN and CALLED, the moment that closes it. */
    uint32_t thread; /* The one that acted. */
    uint32_t home;   /* The one on which `task` waits. */
    /* Of a QUEUED request, as in its record. `first_part` is a moment, and `lane` a string. */
    int32_t first_part;
    uint32_t lane, number_in_line;
    EvSpan span;
    uint8_t kind, queue, origin, rule; /* An EvRecordKind, an EvQueue, an EvOrigin, an EvRule. */
} EvMoment;

typedef struct {
    int32_t first, last; /* Moments. */
    int64_t length_us;   /* -1 for a turn that never ended. */
} EvLongTurn;

typedef struct {
    size_t callbacks, moments;
} EvRecordingLimits;

typedef struct {
    int32_t innermost, latest; /* Moments. */
} EvRecordingThread;

typedef struct {
    EvRecordingLimits limits;

    EV_VEC(EvMoment) moments; /* The last is END, even where some before it were left out. */
    EV_VEC(EvLongTurn) long_turns;
    EV_VEC(EvRecordingThread) threads;
    EvNames strings;
    size_t callbacks, callbacks_kept, lines, lines_kept;
    bool is_cut;

    EvLedger ledger;
    EvBuffer words;
} EvRecording;

void ev_recording_add(EvRecording *recording, const EvRecord *record);
/* The moment of the record with that id, or EV_NO_MOMENT. */
int32_t ev_recording_find(const EvRecording *recording, uint64_t id);
void ev_recording_free(EvRecording *recording);

/* For a recording that is cut: "Only the start of the run is shown: 500 of 1,000 callbacks." It
 * says too how much of the output is missing. */
void ev_say_cut(EvBuffer *out, const EvRecording *recording);

static inline EvStr ev_recording_string(const EvRecording *recording, uint32_t number)
{
    return recording->strings.list.items[number];
}

#endif
