#include "search/bulk.h"

#include "host/run.h"

enum {
    MOST_STEPS = 200000,
    MOST_WATCHED = 1000, /* Requests in flight. */
    MANY = 3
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
} Census;

static void count(Crowd *crowd, EvSpan span)
{
    if (crowd->count++ == 0)
        crowd->span = span;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    (void)sim;
    if ((choice->kind == EV_CHOICE_VALUE || choice->kind == EV_CHOICE_REPLY) && choice->most > 0)
        count(&((Census *)chooser)->values, choice->site.span);
    return choice->usual;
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
    if (record->kind == EV_RECORD_QUEUED && record->queue == EV_QUEUE_TIMER_WAIT)
        count(&census->timers, record->span);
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

static Census take_census(EvSettings settings)
{
    Census census = {.chooser = {answer}, .tracer = {record}};
    if (settings.max_steps == 0 || settings.max_steps > MOST_STEPS)
        settings.max_steps = MOST_STEPS;
    EvSim *sim = ev_sim_new(&settings);
    sim->chooser = &census.chooser;
    sim->tracer = &census.tracer;
    ev_run(sim);
    ev_sim_free(sim);
    free(census.in_flight.items);
    return census;
}

typedef struct {
    const EvSources *sources;
    EvBuffer causes, cures;
} Blame;

static void blame_on(Blame *blame, EvSpan span, const char *cure, const char *cause, ...)
    EV_PRINTF(4);

static void blame_on(Blame *blame, EvSpan span, const char *cure, const char *cause, ...)
{
    ev_appendf(&blame->causes, "%s", blame->causes.count > 0 ? " and " : "");
    va_list args;
    va_start(args, cause);
    ev_vappendf(&blame->causes, cause, args);
    va_end(args);
    if (span.start != 0) {
        ev_appendf(&blame->causes, " (");
        ev_append_line(&blame->causes, blame->sources, span);
        ev_appendf(&blame->causes, ")");
    }
    ev_appendf(&blame->cures, "%s, ", cure);
}

void ev_say_bulk(EvCoverage *coverage, const EvSearchSettings *settings)
{
    const EvSettings *run = &settings->run;
    Census census = take_census(ev_unhurried(*run));
    Blame blame = {.sources = &run->world->sources};
    if (census.requests.count >= MANY)
        blame_on(&blame, census.requests.span, "fewer requests at once",
                 "the orders of %zu%s requests in flight at once", census.requests.count,
                 census.requests.count == MOST_WATCHED ? " or more" : "");
    if (coverage->givens[EV_TOOK_TIME].is_taken)
        blame_on(&blame, coverage->givens[EV_TOOK_TIME].span, "narrower windows",
                 "each value that a reading of the clock can give");
    if (census.values.count >= MANY)
        blame_on(&blame, census.values.span, "fewer alternatives", "%zu choices of value or reply",
                 census.values.count);
    if (run->faults > 0 && census.requests.count > 0)
        blame_on(&blame, (EvSpan){0}, "fewer --faults", "the requests that may fail");
    if (census.timers.count >= MANY && run->jitter > 0)
        blame_on(&blame, census.timers.span, "--jitter 0", "the stalls among %zu timers",
                 census.timers.count);
    if (blame.causes.count > 0)
        ev_appendf(&coverage->reason, "; it grows with %s", ev_buffer_text(&blame.causes));
    else
        ev_appendf(&blame.cures, "fewer tasks at once, --jitter 0, ");
    blame.cures.count -= strlen(", ");
    ev_appendf(&coverage->reason, "; try %.*s or an earlier --until%s",
               EV_STR_ARG(ev_buffer_str(&blame.cures)),
               settings->sampling.is_offered ? ", or only sample it with --runs 1000" : "");
    free(blame.causes.items);
    free(blame.cures.items);
}
