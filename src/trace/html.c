/* html.c: fills the slots of src/viewer/page.html with the viewer's style, its scripts and the
 * runs. A run is a recording written column by column; src/viewer/run.js gives the types. */
#include "trace/html.h"

#include "base/json.h"
#include "trace/formats.h"
#include "trace/phrases.h"
#include "trace/sorter.h"
#include "trace/timeline.h"
#include "trace/troubles.h"

enum {
    PAGE_VERSION = 1,
    MOST_CALLBACKS = 125000,
    MOST_MOMENTS = 1250000 /* For all the runs of a page together. */
};

static const char page_html[] = {
#include "viewer/page.html.inc"
};
static const char theme_css[] = {
#include "viewer/theme.css.inc"
};
static const char page_css[] = {
#include "viewer/page.css.inc"
};
static const char panels_css[] = {
#include "viewer/panels.css.inc"
};
static const char controls_css[] = {
#include "viewer/controls.css.inc"
};
static const char narrow_css[] = {
#include "viewer/narrow.css.inc"
};
static const char story_css[] = {
#include "viewer/story.css.inc"
};
static const char calls_js[] = {
#include "viewer/calls.js.inc"
};
static const char story_js[] = {
#include "viewer/story.js.inc"
};
static const char lanes_js[] = {
#include "viewer/lanes.js.inc"
};
static const char run_js[] = {
#include "viewer/run.js.inc"
};
static const char words_js[] = {
#include "viewer/words.js.inc"
};
static const char dom_js[] = {
#include "viewer/dom.js.inc"
};
static const char source_js[] = {
#include "viewer/source.js.inc"
};
static const char panels_js[] = {
#include "viewer/panels.js.inc"
};
static const char timeline_js[] = {
#include "viewer/timeline.js.inc"
};
static const char overview_js[] = {
#include "viewer/overview.js.inc"
};
static const char outcomes_js[] = {
#include "viewer/outcomes.js.inc"
};
static const char controls_js[] = {
#include "viewer/controls.js.inc"
};
static const char main_js[] = {
#include "viewer/main.js.inc"
};

static const char *const scripts[] = {calls_js,    story_js,    lanes_js,  run_js,      words_js,
                                      dom_js,      source_js,   panels_js, timeline_js, overview_js,
                                      outcomes_js, controls_js, main_js};

/* Those that the viewer tells apart. */
static const struct {
    EvOrigin origin;
    const char *name;
} origins[] = {
    {EV_FROM_MAIN_SCRIPT, "mainScript"},
    {EV_FROM_CHOOSE, "choose"},
    {EV_FROM_EFFECT, "effect"},
    {EV_FROM_OUTSIDE, "outside"},
    {EV_FROM_RESULT, "result"},
    {EV_FROM_FAILED_REQUEST, "failedRequest"},
    {EV_FROM_AWAIT, "await"},
    {EV_FROM_FOR_AWAIT, "forAwait"},
    {EV_FROM_YIELD, "yield"},
    {EV_FROM_COMBINATOR, "combinator"},
    {EV_FROM_ASYNC_RETURN, "asyncReturn"},
    {EV_FROM_THEN_RETURN, "thenReturn"},
    {EV_FROM_RESOLVE, "resolve"},
    {EV_FROM_THENABLE, "thenable"},
    {EV_FROM_EXIT_CALL, "exitCall"},
    {EV_FROM_FATAL_ERROR, "fatalError"},
    {EV_FROM_STUCK, "stuck"},
    {EV_FROM_OPEN_PORT, "openPort"},
    {EV_FROM_BAD_INPUT, "badInput"},
    {EV_FROM_WORKER_OUTPUT, "workerOutput"},
    {EV_FROM_TIMERS_PHASE, "timers"},
    {EV_FROM_POLL_PHASE, "poll"},
    {EV_FROM_CHECK_PHASE, "check"},
    {EV_FROM_CLOSE_PHASE, "close"},
    {EV_FROM_BEFORE_EXIT, "beforeExit"},
    {EV_FROM_EXIT, "exit"},
    {EV_FROM_EXCEPTION, "exception"},
    {EV_FROM_REJECTION, "rejection"},
};

struct EvPage {
    EvReport report; /* Its tracer reads the current run, once it is in order. */
    EvSorter sorter;
    EvReportSetup setup;
    const char *unwritten; /* Of page_html. */
    EvJson json;
    size_t moments;
    EvRecording recording;
    EvReport *diagnosis; /* NULL between runs. */
    EvDiags diags;
    const EvStory *story;
};

static void write_up_to(EvPage *page, const char *slot)
{
    const char *at = strstr(page->unwritten, slot);
    fwrite(page->unwritten, 1, (size_t)(at - page->unwritten), page->setup.out);
    page->unwritten = at + strlen(slot);
}

