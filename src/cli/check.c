/* evsim check: do the expectations hold? Files are checked by several threads, and listed in order.
 */
#include <pthread.h>

#include "cli/cli.h"
#include "explain/checklist.h"
#include "explain/strange_words.h"
#include "guest/remote/remote.h"

enum {
    STACK_SIZE = 16 * 1024 * 1024
};

typedef struct Batch Batch;

typedef struct {
    EvInquiry inquiry;
    Batch *batch;
    EvFindings findings;
    EvBuffer text;     /* Listed, but not yet written. */
    EvBuffer messages; /* For standard error. */
    bool is_done;
} Job;

struct Batch {
    const EvOptions *options;
    const EvChecklist *format;
    FILE *out;
    Job *jobs;
    size_t count;

    pthread_mutex_t lock; /* Over the rest, and the streams. */
    size_t started;
    EvTally tally;
    EvPaths *paths;
};

/* Another thread may be showing its progress. */
static void write_out(const Batch *batch, Job *job)
{
    flockfile(stderr);
    if (job->text.count > 0 && ev_shows_progress())
        fputs(EV_ERASE_LINE, stderr);
    ev_flush_buffer(&job->text, batch->out);
    fflush(batch->out);
    if (job->is_done)
        ev_flush_buffer(&job->messages, stderr);
    funlockfile(stderr);
}

/* A file that is not next to be listed keeps its text, so that the list is the same for any -j. */
static void lingers(EvInquiry *inquiry)
{
    Job *job = (Job *)inquiry;
    Batch *batch = job->batch;
    if (batch->format->preview == NULL)
        return;
    pthread_mutex_lock(&batch->lock);
    bool is_next = job == &batch->jobs[batch->tally.files];
    if (is_next || batch->format == &ev_text_checklist)
        batch->format->preview(&job->text, &batch->tally, &job->findings);
    if (is_next && job->text.count > 0)
        write_out(batch, job);
    pthread_mutex_unlock(&batch->lock);
}

static void ask_each_host(Job *job, EvScenario *scenario,
                          void (*ask)(EvFindings *findings, EvInquiry *inquiry))
{
    const Batch *batch = job->batch;
    const EvOptions *options = batch->options;
    EvFindings *findings = &job->findings;
    for (size_t i = 0;
         i < scenario->world.host_count && ev_findings_worst(findings) != EV_FOUND_BAD_INPUT; i++) {
        EvHost host = scenario->world.hosts[i];
        EvSearchSettings settings = ev_search_settings(options, scenario, host);
        settings.sampling.jobs = (int)((size_t)options->jobs / batch->count);
        if (ev_remote_serves(&scenario->world))
            ev_remote_spread(&scenario->world, settings.sampling.jobs);
        EvBuffer words = {0};
        job->inquiry = (EvInquiry){&settings, ev_invocation(options, findings->path, host, &words),
                                   options->keeps_going, batch->tally.colour, lingers};
        ask(findings, &job->inquiry);
        free(words.items);
    }
}

/* With --strict, the warnings so far become a failure. */
static void heed_warnings(Job *job)
{
    if (!job->batch->options->strict || job->messages.count == 0)
        return;
    EvFinding *finding = ev_findings_add(&job->findings, EV_FOUND_FAILS, "no warning (--strict)");
    ev_append(&finding->detail, ev_buffer_str(&job->messages));
    ev_appendf(&finding->detail, "note: --strict makes a warning fail\n");
    job->messages.count = 0;
}

