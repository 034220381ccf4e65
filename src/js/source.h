/* source.h: JavaScript files: finding, reading and compiling them, and places within them. */
#ifndef EV_JS_SOURCE_H
#define EV_JS_SOURCE_H

#include <quickjs/quickjs.h>

#include "lang/scenario.h"

typedef enum {
    EV_JS_CLASSIC,
    EV_JS_COMMON, /* Compiled as a function of exports, require, module, __filename, __dirname. */
    EV_JS_MODULE
} EvJsFormat;

/* The file in `sources` with that real path, or NULL. */
const EvFile *ev_js_find_file(const EvSources *sources, const char *real_path);

/* Adds a file to the sources, as `path`. Returns NULL after adding an error about `span`. */
const EvFile *ev_js_read_file(EvSources *sources, const char *path, EvSpan span, EvDiags *diags);

/* Sets `folder` to the nearest one above `real_path` that holds `name`, if there is one. */
bool ev_js_find_above(const char *real_path, const char *name, EvBuffer *folder);

/* Compiles without running. `scratch` is working space. */
JSValue ev_js_compile(JSContext *context, const EvFile *file, EvJsFormat format, EvBuffer *scratch);

/* The word at a line and column that QuickJS gave. */
EvSpan ev_js_span_at(const EvFile *file, bool is_wrapped, int64_t line, int64_t column);

/* Reads one line of an error's `stack`. The span is empty unless the line names `file`. */
EvSpan ev_js_span_in_stack(const EvFile *file, bool is_wrapped, EvStr line);

/* How much of the C stack QuickJS may use. */
size_t ev_js_stack_size(void);

static inline bool ev_js_is_word_byte(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (uint8_t)c >= 0x80;
}

#endif
