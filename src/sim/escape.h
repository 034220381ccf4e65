/* escape.h: leaving many calls at once. escape_posix.c does it with longjmp, and the WebAssembly
 * build has its own way. */
#ifndef EV_SIM_ESCAPE_H
#define EV_SIM_ESCAPE_H

typedef struct EvEscape EvEscape;

/* Sets `*escape`, and calls `work`. Returns 0 if that returns, or else what ev_escape was given. */
int ev_attempt(EvEscape **escape, void (*work)(void *context), void *context);

/* Ends the innermost attempt, which must be that one. `why` is not 0. */
_Noreturn void ev_escape(EvEscape *escape, int why);

#endif
