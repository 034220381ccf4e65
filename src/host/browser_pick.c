/* What a browser may do next, and what Chromium usually does.
 *
 * Any source with a task ready may go next, with one bound on unfairness: once a task has waited
 * 100 ms it is *overdue*, and only other overdue tasks, frames and user input may pass it. The
 * scheduler's urgent ranks may too, unless it is a frame or input. Background and idle work never
 * holds anything up.
 *
 * A response that is decided late (clock.h) may be picked once its window opens, and starts to
 * wait when the window closes. To pass an overdue task it counts as waiting since it opened. Of
 * the open responses that have no time left to keep, a step that neither takes nor changes them may
 * ask only whether there are any: search/recall.h relies on that. */
#include "host/browser_loop.h"

enum {
    PATIENCE = 100,
    LONGEST_WITHOUT_FRAME = 100
};

/* The usual order. Within NORMAL, tasks go in the order that they joined. */
typedef enum {
    INPUT,
    URGENT_FRAME,
    URGENT,
    NORMAL,
    BACKGROUND,
    IDLE,
    IDLE_BETWEEN_FRAMES,
    SLEEP,
    IDLE_BEFORE_FRAME,
    NOTHING
} Rank;

typedef struct {
    EvLoop *loop;
    const EvTask *overdue; /* One of the tasks that hold others up, if there is any. */
    bool has_ready, keeps_user_waiting;
    struct {
        Rank rank;
        int64_t ms;
        uint64_t ticket;
    } best;
    EvOption usual;
    size_t usual_index;
} Picker;

/* ---- Becoming ready ---- */

static bool is_waiting(const EvTask *task)
{
    return task->is_overdue || !ev_is_never(task->since);
}

static void start_waiting(EvTask *fifo, EvTime now)
{
    for (EvTask *task = fifo->previous; !is_waiting(task); task = task->previous)
        task->since = now;
}

static bool is_any_waiting(const EvLoop *loop)
{
    for (size_t source = 0; source < EV_SOURCE_COUNT; source++) {
        const EvTask *first = ev_browser(loop)->ready[source];
        if (first != NULL && is_waiting(first))
            return true;
    }
    for (const EvPort *port = loop->ports; port != NULL; port = port->next) {
        if (port->messages != NULL && is_waiting(port->messages))
            return true;
    }
    return false;
}

/* The `due` of an open response is the first turn that it could have joined, or never if that
 * makes no difference, since it is at least as long ago as any task began to wait. */
static void open_windows(EvLoop *loop, EvTime now)
{
    const EvAgenda *requests = ev_browser(loop)->requests;
    bool matters = is_any_waiting(loop);
    for (size_t i = 0; i < ev_agenda_size(requests); i++) {
        EvTask *task = requests->slots[i].item;
        if (!task->is_open && ev_no_later(loop->sim, task->due, now)) {
            task->is_open = true;
            task->due = now;
        }
        if (task->is_open && !ev_is_never(task->due) &&
            (!matters || ev_most_between(loop->sim, task->due, now) <= -PATIENCE))
            task->due = EV_NEVER;
    }
}

/* What comes from outside joins the usual order when it comes, even in the middle of a task. */
static void admit_from_outside(EvLoop *loop, EvTask *task, EvSource source, EvQueue queue,
                               uint64_t ticket)
{
    ev_browser_enqueue(loop, task, source, queue);
    task->joined_ms = ev_likely_ms(task->due);
    task->ticket = ticket;
}

