/* source.h: JavaScript files: compiling them, and places within them. */
#ifndef EV_JS_SOURCE_H
#define EV_JS_SOURCE_H

#include <quickjs/quickjs.h>

#include "guest/script/hints.h"

/* Compiles without running. `scratch` is working space. */
JSValue ev_js_compile(JSContext *context, const char *path, EvStr text, EvJsFormat format,
                      EvBuffer *scratch);

/* What a CommonJS module's wrapper adds to the columns of a line. */
int64_t ev_js_wrapper_width(bool is_wrapped, int64_t line);

/* The word at a line and column. */
EvSpan ev_js_span_at(const EvFile *file, int64_t line, int64_t column);

/* Reads one line of an error's `stack`. Returns false unless it names `file`. */
bool ev_js_place_in_stack(const EvFile *file, EvStr text, int64_t *line, int64_t *column);

/* survey.c: the hints about hosts in all that `entry` loads, itself left out. */
unsigned ev_js_survey(const EvFile *entry);

#endif
