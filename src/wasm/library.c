/* The library's way into the WebAssembly engine. npm/lib/inquiry.js is the other side. An instance
 * serves one call after another, so all is freed. */
#include "library/inquiry.h"
#include "wasm/system.h"

/* The caller frees the JSON. */
__attribute__((export_name("inquire"))) char *ev_wasm_inquire(void)
{
    char *texts[] = {ev_system_variable("file"), ev_system_variable("schedule"),
                     ev_system_variable("page"), ev_system_variable("profile")};
    EvInquiryRequest request = {.file = texts[0],
                                .schedule = texts[1],
                                .page = texts[2],
                                .profile = texts[3],
                                .runs = ev_system_number("runs"),
                                .sample = ev_system_number("sample"),
                                .seed = ev_system_number("seed"),
                                .jitter = ev_system_number("jitter"),
                                .late = ev_system_number("late"),
                                .faults = ev_system_number("faults"),
                                .most_steps = ev_system_number("mostSteps"),
                                .timeout = ev_system_number("timeout"),
                                .proves = ev_system_number("prove") > 0,
                                .is_in_suite = ev_system_number("isSuite") > 0,
                                .only_ends = ev_system_number("onlyEnds") > 0};
    char *json = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&json, &size);
    if (out != NULL) {
        ev_inquire(&request, out);
        fclose(out);
    }
    for (size_t i = 0; i < EV_COUNT(texts); i++)
        free(texts[i]);
    return json;
}
