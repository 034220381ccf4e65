/* perfetto.c: Chrome's trace-event JSON. Callbacks, calls and work are nested slices, and a flow
 * leads from each scheduling call to its callback.
 *
 * A slice of no length can be neither seen nor nested, so each moment is stamped a little after
 * the one before it on its thread. The exact virtual time is in the slice's arguments. */
#include "base/json.h"
#include "trace/formats.h"
#include "trace/phrases.h"
#include "trace/recorder.h"

enum {
    PERFETTO_VERSION = 1,
    MOST_CALLBACKS = 250000,
    MOST_MOMENTS = 2000000,
    /* Stamps step by the first until they are ahead by the second, and then by the third. */
    WIDE_STEP_NS = 1000,
    MOST_WIDE_DRIFT_NS = 200000,
    NARROW_STEP_NS = 2
};

typedef struct {
    const EvSources *sources;
    const EvRecording *recording;
    int64_t *stamps; /* Of each moment, in nanoseconds. */
    EvJson json;
    EvBuffer words;
} Perfetto;

static int64_t *stamp_moments(const EvRecording *recording)
{
    int64_t *stamps = ev_alloc(recording->moments.count * sizeof *stamps);
    int64_t *free_from = ev_alloc(recording->threads.count * sizeof *free_from), all_free_from = 0;
    for (size_t i = 0; i < recording->moments.count; i++) {
        const EvMoment *moment = &recording->moments.items[i];
        int64_t exact = moment->time_us * 1000;
        int64_t stamp = ev_max(exact, free_from[moment->thread]);
        if (moment->kind == EV_RECORD_BEGAN && moment->task != EV_NO_MOMENT)
            stamp = ev_max(stamp, stamps[moment->task] + NARROW_STEP_NS);
        if (moment->kind == EV_RECORD_END)
            stamp = recording->is_cut ? all_free_from : ev_max(stamp, all_free_from);
        stamps[i] = stamp;
        free_from[moment->thread] =
            stamp + (stamp - exact < MOST_WIDE_DRIFT_NS ? WIDE_STEP_NS : NARROW_STEP_NS);
        all_free_from = ev_max(all_free_from, free_from[moment->thread]);
    }
    free(free_from);
    return stamps;
}

/* Each thread has two tracks: its slices, then its long tasks. */
static int64_t track_of(uint32_t thread)
{
    return 2 * (int64_t)thread + 1;
}

static void begin_event(EvJson *json, const char *phase, int64_t track, int64_t stamp,
                        const char *category, EvStr name)
{
    ev_json_break_line(json);
    ev_json_begin_object(json, NULL);
    ev_json_text(json, "ph", phase);
    ev_json_integer(json, "pid", 1);
    ev_json_integer(json, "tid", track);
    ev_json_thousandths(json, "ts", stamp);
    ev_json_text(json, "cat", category);
    ev_json_string(json, "name", name);
}

static void write_name(EvJson *json, const char *what, int64_t track, EvBuffer *name)
{
    begin_event(json, "M", track, 0, "__metadata", ev_str(what));
    ev_json_begin_object(json, "args");
    ev_json_string(json, "name", ev_buffer_str(name));
    ev_json_end_object(json);
    ev_json_end_object(json);
    name->count = 0;
}

static void write_arguments(Perfetto *perfetto, const EvMoment *moment)
{
    EvJson *json = &perfetto->json;
    bool is_span = moment->kind == EV_RECORD_WORKED || moment->kind == EV_RECORD_WAITED;
    ev_json_begin_object(json, "args");
    ev_json_thousandths(json, "time_ms", moment->time_us - (is_span ? moment->amount : 0));
    EvPlace place = ev_place(perfetto->sources, moment->span);
    if (place.file != NULL && place.file->index > 0)
        ev_json_text(json, "file", place.file->path);
    if (place.file != NULL)
        ev_json_integer(json, "line", place.line);
    if (moment->kind == EV_RECORD_BEGAN && moment->amount > 0)
        ev_json_thousandths(json, "late_ms", moment->amount);
    if (moment->kind == EV_RECORD_QUEUED && moment->amount >= 0)
        ev_json_thousandths(json, "due_ms", moment->amount);
    if (moment->kind == EV_RECORD_LOGGED || moment->kind == EV_RECORD_CHANGED)
        ev_json_string(json, "text", ev_recording_string(perfetto->recording, moment->text));
    ev_json_end_object(json);
}

