/* guest.h: what a host needs from the code that it runs.
 *
 * The host holds callbacks and values as opaque handles. It knows no value, promise or opcode.
 * The guest owns the microtask queue, and is re-entrant: a call may reach the host, which may call
 * the guest again. Any call into the host may end the run and never return (ev_sim_halt), so a
 * guest keeps nothing on the C stack that would need releasing. */
#ifndef EV_SIM_GUEST_H
#define EV_SIM_GUEST_H

#include "base/hash.h"
#include "sim/choice.h"
#include "sim/heap.h"
#include "sim/time.h"

/* A cell of the heap, or any other word that ev_word_is_cell rejects. 0 is no handle. */
typedef EvWord EvHandle;

typedef struct EvLoop EvLoop;   /* One thread's event loop. It is opaque outside src/host/. */
typedef struct EvEvent EvEvent; /* host/calls.h */

/* What a callback is called with. */
typedef struct {
    enum {
        EV_ARG_NONE,
        EV_ARG_NUMBER,
        EV_ARG_HANDLE,
        EV_ARG_EVENT,
        EV_ARG_TIME
    } kind;
    union {
        double number;
        EvHandle handle;
        EvEvent *event;
        EvTime *time; /* Call ev_clock_pin only if the callback can see it. */
    };
} EvArg;

/* An exception that no code of the guest caught. `value` is 0 if there was none. */
typedef struct {
    EvHandle value;
    EvSpan span;
} EvThrown;

/* Microtasks that belong to the host. The guest passes one to ev_run_job when its turn comes. */
typedef enum {
    EV_JOB_NOTIFY_OBSERVERS,
    EV_JOB_MODULE_FAILED
} EvJob;

typedef struct EvGuest EvGuest;

/* How a guest's `walk` meets the snapshot's. Each side names things in the order that it reaches
 * them, so the numbers that they were given when they were made stay out of the key. */
typedef struct EvLinks {
    /* The next handle that is no cell, among the cells reached so far. 0 if none is left. */
    EvHandle (*next_handle)(struct EvLinks *links);
    /* Reaches a cell, which may lead to more handles, and returns its name. */
    EvWord (*name_cell)(struct EvLinks *links, void *cell);
} EvLinks;

typedef struct {
    /* Makes a fresh realm for `loop`, and returns the main script as a callback. A worker's
     * script was given to the host already, and the result is then ignored. */
    EvHandle (*start)(EvGuest *guest, EvLoop *loop);
    EvThrown (*call)(EvGuest *guest, EvLoop *loop, EvHandle callback, EvArg arg);
    /* Runs microtasks until none is left, counting a step for each. One that throws goes to
     * ev_report_uncaught, and the rest carry on. */
    void (*run_microtasks)(EvGuest *guest, EvLoop *loop);
    void (*queue_job)(EvGuest *guest, EvLoop *loop, EvJob job, EvSite site);
    /* Whether an `await` is still waiting. */
    bool (*is_awaiting)(EvGuest *guest, EvLoop *loop);
    /* For traces: a callback's name and place (empty if it has none), and a value as text. */
    EvSite (*locate)(EvGuest *guest, EvHandle callback);
    void (*describe)(EvGuest *guest, EvHandle value, EvBuffer *text);
    void (*close)(EvGuest *guest);
    /* The calls in progress were left by a jump. May be NULL. */
    void (*unwind)(EvGuest *guest);
    /* The run has ended: the last chance to log, or to call ev_fail_at_end. May be NULL. */
    void (*finish)(EvGuest *guest, EvLoop *loop);

    /* Required of a guest that `has_outside_state`, and unused otherwise. Between steps, `save`
     * returns a copy of that state with the memory that it takes, and `key` tells states apart: two
     * with the same key and heap must act alike. */
    void *(*save)(EvGuest *guest, size_t *bytes);
    void (*restore)(EvGuest *guest, const void *saved);
    void (*discard)(EvGuest *guest, void *saved);
    EvHash (*key)(EvGuest *guest);
    /* In place of `key`, for a guest that can look through its own state. The heap's key then
     * leaves out its handles, and what only the one cell that `is_index` leads to: the result must
     * cover every handle that `links` gives, and every cell that the guest can still use. */
    EvHash (*walk)(EvGuest *guest, EvLinks *links);
} EvGuestType;

/* All that the engine knows of a guest and its program. */
typedef struct {
    bool has_outside_state; /* Not all of its state is in the heap. */
    bool is_costly;         /* A run takes far longer than the engine's own part of it. */
    bool runs_alone; /* Its runs are made outside the engine, so none is made just for a hint. */
    bool has_threads;
    /* It is known to read the time as a number, so a search must tell early from late. A guest that
     * cannot say leaves it unset, and the search starts again if a run sets it. */
    bool reads_time;
    bool reads_marks;  /* The same for times that it has marked: see ev_clock_mark. */
    bool seeds_bytes;  /* It has made bytes from a random number, so near numbers act unalike. */
    bool has_document; /* It can reach the document, though no element is declared. */
    bool is_sketch; /* It stands for another program: only its claims say what its exit code should
                       be. */
    bool has_asserts; /* Known before it runs. */
} EvTraits;

/* Embed it as the first member of the guest's own state. */
struct EvGuest {
    const EvGuestType *type;
    EvTraits traits;
};

/* Makes a guest for sim->world. It serves any number of runs, one after another. */
typedef EvGuest *EvGuestOpener(EvSim *sim);

#endif
