/* loop.h: one thread's event loop: what Node and the browser have in common. Guests see only
 * calls.h. */
#ifndef EV_HOST_LOOP_H
#define EV_HOST_LOOP_H

#include "host/task.h"
#include "sim/clock.h"

struct EvLoop {
    EvCell cell;
    EvLoop *next; /* The workers follow the main thread, oldest first. */
    EvClock *clock;
    void *rules_state; /* An EvNodeLoop or an EvBrowserLoop. */
    void *realm;       /* The guest's. */
    EvTask *script;    /* Until it has begun. */
    EvTask *running;
    EvEvent *event;   /* The innermost one that is being dispatched. */
    EvTarget *global; /* `process` or `window`; see ev_global. */
    EvPort *ports;    /* In the order that Node serves them. */
    EvPort *parent;   /* A worker's end of its channel. */
    EvTask *rejected; /* Since the rejections were last looked at. */
    EvHandle module_error;

    EvTime held_since;

    int32_t held_since_us;
    uint32_t thread;
    uint32_t depth;   /* Calls into the guest that have not returned. */
    uint8_t links;    /* Of the running task. */
    uint8_t readings; /* Of the clock, by the running task. */
    uint8_t context;  /* An EvPriority and its flag (calls.h). The guest sets it for microtasks. */
    uint8_t module_rounds;
    bool is_waiting;  /* Its next step starts with an idle wait. */
    bool is_starting; /* A worker whose start is not decided yet. */
    bool is_stopped;  /* A worker that has ended, or reached `until`. */
    bool is_past_until;
    bool module_waits; /* The guest sets it while the entry module is at a top-level await. */
    bool is_reporting; /* A listener for uncaught errors is running. */

    /* Quiet. */
    EvSim *sim;
    EvSite held_by;
    EvSpan module_error_span;
    int64_t date_start; /* Of the main loop: what ev_date_start gave, plus one; 0 until then. */
    EvRule rule; /* For the record of the next task that is queued, or listener that begins. */
};

/* How the hosts differ. */
typedef struct {
    /* Sets loop->rules_state, before the guest makes its realm. */
    void (*init)(EvLoop *loop);
    /* Goes on until one task and its microtasks have run. With several threads it also stops before
     * an idle wait, setting loop->is_waiting. */
    void (*step)(EvLoop *loop);
    /* When a waiting loop wakes: now at the earliest, or never. */
    EvTime (*wake_time)(EvLoop *loop);
    void (*set_timer)(EvLoop *loop, EvTask *timer, double delay);
    void (*clear_timer)(EvLoop *loop, EvTask *timer, EvSpan span);
    void (*request)(EvLoop *loop, EvTask *request, EvWindow window);
    void (*add_port)(EvLoop *loop, EvPort *port);
    void (*report_uncaught)(EvLoop *loop, EvThrown thrown, bool is_rejection);
    /* A listener of an ordinary event has returned or thrown. This ends its bracket in the trace.
     */
    void (*after_listener)(EvLoop *loop, EvThrown thrown);
    /* A promise that was reported as unhandled has gained a handler. */
    void (*handled_late)(EvLoop *loop, EvTask *rejection);
    /* The rounds of microtasks that run before a failed module is reported. */
    int (*module_rounds)(const EvLoop *loop);
} EvRules;

extern const EvRules ev_node_rules, ev_browser_rules;

static inline const EvRules *ev_rules(const EvLoop *loop)
{
    return ev_host_is_node(loop->sim->settings.host) ? &ev_node_rules : &ev_browser_rules;
}

EvLoop *ev_loop_new(EvSim *sim, EvTime start, uint32_t thread);

EvTask *ev_task_new(EvLoop *loop, EvTaskKind kind, EvHandle callback, EvSite site);
/* The same, as the next link of the running task's chain. */
EvTask *ev_link_new(EvLoop *loop, EvTaskKind kind, EvHandle callback, EvSite site);
EvOption ev_task_option(void *task);

/* These keep task->queue and the trace. Putting the task in a queue is up to the caller. */
void ev_task_queued(EvLoop *loop, EvTask *task, EvQueue queue);
void ev_task_moved(EvLoop *loop, EvTask *task, EvQueue queue);
void ev_task_cancelled(EvLoop *loop, EvTask *task, EvSpan span);

void ev_task_begin(EvLoop *loop, EvTask *task);

static inline void ev_task_end(EvLoop *loop)
{
    if (loop->sim->tracer != NULL)
        ev_trace_ended(loop->sim);
}

/* Calls the guest, and leaves what is thrown to the caller. */
static inline EvThrown ev_call(EvLoop *loop, EvHandle callback, EvArg arg)
{
    EvGuest *guest = loop->sim->guest;
    loop->depth++;
    EvThrown thrown = guest->type->call(guest, loop, callback, arg);
    loop->depth--;
    return thrown;
}

static inline void ev_run_microtasks(EvLoop *loop)
{
    EvGuest *guest = loop->sim->guest;
    loop->depth++;
    guest->type->run_microtasks(guest, loop);
    loop->depth--;
}

/* Calls the guest and reports what is thrown. Returns false if something was. */
bool ev_call_reporting(EvLoop *loop, EvHandle callback, EvArg arg);
/* The same for a task's callback, with its begin and end. */
bool ev_task_run(EvLoop *loop, EvTask *task, EvArg arg);

/* Traces the start of a callback that was never queued. End it with ev_task_end. */
void ev_listener_begin(EvLoop *loop, const EvTask *listener);

/* network.c: what a request's callback is called with; and for a trace, what is unusual about it.
 */
EvArg ev_reply_argument(const EvTask *task);
EvStr ev_reply_remark(EvSim *sim, const EvTask *request);

/* The task and its microtasks are over. */
void ev_release_thread(EvLoop *loop);

/* Traces an error that reached the host. */
void ev_trace_threw(EvLoop *loop, EvThrown thrown, bool is_rejection, bool is_handled);

/* With several threads, marks the loop as waiting and returns true: its step should end. */
bool ev_yields_before_wait(EvLoop *loop);
/* Waits idle until `time` if that is later than now. Ends the run if it is never. */
void ev_wait_until(EvLoop *loop, EvTime time);
/* No thread has anything left to do. */
_Noreturn void ev_out_of_work(EvSim *sim);

#endif