static void write_slice(Perfetto *perfetto, const EvMoment *moment, int64_t from, int64_t to,
                        const char *category, EvStr name)
{
    begin_event(&perfetto->json, "X", track_of(moment->thread), from, category, name);
    ev_json_thousandths(&perfetto->json, "dur", to - from);
    write_arguments(perfetto, moment);
    ev_json_end_object(&perfetto->json);
}

static void write_instant(Perfetto *perfetto, size_t index, const char *prefix, uint32_t string)
{
    const EvMoment *moment = &perfetto->recording->moments.items[index];
    perfetto->words.count = 0;
    ev_append(&perfetto->words, ev_str(prefix));
    ev_say_clipped(&perfetto->words, ev_recording_string(perfetto->recording, string), 200);
    begin_event(&perfetto->json, "i", track_of(moment->thread), perfetto->stamps[index],
                ev_record_names[moment->kind], ev_buffer_str(&perfetto->words));
    ev_json_text(&perfetto->json, "s", "t");
    write_arguments(perfetto, moment);
    ev_json_end_object(&perfetto->json);
}

/* Writes the end of a task's flow that lies at moment `index`. */
static void write_flow(Perfetto *perfetto, size_t index)
{
    const EvMoment *moment = &perfetto->recording->moments.items[index];
    const EvMoment *call = &perfetto->recording->moments.items[moment->task];
    begin_event(&perfetto->json, moment == call ? "s" : "f", track_of(moment->thread),
                perfetto->stamps[index], "flow",
                ev_recording_string(perfetto->recording, call->label));
    ev_json_integer(&perfetto->json, "id", (int64_t)call->id);
    if (moment != call)
        ev_json_text(&perfetto->json, "bp", "e");
    ev_json_end_object(&perfetto->json);
}

/* `before` is the stamp of the moment before on the same thread. */
static void write_moment(Perfetto *perfetto, size_t index, int64_t before, bool has_flow)
{
    const EvRecording *recording = perfetto->recording;
    const EvMoment *moment = &recording->moments.items[index];
    int64_t stamp = perfetto->stamps[index];
    EvStr label = ev_recording_string(recording, moment->label);
    switch (moment->kind) {
    case EV_RECORD_BEGAN:
        write_slice(perfetto, moment, stamp, perfetto->stamps[moment->end],
                    ev_recording_string(recording, moment->text).bytes, label);
        break;
    case EV_RECORD_CALLED:
        write_slice(perfetto, moment, stamp, perfetto->stamps[moment->end], "function",
                    label.size > 0 ? label : ev_str("block"));
        break;
    case EV_RECORD_QUEUED:
        write_slice(perfetto, moment, stamp, stamp + NARROW_STEP_NS / 2, "schedule", label);
        break;
    case EV_RECORD_WORKED:
    case EV_RECORD_WAITED: {
        const char *name = moment->kind == EV_RECORD_WORKED ? "work" : "idle";
        int64_t from = ev_max(before + NARROW_STEP_NS, (moment->time_us - moment->amount) * 1000);
        write_slice(perfetto, moment, from, ev_max(from, stamp), name, ev_str(name));
        break;
    }
    case EV_RECORD_CANCELLED:
        write_instant(perfetto, index, "cancel ", moment->label);
        break;
    case EV_RECORD_CHANGED:
        write_instant(perfetto, index, "set ", moment->label);
        break;
    case EV_RECORD_LOGGED:
        write_instant(perfetto, index, "log ", moment->text);
        break;
    case EV_RECORD_PAINTED:
        write_instant(perfetto, index, "paint ", moment->text);
        break;
    case EV_RECORD_THREW:
    case EV_RECORD_CHOSE:
    case EV_RECORD_END:
        write_instant(perfetto, index, "", moment->text);
        break;
    default:
        break;
    }
    if (has_flow)
        write_flow(perfetto, index);
}

