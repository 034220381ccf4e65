/* A schedule counts its choices, so dropping one departure gives the later ones to other requests.
 * Here a choice is named after its chain of causes, which a change of order leaves alone, and a
 * request is held until a time, not for one. Then departures can be dropped by halves.
 *
 * Where chains join, the last to come names all that follows, so a change of order can rename a
 * choice after all. One with a name that the best run lacks goes by its turn at its site instead.
 *
 * A run in a new order may be a real run of a test, so each step is meant to need few. */
#include "search/witness/trim.h"

#include "base/names.h"
#include "host/run.h"
#include "search/sample/profile.h"
#include "search/sample/requests.h"
#include "sim/clock.h"
#include "sim/dates.h"

enum {
    MOST_RUNS = 300,
    /* Where runs may differ, none can be answered from the memory of another. */
    MOST_RUNS_THAT_MAY_DIFFER = 40,
    MOST_STEPS = 3000000
};

typedef struct {
    uint64_t name, alias;
    EvChoiceKind kind;
    int64_t value, usual; /* For an ARRIVAL, times since the start. */
} Answer;

typedef EV_VEC(Answer) Answers;

/* What a run did. */
typedef struct {
    Answers departures;
    EV_VEC(uint64_t) names; /* Of all its choices. The best run's are sorted. */
    Answers served;         /* The requests, in the order that they were. */
    EvSchedule schedule;
} Trail;

typedef struct {
    EvChooser chooser;
    EvSim *sim;
    EvGoal *goal;
    uint64_t wanted;
    uint64_t runs, steps, longest;
    Trail best, last;
    bool is_overdrawn; /* The first run is later than the allowance lets a sample be. */

    /* Of the run in hand. */
    EvChooser *leader; /* If not NULL, it answers in place of the wishes. */
    Answers wishes, wishes_by_alias;
    Answers asked;       /* Its ARRIVALs. */
    EvRequests requests; /* A mark is an index into those. */
    uint64_t counts[EV_CHOICE_KINDS];
    EvNames families;
    EV_VEC(uint64_t) family_sizes;
} Trimmer;

/* A name for the next member of a family. */
static uint64_t christen(Trimmer *trimmer, uint64_t parent, const EvChoice *choice)
{
    uint64_t family = ev_mix(ev_mix(parent, choice->kind), choice->site.span.start);
    uint32_t number = ev_names_add(&trimmer->families, (EvStr){(char *)&family, sizeof family});
    while (number >= trimmer->family_sizes.count)
        EV_PUSH(trimmer->family_sizes, 0);
    return ev_mix(family, trimmer->family_sizes.items[number]++);
}

/* The next of a lane is timed as the one before it is served, which is not running yet. */
static uint64_t name_of(Trimmer *trimmer, const EvSim *sim, const EvChoice *choice)
{
    const EvRequest *served = &trimmer->requests.served;
    EvSite running = ev_run_site(sim);
    bool is_reply =
        served->id != 0 && (choice->task != 0 || (running.name == served->site.name &&
                                                  running.span.start == served->site.span.start));
    return christen(
        trimmer, is_reply ? trimmer->asked.items[served->mark].name : running.span.start, choice);
}

