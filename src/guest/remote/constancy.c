/* constancy.c: holding a reply against the one remembered, and what follows if they differ. */
#include <inttypes.h>

#include "guest/remote/remote.h"
#include "guest/remote/session.h"

enum {
    LONGEST_QUOTE = 100
};

static bool is_same_place(const EvSession *session, const EvMessage *old, const EvMessage *fresh)
{
    const EvSite *sites = session->sites.items;
    /* Only a run in detail knows where a value that is no error was thrown. */
    bool is_throw = old->head.kind == EV_CALL_THREW || old->head.kind == EV_CALL_REPORT;
    return old->head.place == fresh->head.place ||
           (is_throw &&
            (sites[old->head.place].span.start == 0 || sites[fresh->head.place].span.start == 0)) ||
           (!session->manner.tells_all &&
            strcmp(sites[old->head.place].name, sites[fresh->head.place].name) == 0);
}

/* V8 names a frame by what holds its function when the stack is first read, which a debugger makes
 * sooner. The place in brackets stays. */
static bool is_same_frame(const EvSession *session, const EvMessage *old, const EvMessage *fresh)
{
    const char *before = strrchr(ev_message_text(old).bytes, '('),
               *now = strrchr(ev_message_text(fresh).bytes, '(');
    return session->is_in_detail && before != NULL && now != NULL && strcmp(before, now) == 0 &&
           strchr(now, ':') != strrchr(now, ':');
}

static bool is_same(const EvSession *session, const EvMessage *old, const EvMessage *fresh)
{
    /* Other texts are for people, and may name a temporary file or the time of day. */
    bool text_counts = old->head.kind == EV_CALL_FETCH ||
                       (old->head.kind == EV_CALL_LOG && session->manner.tells_all);
    return old->head.kind == fresh->head.kind && old->head.is_last == fresh->head.is_last &&
           old->head.id == fresh->head.id && is_same_place(session, old, fresh) &&
           old->head.a == fresh->head.a && old->head.b == fresh->head.b &&
           (old->text == fresh->text || !text_counts || is_same_frame(session, old, fresh));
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

static void say_difference(EvBuffer *out, const EvSession *session, const EvMessage *old,
                           const EvMessage *fresh)
{
    ev_appendf(out, "one ");
    say_call(out, session, old);
    ev_appendf(out, " where a later one ");
    say_call(out, session, fresh);
}

static const char runs_differ[] = "two runs with the same order of events differ: ";

static _Noreturn void refuse(EvSession *session, EvSim *sim, const EvMessage *old,
                             const EvMessage *fresh)
{
    EvBuffer *out = &session->inconstancy;
    EvSpan span = session->sites.items[fresh->head.place].span;
    if (fresh->head.kind == EV_CALL_REFUSE) {
        ev_append(out, ev_message_text(fresh));
    } else {
        ev_appendf(out, "%s", runs_differ);
        say_difference(out, session, old, fresh);
        if (!session->manner.shares_process)
            ev_appendf(out,
                       ". Each run must start alike: keep what evsim does not control, such as "
                       "process.pid or the time of a file, from steering it or being printed");
    }
    if (span.start == 0)
        span = session->sites.items[old->head.place].span;
    ev_sim_refuse(sim, span, "%s", ev_buffer_text(out));
}

/* Only a run in detail has notes. No reply ends with one. */
static const EvMessage *past_notes(const EvMessage *call)
{
    while (call->head.kind == EV_CALL_NOTE)
        call++;
    return call;
}

bool ev_session_agrees(EvSession *session, EvSim *sim, uint32_t old, uint32_t fresh)
{
    const EvMessage *before = &session->calls.items[old], *now = &session->calls.items[fresh];
    for (;; before++, now++) {
        before = past_notes(before);
        now = past_notes(now);
        if (!is_same(session, before, now))
            break;
        if (now->head.is_last)
            return true;
    }
    if (!ev_session_may_differ(session))
        refuse(session, sim, before, now);
    if (session->difference.count == 0)
        say_difference(&session->difference, session, before, now);
    return false;
}

void ev_remote_tolerate(EvWorld *world, bool tolerates)
{
    ((EvSession *)world->guest_data)->tolerates = tolerates;
}

bool ev_remote_may_differ(const EvWorld *world)
{
    return ev_session_may_differ(world->guest_data);
}

EvStr ev_remote_difference(const EvWorld *world)
{
    return ev_buffer_str(&((const EvSession *)world->guest_data)->difference);
}

void ev_remote_distrust(EvWorld *world)
{
    EvSession *session = world->guest_data;
    if (session->inconstancy.count == 0)
        ev_appendf(&session->inconstancy, "%s%s", runs_differ,
                   ev_buffer_text(&session->difference));
}

void ev_remote_start_over(EvWorld *world)
{
    EvSession *session = world->guest_data;
    if (session->looseness.count == 0)
        ev_appendf(&session->looseness,
                   "the first run differed from the second, as it does when something is set up on "
                   "first use: %s",
                   ev_buffer_text(&session->difference));
    session->difference.count = 0;
    session->tolerates = false;
    ev_session_forget(session);
}

EvStr ev_remote_looseness(const EvWorld *world)
{
    return ev_buffer_str(&((const EvSession *)world->guest_data)->looseness);
}

EvStr ev_remote_inconstancy(const EvWorld *world)
{
    return ev_buffer_str(&((const EvSession *)world->guest_data)->inconstancy);
}
