#include "trace/ledger.h"

#include "base/hash.h"

static const char *keep(EvLedger *ledger, EvStr word)
{
    return word.size > 0 ? ev_names_keep(&ledger->words, word).bytes : "";
}

EvLedgerThread *ev_ledger_thread(EvLedger *ledger, uint32_t thread)
{
    while (ledger->threads.count <= thread)
        EV_PUSH(ledger->threads, ev_alloc(sizeof(EvLedgerThread)));
    return ledger->threads.items[thread];
}

/* Tasks by id */

static EvEntry **bucket_of(const EvLedger *ledger, uint64_t task)
{
    return &ledger->buckets[ev_mix(0, task) & (ledger->bucket_count - 1)];
}

/* The pointer that leads to a task, or the NULL at the end of its bucket. */
static EvEntry **slot_of(const EvLedger *ledger, uint64_t task)
{
    EvEntry **slot = bucket_of(ledger, task);
    while (*slot != NULL && (*slot)->id != task)
        slot = &(*slot)->same_bucket;
    return slot;
}

static EvEntry *find(const EvLedger *ledger, uint64_t task)
{
    return ledger->entry_count > 0 ? *slot_of(ledger, task) : NULL;
}

const EvEntry *ev_ledger_find(const EvLedger *ledger, uint64_t task)
{
    return find(ledger, task);
}

static void add_to_bucket(EvLedger *ledger, EvEntry *entry)
{
    EvEntry **bucket = bucket_of(ledger, entry->id);
    entry->same_bucket = *bucket;
    *bucket = entry;
}

static void grow_buckets(EvLedger *ledger)
{
    EvEntry **old = ledger->buckets;
    size_t old_count = ledger->bucket_count;
    ledger->bucket_count = old_count > 0 ? 2 * old_count : 64;
    ledger->buckets = ev_alloc(ledger->bucket_count * sizeof(EvEntry *));
    for (size_t i = 0; i < old_count; i++) {
        for (EvEntry *entry = old[i], *next; entry != NULL; entry = next) {
            next = entry->same_bucket;
            add_to_bucket(ledger, entry);
        }
    }
    free(old);
}

/* Queues */

static bool goes_before(const EvEntry *a, const EvEntry *b)
{
    if (!ev_queues[a->queue].is_ready && a->due_us != b->due_us)
        return a->due_us < b->due_us;
    return a->entered < b->entered;
}

static void place(EvEntries *heap, size_t at, EvEntry *entry)
{
    heap->items[at] = entry;
    entry->heap_index = at;
}

/* Fills the hole at `at` with `entry`, moving it up or down to where it belongs. */
static void settle(EvEntries *heap, size_t at, EvEntry *entry)
{
    for (; at > 0 && goes_before(entry, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        place(heap, at, heap->items[(at - 1) / 2]);
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count && goes_before(heap->items[child + 1], heap->items[child]))
            child++;
        if (!goes_before(heap->items[child], entry))
            break;
        place(heap, at, heap->items[child]);
    }
    place(heap, at, entry);
}

static void enter_queue(EvLedger *ledger, EvEntry *entry, const EvRecord *record)
{
    entry->queue = record->queue;
    entry->entered = record->id;
    if (record->due_us >= 0)
        entry->due_us = record->due_us;
    EvEntries *heap = &ev_ledger_thread(ledger, entry->thread)->queues[entry->queue];
    EV_PUSH(*heap, entry);
    settle(heap, heap->count - 1, entry);
}

static void leave_queue(EvLedger *ledger, const EvEntry *entry)
{
    EvEntries *heap = &ev_ledger_thread(ledger, entry->thread)->queues[entry->queue];
    EvEntry *last = heap->items[--heap->count];
    if (last != entry)
        settle(heap, entry->heap_index, last);
}

size_t ev_ledger_first(const EvEntries *queue, size_t most, const EvEntry **first)
{
    /* The next in order is always the top, or a child of one that is already listed. */
    size_t candidates[EV_MOST_LISTED + 2] = {0}, candidate_count = queue->count > 0, count = 0;
    while (count < most && candidate_count > 0) {
        size_t best = 0;
        for (size_t i = 1; i < candidate_count; i++)
            if (goes_before(queue->items[candidates[i]], queue->items[candidates[best]]))
                best = i;
        size_t at = candidates[best];
        candidates[best] = candidates[--candidate_count];
        first[count++] = queue->items[at];
        for (size_t child = 2 * at + 1; child <= 2 * at + 2 && child < queue->count; child++)
            candidates[candidate_count++] = child;
    }
    return count;
}

