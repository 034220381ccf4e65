/* An exported file has no control while the loop looks at the clock or polls. So whatever the loop
 * must find there is put down to the thread's last step before it. */
#include "export/pacing.h"

#include "host/run.h"

typedef struct {
    size_t last;         /* Its latest step. */
    size_t before_poll;  /* Its last step before the latest poll phase. */
    size_t requests;     /* Made so far. */
    int64_t timers_read; /* By the latest timers phase since that step, or -1. */
    bool has_waited;     /* Since that step. */
} Thread;

/* A task that will be a step when it begins. */
typedef struct {
    uint64_t id;
    size_t request;
} Pending;

typedef struct {
    EvChooser chooser;
    EvTracer tracer;
    EvChooser *inner;
    EvSim *sim;
    EvPacing *pacing;
    EV_VEC(Thread) threads;
    EV_VEC(Pending) pending; /* By id. */
    bool is_node, has_turned, is_unforced;
} Planner;

static Thread *running_thread(Planner *planner)
{
    while (planner->threads.count <= planner->sim->thread)
        EV_PUSH(planner->threads, (Thread){0});
    return &planner->threads.items[planner->sim->thread];
}

static EvStep *last_step(Planner *planner)
{
    return &planner->pacing->steps.items[running_thread(planner)->last];
}

/* A page can hold only its own thread to a schedule. */
static bool is_recording(const Planner *planner)
{
    return !planner->pacing->is_cut && (planner->is_node || planner->sim->thread == 0);
}

static void add_step(Planner *planner, const char *kind, int64_t at, EvSpan span)
{
    EvPacing *pacing = planner->pacing;
    Thread *thread = running_thread(planner);
    thread->last = pacing->steps.count;
    thread->timers_read = -1;
    thread->has_waited = false;
    EV_PUSH(pacing->steps, (EvStep){kind, planner->sim->thread, thread->last, at, at, {0}, span});
    pacing->is_cut = pacing->steps.count == EV_MAX_PACED_STEPS;
}

/* ---- Choices ---- */

static void note_reading(Planner *planner, EvSite site, int64_t time, bool is_stall)
{
    Thread *thread = running_thread(planner);
    if (site.origin == EV_FROM_SEND)
        return; /* Sending it is a step already. */
    if (planner->sim->causes.count > 0) {
        add_step(planner, "set", time, site.span);
    } else if (site.origin == EV_FROM_TIMERS_PHASE) {
        if (thread->timers_read < 0 && !thread->has_waited)
            last_step(planner)->until = time;
        thread->timers_read = time;
        planner->has_turned |= planner->sim->thread == 0;
    } else if (!planner->is_node && is_stall && !thread->has_waited) {
        last_step(planner)->until = time;
    }
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Planner *planner = (Planner *)chooser;
    EvPacing *pacing = planner->pacing;
    int64_t given = planner->inner->answer(planner->inner, sim, choice);
    EvChoiceKind kind = choice->kind;
    bool is_handed_over = ev_choice_has(kind, EV_IS_HANDED_OVER);
    planner->is_unforced =
        !planner->is_node && (sim->thread != 0 || !ev_choice_has(kind, EV_IS_FORCED_IN_PAGE));
    if (kind == EV_CHOICE_INPUT)
        EV_PUSH(pacing->inputs, choice->from + given);
    else if (is_recording(planner) && kind == EV_CHOICE_STALL)
        note_reading(planner, choice->site, choice->from + given, given > 0);
    else if (is_recording(planner) && is_handed_over &&
             (choice->least < choice->most || (kind == EV_CHOICE_FAULT && pacing->has_faults)))
        EV_PUSH(pacing->windows, (EvWindowTaken){sim->thread, given});
    return given;
}

/* ---- Records ---- */

static int compare_pending(const void *left, const void *right)
{
    uint64_t a = ((const Pending *)left)->id, b = ((const Pending *)right)->id;
    return (a > b) - (a < b);
}

static const Pending *find_pending(const Planner *planner, uint64_t id)
{
    if (planner->pending.count == 0)
        return NULL;
    return bsearch(&(Pending){id, 0}, planner->pending.items, planner->pending.count,
                   sizeof(Pending), compare_pending);
}

static void note_queued(Planner *planner, const EvRecord *record, int64_t at)
{
    bool is_message = record->queue == EV_QUEUE_MESSAGE && record->origin != EV_FROM_WORKER_EXIT;
    if (is_message && record->thread == planner->sim->thread) {
        EV_PUSH(planner->pending, (Pending){record->id, 0});
    } else if (!planner->is_node) {
        return;
    } else if (is_message || record->queue == EV_QUEUE_WORKER) {
        add_step(planner, is_message ? "post" : "spawn", at, record->span);
    } else if (record->queue == EV_QUEUE_REQUEST) {
        size_t request = running_thread(planner)->requests++;
        EV_PUSH(planner->pending, (Pending){record->id, request});
        add_step(planner, "request", at, record->span);
    }
}

