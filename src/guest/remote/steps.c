/* steps.c: the trie of steps, and leading Node to the one that is wanted. */
#include "guest/remote/session.h"

enum {
    /* Orders that are sent ahead of their replies. Too many could fill the channel both ways. */
    MOST_AHEAD = 256,
    /* After so many steps from memory, a guest that shares the engine's thread gets a turn. */
    MOST_RECALLED = 8192
};

static void note_looseness(EvSession *session, const EvMessage *call)
{
    session->is_unordered = true;
    if (session->looseness.count == 0)
        ev_append(&session->looseness, ev_message_text(call));
}

/* Adds Node's next reply to the calls, and returns where it starts. */
static uint32_t receive_reply(EvSession *session, EvSim *sim)
{
    uint32_t first = (uint32_t)session->calls.count;
    session->recalled = 0;
    for (EvMessage call = {0}; !call.head.is_last;) {
        const char *failure = ev_node_receive(session, &sim->settings, &call);
        if (failure != NULL)
            ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0}, "%s", failure);
        if (call.head.kind == EV_CALL_LOOSEN) {
            note_looseness(session, &call);
            continue;
        }
        call.text = call.head.size > 0
                        ? ev_names_keep(&session->texts, ev_message_text(&call)).bytes
                        : NULL;
        EV_PUSH(session->calls, call);
    }
    if (session->is_unordered && session->needs_closure)
        ev_sim_refuse(sim, (EvSpan){0}, "%s", ev_buffer_text(&session->looseness));
    return first;
}

/* Returns whether the reply is the one remembered. It takes that one's place if it tells more. */
static bool check_reply(EvSession *session, EvSim *sim, uint32_t step)
{
    uint32_t first = receive_reply(session, sim);
    bool agrees = ev_session_agrees(session, sim, session->steps.items[step].first_call, first);
    if (agrees && !session->is_in_detail)
        session->calls.count = first;
    else
        session->steps.items[step].first_call = first;
    return agrees;
}

/* ---- Leading Node ---- */

/* The engine's own checks come too seldom for steps as slow as a process's. */
static void check_for_stop(const EvSession *session, EvSim *sim)
{
    const char *reason = session->manner.shares_process ? NULL : ev_reason_to_stop(&sim->settings);
    if (reason != NULL)
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0}, "%s", reason);
}

static void start_afresh(EvSession *session, EvSim *sim)
{
    session->live = EV_NO_STEP;
    if (ev_node_start(session, &sim->settings) == 0) {
        const char *reason = ev_reason_to_stop(&sim->settings);
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0}, "%s",
                    reason != NULL ? reason : "Node could not be started again");
    }
    if (session->inconstancy.count > 0)
        ev_sim_refuse(sim, (EvSpan){0}, "%s", ev_buffer_text(&session->inconstancy));
    session->is_unused = false;
    ev_node_order(session, &(EvMessage){{.kind = EV_ORDER_BEGIN,
                                         .size = (uint32_t)session->settings.count,
                                         .a = session->is_in_detail,
                                         .b = (double)sim->settings.max_steps},
                                        session->settings.items});
    session->live = EV_FIRST_STEP;
}

static void lead_to(EvSession *session, EvSim *sim, uint32_t goal)
{
    start_afresh(session, sim);
    session->live = EV_NO_STEP;
    session->route.count = 0;
    for (uint32_t step = goal; step != EV_FIRST_STEP; step = session->steps.items[step].parent)
        EV_PUSH(session->route, step);
    while (session->route.count > 0) {
        check_for_stop(session, sim);
        /* A run that has gone another way must get no order that was meant for this one. */
        size_t count = (size_t)ev_min((int64_t)session->route.count,
                                      ev_session_may_differ(session) ? 1 : MOST_AHEAD);
        for (size_t i = 1; i <= count; i++)
            ev_node_order(
                session,
                &session->steps.items[session->route.items[session->route.count - i]].order);
        while (count-- > 0) {
            if (!check_reply(session, sim, session->route.items[--session->route.count]))
                ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
        }
    }
}

static void make_new_run(EvSession *session, EvSim *sim, uint32_t goal)
{
    session->is_in_detail = session->is_repeating = false;
    /* What the first run leaves behind may hide all that a search would vary. */
    if (session->runs++ == 1 && session->newest != EV_FIRST_STEP && !session->manner.shares_process)
        lead_to(session, sim, session->newest);
    lead_to(session, sim, goal);
}

static void check_memory(const EvSession *session, EvSim *sim)
{
    size_t bytes = session->edges.bytes + session->texts.bytes +
                   session->steps.count * sizeof(EvStep) + session->calls.count * sizeof(EvMessage);
    if (bytes > sim->settings.max_memory)
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0},
                    "the runs so far take more than %zu MiB to remember (--max-memory)",
                    sim->settings.max_memory >> 20);
}

void ev_session_forget(EvSession *session)
{
    ev_names_free(&session->edges);
    session->edges = (EvNames){0};
    ev_names_add(&session->edges, ev_str(""));
    session->steps.count = session->calls.count = 0;
    EV_PUSH(session->steps, (EvStep){0});
    session->live = EV_NO_STEP;
    session->newest = EV_FIRST_STEP;
}

void ev_session_begin(EvSession *session, EvSim *sim)
{
    if (session->inconstancy.count > 0)
        ev_sim_refuse(sim, (EvSpan){0}, "%s", ev_buffer_text(&session->inconstancy));
    /* Once runs have differed, the memory of one says nothing of the next. */
    bool is_new = !session->will_repeat && session->difference.count > 0;
    session->is_repeating = (session->will_repeat || is_new) && !session->only_recalls;
    session->will_repeat = false;
    if (session->is_repeating) {
        session->runs += session->runs == 0 || is_new;
        session->is_in_detail &= !is_new;
        start_afresh(session, sim);
    }
}

uint32_t ev_session_step(EvSession *session, EvSim *sim, uint32_t from, EvMessage order)
{
    EvWireHeader edge = order.head;
    edge.place = from;
    EvStr key = {(const char *)&edge, sizeof edge};
    uint32_t known = ev_names_find(&session->edges, key);
    if (known != EV_NO_NAME && !session->is_repeating) {
        if (++session->recalled % MOST_RECALLED == 0 && session->manner.shares_process)
            ev_channel_receive(session->channel, &session->received, 0);
        return known;
    }
    if (session->only_recalls)
        ev_sim_refuse(sim, (EvSpan){0}, "it came to a step that was never made");
    check_memory(session, sim);
    check_for_stop(session, sim);
    if (session->live != from)
        make_new_run(session, sim, from);
    session->live = EV_NO_STEP;
    ev_node_order(session, &order);
    if (known != EV_NO_NAME) {
        check_reply(session, sim, known);
        return session->live = known;
    }
    EvStep step = {from, receive_reply(session, sim), order};
    EV_PUSH(session->steps, step);
    return session->live = session->newest = ev_names_add(&session->edges, key);
}
