/* calls.c: passes what the code asked for on to the host. wire.h says what each call holds. */
#include <math.h>

#include "guest/remote/guest.h"
#include "sim/clock.h"

enum {
    READINGS_PER_STEP = 10,
    VALUE_SHIFT = 3 /* With the low bit set, a thrown value is no cell. */
};

typedef struct {
    EvRemote *remote;
    EvSim *sim;
    EvLoop *loop;
    EvRemoteRealm *realm;
    uint32_t number;
    EvWireHeader head;
    EvStr text;
    EvSite site;
} Call;

EvRemoteCallback *ev_remote_callback(EvSim *sim, uint32_t id, EvRemoteRole role, uint32_t call)
{
    EvRemoteCallback *callback = ev_heap_new(
        &sim->heap, EV_SHAPE(EvRemoteCallback, EV_CELL_GUEST, offsetof(EvRemoteCallback, began),
                             offsetof(EvRemoteCallback, window), offsetof(EvRemoteCallback, call)));
    callback->id = id;
    callback->role = role;
    callback->call = call;
    return callback;
}

/* A wrapped call that was told in detail is named with its arguments, and an event as described. */
EvSite ev_remote_site(const EvRemote *remote, uint32_t call)
{
    const EvMessage *message = &remote->session->calls.items[call];
    EvSite site = remote->session->sites.items[message->head.place];
    EvCallKind kind = message->head.kind;
    if (message->text != NULL && message->text[0] != '\0' &&
        (kind == EV_CALL_OPERATION || kind == EV_CALL_FAULT || kind == EV_CALL_ARRIVE))
        site.name = message->text;
    return site;
}

EvThrown ev_remote_thrown(const EvRemote *remote, uint32_t call)
{
    return (EvThrown){(EvHandle)call << VALUE_SHIFT | 1, ev_remote_site(remote, call).span};
}

const EvMessage *ev_remote_thrower(const EvRemote *remote, EvHandle value)
{
    return &remote->session->calls.items[value >> VALUE_SHIFT];
}

static EvHandle callback_for(const Call *call, uint32_t id, EvRemoteRole role)
{
    return ev_cell_word(ev_remote_callback(call->sim, id, role, call->number));
}

static void keep(const Call *call, uint32_t id, void *thing)
{
    call->realm->things = ev_row_reserve(&call->sim->heap, call->realm->things, id + 1);
    call->realm->things->items[id] = ev_cell_word(thing);
}

static void *thing(const Call *call, uint32_t id)
{
    return ev_word_cell(call->realm->things->items[id]);
}

static void answer(const Call *call, double number, EvStr text)
{
    ev_remote_order(call->remote, call->loop,
                    (EvMessage){{.kind = EV_ORDER_ANSWER, .size = (uint32_t)text.size, .a = number},
                                text.bytes});
}

static void start_operation(const Call *call)
{
    EvRemoteCallback *effect =
        ev_remote_callback(call->sim, call->head.id, EV_IS_EFFECT, call->number);
    effect->window =
        (EvWindow){(int64_t)call->head.a, isinf(call->head.b) ? EV_FOREVER : (int64_t)call->head.b};
    if (effect->window.least > 0 || effect->window.most != EV_FOREVER)
        effect->began = call->sim->clock->now;
    EvSite site = call->site;
    site.origin = EV_FROM_EFFECT;
    ev_request_at_once(call->loop, ev_cell_word(effect), (EvWindow){0, effect->window.most}, site);
}

/* What follows the first NUL of the text. Empty if there is none. */
static EvStr second_text(const Call *call)
{
    size_t first = strnlen(call->text.bytes, call->text.size);
    size_t skipped = first + (first < call->text.size);
    return (EvStr){call->text.bytes + skipped, call->text.size - skipped};
}

static void start_arrival(const Call *call)
{
    const char *lane_name = second_text(call).bytes;
    EvArrival arrival = {(EvArrivalKind)call->head.a, (uint32_t)call->head.b, lane_name};
    keep(call, call->head.id,
         ev_arrive(call->loop, callback_for(call, call->head.id, EV_IS_TASK), arrival, call->site));
}

static void cancel(const Call *call)
{
    EvTask *task = thing(call, call->head.id);
    if (ev_task_kind(task) == EV_TASK_TIMER)
        ev_clear_timer(call->loop, task, call->site.span);
    else if (ev_task_kind(task) == EV_TASK_IMMEDIATE)
        ev_clear_immediate(call->loop, task, call->site.span);
    else
        ev_cancel_arrival(call->loop, task, call->site.span);
}

static void open_channel(const Call *call)
{
    EvPort *first = ev_channel_new(call->loop, call->site);
    EvPort *ports[] = {first, ev_port_peer(first)};
    uint32_t ids[] = {call->head.id, (uint32_t)call->head.a};
    for (size_t i = 0; i < EV_COUNT(ports); i++) {
        keep(call, ids[i], ports[i]);
        ev_listen(call->loop, ev_port_target(ports[i]), ev_str("close"),
                  callback_for(call, ids[i], EV_IS_TASK), EV_BARE, call->site);
    }
}

