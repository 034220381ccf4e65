#include "guest/quickjs/loader/source.h"

/* It shares the first line, so that only that line's columns need correcting. */
static const char wrapper[] = "(function (exports, require, module, __filename, __dirname) {";

JSValue ev_js_compile(JSContext *context, const char *path, EvStr text, EvJsFormat format,
                      EvBuffer *scratch)
{
    scratch->count = 0;
    if (format == EV_JS_COMMON)
        ev_append(scratch, ev_str(wrapper));
    size_t start = scratch->count;
    ev_append(scratch, text);
    if (strncmp(text.bytes, "#!", 2) == 0)
        memset(scratch->items + start, '/', 2);
    if (format == EV_JS_COMMON)
        ev_append(scratch, ev_str("\n})"));
    const char *code = ev_buffer_text(scratch);
    return JS_Eval(context, code, scratch->count, path,
                   JS_EVAL_FLAG_COMPILE_ONLY |
                       (format == EV_JS_MODULE ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL));
}

int64_t ev_js_wrapper_width(bool is_wrapped, int64_t line)
{
    return is_wrapped && line == 1 ? (int64_t)strlen(wrapper) : 0;
}

EvSpan ev_js_span_at(const EvFile *file, int64_t line, int64_t column)
{
    int64_t last = (int64_t)file->lines.count;
    if (last > 1 && ev_line_text(file, (uint32_t)last).size == 0)
        last--;
    if (line > last)
        column = INT64_MAX;
    line = ev_clamp(line, 1, last);
    EvStr text = ev_line_text(file, (uint32_t)line);
    size_t start = 0;
    for (; column > 1 && start < text.size; column--)
        ev_str_next(text, &start);
    size_t end = start;
    /* QuickJS places a call at its bracket. People look for its name. */
    while (text.bytes[end] == '(' && start > 0 && ev_js_is_word_byte(text.bytes[start - 1]))
        start--;
    while (end < text.size && ev_js_is_word_byte(text.bytes[end]))
        end++;
    if (end == start && end < text.size)
        end++;
    uint32_t base = file->lines.items[line - 1];
    return (EvSpan){base + (uint32_t)start, base + (uint32_t)end};
}

/* Takes ":123" from the end of `text`. Returns 0 if it is not there. */
static int64_t take_number(EvStr *text)
{
    size_t at = text->size;
    while (at > 0 && text->bytes[at - 1] >= '0' && text->bytes[at - 1] <= '9')
        at--;
    if (at == 0 || at == text->size || text->bytes[at - 1] != ':')
        return 0;
    text->size = at - 1;
    return strtoll(text->bytes + at, NULL, 10);
}

/* A line is "at NAME (PATH:LINE:COLUMN)" or, for a syntax error, "at PATH:LINE:COLUMN". */
bool ev_js_place_in_stack(const EvFile *file, EvStr text, int64_t *line, int64_t *column)
{
    bool has_name = text.size > 0 && text.bytes[text.size - 1] == ')';
    text.size -= has_name;
    *column = take_number(&text);
    *line = take_number(&text);
    size_t size = strlen(file->path);
    return *line != 0 && text.size > size &&
           text.bytes[text.size - size - 1] == (has_name ? '(' : ' ') &&
           memcmp(text.bytes + text.size - size, file->path, size) == 0;
}
