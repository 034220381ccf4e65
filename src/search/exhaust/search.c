/* Depth first over snapshots. From each snapshot the next stretch of the run is made once for each
 * combination of the choices in it. A state whose zone lies inside that of one already seen is
 * skipped.
 *
 * The same walk finds the strongly connected groups of states, by Tarjan's method. A group with no
 * way out is a run that never ends.
 *
 * Many orders of arrival lead to one heap with zones that differ at their edges. A large search
 * therefore *widens*: it goes on from the least zone that holds all those of a heap. That keeps
 * every real run, and may add runs that cannot be. If it ends with nothing new for the goal, that
 * is a proof. Anything else that it meets past a widened zone is in doubt: a run that the goal
 * wants, a limit, or a cycle, whose way out might not be real. The search then starts again,
 * exactly. */
#include "search/exhaust/search.h"

#include <inttypes.h>

#include "host/run.h"
#include "search/exhaust/recall.h"
#include "search/exhaust/visited.h"
#include "search/witness/witness.h"

enum {
    /* Schedules with one departure, and then two, are tried first for this many states each, so
     * that a search which is cut short has seen the likely ones. */
    LIKELY_DEPARTURES = 2,
    LIKELY_STATES = 500,
    /* Once a search cannot be complete, it looks only this much further for what it can settle. */
    LAST_STATES = 20000,
    LAST_DEPTH = 200,
    /* How much longer than the usual run one may get while it waits for `anytime`. */
    ANYTIME_DEPTH = 1000,
    /* A smaller search is quick enough without these shortcuts. */
    STEPS_BEFORE_SINGLE_FILE = 40,
    STATES_BEFORE_WIDENING = 1000,
    STRETCHES_PER_STATE = 50,
    STRETCHES_BETWEEN_CHECKS = 256
};

typedef struct {
    EvSnapshot snapshot; /* Empty in the first node, which stands for the start. */
    EvOutset outset;
    size_t bytes;
    size_t first_fork;
    uint32_t state, lowest;
    bool has_way_out, is_fresh;
    bool is_widened; /* Or one below it is, so that no run need follow the path. */
} Node;

typedef struct {
    uint32_t state;
    uint64_t steps; /* That the run had made when it got there. */
} Unsettled;

typedef struct {
    EvFinder finder;
    const EvSearchSettings *settings;
    EvGoal *goal;
    EvSim *sim;
    EvWitnesser witnesser;
    EvTurns *turns;
    EvCoverage *coverage;
    bool is_stopped, is_default_run;
    uint64_t last_state, most_depth, anytime_depth;

    /* One pass. */
    EvPath path;
    EvVisited visited;
    EvRecall recall;
    EV_VEC(Node) nodes; /* Those past `depth` are kept for their buffers. */
    size_t depth, node_bytes;
    EV_VEC(Unsettled) unsettled;
    EvKey key;
    uint64_t states, stretches;
    bool was_bounded;
    bool may_widen, has_widened, is_in_doubt;
} EvSearch;

/* For what only an exact search can settle. Returns true if the pass must be given up for one. */
static bool doubts(EvSearch *search)
{
    search->may_widen = false;
    return search->is_in_doubt = search->has_widened;
}

/* Call it after any cut. */
static void heed_cut(EvSearch *search)
{
    EvCut why = search->coverage->cut;
    search->is_stopped |= search->coverage->is_spent || why == EV_CUT_REFUSED;
    if (search->last_state == 0)
        search->last_state = search->states + LAST_STATES;
}

#define cut(search, ...) (ev_cut((search)->coverage, __VA_ARGS__), heed_cut(search))

static void cut_by_run(EvSearch *search, const EvResult *result)
{
    if (ev_reason_to_stop(&search->settings->run) == NULL && doubts(search))
        return;
    ev_cut_by_run(search->coverage, search->sim);
    heed_cut(search);
    if (result->detail.count == 0)
        search->most_depth = LAST_DEPTH;
    /* Other runs are likely to meet the same limit, and as slowly. */
    search->states += search->sim->counters.steps / 100;
}

static void end_run(EvSearch *search)
{
    const EvResult *result = &search->sim->result;
    if (result->end == EV_END_LIMIT)
        cut_by_run(search, result);
    else if (result->end != EV_END_ABANDONED)
        search->goal->ended(search->goal, &search->finder, search->sim);
}

