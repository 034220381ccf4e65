/* rules.h: the rules by which a host puts one callback before another, each with its sentence. The
 * host names the rule (host/referee.h), and whoever explains a run only quotes it. */
#ifndef EV_SIM_RULES_H
#define EV_SIM_RULES_H

#include <stdbool.h>

enum {
    /* The host could have taken the other callback. */
    EV_RULE_IS_FREE = 1 << 0,
    /* The winner was queued first, so whatever queued it first is a reason too. */
    EV_RULE_IS_BY_AGE = 1 << 1,
    /* It hangs on a timer's delay, so a rule that changed the delay is a reason too. */
    EV_RULE_IS_BY_DELAY = 1 << 2,
    /* Of a listener: another was called before it, for the same event. */
    EV_RULE_FOLLOWS = 1 << 3
};

/* X(id, flags, sentence). In a sentence, "the other" is the callback that waited. */
/* clang-format off */
#define EV_RULES(X) \
    X(NONE, 0, "") \
    /* Delays. */ \
    X(LEAST_DELAY,    0, "On Node a delay of 0 becomes 1 ms, as does any that is less than 1 or no number.") \
    X(LONGEST_DELAY,  0, "On Node a delay of more than 2,147,483,647 ms becomes 1 ms.") \
    X(WRAPPED_DELAY,  0, "A browser keeps a delay in 32 bits, so one of more than 2,147,483,647 ms wraps round.") \
    X(CLAMPED_DELAY,  0, "A browser raises the delay of a deeply nested timer to 4 ms.") \
    /* Microtasks and ticks. */ \
    X(MICROTASK_ORDER,       EV_RULE_IS_BY_AGE, "The microtask queue is first in, first out: promise callbacks, awaits, queueMicrotask and mutation observers share it.") \
    X(NODE_MICROTASK_ORDER,  EV_RULE_IS_BY_AGE, "The microtask queue is first in, first out: promise callbacks, awaits and queueMicrotask share it.") \
    X(TICK_ORDER,            EV_RULE_IS_BY_AGE, "The nextTick queue is first in, first out.") \
    X(TICKS_FIRST,           0, "After each callback, Node empties the nextTick queue before it turns to promise callbacks and other microtasks.") \
    X(MICROTASKS_FINISH,     0, "Once the microtask queue is draining, it empties before Node returns to the nextTick queue.") \
    X(MODULE_IS_MICROTASK,   0, "An ES module runs as a microtask, so the microtask queue empties before Node turns to the nextTick queue.") \
    X(TICKS_BEFORE_TASK,     0, "The nextTick queue drains before the loop takes its next callback.") \
    X(MICROTASKS_BEFORE_TASK,  0, "The microtask queue drains before the next task.") \
    X(MICROTASKS_BEFORE_FRAME, 0, "The microtask queue drains before a frame can begin.") \
    X(MICROTASKS_AFTER_LISTENER,  0, "When the browser itself dispatches an event, such as a user's click, the stack is empty after each listener, so microtasks run before the next listener.") \
    X(MICROTASKS_AFTER_ANIMATION, 0, "Microtasks run after each frame callback, before the next one.") \
    X(MICROTASKS_AWAIT_CALLER,    0, "An event that code dispatches calls all its listeners with the caller still on the stack, and microtasks wait until the stack is empty.") \
    X(DRAIN_PUT_OFF,         0, "After a callback throws, Node puts off its ticks and microtasks until a later callback has run.") \
    /* Listeners. */ \
    X(DISPATCH_AT_ONCE,      0, "Dispatching an event from code calls its listeners at once, with the caller still on the stack.") \
    X(ERROR_AT_ONCE,         0, "An uncaught error is reported at once, before anything that is queued.") \
    X(REJECTION_AFTER_DRAIN, 0, "Node reports an unhandled rejection once the ticks and microtasks have run, and before the loop takes its next callback.") \
    X(EXIT_COMES_LAST,       0, "Node emits beforeExit and exit only when the loop has nothing left to do, or the process is ending.") \
    X(LISTENER_ORDER, EV_RULE_FOLLOWS, "The listeners of one target are called in the order that they were added.") \
    X(EVENT_PATH,     EV_RULE_FOLLOWS, "An event visits capturing listeners from the top down, then the others from the target up.") \
    X(OBSERVER_ORDER, EV_RULE_FOLLOWS, "One microtask calls all the mutation observers, in the order that they were made.") \
    /* The other was not ready. */ \
    X(NOT_DUE,        EV_RULE_IS_BY_DELAY, "A timer never runs before its deadline, and the other's had not come.") \
    X(NOT_ARRIVED,    0, "A response is handled only once it has arrived, and the other's had not.") \
    X(NOT_HAPPENED,   0, "The user's event had not happened yet.") \
    X(FRAME_NOT_DUE,  0, "Frame callbacks wait for the next frame, which was not due yet.") \
    X(PORT_NOT_STARTED, 0, "A port holds its messages until it is started.") \
    X(OTHER_THREAD,   0, "Each thread has a loop of its own, and the other thread had not got that far.") \
    /* Both hosts. */ \
    X(DEADLINE_ORDER, EV_RULE_IS_BY_DELAY, "Timers run in the order of their deadlines.") \
    X(MESSAGE_ORDER,  EV_RULE_IS_BY_AGE, "The messages to one port or window arrive in the order that they were posted.") \
    X(SOURCE_ORDER,   EV_RULE_IS_BY_AGE, "Both waited in the same queue, which is first in, first out.") \
    /* Node. */ \
    X(SAME_DELAY,     EV_RULE_IS_BY_AGE | EV_RULE_IS_BY_DELAY, "Timers with the same delay run in the order that they were set.") \
    X(OLDER_LIST,     EV_RULE_IS_BY_DELAY, "The deadlines were equal. Node keeps a list of timers for each delay, and a tie goes to the list that has waited longer.") \
    X(WHOLE_LIST,     EV_RULE_IS_BY_DELAY, "Node keeps a list of timers for each delay, and runs all that is due in one list before it looks at the next.") \
    X(TIMERS_PHASE_FIRST, EV_RULE_IS_BY_DELAY, "A timer that is due when the timers phase begins runs before the poll, check and close phases that follow.") \
    X(ARRIVAL_ORDER,  0, "The poll phase takes requests in the order that they finished.") \
    X(ARRIVAL_TIE,    EV_RULE_IS_FREE, "Both requests finished in the same millisecond, and Node may take either first.") \
    X(LANE_ORDER,     EV_RULE_IS_BY_AGE, "What travels one way along one connection arrives in the order that it was sent.") \
    X(REQUESTS_BEFORE_PORTS, 0, "The poll phase takes finished requests before it turns to messages.") \
    X(PORTS_IN_TURN,  0, "The poll phase visits each port in turn, and empties it while it is there.") \
    X(POLL_BEFORE_CHECK, 0, "The check phase, which runs immediates, follows the poll phase.") \
    X(IMMEDIATE_ORDER, EV_RULE_IS_BY_AGE, "Immediates run in the order that they were set.") \
    X(IMMEDIATE_AFTER_IO, 0, "An immediate that is set inside I/O beats any timer, because the check phase follows poll, and timers wait for the loop to come round again.") \
    X(CHECK_BEFORE_TIMERS, 0, "The timers phase was already past, so the check phase, which runs immediates, came before its next turn.") \
    X(CHECK_BEFORE_CLOSE, 0, "The close phase follows the check phase, which runs immediates.") \
    X(CLOSE_ORDER,    0, "The close phase runs its callbacks last in, first out.") \
    X(PHASE_ORDER,    0, "Node goes round its phases in order (timers, poll, check, close), and the other had to wait for its phase to come round again.") \
    /* Browsers. */ \
    X(OLDER_TIMER,    EV_RULE_IS_BY_AGE | EV_RULE_IS_BY_DELAY, "A timer never passes one that was set before it with the same delay or a shorter one.") \
    X(INPUT_ORDER,    0, "A user's events are handled in the order that they happen.") \
    X(ANIMATION_ORDER, EV_RULE_IS_BY_AGE, "A frame runs its callbacks in the order that they were requested.") \
    X(NEXT_FRAME,     0, "A frame callback that is requested during a frame waits for the next one.") \
    X(WHOLE_FRAME,    0, "A frame runs all its callbacks and paints before any other task.") \
    X(IDLE_WAITS,     0, "Idle callbacks wait until nothing else is ready.") \
    X(PRIORITY,       0, "The scheduler takes work of a higher priority first.") \
    X(YIELD_FIRST,    0, "What follows scheduler.yield() goes ahead of the posted tasks of its priority.") \
    X(POSTED_ORDER,   EV_RULE_IS_BY_AGE, "Scheduled tasks of one priority run in the order that they were posted.") \
    X(OVERDUE,        0, "A browser starves no task: once one has waited 100 ms, newer ordinary tasks wait for it.") \
    X(ANY_RESPONSE,   EV_RULE_IS_FREE, "Both responses had arrived, and a browser may take either first.") \
    X(ANY_TIMER,      EV_RULE_IS_FREE | EV_RULE_IS_BY_DELAY, "Both timers were due, and a browser may take a zero-delay timer and another in either order.") \
    X(ANY_FRAME,      EV_RULE_IS_FREE, "A frame was due and a task was ready, and a browser may take either first.") \
    X(ANY_SOURCE,     EV_RULE_IS_FREE, "Both were ready, in different task sources, and a browser may take either first.")

#define EV_RULE_ID(id, ...) EV_RULE_##id,
typedef enum { EV_RULES(EV_RULE_ID) EV_RULE_COUNT } EvRule;
/* clang-format on */

typedef struct {
    unsigned flags;
    const char *sentence;
} EvRuleInfo;

extern const EvRuleInfo ev_rule_info[EV_RULE_COUNT];

static inline bool ev_rule_has(EvRule rule, unsigned flag)
{
    return (ev_rule_info[rule].flags & flag) != 0;
}

#endif
