#include "explain/outcome_page.h"

#include "explain/assumptions.h"
#include "explain/retell.h"
#include "trace/html.h"

typedef struct {
    size_t index;     /* Among the outcomes. */
    EvBuffer failure; /* Empty if there is none. */
} Entry;

typedef EV_VEC(Entry) Entries;

bool ev_say_breach(EvBuffer *out, const EvClaimWatch *watch, const EvSim *sim)
{
    const EvClaim *claim = ev_broken_claim(watch, sim);
    if (claim == NULL)
        return false;
    ev_appendf(out, "breaks the claim at ");
    ev_append_line(out, &sim->world->sources, claim->span);
    return true;
}

/* What is wrong with the run that has just ended, if anything. */
static void say_failure(EvBuffer *out, const EvClaimWatch *watch, const EvSim *sim)
{
    static const char *const endings[EV_END_COUNT] = {[EV_END_CRASHED] = "crashes",
                                                      [EV_END_STARVED] = "starves the loop",
                                                      [EV_END_FAILED] = "fails an assertion"};
    if (endings[sim->result.end] != NULL)
        ev_appendf(out, "%s", endings[sim->result.end]);
    else if (!ev_say_breach(out, watch, sim) && sim->result.exit_code != 0)
        ev_appendf(out, "exits with code %d", sim->result.exit_code);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if ((a->failure.count == 0) != (b->failure.count == 0))
        return a->failure.count == 0 ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Failures come first. */
static Entries list_outcomes(EvSim *sim, const EvOutcomes *outcomes)
{
    Entries entries = {0};
    EvClaimWatch watch = ev_claim_watch(sim->world->claims.items, sim->world->claims.count);
    sim->watcher = &watch.goal.watcher;
    for (size_t i = 0; i < outcomes->list.count; i++) {
        EV_PUSH(entries, (Entry){.index = i});
        ev_run_schedule(sim, &outcomes->list.items[i].schedule);
        say_failure(&EV_LAST(entries).failure, &watch, sim);
    }
    sim->watcher = NULL;
    if (entries.count > 1)
        qsort(entries.items, entries.count, sizeof(Entry), compare_entries);
    return entries;
}

static void add_runs(EvPage *page, EvSim *sim, const EvOutcomes *outcomes, const Entries *entries)
{
    size_t held = (size_t)ev_min((int64_t)entries->count, EV_MOST_PAGE_RUNS);
    bool has_first = false;
    EvBuffer word = {0};
    for (size_t i = 0; i < held; i++) {
        const Entry *entry = &entries->items[i];
        /* The others are compared with the first outcome, so the last place is kept for it. */
        while (i + 1 == held && !has_first && entry->index != 0)
            entry++;
        has_first |= entry->index == 0;
        const EvSchedule *schedule = &outcomes->list.items[entry->index].schedule;
        word.count = 0;
        ev_schedule_append(&word, schedule);
        sim->tracer = ev_page_add_run(
            page, &(EvPageRun){entry->index + 1,
                               schedule->departures.count > 0 ? ev_buffer_text(&word) : NULL,
                               ev_buffer_str(&entry->failure), held - i});
        ev_run_schedule(sim, schedule);
    }
    free(word.items);
}

/* Whether there can be other outcomes, and what was assumed. */
static void say_scope(EvBuffer *out, const EvSettings *settings, const EvCoverage *coverage)
{
    EvAssumptions assumed = {0};
    ev_assumptions_add(&assumed, settings, coverage);
    if (coverage->cut != EV_CUT_NONE) {
        ev_appendf(out, "There may be other outcomes: ");
        ev_say_shortfall(out, &settings->world->sources, coverage);
        ev_appendf(out, ".");
    } else if (!ev_is_flat_proof(coverage)) {
        ev_appendf(out, "Other random numbers may give other outcomes.");
    } else {
        ev_appendf(out, "No other outcome is possible.");
    }
    for (size_t i = 0; i < assumed.count; i++) {
        ev_appendf(out, i == 0 ? " This assumes that " : "; ");
        ev_append(out, ev_buffer_str(&assumed.items[i].text));
    }
    ev_appendf(out, "%s", assumed.count > 0 ? "." : "");
    ev_assumptions_free(&assumed);
}

void ev_write_outcome_page(FILE *out, const EvSettings *settings, const EvOutcomes *outcomes)
{
    EvPage *page =
        ev_page_open(&(EvReportSetup){settings->world, settings->host, NULL, out, false});
    EvSettings unhurried = ev_unhurried(*settings);
    EvSim *sim = ev_sim_new(&unhurried);
    Entries entries = list_outcomes(sim, outcomes);
    add_runs(page, sim, outcomes, &entries);
    /* With no run that ends, the start of the usual one is still worth seeing. */
    if (entries.count == 0) {
        sim->settings = *settings;
        sim->tracer = ev_page_add_run(page, &(EvPageRun){1, NULL, ev_str(""), 1});
        ev_run_schedule(sim, NULL);
    }
    EvBuffer scope = {0};
    say_scope(&scope, settings, &outcomes->coverage);
    EvPageSearch search = {entries.count, 0, ev_buffer_str(&scope)};
    for (size_t i = 0; i < entries.count; i++) {
        search.failures += entries.items[i].failure.count > 0;
        free(entries.items[i].failure.items);
    }
    ev_page_close(page, &search);
    ev_sim_free(sim);
    free(entries.items);
    free(scope.items);
}
