/* journal.h: all that one path of a search decided, with no time dropped.
 *
 * A zone forgets the times that nothing can compare any more. To turn a path into a schedule it
 * is run again with a journal, which keeps every unknown and every bound for the solver. */
#ifndef EV_SIM_JOURNAL_H
#define EV_SIM_JOURNAL_H

#include "sim/clock.h"

/* A time in terms of the journal's unknowns. Unknown 0 is the start of the run. */
typedef struct {
    uint32_t unknown;
    int64_t offset;
} EvPoint;

/* Says that a <= b. */
typedef struct {
    EvPoint a, b;
} EvBound;

/* One choice, as a plain run will meet it. */
typedef struct {
    EvChoiceKind kind;
    uint64_t id;        /* A pick's option or amount, or a late arrival's task. */
    EvPoint time, from; /* For a time. */
    int64_t usual;
    int refresh;
    bool is_late, has_arrived; /* A late arrival has a `time` only once it has arrived... */
    EvWindow window;           /* ...and that time is still to be fitted into its window, */
    EvPoint not_before;        /* and after the last time that it was missed. */
} EvJournalEntry;

typedef struct {
    uint64_t id;
    EvPoint since;
} EvWait;

/* A zeroed journal is empty. */
struct EvJournal {
    EvPoint meaning[EV_UNKNOWNS]; /* Of each unknown of the zone. */
    uint32_t last_unknown;
    EV_VEC(EvBound) bounds;
    EV_VEC(EvJournalEntry) entries;
    EV_VEC(EvWait) waits;
};

void ev_journal_clear(EvJournal *journal);
void ev_journal_free(EvJournal *journal);

/* The clock and the snapshots call these. */
void ev_journal_unknown(EvJournal *journal, EvTime time, EvTime earliest, EvTime latest);
void ev_journal_assume(EvJournal *journal, EvTime a, EvTime b);
void ev_journal_rename(EvJournal *journal, const EvTime *times, uint32_t count);
void ev_journal_time(EvJournal *journal, const EvLeeway *leeway, EvTime time);
void ev_journal_pick(EvJournal *journal, EvChoiceKind kind, uint64_t id, bool decides_late);
void ev_journal_request(EvJournal *journal, uint64_t id, EvTime from, EvWindow window);
void ev_journal_wait(EvJournal *journal, uint64_t id, EvTime since);
void ev_journal_arrival(EvJournal *journal, uint64_t id, uint64_t with, EvTime now);
void ev_journal_absence(EvJournal *journal, uint64_t id, EvTime now);

#endif
