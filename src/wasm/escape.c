/* sim/escape.h, as the WebAssembly engine has it. Asyncify cannot rewrite a `try`, so the only one
 * is in escape.wat, which is merged in afterwards. */
#include "sim/escape.h"

#include <stddef.h>

struct EvEscape {
    void (*work)(void *context);
    void *context;
    int why;
};

__attribute__((import_module("escape"), import_name("try"))) void ev_wasm_try(EvEscape *escape);
__attribute__((import_module("escape"), import_name("throw"))) _Noreturn void ev_wasm_throw(void);

__attribute__((export_name("work"))) void ev_wasm_work(EvEscape *escape)
{
    escape->work(escape->context);
}

/* A throw leaves the stack pointer where it was. Returning from a call that has a frame, as `own`
 * gives this one, puts it back. */
__attribute__((noinline)) int ev_attempt(EvEscape **escape, void (*work)(void *), void *context)
{
    EvEscape own = {work, context, 0};
    *escape = &own;
    ev_wasm_try(&own);
    *escape = NULL;
    return own.why;
}

void ev_escape(EvEscape *escape, int why)
{
    escape->why = why;
    ev_wasm_throw();
}
