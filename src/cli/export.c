/* evsim export: what is this in plain JavaScript? */
#include "export/export.h"
#include "cli/cli.h"

static void print_notes(EvStr notes)
{
    for (size_t at = 0, size; at < notes.size; at += size + 1) {
        size = (size_t)((const char *)memchr(notes.bytes + at, '\n', notes.size - at) -
                        (notes.bytes + at));
        fprintf(stderr, "evsim: note: %.*s\n", (int)size, notes.bytes + at);
    }
}

static EvExit write_export(const EvExport *export, const EvOptions *options)
{
    EvOutput output;
    if (!ev_output_open(&output, options))
        return EV_EXIT_BAD;
    EvBuffer text = {0}, notes = {0};
    ev_export(export, &text, &notes);
    ev_flush_buffer(&text, output.stream);
    bool is_written = ev_output_close(&output, true);
    if (is_written)
        print_notes(ev_buffer_str(&notes));
    free(text.items);
    free(notes.items);
    return is_written ? EV_EXIT_OK : EV_EXIT_BAD;
}

static EvExit export_plan(EvPlan *plan, const EvOptions *options)
{
    EvExport export = {plan->scenario, plan->sim->settings.host, ev_format_is(options, "html"),
                       NULL};
    if (plan->scenario->world.script != NULL)
        return ev_complain("`%s` is JavaScript already: export takes a scenario with statements",
                           plan->scenario->world.script);
    if (export.as_page && ev_host_is_node(export.host))
        return ev_complain("a page needs the host browser, not %s; add --host browser",
                           ev_host_name(export.host));
    if (plan->schedule == NULL)
        return write_export(&export, options);

    EvReplay replay = ev_replay(plan->schedule);
    EvPacing pacing;
    ev_pacing_make(&pacing, plan->sim, &replay.chooser);
    export.pacing = &pacing;
    EvExit status = write_export(&export, options);
    ev_pacing_free(&pacing);
    return status;
}

EvExit ev_command_export(const EvOptions *options)
{
    EvPlan plan;
    EvExit status = ev_plan_open(&plan, options);
    if (status == EV_EXIT_OK)
        status = export_plan(&plan, options);
    ev_plan_close(&plan);
    return status;
}
