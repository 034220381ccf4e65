/* node.c: starts Node with the shim, and passes messages to and fro. */
#include "guest/remote/session.h"

enum {
    MS_BETWEEN_CHECKS = 50,
    /* A process that says nothing for so many seconds is taken to hang. */
    PATIENCE = 20,
    /* What a Node takes by itself. */
    BYTES_OF_NODE = 128 << 20
};

static const char too_large[] = "the program needs more memory than --max-memory allows";

void ev_node_order(EvSession *session, const EvMessage *order)
{
    ev_append(&session->sending, (EvStr){(const char *)&order->head, sizeof order->head});
    ev_append(&session->sending, ev_message_text(order));
}

/* Takes a message, if a whole one has come. */
static bool take(EvSession *session, EvMessage *call)
{
    size_t left = session->received.count - session->read;
    if (left < sizeof call->head)
        return false;
    const char *start = session->received.items + session->read;
    memcpy(&call->head, start, sizeof call->head);
    if (left - sizeof call->head < call->head.size)
        return false;
    call->text = start + sizeof call->head;
    session->read += sizeof call->head + call->head.size;
    return true;
}

void ev_node_stop(EvSession *session)
{
    if (session->channel != NULL)
        ev_channel_stop(session->channel);
    session->channel = NULL;
    session->live = EV_NO_STEP;
    session->sending.count = session->received.count = session->read = 0;
    session->own_sites.count = 0;
}

/* A search starts many processes, and one compiles the shims for the rest: see npm/program/boot.js.
 */
static void send_compiled(const EvSession *session, EvChannel *channel)
{
    size_t size = session->compiled.count;
    EvWireHeader head = {.size = (uint32_t)size, .a = size == 0 && session->runs > 0};
    ev_channel_send(channel, (EvStr){(const char *)&head, sizeof head});
    if (size > 0)
        ev_channel_send(channel, ev_buffer_str(&session->compiled));
}

/* Starting takes most of a short run's time, so in a search the next processes get ready meanwhile.
 */
static EvChannel *next_channel(EvSession *session)
{
    size_t wanted = 1 + (session->runs > 1 ? session->terms.spares : 0);
    while (session->spares.count < wanted) {
        EvChannel *new = ev_channel_start(session->may_write);
        if (new == NULL)
            break;
        if (!session->manner.shares_process)
            send_compiled(session, new);
        EV_PUSH(session->spares, new);
    }
    if (session->spares.count == 0)
        return NULL;
    EvChannel **spares = session->spares.items, *oldest = spares[0];
    memmove(spares, spares + 1, --session->spares.count * sizeof(EvChannel *));
    return oldest;
}

/* Between callbacks Node measures what the program holds. Within one, it has room for garbage. */
static bool is_too_large(const EvSession *session)
{
    size_t most = session->terms.max_memory;
    return !session->manner.shares_process &&
           ev_channel_memory(session->channel) > most + most / 2 + BYTES_OF_NODE;
}

int ev_node_start(EvSession *session, const EvSettings *settings)
{
    if (session->channel != NULL && (session->manner.shares_process || session->is_unused))
        return 1;
    ev_node_stop(session);
    session->channel = next_channel(session);
    session->is_unused = true;
    EV_PUSH(session->own_sites, 0);
    EvMessage hello;
    if (session->channel == NULL || ev_node_receive(session, settings, &hello) != NULL)
        return 0;
    return (int)hello.head.a;
}

static const char *wait_for_bytes(EvSession *session, const EvSettings *settings)
{
    if (session->read == session->received.count)
        session->read = session->received.count = 0;
    for (int64_t waited_ms = 0;; waited_ms += MS_BETWEEN_CHECKS) {
        EvChannelNews news =
            ev_channel_receive(session->channel, &session->received, MS_BETWEEN_CHECKS);
        if (news == EV_CHANNEL_GOT)
            return NULL;
        const char *reason = ev_reason_to_stop(settings);
        if (reason != NULL)
            return reason;
        if (news == EV_CHANNEL_CLOSED)
            return "Node ended in the middle of a run: it was killed, or it aborted, as it does "
                   "when its heap is full";
        if (is_too_large(session))
            return too_large;
        if (waited_ms > PATIENCE * INT64_C(1000) && !session->manner.shares_process &&
            settings->max_steps != 0)
            return "a callback had not returned after 20 s of real time; if it is only slow, "
                   "`--max-steps 0` waits for it";
    }
}

const char *ev_node_receive(EvSession *session, const EvSettings *settings, EvMessage *call)
{
    if (session->sending.count > 0)
        ev_channel_send(session->channel, ev_buffer_str(&session->sending));
    session->sending.count = 0;
    for (;;) {
        const char *failure = NULL;
        if (!take(session, call)) {
            failure = wait_for_bytes(session, settings);
        } else if (call->head.kind >= EV_CALL_KINDS ||
                   call->head.place >= session->own_sites.count) {
            failure = "the program wrote to descriptor 3, which is evsim's";
        } else if (call->head.kind == EV_CALL_HELLO && call->head.size > 0) {
            session->compiled.count = 0;
            ev_append(&session->compiled, ev_message_text(call));
        } else if (call->head.kind == EV_CALL_FULL) {
            failure = too_large;
        } else if (call->head.kind == EV_CALL_PLACE) {
            uint32_t site = ev_session_site(session, call);
            EV_PUSH(session->own_sites, site);
        } else if (call->head.kind == EV_CALL_FILE) {
            EvStr path = ev_names_keep(&session->texts, ev_message_text(call));
            ev_guard_note(session->world->sources.guard, path.bytes);
        } else {
            call->head.place = session->own_sites.items[call->head.place];
            return NULL;
        }
        if (failure != NULL) {
            ev_node_stop(session);
            return failure;
        }
    }
}
