/* troubles.c: an endless run is blamed on a *site*, a place in the source that queues tasks: the
 * one whose tasks ran most often, among those that lead back to themselves. */
#include "trace/troubles.h"

#include "trace/phrases.h"

enum {
    MOST_LINKS_SHOWN = 12,
    MOST_STARVED_SHOWN = 8,
    STARVED_SHOWN_PER_QUEUE = 3
};

typedef struct {
    EvSpan span;
    const char *call;
    EvOrigin origin;
    bool is_micro;
    bool recurs;   /* One of its tasks has led to another. */
    uint64_t runs; /* In the whole run, or for microtasks in `turn`. */
    uint64_t turn;
    EvChain *rejection; /* What led to the last promise that was rejected here. */
    bool is_reported;
} Site;

typedef struct {
    EvReport report;
    const EvSources *sources;
    EvDiags *diags;
    EvLedger ledger;
    EvNames site_numbers; /* Of spans, as bytes. */
    EV_VEC(Site) sites;
    uint32_t last_site;    /* Of the last callback to begin, or EV_NO_NAME. */
    bool is_last_unplaced; /* It may stand for many microtasks that were not told apart. */
    EvChain *last_chain;   /* Of the last callback to end. */
    EvSpan last_throw;
    EvBuffer words;
} Diagnosis;

static Site *site_at(Diagnosis *diagnosis, EvSpan span)
{
    uint32_t number =
        ev_names_add(&diagnosis->site_numbers, (EvStr){(const char *)&span, sizeof span});
    if (number == diagnosis->sites.count)
        EV_PUSH(diagnosis->sites, (Site){.span = span});
    return &diagnosis->sites.items[number];
}

static EvBuffer *fresh_words(Diagnosis *diagnosis)
{
    diagnosis->words.count = 0;
    return &diagnosis->words;
}

static bool is_same_call(const EvChain *a, const EvChain *b)
{
    return a->span.start == b->span.start && a->span.end == b->span.end && a->name == b->name;
}

static bool leads_to_itself(const EvChain *chain)
{
    for (const EvChain *link = chain->older; link != NULL; link = link->older)
        if (is_same_call(link, chain))
            return true;
    return chain->origin == EV_FROM_INTERVAL;
}

static void count_run(Diagnosis *diagnosis, uint32_t thread)
{
    const EvLedgerThread *state = ev_ledger_thread(&diagnosis->ledger, thread);
    const EvCallback *callback = &EV_LAST(state->open);
    diagnosis->is_last_unplaced = callback->call_span.start == 0;
    if (diagnosis->is_last_unplaced)
        return;
    Site *site = site_at(diagnosis, callback->call_span);
    site->call = callback->call;
    site->origin = callback->origin;
    site->is_micro = ev_queues[callback->queue].is_micro;
    if (site->is_micro && site->turn != state->turn.task.id) {
        site->runs = 0;
        site->recurs = false;
    }
    site->turn = state->turn.task.id;
    site->runs++;
    site->recurs = site->recurs || leads_to_itself(ev_ledger_chain(&diagnosis->ledger, thread));
    diagnosis->last_site = (uint32_t)(site - diagnosis->sites.items);
}

/* The busiest site that recurs: of the microtasks in `turn`, or of all tasks if that is 0. */
static const Site *busiest_site(const Diagnosis *diagnosis, uint64_t turn)
{
    const Site *busiest = NULL;
    for (size_t i = 0; i < diagnosis->sites.count; i++) {
        const Site *site = &diagnosis->sites.items[i];
        bool counts =
            site->recurs && (turn != 0 ? site->is_micro && site->turn == turn : !site->is_micro);
        if (counts && (busiest == NULL || site->runs > busiest->runs))
            busiest = site;
    }
    return busiest;
}

/* Crashes */

static void say_link(EvBuffer *words, const EvSources *sources, const EvChain *link)
{
    static const char *const openings[] = {
        [EV_LINK_SCHEDULED] = "scheduled by",
        [EV_LINK_CALLED] = "in",
        [EV_LINK_LISTENER] = "in the listener",
    };
    bool is_await = ev_is_suspension(link->origin);
    ev_append(words, ev_str(is_await ? "resumed after" : openings[link->kind]));
    if (*link->name != '\0')
        ev_appendf(words, " `%s`", link->name);
    else if (link->kind == EV_LINK_CALLED)
        ev_append(words, ev_str(" a block"));
    if (link->span.start != 0) {
        ev_append(words, ev_str(link->kind == EV_LINK_CALLED ? ", called at " : " at "));
        ev_append_line(words, sources, link->span);
    }
}