void ev_browser_admit(EvLoop *loop)
{
    EvSim *sim = loop->sim;
    EvBrowserLoop *browser = ev_browser(loop);
    EvTime now = loop->clock->now;
    if (sim->decides_late)
        open_windows(loop, now);
    for (EvTask *task; ev_agenda_size(browser->requests) > 0 &&
                       (task = ev_arrivals_any_by(sim, browser->requests, now)) != NULL;) {
        uint64_t ticket = task->ticket;
        ev_agenda_remove(sim, &browser->requests, task);
        admit_from_outside(loop, task, EV_SOURCE_RESPONSES, EV_QUEUE_NETWORK, ticket);
        if (!sim->decides_late)
            task->due = EV_NEVER;
    }
    while (browser->inputs != NULL && ev_no_later(sim, browser->inputs->due, now))
        ev_browser_enqueue(loop, ev_fifo_shift(&browser->inputs), EV_SOURCE_INPUT, EV_QUEUE_INPUT);
    EvTask *frame = browser->frame;
    if (frame != NULL && frame->queue == EV_QUEUE_VSYNC && ev_no_later(sim, frame->due, now))
        admit_from_outside(loop, frame, EV_SOURCE_FRAME, EV_QUEUE_RENDER, frame->ticket);
    for (const EvSlot *first; (first = ev_agenda_first(browser->timers)) != NULL &&
                              ev_no_later(sim, first->time, now);) {
        EvTask *task = first->item;
        ev_agenda_remove(sim, &browser->timers, task);
        if (!task->repeats)
            task->due = EV_NEVER;
        if (task->kind == EV_TASK_TIMER)
            ev_browser_enqueue(loop, task, EV_SOURCE_TIMERS, EV_QUEUE_TIMER);
        else
            ev_browser_delay_over(loop, task);
    }

#pragma GCC unroll 16
    for (size_t source = 0; source < EV_SOURCE_COUNT; source++) {
        if (browser->ready[source] != NULL)
            start_waiting(browser->ready[source], now);
    }
    for (EvPort *port = loop->ports; port != NULL; port = port->next) {
        ev_port_admit(loop, port);
        if (port->is_started && port->messages != NULL)
            start_waiting(port->messages, now);
    }
    ev_page_forget_last_frame(loop);
}

EvTime ev_browser_first_chance(EvLoop *loop)
{
    const EvAgenda *requests = ev_browser(loop)->requests;
    size_t count = loop->sim->decides_late ? ev_agenda_size(requests) : 0;
    for (size_t i = 0; i < count; i++) {
        if (((const EvTask *)requests->slots[i].item)->is_open)
            return ev_after(loop->clock->now, 1);
    }
    EvTime chance = EV_NEVER;
    for (size_t i = 0; i < count; i++)
        chance = ev_soonest(loop->sim, chance, ((const EvTask *)requests->slots[i].item)->due);
    return chance;
}

/* ---- Who may go ---- */

static bool has_waited_long(const EvLoop *loop, EvTime since)
{
    return ev_no_later(loop->sim, ev_after(since, PATIENCE), loop->clock->now);
}

static bool is_overdue(EvLoop *loop, EvTask *task)
{
    if (!task->is_overdue && has_waited_long(loop, task->since)) {
        ev_clock_note_wait(loop->sim, task->id, task->since);
        task->is_overdue = true;
        task->since = EV_NEVER;
    }
    return task->is_overdue;
}

static void find_overdue(Picker *picker)
{
    EvLoop *loop = picker->loop;
    EvTask *const *ready = ev_browser(loop)->ready;
#pragma GCC unroll 16
    for (size_t source = 0; source < EV_SOURCE_COUNT; source++) {
        EvTask *first = ready[source];
        if (first == NULL)
            continue;
        picker->has_ready = true;
        if (is_overdue(loop, first) && source != EV_SOURCE_IDLE_PERIOD &&
            source < EV_SOURCE_BACKGROUND_YIELDS)
            picker->overdue = first;
        if (first->is_overdue && (source == EV_SOURCE_FRAME || source == EV_SOURCE_INPUT))
            picker->keeps_user_waiting = true;
    }
    for (const EvPort *port = loop->ports; port != NULL; port = port->next) {
        if (!port->is_started || port->messages == NULL)
            continue;
        picker->has_ready = true;
        if (is_overdue(loop, port->messages))
            picker->overdue = port->messages;
    }
}

