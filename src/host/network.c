/* The network: which of the world's routes answers a request, and with what. */
#include "host/loop.h"

enum {
    LONGEST_URL = 120
};

/* The counts stop at the last turn, so that states which differ only beyond it are equal. */
static EvAlternatives take_turn(EvSim *sim, const EvRoute *route)
{
    if (route->turn_count == 1)
        return route->turns[0];
    EvRoot *root = ev_root(sim);
    if (root->turns_taken == NULL)
        root->turns_taken = ev_heap_new_with_tail(&sim->heap, (EvCell){.words = 1}, EV_TAIL_DATA,
                                                  sim->world->routes.count);
    EvWord *taken = (EvWord *)root->turns_taken + 1 + (route - sim->world->routes.items);
    EvAlternatives turn = route->turns[*taken];
    *taken += *taken + 1 < route->turn_count;
    return turn;
}

/* "the second request to /data", valid until sim->scratch is next used. Only a trace needs it. */
static const char *name_request(EvSim *sim, EvStr url)
{
    if (sim->tracer == NULL)
        return NULL;
    uint32_t number = ev_names_add(&sim->urls, url);
    if (number == sim->url_counts.count)
        EV_PUSH(sim->url_counts, 0);
    EvBuffer *name = &sim->scratch;
    name->count = 0;
    ev_appendf(name, "the ");
    ev_append_ordinal(name, ++sim->url_counts.items[number]);
    ev_appendf(name, " request to ");
    ev_append_visible(name, ev_str_clip(url, LONGEST_URL));
    ev_appendf(name, "%s", url.size > LONGEST_URL ? "…" : "");
    return ev_buffer_text(name);
}

static bool can_fail(const EvWorld *world, const EvRoute *route)
{
    for (uint32_t turn = 0; route != NULL && turn < route->turn_count; turn++) {
        for (uint32_t i = 0; i < route->turns[turn].count; i++) {
            if (ev_reply(world, route->turns[turn].first + i).status == 0)
                return true;
        }
    }
    return false;
}

/* It is asked even with no fault left, so that a schedule counts requests alike under any
 * allowance. */
static EvFault spend_fault(EvSim *sim, EvFault worst, EvSite site, const char *subject)
{
    EvRoot *root = ev_root(sim);
    EvFault fault = (EvFault)ev_choose(
        sim, &(EvChoice){.kind = EV_CHOICE_FAULT,
                         .most = root->faults_made < sim->settings.faults ? worst : EV_NO_FAULT,
                         .site = site,
                         .subject = subject});
    root->faults_made += fault != EV_NO_FAULT;
    return fault;
}

EvFault ev_fault(EvLoop *loop, EvFault worst, EvSite site, const char *subject)
{
    if (loop->sim->settings.faults == 0)
        ev_sim_take(loop->sim, EV_TOOK_NO_FAILURE, site.span);
    return spend_fault(loop->sim, worst, site, subject);
}

static uint32_t choose_reply(EvSim *sim, const EvRoute *route, EvSite site, const char *subject)
{
    if (route == NULL) {
        ev_sim_take(sim, EV_TOOK_PLAIN_REPLY, site.span);
        return EV_PLAIN_REPLY;
    }
    EvAlternatives turn = take_turn(sim, route);
    return turn.first + (uint32_t)ev_choose(sim, &(EvChoice){.kind = EV_CHOICE_REPLY,
                                                             .most = turn.count - 1,
                                                             .site = site,
                                                             .from = turn.first,
                                                             .subject = subject});
}

EvTask *ev_fetch(EvLoop *loop, EvHandle callback, EvStr url, EvSite site)
{
    EvSim *sim = loop->sim;
    const EvRoute *route = ev_find_route(sim->world, url);
    const char *subject = name_request(sim, url);
    if (sim->settings.faults == 0 && !can_fail(sim->world, route))
        ev_sim_take(sim, EV_TOOK_NO_FAILURE, site.span);
    /* A request that is lost never reaches the server, and so takes no turn of its route. */
    uint32_t reply = spend_fault(sim, EV_REQUEST_LOST, site, subject) != EV_NO_FAULT
                         ? EV_FAILED_REPLY
                         : choose_reply(sim, route, site, subject);
    EvTask *request = ev_task_new(loop, EV_TASK_REQUEST, callback, site);
    request->amount = (int32_t)reply;
    request->has_reply = true;
    ev_rules(loop)->request(loop, request, route != NULL ? route->window : EV_ANYTIME);
    return request;
}

EvArg ev_reply_argument(const EvTask *task)
{
    return task->has_reply ? (EvArg){.kind = EV_ARG_NUMBER, .number = task->amount} : (EvArg){0};
}

EvStr ev_reply_remark(EvSim *sim, const EvTask *request)
{
    int status = ev_reply(sim->world, (uint32_t)request->amount).status;
    sim->scratch.count = 0;
    if (status == 0)
        ev_appendf(&sim->scratch, "(fails)");
    else if (status != 200)
        ev_appendf(&sim->scratch, "(status %d)", status);
    return ev_buffer_str(&sim->scratch);
}
