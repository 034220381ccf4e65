/* calls.h: all that a guest can ask of its host. docs/model.md has the rules.
 *
 * Loops, tasks, targets and ports are cells of the heap that only src/host/ can look into. A guest
 * keeps a task as the identity of a timer, an immediate, a listener and so on. */
#ifndef EV_HOST_CALLS_H
#define EV_HOST_CALLS_H

#include "sim/clock.h"

typedef struct EvTask EvTask;
typedef struct EvTarget EvTarget;
typedef struct EvPort EvPort;

typedef enum {
    EV_TASK_SCRIPT,
    EV_TASK_TIMER,
    EV_TASK_REQUEST,
    EV_TASK_LISTENER,
    EV_TASK_REJECTION, /* A rejected promise that nobody handles so far. */
    /* On a port. */
    EV_TASK_MESSAGE,
    EV_TASK_WORKER_LOG,
    EV_TASK_WORKER_ERROR,
    EV_TASK_PEER_CLOSED,
    /* Node. */
    EV_TASK_TICK,
    EV_TASK_RETHROW,
    EV_TASK_IMMEDIATE,
    EV_TASK_CLOSE,
    EV_TASK_DEFERRED,
    EV_TASK_HANDLE,
    /* Browser. */
    EV_TASK_BARRIER,
    EV_TASK_POSTED,
    EV_TASK_REJECTIONS,
    EV_TASK_REJECTION_HANDLED,
    EV_TASK_INPUT,
    EV_TASK_FRAME,
    EV_TASK_ANIMATION,
    EV_TASK_IDLE,
    EV_TASK_IDLE_TIMEOUT,
    EV_TASK_OBSERVER
} EvTaskKind;

/* ---- The loop ---- */

bool ev_is_node(const EvLoop *loop);
/* 0 is the main thread. */
uint32_t ev_thread(const EvLoop *loop);
/* The guest's own cell for this thread. */
void *ev_realm(const EvLoop *loop);
void ev_set_realm(EvLoop *loop, void *realm);
/* Whether the call into the guest that is in progress lies within no other. */
bool ev_is_outermost(const EvLoop *loop);
/* Where the running task came from. Empty if none runs. */
EvSite ev_running_site(const EvLoop *loop);
/* How often the running task has read the clock since that last cost it time. */
unsigned ev_readings(const EvLoop *loop);
/* An EvPriority, with EV_THROUGH_REACTION. The guest sets it for each microtask. */
uint8_t ev_context(const EvLoop *loop);
void ev_set_context(EvLoop *loop, uint8_t context);
/* Whether the entry module is at a top-level await. The guest keeps it up to date. */
bool ev_module_waits(const EvLoop *loop);
void ev_set_module_waits(EvLoop *loop, bool waits);
/* The process's, if it ended now. */
int ev_exit_code(const EvLoop *loop);
void ev_set_exit_code(EvLoop *loop, int code);
/* The innermost event that is being dispatched, or NULL. */
EvEvent *ev_current_event(const EvLoop *loop);
/* The last rejection that has no handler and has not been looked at, or NULL. */
const EvTask *ev_newest_rejection(const EvLoop *loop);
/* From a guest's `finish`: an assertion failed earlier in the run, which went on. */
void ev_fail_at_end(EvLoop *loop, EvSpan span, EvStr message);

/* ---- Tasks, targets and ports ---- */

EvTaskKind ev_task_kind(const EvTask *task);
/* A rejection's is its reason. */
EvHandle ev_task_callback(const EvTask *task);
void ev_task_set_callback(EvTask *task, EvHandle callback);
/* A rejection's promise, or a posted task's `settle`. */
EvHandle ev_task_data(const EvTask *task);
/* Whether a handler would still come before the rejection is looked at. */
bool ev_rejection_is_fresh(const EvTask *rejection);
/* An element's place among those that the world declares. */
uint32_t ev_element_index(const EvTarget *element);
/* Whether a target is one of those. */
bool ev_is_on_page(const EvTarget *element);
/* NULL if it was never set. */
EvText *ev_element_text(const EvTarget *element);
EvPort *ev_port_peer(const EvPort *port);
/* On Node: until the close phase comes to it. */
bool ev_port_has_handle(const EvPort *port);
/* It gets "message" events and, on Node, "close". */
EvTarget *ev_port_target(const EvPort *port);
bool ev_port_has_worker(const EvPort *port);
/* A port holds its messages until it is started. A referenced one keeps Node's loop alive. */
void ev_port_set(EvPort *port, bool is_started, bool is_referenced);
/* Starts a port that keeps Node's loop alive only while a message waits. */
void ev_port_start_loosely(EvPort *port);

