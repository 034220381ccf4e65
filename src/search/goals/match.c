/* A run is abandoned at its first line that differs from the log, so the search follows only the
 * schedules that explain it so far. */
#include "search/goals/match.h"

#include "search/find.h"

enum {
    MOST_NEXT_LINES = 12
};

typedef struct {
    EvGoal goal;
    EvStr log;
    const EvLineFilter *filter; /* May be NULL. */
    EvMatch *match;
    EvSchedule *witness;
    EvBuffer line;
} Matcher;

/* The watcher's state in a run. */
typedef struct {
    EvCell cell;
    uint64_t matched; /* Bytes of the log. */
} Position;

/* The length of the escape sequence at the start of `text` (ECMA-48 5.4 and 8.3.89), or 0. */
static size_t escape_size(EvStr text)
{
    if (text.size < 2 || text.bytes[0] != '\033')
        return 0;
    size_t at = 2;
    if (text.bytes[1] == ']') {
        while (at < text.size && text.bytes[at] != '\a' && text.bytes[at] != '\033' &&
               text.bytes[at] != '\n')
            at++;
        at += at + 1 < text.size && text.bytes[at] == '\033';
    } else if (text.bytes[1] == '[' || text.bytes[1] == '(') {
        while (at < text.size && text.bytes[at] >= ' ' && text.bytes[at] < '@')
            at++;
    } else {
        return 0;
    }
    return at < text.size && text.bytes[at] != '\n' ? at + 1 : at;
}

void ev_append_plain(EvBuffer *buffer, EvStr text)
{
    for (size_t at = 0; at < text.size;) {
        size_t skipped = escape_size((EvStr){text.bytes + at, text.size - at});
        if (skipped == 0)
            EV_PUSH(*buffer, text.bytes[at++]);
        at += skipped;
    }
}

static uint64_t *matched(const EvSim *sim)
{
    return &((Position *)ev_root(sim)->watched)->matched;
}

static void start(EvWatcher *watcher, EvSim *sim)
{
    (void)watcher;
    ev_root(sim)->watched =
        ev_heap_new(&sim->heap, EV_TIMELESS_SHAPE(Position, EV_CELL_OTHER,
                                                  offsetof(Position, matched), sizeof(Position)));
}

/* Returns whether no run has got further than this one. */
static bool note_dead_end(EvMatch *match, const EvSim *sim)
{
    if (*matched(sim) > match->explained) {
        match->explained = *matched(sim);
        match->can_end = false;
        ev_names_free(&match->next_lines);
    }
    return *matched(sim) == match->explained;
}

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    Matcher *matcher = (Matcher *)watcher;
    matcher->line.count = 0;
    ev_append_plain(&matcher->line, line);
    if (matcher->filter != NULL && !matcher->filter->pass(matcher->filter, &matcher->line))
        return;
    EV_PUSH(matcher->line, '\n');
    size_t size = matcher->line.count;
    if (size <= matcher->log.size - *matched(sim) &&
        memcmp(matcher->log.bytes + *matched(sim), matcher->line.items, size) == 0) {
        *matched(sim) += size;
        return;
    }
    if (note_dead_end(matcher->match, sim) &&
        matcher->match->next_lines.list.count < MOST_NEXT_LINES)
        ev_names_add(&matcher->match->next_lines, line);
    ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
}

/* Editors and terminals leave empty lines at the end of a log. */
static bool accepts(EvGoal *goal, EvSim *sim, uint64_t wanted)
{
    (void)wanted;
    EvStr log = ((const Matcher *)goal)->log;
    size_t at = *matched(sim);
    while (at < log.size && log.bytes[at] == '\n')
        at++;
    return at == log.size;
}

static bool is_news(EvGoal *goal, EvSim *sim)
{
    return accepts(goal, sim, 0);
}

static void ended(EvGoal *goal, EvFinder *finder, EvSim *sim)
{
    Matcher *matcher = (Matcher *)goal;
    if (accepts(goal, sim, 0))
        goal->is_done = finder->witness(finder, 0, matcher->witness);
    else if (note_dead_end(matcher->match, sim))
        matcher->match->can_end = true;
}

static EvAnswer search(const EvSearchSettings *settings, void *context, EvSchedule *witness,
                       EvCoverage *coverage)
{
    Matcher *matcher = context;
    matcher->goal.is_done = false;
    matcher->witness = witness;
    *coverage = ev_find(settings, &matcher->goal);
    return matcher->goal.is_done ? EV_YES : coverage->cut == EV_CUT_NONE ? EV_NO : EV_UNKNOWN;
}

EvMatch ev_match(const EvSearchSettings *settings, EvStr log, const EvLineFilter *filter,
                 bool may_stall)
{
    EvMatch match = {.stall = {.ms = settings->run.jitter, .safe_ms = -1}};
    Matcher matcher = {.goal = {.watcher = {.start = start, .logged = logged},
                                .ended = ended,
                                .accepts = accepts,
                                .is_news = is_news,
                                .least_steps = log.size},
                       .log = log,
                       .filter = filter,
                       .match = &match};
    match.stall.answer = search(settings, &matcher, &match.stall.witness, &match.coverage);
    if (match.stall.answer == EV_NO && may_stall)
        match.stall = ev_least_stall(settings, search, &matcher);
    free(matcher.line.items);
    return match;
}

void ev_match_free(EvMatch *match)
{
    free(match->stall.witness.departures.items);
    free(match->coverage.reason.items);
    ev_names_free(&match->next_lines);
}
