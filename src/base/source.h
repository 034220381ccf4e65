/* source.h: the text files behind a scenario, and spans within them. All files share one range
 * of offsets, so a span is two numbers whatever file it lies in. A zeroed set is empty. */
#ifndef EV_BASE_SOURCE_H
#define EV_BASE_SOURCE_H

#include "base/guard.h"
#include "base/text.h"

enum {
    EV_MAX_FILE_SIZE = 16 * 1024 * 1024
};

/* Bytes `start` up to `end`. Offsets begin at 1: a zeroed span lies nowhere. */
typedef struct {
    uint32_t start, end;
} EvSpan;

typedef struct {
    const char *path;
    EvStr text;             /* Without a BOM, every line ending in LF, and followed by a NUL. */
    uint32_t start;         /* The offset of its first byte. */
    uint32_t index;         /* Its place in EvSources. */
    EV_VEC(uint32_t) lines; /* The offset of each line. */
} EvFile;

typedef struct {
    EV_VEC(EvFile *) files;
    EvArena arena;
    EvGuard *guard;   /* Hears of each file that is added. Tell it of any other that is read. */
    bool cites_paths; /* Lines are named as a stack names them, which an editor can follow. */
} EvSources;

typedef struct {
    const EvFile *file; /* NULL for a span that lies nowhere. */
    uint32_t line;      /* From 1. */
    uint32_t line_start;
} EvPlace;

/* Reads a file, or standard input for "-". Returns 0 or an errno value; EFBIG past `limit`. */
int ev_read_file(const char *path, size_t limit, EvBuffer *contents);

const EvFile *ev_sources_add(EvSources *sources, const char *path, EvStr bytes);
void ev_sources_free(EvSources *sources);

EvPlace ev_place(const EvSources *sources, EvSpan span);
/* In characters, from 1. Takes time in proportion to the column. */
uint32_t ev_column(const EvSources *sources, EvSpan span);
EvStr ev_span_text(const EvSources *sources, EvSpan span);
/* Line `line` of `file`, without its line end. */
EvStr ev_line_text(const EvFile *file, uint32_t line);
/* The shortest end of its path that tells it from the other files: "lib/index.js". */
const char *ev_file_name(const EvSources *sources, const EvFile *file);
/* Appends "line 4", or "util.js line 4" where the set has several files, or
 * "src/util.js:4" where it cites paths. */
void ev_append_line(EvBuffer *buffer, const EvSources *sources, EvSpan span);

#endif
