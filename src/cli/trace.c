/* evsim trace: what happened, step by step? */
#include "cli/cli.h"
#include "explain/outcome_page.h"
#include "trace/report.h"
#include "trace/sorter.h"

/* Passes records on, with the claim that the run breaks, and gives up the run once nothing can be
 * written. */
typedef struct {
    EvTracer tracer;
    EvSorter sorter;
    FILE *stream;
    EvSim *sim;
    EvClaimWatch claims;
} Relay;

static void relay_record(EvTracer *tracer, const EvRecord *record)
{
    Relay *relay = (Relay *)tracer;
    if (record->kind != EV_RECORD_END) {
        relay->sorter.tracer.record(&relay->sorter.tracer, record);
        if (ferror(relay->stream))
            ev_sim_halt(relay->sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
        return;
    }
    EvBuffer breach = {0};
    ev_say_breach(&breach, &relay->claims, relay->sim);
    EvRecord end = *record;
    end.breach = ev_buffer_str(&breach);
    relay->sorter.tracer.record(&relay->sorter.tracer, &end);
    free(breach.items);
}

static EvExit write_trace(EvPlan *plan, const EvOptions *options)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return EV_EXIT_BAD;
    const EvFormat *format = ev_formats;
    while (format[1].name != NULL && !ev_format_is(options, format->name))
        format++;
    EvReportSetup setup = {&plan->scenario->world, plan->sim->settings.host, options->schedule,
                           output.stream, ev_wants_colour(output.stream)};
    EvReport *report = format->open(&setup);
    Relay relay = {{relay_record},
                   ev_sorter(&report->tracer),
                   output.stream,
                   plan->sim,
                   ev_claim_watch(setup.world->claims.items, setup.world->claims.count)};
    plan->sim->watcher = &relay.claims.goal.watcher;
    plan->sim->tracer = &relay.tracer;
    ev_run_schedule(plan->sim, plan->schedule);
    plan->sim->tracer = NULL;
    plan->sim->watcher = NULL;
    report->close(report);
    return ev_output_close(&output, !ev_is_interrupted()) ? ev_plan_conclude(plan) : EV_EXIT_BAD;
}

EvExit ev_command_trace(const EvOptions *options)
{
    EvPlan plan;
    EvExit status = ev_plan_open(&plan, options);
    if (status == EV_EXIT_OK)
        status = write_trace(&plan, options);
    ev_plan_close(&plan);
    return status;
}