static void send(const Call *call)
{
    EvTask *message = ev_port_send(call->loop, thing(call, (uint32_t)call->head.a), EV_TASK_MESSAGE,
                                   0, call->site);
    if (message != NULL)
        ev_task_set_callback(message, callback_for(call, call->head.id, EV_IS_TASK));
}

/* The host acts on whether anyone listens, so it has one listener just while `process` has any. */
static void listen(const Call *call)
{
    static const char *const events[] = {[EV_ID_UNCAUGHT] = "uncaughtException",
                                         [EV_ID_BEFORE_EXIT] = "beforeExit",
                                         [EV_ID_EXIT] = "exit"};
    uint32_t id = call->head.id;
    EvTarget *process = ev_global(call->loop);
    if (call->head.a == 0)
        ev_unlisten(process, thing(call, id));
    else
        keep(call, id,
             ev_listen(call->loop, process, ev_str(events[id]),
                       callback_for(call, id, EV_IS_LISTENER), EV_BARE,
                       ev_site("process.on", call->site.span)));
}

static double read_clock(const Call *call)
{
    EvSpan span = call->site.span;
    double ms =
        call->head.a != 0 ? (double)ev_date_now(call->loop, span) : ev_fine_now(call->loop, span);
    ev_sim_count(call->sim, ev_readings(call->loop) % READINGS_PER_STEP == 0, &span);
    return ms;
}

static void mark(const Call *call)
{
    EvTime time = ev_clock_mark(call->sim);
    EvRemoteMark *older = call->realm->marks;
    if (older != NULL && older->time.bits == time.bits)
        return;
    EvRemoteMark *new = call->realm->marks = ev_heap_new(
        &call->sim->heap, EV_SHAPE(EvRemoteMark, EV_CELL_GUEST, offsetof(EvRemoteMark, time),
                                   offsetof(EvRemoteMark, number), sizeof(EvRemoteMark)));
    *new = (EvRemoteMark){new->cell, older, time, (uint64_t)call->head.a};
}

static double read_mark(const Call *call)
{
    EvRemoteMark *found = call->realm->marks;
    while (found != NULL && (double)found->number > call->head.a)
        found = found->older;
    if (found == NULL)
        return (double)ev_now(call->loop, call->site.span);
    ev_sim_take(call->sim, EV_TOOK_TIME, call->site.span);
    return (double)ev_clock_pin_mark(call->sim, &found->time, call->site.span);
}

static EvTouch touch_of(const Call *call)
{
    return (EvTouch){{ev_str(call->text.bytes), second_text(call)}, (unsigned)call->head.b};
}

static void start_trip(const Call *call)
{
    EvHandle callback = callback_for(call, call->head.id, EV_IS_TASK);
    EvTouch touch = touch_of(call);
    if (call->head.a == 0)
        ev_pool_trip(call->loop, callback, &touch, call->site);
    else
        ev_request_at_once(call->loop, callback, call->head.a == 1 ? (EvWindow){0, 0} : EV_ANYTIME,
                           call->site);
}

static bool do_work(void *context, EvHandle handle)
{
    const Call *call = context;
    const EvRemoteCallback *trip = ev_word_cell(handle);
    ev_remote_order(call->remote, call->loop,
                    (EvMessage){.head = {.kind = EV_ORDER_WORK, .id = trip->id}});
    uint32_t end = ev_remote_serve_to_end(call->remote, call->loop);
    return call->remote->session->calls.items[end].head.a != 0;
}

static void serve_question(const Call *call)
{
    EvLoop *loop = call->loop;
    EvStr text = {0};
    double number = 0;
    if (call->head.kind == EV_CALL_NOW) {
        number = read_clock(call);
    } else if (call->head.kind == EV_CALL_START) {
        number = (double)ev_date_start(loop, call->site.span);
    } else if (call->head.kind == EV_CALL_MARKED) {
        number = read_mark(call);
    } else if (call->head.kind == EV_CALL_RANDOM) {
        call->sim->guest->traits.seeds_bytes |= call->head.b != 0;
        number = ev_random(loop, call->head.a, call->site.span);
    } else if (call->head.kind == EV_CALL_CHOOSE) {
        number = (double)ev_choose_value(loop, (size_t)call->head.a, call->site.span);
    } else if (call->head.kind == EV_CALL_FAULT) {
        number = ev_fault(loop, EV_REPLY_LOST, call->site, NULL);
    } else if (call->head.kind == EV_CALL_EFFECT) {
        EvTouch touch = touch_of(call);
        ev_pool_give_way(loop, &touch, call->site, do_work, &(Call[]){*call});
    } else if (call->head.kind == EV_CALL_MISSED) {
        number = (double)ev_pool_missed_changes(loop, (size_t)call->head.a, call->site);
    } else if (call->head.kind == EV_CALL_ROUTED) {
        number = ev_find_route(call->sim->world, call->text) != NULL;
    } else if (call->head.kind == EV_CALL_REPLY) {
        EvReply reply = ev_reply(call->sim->world, (uint32_t)call->head.a);
        number = reply.status;
        text = reply.body;
    } else if (call->head.kind == EV_CALL_REPORT) {
        ev_report_uncaught(loop, ev_remote_thrown(call->remote, call->number));
    } else {
        ev_trace_ending(call->sim, call->site.span, EV_FROM_EXIT_CALL);
        ev_exit(loop, (int)call->head.a);
    }
    answer(call, number, text);
}

