/* What a program itself leaves to chance: `choose`, random numbers and the date. */
#include "host/loop.h"

size_t ev_choose_value(EvLoop *loop, size_t count, EvSpan span)
{
    EvSim *sim = loop->sim;
    EvSite site = {"choose", span, EV_FROM_CHOOSE};
    int64_t answer = ev_choose_amount(sim, EV_CHOICE_VALUE, 0, (int64_t)count - 1, site);
    /* Any other answer is a departure, and has a record as that. */
    if (sim->tracer != NULL && answer == 0) {
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_CALLED,
                                .name = ev_str(site.name),
                                .text = ev_str("its first value"),
                                .span = span,
                                .origin = site.origin});
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_RETURNED});
    }
    return (size_t)answer;
}

double ev_random(EvLoop *loop, double usual, EvSpan span)
{
    ev_sim_take(loop->sim, EV_TOOK_RANDOM, span);
    int64_t answer = ev_choose_amount(loop->sim, EV_CHOICE_RANDOM, 0, EV_RANDOM_VALUES,
                                      ev_site("Math.random", span));
    return answer == 0 ? usual : ev_random_value(answer);
}

/* What another clock shows while the loop's shows `now`. */
static int64_t perhaps_ahead(EvSim *sim, int64_t now, EvSite site)
{
    ev_sim_take(sim, EV_TOOK_DATE, site.span);
    if (sim->zone.count > 0)
        return now;
    if (sim->counters.last_date <= now)
        sim->counters.last_date = now + ev_choose_amount(sim, EV_CHOICE_SKEW, 0, 1, site);
    return sim->counters.last_date;
}

int64_t ev_date_now(EvLoop *loop, EvSpan span)
{
    return perhaps_ahead(loop->sim, ev_now(loop, span), ev_site("Date.now", span));
}

int64_t ev_date_start(EvLoop *loop, EvSpan span)
{
    EvSim *sim = loop->sim;
    ev_sim_take(sim, EV_TOOK_DATE, span);
    EvChoice choice = {.kind = EV_CHOICE_DATE,
                       .most = EV_MAX_TIME,
                       .site = ev_site("date", span),
                       .from = ev_likely_ms(loop->clock->now)};
    EvLoop *main = ev_root(sim)->main;
    if (main->date_start == 0)
        main->date_start = 1 + ev_choose(sim, &choice);
    return main->date_start - 1;
}

/* The lead stays under a millisecond, so a 10 ms timer can measure 9.001, and never 9. */
double ev_fine_now(EvLoop *loop, EvSpan span)
{
    int64_t now = ev_now(loop, span);
    if (!ev_host_is_node(loop->sim->settings.host))
        return (double)now;
    int64_t lead = perhaps_ahead(loop->sim, now, ev_site("performance.now", span)) - now;
    return (double)now + 0.999 * (double)lead;
}
