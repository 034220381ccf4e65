/* evsim check: do the expectations hold? Files are checked by several threads, and listed in order.
 */
#include <pthread.h>

#include "cli/cli.h"
#include "explain/checklist.h"

enum {
    STACK_SIZE = 16 * 1024 * 1024
};

typedef struct {
    EvFindings findings;
    EvBuffer messages; /* For standard error. */
    bool is_done;
} Job;

typedef struct {
    const EvOptions *options;
    const EvChecklist *format;
    FILE *out;
    Job *jobs;
    size_t count;

    pthread_mutex_t lock; /* Over the rest, and the streams. */
    size_t started;
    EvTally tally;
} Batch;

static void check_file(const Batch *batch, Job *job)
{
    const EvOptions *options = batch->options;
    EvFindings *findings = &job->findings;
    bool is_text = batch->format == &ev_text_checklist;
    EvScenario *scenario = ev_load_quietly(options, findings->path,
                                           is_text && ev_wants_colour(stderr), &job->messages);
    if (scenario == NULL) {
        ev_append(&ev_findings_add(findings, EV_FOUND_BAD_INPUT, "cannot be loaded")->detail,
                  ev_buffer_str(&job->messages));
        return;
    }
    for (size_t i = 0;
         i < scenario->world.host_count && ev_findings_worst(findings) != EV_FOUND_BAD_INPUT; i++) {
        EvSearchSettings settings = ev_search_settings(options, scenario, scenario->world.hosts[i]);
        /* Code on a real runtime has real files, which two runs at once would share. */
        if (!settings.sampling.runs_are_dear)
            settings.sampling.jobs = options->jobs / (int)ev_min((int64_t)batch->count, INT16_MAX);
        EvBuffer words = {0};
        ev_findings_gather(findings, &(EvInquiry){&settings,
                                                  ev_invocation(options, findings->path,
                                                                scenario->world.hosts[i], &words),
                                                  options->margin, batch->tally.colour});
        free(words.items);
    }
    if (findings->list.count == 0)
        ev_findings_add(findings, EV_FOUND_NO_CLAIM, "no expectation");
    if (EV_LAST(findings->list).kind == EV_FOUND_BAD_INPUT)
        ev_append(&job->messages, ev_buffer_str(&EV_LAST(findings->list).detail));
    ev_scenario_free(scenario);
}

static void list_what_is_done(Batch *batch)
{
    EvTally *tally = &batch->tally;
    for (; tally->files < batch->count && batch->jobs[tally->files].is_done; tally->files++) {
        Job *job = &batch->jobs[tally->files];
        EvBuffer text = {0};
        batch->format->add(&text, tally, &job->findings);
        ev_flush_buffer(&text, batch->out);
        fflush(batch->out);
        ev_flush_buffer(&job->messages, stderr);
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
        check_file(batch, job);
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

static EvExit check_files(const EvOptions *options, const EvPaths *paths)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return EV_EXIT_BAD;
    Batch batch = {.options = options,
                   .out = output.stream,
                   .count = paths->list.count,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    batch.format = ev_format_is(options, "tap")     ? &ev_tap_checklist
                   : ev_format_is(options, "junit") ? &ev_junit_checklist
                                                    : &ev_text_checklist;
    batch.tally.colour = batch.format == &ev_text_checklist && ev_wants_colour(batch.out);
    batch.jobs = ev_alloc(batch.count * sizeof *batch.jobs);
    for (size_t i = 0; i < batch.count; i++)
        batch.jobs[i].findings.path = paths->list.items[i];
    fputs(batch.format->opening, batch.out);
    work_in_parallel(&batch);
    EvBuffer text = {0};
    batch.format->close(&text, &batch.tally);
    ev_flush_buffer(&text, batch.out);
    free(batch.jobs);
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
    free(paths.list.items);
    ev_arena_free(&paths.arena);
    return status;
}
