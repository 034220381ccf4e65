#include "host/run.h"

#include "host/page.h"
#include "host/ports.h"
#include "sim/agenda.h"

enum {
    LATEST_WORKER_START = 100,
    USUAL_START_ON_NODE = 30,
    USUAL_START_IN_BROWSER = 10,
    STEPS_BETWEEN_SNAPSHOTS = 256
};

static void switch_to(EvSim *sim, EvLoop *loop)
{
    sim->loop = loop;
    sim->clock = loop->clock;
    sim->thread = loop->thread;
}

static void begin(EvSim *sim)
{
    EvRoot *root = ev_root(sim);
    bool is_search = sim->zone.count > 0;
    /* A sleeping thread can be woken by another, which deciding late does not allow for. */
    sim->decides_late = is_search && !sim->guest->traits.has_threads;
    EvLoop *loop = root->main = ev_loop_new(sim, root->origin, 0);
    switch_to(sim, loop);
    if (sim->watcher != NULL && sim->watcher->start != NULL)
        sim->watcher->start(sim->watcher, sim);
    loop->script =
        ev_task_new(loop, EV_TASK_SCRIPT, 0, (EvSite){"main script", {0}, EV_FROM_MAIN_SCRIPT});
    ev_task_queued(loop, loop->script, EV_QUEUE_SCRIPT);
    ev_rules(loop)->init(loop);
    loop->script->callback = sim->guest->type->start(sim->guest, loop);
    loop->script->site.span = sim->guest->type->locate(sim->guest, loop->script->callback).span;
    if (is_search && !sim->guest->traits.reads_time)
        root->origin = EV_NEVER;
}

static EvOption thread_option(void *subject)
{
    const EvLoop *loop = subject;
    return (EvOption){
        loop->thread,
        loop->parent != NULL ? loop->parent->site : ev_site("main thread", (EvSpan){0}), subject};
}

static EvLoop *earliest_loop(EvSim *sim)
{
    EvSlot slots[EV_MAX_WORKERS + 1];
    size_t count = 0;
    for (EvLoop *loop = ev_root(sim)->main; loop != NULL; loop = loop->next) {
        if (loop->is_stopped)
            continue;
        EvTime time = loop->is_waiting ? ev_rules(loop)->wake_time(loop) : loop->clock->now;
        if (!ev_is_never(time))
            slots[count++] = (EvSlot){loop, time, 0};
    }
    sim->counters.steps += count / 4;
    if (count == 0)
        ev_out_of_work(sim);
    return slots[ev_pick_earliest(sim, EV_CHOICE_THREAD, slots, count, EV_NEVER, thread_option)]
        .item;
}

/* A worker starts up to 100 ms after the task that made it. A browser's cannot start sooner;
 * Node's can, since it needs nothing more from its parent. */
static void decide_start(EvSim *sim, const EvLoop *parent, EvLoop *worker)
{
    EvTime now = parent->clock->now;
    EvTime earliest = ev_is_node(parent) ? worker->clock->now : now;
    EvLeeway leeway = {EV_CHOICE_START,
                       worker->script->site,
                       earliest,
                       earliest,
                       ev_after(now, LATEST_WORKER_START),
                       ev_is_node(parent) ? USUAL_START_ON_NODE : USUAL_START_IN_BROWSER,
                       0};
    worker->is_starting = false;
    worker->clock = ev_clock_new(sim, ev_clock_choose(sim, &leeway));
    worker->script->due = worker->clock->now;
    ev_task_moved(worker, worker->script, EV_QUEUE_WORKER);
    worker->script->due = EV_NEVER;
}

static void tend_workers(EvSim *sim, const EvLoop *ran)
{
    for (EvLoop **link = &ev_root(sim)->main->next; *link != NULL;) {
        EvLoop *worker = *link;
        if (worker->is_stopped && !worker->is_past_until) {
            /* Its parent's port may outlive it, but needs none of what it held. */
            *link = worker->next;
            *worker = (EvLoop){.cell = worker->cell, .sim = sim, .is_stopped = true};
            continue;
        }
        if (worker->is_starting)
            decide_start(sim, ran, worker);
        link = &worker->next;
    }
}

