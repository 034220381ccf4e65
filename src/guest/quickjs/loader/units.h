/* units.h: the JavaScript in runtime/. Each file is a *unit*, compiled when it is first needed. */
#ifndef EV_JS_UNITS_H
#define EV_JS_UNITS_H

#include "base/text.h"

enum {
    EV_JS_MOST_UNITS = 128
};

typedef struct {
    const char *name, *text;
} EvJsUnit;

const EvJsUnit *ev_js_unit(size_t index);
/* Returns NULL if there is none of that name. */
const EvJsUnit *ev_js_find_unit(const char *name, size_t *index);

#endif
