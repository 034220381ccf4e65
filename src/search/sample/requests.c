#include "search/sample/requests.h"

void ev_requests_clear(EvRequests *requests)
{
    requests->pending.count = 0;
    requests->served = (EvRequest){0};
}

void ev_requests_add(EvRequests *requests, const EvSim *sim, const EvChoice *choice, int64_t answer,
                     uint64_t mark)
{
    EvRequest request = {ev_arrival_task(sim, choice), choice->site, choice->from + answer, mark};
    EV_PUSH(requests->pending, request);
    EvRequest *at = &EV_LAST(requests->pending);
    for (; at > requests->pending.items && at[-1].id > request.id; at--)
        at[0] = at[-1];
    *at = request;
}

static int compare_ids(const void *id, const void *request)
{
    uint64_t a = *(const uint64_t *)id, b = ((const EvRequest *)request)->id;
    return (a > b) - (a < b);
}

const EvRequest *ev_requests_find(const EvRequests *requests, const EvChoice *pick, int64_t option)
{
    if (pick->kind == EV_CHOICE_THREAD || requests->pending.count == 0)
        return NULL;
    return bsearch(&pick->options[option].id, requests->pending.items, requests->pending.count,
                   sizeof(EvRequest), compare_ids);
}

bool ev_requests_serve(EvRequests *requests, const EvChoice *pick, int64_t answer)
{
    const EvRequest *found = ev_requests_find(requests, pick, answer);
    if (found == NULL)
        return false;
    requests->served = *found;
    size_t at = (size_t)(found - requests->pending.items);
    memmove(&requests->pending.items[at], found + 1,
            (--requests->pending.count - at) * sizeof(EvRequest));
    return true;
}
