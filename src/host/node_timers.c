/* Node's timers: one first-in, first-out list for each duration, a queue of those lists by expiry,
 * and a single alarm. A list's expiry changes only when the pass finds its head not due, which is
 * why a late loop does not keep deadline order. */
#include "host/node_loop.h"

enum {
    FEW_LISTS = 8,
    NEXT_LISTS = 4
};

struct EvTimerList {
    EvCell cell;
    EvTask *timers;
    EvTimerList *chain; /* In lists_by_delay. */
    int64_t delay;
    uint64_t ticket; /* Quiet. */
};

static EvWord *bucket_of(EvRow *table, int64_t delay)
{
    /* Neighbouring delays stay apart, and so do multiples of a round number. */
    uint64_t spread = (uint32_t)((uint64_t)delay * 2654435761U);
    return &table->items[spread * ev_row_size(table) >> 32];
}

static EvTimerList *find_list(const EvNodeLoop *node, int64_t delay)
{
    if (node->lists_by_delay != NULL) {
        EvTimerList *list = ev_word_cell(*bucket_of(node->lists_by_delay, delay));
        while (list != NULL && list->delay != delay)
            list = list->chain;
        return list;
    }
    for (size_t i = 0; node->lists != NULL && i < node->lists->count; i++) {
        EvTimerList *list = node->lists->slots[i].item;
        if (list->delay == delay && list->ticket != 0)
            return list;
    }
    return NULL;
}

static void hash_list(EvRow *table, EvTimerList *list)
{
    EvWord *bucket = bucket_of(table, list->delay);
    list->chain = ev_word_cell(*bucket);
    *bucket = ev_cell_word(list);
}

static EvTimerList *add_list(EvLoop *loop, int64_t delay, EvTime expiry)
{
    EvSim *sim = loop->sim;
    EvNodeLoop *node = ev_node(loop);
    EvTimerList *list = ev_heap_new(&sim->heap, EV_TIMELESS_SHAPE(EvTimerList, EV_CELL_OTHER,
                                                                  offsetof(EvTimerList, delay),
                                                                  offsetof(EvTimerList, ticket)));
    list->delay = delay;
    ev_agenda_add(sim, &node->lists, list, expiry);
    size_t count = ev_agenda_size(node->lists);
    if (count > FEW_LISTS && count > ev_row_size(node->lists_by_delay)) {
        node->lists_by_delay =
            ev_heap_new_with_tail(&sim->heap, (EvCell){.words = 1}, EV_TAIL_REFS, 4 * count);
        for (size_t i = 0; i < node->lists->count; i++) {
            if (ev_slot_is_live(&node->lists->slots[i]))
                hash_list(node->lists_by_delay, node->lists->slots[i].item);
        }
    } else if (node->lists_by_delay != NULL) {
        hash_list(node->lists_by_delay, list);
    }
    return list;
}

static void delete_list(EvLoop *loop, EvTimerList *list)
{
    EvNodeLoop *node = ev_node(loop);
    ev_agenda_remove(loop->sim, &node->lists, list);
    if (node->lists_by_delay == NULL)
        return;
    EvWord *bucket = bucket_of(node->lists_by_delay, list->delay);
    EvTimerList *before = ev_word_cell(*bucket);
    if (before == list)
        *bucket = ev_cell_word(list->chain);
    for (; before != list; before = before->chain) {
        if (before->chain == list) {
            before->chain = list->chain;
            break;
        }
    }
    list->chain = NULL;
    if (ev_agenda_size(node->lists) == 0)
        node->lists_by_delay = NULL;
}

static EvTime read_clock(EvLoop *loop, EvSite site)
{
    return ev_node(loop)->cached = ev_clock_read(loop->sim, site);
}

/* A timer is open from when it is set until it has finished or been cleared. */
static void set_open(EvLoop *loop, EvTask *timer, bool is_open)
{
    if (timer->is_open != is_open && !timer->is_unreferenced)
        ev_node(loop)->referenced_timers += is_open ? 1 : -1;
    timer->is_open = is_open;
}

static void insert(EvLoop *loop, EvTask *timer, EvTime start)
{
    EvNodeLoop *node = ev_node(loop);
    timer->due = ev_after(start, timer->amount);
    EvTimerList *list = find_list(node, timer->amount);
    if (list == NULL) {
        list = add_list(loop, timer->amount, timer->due);
        if (ev_earlier(loop->sim, timer->due, node->next)) {
            node->next = timer->due;
            node->wake = ev_after(node->cached, timer->amount);
        }
    }
    if (timer->next != NULL) {
        ev_fifo_remove(&list->timers, timer);
        ev_task_moved(loop, timer, EV_QUEUE_TIMER_WAIT);
    } else {
        ev_task_queued(loop, timer, EV_QUEUE_TIMER_WAIT);
    }
    ev_fifo_push(&list->timers, timer);
    set_open(loop, timer, true);
}

