#include "search/goals/outcomes.h"

#include "search/find.h"
#include "sim/clock.h"

enum {
    MOST_UNSEEN = 1000
};

/* The watcher's state in a run: what has been printed and painted so far. 0 is nothing. */
typedef struct {
    EvCell cell;
    uint32_t output, painted;
} Printed;

uint32_t ev_output_of(const EvSim *sim)
{
    return ((const Printed *)ev_root(sim)->watched)->output;
}

/* Numbers the pair of a number and a text in `names`. */
static uint32_t add_pair(EvOutcomes *outcomes, EvNames *names, uint32_t number, EvStr text)
{
    outcomes->scratch.count = 0;
    ev_append(&outcomes->scratch, (EvStr){(const char *)&number, sizeof number});
    ev_append(&outcomes->scratch, text);
    outcomes->goal.bytes -= names->bytes;
    uint32_t added = ev_names_add(names, ev_buffer_str(&outcomes->scratch));
    outcomes->goal.bytes += names->bytes;
    return added;
}

static EvStr text_of_pair(EvStr pair)
{
    return (EvStr){pair.bytes + sizeof(uint32_t), pair.size - sizeof(uint32_t)};
}

static void start(EvWatcher *watcher, EvSim *sim)
{
    (void)watcher;
    ev_root(sim)->watched =
        ev_heap_new(&sim->heap, EV_TIMELESS_SHAPE(Printed, EV_CELL_OTHER, offsetof(Printed, output),
                                                  sizeof(Printed)));
}

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    EvOutcomes *outcomes = (EvOutcomes *)watcher;
    if (outcomes->goal.bytes + line.size > sim->settings.max_memory)
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0},
                    "what it prints takes more memory than --max-memory allows");
    ((Printed *)ev_root(sim)->watched)->output =
        add_pair(outcomes, &outcomes->outputs, ev_output_of(sim), line) + 1;
}

static void painted(EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text)
{
    EvOutcomes *outcomes = (EvOutcomes *)watcher;
    Printed *printed = ev_root(sim)->watched;
    outcomes->goal.bytes -= ev_paints_bytes(&outcomes->paints);
    printed->painted = ev_paints_add(&outcomes->paints, printed->painted, element,
                                     sim->world->elements.count, text);
    outcomes->goal.bytes += ev_paints_bytes(&outcomes->paints);
}

/* Every time within a zone can be reached, so its bound is a time that some run really takes. */
void ev_worst_note(EvWorst *worst, const EvSim *sim, EvTime since, int64_t since_us, EvSite site)
{
    int64_t ms = ev_min(ev_most_between(sim, sim->clock->now, since), EV_MAX_TIME);
    int64_t us = ms * 1000 + sim->clock->remainder_us - since_us;
    if (us > worst->us)
        *worst = (EvWorst){us, site};
}

static void held(EvWatcher *watcher, EvSim *sim, EvTime began, int64_t began_us, EvSite site)
{
    ev_worst_note(&((EvOutcomes *)watcher)->longest_task, sim, began, began_us, site);
}

static void input_served(EvWatcher *watcher, EvSim *sim, uint32_t input, EvTime time)
{
    const EvInput *declared = &sim->world->inputs.items[input];
    ev_worst_note(&((EvOutcomes *)watcher)->longest_input_wait, sim, time, 0,
                  ev_site(declared->type.bytes, declared->span));
}

static void unseen(EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text, EvSpan span)
{
    (void)sim;
    EvOutcomes *outcomes = (EvOutcomes *)watcher;
    size_t count = outcomes->unseen.count;
    if (count < MOST_UNSEEN && add_pair(outcomes, &outcomes->unseen_keys, element, text) == count)
        EV_PUSH(outcomes->unseen,
                (EvUnseen){element, text_of_pair(outcomes->unseen_keys.list.items[count]), span});
}

uint8_t ev_exit_code_of(const EvSim *sim)
{
    uint8_t code = (uint8_t)sim->result.exit_code;
    return code == 0 && sim->result.end == EV_END_FAILED && ev_host_is_node(sim->settings.host)
               ? 1
               : code;
}

static EvOutcomeKey key_of(const EvSim *sim)
{
    const Printed *printed = ev_root(sim)->watched;
    return (EvOutcomeKey){printed->output, printed->painted, sim->result.end, ev_exit_code_of(sim)};
}

