#include "trace/formats.h"

const EvFormat ev_formats[] = {
    {"text", {".txt", NULL}, ev_text_open},
    {"jsonl", {".jsonl", ".ndjson"}, ev_jsonl_open},
    {"perfetto", {".json", NULL}, ev_perfetto_open},
    {"mermaid", {".mmd", NULL}, ev_mermaid_open},
    {"svg", {".svg", NULL}, ev_svg_open},
    {"html", {".html", ".htm"}, ev_html_open},
    {NULL, {NULL, NULL}, NULL},
};

const char *ev_report_path(const EvReportSetup *setup)
{
    const EvWorld *world = setup->world;
    return world->sources.files.count > 0 ? world->sources.files.items[0]->path : world->script;
}
