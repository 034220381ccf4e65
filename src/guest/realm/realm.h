/* realm.h: the guest that runs a script in a bare realm of the JavaScript engine around the
 * WebAssembly one, with the globals of src/runtime/. docs/playground.md says how it works.
 *
 * It is a remote guest: a world has one realm and one memory of what that has replied. */
#ifndef EV_REALM_REALM_H
#define EV_REALM_REALM_H

#include "sim/sim.h"

/* Whether a world's script is for a browser, by its hosts or else by its words; or there is no Node
 * to run it. */
bool ev_realm_suits(const EvWorld *world);

/* Readies a world whose `script` is set: reads that file into its sources, checks the syntax, and
 * settles `module` and a host that was only guessed. Returns false after adding an error. */
bool ev_realm_prepare(EvWorld *world, EvDiags *diags);

/* Whether the world was prepared so. */
bool ev_realm_serves(const EvWorld *world);

/* An EvGuestOpener, for such a world. */
EvGuest *ev_realm_open(EvSim *sim);

#endif