static void write_moments(Perfetto *perfetto)
{
    const EvRecording *recording = perfetto->recording;
    bool *has_flow = ev_alloc(recording->moments.count * sizeof *has_flow);
    for (size_t i = 0; i < recording->moments.count; i++) {
        const EvMoment *moment = &recording->moments.items[i];
        if (moment->kind == EV_RECORD_BEGAN && moment->task != EV_NO_MOMENT)
            has_flow[i] = has_flow[moment->task] = true;
    }
    int64_t *before = ev_alloc(recording->threads.count * sizeof *before);
    for (size_t i = 0; i < recording->moments.count; i++) {
        uint32_t thread = recording->moments.items[i].thread;
        write_moment(perfetto, i, before[thread], has_flow[i]);
        before[thread] = perfetto->stamps[i];
    }
    free(before);
    free(has_flow);
}

static void write_tracks(Perfetto *perfetto)
{
    const EvRecording *recording = perfetto->recording;
    EvJson *json = &perfetto->json;
    bool *is_named = ev_alloc(recording->threads.count * sizeof *is_named);
    for (uint32_t thread = 0; thread < recording->threads.count; thread++) {
        ev_say_thread(&perfetto->words, thread);
        write_name(json, "thread_name", track_of(thread), &perfetto->words);
    }
    for (size_t i = 0; i < recording->long_turns.count; i++) {
        EvLongTurn turn = recording->long_turns.items[i];
        uint32_t thread = recording->moments.items[turn.first].thread;
        if (!is_named[thread]) {
            ev_say_thread(&perfetto->words, thread);
            ev_append(&perfetto->words, ev_str(": long tasks"));
            write_name(json, "thread_name", track_of(thread) + 1, &perfetto->words);
        }
        is_named[thread] = true;
        begin_event(json, "X", track_of(thread) + 1, perfetto->stamps[turn.first], "long task",
                    ev_str("long task"));
        ev_json_thousandths(json, "dur",
                            perfetto->stamps[turn.last] - perfetto->stamps[turn.first]);
        ev_json_end_object(json);
    }
    free(is_named);
}

static void draw(const EvReportSetup *setup, const EvRecording *recording)
{
    Perfetto perfetto = {
        &setup->world->sources, recording, stamp_moments(recording), {.out = setup->out}, {0}};
    EvJson *json = &perfetto.json;
    ev_json_begin_object(json, NULL);
    ev_json_begin_array(json, "traceEvents");
    ev_appendf(&perfetto.words, "%s on %s", ev_report_path(setup), ev_host_name(setup->host));
    write_name(json, "process_name", track_of(0), &perfetto.words);
    write_tracks(&perfetto);
    write_moments(&perfetto);
    perfetto.words.count = 0;
    if (recording->is_cut) {
        ev_say_cut(&perfetto.words, recording);
        begin_event(json, "i", track_of(0), perfetto.stamps[recording->moments.count - 1], "end",
                    ev_buffer_str(&perfetto.words));
        ev_json_text(json, "s", "g");
        ev_json_end_object(json);
    }
    ev_json_end_array(json);

    ev_json_break_line(json);
    ev_json_text(json, "displayTimeUnit", "ms");
    ev_json_begin_object(json, "otherData");
    ev_json_integer(json, "version", PERFETTO_VERSION);
    ev_json_text(json, "host", ev_host_name(setup->host));
    ev_json_text(json, "schedule", setup->schedule);
    ev_json_bool(json, "complete", !recording->is_cut);
    ev_json_end_object(json);
    ev_json_end_object(json);
    ev_json_finish(json);
    free(perfetto.stamps);
    free(perfetto.words.items);
}

EvReport *ev_perfetto_open(const EvReportSetup *setup)
{
    return ev_recorder_open(setup, (EvRecordingLimits){MOST_CALLBACKS, MOST_MOMENTS}, draw);
}