static bool accepts(EvGoal *goal, EvSim *sim, uint64_t wanted)
{
    (void)wanted;
    EvOutcomeKey key = key_of(sim);
    return memcmp(&key, &((const EvOutcomes *)goal)->wanted, sizeof key) == 0;
}

static void ended(EvGoal *goal, EvFinder *finder, EvSim *sim)
{
    EvOutcomes *outcomes = (EvOutcomes *)goal;
    EvOutcomeKey key = outcomes->wanted = key_of(sim);
    EvStr key_bytes = {(const char *)&key, sizeof key};
    EvOutcome outcome = {.output = key.output,
                         .painted = key.painted,
                         .order = (uint32_t)outcomes->list.count,
                         .end = sim->result.end,
                         .exit_code = (uint8_t)key.exit_code,
                         .stuck = sim->result.stuck};
    if (ev_names_find(&outcomes->keys, key_bytes) != EV_NO_NAME ||
        !finder->witness(finder, 0, &outcome.schedule))
        return;
    ev_names_add(&outcomes->keys, key_bytes);
    outcomes->has_usual |= outcome.schedule.departures.count == 0;
    goal->bytes +=
        2 * sizeof outcome + 64 + outcome.schedule.departures.capacity * sizeof(EvDeparture);
    EV_PUSH(outcomes->list, outcome);
}

EvOutcomes *ev_outcomes_new(void)
{
    EvOutcomes *outcomes = ev_alloc(sizeof *outcomes);
    outcomes->goal =
        (EvGoal){.watcher = {.start = start, .logged = logged}, .ended = ended, .accepts = accepts};
    outcomes->longest_task.us = outcomes->longest_input_wait.us = -1;
    return outcomes;
}

static int compare_outcomes(const void *left, const void *right)
{
    const EvOutcome *a = left, *b = right;
    if (a->schedule.departures.count != b->schedule.departures.count)
        return a->schedule.departures.count < b->schedule.departures.count ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static EvOutcomes *explore(const EvSearchSettings *settings, bool has_paints)
{
    EvOutcomes *outcomes = ev_outcomes_new();
    outcomes->has_paints = has_paints;
    outcomes->goal.watcher.painted = has_paints ? painted : NULL;
    if (!ev_host_is_node(settings->run.host)) {
        outcomes->goal.watcher.held = held;
        outcomes->goal.watcher.input_served = input_served;
        outcomes->goal.watcher.unseen = unseen;
    }
    outcomes->goal.ignores_time = true;
    outcomes->goal.needs_witnesses = outcomes->goal.watcher.held == NULL;
    outcomes->coverage = ev_find(settings, &outcomes->goal);
    if (outcomes->list.count > 1)
        qsort(outcomes->list.items, outcomes->list.count, sizeof(EvOutcome), compare_outcomes);
    return outcomes;
}

EvOutcomes *ev_explore(const EvSearchSettings *settings)
{
    return explore(settings, false);
}

EvOutcomes *ev_explore_paints(const EvSearchSettings *settings)
{
    return explore(settings, true);
}

void ev_outcomes_free(EvOutcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->list.count; i++)
        free(outcomes->list.items[i].schedule.departures.items);
    free(outcomes->list.items);
    free(outcomes->coverage.reason.items);
    free(outcomes->unseen.items);
    free(outcomes->scratch.items);
    ev_paints_free(&outcomes->paints);
    ev_names_free(&outcomes->outputs);
    ev_names_free(&outcomes->keys);
    ev_names_free(&outcomes->unseen_keys);
    free(outcomes);
}

void ev_outcome_lines(const EvOutcomes *outcomes, uint32_t output, EvLines *lines)
{
    for (lines->count = 0; output != 0;) {
        EvStr pair = outcomes->outputs.list.items[output - 1];
        EV_PUSH(*lines, text_of_pair(pair));
        memcpy(&output, pair.bytes, sizeof output);
    }
    for (size_t i = 0; i < lines->count / 2; i++) {
        EvStr line = lines->items[i];
        lines->items[i] = lines->items[lines->count - 1 - i];
        lines->items[lines->count - 1 - i] = line;
    }
}

size_t ev_lines_shared(const EvLines *a, const EvLines *b)
{
    size_t count = 0;
    while (count < a->count && count < b->count && ev_str_equal(a->items[count], b->items[count]))
        count++;
    return count;
}
