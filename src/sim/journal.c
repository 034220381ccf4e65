#include "sim/journal.h"

static EvPoint point_of(const EvJournal *journal, EvTime time)
{
    EvPoint point = journal->meaning[ev_time_unknown(time)];
    point.offset += ev_time_offset(time);
    return point;
}

void ev_journal_clear(EvJournal *journal)
{
    journal->meaning[1] = (EvPoint){0};
    journal->last_unknown = 0;
    journal->bounds.count = journal->entries.count = journal->waits.count = 0;
}

void ev_journal_free(EvJournal *journal)
{
    free(journal->bounds.items);
    free(journal->entries.items);
    free(journal->waits.items);
}

void ev_journal_assume(EvJournal *journal, EvTime a, EvTime b)
{
    EV_PUSH(journal->bounds, (EvBound){point_of(journal, a), point_of(journal, b)});
}

void ev_journal_unknown(EvJournal *journal, EvTime time, EvTime earliest, EvTime latest)
{
    journal->meaning[ev_time_unknown(time)] = (EvPoint){++journal->last_unknown, 0};
    ev_journal_assume(journal, earliest, time);
    if (!ev_is_never(latest))
        ev_journal_assume(journal, time, latest);
}

void ev_journal_rename(EvJournal *journal, const EvTime *times, uint32_t count)
{
    EvPoint renamed[EV_UNKNOWNS];
    for (uint32_t i = 0; i < count; i++)
        renamed[i] = point_of(journal, times[i]);
    memcpy(journal->meaning + 1, renamed, count * sizeof *renamed);
}

void ev_journal_time(EvJournal *journal, const EvLeeway *leeway, EvTime time)
{
    EV_PUSH(journal->entries, (EvJournalEntry){.kind = leeway->kind,
                                               .time = point_of(journal, time),
                                               .from = point_of(journal, leeway->from),
                                               .usual = leeway->usual,
                                               .refresh = leeway->refresh});
}

void ev_journal_pick(EvJournal *journal, EvChoiceKind kind, uint64_t id, bool decides_late)
{
    /* A browser that dozes may wake to find nothing, and doze again. A plain run knows when each
     * response arrives, and sleeps once: it never meets the first pick, or the reading after it. */
    size_t count = journal->entries.count;
    if (decides_late && kind == EV_CHOICE_TASK && id == EV_OPTION_SLEEP && count >= 2) {
        const EvJournalEntry *before = &journal->entries.items[count - 2];
        if (before->kind == kind && before->id == id)
            journal->entries.count -= 2;
    }
    EV_PUSH(journal->entries, (EvJournalEntry){.kind = kind, .id = id});
}

void ev_journal_request(EvJournal *journal, uint64_t id, EvTime from, EvWindow window)
{
    EV_PUSH(journal->entries, (EvJournalEntry){.kind = EV_CHOICE_ARRIVAL,
                                               .id = id,
                                               .from = point_of(journal, from),
                                               .is_late = true,
                                               .window = window});
}

void ev_journal_wait(EvJournal *journal, uint64_t id, EvTime since)
{
    EV_PUSH(journal->waits, (EvWait){id, point_of(journal, since)});
}

static EvJournalEntry *find_request(const EvJournal *journal, uint64_t id)
{
    EvJournalEntry *entry = &EV_LAST(journal->entries);
    while (!entry->is_late || entry->id != id)
        entry--;
    return entry;
}

void ev_journal_absence(EvJournal *journal, uint64_t id, EvTime now)
{
    find_request(journal, id)->not_before = point_of(journal, ev_after(now, 1));
}

void ev_journal_arrival(EvJournal *journal, uint64_t id, uint64_t with, EvTime now)
{
    EvJournalEntry *entry = find_request(journal, id);
    entry->has_arrived = true;
    entry->time = point_of(journal, now);
    for (size_t i = 0; with != 0 && i < journal->waits.count; i++) {
        if (journal->waits.items[i].id == with)
            entry->time = journal->waits.items[i].since;
    }
}
