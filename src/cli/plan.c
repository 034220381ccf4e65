/* One plain run, as `run`, `trace` and `export` make it: its schedule, and how it ended. */

#include "cli/cli.h"
#include "explain/diagnosis.h"

static bool covers(const EvScenario *scenario, EvHost host)
{
    for (size_t i = 0; i < scenario->world.host_count; i++) {
        if (scenario->world.hosts[i] == host)
            return true;
    }
    return false;
}

/* A silent run comes first, so that a schedule which does not fit prints nothing. */
static EvExit check_fit(EvPlan *plan, const EvOptions *options)
{
    const char *host = ev_host_name(plan->parsed.host);
    if (!covers(plan->scenario, plan->parsed.host))
        return ev_complain("the schedule does not fit: it is for the host %s%s%s", host,
                           options->overrides.host_count == 0 ? "; add --host " : "",
                           options->overrides.host_count == 0 ? host : "");
    const EvResult *result = &plan->sim->result;
    if (ev_run_schedule(plan->sim, plan->schedule) ||
        (result->end == EV_END_LIMIT && result->detail.count > 0))
        return EV_EXIT_OK;
    return ev_complain("the schedule does not fit this scenario: it was made for another one, or "
                       "before an edit, or with other options");
}

EvExit ev_plan_open(EvPlan *plan, const EvOptions *options)
{
    *plan = (EvPlan){0};
    if (options->schedule != NULL) {
        const char *fault = ev_schedule_parse(options->schedule, &plan->parsed);
        if (fault != NULL)
            return ev_complain("cannot use the schedule `%.80s`: %s", options->schedule, fault);
        plan->schedule = &plan->parsed;
    }
    plan->scenario = ev_load(options, options->operands.items[0]);
    if (plan->scenario == NULL)
        return EV_EXIT_BAD;
    EvSettings settings =
        ev_settings(options, plan->scenario,
                    plan->schedule != NULL ? plan->parsed.host : plan->scenario->world.hosts[0]);
    if (plan->schedule != NULL && plan->parsed.jitter >= 0 && !options->overrides.has_jitter)
        settings.jitter = plan->parsed.jitter;
    settings.faults = (uint32_t)ev_max(settings.faults, ev_schedule_faults(&plan->parsed));
    plan->sim = ev_sim_new(&settings);
    return plan->schedule != NULL ? check_fit(plan, options) : EV_EXIT_OK;
}

void ev_plan_close(EvPlan *plan)
{
    if (plan->sim != NULL)
        ev_sim_free(plan->sim);
    if (plan->scenario != NULL)
        ev_scenario_free(plan->scenario);
    free(plan->parsed.departures.items);
}

EvExit ev_plan_conclude(EvPlan *plan)
{
    EvResult result = plan->sim->result;
    if (result.end == EV_END_ABANDONED)
        return EV_EXIT_BAD; /* The output failed, and whoever closes it will say how. */
    EvDiags diags = {0};
    ev_diagnose(plan->sim, plan->schedule, &diags);
    if (result.exit_code != 0 && result.end == EV_END_FINISHED)
        ev_diag_add(&diags, EV_NOTE, (EvSpan){0}, "the scenario exited with code %d",
                    result.exit_code);
    ev_print_diags(&diags, &plan->scenario->world);
    if (result.is_bad_input)
        return EV_EXIT_BAD;
    if (result.end == EV_END_STARVED || result.end == EV_END_LIMIT)
        return EV_EXIT_LIMIT;
    return result.end >= EV_END_CRASHED || result.exit_code != 0 ? EV_EXIT_FAILED : EV_EXIT_OK;
}
