/* scripts.c: any JavaScript is refused or can be searched, in a browser and on Node. The input is
 * saved in a folder of its own. */
#include <unistd.h>

#include "fuzz.h"
#include "guest/quickjs/js.h"

static void search_script(const char *path, EvHost host)
{
    EvBuffer text = {0};
    EvDiags diags = {0};
    EvOverrides overrides = {.hosts = {host}, .host_count = 1};
    ev_appendf(&text, "script \"%s\"\n", path);
    EvScenario *scenario =
        ev_scenario_compile("fuzz.evl", ev_buffer_str(&text), &overrides, &diags);
    require(diags.errors == 0, "the scenario compiles");
    if (ev_js_prepare(&scenario->world, &diags)) {
        EvSettings settings = small_settings(scenario);
        settings.open_guest = ev_js_open;
        search_and_compare(settings);
    }
    ev_scenario_free(scenario);
    ev_diags_free(&diags);
    free(text.items);
}

void fuzz_scripts(EvStr input)
{
    char folder[] = "/tmp/evsim-fuzz-XXXXXX";
    require(mkdtemp(folder) != NULL, "a folder can be made");
    EvBuffer path = {0};
    ev_appendf(&path, "%s/fuzz.js", folder);
    FILE *file = fopen(ev_buffer_text(&path), "w");
    require(file != NULL && (input.size == 0 || fwrite(input.bytes, input.size, 1, file) == 1) &&
                fclose(file) == 0,
            "the script can be saved");
    search_script(ev_buffer_text(&path), EV_BROWSER);
    search_script(ev_buffer_text(&path), EV_NODE);
    remove(ev_buffer_text(&path));
    rmdir(folder);
    free(path.items);
}
