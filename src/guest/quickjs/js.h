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

/* The compiled code of evsim's own JavaScript, which is the same for every script. Compiling it is
 * most of a guest's start, so one thread's guests may share it. */
typedef struct EvJsRuntimeCode EvJsRuntimeCode;

/* `*shared` starts as NULL. Release it after the last guest. */
EvGuest *ev_js_open_sharing(EvSim *sim, EvJsRuntimeCode **shared);
void ev_js_runtime_code_free(EvJsRuntimeCode *code);

#endif
