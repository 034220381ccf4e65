/* task.h: whatever a host will call later, and queues of such things. Guests keep a task as the
 * identity of a timer, an immediate, a listener and so on. */
#ifndef EV_HOST_TASK_H
#define EV_HOST_TASK_H

#include "host/calls.h"

struct EvTask {
    EvCell cell;
    struct EvTask *next, *previous;
    EvHandle callback;
    EvHandle data; /* A message's value, a listener's type, a rejection's promise. */
    void *link;    /* A message's port, an observer's element, a timer's barrier. */

    EvTime due;
    EvTime since; /* In a browser: since when it waits to run. */

    int32_t amount; /* A timer's delay, an input's index, or the number of a reply. */
    uint8_t kind;   /* EvTaskKind */
    uint8_t queue;  /* EvQueue: where it waits. NONE once it has begun or been cancelled. */
    uint8_t source; /* In a browser: the task source that it joins. */
    uint8_t links;  /* Its place in a chain of tasks that queue each other with no delay. */
    uint8_t nesting;
    bool repeats, is_unreferenced, is_cleared;
    bool is_overdue : 1, is_open : 1, is_flagged : 1, is_in_round : 1;
    bool captures : 1, is_once : 1, is_bare : 1, has_reply : 1;

    /* Quiet. */
    uint64_t id;
    EvSite site;
    int64_t joined_ms; /* With `ticket`: its place in a browser's usual order. */
    uint64_t ticket;
};

/* A first-in, first-out queue is the pointer to its oldest task; the tasks form a ring. */

static inline void ev_fifo_push(EvTask **fifo, EvTask *task)
{
    EvTask *first = *fifo;
    if (first == NULL) {
        *fifo = task->next = task->previous = task;
        return;
    }
    task->next = first;
    task->previous = first->previous;
    first->previous = task->previous->next = task;
}

/* `fifo` is looked at only if the task is its oldest. */
static inline void ev_fifo_remove(EvTask **fifo, EvTask *task)
{
    task->previous->next = task->next;
    task->next->previous = task->previous;
    if (*fifo == task)
        *fifo = task->next == task ? NULL : task->next;
    task->next = task->previous = NULL;
}

/* Returns NULL if the queue is empty. */
static inline EvTask *ev_fifo_shift(EvTask **fifo)
{
    EvTask *task = *fifo;
    if (task != NULL)
        ev_fifo_remove(fifo, task);
    return task;
}

/* Empties `fifo`, and returns what it held as a queue. */
static inline EvTask *ev_fifo_detach(EvTask **fifo)
{
    EvTask *first = *fifo;
    *fifo = NULL;
    return first;
}

/* The task after `task`, or NULL. */
static inline EvTask *ev_fifo_next(const EvTask *fifo, const EvTask *task)
{
    return task->next != fifo ? task->next : NULL;
}

#endif
