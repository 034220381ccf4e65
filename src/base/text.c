#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <utf8proc.h>

bool ev_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text), tail = strlen(suffix);
    return size >= tail && strcmp(text + size - tail, suffix) == 0;
}

EvStr ev_str_copy(EvArena *arena, EvStr str)
{
    return (EvStr){ev_arena_copy(arena, str.bytes, str.size), str.size};
}

int32_t ev_str_next(EvStr str, size_t *at)
{
    const uint8_t *bytes = (const uint8_t *)str.bytes + *at;
    int32_t codepoint = bytes[0];
    utf8proc_ssize_t size =
        codepoint < 0x80 ? 1
                         : utf8proc_iterate(bytes, (utf8proc_ssize_t)(str.size - *at), &codepoint);
    *at += size > 0 ? (size_t)size : 1;
    return size > 0 ? codepoint : -1;
}

size_t ev_str_width(EvStr str)
{
    size_t width = 0;
    for (size_t at = 0; at < str.size;) {
        int32_t codepoint = ev_str_next(str, &at);
        width += codepoint < 0x80 ? 1 : (size_t)utf8proc_charwidth(codepoint);
    }
    return width;
}

EvStr ev_str_clip(EvStr str, size_t size)
{
    if (str.size <= size)
        return str;
    /* A character has at most three bytes after its first, even if `str` is not UTF-8. */
    for (int back = 0; back < 3 && size > 0 && (str.bytes[size] & 0xC0) == 0x80; back++)
        size--;
    return (EvStr){str.bytes, size};
}

void ev_append(EvBuffer *buffer, EvStr str)
{
    if (str.size == 0)
        return;
    EV_RESERVE(*buffer, buffer->count + str.size);
    memcpy(buffer->items + buffer->count, str.bytes, str.size);
    buffer->count += str.size;
}

void ev_append_char(EvBuffer *buffer, int32_t codepoint)
{
    uint8_t bytes[4];
    utf8proc_ssize_t size =
        utf8proc_encode_char(utf8proc_codepoint_valid(codepoint) ? codepoint : 0xFFFD, bytes);
    ev_append(buffer, (EvStr){(const char *)bytes, (size_t)size});
}

void ev_vappendf(EvBuffer *buffer, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    EV_RESERVE(*buffer, buffer->count + 64);
    size_t room = buffer->capacity - buffer->count;
    size_t size = (size_t)vsnprintf(buffer->items + buffer->count, room, format, args);
    if (size >= room) {
        EV_RESERVE(*buffer, buffer->count + size + 1);
        vsnprintf(buffer->items + buffer->count, size + 1, format, again);
    }
    buffer->count += size;
    va_end(again);
}

void ev_appendf(EvBuffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    ev_vappendf(buffer, format, args);
    va_end(args);
}

const char *ev_buffer_text(EvBuffer *buffer)
{
    EV_PUSH(*buffer, '\0');
    buffer->count--;
    return buffer->items;
}

/* Finds the fewest digits that read back as the positive `number`: 0.DIGITS * 10^point. */
static int shortest_digits(double number, char digits[24], int *point)
{
    for (int count = 1;; count++) {
        char text[48];
        snprintf(text, sizeof text, "%.*e", count - 1, number);
        int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
        uint64_t whole = 0;
        for (const char *c = text; *c != 'e'; c++)
            whole = *c == '.' ? whole : whole * 10 + (uint64_t)(*c - '0');
        /* Just above a power of two the rounded digits can fall short where the next ones fit. */
        for (uint64_t candidate = whole; candidate <= whole + 1; candidate++) {
            snprintf(text, sizeof text, "%" PRIu64 "e%d", candidate, exponent - count + 1);
            if (strtod(text, NULL) != number)
                continue;
            int size = snprintf(digits, 24, "%" PRIu64, candidate);
            *point = exponent + 1 + size - count;
            return size;
        }
    }
}

/* ECMA-262 6.1.6.1.20, Number::toString. */
/* Several times as fast as printf, and most numbers that programs print are whole. */
static void append_whole(EvBuffer *buffer, uint64_t number)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    ev_append(buffer, (EvStr){first, (size_t)(end - first)});
}

