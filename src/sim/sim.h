/* sim.h: one simulation: its heap, its settings, and whoever steers or watches it.
 *
 * host/run.h makes it go. A run ends by a jump back to there (ev_sim_halt), so neither host nor
 * guest passes "the run is over" up through its callers. */
#ifndef EV_SIM_SIM_H
#define EV_SIM_SIM_H

#include "base/names.h"
#include "model/world.h"
#include "sim/escape.h"
#include "sim/guest.h"
#include "sim/numbering.h"
#include "sim/trace.h"
#include "sim/zone.h"

typedef struct EvClock EvClock;
typedef struct EvJournal EvJournal;

enum {
    EV_DEFAULT_MAX_STEPS = 1000000
};
#define EV_DEFAULT_MAX_MEMORY ((size_t)2 << 30)

typedef struct {
    EvWorld *world;
    EvGuestOpener *open_guest;
    EvHost host;
    int64_t jitter;
    uint32_t faults;
    uint64_t max_steps; /* 0 for no limit. */
    size_t max_memory;
    double deadline;              /* By ev_wall_seconds; 0 for none. */
    bool (*is_interrupted)(void); /* May be NULL. */
} EvSettings;

/* The root of the heap. */
typedef struct {
    EvCell cell;
    EvLoop *main;      /* The workers' loops follow it. */
    void *watched;     /* The watcher's own cell. */
    void *turns_taken; /* Of each route, once one has had a turn (host/network.c). */
    EvTime
        origin; /* The start of the run. A search drops it unless the program can read the time. */
    EvTime until;
    int32_t exit_code;
    uint32_t workers_made, faults_made;
    bool has_crashed;
    bool has_exited; /* By a call, and not for want of work. */
} EvRoot;

/* Follows what a search judges. Unlike a tracer it works with unknown times, and keeps its state
 * in the heap. Every member but `start` and `logged` may be NULL. */
typedef struct EvWatcher {
    void (*start)(struct EvWatcher *watcher, EvSim *sim);
    void (*logged)(struct EvWatcher *watcher, EvSim *sim, EvStr line);
    /* A frame showed `text` in an element. */
    void (*painted)(struct EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text);
    /* `text` was replaced, or the run ended, before any frame showed it. */
    void (*unseen)(struct EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text,
                   EvSpan span);
    /* The main thread was held from `began` plus `began_us` until now. */
    void (*held)(struct EvWatcher *watcher, EvSim *sim, EvTime began, int64_t began_us,
                 EvSite site);
    /* A user's event will arrive at `time`; and it is being dispatched now. */
    void (*input_planned)(struct EvWatcher *watcher, EvSim *sim, uint32_t input, EvTime time);
    void (*input_served)(struct EvWatcher *watcher, EvSim *sim, uint32_t input, EvTime time);
    /* A snapshot is about to be taken: the time to drop what no longer matters. */
    void (*tidy)(struct EvWatcher *watcher, EvSim *sim);
} EvWatcher;

/* Node's exit code for a top-level await that never ends. */
enum {
    EV_EXIT_UNSETTLED_AWAIT = 13
};

/* How a run ended. */
typedef struct {
    EvEnd end;
    bool crashed;      /* Also when it went on to end in another way. */
    bool stuck;        /* It ran out of work while an await was waiting. */
    bool is_bad_input; /* Why it ended at a LIMIT: it did what evsim refuses to model. */
    int exit_code;     /* Node's. */
    EvSpan span;
    EvBuffer detail; /* Empty for the step limit. */
} EvResult;

/* What a snapshot keeps, though it is no part of the state that a search compares. */
typedef struct {
    uint64_t ids; /* Of tasks and, when tracing, records. */
    uint64_t tickets;
    uint64_t steps;
    uint64_t steps_at_turn;
    uint64_t lineage;  /* Names the requests that the running task makes (agenda.h). */
    int64_t last_date; /* What ev_date_now last gave. */
    /* In a plain run: for how long something has been overdue, or will be, and until when. */
    int64_t lateness, late_until;
} EvCounters;

/* What a run can take for granted, and a verdict must then own up to. */
typedef enum {
    EV_TOOK_PLAIN_REPLY, /* A request had no `network` line. */
    EV_TOOK_NO_FAILURE,  /* A request could not fail. */
    EV_TOOK_PACE,        /* It waited for something that a stall could bring nearer. */
    EV_TOOK_RANDOM,
    EV_TOOK_TIME,
    EV_TOOK_DATE, /* It read the time from the clock that timers do not follow. */
    EV_TOOK_TRIP, /* Work in the thread pool took no longer than usual, and the disk did not fail.
                   */
    EV_TOOK_WHOLE_BUFFER, /* A write saw each change to its buffer whole, or not at all. */
    EV_TOOK_LATENESS,     /* Something from outside was no later than `late` allows. */
    EV_TOOK_NO_ENVIRONMENT,
    EV_TOOK_REAL_VALUE, /* It used one that differs between real runs, and that no search varies. */
    /* Another engine stood in for the host's own, where the two differ. */
    EV_TOOK_WORDING,
    EV_TOOK_DEEP_STACK,
    EV_TOOK_TRUE_ORDER, /* Of the comparison in a long sort. */
    EV_TOOK_ROUNDING,   /* Of a function of `Math`. */
    EV_TOOK_KINDS
} EvTook;

