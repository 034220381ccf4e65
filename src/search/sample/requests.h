/* requests.h: what a chooser can know of the requests of a plain run, from the choices that it is
 * asked: an ARRIVAL makes one, and a pick serves one. A zeroed value has seen none. */
#ifndef EV_SEARCH_REQUESTS_H
#define EV_SEARCH_REQUESTS_H

#include "sim/sim.h"

typedef struct {
    uint64_t id; /* Its task's. */
    EvSite site;
    int64_t due;
    uint64_t mark; /* The chooser's own. */
} EvRequest;

typedef struct {
    EV_VEC(EvRequest) pending; /* In the order made. */
    EvRequest served;          /* The last; its id is 0 before the first. */
} EvRequests;

void ev_requests_clear(EvRequests *requests);
/* Notes the answer to an ARRIVAL. */
void ev_requests_add(EvRequests *requests, const EvSim *sim, const EvChoice *choice, int64_t answer,
                     uint64_t mark);
/* The pending request that an option of a pick stands for, or NULL. */
const EvRequest *ev_requests_find(const EvRequests *requests, const EvChoice *pick, int64_t option);
/* Notes the answer to a pick. Returns whether it serves a request. */
bool ev_requests_serve(EvRequests *requests, const EvChoice *pick, int64_t answer);

#endif