static void write_file_and_line(EvPage *page)
{
    const EvRecording *recording = &page->recording;
    for (int is_line = 0; is_line <= 1; is_line++) {
        ev_json_begin_array(&page->json, is_line ? "line" : "file");
        for (size_t i = 0; i < recording->moments.count; i++) {
            EvPlace place = ev_place(&page->setup.world->sources, recording->moments.items[i].span);
            ev_json_integer(&page->json, NULL,
                            place.file == NULL ? 0
                            : is_line          ? place.line
                                               : place.file->index);
        }
        ev_json_end_array(&page->json);
    }
}

#define WRITE_COLUMN(json, vec, field)                                                             \
    do {                                                                                           \
        ev_json_break_line(json);                                                                  \
        ev_json_begin_array(json, #field);                                                         \
        for (size_t i = 0; i < (vec).count; i++)                                                   \
            ev_json_integer(json, NULL, (vec).items[i].field);                                     \
        ev_json_end_array(json);                                                                   \
    } while (0)

static void write_timeline(EvJson *json, const EvRecording *recording)
{
    EvTimeline timeline = ev_timeline_make(recording);
    ev_json_begin_array(json, "position");
    for (size_t i = 0; i < recording->moments.count; i++)
        ev_json_integer(json, NULL, timeline.positions[i]);
    ev_json_end_array(json);
    ev_json_begin_object(json, "folds");
    WRITE_COLUMN(json, timeline.folds, from);
    WRITE_COLUMN(json, timeline.folds, to);
    ev_json_end_object(json);
    ev_json_begin_object(json, "longTurns");
    WRITE_COLUMN(json, recording->long_turns, first);
    WRITE_COLUMN(json, recording->long_turns, last);
    WRITE_COLUMN(json, recording->long_turns, length_us);
    ev_json_end_object(json);
    ev_timeline_free(&timeline);
}

static void write_moments(EvJson *json, const EvRecording *recording)
{
    WRITE_COLUMN(json, recording->moments, kind);
    WRITE_COLUMN(json, recording->moments, queue);
    WRITE_COLUMN(json, recording->moments, origin);
    WRITE_COLUMN(json, recording->moments, rule);
    WRITE_COLUMN(json, recording->moments, thread);
    WRITE_COLUMN(json, recording->moments, home);
    WRITE_COLUMN(json, recording->moments, time_us);
    WRITE_COLUMN(json, recording->moments, amount);
    WRITE_COLUMN(json, recording->moments, label);
    WRITE_COLUMN(json, recording->moments, text);
    WRITE_COLUMN(json, recording->moments, task);
    WRITE_COLUMN(json, recording->moments, first_part);
    WRITE_COLUMN(json, recording->moments, lane);
    WRITE_COLUMN(json, recording->moments, number_in_line);
    WRITE_COLUMN(json, recording->moments, within);
    ev_json_begin_array(json, "strings");
    for (size_t i = 0; i < recording->strings.list.count; i++)
        ev_json_string(json, NULL, recording->strings.list.items[i]);
    ev_json_end_array(json);
    ev_json_integer(json, "threads", (int64_t)recording->threads.count);
}

static void write_story(EvJson *json, const EvRecording *recording, const EvStory *story)
{
    ev_json_begin_array(json, "story");
    for (size_t i = 0; i < story->count; i++) {
        ev_json_begin_object(json, NULL);
        ev_json_string(json, "text", story->sentences[i]);
        ev_json_integer(json, "moment", ev_recording_find(recording, story->subjects[i]));
        ev_json_end_object(json);
    }
    ev_json_end_array(json);
}

static void end_run(EvPage *page)
{
    if (page->diagnosis == NULL)
        return;
    page->diagnosis->close(page->diagnosis);
    page->diagnosis = NULL;
    EvJson *json = &page->json;
    EvBuffer words = {0};
    ev_diags_render(&page->diags, &page->setup.world->sources, false, &words);
    ev_json_string(json, "diagnosis", ev_buffer_str(&words));
    words.count = 0;
    if (page->recording.is_cut)
        ev_say_cut(&words, &page->recording);
    ev_json_string(json, "cut", ev_buffer_str(&words));
    ev_json_integer(json, "missingLines",
                    (int64_t)(page->recording.lines - page->recording.lines_kept));
    if (page->story != NULL)
        write_story(json, &page->recording, page->story);
    write_moments(json, &page->recording);
    write_file_and_line(page);
    write_timeline(json, &page->recording);
    ev_json_end_object(json);

    page->moments += page->recording.moments.count;
    free(words.items);
    ev_diags_free(&page->diags);
    ev_recording_free(&page->recording);
}

static void write_scenario(EvJson *json, const EvWorld *world)
{
    ev_json_begin_array(json, "files");
    for (size_t i = 0; i < world->sources.files.count; i++) {
        ev_json_begin_object(json, NULL);
        ev_json_text(json, "path", world->sources.files.items[i]->path);
        ev_json_text(json, "name", ev_file_name(&world->sources, world->sources.files.items[i]));
        ev_json_string(json, "text", world->sources.files.items[i]->text);
        ev_json_end_object(json);
    }
    ev_json_end_array(json);
    ev_json_begin_array(json, "elements");
    for (size_t i = 0; i < world->elements.count; i++)
        ev_json_string(json, NULL, world->elements.items[i].name);
    ev_json_end_array(json);
}

static void write_names(EvJson *json, const char *key, const char *const *names, size_t count)
{
    ev_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        ev_json_text(json, NULL, names[i]);
    ev_json_end_array(json);
}

static void write_vocabulary(EvJson *json)
{
    write_names(json, "kinds", ev_record_names, EV_RECORD_KIND_COUNT);
    write_names(json, "ends", ev_end_names, EV_END_COUNT);
    ev_json_begin_array(json, "queues");
    for (size_t i = 0; i < EV_QUEUE_COUNT; i++)
        ev_json_text(json, NULL, ev_queues[i].name);
    ev_json_end_array(json);
    ev_json_begin_array(json, "rules");
    for (size_t i = 0; i < EV_RULE_COUNT; i++)
        ev_json_text(json, NULL, ev_rule_info[i].sentence);
    ev_json_end_array(json);
    ev_json_begin_object(json, "origins");
    for (size_t i = 0; i < EV_COUNT(origins); i++)
        ev_json_integer(json, origins[i].name, origins[i].origin);
    ev_json_end_object(json);
}

static void read_record(EvTracer *tracer, const EvRecord *record)
{
    EvPage *page = (EvPage *)tracer;
    if (record->breach.size > 0)
        ev_json_string(&page->json, "breach", record->breach);
    ev_recording_add(&page->recording, record);
    page->diagnosis->tracer.record(&page->diagnosis->tracer, record);
}

static void close_single_run(EvReport *report)
{
    ev_page_close((EvPage *)report, NULL);
}

EvPage *ev_page_open(const EvReportSetup *setup)
{
    EvPage *page = ev_alloc(sizeof *page);
    page->report = (EvReport){{read_record}, close_single_run};
    page->sorter = ev_sorter(&page->report.tracer);
    page->setup = *setup;
    page->unwritten = page_html;
    page->json = (EvJson){.out = setup->out, .in_html = true};
    write_up_to(page, "/* style */");
    fprintf(setup->out, "%s\n%s\n%s\n%s\n%s\n%s", theme_css, page_css, panels_css, controls_css,
            story_css, narrow_css);
    write_up_to(page, "/* data */");
    ev_json_begin_object(&page->json, NULL);
    ev_json_integer(&page->json, "version", PAGE_VERSION);
    ev_json_text(&page->json, "host", ev_host_name(setup->host));
    ev_json_bool(&page->json, "isNode", ev_host_is_node(setup->host));
    write_vocabulary(&page->json);
    ev_json_begin_array(&page->json, "runs");
    return page;
}

EvTracer *ev_page_add_run(EvPage *page, const EvPageRun *run)
{
    end_run(page);
    size_t room = (size_t)ev_max(MOST_MOMENTS - (int64_t)page->moments, 0);
    page->recording.limits = (EvRecordingLimits){MOST_CALLBACKS, room / run->runs_left};
    page->diagnosis = ev_troubles_open(page->setup.world, &page->diags);
    ev_json_begin_object(&page->json, NULL);
    ev_json_integer(&page->json, "number", (int64_t)run->number);
    ev_json_text(&page->json, "schedule", run->schedule);
    ev_json_string(&page->json, "failure", run->failure);
    return &page->sorter.tracer;
}

static void write_search(EvJson *json, const EvPageSearch *search)
{
    ev_json_begin_object(json, "search");
    ev_json_integer(json, "outcomes", (int64_t)search->outcomes);
    ev_json_integer(json, "failures", (int64_t)search->failures);
    ev_json_string(json, "scope", search->scope);
    ev_json_end_object(json);
}

void ev_page_close(EvPage *page, const EvPageSearch *search)
{
    end_run(page);
    EvJson *json = &page->json;
    ev_json_end_array(json);
    ev_json_text(json, "path", ev_report_path(&page->setup));
    write_scenario(json, page->setup.world);
    if (search != NULL)
        write_search(json, search);
    ev_json_end_object(json);
    ev_json_finish(json);
    write_up_to(page, "/* scripts */");
    for (size_t i = 0; i < EV_COUNT(scripts); i++)
        fputs(scripts[i], page->setup.out);
    fputs(page->unwritten, page->setup.out);
    free(page);
}

EvReport *ev_html_open(const EvReportSetup *setup)
{
    EvPage *page = ev_page_open(setup);
    ev_page_add_run(page, &(EvPageRun){1, setup->schedule, ev_str(""), 1});
    return &page->report;
}

EvReport *ev_html_open_on_story(const EvReportSetup *setup, const EvStory *story)
{
    EvReport *report = ev_html_open(setup);
    ((EvPage *)report)->story = story;
    return report;
}