static void offer_option(Picker *picker, EvOption option, Rank rank, int64_t ms, uint64_t ticket)
{
    EvSim *sim = picker->loop->sim;
    if (rank != picker->best.rank ? rank < picker->best.rank
        : ms != picker->best.ms   ? ms < picker->best.ms
                                  : ticket < picker->best.ticket) {
        picker->best.rank = rank;
        picker->best.ms = ms;
        picker->best.ticket = ticket;
        picker->usual = option;
        picker->usual_index = sim->options.count;
    }
    if (sim->chooser != NULL)
        EV_PUSH(sim->options, option);
}

static void offer(Picker *picker, EvTask *task, Rank rank)
{
    if (task != NULL)
        offer_option(picker, ev_task_option(task), rank, task->joined_ms, task->ticket);
}

static bool may_go(const Picker *picker, const EvTask *task)
{
    return task != NULL && (picker->overdue == NULL || task->is_overdue);
}

static inline void offer_if_fair(Picker *picker, EvTask *task, Rank rank)
{
    if (may_go(picker, task))
        offer(picker, task, rank);
}

static bool may_pass_early(const Picker *picker, const EvTask *response)
{
    return picker->loop->sim->decides_late &&
           (ev_is_never(response->due) || has_waited_long(picker->loop, response->due));
}

static void offer_responses(Picker *picker)
{
    EvLoop *loop = picker->loop;
    const EvBrowserLoop *browser = ev_browser(loop);
    EvTask *first = browser->ready[EV_SOURCE_RESPONSES];
    /* With nobody to choose, only the oldest has a chance. */
    for (EvTask *task = first; task != NULL;
         task = loop->sim->chooser != NULL ? ev_fifo_next(first, task) : NULL) {
        if (picker->overdue == NULL || is_overdue(loop, task) || may_pass_early(picker, task))
            offer(picker, task, NORMAL);
    }
    for (size_t i = 0; loop->sim->decides_late && i < ev_agenda_size(browser->requests); i++) {
        EvTask *task = browser->requests->slots[i].item;
        if (task->is_open && (picker->overdue == NULL || may_pass_early(picker, task)))
            offer_option(picker, ev_task_option(task), NORMAL, INT64_MAX, task->id);
    }
}

static void offer_scheduler(Picker *picker)
{
    EvTask *const *ready = ev_browser(picker->loop)->ready;
    size_t source = EV_SOURCE_BLOCKING_YIELDS;
    while (source < EV_SOURCE_BACKGROUND && ready[source] == NULL)
        source++;
    if (source < EV_SOURCE_VISIBLE && picker->keeps_user_waiting)
        offer_if_fair(picker, ready[source], URGENT);
    else if (source < EV_SOURCE_VISIBLE)
        offer(picker, ready[source], URGENT);
    else
        offer_if_fair(picker, ready[source], source == EV_SOURCE_VISIBLE ? NORMAL : BACKGROUND);
}

static void offer_ports(Picker *picker)
{
    for (const EvPort *port = picker->loop->ports; port != NULL; port = port->next) {
        EvTask *message = port->messages;
        if (!port->is_started || !may_go(picker, message))
            continue;
        if (message->ticket < port->batch_ticket)
            offer_option(picker, ev_task_option(message), NORMAL, port->batch_ms,
                         port->batch_ticket);
        else
            offer(picker, message, NORMAL);
    }
}

static void offer_frame(Picker *picker)
{
    const EvBrowserLoop *browser = ev_browser(picker->loop);
    EvTask *frame = browser->frame;
    if (frame == NULL)
        return;
    bool is_late =
        ev_likely_ms(picker->loop->clock->now) - browser->frame_ended_ms >= LONGEST_WITHOUT_FRAME;
    if (frame->queue == EV_QUEUE_RENDER)
        offer(picker, frame, browser->has_input_since_frame || is_late ? URGENT_FRAME : NORMAL);
    else if (browser->has_input_since_frame)
        offer_option(picker, (EvOption){EV_OPTION_AWAIT_FRAME, frame->site, NULL}, URGENT_FRAME, 0,
                     0);
}