/* ---- On every host ---- */

void ev_log(EvLoop *loop, EvStr line, EvSpan span);
/* Whole milliseconds since the start. Every 100th reading by one task costs 1 ms. */
int64_t ev_now(EvLoop *loop, EvSpan span);

/* `delay` is as the program gave it: each host has its own way to make it whole. */
EvTask *ev_set_timer(EvLoop *loop, EvHandle callback, double delay, bool repeats, EvSite site);
void ev_clear_timer(EvLoop *loop, EvTask *timer, EvSpan span);

/* Calls back from outside after `window`: from Node's thread pool, or a browser's network. */
EvTask *ev_request(EvLoop *loop, EvHandle callback, EvWindow window, EvSite site);

/* A promise was rejected with no handler. Pass the result to ev_rejection_handled if it gains one.
 */
EvTask *ev_rejection(EvLoop *loop, EvHandle promise, EvHandle reason, EvSpan span);
void ev_rejection_handled(EvLoop *loop, EvTask *rejection);

/* Returns only if the thread carries on. */
void ev_report_uncaught(EvLoop *loop, EvThrown thrown);

/* The entry module's evaluation has failed. */
void ev_module_failed(EvLoop *loop, EvThrown thrown);

void ev_run_job(EvLoop *loop, EvJob job);

/* The same as ev_request for what may take no time, so that a chain of them spins like one of
 * immediates. */
void ev_request_at_once(EvLoop *loop, EvHandle callback, EvWindow window, EvSite site);

/* ---- What can go more ways than one ---- */

/* Asks for `url`, which the world's routes answer. The callback gets the number of the reply, for
 * ev_reply. A guest learns it no sooner, or two states that differ in it would look alike. */
EvTask *ev_fetch(EvLoop *loop, EvHandle callback, EvStr url, EvSite site);

/* Whether something that could fail does, in one of the ways up to `worst`. The run's allowance of
 * faults is spent here. `subject` may be NULL; see EvChoice. */
EvFault ev_fault(EvLoop *loop, EvFault worst, EvSite site, const char *subject);

/* Which of `count` values `choose` gives. */
size_t ev_choose_value(EvLoop *loop, size_t count, EvSpan span);

/* Math.random: `usual`, unless the schedule has another number. */
double ev_random(EvLoop *loop, double usual, EvSpan span);

/* As ev_now, for the date. A real one has a clock of its own, which ticks at other moments than the
 * loop's, so it may be 1 ms ahead. It never runs back. */
int64_t ev_date_now(EvLoop *loop, EvSpan span);

/* Where in the calendar the run began, as sim/dates.h has it. It is chosen when first asked for. */
int64_t ev_date_start(EvLoop *loop, EvSpan span);

/* As ev_now, for `performance.now` and its kin. Node cuts the time of its timers down to a whole
 * millisecond, so this may be ahead of it by a fraction. It never runs back. */
double ev_fine_now(EvLoop *loop, EvSpan span);

/* ---- Events (DOM 2.9). Elements, ports, `window` and `process` are all targets. ---- */

struct EvEvent {
    EvCell cell;
    EvEvent *outer;
    EvText *type;
    EvTarget *target, *current;
    EvRow *path, *visit;
    EvTask *upcoming; /* On Node: the listener after the one that runs. */
    EvHandle value;   /* A message's data, an error, or a rejection's reason. */
    EvHandle promise; /* Of a rejection. */
    EvHandle wrapper; /* The guest's. */
    int32_t number;   /* An exit code, or the index of a user's input. */
    bool has_number, is_input;
    bool bubbles, is_capturing, is_flat, is_stopped, is_stopped_at_once;
    bool is_cancelled, is_from_rejection;
    uint8_t next_rule; /* An EvRule: why the next listener follows the last. */
};

/* How a listener listens. A bare one is called with the event's value or number in its place. One
 * of Node's own may resist stopImmediatePropagation(). */
enum {
    EV_CAPTURE = 1,
    EV_ONCE = 2,
    EV_BARE = 4,
    EV_RESISTS = 8
};

EvTarget *ev_target_new(EvLoop *loop, EvTarget *parent);
/* A node that is in no tree. */
EvTarget *ev_loose_node_new(EvLoop *loop);

/* Node's `process`, a browser's `window`, or a worker's global object. The host's events are
 * "uncaughtException", "unhandledRejection", "rejectionHandled", "beforeExit" and "exit" on Node;
 * "error", "unhandledrejection", "rejectionhandled" and "message" in a browser. */
EvTarget *ev_global(EvLoop *loop);