static void serve(const Call *call)
{
    EvLoop *loop = call->loop;
    uint32_t id = call->head.id;
    double a = call->head.a, b = call->head.b;
    switch (call->head.kind) {
    case EV_CALL_TIMER:
        if (call->remote->session->manner.may_be_slow)
            ev_sim_take(call->sim, EV_TOOK_TIME, call->site.span);
        keep(call, id,
             ev_set_timer(loop, callback_for(call, id, EV_IS_TASK), a, b != 0, call->site));
        break;
    case EV_CALL_IMMEDIATE:
        keep(call, id, ev_set_immediate(loop, callback_for(call, id, EV_IS_TASK), call->site));
        break;
    case EV_CALL_TRIP:
        start_trip(call);
        break;
    case EV_CALL_FETCH:
        ev_fetch(loop, callback_for(call, id, EV_IS_TASK), call->text, call->site);
        break;
    case EV_CALL_OPERATION:
        start_operation(call);
        break;
    case EV_CALL_ARRIVE:
        start_arrival(call);
        break;
    case EV_CALL_HANDLE:
        keep(call, id, ev_open_handle(loop, call->site));
        break;
    case EV_CALL_DEFER:
        if (a != 0)
            ev_on_close(loop, callback_for(call, id, EV_IS_TASK), call->site);
        else
            ev_defer(loop, callback_for(call, id, EV_IS_TASK), call->site);
        break;
    case EV_CALL_CANCEL:
        cancel(call);
        break;
    case EV_CALL_REFRESH:
        ev_refresh_timer(loop, thing(call, id), call->site.span);
        break;
    case EV_CALL_REFERENCE:
        ev_set_referenced(loop, thing(call, id), a != 0);
        break;
    case EV_CALL_CHANNEL:
        open_channel(call);
        break;
    case EV_CALL_SET_PORT:
        ev_port_set(thing(call, id), a != 0, b != 0);
        break;
    case EV_CALL_SEND:
        send(call);
        break;
    case EV_CALL_CLOSE:
        ev_port_close(loop, thing(call, id), call->site);
        break;
    case EV_CALL_LISTEN:
        listen(call);
        break;
    case EV_CALL_LOG:
        if (call->remote->session->manner.tells_all || call->text.size > 0)
            ev_log(loop, call->text, call->site.span);
        break;
    case EV_CALL_FAIL:
        if (a != 0)
            call->realm->failure = 0;
        else if (call->realm->failure == 0)
            call->realm->failure = call->number + 1;
        break;
    case EV_CALL_MARK:
        mark(call);
        break;
    case EV_CALL_WORK:
        ev_clock_work(call->sim, (int64_t)(a * 1000), call->site.span);
        break;
    case EV_CALL_EXIT_CODE:
        ev_set_exit_code(loop, (int)a);
        break;
    case EV_CALL_AWAITS:
        ev_set_module_waits(loop, a != 0);
        break;
    case EV_CALL_REAL:
        ev_sim_take(call->sim, EV_TOOK_REAL_VALUE, call->site.span);
        break;
    case EV_CALL_REFUSE:
        ev_sim_refuse(call->sim, call->site.span, "%.*s", EV_STR_ARG(call->text));
    case EV_CALL_STARVE:
        ev_sim_halt(call->sim, EV_END_STARVED, call->remote->jobs.latest, "%s", "");
    default:
        serve_question(call);
    }
}

void ev_remote_serve(EvRemote *remote, EvSim *sim, uint32_t number)
{
    const EvMessage *message = &remote->session->calls.items[number];
    Call call = {.remote = remote,
                 .sim = sim,
                 .loop = sim->loop,
                 .realm = ev_realm(sim->loop),
                 .number = number,
                 .head = message->head,
                 .text = ev_message_text(message),
                 .site = ev_remote_site(remote, number)};
    if (call.head.kind != EV_CALL_NOW)
        ev_sim_count(sim, 1, &call.site.span);
    serve(&call);
}