typedef struct {
    bool is_taken;
    EvSpan span; /* Where it first was. */
} EvGiven;

typedef enum {
    EV_STOP_RUN = 1,
    EV_STOP_UNTIL,
    EV_STOP_THREAD
} EvStop;

struct EvSim {
    EvHeap heap;
    EvSettings settings;
    EvWorld *world;
    EvGuest *guest;
    EvCounters counters;
    uint64_t next_check; /* The step at which the limits are next looked at. */

    /* Each may be NULL. Set them before a run starts. */
    EvChooser *chooser;
    EvTracer *tracer;
    EvWatcher *watcher;
    EvJournal *journal;
    bool skips_microtasks; /* The tracer can do without their records, which cost some guests much.
                            */
    /* The tracer looks at the simulation as each record comes, and needs none of microtasks. */
    bool is_traced_live;

    EvZone zone; /* Has unknowns only in a search. */
    bool decides_late;
    bool has_branched; /* There was a real choice or a new unknown since this was last cleared. */
    bool has_met_anytime;
    EvGiven givens[EV_TOOK_KINDS]; /* In any run so far. */

    /* The thread that is running. */
    EvLoop *loop;
    EvClock *clock;
    uint32_t thread;
    EV_VEC(uint64_t) causes; /* When tracing: its open BEGAN records. */
    EvSite ending;           /* When tracing: the first exit or uncaught error. */

    EvNames urls; /* When tracing: those asked for in this run, and how often each was. */
    EV_VEC(uint32_t) url_counts;
    EvNumbering numbering; /* When tracing. */

    EV_VEC(EvOption) options; /* Of the pick in hand. */
    EvBuffer scratch;
    EvEscape *escape;
    EvResult result;
};

EvSim *ev_sim_new(const EvSettings *settings);
void ev_sim_free(EvSim *sim);

/* Empties the heap and the counters for a new run, with unknown times if `is_search`. */
void ev_sim_reset(EvSim *sim, bool is_search);

static inline EvRoot *ev_root(const EvSim *sim)
{
    return sim->heap.root;
}

static inline void ev_sim_take(EvSim *sim, EvTook what, EvSpan span)
{
    if (!sim->givens[what].is_taken)
        sim->givens[what] = (EvGiven){true, span};
}

_Noreturn void ev_sim_halt(EvSim *sim, EvEnd end, EvSpan span, const char *format, ...)
    EV_PRINTF(4);
/* Ends the run at a LIMIT that counts as bad input. */
_Noreturn void ev_sim_refuse(EvSim *sim, EvSpan span, const char *format, ...) EV_PRINTF(3);
/* Gives up the running thread's step, for good. */
_Noreturn void ev_sim_stop_thread(EvSim *sim, EvStop why);

/* Says why the real world wants the work to stop, or returns NULL. */
const char *ev_reason_to_stop(const EvSettings *settings);

/* How many more steps starve the loop. */
static inline uint64_t ev_sim_steps_left(const EvSim *sim)
{
    uint64_t most = sim->settings.max_steps,
             taken = sim->counters.steps - sim->counters.steps_at_turn;
    return most == 0 ? UINT64_MAX : taken <= most ? most + 1 - taken : 0;
}

/* Sets next_check by the counters. */
void ev_sim_plan_check(EvSim *sim);
void ev_sim_check_limits(EvSim *sim, EvSpan span);

/* Counts steps: a callback, a pass of a loop, or as much work. `span` is what is running. */
static inline void ev_sim_count(EvSim *sim, uint64_t steps, const EvSpan *span)
{
    sim->counters.steps += steps;
    if (EV_UNLIKELY(sim->counters.steps >= sim->next_check))
        ev_sim_check_limits(sim, *span);
}

/* The loop has turned: whatever runs next is not starving it. */
static inline void ev_sim_turn(EvSim *sim)
{
    if (EV_UNLIKELY(sim->counters.steps > sim->settings.max_steps && sim->settings.max_steps != 0))
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0}, "%s", "");
    sim->counters.steps_at_turn = sim->counters.steps;
}

/* Seconds on a monotonic clock of the real world. */
double ev_wall_seconds(void);

/* In a plain run: the running thread's time. */
int64_t ev_sim_time_us(const EvSim *sim);

/* Completes a record and gives it to the tracer, which must be there. Returns its id. A `thread`
 * counts only in the records of a task's life outside: QUEUED, MOVED and CANCELLED. */
uint64_t ev_emit(EvSim *sim, EvRecord record);

/* Bracket a callback. Both need a tracer. `task` is 0 if it was never queued. */
void ev_trace_began(EvSim *sim, uint64_t task, EvQueue queue, EvSite callback);
void ev_trace_ended(EvSim *sim);
/* The same for an async function, with where and how it stopped. */
void ev_trace_ended_at(EvSim *sim, EvSite stop);

/* Notes what END will point at, unless something earlier has decided how the run ends. */
static inline void ev_trace_ending(EvSim *sim, EvSpan span, EvOrigin origin)
{
    if (sim->ending.origin == EV_FROM_CALL && sim->thread == 0)
        sim->ending = (EvSite){.span = span, .origin = origin};
}

#endif
