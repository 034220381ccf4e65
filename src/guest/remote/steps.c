/* steps.c: the trie of steps, and leading Node to the one that is wanted. */
#include <inttypes.h>

#include "guest/remote/session.h"

enum {
    /* Orders that are sent ahead of their replies. Too many could fill the channel both ways. */
    MOST_AHEAD = 256,
    LONGEST_QUOTE = 100
};

static EvMessage receive(EvSession *session, EvSim *sim)
{
    EvMessage call;
    const char *failure = ev_node_receive(session, &sim->settings, &call);
    if (failure != NULL)
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0}, "%s", failure);
    if (call.head.size > 0)
        call.text = ev_names_keep(&session->texts, ev_message_text(&call)).bytes;
    else
        call.text = NULL;
    return call;
}

/* ---- Holding a reply against the one remembered ---- */

static bool is_same(const EvSession *session, const EvMessage *old, const EvMessage *new)
{
    /* Other texts are for people, and may name a temporary file or the time of day. */
    bool text_counts =
        old->head.kind == EV_CALL_FETCH || (old->head.kind == EV_CALL_LOG && !session->is_test);
    return old->head.kind == new->head.kind && old->head.is_last == new->head.is_last &&
           old->head.id == new->head.id && old->head.place == new->head.place &&
           old->head.a == new->head.a && old->head.b == new->head.b &&
           (old->text == new->text || !text_counts);
}

static void say_call(EvBuffer *out, const EvSession *session, const EvMessage *call)
{
#define DID(id, did) did,
    static const char *const deeds[] = {EV_WIRE_CALLS(DID)};
    EvSite site = session->sites.items[call->head.place];
    if (deeds[call->head.kind] != NULL) {
        ev_appendf(out, "%s", deeds[call->head.kind]);
    } else {
        ev_appendf(out, "called ");
        ev_append_visible(out, ev_str(site.name));
    }
    if (call->head.kind == EV_CALL_TIMER) {
        ev_appendf(out, " with ");
        ev_append_number(out, call->head.a);
        ev_appendf(out, " ms");
    } else if (deeds[call->head.kind] != NULL && call->head.size > 0) {
        EvStr text = ev_message_text(call);
        ev_appendf(out, " ");
        ev_append_quoted(out, ev_str_clip(ev_str_take_line(&text), LONGEST_QUOTE));
    }
    EvPlace place = ev_place(&session->world->sources, site.span);
    if (place.file != NULL) {
        ev_appendf(out, " (");
        ev_append_visible(out, ev_str(place.file->path));
        ev_appendf(out, ":%" PRIu32 ")", place.line);
    }
}

static _Noreturn void refuse_inconstancy(EvSession *session, EvSim *sim, const EvMessage *old,
                                         const EvMessage *new)
{
    EvBuffer *out = &session->inconstancy;
    EvSpan span = session->sites.items[new->head.place].span;
    if (new->head.kind == EV_CALL_REFUSE) {
        ev_append(out, ev_message_text(new));
    } else {
        ev_appendf(out, "two runs with the same order of events differ: one ");
        say_call(out, session, old);
        ev_appendf(out, " where a later one ");
        say_call(out, session, new);
        ev_appendf(out, "%s",
                   session->is_test
                       ? ""
                       : ". Each run must start alike: keep what evsim does not control, such as "
                         "process.pid or the time of a file, from steering it or being printed");
    }
    if (span.start == 0)
        span = session->sites.items[old->head.place].span;
    ev_sim_refuse(sim, span, "%s", ev_buffer_text(out));
}

static void check_reply(EvSession *session, EvSim *sim, uint32_t step)
{
    for (uint32_t at = session->steps.items[step].first_call;; at++) {
        EvMessage new = receive(session, sim), *old = &session->calls.items[at];
        if (!is_same(session, old, &new))
            refuse_inconstancy(session, sim, old, &new);
        if (session->is_in_detail)
            *old = new;
        if (new.head.is_last)
            return;
    }
}

/* ---- Leading Node ---- */

/* The engine's own checks come too seldom for steps as slow as a process's. */
static void check_for_stop(const EvSession *session, EvSim *sim)
{
    const char *reason = session->is_test ? NULL : ev_reason_to_stop(&sim->settings);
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
                                         .id = session->keeps_files,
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
        size_t count = (size_t)ev_min((int64_t)session->route.count, MOST_AHEAD);
        for (size_t i = 1; i <= count; i++)
            ev_node_order(
                session,
                &session->steps.items[session->route.items[session->route.count - i]].order);
        while (count-- > 0)
            check_reply(session, sim, session->route.items[--session->route.count]);
    }
}

static void make_new_run(EvSession *session, EvSim *sim, uint32_t goal)
{
    session->is_in_detail = session->is_repeating = false;
    /* What the first run leaves behind may hide all that a search would vary. */
    if (session->runs++ == 1 && session->newest != EV_FIRST_STEP)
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

void ev_session_begin(EvSession *session, EvSim *sim)
{
    if (session->inconstancy.count > 0)
        ev_sim_refuse(sim, (EvSpan){0}, "%s", ev_buffer_text(&session->inconstancy));
    session->is_repeating = session->will_repeat;
    session->will_repeat = false;
    if (session->is_repeating) {
        session->runs += session->runs == 0;
        start_afresh(session, sim);
    }
}

uint32_t ev_session_step(EvSession *session, EvSim *sim, uint32_t from, EvMessage order)
{
    EvWireHeader edge = order.head;
    edge.place = from;
    EvStr key = {(const char *)&edge, sizeof edge};
    uint32_t known = ev_names_find(&session->edges, key);
    if (known != EV_NO_NAME && !session->is_repeating)
        return known;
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
    EvStep step = {from, (uint32_t)session->calls.count, order};
    do {
        EvMessage call = receive(session, sim);
        EV_PUSH(session->calls, call);
    } while (!EV_LAST(session->calls).head.is_last);
    EV_PUSH(session->steps, step);
    return session->live = session->newest = ev_names_add(&session->edges, key);
}