/* The completions of one poll phase are all finished at the step before it. */
static void note_response(Planner *planner, const EvRecord *record, int64_t at)
{
    const Thread *thread = running_thread(planner);
    EvBuffer *finish = &planner->pacing->steps.items[thread->before_poll].finish;
    ev_appendf(finish, "%s%zu", finish->count > 0 ? ", " : "",
               find_pending(planner, record->task)->request);
    add_step(planner, "response", at, record->span);
}

static void note_began(Planner *planner, const EvRecord *record, int64_t at)
{
    EvQueue queue = record->queue;
    if (queue == EV_QUEUE_SCRIPT) {
        add_step(planner, "start", at, (EvSpan){0});
    } else if (queue == EV_QUEUE_TIMER_WAIT || queue == EV_QUEUE_TIMER) {
        int64_t read = running_thread(planner)->timers_read;
        if (planner->is_node)
            last_step(planner)->until = read >= 0 ? read : at;
        add_step(planner, "timer", at, record->span);
    } else if (queue == EV_QUEUE_IMMEDIATE && record->origin != EV_FROM_EMPTY_IMMEDIATE) {
        add_step(planner, "immediate", at, record->span);
    } else if (queue == EV_QUEUE_CLOSE) {
        add_step(planner, "close", at, record->span);
    } else if (queue == EV_QUEUE_MESSAGE && find_pending(planner, record->task) != NULL) {
        add_step(planner, "message", at, record->span);
    } else if (queue == EV_QUEUE_REQUEST && planner->is_node) {
        note_response(planner, record, at);
    }
}

static void note_record(EvTracer *tracer, const EvRecord *record)
{
    Planner *planner = (Planner *)((char *)tracer - offsetof(Planner, tracer));
    EvPacing *pacing = planner->pacing;
    int64_t at = record->time_us / 1000;
    if (record->kind == EV_RECORD_CHOSE && planner->is_unforced && !pacing->is_cut)
        ev_appendf(&pacing->unforced, "%.*s\n", EV_STR_ARG(record->text));
    if (!is_recording(planner))
        return;
    switch (record->kind) {
    case EV_RECORD_QUEUED:
        note_queued(planner, record, at);
        break;
    case EV_RECORD_BEGAN:
        note_began(planner, record, at);
        break;
    case EV_RECORD_LOGGED:
        add_step(planner, "log", at, record->span);
        break;
    case EV_RECORD_WORKED:
        if (planner->is_node && record->origin != EV_FROM_SPIN)
            add_step(planner, "work", at, record->span);
        break;
    case EV_RECORD_WAITED:
        running_thread(planner)->has_waited = true;
        break;
    case EV_RECORD_PHASE:
        if (record->origin == EV_FROM_POLL_PHASE)
            running_thread(planner)->before_poll = running_thread(planner)->last;
        else if (record->origin == EV_FROM_BEFORE_EXIT)
            pacing->starts_cold |= !planner->has_turned && record->thread == 0;
        break;
    case EV_RECORD_THREW:
        pacing->starts_cold |=
            !planner->has_turned && record->thread == 0 && record->origin == EV_FROM_EXCEPTION;
        break;
    default:
        break;
    }
}

static int compare_steps(const void *left, const void *right)
{
    const EvStep *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void ev_pacing_make(EvPacing *pacing, EvSim *sim, EvChooser *chooser)
{
    *pacing = (EvPacing){.has_faults = sim->settings.faults > 0};
    Planner planner = {.chooser = {answer},
                       .tracer = {note_record},
                       .inner = chooser,
                       .sim = sim,
                       .pacing = pacing,
                       .is_node = ev_host_is_node(sim->settings.host)};
    sim->chooser = &planner.chooser;
    sim->tracer = &planner.tracer;
    ev_run(sim);
    sim->chooser = NULL;
    sim->tracer = NULL;
    pacing->threads = (uint32_t)planner.threads.count;
    if (pacing->steps.count > 0)
        qsort(pacing->steps.items, pacing->steps.count, sizeof(EvStep), compare_steps);
    free(planner.threads.items);
    free(planner.pending.items);
}

void ev_pacing_free(EvPacing *pacing)
{
    for (size_t i = 0; i < pacing->steps.count; i++)
        free(pacing->steps.items[i].finish.items);
    free(pacing->steps.items);
    free(pacing->windows.items);
    free(pacing->inputs.items);
    free(pacing->unforced.items);
}
