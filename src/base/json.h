/* json.h: a streaming JSON writer. It places the commas and quotes the strings; the caller keeps
 * the brackets balanced. Start with {.out = stream} and end with ev_json_finish.
 *
 * Each value takes a `key`: a member's name within an object, and NULL anywhere else. */
#ifndef EV_BASE_JSON_H
#define EV_BASE_JSON_H

#include <stdio.h>

#include "base/text.h"

typedef struct {
    FILE *out;
    bool in_html; /* Spells `<` as an escape, so that no string can end a script element. */
    EvBuffer pending;
    size_t depth;
    bool wants_comma, wants_line;
} EvJson;

void ev_json_begin_object(EvJson *json, const char *key);
void ev_json_end_object(EvJson *json);
void ev_json_begin_array(EvJson *json, const char *key);
void ev_json_end_array(EvJson *json);

void ev_json_string(EvJson *json, const char *key, EvStr value);
/* A NULL `value` is written as null. */
void ev_json_text(EvJson *json, const char *key, const char *value);
void ev_json_integer(EvJson *json, const char *key, int64_t value);
/* Writes a count of thousandths as an exact decimal: microseconds as milliseconds, say. */
void ev_json_thousandths(EvJson *json, const char *key, int64_t value);
void ev_json_bool(EvJson *json, const char *key, bool value);

/* Puts the next value on a new line. An outermost value always ends its line. */
void ev_json_break_line(EvJson *json);

/* Hands all that was written to the stream, and releases the writer's memory. The writer can be
 * used again. */
void ev_json_finish(EvJson *json);

#endif
