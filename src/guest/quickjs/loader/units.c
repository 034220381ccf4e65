#include "guest/quickjs/loader/units.h"

/* The build writes a row for each library, and for each file of runtime/. */
static const EvJsUnit units[] = {
#include "guest/quickjs/libraries.inc"
#include "guest/quickjs/runtime.inc"
};

_Static_assert(EV_COUNT(units) <= EV_JS_MOST_UNITS, "raise EV_JS_MOST_UNITS");

const EvJsUnit *ev_js_unit(size_t index)
{
    return &units[index];
}

const EvJsUnit *ev_js_find_unit(const char *name, size_t *index)
{
    for (*index = 0; *index < EV_COUNT(units); ++*index) {
        if (strcmp(units[*index].name, name) == 0)
            return &units[*index];
    }
    return NULL;
}
