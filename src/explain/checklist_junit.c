/* `check` as JUnit XML: a suite for each file, and a case for each claim on each host. */
#include "explain/checklist.h"

static void say_attribute(EvBuffer *out, const char *name, EvStr value)
{
    ev_appendf(out, " %s=\"", name);
    ev_append_xml(out, value);
    ev_appendf(out, "\"");
}

static void say_lines(EvBuffer *out, const EvBuffer *lines)
{
    for (EvStr rest = ev_buffer_str(lines); rest.size > 0;) {
        ev_append_xml(out, ev_str_take_line(&rest));
        ev_appendf(out, "\n");
    }
}

static void say_case(EvBuffer *out, const char *path, const EvFinding *finding)
{
    static const struct {
        const char *element, *message;
    } forms[EV_FOUND_KINDS] = {{"system-out", NULL},
                               {"skipped", "nothing is claimed"},
                               {"system-out", NULL},
                               {"error", "undecided: the search is incomplete"},
                               {"failure", "the claim does not hold"},
                               {"error", "bad input"}};
    ev_appendf(out, "    <testcase");
    say_attribute(out, "classname", ev_str(path));
    say_attribute(out, "name", ev_buffer_str(&finding->name));
    if (finding->kind == EV_FOUND_HOLDS && finding->detail.count == 0) {
        ev_appendf(out, "/>\n");
        return;
    }
    ev_appendf(out, ">\n      <%s", forms[finding->kind].element);
    if (forms[finding->kind].message != NULL)
        say_attribute(out, "message", ev_str(forms[finding->kind].message));
    ev_appendf(out, ">");
    say_lines(out, &finding->detail);
    ev_appendf(out, "</%s>\n    </testcase>\n", forms[finding->kind].element);
}

static void add(EvBuffer *out, const EvTally *tally, EvFindings *findings)
{
    (void)tally;
    size_t of_kind[EV_FOUND_KINDS] = {0};
    for (size_t i = 0; i < findings->list.count; i++)
        of_kind[findings->list.items[i].kind]++;
    ev_appendf(out, "  <testsuite");
    say_attribute(out, "name", ev_str(findings->path));
    ev_appendf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
               findings->list.count, of_kind[EV_FOUND_FAILS],
               of_kind[EV_FOUND_UNDECIDED] + of_kind[EV_FOUND_BAD_INPUT],
               of_kind[EV_FOUND_NO_CLAIM]);
    for (size_t i = 0; i < findings->list.count; i++)
        say_case(out, findings->path, &findings->list.items[i]);
    EvBuffer notes = {0};
    ev_say_assumptions(&notes, &findings->assumes, "");
    ev_append(&notes, ev_buffer_str(&findings->remarks));
    if (notes.count > 0) {
        ev_appendf(out, "    <system-out>");
        say_lines(out, &notes);
        ev_appendf(out, "</system-out>\n");
    }
    free(notes.items);
    ev_appendf(out, "  </testsuite>\n");
}

static void close_list(EvBuffer *out, const EvTally *tally)
{
    (void)tally;
    ev_appendf(out, "</testsuites>\n");
}

const EvChecklist ev_junit_checklist = {
    "junit", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"evsim check\">\n",
    NULL, add, close_list};
