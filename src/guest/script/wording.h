/* wording.h: QuickJS words its errors, stack traces and native functions otherwise than V8 does.
 * Nothing tells when a script looks at those, but one that goes by V8's words has them in its text.
 */
#ifndef EV_JS_WORDING_H
#define EV_JS_WORDING_H

#include "sim/sim.h"

/* Has the verdict own up to the difference, if the file may depend on it. */
void ev_js_heed_wording(EvSim *sim, const EvFile *file);

#endif