static bool witness(EvFinder *finder, uint64_t wanted, EvSchedule *schedule)
{
    EvSearch *search = (EvSearch *)finder;
    if (search->depth > 0 && search->nodes.items[search->depth - 1].is_widened)
        return !doubts(search);
    search->witnesser.traits = search->sim->guest->traits;
    if (ev_witness_find(&search->witnesser, search->is_default_run ? NULL : &search->path, wanted,
                        schedule))
        return true;
    ev_cut_for_no_witness(search->coverage, search->witnesser.sim);
    heed_cut(search);
    return false;
}

/* ---- The stack ---- */

static Node *node_above(EvSearch *search)
{
    if (search->depth == search->nodes.count)
        EV_PUSH(search->nodes, (Node){0});
    return &search->nodes.items[search->depth];
}

static void push(EvSearch *search, Node *node, uint32_t state, bool is_widened)
{
    if (is_widened)
        ev_key_give_zone(&search->key, search->sim);
    search->has_widened |= is_widened;
    node->is_widened = is_widened || node[-1].is_widened;
    search->depth++;
    search->states++;
    node->first_fork = search->path.forks.count;
    node->state = node->lowest = state;
    node->has_way_out = false;
    node->is_fresh = true;
    EV_PUSH(search->unsettled, (Unsettled){state, search->sim->counters.steps});
    ev_snapshot_take(&node->snapshot, search->sim, &search->key);
    ev_outset_start(&node->outset, &search->key, &node->snapshot.image,
                    search->visited.states.items[state].zone);
    /* The guest is still in this state, so it is saved only after the restore. */
    ev_snapshot_restore(&node->snapshot, search->sim);
    ev_snapshot_add_guest(&node->snapshot, search->sim);
    node->bytes = sizeof *node + ev_snapshot_bytes(&node->snapshot);
    search->node_bytes += node->bytes;
}

static void pop(EvSearch *search)
{
    Node *node = &search->nodes.items[--search->depth];
    if (search->depth == 0)
        return;
    search->node_bytes -= node->bytes;
    ev_snapshot_drop_guest(&node->snapshot, search->sim);
    Node *parent = node - 1;
    if (node->lowest < node->state) {
        parent->lowest = node->lowest < parent->lowest ? node->lowest : parent->lowest;
        parent->has_way_out |= node->has_way_out;
        return;
    }
    if (!node->has_way_out && !search->was_bounded && !doubts(search))
        cut(search, EV_CUT_ENDLESS, (EvSpan){0},
            "some runs never end; add `until`, such as `until 5s`");
    while (search->unsettled.count > 0 && EV_LAST(search->unsettled).state >= node->state)
        search->visited.states.items[search->unsettled.items[--search->unsettled.count].state]
            .is_settled = true;
    parent->has_way_out = true;
}

/* The run has come to a state that was seen before, after `steps` in all. If that is unsettled, it
 * has closed a cycle. One that leaves the count of steps as it was runs no task: it is only a
 * browser that dozes again. */
static void meet_again(EvSearch *search, Node *node, uint32_t state, uint64_t steps)
{
    if (search->visited.states.items[state].is_settled) {
        node->has_way_out = true;
        return;
    }
    node->lowest = state < node->lowest ? state : node->lowest;
    if (!search->may_widen)
        return;
    const Unsettled *earlier = &EV_LAST(search->unsettled);
    while (earlier->state != state)
        earlier--;
    if (earlier->steps != steps)
        doubts(search);
}

/* The answer of the only fork since the node; SIZE_MAX if there are more or fewer. */
static size_t only_answer(const EvSearch *search, const Node *node)
{
    const EvPath *path = &search->path;
    return path->forks.count == node->first_fork + 1 ? (size_t)ev_fork_answer(&EV_LAST(path->forks))
                                                     : SIZE_MAX;
}

/* A stretch that was recalled is still made if it leads somewhere new, or for tests. */
static void check_recall(EvSearch *search, const Node *node)
{
    const EvPath *path = &search->path;
    EvDestination recalled;
    if (path->forks.count > node->first_fork &&
        ev_recall_find(&search->recall, &node->outset,
                       (size_t)ev_fork_answer(&path->forks.items[node->first_fork]), &recalled) &&
        (only_answer(search, node) == SIZE_MAX || !ev_hash_equal(recalled.hash, search->key.hash) ||
         !ev_visited_zone_holds(&search->visited, recalled.zone, &search->key)))
        cut(search, EV_CUT_REFUSED, (EvSpan){0},
            "one request's step depended on the others in flight, which is a bug in evsim");
}

