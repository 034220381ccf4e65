/* pasted.h: recognises JavaScript in a scenario, and shows its .evl form. */
#ifndef EV_LANG_PASTED_H
#define EV_LANG_PASTED_H

#include "guest/evl/lang/front.h"

/* Explains why the statement from `first` to `end` did not parse at `culprit`, if it looks like
 * JavaScript. Returns whether it did. */
bool ev_report_pasted_syntax(EvFront *front, const EvToken *first, const EvToken *culprit,
                             const EvToken *end);

/* The same for an unknown name, such as `undefined` or `console.log`. */
bool ev_report_pasted_name(EvFront *front, EvSpan span, EvStr name);

#endif