static void step(EvSim *sim)
{
    EvLoop *loop = ev_root(sim)->main;
    switch_to(sim, loop);
    if (loop->next != NULL) {
        loop = earliest_loop(sim);
        switch_to(sim, loop);
    }
    ev_rules(loop)->step(loop);
    ev_release_thread(loop);
    tend_workers(sim, loop);
    if (sim->heap.wants_collection)
        ev_heap_collect(&sim->heap, NULL, 0);
}

static void stop_worker(EvSim *sim, EvLoop *worker, bool is_past_until)
{
    while (sim->causes.count > 0)
        ev_trace_ended(sim);
    worker->is_stopped = true;
    worker->is_past_until = is_past_until;
    tend_workers(sim, ev_root(sim)->main);
}

static void trace_end(EvSim *sim)
{
    const EvResult *result = &sim->result;
    if (result->stuck)
        ev_trace_ending(sim, (EvSpan){0}, EV_FROM_STUCK);
    bool is_noted = result->end == EV_END_FINISHED || result->end == EV_END_CRASHED;
    EvSite ending = is_noted ? sim->ending : (EvSite){0};
    if (result->is_bad_input)
        ending.origin = EV_FROM_BAD_INPUT;
    ev_emit(sim, (EvRecord){.kind = EV_RECORD_END,
                            .name = ev_str(ev_end_names[result->end]),
                            .text = ev_buffer_str(&result->detail),
                            .span = ending.span.start != 0 ? ending.span : result->span,
                            .origin = ending.origin,
                            .exit_code = result->exit_code,
                            .end = result->end});
}

static void finish(void *context)
{
    EvSim *sim = context;
    const EvRoot *root = ev_root(sim);
    EvResult *result = &sim->result;
    EvLoop *loop = root->main;
    if (sim->guest->type->finish != NULL && result->end != EV_END_ABANDONED)
        sim->guest->type->finish(sim->guest, loop);
    if (result->end < EV_END_LIMIT) {
        if (sim->loop == loop)
            ev_release_thread(loop);
        ev_page_end(loop);
    }
    /* On Node, an `exit` listener can take a crash back, by setting the code to 0. */
    result->crashed =
        root->has_crashed && (root->exit_code != 0 || !ev_host_is_node(sim->settings.host));
    result->exit_code = root->exit_code;
    result->stuck = result->end == EV_END_FINISHED && !root->has_exited &&
                    (loop->module_waits || sim->guest->type->is_awaiting(sim->guest, loop));
    if (result->crashed && result->end < EV_END_CRASHED)
        result->end = EV_END_CRASHED;
    if (sim->tracer != NULL)
        trace_end(sim);
}

typedef struct {
    EvSim *sim;
    bool from_start;
    EvStop stop; /* What ended the last attempt, or 0. */
} Going;

static void take_steps(void *context)
{
    const Going *going = context;
    EvSim *sim = going->sim;
    if (going->stop == EV_STOP_UNTIL && sim->thread == 0)
        ev_sim_halt(sim, EV_END_UNTIL, (EvSpan){0}, "%s", "");
    if (going->stop != 0)
        stop_worker(sim, sim->loop, going->stop == EV_STOP_UNTIL);
    sim->has_branched = false;
    if (going->from_start && going->stop == 0)
        begin(sim);
    if (sim->zone.count == 0) {
        for (;;)
            step(sim);
    }
    for (int steps = 0; steps == 0 || (!sim->has_branched && steps < STEPS_BETWEEN_SNAPSHOTS);
         steps++)
        step(sim);
}

/* Returns whether the run has ended. */
static bool go(EvSim *sim, bool from_start)
{
    Going going = {sim, from_start, 0};
    do
        going.stop = ev_attempt(&sim->escape, take_steps, &going);
    while (going.stop == EV_STOP_THREAD || going.stop == EV_STOP_UNTIL);
    /* A watcher may halt again from within `finish`, to abandon the run. */
    if (going.stop == EV_STOP_RUN)
        ev_attempt(&sim->escape, finish, sim);
    return going.stop == EV_STOP_RUN;
}

const EvResult *ev_run(EvSim *sim)
{
    ev_sim_reset(sim, false);
    go(sim, true);
    return &sim->result;
}

bool ev_run_begin(EvSim *sim)
{
    ev_sim_reset(sim, true);
    return go(sim, true);
}

bool ev_run_on(EvSim *sim)
{
    return go(sim, false);
}

EvSite ev_run_site(const EvSim *sim)
{
    return sim->loop != NULL ? ev_running_site(sim->loop) : (EvSite){0};
}
