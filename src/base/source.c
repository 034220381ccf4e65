#include "base/source.h"

#include <errno.h>
#include <stdio.h>

int ev_read_file(const char *path, size_t limit, EvBuffer *contents)
{
    enum {
        PIECE = 16 * 1024
    };
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (file == NULL)
        return errno;
    size_t got;
    do {
        EV_RESERVE(*contents, contents->count + PIECE);
        got = fread(contents->items + contents->count, 1, PIECE, file);
        contents->count += got;
    } while (got == PIECE && contents->count <= limit);
    int error = ferror(file) ? errno : contents->count > limit ? EFBIG : 0;
    if (file != stdin)
        fclose(file);
    return error;
}

const EvFile *ev_sources_add(EvSources *sources, const char *path, EvStr bytes)
{
    ev_guard_note(sources->guard, path);
    EvFile *file = ev_arena_alloc(&sources->arena, sizeof *file);
    file->path = ev_str_copy(&sources->arena, ev_str(path)).bytes;
    file->index = (uint32_t)sources->files.count;
    const EvFile *last = file->index > 0 ? EV_LAST(sources->files) : NULL;
    file->start = last != NULL ? last->start + (uint32_t)last->text.size + 1 : 1;

    char *text = ev_arena_alloc(&sources->arena, bytes.size + 1);
    uint32_t size = 0;
    EV_PUSH(file->lines, file->start);
    size_t at = bytes.size >= 3 && memcmp(bytes.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (; at < bytes.size; at++) {
        char c = bytes.bytes[at];
        if (c == '\r' && at + 1 < bytes.size && bytes.bytes[at + 1] == '\n')
            continue;
        text[size++] = (char)(c == '\r' ? '\n' : c);
        if (c == '\r' || c == '\n')
            EV_PUSH(file->lines, file->start + size);
    }
    file->text = (EvStr){text, size};
    EV_PUSH(sources->files, file);
    return file;
}

void ev_sources_free(EvSources *sources)
{
    for (size_t i = 0; i < sources->files.count; i++)
        free(sources->files.items[i]->lines.items);
    free(sources->files.items);
    ev_arena_free(&sources->arena);
}

EvPlace ev_place(const EvSources *sources, EvSpan span)
{
    size_t index = sources->files.count;
    while (index > 0 && sources->files.items[index - 1]->start > span.start)
        index--;
    if (index == 0)
        return (EvPlace){0};
    const EvFile *file = sources->files.items[index - 1];
    size_t low = 0, high = file->lines.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(file->lines.items[middle] <= span.start ? &low : &high) = middle;
    }
    return (EvPlace){file, (uint32_t)low + 1, file->lines.items[low]};
}

uint32_t ev_column(const EvSources *sources, EvSpan span)
{
    EvStr before = ev_span_text(sources, (EvSpan){ev_place(sources, span).line_start, span.start});
    uint32_t column = 1;
    for (size_t at = 0; at < before.size; column++)
        ev_str_next(before, &at);
    return column;
}

EvStr ev_span_text(const EvSources *sources, EvSpan span)
{
    const EvFile *file = ev_place(sources, span).file;
    if (file == NULL)
        return ev_str("");
    return (EvStr){file->text.bytes + (span.start - file->start), span.end - span.start};
}

EvStr ev_line_text(const EvFile *file, uint32_t line)
{
    size_t start = file->lines.items[line - 1] - file->start;
    size_t end =
        line < file->lines.count ? file->lines.items[line] - file->start - 1 : file->text.size;
    return (EvStr){file->text.bytes + start, end - start};
}

const char *ev_file_name(const EvSources *sources, const EvFile *file)
{
    size_t size = strlen(file->path), shared = 0;
    for (size_t i = 0; i < sources->files.count; i++) {
        const char *other = sources->files.items[i]->path;
        size_t left = strlen(other), count = 0;
        while (count < size && left > 0 && other[left - 1] == file->path[size - count - 1])
            count++, left--;
        /* The start of a path is as good as a slash. */
        count += left == 0 && count < size && file->path[size - count - 1] == '/';
        shared = i != file->index && count > shared ? count : shared;
    }
    const char *name = file->path + size - shared;
    while (name > file->path && name[-1] != '/')
        name--;
    return name;
}

void ev_append_line(EvBuffer *buffer, const EvSources *sources, EvSpan span)
{
    EvPlace place = ev_place(sources, span);
    if (place.file == NULL) {
        ev_appendf(buffer, "an unknown line");
        return;
    }
    if (sources->cites_paths) {
        ev_append_visible(buffer, ev_str(place.file->path));
        ev_appendf(buffer, ":%u", place.line);
        return;
    }
    if (sources->files.count > 1) {
        ev_append_visible(buffer, ev_str(ev_file_name(sources, place.file)));
        ev_append_char(buffer, ' ');
    }
    ev_appendf(buffer, "line %u", place.line);
}
