/* ports.h: message ports, and the workers at the far end of some. When a port gets its turn is
 * up to each host. */
#ifndef EV_HOST_PORTS_H
#define EV_HOST_PORTS_H

#include "host/events.h"

enum {
    EV_MAX_WORKERS = 256
};

struct EvPort {
    EvCell cell;
    EvPort *next;
    EvPort *peer;
    EvLoop *loop;     /* The thread that it belongs to. */
    EvLoop *worker;   /* Set in the outer end of a worker's channel. */
    EvTarget *target; /* Gets "message" events and, on Node, "close". */
    EvTask *inbound;  /* Sent by another thread, perhaps at a time that this one has not reached. */
    EvTask *messages;

    uint32_t count;  /* Of `messages`. */
    bool is_started; /* Until then messages are held. */
    bool is_closed, is_gone;
    /* For Node. */
    bool is_referenced;
    bool is_referenced_by_messages; /* Keeps the loop alive while one is pending. */
    bool is_new;                    /* Made during this sweep. */

    /* Quiet. */
    EvSite site;
    int64_t batch_ms; /* In a browser's usual order, its messages join no earlier than this. */
    uint64_t batch_ticket;
};

/* Moves the messages whose time has come from `inbound` to `messages`. */
void ev_port_admit(EvLoop *loop, EvPort *port);
/* When the next message from another thread comes; never if none is on its way. */
EvTime ev_ports_next_time(EvLoop *loop);
/* Drops the ports that are closed. */
void ev_ports_prune(EvLoop *loop);
const EvPort *ev_port_keeping_alive(const EvLoop *loop);

/* Runs the oldest message of a port as a task, without the checkpoint that follows. */
void ev_port_deliver(EvLoop *loop, EvPort *port);

/* Runs the script of a thread. */
void ev_run_script(EvLoop *loop);

/* The running worker has ended: tells its parent. */
_Noreturn void ev_worker_exit(EvLoop *loop);

#endif
