/* front.c: any bytes give messages that can be shown, or else a scenario that can be listed and
 * exported. */
#include "export/export.h"
#include "fuzz.h"
#include "guest/evl/listing.h"

static void write_out(const EvScenario *scenario, EvBuffer *text)
{
    FILE *sink = open_sink();
    ev_listing_write(scenario, sink);
    fclose(sink);
    if (scenario->world.script != NULL)
        return;
    EvBuffer notes = {0};
    EvExport export = {.scenario = scenario,
                       .host = scenario->world.hosts[0],
                       .as_page = scenario->world.elements.count > 0};
    ev_export(&export, text, &notes);
    free(notes.items);
}

void fuzz_front(EvStr input)
{
    EvDiags diags = {0};
    EvBuffer text = {0};
    EvScenario *scenario = ev_scenario_compile("fuzz.evl", input, &(EvOverrides){0}, &diags);
    ev_diags_render(&diags, &scenario->world.sources, false, &text);
    require(strlen(ev_buffer_text(&text)) == text.count && strchr(text.items, '\033') == NULL,
            "messages hold no NUL and no escape code");
    if (diags.errors == 0)
        write_out(scenario, &text);
    free(text.items);
    ev_diags_free(&diags);
    ev_scenario_free(scenario);
}
