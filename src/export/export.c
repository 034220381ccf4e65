/* The file around a scenario's statements: its first comment, its helpers, and its page. */
#include "export/export.h"

#include <inttypes.h>

#include "export/writer.h"
#include "sim/clock.h"

enum {
    MOST_NOTES_OF_A_KIND = 20
};

/* ---- Notes ---- */

static int64_t input_time(const EvExport *export, size_t index)
{
    if (export->pacing != NULL && index < export->pacing->inputs.count)
        return export->pacing->inputs.items[index];
    EvWindow window = export->scenario->world.inputs.items[index].window;
    return window.most == EV_FOREVER ? ev_max(window.least, EV_USUAL_ANYTIME) : window.least;
}

static void note_inputs(const EvExport *export, EvBuffer *notes)
{
    const EvScenario *scenario = export->scenario;
    size_t clicks = 0;
    for (size_t i = 0; i < scenario->world.inputs.count; i++) {
        const EvInput *input = &scenario->world.inputs.items[i];
        if (ev_str_is(input->type, "click") && clicks++ < MOST_NOTES_OF_A_KIND)
            ev_appendf(notes, "a page cannot make a real click: click `%.*s` at %" PRId64 " ms\n",
                       EV_STR_ARG(scenario->world.elements.items[input->element].name),
                       input_time(export, i));
    }
    if (clicks > MOST_NOTES_OF_A_KIND)
        ev_appendf(notes, "%zu more clicks follow\n", clicks - MOST_NOTES_OF_A_KIND);
    if (clicks < scenario->world.inputs.count)
        ev_appendf(notes, "the page dispatches the user's other events itself, so no microtask "
                          "runs between their listeners\n");
}

static void note_pacing(const EvExport *export, EvBuffer *notes)
{
    const EvPacing *pacing = export->pacing;
    if (!ev_host_is_node(export->host))
        ev_appendf(notes, "this file keeps the schedule's times, but a browser's pick among ready "
                          "sources, its frames and its workers cannot be forced\n");
    else if (pacing->threads > 1)
        ev_appendf(notes, "the order of two threads' actions within one millisecond cannot always "
                          "be forced\n");
    EvStr unforced = ev_buffer_str(&pacing->unforced);
    const char *line = unforced.bytes, *end = line + unforced.size;
    for (size_t count = 0; line != end && count < MOST_NOTES_OF_A_KIND; count++) {
        const char *next = (const char *)memchr(line, '\n', (size_t)(end - line)) + 1;
        ev_appendf(notes, "cannot be forced: %.*s", (int)(next - line), line);
        line = next;
    }
    if (pacing->is_cut)
        ev_appendf(notes, "only the first %d steps of the schedule are forced\n",
                   EV_MAX_PACED_STEPS);
}

static void gather_notes(const EvExport *export, EvBuffer *notes)
{
    if (export->scenario->world.module && !export->as_page)
        ev_appendf(notes, "this is an ES module: %s\n",
                   !ev_host_is_node(export->host) ? "load it with type=\"module\""
                                                  : "give it a name that ends in .mjs");
    if (!ev_host_is_node(export->host))
        note_inputs(export, notes);
    if (export->pacing != NULL)
        note_pacing(export, notes);
}

static EvStr file_name(const EvScenario *scenario)
{
    const char *path = scenario->world.sources.files.items[0]->path, *slash = strrchr(path, '/');
    return ev_str(slash != NULL ? slash + 1 : path);
}

static void append_first_comment(const EvExport *export, EvStr notes, EvBuffer *out)
{
    ev_appendf(out, "// ");
    ev_append_js_string(out, file_name(export->scenario));
    ev_appendf(out, ", exported by evsim for the host `%s`%s.\n", ev_host_name(export->host),
               export->pacing != NULL ? " and held to one schedule" : "");
    for (size_t at = 0, end; at < notes.size; at = end + 1) {
        end = (size_t)((const char *)memchr(notes.bytes + at, '\n', notes.size - at) - notes.bytes);
        ev_appendf(out, "// Note: ");
        ev_append_visible(out, (EvStr){notes.bytes + at, end - at});
        ev_appendf(out, ".\n");
    }
}

