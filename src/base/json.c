#include "base/json.h"

enum {
    FLUSH_SIZE = 16 * 1024
};

static void put(EvJson *json, char c)
{
    EV_PUSH(json->pending, c);
}

static void flush(EvJson *json)
{
    EvStr rest = ev_buffer_str(&json->pending);
    const char *angle;
    while (json->in_html && (angle = memchr(rest.bytes, '<', rest.size)) != NULL) {
        size_t before = (size_t)(angle - rest.bytes);
        fwrite(rest.bytes, 1, before, json->out);
        fputs("\\u003c", json->out);
        rest = (EvStr){angle + 1, rest.size - before - 1};
    }
    fwrite(rest.bytes, 1, rest.size, json->out);
    json->pending.count = 0;
}

static void put_quoted(EvJson *json, EvStr text)
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = (uint8_t)text.bytes[i];
        if (c < ' ' || c > '~' || c == '"' || c == '\\') {
            ev_append_quoted(&json->pending, text);
            return;
        }
    }
    put(json, '"');
    ev_append(&json->pending, text);
    put(json, '"');
}

static void begin_value(EvJson *json, const char *key)
{
    if (json->wants_comma)
        put(json, ',');
    if (json->wants_line)
        put(json, '\n');
    json->wants_comma = json->wants_line = false;
    if (key != NULL) {
        put_quoted(json, ev_str(key));
        put(json, ':');
    }
}

static void end_value(EvJson *json)
{
    json->wants_comma = json->depth > 0;
    if (json->depth == 0)
        put(json, '\n');
    if (json->pending.count >= FLUSH_SIZE)
        flush(json);
}

static void begin_group(EvJson *json, const char *key, char bracket)
{
    begin_value(json, key);
    put(json, bracket);
    json->depth++;
}

static void end_group(EvJson *json, char bracket)
{
    put(json, bracket);
    json->depth--;
    json->wants_line = false;
    end_value(json);
}

void ev_json_begin_object(EvJson *json, const char *key)
{
    begin_group(json, key, '{');
}

void ev_json_end_object(EvJson *json)
{
    end_group(json, '}');
}

void ev_json_begin_array(EvJson *json, const char *key)
{
    begin_group(json, key, '[');
}

void ev_json_end_array(EvJson *json)
{
    end_group(json, ']');
}

void ev_json_string(EvJson *json, const char *key, EvStr value)
{
    begin_value(json, key);
    put_quoted(json, value);
    end_value(json);
}

static void put_literal(EvJson *json, const char *key, EvStr literal)
{
    begin_value(json, key);
    ev_append(&json->pending, literal);
    end_value(json);
}

void ev_json_text(EvJson *json, const char *key, const char *value)
{
    if (value != NULL)
        ev_json_string(json, key, ev_str(value));
    else
        put_literal(json, key, ev_str("null"));
}

/* Traces are mostly integers, and printf would take most of the time that writing one takes. */
void ev_json_integer(EvJson *json, const char *key, int64_t value)
{
    char digits[24];
    size_t at = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--at] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0)
        digits[--at] = '-';
    put_literal(json, key, (EvStr){digits + at, sizeof digits - at});
}

void ev_json_thousandths(EvJson *json, const char *key, int64_t value)
{
    begin_value(json, key);
    if (value < 0)
        put(json, '-');
    ev_append_ms(&json->pending, llabs(value));
    end_value(json);
}

void ev_json_bool(EvJson *json, const char *key, bool value)
{
    put_literal(json, key, ev_str(value ? "true" : "false"));
}

void ev_json_break_line(EvJson *json)
{
    json->wants_line = true;
}

void ev_json_finish(EvJson *json)
{
    flush(json);
    free(json->pending.items);
    json->pending = (EvBuffer){0};
}
