#include "base/diag.h"

/* How much of a long line is shown on each side of the caret, in bytes. */
enum {
    EXCERPT_REACH = 100
};

EvDiag *ev_diag_add(EvDiags *diags, EvSeverity severity, EvSpan span, const char *format, ...)
{
    if (severity == EV_ERROR ? ++diags->errors > EV_MAX_ERRORS : diags->list.count >= EV_MAX_ERRORS)
        return NULL;
    EvDiag diag = {.severity = severity, .span = span};
    va_list args;
    va_start(args, format);
    ev_vappendf(&diag.message, format, args);
    va_end(args);
    EV_PUSH(diags->list, diag);
    return &EV_LAST(diags->list);
}

void ev_diag_footer(EvDiag *diag, const char *label, const char *format, ...)
{
    if (diag == NULL)
        return;
    EvBuffer line = {0};
    va_list args;
    va_start(args, format);
    ev_vappendf(&line, format, args);
    va_end(args);
    ev_appendf(&diag->footer, "%s: ", label);
    ev_append_visible(&diag->footer, ev_buffer_str(&line));
    ev_append_char(&diag->footer, '\n');
    free(line.items);
}

bool ev_diag_suggest(EvDiag *diag, const EvNearest *nearest)
{
    if (nearest->best.size > 0)
        ev_diag_help(diag, "did you mean `%.*s`?", EV_STR_ARG(nearest->best));
    return nearest->best.size > 0;
}

bool ev_diag_check_encoding(EvDiags *diags, const EvFile *file)
{
    for (size_t at = 0; at < file->text.size;) {
        size_t bad = at;
        if (ev_str_next(file->text, &at) > 0)
            continue;
        EvSpan span = {file->start + (uint32_t)bad, file->start + (uint32_t)at};
        uint8_t byte = (uint8_t)file->text.bytes[bad];
        EvDiag *diag;
        if (byte == 0)
            diag = ev_diag_error(diags, span,
                                 "NUL byte: the file is UTF-16 or binary, not UTF-8 text");
        else if (bad == 0 && byte >= 0xFE)
            diag = ev_diag_error(diags, span, "the file is UTF-16, not UTF-8");
        else
            diag = ev_diag_error(
                diags, span, "byte 0x%02X is not UTF-8: the file may be Latin-1 or Windows-1252",
                byte);
        ev_diag_help(diag, "save it with the encoding UTF-8");
        return false;
    }
    return true;
}

void ev_diags_sort(EvDiags *diags)
{
    EvDiag *list = diags->list.items;
    for (size_t i = 1; i < diags->list.count; i++) {
        EvDiag diag = list[i];
        size_t at = i;
        for (; at > 0 && list[at - 1].span.start > diag.span.start; at--)
            list[at] = list[at - 1];
        list[at] = diag;
    }
}

/* Appends source text as it is shown, and returns its width. A tab is four spaces. */
static size_t show(EvBuffer *out, EvStr text)
{
    size_t from = out->count;
    for (size_t at = 0; at < text.size;) {
        int32_t codepoint = ev_str_next(text, &at);
        if (codepoint == '\t')
            ev_append(out, ev_str("    "));
        else
            ev_append_char(
                out, codepoint < 0x20 || (codepoint >= 0x7F && codepoint < 0xA0) ? -1 : codepoint);
    }
    return ev_str_width((EvStr){out->items + from, out->count - from});
}

static void render_excerpt(EvBuffer *out, EvPlace place, EvSpan span, const char *on,
                           const char *off)
{
    EvStr line = ev_line_text(place.file, place.line);
    size_t start = span.start - place.line_start;
    size_t from = start > EXCERPT_REACH ? ev_str_clip(line, start - EXCERPT_REACH).size : 0;
    size_t to = ev_str_clip(line, start + EXCERPT_REACH).size;
    size_t end = (size_t)ev_min(span.end - place.line_start, (int64_t)to);

    size_t margin = out->count;
    ev_appendf(out, "%3u", place.line);
    margin = out->count - margin;
    ev_append(out, ev_str(" | "));
    size_t indent = show(out, ev_str(from > 0 ? "..." : ""));
    indent += show(out, (EvStr){line.bytes + from, start - from});
    size_t width = show(out, (EvStr){line.bytes + start, end - start});
    show(out, (EvStr){line.bytes + end, to - end});
    ev_appendf(out, "%s\n%*s | %*s%s^", to < line.size ? "..." : "", (int)margin, "", (int)indent,
               "", on);
    for (size_t i = 1; i < width; i++)
        ev_append_char(out, '^');
    ev_appendf(out, "%s\n", off);
}

void ev_diags_render(const EvDiags *diags, const EvSources *sources, bool colour, EvBuffer *out)
{
    static const struct {
        const char *name, *colour;
    } severities[] = {{"error", "\033[1;31m"}, {"warning", "\033[1;33m"}, {"note", "\033[1;36m"}};

    for (size_t i = 0; i < diags->list.count; i++) {
        const EvDiag *diag = &diags->list.items[i];
        const char *on = colour ? severities[diag->severity].colour : "";
        const char *off = colour ? "\033[0m" : "";
        EvPlace place = ev_place(sources, diag->span);
        if (place.file != NULL) {
            ev_append_visible(out, ev_str(place.file->path));
            ev_appendf(out, ":%u:%u", place.line, ev_column(sources, diag->span));
        } else {
            ev_append_visible(
                out, ev_str(sources->files.count > 0 ? sources->files.items[0]->path : "evsim"));
        }
        ev_appendf(out, ": %s%s:%s ", on, severities[diag->severity].name, off);
        EvStr message = ev_str_clip(ev_buffer_str(&diag->message), 1000);
        ev_append_visible(out, message);
        ev_append(out, ev_str(message.size < diag->message.count ? "...\n" : "\n"));
        if (place.file != NULL)
            render_excerpt(out, place, diag->span, on, off);
        ev_append(out, ev_buffer_str(&diag->footer));
    }
    if (diags->errors > EV_MAX_ERRORS)
        ev_appendf(out, "note: stopped after %d errors\n", EV_MAX_ERRORS);
}

void ev_diags_free(EvDiags *diags)
{
    for (size_t i = 0; i < diags->list.count; i++) {
        free(diags->list.items[i].message.items);
        free(diags->list.items[i].footer.items);
    }
    free(diags->list.items);
    *diags = (EvDiags){0};
}