static void note_chain(Diagnosis *diagnosis, EvDiag *diag, const EvChain *link)
{
    bool is_cut = false;
    for (size_t shown = 0; link != NULL && shown < MOST_LINKS_SHOWN; link = link->older, shown++) {
        if (link->origin == EV_FROM_MAIN_SCRIPT)
            return;
        if (link->origin == EV_FROM_ANONYMOUS || link->origin == EV_FROM_MODULE_END)
            continue;
        EvBuffer *words = fresh_words(diagnosis);
        say_link(words, diagnosis->sources, link);
        if (link->older != NULL && is_same_call(link, link->older))
            ev_append(words, ev_str(", repeatedly"));
        while (link->older != NULL && is_same_call(link, link->older))
            link = link->older;
        is_cut = link->is_cut;
        ev_diag_note(diag, "%s", ev_buffer_text(words));
    }
    if (is_cut || link != NULL)
        ev_diag_note(diag, "earlier calls are left out");
}

static void report_throw(Diagnosis *diagnosis, const EvRecord *record)
{
    EvBuffer *words = fresh_words(diagnosis);
    ev_say_throw(words, record);
    diagnosis->last_throw = record->span;
    EvDiag *diag = ev_diag_error(diagnosis->diags, record->span, "%s", ev_buffer_text(words));
    if (record->origin == EV_FROM_REJECTION)
        note_chain(diagnosis, diag, site_at(diagnosis, record->span)->rejection);
    else if (ev_ledger_running(&diagnosis->ledger, record->thread) != NULL)
        note_chain(diagnosis, diag, ev_ledger_chain(&diagnosis->ledger, record->thread));
    else
        note_chain(diagnosis, diag, diagnosis->last_chain);
}

static void remember_chain(Diagnosis *diagnosis, EvChain **memory, uint32_t thread)
{
    EvChain *chain = ev_chain_hold(ev_ledger_chain(&diagnosis->ledger, thread));
    ev_chain_release(*memory);
    *memory = chain;
}

/* Endless runs */

static void note_starved_task(Diagnosis *diagnosis, EvDiag *diag, const EvEntry *entry)
{
    EvBuffer *words = fresh_words(diagnosis);
    bool is_timer = entry->queue == EV_QUEUE_TIMER || entry->queue == EV_QUEUE_TIMER_WAIT;
    ev_append(words, ev_str(is_timer ? "the timer from " : "the "));
    ev_say_task(words, diagnosis->sources, entry);
    if (entry->due_us >= 0) {
        ev_append(words, ev_str(", due at "));
        ev_say_time(words, entry->due_us);
        ev_append_char(words, ',');
    }
    ev_diag_note(diag, "%s never got its turn", ev_buffer_text(words));
}

static void note_starved_tasks(Diagnosis *diagnosis, EvDiag *diag, uint32_t thread, EvSpan culprit)
{
    const EvLedgerThread *state = ev_ledger_thread(&diagnosis->ledger, thread);
    size_t shown = 0, more = 0;
    for (EvQueue queue = EV_QUEUE_TIMER_WAIT; queue < EV_QUEUE_COUNT; queue++) {
        const EvEntry *first[STARVED_SHOWN_PER_QUEUE];
        size_t count = ev_ledger_first(&state->queues[queue], EV_COUNT(first), first);
        if (ev_queues[queue].is_micro && count > 0 &&
            site_at(diagnosis, first[0]->chain->span)->recurs)
            continue;
        more += state->queues[queue].count;
        for (size_t i = 0; i < count && shown < MOST_STARVED_SHOWN; i++, more--) {
            if (culprit.start != 0 && first[i]->chain->span.start == culprit.start)
                continue;
            note_starved_task(diagnosis, diag, first[i]);
            shown++;
        }
    }
    if (more > 0)
        ev_diag_note(diag, "nor did %zu more", more);
}

static void report_starvation(Diagnosis *diagnosis, const EvRecord *record)
{
    const EvLedgerThread *thread = ev_ledger_thread(&diagnosis->ledger, record->thread);
    const Site *site = busiest_site(diagnosis, thread->turn.task.id);
    bool is_chain =
        site != NULL && site->is_micro && diagnosis->sites.items[diagnosis->last_site].runs > 1;
    EvSpan span = is_chain ? site->span : record->span;
    EvDiag *diag;
    if (is_chain) {
        EvBuffer *runs = fresh_words(diagnosis);
        ev_appendf(runs, "%s", diagnosis->is_last_unplaced ? "at least " : "");
        ev_say_count(runs, site->runs);
        diag =
            ev_diag_error(diagnosis->diags, span,
                          "the event loop is starved: this `%s` keeps queuing itself", site->call);
        ev_diag_note(diag, "it ran %s times, and the loop cannot turn until its queue is empty",
                     ev_buffer_text(runs));
    } else {
        diag = ev_diag_error(diagnosis->diags, span,
                             "the event loop is starved: this code loops and never returns to it");
    }
    note_starved_tasks(diagnosis, diag, record->thread, is_chain ? span : (EvSpan){0});
    ev_diag_help(diag,
                 "let the loop turn, with `setTimeout` say; if this does end, raise --max-steps");
}

