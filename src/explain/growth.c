#include "explain/growth.h"

#include "host/run.h"
#include "search/sample/sample.h"

enum {
    MOST_STEPS = 200000,
    ENDLESS_STEPS = 20000,
    ENDLESS_TIMERS = 100,
    LONG_WAIT = 1000000000, /* In milliseconds. */
    MOST_WATCHED = 1000,    /* Requests in flight. */
    MANY = 3,
    MOST_CLAUSES = 6
};

typedef struct {
    uint64_t task;
    EvSpan span;
} Request;

typedef struct {
    size_t count;
    EvSpan span; /* Where most come from, or else the first. */
} Crowd;

typedef struct {
    EvChooser chooser;
    EvTracer tracer;
    EV_VEC(Request) in_flight;
    Crowd requests, timers, values;
    size_t most_from_there; /* Of `requests`. */
    bool holds_back;        /* Each request that may take any time. */
    bool is_cut;
    EvSpan last_timer, last_held;
} Census;

static void count(Crowd *crowd, EvSpan span)
{
    if (crowd->count++ == 0)
        crowd->span = span;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    (void)sim;
    Census *census = (Census *)chooser;
    if ((choice->kind == EV_CHOICE_VALUE || choice->kind == EV_CHOICE_REPLY) && choice->most > 0)
        count(&census->values, choice->site.span);
    if (!census->holds_back || choice->kind != EV_CHOICE_ARRIVAL || !ev_is_anytime(choice))
        return choice->usual;
    if (census->in_flight.count == 0 || census->last_held.start == 0)
        census->last_held = choice->site.span;
    return ev_max(choice->usual, LONG_WAIT);
}

static void add_request(Census *census, const EvRecord *record)
{
    EV_PUSH(census->in_flight, (Request){record->task, record->span});
    size_t alike = 0;
    for (size_t i = 0; i < census->in_flight.count; i++)
        alike += census->in_flight.items[i].span.start == record->span.start;
    if (census->in_flight.count > census->requests.count)
        census->requests.count = census->in_flight.count;
    if (alike > census->most_from_there) {
        census->most_from_there = alike;
        census->requests.span = record->span;
    }
}

static void record(EvTracer *tracer, const EvRecord *record)
{
    Census *census = (Census *)((char *)tracer - offsetof(Census, tracer));
    if (record->kind == EV_RECORD_QUEUED && record->queue == EV_QUEUE_TIMER_WAIT) {
        count(&census->timers, record->span);
        census->last_timer = record->span;
    }
    if (record->kind == EV_RECORD_QUEUED && record->queue == EV_QUEUE_REQUEST &&
        census->in_flight.count < MOST_WATCHED)
        add_request(census, record);
    if (record->kind != EV_RECORD_BEGAN && record->kind != EV_RECORD_CANCELLED)
        return;
    for (size_t i = 0; i < census->in_flight.count; i++) {
        if (census->in_flight.items[i].task == record->task)
            census->in_flight.items[i] = census->in_flight.items[--census->in_flight.count];
    }
}

static Census take_census(const EvSettings *run, uint64_t most_steps, bool holds_back)
{
    Census census = {.chooser = {answer}, .tracer = {record}, .holds_back = holds_back};
    EvSettings settings = ev_unhurried(*run);
    if (settings.max_steps == 0 || settings.max_steps > most_steps)
        settings.max_steps = most_steps;
    EvSim *sim = ev_sim_new(&settings);
    /* No count of steps bounds a real process, so one that was stopped is not run again. */
    if (sim->guest->traits.runs_alone) {
        sim->settings.deadline = run->deadline;
        sim->settings.is_interrupted = run->is_interrupted;
    }
    sim->chooser = &census.chooser;
    sim->tracer = &census.tracer;
    ev_run(sim);
    census.is_cut = sim->result.end == EV_END_LIMIT;
    ev_sim_free(sim);
    free(census.in_flight.items);
    return census;
}

typedef struct {
    const EvSources *sources;
    EvBuffer causes[MOST_CLAUSES], cures[MOST_CLAUSES];
    size_t cause_count, cure_count;
} Blame;

static void suggest(Blame *blame, const char *cure)
{
    ev_appendf(&blame->cures[blame->cure_count++], "%s", cure);
}