static void offer_rest(Picker *picker)
{
    const EvBrowserLoop *browser = ev_browser(picker->loop);
    bool may_idle = browser->idle != NULL && !browser->has_put_off_idle;
    if (may_idle)
        offer(picker, browser->idle,
              browser->frame == NULL                                   ? IDLE
              : browser->is_on_beat && !browser->has_idled_since_frame ? IDLE_BETWEEN_FRAMES
                                                                       : IDLE_BEFORE_FRAME);
    if (!may_idle || browser->frame != NULL)
        offer_option(picker, (EvOption){EV_OPTION_SLEEP, {.name = "idle wait"}, NULL}, SLEEP, 0, 0);
}

/* An idle period says that no response has arrived yet. */
static void close_windows_for_now(EvLoop *loop)
{
    const EvAgenda *requests = ev_browser(loop)->requests;
    for (size_t i = 0; loop->sim->decides_late && i < ev_agenda_size(requests); i++) {
        EvTask *task = requests->slots[i].item;
        if (task->is_open) {
            task->is_open = false;
            task->due = ev_after(loop->clock->now, 1);
            ev_clock_note_absence(loop->sim, task->id);
        }
    }
}

/* Between the frames of an animation, the former usual answer is the last option: to sleep. */
static int64_t ask(EvSim *sim, const Picker *picker)
{
    int64_t last = (int64_t)sim->options.count - 1;
    return ev_choose(sim, &(EvChoice){.kind = EV_CHOICE_TASK,
                                      .most = last,
                                      .usual = (int64_t)picker->usual_index,
                                      .was_other = picker->best.rank == IDLE_BETWEEN_FRAMES,
                                      .former = last,
                                      .options = sim->options.items});
}

EvTask *ev_browser_pick(EvLoop *loop)
{
    EvSim *sim = loop->sim;
    EvBrowserLoop *browser = ev_browser(loop);
    Picker picker = {.loop = loop, .best.rank = NOTHING};
    sim->options.count = 0;
    find_overdue(&picker);

    offer(&picker, browser->ready[EV_SOURCE_INPUT], INPUT);
    offer_frame(&picker);
    offer_if_fair(&picker, browser->ready[EV_SOURCE_ZERO_TIMERS], NORMAL);
    EvTask *timer = browser->ready[EV_SOURCE_TIMERS];
    if (timer != NULL && (timer->link == NULL || ((const EvTask *)timer->link)->next == NULL))
        offer_if_fair(&picker, timer, NORMAL);
    offer_if_fair(&picker, browser->ready[EV_SOURCE_WINDOW], NORMAL);
    offer_if_fair(&picker, browser->ready[EV_SOURCE_REJECTIONS], NORMAL);
    offer_if_fair(&picker, browser->ready[EV_SOURCE_IDLE_TIMEOUTS], NORMAL);
    offer_if_fair(&picker, browser->ready[EV_SOURCE_IDLE_PERIOD], IDLE);
    offer_responses(&picker);
    offer_scheduler(&picker);
    offer_ports(&picker);
    if (!picker.has_ready)
        offer_rest(&picker);

    EvOption picked = picker.usual;
    if (sim->chooser != NULL)
        picked = sim->options.items[ask(sim, &picker)];
    EvTask *task = picked.subject;
    browser->awaits_frame = picked.id == EV_OPTION_AWAIT_FRAME;
    browser->has_put_off_idle = picked.id == EV_OPTION_SLEEP && browser->idle != NULL;
    if (picked.id == EV_OPTION_SLEEP)
        browser->has_input_since_frame = false;
    if (task != NULL && task->kind == EV_TASK_REQUEST)
        ev_clock_note_arrival(sim, task->id,
                              picker.overdue != NULL && !task->is_overdue ? picker.overdue->id : 0);
    if (task != NULL && task == browser->idle) {
        close_windows_for_now(loop);
        ev_browser_start_idle_period(loop);
    }
    return task;
}
