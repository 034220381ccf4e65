#include "guest/remote/notes.h"

enum {
    /* A drain may never end. A note that belongs before records that are gone comes after them. */
    MOST_HELD = 1 << 16
};

/* ---- Letting records go ---- */

static int compare_places(const void *one, const void *other)
{
    const EvHeldRecord *a = one, *b = other;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->moment != b->moment)
        return b->moment == 0 || (a->moment != 0 && a->moment < b->moment) ? -1 : 1;
    return a->record.id < b->record.id ? -1 : a->record.id > b->record.id;
}

static uint64_t new_id(const EvNotes *notes, uint64_t id)
{
    return id < notes->new_id.count ? notes->new_id.items[id] : 0;
}

static void give(EvNotes *notes, EvRecord record, bool is_late)
{
    while (notes->new_id.count <= record.id)
        EV_PUSH(notes->new_id, 0);
    record.id = notes->new_id.items[record.id] = ++notes->given;
    record.task = new_id(notes, record.task);
    record.cause = new_id(notes, record.cause);
    record.first_part = new_id(notes, record.first_part);
    if (is_late) {
        record.time_us = notes->time_us;
        if (record.kind != EV_RECORD_BEGAN)
            record.cause = notes->open.count > 0 ? EV_LAST(notes->open) : 0;
    }
    notes->time_us = record.time_us;
    if (record.kind == EV_RECORD_BEGAN)
        EV_PUSH(notes->open, record.id);
    else if (record.kind == EV_RECORD_ENDED && notes->open.count > 0)
        notes->open.count--;
    notes->reader->record(notes->reader, &record);
}

/* A job that is queued as soon as it is made has never waited. */
static bool never_waited(const EvRecord *record, const EvRecord *next)
{
    return record->kind == EV_RECORD_QUEUED && record->queue == EV_QUEUE_PROMISE &&
           next->kind == EV_RECORD_MOVED && next->task == record->id && next->span.start == 0;
}

static void let_go(EvNotes *notes)
{
    size_t count = notes->held.count;
    if (count == 0)
        return;
    EvHeldRecord *held = notes->held.items;
    notes->held.count = 0;
    qsort(held, count, sizeof *held, compare_places);
    for (size_t i = 0; i < count; i++) {
        EvHeldRecord it = held[i];
        if (i + 1 < count && never_waited(&it.record, &held[i + 1].record)) {
            it.record.queue = EV_QUEUE_MICROTASK;
            i++;
        }
        give(notes, it.record, it.moment != 0);
    }
    ev_arena_free(&notes->texts);
    notes->texts = (EvArena){0};
}

void ev_notes_release(EvNotes *notes)
{
    notes->is_holding = false;
    let_go(notes);
}

/* ---- Holding them ---- */

static void take_record(EvTracer *tracer, const EvRecord *record)
{
    EvNotes *notes = (EvNotes *)tracer;
    EvHeldRecord held = {*record, notes->timely, notes->moment};
    size_t mark = (size_t)(notes->moment / EV_MOMENTS_PER_MARK);
    if (notes->moment == 0)
        notes->timely++;
    else if (mark < notes->marks.count)
        held.position = notes->marks.items[mark];
    if (record->kind == EV_RECORD_END)
        ev_notes_release(notes);
    if (notes->is_holding) {
        held.record.name = ev_str_copy(&notes->texts, record->name);
        held.record.text = ev_str_copy(&notes->texts, record->text);
        EV_PUSH(notes->held, held);
    } else {
        give(notes, *record, false);
    }
    if (record->kind == EV_RECORD_END) {
        notes->sim->tracer = notes->reader;
        notes->reader = NULL;
    }
}

bool ev_notes_start(EvNotes *notes, EvSim *sim)
{
    ev_notes_free(notes);
    if (sim->tracer == NULL || sim->is_traced_live)
        return false;
    *notes = (EvNotes){.tracer = {.record = take_record},
                       .reader = sim->tracer,
                       .sim = sim,
                       .given = sim->counters.ids};
    for (uint64_t id = 0; id <= notes->given; id++)
        EV_PUSH(notes->new_id, id);
    sim->tracer = &notes->tracer;
    return true;
}

