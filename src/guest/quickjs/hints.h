/* hints.h: what a script's words suggest about where and how it is meant to run. */
#ifndef EV_JS_HINTS_H
#define EV_JS_HINTS_H

#include "guest/quickjs/source.h"

enum {
    EV_JS_HINT_NODE = 1,
    EV_JS_HINT_BROWSER = 2,
    EV_JS_HINT_COMMON = 4, /* CommonJS, which a bundler would bring to a browser too. */
    EV_JS_HINT_MODULE = 8
};

/* Comments, strings and whatever is tested with `typeof` give no hints. */
unsigned ev_js_hints(const EvFile *file);

EvJsFormat ev_js_entry_format(const EvWorld *world, const EvFile *file, bool is_node);

#endif
