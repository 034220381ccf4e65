/* evsim playground: writes the page that runs this engine in a browser. */
#include "cli/cli.h"

#ifdef __wasm__
#include "wasm/system.h"

EvExit ev_command_playground(const EvOptions *options)
{
    EvOptions chosen = *options;
    bool picks_name = options->output == NULL && ev_is_terminal(stdout);
    if (picks_name)
        chosen.output = "evsim-playground.html";
    char *page = NULL;
    if (ev_system_playground(&page) < 0)
        return ev_complain("this copy was built without the playground; run `npm run prepare`");
    EvOutput output;
    bool is_written = ev_output_open(&output, &chosen);
    if (is_written) {
        fputs(page, output.stream);
        is_written = ev_output_close(&output, true);
    }
    if (is_written && picks_name)
        printf("Wrote %s: open it in a browser.\n", chosen.output);
    free(page);
    return is_written ? EV_EXIT_OK : EV_EXIT_BAD;
}
#else
EvExit ev_command_playground(const EvOptions *options)
{
    (void)options;
    return ev_complain("the playground needs the WebAssembly engine, which the npm package has: "
                       "run `npx evsim playground`, or `./dev playground` in a checkout");
}
#endif
