#include "sim/numbering.h"

enum {
    MOST_NUMBERED = 1 << 16
};

static uint32_t line_of(EvNumbering *numbering, const EvSources *sources, EvStr name, EvSpan span)
{
    uint32_t start = ev_place(sources, span).line_start;
    numbering->key.count = 0;
    ev_append(&numbering->key, (EvStr){(const char *)&start, sizeof start});
    ev_append(&numbering->key, name);
    uint32_t line = ev_names_add(&numbering->lines, ev_buffer_str(&numbering->key));
    if (line == numbering->counts.count)
        EV_PUSH(numbering->counts, (EvLineCount){0});
    return line;
}

static int compare_tasks(const void *task, const void *numbered)
{
    uint64_t a = *(const uint64_t *)task, b = ((const EvNumbered *)numbered)->task;
    return (a > b) - (a < b);
}

static const EvNumbered *find(const EvNumbering *numbering, uint64_t task)
{
    if (numbering->tasks.count == 0)
        return NULL;
    return bsearch(&task, numbering->tasks.items, numbering->tasks.count, sizeof(EvNumbered),
                   compare_tasks);
}

void ev_numbering_see(EvNumbering *numbering, const EvSources *sources, EvRecord *record)
{
    bool is_request = record->queue == EV_QUEUE_REQUEST;
    if (record->kind == EV_RECORD_BEGAN)
        numbering->running = is_request ? ev_number_of_task(numbering, record->task) : 0;
    if (record->kind != EV_RECORD_QUEUED || !is_request || numbering->tasks.count == MOST_NUMBERED)
        return;
    EvNumbered numbered = {record->task, line_of(numbering, sources, record->name, record->span),
                           0};
    const EvNumbered *first = find(numbering, record->first_part);
    EvLineCount *count = &numbering->counts.items[numbered.line];
    count->has_lanes |= record->lane.size > 0;
    record->number = numbered.number = first != NULL ? first->number : ++count->requests;
    EV_PUSH(numbering->tasks, numbered);
}

uint32_t ev_number_of_task(const EvNumbering *numbering, uint64_t task)
{
    const EvNumbered *found = find(numbering, task);
    return found != NULL && numbering->counts.items[found->line].requests > 1 ? found->number : 0;
}

/* An event gets its time when it comes to the head of its lane, which may be after its record. */
uint32_t ev_number_of_next(EvNumbering *numbering, const EvSources *sources, EvSite site)
{
    if (numbering->tasks.count == MOST_NUMBERED)
        return 0;
    if (site.origin == EV_FROM_LATER_PART)
        return numbering->running;
    uint32_t line = line_of(numbering, sources, ev_str(site.name), site.span);
    EvLineCount count = numbering->counts.items[line];
    return count.requests > 0 && !count.has_lanes ? count.requests + 1 : 0;
}

void ev_numbering_free(EvNumbering *numbering)
{
    ev_names_free(&numbering->lines);
    free(numbering->counts.items);
    free(numbering->tasks.items);
    free(numbering->key.items);
    *numbering = (EvNumbering){0};
}
