/* source.h: JavaScript files: finding, reading and compiling them, and places within them. */
#ifndef EV_JS_SOURCE_H
#define EV_JS_SOURCE_H

#include <quickjs/quickjs.h>

#include "model/world.h"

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
JSValue ev_js_compile(JSContext *context, const char *path, EvStr text, EvJsFormat format,
                      EvBuffer *scratch);

/* What a CommonJS module's wrapper adds to the columns of a line. */
int64_t ev_js_wrapper_width(bool is_wrapped, int64_t line);

/* The word at a line and column. */
EvSpan ev_js_span_at(const EvFile *file, int64_t line, int64_t column);

/* Reads one line of an error's `stack`. Returns false unless it names `file`. */
bool ev_js_place_in_stack(const EvFile *file, EvStr text, int64_t *line, int64_t *column);

static inline bool ev_js_is_word_byte(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (uint8_t)c >= 0x80;
}

#endif
