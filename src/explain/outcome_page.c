#include "explain/outcome_page.h"

#include "trace/html.h"

void ev_write_outcome_page(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes)
{
    EvPage *page =
        ev_page_open(&(EvReportSetup){settings->world, settings->host, NULL, out, false});
    EvSettings unhurried = ev_unhurried(*settings);
    EvSim *sim = ev_sim_new(&unhurried);
    EvBuffer word = {0};
    for (size_t i = 0; i < outcomes->list.count; i++) {
        const EvSchedule *schedule = &outcomes->list.items[i].schedule;
        word.count = 0;
        ev_schedule_append(&word, schedule);
        sim->tracer =
            ev_page_add_run(page, schedule->departures.count > 0 ? ev_buffer_text(&word) : NULL);
        if (sim->tracer == NULL)
            break;
        ev_run_schedule(sim, schedule);
    }
    /* With no run that ends, the start of the usual one is still worth seeing. */
    if (outcomes->list.count == 0) {
        sim->settings = *settings;
        sim->tracer = ev_page_add_run(page, NULL);
        ev_run_schedule(sim, NULL);
    }
    ev_page_close(page, outcomes->list.count, outcomes->coverage.cut == EV_CUT_NONE);
    ev_sim_free(sim);
    free(word.items);
}