/* It takes names, or answers, which start with theirs. */
static int compare_names(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void sort_by_name(void *items, size_t count, size_t size)
{
    if (count > 1)
        qsort(items, count, size, compare_names);
}

static const void *find_name(uint64_t name, const void *items, size_t count, size_t size)
{
    return count > 0 ? bsearch(&name, items, count, size, compare_names) : NULL;
}

static int64_t wished(const Trimmer *trimmer, const EvChoice *choice, Answer asked, int64_t from)
{
    bool is_known = find_name(asked.name, trimmer->best.names.items, trimmer->best.names.count,
                              sizeof asked.name) != NULL;
    const Answers *wishes = is_known ? &trimmer->wishes : &trimmer->wishes_by_alias;
    const Answer *wish =
        find_name(is_known ? asked.name : asked.alias, wishes->items, wishes->count, sizeof *wish);
    int64_t most = choice->has_allowance && !trimmer->is_overdrawn ? choice->allowed : choice->most;
    return wish != NULL ? ev_clamp(wish->value - from, choice->least, most) : choice->usual;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Trimmer *trimmer = (Trimmer *)chooser;
    if (trimmer->leader == NULL && sim->counters.steps > trimmer->longest)
        ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
    uint64_t name = name_of(trimmer, sim, choice), number = trimmer->counts[choice->kind]++;
    uint64_t alias = christen(trimmer, UINT64_MAX - choice->lane, choice);
    Answer asked = {.name = name, .alias = alias, .kind = choice->kind};
    int64_t from = choice->kind == EV_CHOICE_ARRIVAL ? choice->from : 0;
    int64_t given = trimmer->leader != NULL ? trimmer->leader->answer(trimmer->leader, sim, choice)
                                            : wished(trimmer, choice, asked, from);
    trimmer->is_overdrawn |= choice->has_allowance && given > choice->allowed;
    EV_PUSH(trimmer->last.names, name);
    if (choice->kind == EV_CHOICE_ARRIVAL) {
        ev_requests_add(&trimmer->requests, sim, choice, given, trimmer->asked.count);
        EV_PUSH(trimmer->asked, asked);
    } else if (choice->options != NULL && ev_requests_serve(&trimmer->requests, choice, given)) {
        EV_PUSH(trimmer->last.served, trimmer->asked.items[trimmer->requests.served.mark]);
    }
    if (given != choice->usual) {
        EV_PUSH(trimmer->last.departures,
                (Answer){name, alias, choice->kind, from + given, from + choice->usual});
        EV_PUSH(trimmer->last.schedule.departures, (EvDeparture){choice->kind, number, given});
    }
    return given;
}

static bool may_go_on(const Trimmer *trimmer)
{
    uint64_t most = trimmer->goal->may_not_replay ? MOST_RUNS_THAT_MAY_DIFFER : MOST_RUNS;
    return trimmer->runs < most && trimmer->steps < MOST_STEPS &&
           ev_reason_to_stop(&trimmer->sim->settings) == NULL;
}

/* Runs by the wishes, and keeps the run if it is wanted and has at most `most` departures. */
static bool attempt(Trimmer *trimmer, size_t most)
{
    EvSim *sim = trimmer->sim;
    Trail *last = &trimmer->last;
    Answers *by_alias = &trimmer->wishes_by_alias;
    by_alias->count = 0;
    for (size_t i = 0; i < trimmer->wishes.count; i++) {
        EV_PUSH(*by_alias, trimmer->wishes.items[i]);
        EV_LAST(*by_alias).name = EV_LAST(*by_alias).alias;
    }
    sort_by_name(trimmer->wishes.items, trimmer->wishes.count, sizeof(Answer));
    sort_by_name(by_alias->items, by_alias->count, sizeof(Answer));
    last->names.count = last->departures.count = last->served.count =
        last->schedule.departures.count = 0;
    trimmer->family_sizes.count = trimmer->asked.count = 0;
    memset(trimmer->counts, 0, sizeof trimmer->counts);
    ev_requests_clear(&trimmer->requests);
    sim->chooser = &trimmer->chooser;
    ev_run(sim);
    sim->chooser = NULL;
    trimmer->runs++;
    trimmer->steps += sim->counters.steps;
    if (sim->result.end >= EV_END_LIMIT || last->departures.count > most ||
        !trimmer->goal->accepts(trimmer->goal, sim, trimmer->wanted))
        return false;
    sort_by_name(last->names.items, last->names.count, sizeof *last->names.items);
    Trail old = trimmer->best;
    trimmer->best = *last;
    *last = old;
    return true;
}

/* Wishes for the best so far, but for the kinds in `unwanted` and the departures from `start` up to
 * `end`. */
static void wish_for_best(Trimmer *trimmer, unsigned unwanted, size_t start, size_t end)
{
    trimmer->wishes.count = 0;
    for (size_t i = 0; i < trimmer->best.departures.count; i++) {
        Answer departure = trimmer->best.departures.items[i];
        if ((unwanted >> departure.kind & 1) == 0 && (i < start || i >= end))
            EV_PUSH(trimmer->wishes, departure);
    }
}

/* Keeps the order of the requests, and sets them so far apart that any can take the usual time and
 * still come before the next. What is then left says "this came late", and never "that came early".
 */
static void spread_out(Trimmer *trimmer)
{
    const Answers *served = &trimmer->best.served;
    int64_t gap = EV_USUAL_ANYTIME * (int64_t)(served->count + 1);
    wish_for_best(trimmer, 1U << EV_CHOICE_ARRIVAL | 1U << EV_CHOICE_TIE | 1U << EV_CHOICE_TASK, 0,
                  0);
    for (size_t i = 0; i < served->count; i++) {
        EV_PUSH(trimmer->wishes, served->items[i]);
        EV_LAST(trimmer->wishes).value = (int64_t)(i + 1) * gap;
    }
    attempt(trimmer, SIZE_MAX);
}

/* Most failures need nothing but requests that come late. */
static void drop_kinds(Trimmer *trimmer)
{
    wish_for_best(trimmer, ~(1U << EV_CHOICE_ARRIVAL), 0, 0);
    if (trimmer->wishes.count < trimmer->best.departures.count &&
        attempt(trimmer, trimmer->best.departures.count - 1))
        return;
    for (EvChoiceKind kind = 0; kind < EV_CHOICE_KINDS && may_go_on(trimmer); kind++) {
        wish_for_best(trimmer, 1U << kind, 0, 0);
        if (trimmer->wishes.count < trimmer->best.departures.count)
            attempt(trimmer, trimmer->best.departures.count - 1);
    }
}

/* Returns whether any `width` in a row could go. */
static bool drop_stretches(Trimmer *trimmer, size_t width)
{
    const Answers *departures = &trimmer->best.departures;
    size_t before = departures->count;
    for (size_t start = 0; start < departures->count && may_go_on(trimmer);) {
        wish_for_best(trimmer, 0, start, start + width);
        start += attempt(trimmer, departures->count - 1) ? 0 : width;
    }
    return departures->count < before;
}

static void drop(Trimmer *trimmer)
{
    for (size_t width = trimmer->best.departures.count / 2; width > 1; width /= 2)
        drop_stretches(trimmer, width);
    while (drop_stretches(trimmer, 1)) {
    }
}

/* Brings a time as near to the usual one as it can be. It is likely to end up near. */
static void shorten(Trimmer *trimmer, size_t index)
{
    const Answers *departures = &trimmer->best.departures;
    Answer departure = departures->items[index];
    int64_t too_short = departure.usual;
    while (too_short + 1 < departure.value && may_go_on(trimmer)) {
        Answer shorter = departure;
        shorter.value = ev_min(2 * too_short - departure.usual + 2 * EV_USUAL_ANYTIME,
                               (too_short + departure.value) / 2);
        wish_for_best(trimmer, 0, 0, 0);
        for (size_t i = 0; i < trimmer->wishes.count; i++) {
            if (trimmer->wishes.items[i].name == shorter.name)
                trimmer->wishes.items[i] = shorter;
        }
        if (attempt(trimmer, departures->count))
            departure = shorter;
        else
            too_short = shorter.value;
    }
}

/* The earliest first, since it holds up the others. */
static void shorten_all(Trimmer *trimmer)
{
    const Answers *departures = &trimmer->best.departures;
    for (int64_t done = -1; may_go_on(trimmer);) {
        size_t next = SIZE_MAX;
        for (size_t i = 0; i < departures->count; i++) {
            const Answer *departure = &departures->items[i];
            if (ev_choice_has(departure->kind, EV_IS_TIME) && departure->value > done &&
                (next == SIZE_MAX || departure->value < departures->items[next].value))
                next = i;
        }
        if (next == SIZE_MAX)
            return;
        done = departures->items[next].value;
        shorten(trimmer, next);
    }
}

/* A new second says more than a new year, if it is enough, and either says more than a date. */
static void lessen_edge(Trimmer *trimmer)
{
    const Answers *departures = &trimmer->best.departures;
    size_t at = 0;
    while (at < departures->count && departures->items[at].kind != EV_CHOICE_DATE)
        at++;
    int64_t start = at < departures->count ? departures->items[at].value : 0;
    bool is_at_edge = ev_date_edge(start) != EV_EDGE_NONE;
    EvEdge end = is_at_edge ? ev_date_edge(start) : EV_EDGE_COUNT;
    for (EvEdge edge = EV_EDGE_SECOND; start != 0 && edge < end && may_go_on(trimmer); edge++) {
        wish_for_best(trimmer, 0, 0, 0);
        trimmer->wishes.items[at].value =
            ev_date_start_of(edge, is_at_edge ? ev_date_lead(start) : 1);
        if (attempt(trimmer, departures->count))
            return;
    }
}

static void free_trail(Trail *trail)
{
    free(trail->departures.items);
    free(trail->names.items);
    free(trail->served.items);
    free(trail->schedule.departures.items);
}

void ev_trim(EvSim *sim, EvGoal *goal, uint64_t wanted, EvSchedule *schedule)
{
    EvReplay replay = ev_replay(schedule);
    Trimmer trimmer = {
        .chooser = {answer}, .sim = sim, .goal = goal, .wanted = wanted, .leader = &replay.chooser};
    if (attempt(&trimmer, SIZE_MAX)) {
        trimmer.leader = NULL;
        trimmer.longest = ev_overlong(sim->counters.steps);
        if (sim->has_met_anytime && trimmer.best.departures.count > 2)
            spread_out(&trimmer);
        drop_kinds(&trimmer);
        drop(&trimmer);
        shorten_all(&trimmer);
        drop_stretches(&trimmer, 1);
        lessen_edge(&trimmer);
        EvSchedule rough = *schedule;
        *schedule = trimmer.best.schedule;
        trimmer.best.schedule = rough;
    }
    free_trail(&trimmer.best);
    free_trail(&trimmer.last);
    free(trimmer.asked.items);
    free(trimmer.wishes.items);
    free(trimmer.wishes_by_alias.items);
    free(trimmer.requests.pending.items);
    free(trimmer.family_sizes.items);
    ev_names_free(&trimmer.families);
}
