/* The values start as the least solution, and stay the least one given those that are fixed.
 * Raising one pushes others up along the bounds; it can go as far as pushes no fixed value. */
#include "search/witness/solve.h"

typedef struct {
    uint32_t unknown;
    int64_t value;
} Change;

typedef struct {
    const EvJournal *journal;
    int64_t *values;
    uint32_t fixed;         /* Unknowns below this are. */
    size_t *first, *later;  /* The bounds that each unknown pushes on, as linked lists from 1. */
    EV_VEC(Change) changes; /* Old values, and the work list. */
} Solver;

static void raise_to(Solver *solver, uint32_t unknown, int64_t value)
{
    EV_PUSH(solver->changes, (Change){unknown, solver->values[unknown]});
    solver->values[unknown] = value;
}

/* Pushes on from the changes so far. Returns the most that a fixed value would have to rise. */
static int64_t push_on(Solver *solver)
{
    int64_t excess = 0;
    for (size_t done = 0; done < solver->changes.count; done++) {
        for (size_t i = solver->first[solver->changes.items[done].unknown]; i != 0;
             i = solver->later[i]) {
            EvBound bound = solver->journal->bounds.items[i - 1];
            int64_t short_by =
                ev_point_value(solver->values, bound.a) - ev_point_value(solver->values, bound.b);
            if (short_by > 0 && bound.b.unknown < solver->fixed)
                excess = ev_max(excess, short_by);
            else if (short_by > 0)
                raise_to(solver, bound.b.unknown, solver->values[bound.b.unknown] + short_by);
        }
    }
    return excess;
}

static void aim(Solver *solver, uint32_t unknown, int64_t wanted)
{
    while (wanted > solver->values[unknown]) {
        solver->changes.count = 0;
        raise_to(solver, unknown, wanted);
        int64_t excess = push_on(solver);
        for (size_t i = solver->changes.count; excess > 0 && i > 0; i--)
            solver->values[solver->changes.items[i - 1].unknown] =
                solver->changes.items[i - 1].value;
        wanted -= excess;
    }
}

int64_t *ev_solve(const EvJournal *journal)
{
    size_t count = journal->last_unknown + (size_t)1;
    Solver solver = {journal,
                     ev_alloc(count * sizeof(int64_t)),
                     1,
                     ev_alloc(count * sizeof(size_t)),
                     ev_alloc((journal->bounds.count + 1) * sizeof(size_t)),
                     {0}};
    for (size_t i = 1; i <= journal->bounds.count; i++) {
        uint32_t unknown = journal->bounds.items[i - 1].a.unknown;
        solver.later[i] = solver.first[unknown];
        solver.first[unknown] = i;
    }
    for (uint32_t unknown = 0; unknown < count; unknown++)
        raise_to(&solver, unknown, 0);
    push_on(&solver);

    for (size_t i = 0; i < journal->entries.count; i++) {
        const EvJournalEntry *entry = &journal->entries.items[i];
        if (!ev_choice_has(entry->kind, EV_IS_TIME) || entry->is_late ||
            entry->time.unknown < solver.fixed)
            continue;
        solver.fixed = entry->time.unknown;
        int64_t from = ev_point_value(solver.values, entry->from);
        aim(&solver, entry->time.unknown,
            from + ev_usual_wait(from, entry->usual, entry->refresh) - entry->time.offset);
        solver.fixed++;
    }
    free(solver.first);
    free(solver.later);
    free(solver.changes.items);
    return solver.values;
}
