/* evsim run: what does it print? */
#include "cli/cli.h"
#include "explain/close_race.h"

static void print_line(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    (void)watcher;
    if (fwrite(line.bytes, 1, line.size, stdout) < line.size || putchar('\n') == EOF)
        ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
}

EvExit ev_command_run(const EvOptions *options)
{
    EvPlan plan;
    EvExit status = ev_plan_open(&plan, options);
    if (status == EV_EXIT_OK) {
        EvWatcher printer = {.logged = print_line};
        plan.sim->watcher = &printer;
        ev_run_schedule(plan.sim, plan.schedule);
        EvDiags notes = {0};
        if (plan.schedule == NULL && ev_is_terminal(stderr))
            ev_note_close_race(plan.sim, &notes);
        status = ev_plan_conclude(&plan);
        ev_print_diags(&notes, &plan.scenario->world);
    }
    ev_plan_close(&plan);
    return status;
}
