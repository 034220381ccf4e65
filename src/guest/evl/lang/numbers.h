/* numbers.h: reads JavaScript's number literals, and durations. */
#ifndef EV_LANG_NUMBERS_H
#define EV_LANG_NUMBERS_H

#include "base/text.h"

/* Reads all of `text`; a duration gives milliseconds. Returns NULL, or else advice on how to
 * write what was probably meant. */
const char *ev_read_number(EvStr text, double *number);

#endif
