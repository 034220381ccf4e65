/* Makes every order of the pending requests as likely as any other, by putting each new one at a
 * random place among them. One with a window takes any time in that. */
#include "search/sample/sample.h"

static int64_t place(EvSample *sample, const EvChoice *arrival, uint64_t *rank)
{
    *rank = ev_draw(sample, EV_RANKS);
    if (!ev_is_anytime(arrival))
        return arrival->least +
               (int64_t)ev_draw(sample, (uint64_t)(arrival->most - arrival->least) + 1);
    const EvRequest *pending = sample->requests.pending.items;
    size_t count = sample->requests.pending.count, follows = ev_draw(sample, count + 1);
    int64_t start = ev_max(arrival->from, follows < count ? pending[follows].due : 0);
    int64_t end = start + sample->reach;
    for (size_t i = 0; i < count; i++)
        end = pending[i].due > start ? ev_min(end, pending[i].due) : end;
    return start + (end - start) / 4 + (int64_t)ev_draw(sample, (uint64_t)(end - start) / 2 + 1) -
           arrival->from;
}

const EvStrategy ev_uniform = {.place = place};
