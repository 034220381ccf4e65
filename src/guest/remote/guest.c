/* guest.c: the calls that the host makes on a real Node. Node drains its own ticks and microtasks
 * and looks at its own rejections, so the host sees a drain as one microtask. */
#include "guest/remote/guest.h"

#include "guest/remote/remote.h"

typedef struct {
    EvRemote remote;
    EvSim *sim;
} Guest;

void ev_remote_order(EvRemote *remote, EvLoop *loop, EvMessage order)
{
    EvRemoteRealm *realm = ev_realm(loop);
    realm->step = ev_session_step(remote->session, ((Guest *)remote)->sim, realm->step, order);
    realm->next_call = remote->session->steps.items[realm->step].first_call;
}

uint32_t ev_remote_serve_to_end(EvRemote *remote, EvLoop *loop)
{
    Guest *guest = (Guest *)remote;
    EvRemoteRealm *realm = ev_realm(loop);
    for (;;) {
        uint32_t number = realm->next_call;
        if (number == EV_NO_STEP)
            ev_sim_halt(guest->sim, EV_END_LIMIT, (EvSpan){0},
                        "Node is out of step, which is a fault in evsim; please report it");
        const EvWireHeader *call = &guest->remote.session->calls.items[number].head;
        realm->next_call = call->is_last ? EV_NO_STEP : number + 1;
        bool ends_drain =
            call->kind == EV_CALL_DRAINED || (call->kind == EV_CALL_REPORT && call->a != 0);
        if (ends_drain)
            ev_remote_end_job(&remote->jobs);
        if (ends_drain || call->kind == EV_CALL_RETURNED || call->kind == EV_CALL_THREW)
            return number;
        if (guest->sim->tracer != NULL)
            ev_remote_trace_call(&remote->jobs, &remote->session->calls.items[number],
                                 ev_remote_site(remote, number));
        if (call->kind != EV_CALL_NOTE)
            ev_remote_serve(remote, guest->sim, number);
    }
}

/* A tick that throws changes what the loop does next, so the host is given one that does. */
static void finish_drain(Guest *guest, EvLoop *loop)
{
    EvRemoteRealm *realm = ev_realm(loop);
    uint32_t end = ev_remote_serve_to_end(&guest->remote, loop);
    const EvWireHeader *call = &guest->remote.session->calls.items[end].head;
    realm->needs_drain = call->a != 0;
    realm->is_throwing = call->kind == EV_CALL_REPORT;
    if (realm->is_throwing)
        ev_next_tick(loop, ev_cell_word(ev_remote_callback(guest->sim, 0, EV_IS_THROW, end)),
                     ev_site("nextTick", ev_remote_site(&guest->remote, end).span));
}

static void pay_answer(Guest *guest, EvLoop *loop)
{
    EvRemoteRealm *realm = ev_realm(loop);
    while (realm->owes_answer) {
        ev_remote_order(&guest->remote, loop, (EvMessage){.head.kind = EV_ORDER_ANSWER});
        uint32_t end = ev_remote_serve_to_end(&guest->remote, loop);
        realm->owes_answer = guest->remote.session->calls.items[end].head.kind == EV_CALL_REPORT;
        if (realm->owes_answer)
            ev_report_uncaught(loop, ev_remote_thrown(&guest->remote, end));
    }
}

static void run_microtasks(EvGuest *base, EvLoop *loop)
{
    Guest *guest = (Guest *)base;
    EvRemoteRealm *realm = ev_realm(loop);
    if (!realm->needs_drain || realm->is_throwing)
        return;
    pay_answer(guest, loop);
    if (realm->next_call == EV_NO_STEP)
        ev_remote_order(&guest->remote, loop, (EvMessage){.head.kind = EV_ORDER_DRAIN});
    finish_drain(guest, loop);
}