static bool is_too_deep(EvSearch *search)
{
    if (search->depth > search->anytime_depth && doubts(search))
        return true;
    if (search->sim->has_met_anytime && search->depth > search->anytime_depth) {
        cut(search, EV_CUT_ENDLESS, (EvSpan){0},
            "the program keeps changing for as long as `anytime` has not come; give that arrival a "
            "window, or add `until`");
        return true;
    }
    return search->depth > search->most_depth;
}

/* Runs on from the top node, by the forks that are on the path. Returns whether the run has ended.
 */
static bool make_stretch(EvSearch *search, Node *node)
{
    EvSim *sim = search->sim;
    search->path.first_options.count = 0;
    search->path.at = search->path.step_start = node->first_fork;
    if (search->depth > 1 && !node->is_fresh)
        ev_snapshot_restore(&node->snapshot, sim);
    node->is_fresh = false;
    EvTraits before = sim->guest->traits;
    bool has_ended = search->depth > 1 ? ev_run_on(sim) : ev_run_begin(sim);
    /* The states so far do not say how late it is, which now turns out to matter. */
    search->is_in_doubt |= sim->guest->traits.reads_time != before.reads_time ||
                           sim->guest->traits.reads_marks != before.reads_marks;
    search->turns->steps += sim->counters.steps - node->snapshot.counters.steps;
    ev_outset_add_options(&node->outset, &search->path, &node->snapshot.image,
                          sim->heap.chunks.items[0].start);
    return has_ended;
}

/* Enters the state whose key was just taken, unless it has been seen. */
static void arrive(EvSearch *search, Node *node)
{
    uint64_t steps = search->sim->counters.steps;
    bool may_widen = search->may_widen &&
                     (search->states > STATES_BEFORE_WIDENING || search->settings->is_eager);
    uint32_t state;
    EvVisit visit = ev_visit(&search->visited, &search->key, may_widen, &state);
    ev_recall_add(&search->recall, &node->outset, only_answer(search, node), &search->key,
                  (EvDestination){search->key.hash, search->visited.states.items[state].zone,
                                  steps - node->snapshot.counters.steps});
    if (visit == EV_SEEN)
        meet_again(search, node, state, steps);
    else
        push(search, node + 1, state, visit == EV_WIDENED);
}

/* Returns true if the stretch from the node is known to lead to a state that has been seen. */
static bool meets_by_recall(EvSearch *search, Node *node)
{
    EvDestination recalled;
    uint32_t state;
    if (search->settings->is_eager ||
        !ev_recall_find(&search->recall, &node->outset, only_answer(search, node), &recalled) ||
        !ev_visited_find(&search->visited, recalled.hash, recalled.zone, &state))
        return false;
    meet_again(search, node, state, node->snapshot.counters.steps + recalled.steps);
    return true;
}

static void follow(EvSearch *search)
{
    Node *node = node_above(search) - 1;
    /* A node's first stretch shows what its options are, and only then can it be recalled. */
    bool is_first = node->is_fresh;
    if (make_stretch(search, node)) {
        node->has_way_out = true;
        search->states++;
        end_run(search);
        return;
    }
    if (is_first) {
        ev_recall_look_ahead(&search->recall, &node->outset, &search->visited);
        if (meets_by_recall(search, node))
            return;
    }
    if (is_too_deep(search)) {
        node->has_way_out = true;
        return;
    }
    ev_key_take(&search->key, search->sim, &node->snapshot.image);
    check_recall(search, node);
    arrive(search, node);
}

static void check_budget(EvSearch *search)
{
    const EvSearchSettings *settings = search->settings;
    uint64_t most = settings->max_states;
    if (most != 0 && (search->states >= most || search->stretches / STRETCHES_PER_STATE >= most))
        cut(search, EV_CUT_BUDGET, (EvSpan){0}, "it reached %" PRIu64 " states (--max-states)",
            most);
    if (ev_visited_bytes(&search->visited) + ev_recall_bytes(&search->recall) + search->node_bytes +
            search->goal->bytes >
        settings->run.max_memory)
        cut(search, EV_CUT_BUDGET, (EvSpan){0}, "it ran out of memory (--max-memory)");
    if ((search->last_state != 0 && search->states > search->last_state) ||
        !search->turns->take(search->turns, search->sim, search->states))
        search->is_stopped = true;
    if (search->stretches % STRETCHES_BETWEEN_CHECKS != 0 && !search->sim->guest->traits.is_costly)
        return;
    const char *reason = ev_reason_to_stop(&settings->run);
    if (reason != NULL)
        cut(search, EV_CUT_BUDGET, (EvSpan){0}, "%s", reason);
}

