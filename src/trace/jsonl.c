/* jsonl.c: a header, then each record as one line of JSON. A field that has no meaning for a
 * record is left out. */
#include "base/json.h"
#include "trace/formats.h"

enum {
    JSONL_VERSION = 1,
    BLOCK = 64
};

typedef EV_VEC(uint32_t) Counts;

typedef struct {
    EvReport report;
    const EvSources *sources;
    EvJson json;
    /* For each file, the characters before each BLOCK of bytes. Counting a column from the start
     * of its line would be quadratic in a minified script. */
    EV_VEC(Counts) characters;
} Jsonl;

static uint32_t count_characters(const char *bytes, size_t size)
{
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += (bytes[i] & 0xC0) != 0x80;
    return count;
}

static uint32_t characters_before(Jsonl *jsonl, const EvFile *file, uint32_t offset)
{
    while (jsonl->characters.count <= file->index)
        EV_PUSH(jsonl->characters, (Counts){0});
    Counts *counts = &jsonl->characters.items[file->index];
    size_t at = offset - file->start;
    if (counts->count == 0)
        EV_PUSH(*counts, 0);
    while (counts->count <= at / BLOCK) {
        const char *block = file->text.bytes + (counts->count - 1) * BLOCK;
        EV_PUSH(*counts, EV_LAST(*counts) + count_characters(block, BLOCK));
    }
    return counts->items[at / BLOCK] +
           count_characters(file->text.bytes + at - at % BLOCK, at % BLOCK);
}

static void write_place(Jsonl *jsonl, EvSpan span)
{
    EvPlace place = ev_place(jsonl->sources, span);
    if (place.file == NULL)
        return;
    uint32_t line_start = characters_before(jsonl, place.file, place.line_start);
    ev_json_text(&jsonl->json, "file", place.file->path);
    ev_json_integer(&jsonl->json, "line", place.line);
    ev_json_integer(&jsonl->json, "column",
                    characters_before(jsonl, place.file, span.start) - line_start + 1);
}

static void write_record(EvTracer *tracer, const EvRecord *record)
{
    Jsonl *jsonl = (Jsonl *)tracer;
    EvJson *json = &jsonl->json;
    EvRecordKind kind = record->kind;
    ev_json_begin_object(json, NULL);
    ev_json_integer(json, "id", (int64_t)record->id);
    ev_json_text(json, "kind", ev_record_names[kind]);
    ev_json_thousandths(json, "time", record->time_us);
    ev_json_integer(json, "thread", record->thread);
    if (record->actor != record->thread)
        ev_json_integer(json, "actor", record->actor);
    if (record->cause != 0)
        ev_json_integer(json, "cause", (int64_t)record->cause);
    if (record->task != 0)
        ev_json_integer(json, "task", (int64_t)record->task);
    if (record->queue != EV_QUEUE_NONE)
        ev_json_text(json, "queue", ev_queues[record->queue].name);
    if (record->name.size > 0)
        ev_json_string(json, "name", record->name);
    if (record->text.size > 0 || kind == EV_RECORD_LOGGED || kind == EV_RECORD_CHANGED)
        ev_json_string(json, "text", record->text);
    if ((kind == EV_RECORD_QUEUED || kind == EV_RECORD_MOVED) && record->due_us >= 0)
        ev_json_thousandths(json, "due", record->due_us);
    if (kind == EV_RECORD_WORKED || kind == EV_RECORD_WAITED)
        ev_json_thousandths(json, "length", record->length_us);
    if (kind == EV_RECORD_THREW)
        ev_json_bool(json, "handled", record->handled);
    if (record->status != 0)
        ev_json_integer(json, "status", record->status);
    if (record->origin == EV_FROM_FAILED_REQUEST)
        ev_json_bool(json, "fails", true);
    if (kind == EV_RECORD_END && record->exit_code != 0)
        ev_json_integer(json, "exitCode", record->exit_code);
    if (record->breach.size > 0)
        ev_json_string(json, "breach", record->breach);
    if (record->rule != EV_RULE_NONE && kind == EV_RECORD_QUEUED)
        ev_json_text(json, "rule", ev_rule_info[record->rule].sentence);
    if (record->number > 1)
        ev_json_integer(json, "number", record->number);
    if (record->first_part != 0)
        ev_json_integer(json, "follows", (int64_t)record->first_part);
    if (record->lane.size > 0)
        ev_json_string(json, "lane", record->lane);
    if (record->origin == EV_FROM_EXIT_CALL)
        ev_json_bool(json, "exited", true);
    write_place(jsonl, record->span);
    ev_json_end_object(json);
}

static void close_jsonl(EvReport *report)
{
    Jsonl *jsonl = (Jsonl *)report;
    ev_json_finish(&jsonl->json);
    for (size_t i = 0; i < jsonl->characters.count; i++)
        free(jsonl->characters.items[i].items);
    free(jsonl->characters.items);
    free(jsonl);
}

EvReport *ev_jsonl_open(const EvReportSetup *setup)
{
    Jsonl *jsonl = ev_alloc(sizeof *jsonl);
    jsonl->report = (EvReport){{write_record}, close_jsonl};
    jsonl->sources = &setup->world->sources;
    EvJson *json = &jsonl->json;
    json->out = setup->out;
    ev_json_begin_object(json, NULL);
    ev_json_integer(json, "version", JSONL_VERSION);
    ev_json_text(json, "kind", "header");
    ev_json_text(json, "host", ev_host_name(setup->host));
    ev_json_text(json, "file", ev_report_path(setup));
    ev_json_text(json, "schedule", setup->schedule);
    ev_json_end_object(json);
    return &jsonl->report;
}