/* ---- The scenario ---- */

/* Calls `visit` for each element, parents first, and again with `is_end` after its children. */
typedef void ElementVisitor(void *state, const EvScenario *scenario, size_t element, bool is_end);

static void visit_elements(const EvScenario *scenario, ElementVisitor *visit, void *state)
{
    /* Elements count from 1 here, and 0 is the body. */
    size_t count = scenario->world.elements.count;
    size_t *child = ev_alloc(2 * (count + 1) * sizeof *child), *sibling = child + count + 1;
    for (size_t i = count; i > 0; i--) {
        size_t parent = (size_t)scenario->world.elements.items[i - 1].parent + 1;
        sibling[i] = child[parent];
        child[parent] = i;
    }
    for (size_t at = 0; at != 0 || child[0] != 0;) {
        size_t next = child[at];
        if (next != 0)
            child[at] = sibling[next];
        visit(state, scenario, (next != 0 ? next : at) - 1, next == 0);
        at = next != 0 ? next : (size_t)scenario->world.elements.items[at - 1].parent + 1;
    }
    free(child);
}

static void write_element_name(EvWriter *writer, const EvScenario *scenario, size_t element)
{
    ev_append_js_name(&writer->out, &writer->survey, scenario->world.elements.items[element].name);
}

static void write_element(void *state, const EvScenario *scenario, size_t element, bool is_end)
{
    EvWriter *writer = state;
    const EvElementDecl *declared = &scenario->world.elements.items[element];
    if (is_end)
        return;
    ev_write_indent(writer);
    ev_write(writer, "const ");
    write_element_name(writer, scenario, element);
    ev_write(writer, " = ");
    ev_write_helper(writer, "pageElement");
    ev_write(writer, "(");
    ev_append_js_string(&writer->out, declared->name);
    if (declared->parent >= 0) {
        ev_write(writer, ", ");
        write_element_name(writer, scenario, (size_t)declared->parent);
    }
    ev_write(writer, ");\n");
}

static void write_inputs(EvWriter *writer, const EvExport *export)
{
    const EvScenario *scenario = export->scenario;
    ev_write_indent(writer);
    ev_write_helper(writer, "expectInput");
    ev_write(writer, "([\n");
    for (size_t i = 0; i < scenario->world.inputs.count; i++) {
        const EvInput *input = &scenario->world.inputs.items[i];
        ev_write_indent(writer);
        ev_appendf(&writer->out, "  { ms: %" PRId64 ", type: ", input_time(export, i));
        ev_append_js_string(&writer->out, input->type);
        ev_write(writer, ", target: ");
        write_element_name(writer, scenario, input->element);
        ev_write(writer, input->value_kind != EV_INPUT_NO_VALUE ? ", value: " : "");
        if (input->value_kind == EV_INPUT_STRING)
            ev_append_js_string(&writer->out, input->value);
        else if (input->value_kind == EV_INPUT_NUMBER)
            ev_append_number(&writer->out, input->number);
        ev_write(writer, " },\n");
    }
    ev_write_indent(writer);
    ev_write(writer, "]);\n");
}

static void write_helper_call(EvWriter *writer, const char *helper, const char *rest)
{
    ev_write_indent(writer);
    ev_write_helper(writer, helper);
    ev_write(writer, rest);
}

/* Its own names get a block, where they hide nothing from the helpers. */
static void write_scoped_statements(EvWriter *writer, const EvExport *export)
{
    const EvScenario *scenario = export->scenario;
    const EvNode *body = scenario->tree->function.body;
    bool has_names = body->block.variables != NULL || scenario->world.elements.count > 0;
    if (has_names) {
        ev_write_indent(writer);
        ev_write(writer, "{\n");
        writer->depth++;
    }
    if (!writer->is_node) {
        visit_elements(scenario, write_element, writer);
        if (scenario->world.inputs.count > 0)
            write_inputs(writer, export);
    }
    ev_write_statements(writer, body->block.statements);
    if (has_names) {
        writer->depth--;
        ev_write_indent(writer);
        ev_write(writer, "}\n");
    }
}

