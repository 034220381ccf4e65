/* suffix.c: which files are JavaScript. It is built with or without QuickJS. */
#include "guest/quickjs/js.h"

bool ev_js_is_script(const char *path)
{
    return ev_ends_with(path, ".js") || ev_ends_with(path, ".mjs") || ev_ends_with(path, ".cjs");
}