static void blame_on(Blame *blame, EvSpan span, const char *cure, const char *cause, ...)
    EV_PRINTF(4);

static void blame_on(Blame *blame, EvSpan span, const char *cure, const char *cause, ...)
{
    EvBuffer *out = &blame->causes[blame->cause_count++];
    va_list args;
    va_start(args, cause);
    ev_vappendf(out, cause, args);
    va_end(args);
    if (span.start != 0) {
        ev_appendf(out, " (");
        ev_append_line(out, blame->sources, span);
        ev_appendf(out, ")");
    }
    if (cure != NULL)
        suggest(blame, cure);
}

/* Adds the clause "OPENING a, b LAST c", releases the items, and returns where it starts. */
static size_t add_clause(EvBuffer *out, const char *opening, EvBuffer *items, size_t count,
                         const char *last)
{
    if (count == 0)
        return 0;
    ev_appendf(out, "; ");
    size_t start = out->count;
    for (size_t i = 0; i < count; i++) {
        ev_appendf(out, "%s%s",
                   i == 0          ? opening
                   : i + 1 < count ? ", "
                                   : last,
                   ev_buffer_text(&items[i]));
        free(items[i].items);
    }
    return start;
}

static void say_size(EvCoverage *coverage, const EvSearchSettings *settings)
{
    const EvSettings *run = &settings->run;
    Census census = take_census(run, MOST_STEPS, false);
    Blame blame = {.sources = &run->world->sources};
    if (census.requests.count >= MANY)
        blame_on(&blame, census.requests.span, "fewer requests at once",
                 "the orders of %zu%s requests in flight at once", census.requests.count,
                 census.requests.count == MOST_WATCHED ? " or more" : "");
    if (coverage->givens[EV_TOOK_TIME].is_taken)
        blame_on(&blame, coverage->givens[EV_TOOK_TIME].span,
                 census.requests.count > 0 ? "narrower windows" : "fewer readings",
                 "each value that a reading of the clock can give");
    if (census.values.count >= MANY)
        blame_on(&blame, census.values.span, "fewer alternatives", "%zu choices of value or reply",
                 census.values.count);
    if (run->faults > 0 && census.requests.count > 0)
        blame_on(&blame, (EvSpan){0}, "fewer --faults", "the requests that may fail");
    if (census.timers.count >= MANY && run->jitter > 0)
        blame_on(&blame, census.timers.span, "--jitter 0", "the stalls among %zu timers",
                 census.timers.count);
    if (blame.cause_count == 0) {
        suggest(&blame, "fewer tasks at once");
        if (run->jitter > 0)
            suggest(&blame, "--jitter 0");
    }
    if (run->world->until != EV_FOREVER || census.timers.count >= MANY)
        suggest(&blame, run->world->until != EV_FOREVER ? "an earlier --until" : "--until");
    EvBuffer *reason = &coverage->reason;
    coverage->growth_at =
        add_clause(reason, "it grows with ", blame.causes, blame.cause_count, " and ");
    coverage->cure_at = add_clause(reason, "try ", blame.cures, blame.cure_count, " or ");
    if (settings->sampling.is_offered)
        ev_appendf(reason, ", or only sample it with --runs 1000");
}

static void say_endlessness(EvCoverage *coverage, const EvSettings *run)
{
    Census census = take_census(run, ENDLESS_STEPS, false);
    if (!census.is_cut)
        census = take_census(run, ENDLESS_STEPS, true);
    Blame blame = {.sources = &run->world->sources};
    if (census.is_cut && census.timers.count >= ENDLESS_TIMERS)
        blame_on(&blame, census.last_timer, NULL, "a timer that keeps firing");
    if (census.is_cut && census.last_held.start != 0)
        blame_on(&blame, census.last_held, NULL, "a request that may take any time");
    coverage->growth_at =
        add_clause(&coverage->reason, "it goes on with ", blame.causes, blame.cause_count, " and ");
}

void ev_explain_growth(EvCoverage *coverage, const EvSearchSettings *settings)
{
    if (coverage->cut == EV_CUT_ENDLESS)
        say_endlessness(coverage, &settings->run);
    else
        say_size(coverage, settings);
}
