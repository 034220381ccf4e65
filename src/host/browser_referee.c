/* Why a browser ran one callback while another waited. browser_pick.c has just made its pick, and
 * the order was free only if that offered the rival, or a task that the rival stands behind. */
#include "host/browser_loop.h"
#include "host/rivals.h"

static bool is_in_this_frame(const EvLoop *loop, const EvTask *request)
{
    const EvTask *first = ev_browser(loop)->animating, *other = first;
    while (other != NULL && other != request)
        other = ev_fifo_next(first, other);
    return other != NULL;
}

EvRule ev_browser_microtask_rule(const EvLoop *loop, const EvTask *rival)
{
    if (rival == NULL)
        return loop->event != NULL ? EV_RULE_MICROTASKS_AFTER_LISTENER : EV_RULE_NONE;
    if (rival->kind != EV_TASK_ANIMATION)
        return EV_RULE_MICROTASKS_BEFORE_TASK;
    return is_in_this_frame(loop, rival) ? EV_RULE_MICROTASKS_AFTER_ANIMATION
                                         : EV_RULE_MICROTASKS_BEFORE_FRAME;
}

EvRule ev_browser_animation_rule(const EvLoop *loop, const EvTask *rival)
{
    if (rival == NULL)
        return EV_RULE_NONE;
    if (rival->kind != EV_TASK_ANIMATION)
        return EV_RULE_WHOLE_FRAME;
    return is_in_this_frame(loop, rival) ? EV_RULE_ANIMATION_ORDER : EV_RULE_NEXT_FRAME;
}

/* NULL unless it is a message that waits on a port. */
static const EvPort *port_of(const EvTask *task)
{
    return task->queue == EV_QUEUE_MESSAGE ? task->link : NULL;
}

/* The task that must go before any other of the rival's source can. */
static const EvTask *head_of(const EvLoop *loop, const EvTask *rival)
{
    EvTask *const *ready = ev_browser(loop)->ready;
    if (port_of(rival) != NULL)
        return port_of(rival)->messages;
    if (rival->source == EV_SOURCE_RESPONSES)
        return rival;
    size_t source = rival->kind == EV_TASK_POSTED ? EV_SOURCE_BLOCKING_YIELDS : rival->source;
    while (ready[source] == NULL)
        source++;
    return ready[source];
}

static bool could_have_gone(const EvLoop *loop, const EvTask *rival)
{
    const EvTask *head = head_of(loop, rival), *barrier = NULL;
    if (head != NULL && head->kind == EV_TASK_TIMER && head->source == EV_SOURCE_TIMERS)
        barrier = head->link;
    if (barrier != NULL && barrier->next != NULL)
        head = ev_browser(loop)->ready[EV_SOURCE_ZERO_TIMERS];
    return head != NULL && ev_was_offered(loop->sim, head);
}

static EvRule not_ready_rule(const EvTask *rival)
{
    switch (rival->queue) {
    case EV_QUEUE_TIMER_WAIT:
        return EV_RULE_NOT_DUE;
    case EV_QUEUE_REQUEST:
        return EV_RULE_NOT_ARRIVED;
    case EV_QUEUE_USER:
        return EV_RULE_NOT_HAPPENED;
    case EV_QUEUE_VSYNC:
        return EV_RULE_FRAME_NOT_DUE;
    default:
        return EV_RULE_NONE;
    }
}

static EvRule between_timers(const EvTask *winner, const EvTask *rival)
{
    if (winner->id < rival->id && winner->amount <= rival->amount)
        return EV_RULE_OLDER_TIMER;
    bool is_free = rival->queue == EV_QUEUE_TIMER && winner->source != rival->source;
    return is_free ? EV_RULE_NONE : EV_RULE_DEADLINE_ORDER;
}

/* A posted task keeps its priority in `nesting`. */
static EvRule between_posted(const EvTask *winner, const EvTask *rival)
{
    if (winner->nesting != rival->nesting)
        return EV_RULE_PRIORITY;
    return winner->source != rival->source ? EV_RULE_YIELD_FIRST : EV_RULE_POSTED_ORDER;
}

/* The order that two tasks of one kind have among themselves, if they have one. */
static EvRule rule_of_kind(const EvTask *winner, const EvTask *rival)
{
    if (winner->queue == EV_QUEUE_MESSAGE && rival->queue == EV_QUEUE_MESSAGE)
        return winner->link == rival->link ? EV_RULE_MESSAGE_ORDER : EV_RULE_NONE;
    if (winner->queue == EV_QUEUE_REJECTION && rival->queue == EV_QUEUE_REJECTION)
        return EV_RULE_SOURCE_ORDER;
    if (winner->kind != rival->kind)
        return EV_RULE_NONE;
    switch (winner->kind) {
    case EV_TASK_TIMER:
        return between_timers(winner, rival);
    case EV_TASK_INPUT:
        return EV_RULE_INPUT_ORDER;
    case EV_TASK_POSTED:
        return rival->queue != EV_QUEUE_TIMER_WAIT ? between_posted(winner, rival) : EV_RULE_NONE;
    case EV_TASK_IDLE:
        return winner->source == (rival->is_open ? EV_SOURCE_IDLE_PERIOD : rival->source)
                   ? EV_RULE_SOURCE_ORDER
                   : EV_RULE_NONE;
    default:
        return EV_RULE_NONE;
    }
}

static EvRule free_rule(const EvTask *winner, const EvTask *rival)
{
    if (winner->kind == EV_TASK_FRAME || rival->kind == EV_TASK_FRAME)
        return EV_RULE_ANY_FRAME;
    if (winner->kind == rival->kind && winner->kind == EV_TASK_TIMER)
        return EV_RULE_ANY_TIMER;
    if (winner->kind == rival->kind && winner->kind == EV_TASK_REQUEST)
        return EV_RULE_ANY_RESPONSE;
    return EV_RULE_ANY_SOURCE;
}

EvRule ev_browser_rule_over(EvLoop *loop, const EvTask *winner, const EvTask *rival)
{
    if (rival->kind == EV_TASK_ANIMATION && winner->kind == EV_TASK_FRAME)
        return EV_RULE_NONE;
    if (rival->kind == EV_TASK_ANIMATION)
        rival = ev_browser(loop)->frame;
    EvRule rule = rule_of_kind(winner, rival);
    if (rule == EV_RULE_NONE)
        rule = not_ready_rule(rival);
    if (rule != EV_RULE_NONE)
        return rule;
    if (rival->kind == EV_TASK_IDLE && rival->is_open)
        return EV_RULE_IDLE_WAITS;
    return could_have_gone(loop, rival) ? free_rule(winner, rival) : EV_RULE_OVERDUE;
}
