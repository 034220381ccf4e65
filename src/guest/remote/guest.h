/* guest.h: the remote guest's part of a run. All of it is in the heap, so a snapshot needs no more.
 */
#ifndef EV_REMOTE_GUEST_H
#define EV_REMOTE_GUEST_H

#include "guest/remote/notes.h"
#include "guest/remote/session.h"
#include "host/calls.h"

/* When tracing. */
typedef struct {
    EvNotes notes;
    bool is_open;  /* A job has begun, or the rest of a drain has. */
    EvSpan latest; /* Of the jobs that have begun. */
} EvRemoteJobs;

typedef struct {
    EvGuest guest;
    EvSession *session;
    EvRemoteJobs jobs;
} EvRemote;

/* The moments from `number` up to the next mark's, which all had one time. */
typedef struct EvRemoteMark {
    EvCell cell;
    struct EvRemoteMark *older;
    EvTime time;
    uint64_t number;
} EvRemoteMark;

typedef struct {
    EvCell cell;
    EvRemoteMark *marks; /* The newest first. */
    EvRow *things;       /* Tasks, listeners and ports, by Node's id. */
    uint32_t step;
    uint32_t next_call; /* In the step's reply; EV_NO_STEP once that is used up. */
    uint32_t failure;   /* The first EV_CALL_FAIL, plus one. */
    bool needs_drain;
    bool is_throwing; /* A tick has thrown, and the host has yet to hear. */
    bool owes_answer; /* To the report of a tick that threw, once the host has dealt with that. */
} EvRemoteRealm;

typedef enum {
    EV_IS_TASK,     /* A drain follows it. */
    EV_IS_LISTENER, /* Of the process. */
    EV_IS_EFFECT,   /* Of a wrapped call; its answer is yet to be asked for. */
    EV_IS_ANSWER,
    EV_IS_THROW /* Stands for a tick of Node's that has thrown. */
} EvRemoteRole;

/* A handle for a callback. */
typedef struct {
    EvCell cell;
    EvTime began;    /* Of a wrapped call whose length is bounded. */
    EvWindow window; /* Of a wrapped call. */
    uint32_t id, role;
    uint64_t call; /* Quiet: the one that made it. */
} EvRemoteCallback;

/* ---- guest.c ---- */

/* Gives an order from the run's step, which moves on. */
void ev_remote_order(EvRemote *remote, EvLoop *loop, EvMessage order);
/* Serves calls up to the one that ends a callback or a drain, and returns that one's number. */
uint32_t ev_remote_serve_to_end(EvRemote *remote, EvLoop *loop);

/* ---- jobs.c ---- */

void ev_remote_jobs_start(EvRemoteJobs *jobs, EvSim *sim);
/* With a tracer, each call comes here before it is served. A note needs nothing more. */
void ev_remote_trace_call(EvRemoteJobs *jobs, const EvMessage *call, EvSite site);
void ev_remote_end_job(EvRemoteJobs *jobs);

/* ---- calls.c ---- */

EvRemoteCallback *ev_remote_callback(EvSim *sim, uint32_t id, EvRemoteRole role, uint32_t call);
EvSite ev_remote_site(const EvRemote *remote, uint32_t call);
/* What call number `call` says was thrown. */
EvThrown ev_remote_thrown(const EvRemote *remote, uint32_t call);
/* The call that such a value came from. */
const EvMessage *ev_remote_thrower(const EvRemote *remote, EvHandle value);
/* Passes the call with that number on to the host, and answers it if it is a question. */
void ev_remote_serve(EvRemote *remote, EvSim *sim, uint32_t number);

#endif
