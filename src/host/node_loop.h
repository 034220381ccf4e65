/* node_loop.h: the state of a Node loop, shared by the files that hold Node's rules: node.c (the
 * phases), node_timers.c, node_drain.c (ticks, rejections, errors and exit), pool.c and lanes.c. */
#ifndef EV_HOST_NODE_LOOP_H
#define EV_HOST_NODE_LOOP_H

#include "host/ports.h"
#include "sim/agenda.h"

/* Where the loop goes on from. */
typedef enum {
    EV_NODE_SCRIPT,
    EV_NODE_RUN,
    EV_NODE_TIMERS,
    EV_NODE_TIMERS_AGAIN,
    EV_NODE_PASS,
    EV_NODE_POLL,
    EV_NODE_POOL,
    EV_NODE_PORTS,
    EV_NODE_AFTER_POLL,
    EV_NODE_CHECK,
    EV_NODE_IMMEDIATES,
    EV_NODE_CLOSE,
    EV_NODE_CLOSING,
    EV_NODE_BEFORE_EXIT,
    EV_NODE_EXIT
} EvNodeStage;

typedef struct EvTimerList EvTimerList;
typedef struct EvAlias EvAlias;
typedef struct EvLane EvLane;

typedef struct {
    EvCell cell;
    EvTask *ticks;
    EvTask *reporting;    /* The batch of rejections in hand. */
    EvTask *handled_late; /* Rejections that gained a handler after they were reported. */
    EvTask *immediates, *closing, *deferred;
    EvTask *handles; /* Those that are open. */
    EvTask *batch;   /* The immediates or closed handles that this phase detached. */
    EvAgenda *lists;
    EvRow *lists_by_delay; /* A hash table, kept only while there are many lists. */
    EvTimerList *list;     /* The list that the pass is in. */
    EvTask *chosen;        /* The timer or completion that runs next. */
    EvAgenda *requests;
    EvAgenda *too_late; /* Requests made during this sweep. */
    EvLane *lanes;
    EvAlias *aliases;
    EvHandle pool_watcher;
    EvPort *port; /* The port whose turn it is. */

    EvTime cached; /* The loop's copy of the clock, while the timers phase needs it. */
    EvTime now;    /* Of the pass or the sweep. */
    EvTime next;   /* The earliest expiry that the alarm was set for. */
    EvTime wake;   /* The alarm. */
    EvTime last_frame;

    uint32_t referenced_timers, referenced_immediates, referenced_events;
    uint32_t lane_count;      /* The head of each is among the requests. */
    uint32_t deliveries_left; /* In the port's turn. */
    uint8_t stage;
    bool is_first_timers, has_run_list, has_run_timer, is_sweeping, is_exiting;
    bool is_on_beat; /* The last frame followed another within a period. */
    bool owes_drain; /* A handled throw has put one off. */
} EvNodeLoop;

static inline const EvNodeVersion *ev_node_version(const EvLoop *loop)
{
    return &ev_hosts[loop->sim->settings.host].node;
}

static inline EvNodeLoop *ev_node(const EvLoop *loop)
{
    return loop->rules_state;
}

/* node.c: a request that has its time joins those that a poll phase may serve. */
void ev_node_await(EvLoop *loop, EvTask *request);

/* node_timers.c */
void ev_node_set_timer(EvLoop *loop, EvTask *timer, double delay);
void ev_node_clear_timer(EvLoop *loop, EvTask *timer, EvSpan span);
void ev_node_begin_pass(EvLoop *loop);
/* Runs the chosen timer and chooses the next, or ends the pass. */
void ev_node_run_timer(EvLoop *loop);

/* node_drain.c. A drain returns false if a throw cut it short. */
bool ev_node_drain(EvLoop *loop);
void ev_node_report_uncaught(EvLoop *loop, EvThrown thrown, bool is_rejection);
void ev_node_after_listener(EvLoop *loop, EvThrown thrown);
void ev_node_handled_late(EvLoop *loop, EvTask *rejection);
void ev_node_before_exit(EvLoop *loop);
_Noreturn void ev_node_exit_naturally(EvLoop *loop);
void ev_node_trace_phase(EvLoop *loop, const char *name, EvOrigin phase);

#endif