/* Returns true if it left a callback open. */
static bool write_warm_up(EvWriter *writer, const EvExport *export)
{
    if (export->pacing->starts_cold) {
        write_helper_call(writer, "warmOutput", "();\n");
        return false;
    }
    if (!export->scenario->world.module) {
        write_helper_call(writer, "whenWarm", "(() => {\n");
        writer->depth++;
        return true;
    }
    ev_write(writer, "await new Promise((resolve) => ");
    /* These versions run a module from the poll phase. */
    write_helper_call(writer, "whenWarm",
                      ev_hosts[export->host].node.module_in_poll
                          ? "(() => require('node:fs').stat('.', resolve)));\n"
                          : "(resolve));\n");
    return false;
}

static void write_scenario(EvWriter *writer, const EvExport *export)
{
    const EvScenario *scenario = export->scenario;
    bool is_in_callback = writer->is_paced && writer->is_node && write_warm_up(writer, export);
    if (writer->is_paced)
        write_helper_call(writer, "pace", "('start');\n");
    if (scenario->world.until != EV_FOREVER) {
        ev_snippets_use(&writer->snippets, "checkTime");
        if (writer->is_node)
            write_helper_call(writer, "watchTime", "();\n");
    }
    write_scoped_statements(writer, export);
    ev_write(writer, is_in_callback ? "});\n" : "");
    if (writer->is_paced && ev_snippets_are_using(&writer->snippets, "work"))
        ev_snippets_use(&writer->snippets, "skipsWork");
    if (writer->is_paced && export->pacing->has_faults && scenario->uses[EV_BUILTIN_fetch])
        ev_snippets_use(&writer->snippets, "isFailing");
    if (scenario->uses[EV_BUILTIN_worker])
        ev_snippets_use(&writer->snippets, "runWorker");
    if (scenario->uses[EV_BUILTIN_worker] || writer->is_paced ||
        (!writer->is_node &&
         (scenario->world.until != EV_FOREVER || scenario->uses[EV_BUILTIN_assert])))
        ev_snippets_use(&writer->snippets, "printLine");
}

/* ---- The helpers ---- */

static void append_pacing(const EvExport *export, const char *indent, EvBuffer *out)
{
    const EvPacing *pacing = export->pacing;
    ev_appendf(out, "%sconst SCHEDULE = [\n", indent);
    for (size_t i = 0; i < pacing->steps.count; i++) {
        const EvStep *step = &pacing->steps.items[i];
        ev_appendf(out, "%s  { kind: '%s', at: %" PRId64, indent, step->kind, step->at);
        if (step->thread != 0)
            ev_appendf(out, ", thread: %" PRIu32, step->thread);
        if (step->finish.count > 0)
            ev_appendf(out, ", finish: [%.*s]", EV_STR_ARG(ev_buffer_str(&step->finish)));
        if (step->until > step->at)
            ev_appendf(out, ", until: %" PRId64, step->until);
        ev_appendf(out, " },");
        if (step->span.start != 0)
            ev_appendf(out, " // line %" PRIu32,
                       ev_place(&export->scenario->world.sources, step->span).line);
        ev_appendf(out, "\n");
    }
    ev_appendf(out, "%s];\n\n%s// What each thread's windows take, in order.\n%sconst WINDOWS = [",
               indent, indent, indent);
    for (uint32_t thread = 0; thread == 0 || thread < pacing->threads; thread++) {
        const char *comma = "";
        ev_appendf(out, thread > 0 ? ", [" : "[");
        for (size_t i = 0; i < pacing->windows.count; i++) {
            if (pacing->windows.items[i].thread != thread)
                continue;
            ev_appendf(out, "%s%" PRId64, comma, pacing->windows.items[i].ms);
            comma = ", ";
        }
        ev_appendf(out, "]");
    }
    ev_appendf(out, "];\n\n");
}