static void check_file(Job *job)
{
    Batch *batch = job->batch;
    const EvOptions *options = batch->options;
    EvFindings *findings = &job->findings;
    bool colour = options->strict ? batch->tally.colour
                                  : batch->format == &ev_text_checklist && ev_wants_colour(stderr);
    EvScenario *scenario = ev_load_quietly(options, findings->path, colour, &job->messages);
    if (scenario == NULL) {
        ev_append(&ev_findings_add(findings, EV_FOUND_BAD_INPUT, "cannot be loaded")->detail,
                  ev_buffer_str(&job->messages));
        return;
    }
    findings->awaits_margins = options->margin;
    ask_each_host(job, scenario, ev_findings_gather);
    if (ev_findings_worst(findings) == EV_FOUND_BAD_INPUT) {
        ev_append(&job->messages, ev_buffer_str(&EV_LAST(findings->list).detail));
    } else {
        ev_warn_of_strange_words(&scenario->world, findings, colour, &job->messages);
        heed_warnings(job);
    }
    if (findings->list.count == 0)
        ev_findings_add(findings, EV_FOUND_NO_CLAIM, "no expectation");
    findings->is_judged = true;
    if (options->margin)
        ask_each_host(job, scenario, ev_findings_add_margins);
    findings->awaits_margins = false;
    pthread_mutex_lock(&batch->lock);
    ev_paths_note_loaded(batch->paths, &scenario->world.sources);
    pthread_mutex_unlock(&batch->lock);
    ev_scenario_free(scenario);
}

static void list_what_is_done(Batch *batch)
{
    EvTally *tally = &batch->tally;
    for (; tally->files < batch->count && batch->jobs[tally->files].is_done; tally->files++) {
        Job *job = &batch->jobs[tally->files];
        batch->format->add(&job->text, tally, &job->findings);
        write_out(batch, job);
        for (size_t i = 0; i < job->findings.list.count; i++)
            tally->of_kind[job->findings.list.items[i].kind]++;
        tally->findings += job->findings.list.count;
        ev_findings_free(&job->findings);
    }
}

static void *work(void *context)
{
    Batch *batch = context;
    pthread_mutex_lock(&batch->lock);
    while (batch->started < batch->count && !ferror(batch->out)) {
        Job *job = &batch->jobs[batch->started++];
        pthread_mutex_unlock(&batch->lock);
        check_file(job);
        pthread_mutex_lock(&batch->lock);
        job->is_done = true;
        list_what_is_done(batch);
    }
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

/* If the system gives fewer threads than were asked for, those do all the work. */
static void work_in_parallel(Batch *batch)
{
    size_t wanted = (size_t)ev_min(batch->options->jobs, (int64_t)batch->count), count = 0;
    pthread_t *threads = ev_alloc(wanted * sizeof *threads);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    ev_defer_interrupts();
    while (count + 1 < wanted && pthread_create(&threads[count], &attributes, work, batch) == 0)
        count++;
    work(batch);
    while (count > 0)
        pthread_join(threads[--count], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
}

static EvExit check_files(const EvOptions *options, EvPaths *paths)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return EV_EXIT_BAD;
    Batch batch = {.options = options,
                   .out = output.stream,
                   .count = paths->list.count,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .paths = paths};
    batch.format = ev_format_is(options, "tap")     ? &ev_tap_checklist
                   : ev_format_is(options, "junit") ? &ev_junit_checklist
                                                    : &ev_text_checklist;
    batch.tally.colour = batch.format == &ev_text_checklist && ev_wants_colour(batch.out);
    batch.jobs = ev_alloc(batch.count * sizeof *batch.jobs);
    for (size_t i = 0; i < batch.count; i++)
        batch.jobs[i] = (Job){.batch = &batch, .findings.path = paths->list.items[i]};
    fputs(batch.format->opening, batch.out);
    work_in_parallel(&batch);
    EvBuffer text = {0};
    batch.format->close(&text, &batch.tally);
    ev_flush_buffer(&text, batch.out);
    free(batch.jobs);
    fflush(batch.out);
    ev_paths_tell_of_scripts(paths);
    const size_t *found = batch.tally.of_kind;
    if (!ev_output_close(&output, true) || found[EV_FOUND_BAD_INPUT] > 0)
        return EV_EXIT_BAD;
    return found[EV_FOUND_FAILS] > 0       ? EV_EXIT_FAILED
           : found[EV_FOUND_UNDECIDED] > 0 ? EV_EXIT_LIMIT
                                           : EV_EXIT_OK;
}

EvExit ev_command_check(const EvOptions *options)
{
    EvPaths paths = {0};
    bool is_fine = true;
    for (size_t i = 0; i < options->operands.count; i++)
        is_fine &= ev_paths_add(&paths, options->operands.items[i]);
    EvExit status = is_fine ? check_files(options, &paths) : EV_EXIT_BAD;
    ev_paths_free(&paths);
    return status;
}
