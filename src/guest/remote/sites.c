/* sites.c: turns the places that V8 names into sites, reading each file when it is first named. */
#include "guest/remote/session.h"

void ev_session_add_file(EvSession *session, const EvFile *file)
{
    ev_names_add(&session->paths, ev_str(file->path));
    EV_PUSH(session->files, file);
}

static const EvFile *file_at(EvSession *session, EvStr path)
{
    uint32_t number = ev_names_add(&session->paths, path);
    if (number == session->files.count) {
        const char *name = session->paths.list.items[number].bytes;
        EvBuffer text = {0};
        const EvFile *file = NULL;
        if (path.size > 0 && ev_read_file(name, EV_MAX_FILE_SIZE, &text) == 0)
            file = ev_sources_add(&session->world->sources, name, ev_buffer_str(&text));
        EV_PUSH(session->files, file);
        free(text.items);
    }
    return session->files.items[number];
}

/* The name that starts there. V8 counts columns from 1, in UTF-16. */
static EvSpan span_at(const EvFile *file, int64_t line, int64_t column)
{
    if (file == NULL || line < 1 || line > (int64_t)file->lines.count)
        return (EvSpan){0};
    EvStr text = ev_line_text(file, (uint32_t)line);
    size_t start = 0;
    while (column > 1 && start < text.size)
        column -= ev_str_next(text, &start) > 0xFFFF ? 2 : 1;
    size_t end = start + strcspn(text.bytes + start, " \t\n!\"&'()*+,-./:;<=>?[]`{|}");
    if (end == start && end < text.size)
        end++;
    uint32_t base = file->lines.items[line - 1];
    return (EvSpan){base + (uint32_t)start, base + (uint32_t)end};
}

uint32_t ev_session_site(EvSession *session, const EvMessage *place)
{
    EvStr text = ev_message_text(place);
    EvStr name = {text.bytes, strnlen(text.bytes, text.size)};
    size_t skipped = (size_t)ev_min((int64_t)name.size + 1, (int64_t)text.size);
    const EvFile *file = file_at(session, (EvStr){text.bytes + skipped, text.size - skipped});
    EvSite site = ev_site(ev_names_keep(&session->texts, name).bytes,
                          span_at(file, (int64_t)place->head.a, (int64_t)place->head.b));
    uint64_t key[] = {ev_cell_word(site.name), site.span.start};
    uint32_t index = 1 + ev_names_add(&session->places, (EvStr){(const char *)key, sizeof key});
    if (index == session->sites.count)
        EV_PUSH(session->sites, site);
    return index;
}
