#include "trace/sorter.h"

enum {
    /* Past this the earlier half is passed on, so an endless run holds a bounded amount. */
    MOST_HELD_BYTES = 64 * 1024 * 1024
};

static size_t size_of(const EvRecord *record)
{
    return sizeof *record + record->name.size + record->text.size;
}

static EvStr copy_of(EvStr text)
{
    return (EvStr){memcpy(ev_alloc(text.size + 1), text.bytes, text.size), text.size};
}

static int compare_records(const void *left, const void *right)
{
    const EvRecord *a = left, *b = right;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static uint64_t new_id(const EvSorter *sorter, uint64_t id)
{
    return id < sorter->first_held ? id : sorter->new_ids.items[id - sorter->first_held];
}

static void pass_on(EvSorter *sorter, EvRecord record)
{
    uint64_t *id = &sorter->new_ids.items[record.id - sorter->first_held];
    /* A message is cancelled before its time if the worker is stopped before it sends it. */
    if (record.kind == EV_RECORD_CANCELLED && new_id(sorter, record.task) == 0) {
        sorter->new_ids.items[record.task - sorter->first_held] = UINT64_MAX;
        return;
    }
    if (*id == UINT64_MAX)
        return;
    record.id = *id = ++sorter->last_id;
    record.cause = new_id(sorter, record.cause);
    record.task = new_id(sorter, record.task);
    sorter->next->record(sorter->next, &record);
}

/* Lets go of the earliest `count` records, passing on those up to `until_us`. */
static void release(EvSorter *sorter, size_t count, int64_t until_us)
{
    EvRecord *held = sorter->held.items;
    qsort(held, sorter->held.count, sizeof *held, compare_records);
    for (size_t i = 0; i < count; i++) {
        if (held[i].time_us <= until_us)
            pass_on(sorter, held[i]);
        sorter->held_bytes -= size_of(&held[i]);
        free((char *)held[i].name.bytes);
        free((char *)held[i].text.bytes);
    }
    sorter->held.count -= count;
    memmove(held, held + count, sorter->held.count * sizeof *held);
}

/* The end of the process is the end of its workers too, though they may have been run further. */
static void add_end(EvSorter *sorter, EvRecord end)
{
    bool stops_workers = end.origin == EV_FROM_EXIT_CALL || end.origin == EV_FROM_FATAL_ERROR;
    for (size_t i = 0; i < sorter->held.count && !stops_workers; i++)
        end.time_us = ev_max(end.time_us, sorter->held.items[i].time_us);
    release(sorter, sorter->held.count, end.time_us);
    pass_on(sorter, end);
    free(sorter->held.items);
    free(sorter->new_ids.items);
    *sorter = ev_sorter(sorter->next);
}

static void add_record(EvTracer *tracer, const EvRecord *record)
{
    EvSorter *sorter = (EvSorter *)tracer;
    if (sorter->first_held == 0 && record->queue != EV_QUEUE_WORKER) {
        sorter->next->record(sorter->next, record);
        return;
    }
    if (sorter->first_held == 0) {
        sorter->first_held = record->id;
        sorter->last_id = record->id - 1;
    }
    while (sorter->new_ids.count <= record->id - sorter->first_held)
        EV_PUSH(sorter->new_ids, 0);
    if (record->kind == EV_RECORD_END) {
        add_end(sorter, *record);
        return;
    }
    EvRecord copy = *record;
    copy.name = copy_of(record->name);
    copy.text = copy_of(record->text);
    EV_PUSH(sorter->held, copy);
    sorter->held_bytes += size_of(record);
    if (sorter->held_bytes > MOST_HELD_BYTES)
        release(sorter, (sorter->held.count + 1) / 2, INT64_MAX);
}

EvSorter ev_sorter(EvTracer *next)
{
    return (EvSorter){.tracer = {add_record}, .next = next};
}