void ev_notes_mark(EvNotes *notes)
{
    if (notes->reader == NULL)
        return;
    notes->is_holding = true;
    EV_PUSH(notes->marks, notes->timely);
}

void ev_notes_free(EvNotes *notes)
{
    free(notes->held.items);
    free(notes->marks.items);
    free(notes->jobs.items);
    free(notes->new_id.items);
    free(notes->open.items);
    ev_arena_free(&notes->texts);
    *notes = (EvNotes){0};
}

/* ---- Notes ---- */

/* In the order of ORIGIN in guest/realm/kernel/markers.js. */
static const EvOrigin origins[] = {EV_FROM_CALL,         EV_FROM_ANONYMOUS,   EV_FROM_MODULE_END,
                                   EV_FROM_AWAIT,        EV_FROM_FOR_AWAIT,   EV_FROM_YIELD,
                                   EV_FROM_THEN,         EV_FROM_FINALLY,     EV_FROM_COMBINATOR,
                                   EV_FROM_ASYNC_RETURN, EV_FROM_THEN_RETURN, EV_FROM_RESOLVE,
                                   EV_FROM_THENABLE,     EV_FROM_FOLLOWING,   EV_FROM_EXCEPTION};

void ev_notes_emit(EvNotes *notes, const EvWireHeader *note, EvSite site, EvStr text)
{
    EvSim *sim = notes->sim;
    EvNoteKind kind = ev_note_kind(note);
    if (site.origin == EV_FROM_CALL)
        site.origin = origins[(unsigned)note->a / EV_NOTE_KINDS % EV_COUNT(origins)];
    while (notes->jobs.count <= note->id)
        EV_PUSH(notes->jobs, (EvNotedJob){0});
    EvNotedJob *job = &notes->jobs.items[note->id];
    job->is_tick |= kind == EV_NOTE_TICK;
    EvQueue queue = job->is_tick ? EV_QUEUE_TICK : EV_QUEUE_MICROTASK;
    EvRecord record = {.name = ev_str(site.name), .span = site.span, .origin = site.origin};
    switch (kind) {
    case EV_NOTE_WAITS:
    case EV_NOTE_QUEUED:
    case EV_NOTE_TICK:
        if (job->task != 0)
            record = (EvRecord){.kind = EV_RECORD_MOVED, .task = job->task, .span = site.span};
        record.queue = kind == EV_NOTE_WAITS ? EV_QUEUE_PROMISE : queue;
        record.due_us = -1;
        uint64_t id = ev_emit(sim, record);
        job->task = job->task != 0 ? job->task : id;
        break;
    case EV_NOTE_BEGAN:
        ev_trace_began(sim, job->task, queue, site);
        break;
    case EV_NOTE_ENDED:
        ev_trace_ended_at(sim, site);
        break;
    case EV_NOTE_CALLED:
        record.kind = EV_RECORD_CALLED;
        ev_emit(sim, record);
        break;
    case EV_NOTE_RETURNED:
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_RETURNED});
        break;
    case EV_NOTE_RESULT:
        record.kind = EV_RECORD_SETTLED;
        record.origin = EV_FROM_RESULT;
        record.text = text;
        ev_emit(sim, record);
        break;
    case EV_NOTE_REJECTED:
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_SETTLED,
                                .name = ev_str("rejected"),
                                .span = site.span,
                                .origin = EV_FROM_REJECTION});
    }
}

void ev_notes_take(EvNotes *notes, const EvWireHeader *note, EvSite site)
{
    if (notes->reader == NULL)
        return;
    ev_notes_mark(notes);
    notes->moment = note->b;
    ev_notes_emit(notes, note, site, (EvStr){0});
    notes->moment = 0;
    if (ev_note_kind(note) == EV_NOTE_ENDED && note->b == 0 && notes->held.count > MOST_HELD)
        let_go(notes);
}
