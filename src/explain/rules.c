#include "explain/rules.h"

static bool is_timer(EvQueue queue)
{
    return queue == EV_QUEUE_TIMER || queue == EV_QUEUE_TIMER_WAIT;
}

static const char *micro_rule(EvQueue winner, EvQueue loser)
{
    if (winner == loser)
        return winner == EV_QUEUE_TICK ? "The nextTick queue is first in, first out."
                                       : "The microtask queue is first in, first out: promise "
                                         "callbacks, awaits and queueMicrotask share it.";
    if (loser == EV_QUEUE_MICROTASK)
        return "After each callback, Node empties the nextTick queue before it turns to promise "
               "callbacks and other microtasks.";
    if (loser == EV_QUEUE_TICK)
        return "Once the microtask queue is draining, as it is while an ES module runs, it empties "
               "before Node returns to the nextTick queue.";
    if (loser == EV_QUEUE_LISTENER)
        return "After each listener of a user's event the stack is empty, so microtasks run before "
               "the next listener.";
    return winner == EV_QUEUE_TICK
               ? "The nextTick queue drains before the loop takes its next callback."
               : "The microtask queue drains before the next task.";
}

static const char *timer_rule(EvHost host, EvContender winner, EvContender loser)
{
    if (winner.due_us < loser.due_us)
        return "Timers run in the order of their deadlines.";
    if (!ev_host_is_node(host))
        return winner.due_us == loser.due_us
                   ? "Timers with the same deadline run in the order set."
                   : "A browser may take a zero-delay timer and another due timer in either order.";
    return winner.due_us == loser.due_us
               ? "Timers with the same delay run in the order set; among Node's lists for "
                 "different delays, a tie goes to the older list."
               : "Node keeps a list of timers for each delay, and runs all that is due in one list "
                 "before it looks at the next.";
}

static const char *not_ready_rule(EvQueue loser)
{
    switch (loser) {
    case EV_QUEUE_TIMER_WAIT:
        return "A timer never runs before its deadline, and the other's had not come.";
    case EV_QUEUE_REQUEST:
        return "A response is handled only once it has arrived, and the other's had not.";
    case EV_QUEUE_USER:
        return "The user's event had not happened yet.";
    case EV_QUEUE_VSYNC:
        return "Frame callbacks wait for the next frame, which was not due yet.";
    default:
        return "A worker takes time to start.";
    }
}

static const char *node_rule(EvQueue winner, EvQueue loser)
{
    bool polls = winner == EV_QUEUE_REQUEST || winner == EV_QUEUE_MESSAGE;
    if (polls && (loser == EV_QUEUE_REQUEST || loser == EV_QUEUE_MESSAGE))
        return "The poll phase takes completions and messages in the order that they arrive, and "
               "empties a port while it is there.";
    if (polls && loser == EV_QUEUE_IMMEDIATE)
        return "The check phase, which runs immediates, follows the poll phase.";
    if (is_timer(winner))
        return "A timer that is due when the timers phase begins runs before the poll, check and "
               "close phases that follow.";
    if (winner == EV_QUEUE_IMMEDIATE && is_timer(loser))
        return "The check phase follows poll, so an immediate runs before the timers phase comes "
               "round again.";
    if (winner == EV_QUEUE_IMMEDIATE && loser == EV_QUEUE_CLOSE)
        return "The close phase follows the check phase, which runs immediates.";
    return "Node goes round its phases in order (timers, poll, check, close), and the other's "
           "phase had yet to come round.";
}

static const char *browser_rule(EvQueue winner, EvQueue loser)
{
    if (loser == EV_QUEUE_IDLE)
        return "Idle callbacks wait until nothing else is ready.";
    if (loser == EV_QUEUE_BACKGROUND || winner == EV_QUEUE_USER_BLOCKING)
        return "The scheduler takes work of a higher priority first.";
    if (winner == EV_QUEUE_ANIMATION)
        return "A frame runs all its callbacks and paints before any other task.";
    if (loser == EV_QUEUE_ANIMATION || loser == EV_QUEUE_RENDER)
        return "Frame callbacks wait for the next frame, and other tasks may run until the browser "
               "begins it.";
    return "The two come from different task sources, and a browser may take any source that is "
           "ready.";
}

const char *ev_rule_between(EvHost host, EvContender winner, EvContender loser, int64_t now_us)
{
    if (ev_queues[winner.queue].is_micro)
        return micro_rule(winner.queue, loser.queue);
    if (winner.queue == EV_QUEUE_LISTENER && loser.queue == EV_QUEUE_LISTENER)
        return "An event visits capturing listeners from the top down, then the others from the "
               "target up, each element's in the order added.";
    if (is_timer(winner.queue) && is_timer(loser.queue))
        return timer_rule(host, winner, loser);
    if (winner.is_from_poll && is_timer(loser.queue))
        return "An immediate that is set inside I/O beats any timer, because the check phase "
               "follows "
               "poll, and timers wait for the loop to come round again.";
    if (!ev_queues[loser.queue].is_ready && loser.due_us > now_us)
        return not_ready_rule(loser.queue);
    if (winner.queue == loser.queue && winner.queue == EV_QUEUE_USER_VISIBLE)
        return "Scheduled tasks of one priority run in the order posted, except that a "
               "continuation of scheduler.yield() goes first.";
    if (winner.queue == loser.queue && winner.queue == EV_QUEUE_CLOSE)
        return "The close phase runs its callbacks last in, first out.";
    if (winner.queue == loser.queue && ev_queues[winner.queue].is_ready &&
        winner.queue != EV_QUEUE_NETWORK)
        return "Both waited in the same queue, which is first in, first out.";
    return !ev_host_is_node(host) ? browser_rule(winner.queue, loser.queue)
                                  : node_rule(winner.queue, loser.queue);
}