/* Adds a listener. It is for the guest to ignore a duplicate. */
EvTask *ev_listen(EvLoop *loop, EvTarget *target, EvStr type, EvHandle callback, int how,
                  EvSite site);
EvTask *ev_find_listener(const EvTarget *target, EvStr type, EvHandle callback, bool captures);
/* Does nothing to one that is already removed. */
void ev_unlisten(EvTarget *target, EvTask *listener);

EvEvent *ev_event_new(EvLoop *loop, EvStr type, EvHandle value);

/* Captures down to the target and, if the event bubbles, goes back up. Node has only the target,
 * and calls its listeners in the order added. A throw ends one listener. */
void ev_dispatch(EvLoop *loop, EvTarget *target, EvEvent *event);

/* ---- Ports and workers ---- */

/* Makes two ports that are each other's peer, and returns the older. */
EvPort *ev_channel_new(EvLoop *loop, EvSite site);

/* Sends `value` to the peer of `port`. If the result is given a callback, that is called in place
 * of the listeners. Returns NULL if nobody can get it any more. */
EvTask *ev_port_send(EvLoop *loop, EvPort *port, EvTaskKind kind, EvHandle value, EvSite site);

void ev_port_close(EvLoop *loop, EvPort *port, EvSite site);

/* Makes a thread that will call `script` with its own end of a channel. Returns the outer end. */
EvPort *ev_worker_new(EvLoop *loop, EvHandle script, EvSite site);
void ev_worker_terminate(EvLoop *loop, EvPort *outer, EvSite site);

/* ---- On Node ---- */

void ev_next_tick(EvLoop *loop, EvHandle callback, EvSite site);

EvTask *ev_set_immediate(EvLoop *loop, EvHandle callback, EvSite site);
void ev_clear_immediate(EvLoop *loop, EvTask *immediate, EvSpan span);

/* From the callback of a request that stood for the first part of some work outside: asks for the
 * rest, which the loop cannot tell from it, so the same poll phase may serve both. The whole takes
 * `window` from `began`. That may be never if the window is EV_ANYTIME. */
void ev_request_rest(EvLoop *loop, EvHandle callback, EvTime began, EvWindow window, EvSite site);

/* How something comes from outside, which decides how late it may be (lateness.c). Guests ask for
 * the four after the first with ev_arrive. */
typedef enum {
    EV_ARRIVES_IN_WINDOW,
    EV_ARRIVES_BY_SOCKET,
    EV_ARRIVES_FROM_MOCK,
    EV_ARRIVES_AS_FRAME,
    EV_ARRIVES_FROM_CHILD,
    EV_ARRIVES_FROM_POOL,
    EV_ARRIVES_ANYTIME
} EvArrivalKind;

typedef struct {
    EvArrivalKind kind;
    uint32_t lane;         /* From 1. */
    const char *lane_name; /* For traces; it may be empty. */
} EvArrival;

/* Calls back in a poll phase, after all that was sent in the same lane before. */
EvTask *ev_arrive(EvLoop *loop, EvHandle callback, EvArrival arrival, EvSite site);
/* Keeps the loop alive, as a server that listens does. */
EvTask *ev_open_handle(EvLoop *loop, EvSite site);
/* Takes either of those. Does nothing to an event that has begun. */
void ev_cancel_arrival(EvLoop *loop, EvTask *event, EvSpan span);

/* Calls back from libuv's pending queue, as for a write or a shutdown that was done at once. */
void ev_defer(EvLoop *loop, EvHandle callback, EvSite site);

/* Closes a handle: the callback runs in the close phase. */
EvTask *ev_on_close(EvLoop *loop, EvHandle callback, EvSite site);

/* Sets whether a timer, an immediate, an arrival or a handle keeps the loop alive. */
void ev_set_referenced(EvLoop *loop, EvTask *task, bool referenced);
void ev_refresh_timer(EvLoop *loop, EvTask *timer, EvSpan span);

/* Runs the exit listeners and ends the thread. */
_Noreturn void ev_exit(EvLoop *loop, int code);

/* ---- Files in Node's thread pool ---- */

/* What a system call does with a file. Its name is whether the path leads anywhere, and to what. */
enum {
    EV_READS_NAME = 1,
    EV_READS_CONTENTS = 2,
    EV_WRITES_NAME = 4,
    EV_WRITES_CONTENTS = 8,
    EV_GOES_ON =
        16 /* Of a trip, for traces: it goes on with the work of the one that is running. */
};

/* Paths are absolute and have no links in them. A folder's covers all that is below it, and a
 * descriptor has the one that it was opened by. The second is empty, or where the file is moved or
 * linked to. */
