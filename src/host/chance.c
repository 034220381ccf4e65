/* What a program itself leaves to chance: `choose`, random numbers and the date. */
#include "host/loop.h"

size_t ev_choose_value(EvLoop *loop, size_t count, EvSpan span)
{
    return (size_t)ev_choose_amount(loop->sim, EV_CHOICE_VALUE, 0, (int64_t)count - 1,
                                    ev_site("choose", span));
}

double ev_random(EvLoop *loop, double usual, EvSpan span)
{
    ev_sim_take(loop->sim, EV_TOOK_RANDOM, span);
    int64_t answer = ev_choose_amount(loop->sim, EV_CHOICE_RANDOM, 0, EV_RANDOM_VALUES,
                                      ev_site("Math.random", span));
    return answer == 0 ? usual : ev_random_value(answer);
}

int64_t ev_date_now(EvLoop *loop, EvSpan span)
{
    EvSim *sim = loop->sim;
    int64_t now = ev_now(loop, span);
    ev_sim_take(sim, EV_TOOK_DATE, span);
    if (sim->zone.count > 0)
        return now;
    if (sim->counters.last_date <= now)
        sim->counters.last_date =
            now + ev_choose_amount(sim, EV_CHOICE_SKEW, 0, 1, ev_site("Date.now", span));
    return sim->counters.last_date;
}