/* Running code */

const EvCallback *ev_ledger_running(EvLedger *ledger, uint32_t thread)
{
    const EvLedgerThread *state = ev_ledger_thread(ledger, thread);
    return state->open.count > 0 ? &EV_LAST(state->open) : NULL;
}

EvChain *ev_ledger_chain(EvLedger *ledger, uint32_t thread)
{
    const EvLedgerThread *state = ev_ledger_thread(ledger, thread);
    return state->chains.count > 0 ? EV_LAST(state->chains) : NULL;
}

static bool starts_turn(const EvLedgerThread *thread, const EvRecord *record)
{
    return record->kind == EV_RECORD_BEGAN && thread->open.count == 0 &&
           !ev_queues[record->queue].is_micro;
}

const EvTurn *ev_ledger_long_turn(EvLedger *ledger, uint32_t thread, const EvRecord *record)
{
    const EvLedgerThread *state = ev_ledger_thread(ledger, thread);
    bool is_over = record->kind == EV_RECORD_END ||
                   (record->thread == thread &&
                    (record->kind == EV_RECORD_WAITED || starts_turn(state, record)));
    return is_over && state->turn.length_us > EV_LONG_TASK_US ? &state->turn : NULL;
}

/* Records */

static EvSite site_of(EvLedger *ledger, const EvRecord *record)
{
    return (EvSite){keep(ledger, record->name), record->span, record->origin};
}

static void add_task(EvLedger *ledger, const EvRecord *record)
{
    EvChain *older = ev_ledger_chain(ledger, record->actor);
    EvEntry *entry = ev_alloc(sizeof *entry);
    *entry = (EvEntry){.id = record->id,
                       .due_us = -1,
                       .target = keep(ledger, record->text),
                       .thread = record->thread};
    entry->chain = ev_chain_extend(older, EV_LINK_SCHEDULED, site_of(ledger, record));
    if (++ledger->entry_count > ledger->bucket_count)
        grow_buckets(ledger);
    add_to_bucket(ledger, entry);
    enter_queue(ledger, entry, record);
}

static void remove_task(EvLedger *ledger, EvEntry *entry)
{
    leave_queue(ledger, entry);
    *slot_of(ledger, entry->id) = entry->same_bucket;
    ledger->entry_count--;
    ev_chain_release(entry->chain);
    free(entry);
}

static void begin_callback(EvLedger *ledger, EvLedgerThread *thread, const EvRecord *record)
{
    EvCallback callback = {
        .id = record->id,
        .queue = record->queue,
        .name = keep(ledger, record->name),
        .call = "",
        .target = "",
        .span = record->span,
        .has_function = record->span.start != 0,
        .began_us = record->time_us,
        .due_us = -1,
    };
    EvChain *chain = ev_ledger_chain(ledger, record->thread);
    EvEntry *entry = find(ledger, record->task);
    if (entry != NULL) {
        chain = ev_chain_hold(entry->chain);
        callback.call = chain->name;
        callback.call_span = chain->span;
        callback.origin = chain->origin;
        callback.has_function &= !ev_queues[record->queue].is_micro ||
                                 memcmp(&record->span, &chain->span, sizeof(EvSpan)) != 0;
        callback.span = callback.has_function ? callback.span : chain->span;
        callback.target = entry->target;
        callback.due_us = entry->due_us;
        remove_task(ledger, entry);
    } else if (record->queue == EV_QUEUE_LISTENER) {
        chain = ev_chain_extend(chain, EV_LINK_LISTENER, site_of(ledger, record));
    } else {
        ev_chain_hold(chain);
    }
    if (starts_turn(thread, record) || thread->turn.task.id == 0)
        thread->turn = (EvTurn){.task = callback};
    EV_PUSH(thread->open, callback);
    EV_PUSH(thread->chain_marks, thread->chains.count);
    EV_PUSH(thread->chains, ev_chain_trim(chain));
}