static void report_endless_run(Diagnosis *diagnosis, const EvRecord *record)
{
    const Site *site = busiest_site(diagnosis, 0);
    EvDiag *diag;
    if (site == NULL)
        diag = ev_diag_error(diagnosis->diags, record->span,
                             "the run reached the step limit: it is very long, or never ends");
    else if (site->origin == EV_FROM_INTERVAL)
        diag = ev_diag_error(diagnosis->diags, site->span,
                             "the run never ends: this `setInterval` is never cleared");
    else
        diag = ev_diag_error(diagnosis->diags, site->span,
                             "the run never ends: each `%s` here leads to another", site->call);
    EvBuffer *time = fresh_words(diagnosis);
    ev_say_time(time, record->time_us);
    ev_diag_note(diag, "the loop was still turning when the step limit stopped it, at %s",
                 ev_buffer_text(time));
    ev_diag_help(
        diag,
        "end it with a line such as `until 5s`, or --until 5s; if it does end, raise --max-steps");
}

/* Stuck awaits */

static void report_stuck(Diagnosis *diagnosis)
{
    EvDiags found = {0};
    for (size_t thread = 0; thread < diagnosis->ledger.threads.count; thread++) {
        const EvEntries *waiting =
            &diagnosis->ledger.threads.items[thread]->queues[EV_QUEUE_PROMISE];
        for (size_t i = 0; i < waiting->count; i++) {
            const EvChain *call = waiting->items[i]->chain;
            if (!ev_is_suspension(call->origin) || call->span.start == 0)
                continue;
            Site *site = site_at(diagnosis, call->span);
            if (!site->is_reported)
                ev_diag_add(&found, EV_NOTE, call->span, "stuck");
            site->is_reported = true;
        }
    }
    ev_diags_sort(&found);
    for (size_t i = 0; i < found.list.count; i++)
        ev_diag_add(diagnosis->diags, EV_NOTE, found.list.items[i].span,
                    "stuck: the run ended while this `await` was still waiting");
    ev_diags_free(&found);
}

static void report_end(Diagnosis *diagnosis, const EvRecord *record)
{
    EvBuffer *words = fresh_words(diagnosis);
    ev_append_visible(words, record->text);
    const char *text = ev_buffer_text(words);
    switch (record->end) {
    case EV_END_STARVED:
        report_starvation(diagnosis, record);
        break;
    case EV_END_LIMIT:
        if (*text == '\0')
            report_endless_run(diagnosis, record);
        else
            ev_diag_error(diagnosis->diags, record->span, "%s", text);
        break;
    case EV_END_FAILED: {
        /* JavaScript's `assert` throws, so it may have been reported as that. */
        if (diagnosis->last_throw.start == record->span.start && record->span.start != 0)
            break;
        EvDiag *diag = ev_diag_error(diagnosis->diags, record->span, "assertion failed%s%s",
                                     *text != '\0' ? ": " : "", text);
        note_chain(diagnosis, diag, ev_ledger_chain(&diagnosis->ledger, record->thread));
        break;
    }
    case EV_END_FINISHED:
        report_stuck(diagnosis);
        if (*text != '\0')
            ev_diag_add(diagnosis->diags, EV_NOTE, record->span, "%s", text);
        break;
    default:
        break;
    }
}

static void read_record(EvTracer *tracer, const EvRecord *record)
{
    Diagnosis *diagnosis = (Diagnosis *)tracer;
    if (record->kind == EV_RECORD_ENDED)
        remember_chain(diagnosis, &diagnosis->last_chain, record->thread);
    ev_ledger_apply(&diagnosis->ledger, record);
    if (record->kind == EV_RECORD_BEGAN)
        count_run(diagnosis, record->thread);
    else if (record->kind == EV_RECORD_SETTLED && record->origin == EV_FROM_REJECTION)
        remember_chain(diagnosis, &site_at(diagnosis, record->span)->rejection, record->thread);
    else if (record->kind == EV_RECORD_THREW && !record->handled)
        report_throw(diagnosis, record);
    else if (record->kind == EV_RECORD_END)
        report_end(diagnosis, record);
}

static void close_diagnosis(EvReport *report)
{
    Diagnosis *diagnosis = (Diagnosis *)report;
    for (size_t i = 0; i < diagnosis->sites.count; i++)
        ev_chain_release(diagnosis->sites.items[i].rejection);
    ev_chain_release(diagnosis->last_chain);
    ev_ledger_free(&diagnosis->ledger);
    ev_names_free(&diagnosis->site_numbers);
    free(diagnosis->sites.items);
    free(diagnosis->words.items);
    free(diagnosis);
}

EvReport *ev_troubles_open(const EvWorld *world, EvDiags *diags)
{
    Diagnosis *diagnosis = ev_alloc(sizeof *diagnosis);
    diagnosis->report = (EvReport){{read_record}, close_diagnosis};
    diagnosis->sources = &world->sources;
    diagnosis->diags = diags;
    diagnosis->last_site = EV_NO_NAME;
    return &diagnosis->report;
}