static EvThrown call(EvGuest *base, EvLoop *loop, EvHandle handle, EvArg arg)
{
    Guest *guest = (Guest *)base;
    EvRemote *remote = &guest->remote;
    const EvRemoteCallback *callback = ev_word_cell(handle);
    EvRemoteRealm *realm = ev_realm(loop);
    if (callback->role == EV_IS_THROW) {
        realm->is_throwing = false;
        realm->owes_answer = true;
        return ev_remote_thrown(remote, (uint32_t)callback->call);
    }
    if (callback->id != EV_ID_UNCAUGHT && callback->id != EV_ID_EXIT)
        pay_answer(guest, loop);
    double value = arg.kind == EV_ARG_NUMBER ? arg.number : callback->role == EV_IS_ANSWER;
    ev_remote_order(remote, loop,
                    (EvMessage){.head = {.kind = EV_ORDER_CALL,
                                         .id = callback->id,
                                         .a = value,
                                         .b = callback->role != EV_IS_LISTENER}});
    realm->needs_drain = true;
    uint32_t end = ev_remote_serve_to_end(&guest->remote, loop);
    if (remote->session->calls.items[end].head.kind == EV_CALL_THREW)
        return ev_remote_thrown(remote, end);
    if (callback->role == EV_IS_EFFECT) {
        uint32_t maker = (uint32_t)callback->call;
        ev_request_rest(
            loop, ev_cell_word(ev_remote_callback(guest->sim, callback->id, EV_IS_ANSWER, maker)),
            callback->began, callback->window, ev_remote_site(remote, maker));
    }
    /* Node runs a module's body as a microtask. */
    if (callback->id == EV_ID_MAIN && guest->sim->world->module)
        finish_drain(guest, loop);
    return (EvThrown){0};
}

static EvHandle start(EvGuest *base, EvLoop *loop)
{
    Guest *guest = (Guest *)base;
    EvRemoteRealm *realm = ev_heap_new(
        &guest->sim->heap, EV_TIMELESS_SHAPE(EvRemoteRealm, EV_CELL_GUEST,
                                             offsetof(EvRemoteRealm, step), sizeof(EvRemoteRealm)));
    realm->next_call = EV_NO_STEP;
    ev_set_realm(loop, realm);
    ev_remote_jobs_start(&guest->remote.jobs, guest->sim);
    /* A test is told in detail when its inquiry says so. */
    EvSession *session = guest->remote.session;
    if (guest->sim->tracer != NULL && !guest->sim->skips_microtasks &&
        !session->manner.shares_process)
        session->will_repeat = session->is_in_detail = true;
    ev_session_begin(guest->remote.session, guest->sim);
    return ev_cell_word(ev_remote_callback(guest->sim, EV_ID_MAIN, EV_IS_TASK, 0));
}

/* The host has jobs only for observers, and for a module's failure, which Node passes on itself. */
static void queue_job(EvGuest *base, EvLoop *loop, EvJob job, EvSite site)
{
    (void)base, (void)loop, (void)job, (void)site;
    abort();
}

/* V8 does not tell. The entry's own await is known to the host. */
static bool is_awaiting(EvGuest *base, EvLoop *loop)
{
    (void)base, (void)loop;
    return false;
}

static EvSite locate(EvGuest *base, EvHandle handle)
{
    const EvRemote *remote = (const EvRemote *)base;
    const EvRemoteCallback *callback = ev_word_cell(handle);
    if (callback->id == EV_ID_MAIN) {
        uint32_t first = remote->session->files.items[0]->start;
        return ev_site("main script", (EvSpan){first, first});
    }
    const EvMessage *maker = &remote->session->calls.items[callback->call];
    EvSite site = ev_remote_site(remote, (uint32_t)callback->call);
    if (maker->head.kind != EV_CALL_TIMER && maker->head.kind != EV_CALL_IMMEDIATE)
        return (EvSite){0};
    return ev_site(ev_message_text(maker).bytes, site.span);
}

static void describe(EvGuest *base, EvHandle value, EvBuffer *text)
{
    ev_append(text, ev_message_text(ev_remote_thrower((const EvRemote *)base, value)));
}

static void finish(EvGuest *base, EvLoop *loop)
{
    const EvRemote *remote = (const EvRemote *)base;
    const EvRemoteRealm *realm = ev_realm(loop);
    if (realm != NULL && realm->failure != 0)
        ev_fail_at_end(loop, ev_remote_site(remote, realm->failure - 1).span,
                       ev_message_text(&remote->session->calls.items[realm->failure - 1]));
}

/* Another world may be about to use the same files. */
static void close_guest(EvGuest *base)
{
    EvSession *session = ((EvRemote *)base)->session;
    if (!session->manner.shares_process && !session->is_unused)
        ev_node_stop(session);
    ev_notes_free(&((EvRemote *)base)->jobs.notes);
    free(base);
}

static const EvGuestType type = {
    .start = start,
    .call = call,
    .run_microtasks = run_microtasks,
    .queue_job = queue_job,
    .is_awaiting = is_awaiting,
    .locate = locate,
    .describe = describe,
    .close = close_guest,
    .finish = finish,
};

EvGuest *ev_remote_open(EvSim *sim)
{
    Guest *guest = ev_alloc(sizeof *guest);
    guest->sim = sim;
    guest->remote.session = sim->world->guest_data;
    guest->remote.guest = (EvGuest){
        &type, {.is_costly = true, .runs_alone = true, .reads_time = true, .has_asserts = true}};
    return &guest->remote.guest;
}
