/* Why Node ran one of its loop's callbacks while another waited. */
#include "host/node_loop.h"
#include "host/rivals.h"

static EvRule between_timers(EvSim *sim, const EvTask *winner, const EvTask *rival)
{
    if (winner->amount == rival->amount)
        return EV_RULE_SAME_DELAY;
    if (ev_earlier(sim, winner->due, rival->due))
        return EV_RULE_DEADLINE_ORDER;
    return ev_earlier(sim, rival->due, winner->due) ? EV_RULE_WHOLE_LIST : EV_RULE_OLDER_LIST;
}

/* Whether the rival's phase came and went without it, while both were waiting. */
static bool was_passed_over(uint64_t phase, const EvTask *winner, const EvTask *rival)
{
    return phase > winner->id && phase > rival->id;
}

static bool is_polled(const EvTask *task)
{
    return task->queue == EV_QUEUE_REQUEST || task->queue == EV_QUEUE_MESSAGE;
}

static EvRule over_timer(const EvReferee *referee, EvLoop *loop, const EvTask *winner)
{
    const EvTask *rival = referee->task;
    if (winner->kind == EV_TASK_TIMER)
        return between_timers(loop->sim, winner, rival);
    if (was_passed_over(referee->timers_phase, winner, rival))
        return EV_RULE_NOT_DUE;
    if (winner->kind != EV_TASK_IMMEDIATE)
        return winner->queue == EV_QUEUE_REQUEST &&
                       ev_earlier(loop->sim, loop->clock->now, rival->due)
                   ? EV_RULE_NOT_DUE
                   : EV_RULE_PHASE_ORDER;
    return winner->id > referee->poll_phase ? EV_RULE_IMMEDIATE_AFTER_IO
                                            : EV_RULE_CHECK_BEFORE_TIMERS;
}

static EvRule over_request(const EvReferee *referee, EvLoop *loop, const EvTask *winner)
{
    const EvTask *rival = referee->task;
    EvSim *sim = loop->sim;
    if (rival->kind == EV_TASK_DEFERRED)
        return winner->kind == EV_TASK_DEFERRED ? EV_RULE_SOURCE_ORDER : EV_RULE_PHASE_ORDER;
    if (winner->id == referee->ahead || ev_is_never(rival->due))
        return EV_RULE_LANE_ORDER;
    bool has_arrived = ev_no_later(sim, rival->due, loop->clock->now);
    if (winner->kind == EV_TASK_DEFERRED && has_arrived)
        return EV_RULE_PHASE_ORDER;
    if (winner->queue == EV_QUEUE_REQUEST && ev_was_offered(sim, winner) &&
        ev_was_offered(sim, rival))
        return EV_RULE_ARRIVAL_TIE;
    if (winner->queue == EV_QUEUE_REQUEST)
        return has_arrived ? EV_RULE_ARRIVAL_ORDER : EV_RULE_NOT_ARRIVED;
    if (winner->kind == EV_TASK_TIMER)
        return has_arrived ? EV_RULE_TIMERS_PHASE_FIRST : EV_RULE_NOT_ARRIVED;
    return was_passed_over(referee->poll_phase, winner, rival) ? EV_RULE_NOT_ARRIVED
                                                               : EV_RULE_PHASE_ORDER;
}

static EvRule over_message(const EvTask *winner, const EvTask *rival)
{
    if (winner->queue == EV_QUEUE_REQUEST)
        return EV_RULE_REQUESTS_BEFORE_PORTS;
    if (winner->queue == EV_QUEUE_MESSAGE)
        return winner->link == rival->link ? EV_RULE_MESSAGE_ORDER : EV_RULE_PORTS_IN_TURN;
    return EV_RULE_PHASE_ORDER;
}

EvRule ev_node_rule_over(const EvReferee *referee, EvLoop *loop, const EvTask *winner)
{
    const EvTask *rival = referee->task;
    if (rival->kind == EV_TASK_TIMER)
        return over_timer(referee, loop, winner);
    if (rival->queue == EV_QUEUE_REQUEST)
        return over_request(referee, loop, winner);
    if (winner->kind == EV_TASK_TIMER)
        return EV_RULE_TIMERS_PHASE_FIRST;
    if (rival->queue == EV_QUEUE_MESSAGE)
        return over_message(winner, rival);
    if (rival->kind == EV_TASK_IMMEDIATE && winner->kind == EV_TASK_IMMEDIATE)
        return EV_RULE_IMMEDIATE_ORDER;
    if (rival->kind == EV_TASK_IMMEDIATE)
        return is_polled(winner) ? EV_RULE_POLL_BEFORE_CHECK : EV_RULE_PHASE_ORDER;
    if (winner->kind == EV_TASK_IMMEDIATE)
        return EV_RULE_CHECK_BEFORE_CLOSE;
    /* A handle that is closed during the close phase is left for the next. */
    return winner->kind == EV_TASK_CLOSE && winner->id > rival->id ? EV_RULE_CLOSE_ORDER
                                                                   : EV_RULE_PHASE_ORDER;
}