typedef struct {
    EvStr paths[2];
    unsigned uses;
} EvTouch;

/* Makes the next system call of the trip that has this callback. Returns whether it has more. */
typedef bool EvPoolWorker(void *context, EvHandle callback);

/* Starts a trip to the pool. `touch` covers all of its work, and is NULL if that is not on files.
 * Whatever is not done when the callback is called, the guest does then. */
void ev_pool_trip(EvLoop *loop, EvHandle callback, const EvTouch *touch, EvSite site);

/* Call it before each system call that the guest makes, whether for synchronous code or at the end
 * of a trip. `work` is called for each of other trips that comes first. */
void ev_pool_give_way(EvLoop *loop, const EvTouch *touch, EvSite site, EvPoolWorker *work,
                      void *context);

/* Has `watcher` called once, after this task and its microtasks, or else the next: the time to see
 * whether a buffer that the pool holds has changed. */
void ev_pool_watch(EvLoop *loop, EvHandle watcher);
/* A write's buffer has changed so often since its trip began. How many of those came too late? */
size_t ev_pool_missed_changes(EvLoop *loop, size_t changes, EvSite site);

/* ---- In a browser ---- */

typedef enum {
    EV_USER_VISIBLE,
    EV_USER_BLOCKING,
    EV_BACKGROUND
} EvPriority;

/* Added to the priority in the context once it has passed through a promise reaction, other than
 * one on the promise of scheduler.yield(). Firefox loses it there. */
enum {
    EV_THROUGH_REACTION = 4
};

/* Reads a priority's name. Returns false if it is none. */
bool ev_priority_find(EvStr name, EvPriority *priority);

/* `settle`, if not 0, is called after the callback and its microtasks. */
EvTask *ev_post_task(EvLoop *loop, EvHandle callback, EvHandle settle, EvPriority priority,
                     int32_t delay, EvSite site);
/* Queues a continuation at the priority in the context. */
EvTask *ev_yield(EvLoop *loop, EvHandle resume, EvSite site);
void ev_set_priority(EvLoop *loop, EvTask *task, EvPriority priority);

/* The callback gets 1 if a positive `timeout` ran out first, else 0. */
EvTask *ev_request_idle(EvLoop *loop, EvHandle callback, int32_t timeout, EvSite site);

/* On `browser` this is a choice, made once in a run. */
bool ev_is_firefox(EvLoop *loop, EvSite why);

/* When the running idle callback is to be done, on the clock of ev_now. It is 0 outside of one. */
int64_t ev_idle_deadline(EvLoop *loop, EvSpan span);

/* Cancels a posted task, a continuation or an idle callback, if it has not begun. */
void ev_cancel_task(EvLoop *loop, EvTask *task, EvSpan span);

/* Queues a "message" event on the window. */
void ev_post_window_message(EvLoop *loop, EvHandle value, EvSite site);

/* ---- On a browser's main thread ---- */

/* The element that the scenario declares at `index`. The outermost are children of the document,
 * and that is the child of the window. */
EvTarget *ev_element(const EvLoop *loop, size_t index);
EvTarget *ev_document(const EvLoop *loop);

/* How many of the user's events have been dispatched, or are being. */
size_t ev_inputs_served(const EvLoop *loop);

/* Changes an element's own text, and signals the observers that were made for it. */
void ev_set_text(EvLoop *loop, EvTarget *element, EvStr text, EvSpan span);

/* As element.click(): nothing happens inside the same element's click(). */
void ev_click(EvLoop *loop, EvTarget *element);

/* A click on a checkbox turns it over before any listener hears. After the last, a cancelled click
 * turns it back, and any other is followed by "input" and "change". */
void ev_set_checkbox(EvTarget *element, bool is_checkbox);
void ev_set_checked(EvTarget *element, bool is_checked);
bool ev_is_checked(const EvTarget *element);

/* The callback gets the frame's time. */
EvTask *ev_request_frame(EvLoop *loop, EvHandle callback, EvSite site);
void ev_cancel_frame(EvLoop *loop, EvTask *request, EvSpan span);

/* An observer of `element`'s text. With NULL, it is for the guest to signal it. */
EvTask *ev_observer_new(EvLoop *loop, EvTarget *element, EvHandle callback, EvSite site);
/* The observer has a new record, and is to be called in a microtask. */
void ev_observer_signal(EvLoop *loop, EvTask *observer, EvSpan span);
/* Its records are gone, as after takeRecords(). */
void ev_observer_forget(EvTask *observer);
void ev_observer_disconnect(EvTask *observer);

#endif