static bool is_over(const EvSearch *search)
{
    return search->is_stopped || search->goal->is_done;
}

/* Returns whether it saw every schedule. */
static bool pass(EvSearch *search, size_t most_departures, uint64_t most_states)
{
    search->states = search->stretches = search->depth = search->node_bytes = 0;
    search->path.forks.count = search->path.departures = search->unsettled.count = 0;
    search->was_bounded = search->has_widened = search->is_in_doubt = false;
    *node_above(search) = (Node){.is_fresh = true};
    search->depth = 1;
    while (search->depth > 0 && !search->is_in_doubt) {
        Node *node = &search->nodes.items[search->depth - 1];
        if (!node->is_fresh && !ev_path_advance(&search->path, node->first_fork, most_departures,
                                                &search->was_bounded)) {
            pop(search);
            continue;
        }
        /* That costs next to nothing, so no budget counts it. */
        if (!node->is_fresh && meets_by_recall(search, node))
            continue;
        if (search->states >= most_states || search->stretches / STRETCHES_PER_STATE >= most_states)
            break;
        check_budget(search);
        if (is_over(search))
            break;
        search->stretches++;
        follow(search);
    }
    bool is_whole = search->depth == 0 && !search->was_bounded && !search->is_in_doubt;
    for (size_t i = 0; i < search->depth; i++)
        ev_snapshot_drop_guest(&search->nodes.items[i].snapshot, search->sim);
    search->coverage->states = search->states;
    ev_visited_free(&search->visited);
    ev_recall_free(&search->recall);
    return is_whole;
}

/* Call it after the default run, which is then all that there is to see. */
static bool has_one_order(EvSearch *search)
{
    EvSim *sim = search->sim;
    return search->goal->ignores_time && !is_over(search) && sim->result.end == EV_END_FINISHED &&
           (sim->counters.steps > STEPS_BEFORE_SINGLE_FILE || search->settings->is_eager) &&
           ev_runs_in_single_file(sim);
}

static void make_passes(EvSearch *search)
{
    const EvSearchSettings *settings = search->settings;
    uint64_t likely = settings->max_states > 0 && settings->max_states / 2 < LIKELY_STATES
                          ? settings->max_states / 2
                          : LIKELY_STATES;
    for (size_t departures = 1; departures <= LIKELY_DEPARTURES && !settings->is_eager;
         departures++) {
        if (is_over(search) || pass(search, departures, likely))
            return;
    }
    search->may_widen = search->goal->needs_witnesses && search->coverage->cut == EV_CUT_NONE;
    do {
        if (is_over(search))
            return;
        pass(search, SIZE_MAX, UINT64_MAX);
    } while (search->is_in_doubt);
}

void ev_search(const EvSearchSettings *settings, EvGoal *goal, EvTurns *turns, EvCoverage *coverage)
{
    EvSearch search = {.finder = {.witness = witness},
                       .settings = settings,
                       .goal = goal,
                       .turns = turns,
                       .coverage = coverage,
                       .most_depth = UINT64_MAX,
                       .path = ev_path_new()};
    EvSim *sim = search.sim = ev_sim_new(&settings->run);
    sim->watcher = &goal->watcher;
    search.witnesser = (EvWitnesser){.settings = &settings->run, .goal = goal};

    search.is_default_run = true;
    ev_run(sim);
    search.anytime_depth = 2 * (sim->counters.steps + goal->least_steps) + ANYTIME_DEPTH;
    end_run(&search);
    search.is_default_run = false;

    sim->chooser = &search.path.chooser;
    if (has_one_order(&search))
        coverage->states = 1;
    else
        make_passes(&search);

    ev_coverage_add(coverage, sim);
    for (size_t i = 0; i < search.nodes.count; i++) {
        ev_snapshot_free(&search.nodes.items[i].snapshot, sim);
        free(search.nodes.items[i].outset.options.items);
    }
    free(search.path.first_options.items);
    free(search.nodes.items);
    free(search.unsettled.items);
    ev_key_free(&search.key);
    free(search.path.forks.items);
    ev_witnesser_free(&search.witnesser);
    ev_sim_free(sim);
}
