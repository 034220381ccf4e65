#include "search/goal.h"

#include <inttypes.h>

void ev_cut(EvCoverage *coverage, EvCut why, EvSpan span, const char *format, ...)
{
    coverage->is_spent |= why == EV_CUT_BUDGET;
    if (coverage->cut != EV_CUT_NONE && why != EV_CUT_REFUSED)
        return;
    coverage->cut = why;
    coverage->span = span;
    coverage->reason.count = coverage->growth_at = coverage->cure_at = 0;
    va_list args;
    va_start(args, format);
    ev_vappendf(&coverage->reason, format, args);
    va_end(args);
}

void ev_cut_by_run(EvCoverage *coverage, const EvSim *sim)
{
    const EvResult *result = &sim->result;
    const char *reason = ev_reason_to_stop(&sim->settings);
    if (reason != NULL && !result->is_bad_input)
        ev_cut(coverage, EV_CUT_BUDGET, (EvSpan){0}, "%s", reason);
    else if (result->detail.count > 0)
        ev_cut(coverage, result->is_bad_input ? EV_CUT_REFUSED : EV_CUT_RUN, result->span, "%.*s",
               EV_STR_ARG(ev_buffer_str(&result->detail)));
    else
        ev_cut(coverage, EV_CUT_ENDLESS, (EvSpan){0},
               "a run was still going after %" PRIu64
               " steps (--max-steps); if it never ends, add `until`, such as `until 5s`",
               sim->settings.max_steps);
}

void ev_cut_for_no_witness(EvCoverage *coverage, const EvSim *sim)
{
    if (sim->result.end == EV_END_LIMIT || ev_reason_to_stop(&sim->settings) != NULL)
        ev_cut_by_run(coverage, sim);
    else
        ev_cut(coverage, EV_CUT_RUN, (EvSpan){0},
               "a run was found that no schedule replays, which is a fault in evsim; please report "
               "it");
}

void ev_coverage_add(EvCoverage *coverage, const EvSim *sim)
{
    coverage->traits = sim->guest->traits;
    for (EvTook what = 0; what < EV_TOOK_KINDS; what++) {
        if (!coverage->givens[what].is_taken)
            coverage->givens[what] = sim->givens[what];
    }
}