void ev_node_set_timer(EvLoop *loop, EvTask *timer, double delay)
{
    timer->amount = delay >= 1 && delay <= INT32_MAX ? (int32_t)delay : 1;
    loop->rule = delay > INT32_MAX ? EV_RULE_LONGEST_DELAY
                 : delay >= 1      ? EV_RULE_NONE
                                   : EV_RULE_LEAST_DELAY;
    insert(loop, timer, read_clock(loop, timer->site));
}

void ev_refresh_timer(EvLoop *loop, EvTask *timer, EvSpan span)
{
    if (!timer->is_cleared)
        insert(loop, timer, read_clock(loop, ev_site("refresh", span)));
}

void ev_node_clear_timer(EvLoop *loop, EvTask *timer, EvSpan span)
{
    /* One that has fired can still be refreshed after this, but has nothing left to call. */
    timer->callback = 0;
    if (!timer->is_open)
        return;
    timer->is_cleared = true;
    timer->due = EV_NEVER;
    set_open(loop, timer, false);
    EvTimerList *list = find_list(ev_node(loop), timer->amount);
    if (list == NULL)
        return;
    if (timer->next != NULL) {
        ev_fifo_remove(&list->timers, timer);
        ev_task_cancelled(loop, timer, span);
    }
    if (!timer->is_unreferenced && list->timers == NULL)
        delete_list(loop, list);
}

/* The pass starts over with the same `now`. That is what Node does after a handled throw. */
static void restart_pass(EvNodeLoop *node)
{
    node->list = NULL;
    node->chosen = NULL;
    node->has_run_list = node->has_run_timer = false;
    node->next = EV_NEVER;
}

static void end_pass(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    const EvSlot *first = ev_agenda_first(node->lists);
    if (first != NULL) {
        node->next = first->time;
        node->wake = ev_latest(loop->sim, first->time, ev_after(node->cached, 1));
    }
    node->now = EV_NEVER;
    node->has_run_list = node->has_run_timer = false;
    node->stage = EV_NODE_TIMERS_AGAIN;
    ev_node_drain(loop);
}

/* Moves on to the next list that has expired. Returns false if there is none. */
static bool enter_list(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    const EvSlot *first = ev_agenda_first(node->lists);
    if (first == NULL || ev_earlier(loop->sim, node->now, first->time))
        return false;
    node->list = first->item;
    node->has_run_timer = false;
    if (node->has_run_list && !ev_node_drain(loop))
        restart_pass(node);
    else
        node->has_run_list = true;
    return true;
}

/* Timers run in another order than they were made in, so the next ones are seldom in the cache. */
static void look_ahead(const EvNodeLoop *node, const EvTask *head)
{
    ev_cell_prefetch(head->next);
    ev_cell_prefetch(head->previous);
    for (size_t i = 1; head->next == head && i <= NEXT_LISTS && i < node->lists->count; i++)
        __builtin_prefetch(((const EvTimerList *)node->lists->slots[i].item)->timers);
}

/* Sets node->chosen, with the drain before it done, or else ends the pass. */
static void choose_timer(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    for (node->chosen = NULL; node->chosen == NULL;) {
        EvTimerList *list = node->list;
        if (list == NULL) {
            if (enter_list(loop))
                continue;
            end_pass(loop);
            return;
        }
        EvTask *head = list->timers;
        if (head == NULL) {
            if (list->ticket != 0)
                delete_list(loop, list);
            node->list = NULL;
        } else if (ev_earlier(loop->sim, node->now, head->due)) {
            ev_agenda_remove(loop->sim, &node->lists, list);
            ev_agenda_add(loop->sim, &node->lists, list, head->due);
            node->list = NULL;
        } else {
            /* Chosen before the drain: a tick can still clear it, but not postpone it. */
            node->chosen = head;
            look_ahead(node, head);
            if (node->has_run_timer && !ev_node_drain(loop))
                restart_pass(node);
            else if (head->is_cleared)
                node->chosen = NULL;
        }
    }
}

void ev_node_begin_pass(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    node->wake = EV_NEVER;
    node->now = read_clock(loop, (EvSite){"timers phase", {0}, EV_FROM_TIMERS_PHASE});
    node->stage = EV_NODE_PASS;
    restart_pass(node);
    choose_timer(loop);
}

void ev_node_run_timer(EvLoop *loop)
{
    EvNodeLoop *node = ev_node(loop);
    EvTask *timer = node->chosen;
    node->has_run_timer = true;
    ev_fifo_remove(&node->list->timers, timer);
    EvTime start = timer->repeats ? read_clock(loop, timer->site) : EV_NEVER;

    ev_task_begin(loop, timer);
    timer->due = EV_NEVER;
    EvThrown thrown =
        timer->callback != 0 ? ev_call(loop, timer->callback, (EvArg){0}) : (EvThrown){0};
    if (timer->repeats && !timer->is_cleared)
        insert(loop, timer, start);
    else if (timer->next == NULL)
        set_open(loop, timer, false);
    if (thrown.value != 0) {
        ev_report_uncaught(loop, thrown);
        restart_pass(node);
    }
    ev_task_end(loop);
    choose_timer(loop);
}
