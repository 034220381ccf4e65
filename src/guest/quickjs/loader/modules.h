/* modules.h: what the files of this folder share. */
#ifndef EV_JS_MODULES_H
#define EV_JS_MODULES_H

#include "guest/quickjs/engine.h"

/* ---- modules.c ---- */

/* `index` is a place in js->scripts. */
JSValue ev_js_compile_script(EvJs *js, size_t index, EvJsFormat format);
JSValue ev_js_evaluate(EvJs *js, JSValue compiled);
/* Ends the run with the pending exception. An error from compiling or linking is the user's to
 * mend, not the script's to catch. */
_Noreturn void ev_js_refuse_code(EvJs *js, EvSpan fallback);

/* ---- rewriting.c ---- */

/* Empty if the file cannot have one. */
EvSpan ev_js_first_async_loop(const EvFile *file);
/* Fills in `rewritten` and `additions`, unless the script has a syntax error. */
void ev_js_rewrite_loops(EvJsScript *script);

/* ---- linking.c ---- */

/* QuickJS knows a script by its path as evsim shows it. Any other name gives the entry. */
EvJsScript *ev_js_script_called(const EvJs *js, const char *name);
const EvJsRequests *ev_js_requests(EvJsScript *script);
EvSpan ev_js_request_span(const EvJsScript *script, const EvJsRequest *request);
/* Runs the entry as an ES module. */
void ev_js_run_module(EvJs *js);

#endif
