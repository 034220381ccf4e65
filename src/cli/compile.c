/* evsim compile: what is the event list? */
#include "cli/cli.h"
#include "guest/evl/listing.h"

EvExit ev_command_compile(const EvOptions *options)
{
    EvScenario *scenario = ev_load(options, options->operands.items[0]);
    if (scenario == NULL)
        return EV_EXIT_BAD;
    EvExit status = EV_EXIT_OK;
    if (scenario->world.script != NULL)
        status = ev_complain("`compile` is for .evl statements; JavaScript has no event list");
    else
        ev_listing_write(scenario, stdout);
    ev_scenario_free(scenario);
    return status;
}
