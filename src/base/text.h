/* text.h: UTF-8 strings that know their length, a builder for them, and ways to quote them. */
#ifndef EV_BASE_TEXT_H
#define EV_BASE_TEXT_H

#include <stdarg.h>
#include <string.h>

#include "base/alloc.h"

/* Borrowed bytes. They may hold a NUL, and need not end in one. */
typedef struct {
    const char *bytes;
    size_t size;
} EvStr;

/* The two arguments for "%.*s". */
#define EV_STR_ARG(str) (int)(str).size, (str).bytes

static inline EvStr ev_str(const char *text)
{
    return (EvStr){text, strlen(text)};
}

static inline bool ev_str_equal(EvStr a, EvStr b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline bool ev_str_is(EvStr str, const char *text)
{
    return ev_str_equal(str, ev_str(text));
}

bool ev_ends_with(const char *text, const char *suffix);
EvStr ev_str_copy(EvArena *arena, EvStr str);

/* Decodes the character at `*at` and moves past it. A byte that is not UTF-8 gives -1. */
int32_t ev_str_next(EvStr str, size_t *at);
/* The columns that a terminal gives to `str`. */
size_t ev_str_width(EvStr str);
/* The longest start of `str` within `size` bytes that splits no character. */
EvStr ev_str_clip(EvStr str, size_t size);

/* Removes the first line from `rest`, and returns it without its end. */
EvStr ev_str_take_line(EvStr *rest);

/* A string under construction. A zeroed one is empty; release it with free(buffer.items). */
typedef EV_VEC(char) EvBuffer;

void ev_append(EvBuffer *buffer, EvStr str);
void ev_append_char(EvBuffer *buffer, int32_t codepoint);
void ev_appendf(EvBuffer *buffer, const char *format, ...) EV_PRINTF(2);
void ev_vappendf(EvBuffer *buffer, const char *format, va_list args);
/* Appends a number as JavaScript prints it. */
void ev_append_number(EvBuffer *buffer, double number);
/* Appends "first", "second" and so on, and from "11th" in figures. */
void ev_append_ordinal(EvBuffer *buffer, uint64_t place);
/* Appends microseconds as milliseconds, with no needless zeros and no unit. */
void ev_append_ms(EvBuffer *buffer, int64_t us);
/* Appends a string literal that reads back as `str` in both JSON and JavaScript. */
void ev_append_quoted(EvBuffer *buffer, EvStr str);
/* Appends `str` with its control characters spelt out, so that it stays on one line. */
void ev_append_visible(EvBuffer *buffer, EvStr str);
/* Appends XML or HTML text, fit for an attribute too. What XML forbids is spelt out. */
void ev_append_xml(EvBuffer *buffer, EvStr str);
/* Appends each line of `lines` after `indent`. */
void ev_append_indented(EvBuffer *buffer, EvStr lines, const char *indent);
/* Appends one word for a POSIX shell. */
void ev_append_shell(EvBuffer *buffer, const char *word);

static inline EvStr ev_buffer_str(const EvBuffer *buffer)
{
    return (EvStr){buffer->items != NULL ? buffer->items : "", buffer->count};
}

/* The contents with a NUL after them, valid until the buffer changes. */
const char *ev_buffer_text(EvBuffer *buffer);

/* Finds the candidate nearest to a misspelt word. Start with {.word = ...}, offer each candidate,
 * then read `best`, whose size is 0 if none was near. */
typedef struct {
    EvStr word, best;
    size_t distance;
} EvNearest;

void ev_nearest_offer(EvNearest *nearest, EvStr candidate);

#endif
