/* ledger.h: what the records so far add up to: the tasks that wait, the callbacks that are open
 * and the text of the page. It holds only what is alive. A zeroed ledger is empty, and it owns
 * every string and chain that it shows. */
#ifndef EV_TRACE_LEDGER_H
#define EV_TRACE_LEDGER_H

#include "base/names.h"
#include "sim/trace.h"
#include "trace/chain.h"

/* A task that waits. */
typedef struct EvEntry {
    uint64_t id;
    uint64_t entered;   /* The record that put it in its queue. */
    int64_t due_us;     /* The last deadline that it had, or -1. */
    EvChain *chain;     /* The newest link is the call that queued it. */
    const char *target; /* The element of a user's event, or "". */
    uint32_t thread;
    EvQueue queue;
    size_t heap_index;
    struct EvEntry *same_bucket;
} EvEntry;

/* A callback that has begun and not ended. */
typedef struct {
    uint64_t id; /* Of its BEGAN. */
    EvQueue queue;
    const char *name;   /* The function's, or "". */
    const char *call;   /* The call that queued it, or "". */
    const char *target; /* As in EvEntry. */
    EvSpan span;        /* The function's, or else the call's. */
    EvSpan call_span;
    EvOrigin origin; /* The call's. */
    bool has_function;
    int64_t began_us, due_us;
} EvCallback;

/* A task with the microtasks that follow it: one stretch for which a thread is held. */
typedef struct {
    EvCallback task; /* Its id is 0 if no turn is open. */
    int64_t length_us;
} EvTurn;

typedef EV_VEC(EvEntry *) EvEntries;

typedef struct {
    EvEntries queues[EV_QUEUE_COUNT]; /* Each is a heap. */
    EV_VEC(EvCallback) open;
    EV_VEC(EvChain *) chains;   /* One for each open callback and each call within it. */
    EV_VEC(size_t) chain_marks; /* For each open callback, its place in `chains`. */
    EvTurn turn;
    const char *phase; /* NULL before the first. */
} EvLedgerThread;

typedef struct {
    EvBuffer text;
    bool is_unpainted;
} EvLedgerElement;

typedef struct {
    EV_VEC(EvLedgerThread *) threads;
    EvEntry **buckets;
    size_t bucket_count, entry_count;
    EvNames words;
    EvNames element_names;
    EV_VEC(EvLedgerElement) elements;
    EV_VEC(uint32_t) unpainted; /* The elements changed since the last paint. */
} EvLedger;

void ev_ledger_apply(EvLedger *ledger, const EvRecord *record);
void ev_ledger_free(EvLedger *ledger);

/* The result stays valid for the ledger's life. */
EvLedgerThread *ev_ledger_thread(EvLedger *ledger, uint32_t thread);
/* NULL unless that task waits. */
const EvEntry *ev_ledger_find(const EvLedger *ledger, uint64_t task);
/* The innermost open callback of a thread, or NULL. */
const EvCallback *ev_ledger_running(EvLedger *ledger, uint32_t thread);
/* The calls that led to the code that a thread is running. */
EvChain *ev_ledger_chain(EvLedger *ledger, uint32_t thread);

enum {
    EV_MOST_LISTED = 8
};

/* Lists up to `most` tasks of a queue, next first: by deadline where they wait outside the loop,
 * and otherwise as they came. Returns how many. `most` is at most EV_MOST_LISTED. */
size_t ev_ledger_first(const EvEntries *queue, size_t most, const EvEntry **first);

/* The thread's turn if it is long and `record`, not yet applied, shows it to be over; else NULL. */
const EvTurn *ev_ledger_long_turn(EvLedger *ledger, uint32_t thread, const EvRecord *record);

#endif
