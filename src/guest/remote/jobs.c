/* jobs.c: the records of a real Node's ticks and microtasks. A run in detail tells each by notes,
 * which come in time and need not be held. What happens in a drain outside any job that was told is
 * shown as one microtask. */
#include "guest/remote/guest.h"

static const char drain_name[] = "ticks and microtasks";

void ev_remote_jobs_start(EvRemoteJobs *jobs, EvSim *sim)
{
    ev_notes_free(&jobs->notes);
    *jobs = (EvRemoteJobs){.notes.sim = sim};
}

void ev_remote_end_job(EvRemoteJobs *jobs)
{
    if (jobs->is_open)
        ev_trace_ended(jobs->notes.sim);
    jobs->is_open = false;
}

static void begin_drain(EvRemoteJobs *jobs)
{
    EvSim *sim = jobs->notes.sim;
    uint64_t task = ev_emit(sim, (EvRecord){.kind = EV_RECORD_QUEUED,
                                            .queue = EV_QUEUE_MICROTASK,
                                            .name = ev_str(drain_name),
                                            .due_us = -1});
    ev_trace_began(sim, task, EV_QUEUE_MICROTASK, ev_site(drain_name, (EvSpan){0}));
    jobs->is_open = true;
}

void ev_remote_trace_call(EvRemoteJobs *jobs, const EvMessage *call, EvSite site)
{
    EvSim *sim = jobs->notes.sim;
    bool is_note = call->head.kind == EV_CALL_NOTE;
    EvNoteKind kind = is_note ? ev_note_kind(&call->head) : EV_NOTE_CALLED;
    if (kind == EV_NOTE_BEGAN || kind == EV_NOTE_ENDED)
        ev_remote_end_job(jobs);
    else if (sim->causes.count == 0 && !is_note && call->head.kind != EV_CALL_REPORT)
        begin_drain(jobs);
    if (kind == EV_NOTE_BEGAN) {
        jobs->is_open = true;
        jobs->latest = site.span.start != 0 ? site.span : jobs->latest;
    }
    if (is_note && kind != EV_NOTE_ENDED)
        ev_notes_emit(&jobs->notes, &call->head, site, ev_message_text(call));
}
