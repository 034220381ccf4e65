/* absent.c: stands in for the JavaScript guest in a build without QuickJS. */
#include "guest/quickjs/js.h"

bool ev_js_prepare(EvWorld *world, EvDiags *diags)
{
    EvDiag *diag =
        ev_diag_error(diags, world->script_span,
                      "cannot run `%s`: this evsim was built without QuickJS", world->script);
    ev_diag_help(diag, "install micromamba so that ./dev can fetch the release that evsim needs, "
                       "then build again");
    return false;
}

/* No script is ever prepared, so nothing can ask for its guest. */
EvGuest *ev_js_open(EvSim *sim)
{
    (void)sim;
    abort();
}

EvGuest *ev_js_open_sharing(EvSim *sim, EvJsRuntimeCode **shared)
{
    (void)shared;
    return ev_js_open(sim);
}

void ev_js_runtime_code_free(EvJsRuntimeCode *code)
{
    (void)code;
}
