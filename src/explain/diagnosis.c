#include "explain/diagnosis.h"

#include "trace/troubles.h"

/* The first run had no tracer, and so cost nothing for the chain of causes that this one keeps. */
void ev_diagnose(EvSim *sim, const EvSchedule *schedule, EvDiags *diags)
{
    const EvResult *result = &sim->result;
    if (result->end == EV_END_LIMIT && result->detail.count > 0) {
        ev_diag_error(diags, result->span, "%s%.*s",
                      result->span.start == 0 && !result->is_bad_input ? "the run was stopped: "
                                                                       : "",
                      EV_STR_ARG(ev_buffer_str(&result->detail)));
        return;
    }
    if (result->end <= EV_END_UNTIL && !result->stuck && result->detail.count == 0)
        return;
    EvReport *diagnosis = ev_troubles_open(sim->world, diags);
    sim->watcher = NULL;
    sim->tracer = &diagnosis->tracer;
    ev_run_schedule(sim, schedule);
    sim->tracer = NULL;
    diagnosis->close(diagnosis);
}
