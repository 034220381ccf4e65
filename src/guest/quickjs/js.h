/* js.h: the guest that runs real JavaScript, on QuickJS. */
#ifndef EV_JS_JS_H
#define EV_JS_JS_H

#include "sim/sim.h"

/* Whether a file's name says that it is JavaScript. */
bool ev_js_is_script(const char *path);

/* Readies a scenario whose `script` is set: reads that file into its sources, checks the syntax,
 * and settles `module` and a host that was only guessed. Returns false after adding an error. */
bool ev_js_prepare(EvWorld *world, EvDiags *diags);

/* An EvGuestOpener, for a scenario that was prepared. */
EvGuest *ev_js_open(EvSim *sim);

#endif