void ev_append_number(EvBuffer *buffer, double number)
{
    static const char zeros[] = "000000000000000000000";
    if (number < 0) {
        ev_append_char(buffer, '-');
        number = -number;
    }
    if (!isfinite(number)) {
        ev_append(buffer, ev_str(isnan(number) ? "NaN" : "Infinity"));
        return;
    }
    if (number < 1e15 && number == floor(number)) {
        append_whole(buffer, (uint64_t)number);
        return;
    }
    char digits[24];
    int point;
    int count = shortest_digits(number, digits, &point);
    if (point > 21 || point <= -6)
        ev_appendf(buffer, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    else if (point >= count)
        ev_appendf(buffer, "%s%.*s", digits, point - count, zeros);
    else if (point > 0)
        ev_appendf(buffer, "%.*s.%s", point, digits, digits + point);
    else
        ev_appendf(buffer, "0.%.*s%s", -point, zeros, digits);
}

void ev_append_ordinal(EvBuffer *buffer, uint64_t place)
{
    static const char *const words[] = {"first", "second",  "third",  "fourth", "fifth",
                                        "sixth", "seventh", "eighth", "ninth",  "tenth"};
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    if (place >= 1 && place <= EV_COUNT(words))
        ev_append(buffer, ev_str(words[place - 1]));
    else
        ev_appendf(
            buffer, "%llu%s", (unsigned long long)place,
            endings[place % 10 < EV_COUNT(endings) && place / 10 % 10 != 1 ? place % 10 : 0]);
}

void ev_append_ms(EvBuffer *buffer, int64_t us)
{
    ev_appendf(buffer, "%" PRId64, us / 1000);
    if (us % 1000 == 0)
        return;
    ev_appendf(buffer, ".%03d", (int)(us % 1000));
    while (EV_LAST(*buffer) == '0')
        buffer->count--;
}

static bool is_control(int32_t codepoint)
{
    return (codepoint >= 0 && codepoint < 0x20) || (codepoint >= 0x7F && codepoint < 0xA0) ||
           codepoint == 0x2028 || codepoint == 0x2029 || codepoint == 0xFFFE || codepoint == 0xFFFF;
}

static void append_visible_char(EvBuffer *buffer, int32_t codepoint)
{
    if (!is_control(codepoint))
        ev_append_char(buffer, codepoint);
    else if (codepoint == '\n' || codepoint == '\t' || codepoint == '\r')
        ev_appendf(buffer, "\\%c", codepoint == '\n' ? 'n' : codepoint == '\t' ? 't' : 'r');
    else
        ev_appendf(buffer, "\\u%04x", (unsigned)codepoint);
}

void ev_append_visible(EvBuffer *buffer, EvStr str)
{
    for (size_t at = 0; at < str.size;)
        append_visible_char(buffer, ev_str_next(str, &at));
}

void ev_append_quoted(EvBuffer *buffer, EvStr str)
{
    ev_append_char(buffer, '"');
    for (size_t at = 0; at < str.size;) {
        int32_t codepoint = ev_str_next(str, &at);
        if (codepoint == '"' || codepoint == '\\')
            ev_append_char(buffer, '\\');
        append_visible_char(buffer, codepoint);
    }
    ev_append_char(buffer, '"');
}

void ev_append_xml(EvBuffer *buffer, EvStr str)
{
    for (size_t at = 0; at < str.size;) {
        int32_t codepoint = ev_str_next(str, &at);
        if (codepoint > 0 && codepoint < 0x80 && strchr("<>&\"'\n", codepoint) != NULL)
            ev_appendf(buffer, "&#%d;", codepoint);
        else
            append_visible_char(buffer, codepoint);
    }
}

void ev_append_shell(EvBuffer *buffer, const char *word)
{
    bool plain = *word != '\0';
    for (const char *c = word; *c != '\0'; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("-_./+,:@", *c) != NULL);
    if (plain) {
        ev_append(buffer, ev_str(word));
        return;
    }
    ev_append_char(buffer, '\'');
    for (const char *c = word; *c != '\0'; c++)
        ev_append(buffer, *c == '\'' ? ev_str("'\\''") : (EvStr){c, 1});
    ev_append_char(buffer, '\'');
}

enum {
    LONGEST_COMPARED = 40
};

/* Edits from a to b, where a swap of neighbours is one edit and case is free. */
static size_t edit_distance(EvStr a, EvStr b)
{
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            int64_t best = (int64_t)(i + j);
            if (i > 0 && j > 0) {
                bool same = tolower((uint8_t)a.bytes[i - 1]) == tolower((uint8_t)b.bytes[j - 1]);
                best =
                    ev_min(cost[i - 1][j - 1] + !same, ev_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] &&
                a.bytes[i - 2] == b.bytes[j - 1])
                best = ev_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

void ev_nearest_offer(EvNearest *nearest, EvStr candidate)
{
    size_t size = nearest->word.size, allowed = (size + 1) / 3;
    if (size > LONGEST_COMPARED || candidate.size > LONGEST_COMPARED ||
        candidate.size > size + allowed || size > candidate.size + allowed)
        return;
    size_t distance = edit_distance(nearest->word, candidate);
    if (distance <= allowed && (nearest->best.size == 0 || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

EvStr ev_str_take_line(EvStr *rest)
{
    const char *end = memchr(rest->bytes, '\n', rest->size);
    EvStr line = {rest->bytes, end != NULL ? (size_t)(end - rest->bytes) : rest->size};
    size_t taken = line.size + (end != NULL);
    *rest = (EvStr){rest->bytes + taken, rest->size - taken};
    return line;
}

void ev_append_indented(EvBuffer *buffer, EvStr lines, const char *indent)
{
    while (lines.size > 0) {
        ev_append(buffer, ev_str(indent));
        ev_append(buffer, ev_str_take_line(&lines));
        ev_append_char(buffer, '\n');
    }
}