static void append_helpers(const EvExport *export, EvSnippets *snippets, EvBuffer *out)
{
    bool has_workers = export->scenario->uses[EV_BUILTIN_worker];
    const char *indent = has_workers ? "  " : "";
    if (has_workers)
        ev_appendf(out, "// Each thread makes its own helpers.\nfunction makeHelpers() {\n");
    if (export->scenario->world.until != EV_FOREVER)
        ev_appendf(out, "%sconst UNTIL = %" PRId64 ";\n\n", indent, export->scenario->world.until);
    if (export->pacing != NULL)
        append_pacing(export, indent, out);
    ev_snippets_append(snippets, out, indent);
    if (!has_workers)
        return;
    ev_appendf(out, "  return {\n");
    ev_snippets_append_names(snippets, out, "    ");
    ev_appendf(out, "  };\n}\n\nconst helpers = makeHelpers();\nconst {\n");
    ev_snippets_append_names(snippets, out, "  ");
    ev_appendf(out, "} = helpers;\n\n");
}

static void append_script(const EvExport *export, EvStr notes, EvBuffer *out)
{
    EvWriter writer = {.is_node = ev_host_is_node(export->host),
                       .is_paced = export->pacing != NULL};
    ev_survey(&writer.survey, export->scenario);
    ev_snippets_load(&writer.snippets, writer.is_node);
    write_scenario(&writer, export);
    EvBuffer helpers = {0};
    append_helpers(export, &writer.snippets, &helpers);

    append_first_comment(export, notes, out);
    if (!export->scenario->world.module)
        ev_appendf(out, "'use strict';\n\n");
    else if (strstr(ev_buffer_text(&helpers), "require(") == NULL)
        ev_appendf(out, "export {};\n\n");
    else
        ev_appendf(out, "import { createRequire } from 'node:module';\n"
                        "const require = createRequire(import.meta.url);\n\n");
    ev_append(out, ev_buffer_str(&helpers));
    ev_appendf(out, "// ---- The scenario ----\n\n");
    ev_append(out, ev_buffer_str(&writer.out));

    free(helpers.items);
    free(writer.out.items);
    ev_snippets_free(&writer.snippets);
    ev_survey_free(&writer.survey);
}

/* ---- The page ---- */

static void append_tag(void *out, const EvScenario *scenario, size_t element, bool is_end)
{
    const EvElementDecl *declared = &scenario->world.elements.items[element];
    if (is_end) {
        ev_appendf(out, "</div>%s", declared->parent < 0 ? "\n" : "");
        return;
    }
    ev_appendf(out, "<div id=\"");
    ev_append_xml(out, declared->name);
    ev_appendf(out, "\">");
}

static void append_page(const EvExport *export, EvStr notes, EvBuffer *out)
{
    ev_appendf(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>");
    ev_append_xml(out, file_name(export->scenario));
    ev_appendf(out,
               "</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n"
               "  body { font: 16px/24px sans-serif; }\n"
               "  div { margin: 8px; padding: 8px; border: 1px solid gray; cursor: pointer; }\n"
               "  div::before { content: attr(id) ': '; color: gray; }\n"
               "</style>\n<body>\n<p>The output goes to the console.</p>\n");
    visit_elements(export->scenario, append_tag, out);
    ev_appendf(out, "<script%s>\n", export->scenario->world.module ? " type=\"module\"" : "");
    append_script(export, notes, out);
    ev_appendf(out, "</script>\n</body>\n</html>\n");
}

void ev_export(const EvExport *export, EvBuffer *out, EvBuffer *notes)
{
    gather_notes(export, notes);
    (export->as_page ? append_page : append_script)(export, ev_buffer_str(notes), out);
}
