/* notes.h: the records of a remote guest's microtasks and calls, which it tells by EV_CALL_NOTE.
 *
 * No JavaScript can see a job being queued. A guest learns when that was only as the job runs, so a
 * note may belong at an earlier *moment*. Records are therefore held back from the tracer until the
 * drain is over, and numbered anew as they are let go.
 *
 * A moment is EV_MOMENTS_PER_MARK times the number of marks so far in the run, plus a count that
 * orders the moments between two marks. Each note is a mark, and so is whatever else the two sides
 * agree on. */
#ifndef EV_REMOTE_NOTES_H
#define EV_REMOTE_NOTES_H

#include "guest/remote/wire.h"
#include "sim/sim.h"

enum {
    EV_MOMENTS_PER_MARK = 1 << 20,
    EV_NOTE_KINDS = 16
};

/* A note's `a` is one of these, plus EV_NOTE_KINDS times the place of its site's origin in the
 * table of notes.c. Its `id` numbers a job from 1 in each run, and `b` is its moment, or 0 for now.
 */
typedef enum {
    EV_NOTE_WAITS,  /* The job waits for a promise. The site is the call that made it. */
    EV_NOTE_QUEUED, /* The site is the same or, if the job has waited, what settled the promise. */
    EV_NOTE_BEGAN,  /* The site is its callback. */
    EV_NOTE_ENDED,  /* The site is where an async function stopped, if one did. */
    EV_NOTE_CALLED,
    EV_NOTE_RETURNED,
    EV_NOTE_REJECTED, /* A promise was, at the site. */
    EV_NOTE_TICK,     /* As QUEUED, for Node's nextTick queue. */
    EV_NOTE_RESULT    /* The text says what the wrapped call at the site gave. */
} EvNoteKind;

static inline EvNoteKind ev_note_kind(const EvWireHeader *note)
{
    return (EvNoteKind)((unsigned)note->a % EV_NOTE_KINDS);
}

typedef struct {
    uint64_t task; /* The id of its QUEUED record, or 0. */
    bool is_tick;
} EvNotedJob;

typedef struct {
    EvRecord record;
    uint64_t position; /* How many timely records of the run come before it. */
    double moment;     /* 0 if it is timely. */
} EvHeldRecord;

/* Starts zeroed. */
typedef struct {
    EvTracer tracer;
    EvTracer *reader; /* NULL outside a run that takes notes. */
    EvSim *sim;
    bool is_holding;
    double moment; /* Of the record that is being emitted. */
    uint64_t timely, given;
    EV_VEC(EvHeldRecord) held;
    EvArena texts;          /* Of those. */
    EV_VEC(uint64_t) marks; /* `timely` at each. */
    EV_VEC(EvNotedJob) jobs;
    EV_VEC(uint64_t) new_id; /* By the id that the simulation gave. */
    EV_VEC(uint64_t) open;   /* The new ids of the BEGAN records that have no ENDED yet. */
    int64_t time_us;         /* Of the last record that was let go. */
} EvNotes;

/* Call it as each run starts. Returns whether the run's tracer wants notes; if so `notes` stands in
 * for it until the run's end. */
bool ev_notes_start(EvNotes *notes, EvSim *sim);
/* Call it before serving what counts as a mark. Records are held from then on. */
void ev_notes_mark(EvNotes *notes);
/* Serves an EV_CALL_NOTE, and counts it as a mark. */
void ev_notes_take(EvNotes *notes, const EvWireHeader *note, EvSite site);
/* Gives a note its record at once, for a guest whose notes are all in time. Only `sim` need be set.
 */
void ev_notes_emit(EvNotes *notes, const EvWireHeader *note, EvSite site, EvStr text);
/* No microtask is left, so no note can belong before now. */
void ev_notes_release(EvNotes *notes);
void ev_notes_free(EvNotes *notes);

#endif
