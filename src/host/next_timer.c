/* What a chooser may know of the timers, whichever host keeps them. */
#include "host/browser_loop.h"
#include "host/node_loop.h"
#include "host/run.h"

int64_t ev_run_next_timer(const EvSim *sim)
{
    const EvLoop *loop = sim->loop;
    const EvSlot *first =
        ev_agenda_first(ev_is_node(loop) ? ev_node(loop)->lists : ev_browser(loop)->timers);
    return first != NULL ? ev_likely_ms(first->time) : -1;
}
