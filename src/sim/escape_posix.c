#include <setjmp.h>
#include <stddef.h>

#include "sim/escape.h"

struct EvEscape {
    jmp_buf place;
    volatile int why;
};

int ev_attempt(EvEscape **escape, void (*work)(void *context), void *context)
{
    EvEscape own;
    own.why = 0;
    *escape = &own;
    if (setjmp(own.place) == 0)
        work(context);
    *escape = NULL;
    return own.why;
}

void ev_escape(EvEscape *escape, int why)
{
    escape->why = why;
    longjmp(escape->place, 1);
}