static void drop_chains(EvLedgerThread *thread, size_t kept)
{
    while (thread->chains.count > kept)
        ev_chain_release(thread->chains.items[--thread->chains.count]);
}

static void begin_call(EvLedger *ledger, EvLedgerThread *thread, const EvRecord *record)
{
    EvChain *older = ev_ledger_chain(ledger, record->thread);
    EvChain *chain = ev_chain_extend(older, EV_LINK_CALLED, site_of(ledger, record));
    EV_PUSH(thread->chains, ev_chain_trim(chain));
}

static void end_call(EvLedgerThread *thread)
{
    size_t of_callbacks = thread->open.count > 0 ? EV_LAST(thread->chain_marks) + 1 : 0;
    if (thread->chains.count > of_callbacks)
        drop_chains(thread, thread->chains.count - 1);
}

static void change_element(EvLedger *ledger, const EvRecord *record)
{
    uint32_t number = ev_names_add(&ledger->element_names, record->name);
    if (number == ledger->elements.count)
        EV_PUSH(ledger->elements, (EvLedgerElement){0});
    EvLedgerElement *element = &ledger->elements.items[number];
    element->text.count = 0;
    ev_append(&element->text, record->text);
    if (!element->is_unpainted)
        EV_PUSH(ledger->unpainted, number);
    element->is_unpainted = true;
}

void ev_ledger_apply(EvLedger *ledger, const EvRecord *record)
{
    EvLedgerThread *thread = ev_ledger_thread(ledger, record->thread);
    EvEntry *entry;
    switch (record->kind) {
    case EV_RECORD_QUEUED:
        add_task(ledger, record);
        break;
    case EV_RECORD_MOVED:
        if ((entry = find(ledger, record->task)) != NULL) {
            leave_queue(ledger, entry);
            enter_queue(ledger, entry, record);
        }
        break;
    case EV_RECORD_CANCELLED:
        if ((entry = find(ledger, record->task)) != NULL)
            remove_task(ledger, entry);
        break;
    case EV_RECORD_BEGAN:
        begin_callback(ledger, thread, record);
        break;
    case EV_RECORD_ENDED:
        if (thread->open.count > 0) {
            thread->open.count--;
            drop_chains(thread, thread->chain_marks.items[--thread->chain_marks.count]);
            thread->turn.length_us = record->time_us - thread->turn.task.began_us;
        }
        break;
    case EV_RECORD_CALLED:
        begin_call(ledger, thread, record);
        break;
    case EV_RECORD_RETURNED:
        end_call(thread);
        break;
    case EV_RECORD_WORKED:
        thread->turn.length_us = record->time_us - thread->turn.task.began_us;
        break;
    case EV_RECORD_PHASE:
        thread->phase = keep(ledger, record->name);
        break;
    case EV_RECORD_WAITED:
        thread->turn = (EvTurn){0};
        break;
    case EV_RECORD_CHANGED:
        change_element(ledger, record);
        break;
    case EV_RECORD_PAINTED:
        while (ledger->unpainted.count > 0)
            ledger->elements.items[ledger->unpainted.items[--ledger->unpainted.count]]
                .is_unpainted = false;
        break;
    default:
        break;
    }
}

static void free_thread(EvLedgerThread *thread)
{
    for (size_t queue = 0; queue < EV_QUEUE_COUNT; queue++) {
        EvEntries *entries = &thread->queues[queue];
        for (size_t i = 0; i < entries->count; i++) {
            ev_chain_release(entries->items[i]->chain);
            free(entries->items[i]);
        }
        free(entries->items);
    }
    drop_chains(thread, 0);
    free(thread->open.items);
    free(thread->chains.items);
    free(thread->chain_marks.items);
    free(thread);
}

void ev_ledger_free(EvLedger *ledger)
{
    for (size_t i = 0; i < ledger->threads.count; i++)
        free_thread(ledger->threads.items[i]);
    for (size_t i = 0; i < ledger->elements.count; i++)
        free(ledger->elements.items[i].text.items);
    free(ledger->threads.items);
    free(ledger->buckets);
    free(ledger->elements.items);
    free(ledger->unpainted.items);
    ev_names_free(&ledger->words);
    ev_names_free(&ledger->element_names);
    *ledger = (EvLedger){0};
}
