/* verdict.c: what an inquiry found, with the engine's own assumptions and story. */
#include "explain/assumptions.h"
#include "explain/narrative.h"
#include "guest/remote/remote.h"
#include "library/inquiry.h"
#include "trace/html.h"

static void write_place(EvJson *json, const EvWorld *world, EvSpan span)
{
    EvPlace place = ev_place(&world->sources, span);
    if (place.file == NULL)
        return;
    ev_json_begin_object(json, "place");
    ev_json_text(json, "path", place.file->path);
    ev_json_integer(json, "line", place.line);
    ev_json_end_object(json);
}

static void write_coverage(EvJson *json, const EvInquiry *inquiry)
{
    static const char *const cuts[] = {
        [EV_CUT_NONE] = "none",       [EV_CUT_SAMPLED] = "sampled", [EV_CUT_ENOUGH] = "budget",
        [EV_CUT_BUDGET] = "budget",   [EV_CUT_ENDLESS] = "endless", [EV_CUT_RUN] = "run",
        [EV_CUT_REFUSED] = "refused",
    };
    const EvSettings *run = &inquiry->settings.run;
    EvCoverage coverage = inquiry->coverage;
    ev_json_integer(json, "runs", (int64_t)ev_remote_runs(run->world));
    ev_json_integer(json, "steps", (int64_t)inquiry->profile.steps);
    ev_json_bool(json, "isSteady", inquiry->is_steady);
    ev_json_text(json, "cut", cuts[coverage.cut]);
    ev_json_string(json, "reason", ev_buffer_str(&coverage.reason));
    write_place(json, run->world, coverage.span);
    ev_json_string(json, "looseness", ev_remote_looseness(run->world));
    ev_json_string(json, "inconstancy", ev_remote_inconstancy(run->world));
    EvAssumptions assumptions = {0};
    coverage.is_of_test = true;
    ev_assumptions_add_but_host(&assumptions, run, &coverage);
    ev_write_assumptions(json, &assumptions);
    ev_assumptions_free(&assumptions);
}

/* For a later request to hand back. */
static void write_profile(EvJson *json, const EvProfile *profile)
{
    EvBuffer digits = {0};
    for (size_t i = 0; i < sizeof *profile; i++)
        ev_appendf(&digits, "%02x", ((const unsigned char *)profile)[i]);
    ev_json_string(json, "profile", ev_buffer_str(&digits));
    free(digits.items);
}

static void write_page(EvJson *json, const EvNarrative *narrative, const EvSchedule *schedule,
                       const char *word)
{
    EvSim *sim = narrative->sim;
    EvStory story = {narrative->departures.items, narrative->subjects.items,
                     narrative->departures.count};
    bool has_failed = sim->result.end == EV_END_FAILED || sim->result.stuck;
    char *html = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&html, &size);
    if (out == NULL)
        return;
    EvReport *page = ev_html_open_on_story(
        &(EvReportSetup){
            .world = sim->world, .host = sim->settings.host, .schedule = word, .out = out},
        has_failed ? &story : NULL);
    sim->watcher = NULL;
    sim->tracer = &page->tracer;
    ev_run_schedule(sim, schedule);
    sim->tracer = NULL;
    page->close(page);
    fclose(out);
    ev_json_string(json, "page", (EvStr){html, size});
    ev_json_bool(json, "pageIsInput", sim->world->sources.guard->was_read);
    free(html);
}

static void write_run(EvJson *json, const EvInquiry *inquiry)
{
    const EvSchedule *schedule = inquiry->has_schedule ? &inquiry->schedule : NULL;
    bool wants_page = inquiry->request->page != NULL && inquiry->fits &&
                      (inquiry->has_failed || inquiry->coverage.cut <= EV_CUT_SAMPLED);
    EvBuffer word = {0};
    if (schedule != NULL)
        ev_schedule_append(&word, schedule);
    ev_json_string(json, "schedule", ev_buffer_str(&word));
    EvNarrative *narrative = NULL;
    if (inquiry->has_failed || wants_page) {
        narrative = ev_narrative_new(&inquiry->settings.run);
        narrative->tells_order = true;
        ev_narrative_take(narrative, schedule);
    }
    ev_json_integer(json, "lateness", narrative != NULL ? narrative->sim->counters.lateness : 0);
    ev_json_begin_array(json, "departures");
    for (size_t i = 0; narrative != NULL && i < narrative->departures.count; i++)
        ev_json_string(json, NULL, narrative->departures.items[i]);
    ev_json_end_array(json);
    if (wants_page)
        write_page(json, narrative, schedule, schedule != NULL ? ev_buffer_text(&word) : NULL);
    if (narrative != NULL)
        ev_narrative_free(narrative);
    free(word.items);
}

void ev_write_verdict(const EvInquiry *inquiry, FILE *out)
{
    ev_remote_only_recall(inquiry->settings.run.world, true);
    EvJson json = {.out = out};
    ev_json_begin_object(&json, NULL);
    ev_json_bool(&json, "fits", inquiry->fits);
    ev_json_bool(&json, "hasFailed", inquiry->has_failed);
    ev_json_bool(&json, "isUsual", inquiry->schedule.departures.count == 0);
    ev_json_integer(&json, "replays", inquiry->replays);
    ev_json_integer(&json, "failedReplays", inquiry->failed_replays);
    write_coverage(&json, inquiry);
    if (inquiry->request->is_in_suite)
        write_profile(&json, &inquiry->profile);
    write_run(&json, inquiry);
    ev_json_end_object(&json);
    ev_json_finish(&json);
}
