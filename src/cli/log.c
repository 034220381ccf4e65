#include "cli/log.h"

#include <ctype.h>
#include <errno.h>

enum {
    LONGEST_QUOTED = 60,
    MOST_LINES_AHEAD = 1000
};

/* A date, a time of day, a zone and a mark of the stream, as CI services write them; bare or in
 * brackets. */
#define DATE "[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T ]"
#define TIME "[0-9]{1,2}:[0-9]{2}:[0-9]{2}([.,][0-9]+)?(Z|[-+][0-9]{2}:?[0-9]{2}| UTC)?"
static const char timestamp[] =
    "^(\\[(" DATE ")?" TIME "]|(" DATE ")?" TIME "( [0-9]{2}[OE])?:?)([ \t]|$)";
/* `$ node app.js`, with or without a user and a folder before it; or as PowerShell shows it. */
static const char prompt[] = "^[ \t]*(([^ ]*[@~/][^ ]* ?)?([$%]|❯)|PS [^>]*>)( |$)";

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static size_t indent_of(EvStr line)
{
    size_t size = 0;
    while (size < line.size && is_blank(line.bytes[size]))
        size++;
    return size;
}

static EvStr skip(EvStr line, size_t size)
{
    return (EvStr){line.bytes + size, line.size - size};
}

static EvStr trim_end(EvStr line)
{
    while (line.size > 0 && is_blank(line.bytes[line.size - 1]))
        line.size--;
    return line;
}

static EvStr trim(EvStr line)
{
    return trim_end(skip(line, indent_of(line)));
}

/* Where the pattern first matches. Both ends are -1 if it does not. */
static regmatch_t find(const regex_t *pattern, EvStr line)
{
    EvBuffer ended = {0};
    ev_append(&ended, line);
    regmatch_t found;
    if (regexec(pattern, ev_buffer_text(&ended), 1, &found, 0) != 0)
        found = (regmatch_t){-1, -1};
    free(ended.items);
    return found;
}

static EvStr strip(const regex_t *pattern, EvStr line)
{
    regmatch_t found = find(pattern, line);
    return found.rm_so == 0 ? skip(line, (size_t)found.rm_eo) : line;
}

static EvStr strip_all(const EvLog *log, EvStr line)
{
    for (size_t i = 0; i < log->stripped.count; i++)
        line = strip(&log->stripped.items[i], line);
    return line;
}

static bool is_ignored(const EvLog *log, EvStr line)
{
    for (size_t i = 0; i < log->ignored.count; i++) {
        if (find(&log->ignored.items[i], line).rm_so >= 0)
            return true;
    }
    return false;
}

/* ---- Opening ---- */

static bool compile_patterns(EvPatterns *patterns, const char *option, const char *const *texts,
                             size_t count)
{
    EV_RESERVE(*patterns, count);
    for (size_t i = 0; i < count; i++) {
        /* Regular expressions as JavaScript writes them are what users will type. */
        EvBuffer text = {0};
        for (const char *at = texts[i]; *at != '\0'; at++) {
            bool is_digits = at[0] == '\\' && at[1] == 'd';
            size_t size = at[0] == '\\' && at[1] != '\0' ? 2 : 1;
            ev_append(&text, is_digits ? ev_str("[0-9]") : (EvStr){at, size});
            at += size - 1;
        }
        int error = regcomp(&patterns->items[i], ev_buffer_text(&text), REG_EXTENDED);
        free(text.items);
        if (error != 0) {
            char reason[100];
            regerror(error, &patterns->items[i], reason, sizeof reason);
            ev_complain("%s needs a regular expression, not `%s`: %s", option, texts[i], reason);
            return false;
        }
        patterns->count++;
    }
    return true;
}

static bool read_file(EvLog *log, const char *path)
{
    EvBuffer bytes = {0}, plain = {0};
    int error = ev_read_file(path, EV_MAX_FILE_SIZE, &bytes);
    ev_append_plain(&plain, ev_buffer_str(&bytes));
    /* A terminal adds a CR to a program's own CR LF. */
    size_t size = 0;
    for (size_t i = 0; i < plain.count; i++) {
        while (plain.items[i] == '\n' && size > 0 && plain.items[size - 1] == '\r')
            size--;
        plain.items[size++] = plain.items[i];
    }
    plain.count = size;
    if (size > 0 && EV_LAST(plain) != '\n' && EV_LAST(plain) != '\r')
        EV_PUSH(plain, '\n');
    log->file = ev_sources_add(&log->sources, strcmp(path, "-") == 0 ? "<stdin>" : path,
                               ev_buffer_str(&plain));
    free(bytes.items);
    free(plain.items);
    EvDiags diags = {0};
    if (error != 0) {
        ev_complain("cannot read %s: %s", path,
                    error == EFBIG ? "it is larger than the limit of 16 MiB" : strerror(error));
    } else if (!ev_diag_check_encoding(&diags, log->file)) {
        EvBuffer text = {0};
        ev_diags_render(&diags, &log->sources, ev_wants_colour(stderr), &text);
        ev_flush_buffer(&text, stderr);
    }
    bool is_fine = error == 0 && diags.errors == 0;
    ev_diags_free(&diags);
    return is_fine;
}

bool ev_log_open(EvLog *log, const char *path, const EvOptions *options)
{
    *log = (EvLog){0};
    if (regcomp(&log->timestamp, timestamp, REG_EXTENDED) != 0 ||
        regcomp(&log->prompt, prompt, REG_EXTENDED) != 0)
        ev_out_of_memory();
    return compile_patterns(&log->ignored, "--ignore", options->ignored.items,
                            options->ignored.count) &&
           compile_patterns(&log->stripped, "--strip", options->stripped.items,
                            options->stripped.count) &&
           read_file(log, path);
}

static void free_patterns(EvPatterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        regfree(&patterns->items[i]);
    free(patterns->items);
}

void ev_log_close(EvLog *log)
{
    free_patterns(&log->ignored);
    free_patterns(&log->stripped);
    regfree(&log->timestamp);
    regfree(&log->prompt);
    ev_sources_free(&log->sources);
}

/* ---- Readings. Each step narrows the lines, or drops some, and says whether it found anything.
 * ---- */

static bool remove_timestamps(const EvLog *log, EvLines *lines)
{
    bool has_any = false;
    for (size_t i = 0; i < lines->count; i++) {
        EvStr line = lines->items[i], bare = skip(line, indent_of(line)),
              rest = strip(&log->timestamp, bare);
        has_any |= rest.size < bare.size;
        lines->items[i] = rest.size < bare.size ? rest : line;
    }
    return has_any;
}

static void apply_patterns(const EvLog *log, EvLines *lines)
{
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        EvStr line = strip_all(log, lines->items[i]);
        if (!is_ignored(log, line))
            lines->items[kept++] = line;
    }
    lines->count = kept;
}

static void drop_first(EvLines *lines, size_t count)
{
    lines->count -= count;
    if (count > 0)
        memmove(lines->items, lines->items + count, lines->count * sizeof *lines->items);
}

static bool remove_prompts(const EvLog *log, EvLines *lines)
{
    size_t first = 0, end = lines->count;
    for (size_t i = 0; i < end; i++) {
        if (find(&log->prompt, lines->items[i]).rm_so == 0)
            first = i + 1;
        else if (trim(lines->items[i]).size > 0)
            break;
    }
    for (size_t i = end; i-- > first;) {
        if (trim(lines->items[i]).size == 0)
            continue;
        if (trim(strip(&log->prompt, lines->items[i])).size > 0)
            break;
        end = i;
    }
    bool has_any = first > 0 || end < lines->count;
    lines->count = end;
    drop_first(lines, first);
    return has_any;
}

static bool remove_margins(EvLines *lines)
{
    size_t shared = SIZE_MAX, empty = 0;
    bool has_any = false;
    for (size_t i = 0; i < lines->count; i++) {
        EvStr line = trim_end(lines->items[i]);
        has_any |= line.size < lines->items[i].size;
        lines->items[i] = line;
        empty += line.size == 0 && empty == i;
        if (line.size > 0 && indent_of(line) < shared)
            shared = indent_of(line);
    }
    for (size_t i = 0; i < lines->count; i++) {
        if (lines->items[i].size > 0)
            lines->items[i] = skip(lines->items[i], shared);
    }
    drop_first(lines, empty);
    return has_any || empty > 0 || (shared > 0 && shared != SIZE_MAX);
}

static bool pass_line(const EvLineFilter *filter, EvBuffer *line)
{
    const EvReading *reading = (const EvReading *)filter;
    while (line->count > 0 && EV_LAST(*line) == '\r')
        line->count--;
    EvStr kept = strip_all(reading->log, ev_buffer_str(line));
    if (is_ignored(reading->log, kept))
        return false;
    if ((reading->removed & EV_LOG_BLANKS) != 0)
        kept = trim(kept);
    /* A lone CR ends a line of the log. */
    for (size_t i = 0; i < kept.size; i++)
        line->items[i] = (char)(kept.bytes[i] == '\r' ? '\n' : kept.bytes[i]);
    line->count = kept.size;
    return true;
}

bool ev_log_read(const EvLog *log, unsigned removed, EvReading *reading)
{
    *reading = (EvReading){.filter = {pass_line}, .log = log, .removed = removed};
    EvLines lines = {0};
    for (EvStr rest = log->file->text; rest.size > 0;)
        EV_PUSH(lines, ev_str_take_line(&rest));
    bool applies = (removed & EV_LOG_TIMESTAMPS) == 0 || remove_timestamps(log, &lines);
    apply_patterns(log, &lines);
    applies = applies && ((removed & EV_LOG_PROMPTS) == 0 || remove_prompts(log, &lines));
    applies = applies && ((removed & EV_LOG_MARGINS) == 0 || remove_margins(&lines));
    for (size_t i = 0; i < lines.count && applies; i++) {
        EvStr line = (removed & EV_LOG_BLANKS) != 0 ? trim(lines.items[i]) : lines.items[i];
        uint32_t start = log->file->start + (uint32_t)(line.bytes - log->file->text.bytes);
        EV_PUSH(reading->sources, (EvSpan){start, start + (uint32_t)line.size});
        ev_append(&reading->text, line);
        EV_PUSH(reading->text, '\n');
    }
    free(lines.items);
    return applies;
}

void ev_reading_free(EvReading *reading)
{
    free(reading->text.items);
    free(reading->sources.items);
}

bool ev_reading_is_new(const EvReading *reading, const EvReading *other, const EvMatch *match)
{
    if (!ev_str_equal(ev_buffer_str(&reading->text), ev_buffer_str(&other->text)))
        return true;
    for (size_t i = 0; i < match->next_lines.list.count; i++) {
        EvStr line = match->next_lines.list.items[i];
        if (trim(line).size < line.size || memchr(line.bytes, '\r', line.size) != NULL)
            return true;
    }
    return false;
}

EvSpan ev_reading_place(const EvReading *reading, size_t offset)
{
    size_t index = 0;
    for (size_t i = 0; i < offset; i++)
        index += reading->text.items[i] == '\n';
    const EvFile *file = reading->log->file;
    uint32_t end = file->start + (uint32_t)file->text.size;
    return index < reading->sources.count ? reading->sources.items[index] : (EvSpan){end, end};
}

void ev_say_removed(EvBuffer *out, unsigned removed)
{
    static const char *const names[] = {"timestamps", "shell prompts", "margins",
                                        "blanks at the ends of lines"};
    if ((removed & EV_LOG_BLANKS) != 0)
        removed &= ~(unsigned)EV_LOG_MARGINS;
    for (unsigned left = removed; left != 0; left &= left - 1)
        ev_appendf(out, "%s%s",
                   left == removed            ? ""
                   : (left & (left - 1)) == 0 ? " and "
                                              : ", ",
                   names[__builtin_ctz(left)]);
}

/* ---- Hints ---- */

/* A shell word for a pattern that matches `text` at the start of a line, with any other numbers. */
static void say_pattern(EvBuffer *out, EvStr text)
{
    EvBuffer pattern = {0};
    EV_PUSH(pattern, '^');
    for (size_t i = 0; i < text.size; i++) {
        if (isdigit((unsigned char)text.bytes[i])) {
            if (i == 0 || !isdigit((unsigned char)text.bytes[i - 1]))
                ev_append(&pattern, ev_str("[0-9]+"));
            continue;
        }
        if (strchr(".[\\()*+?{|^$", text.bytes[i]) != NULL)
            EV_PUSH(pattern, '\\');
        EV_PUSH(pattern, (char)(iscntrl((unsigned char)text.bytes[i]) ? '.' : text.bytes[i]));
    }
    ev_append_shell(out, ev_buffer_text(&pattern));
    free(pattern.items);
}

/* How much stands before one of the `lines` that ends `line`, as words of its own; else 0. */
static size_t prefix_before(const EvNames *lines, EvStr line)
{
    for (size_t size = 1; size < line.size && size <= LONGEST_QUOTED; size++) {
        if (!isalnum((unsigned char)line.bytes[size - 1]) &&
            ev_names_find(lines, skip(line, size)) != EV_NO_NAME)
            return size;
    }
    return 0;
}

/* Whether a line that could come next stands further on. */
static bool comes_ahead(const EvMatch *match, EvStr rest)
{
    for (size_t i = 0; i < MOST_LINES_AHEAD && rest.size > 0; i++) {
        if (ev_names_find(&match->next_lines, ev_str_take_line(&rest)) != EV_NO_NAME)
            return true;
    }
    return false;
}

void ev_reading_hint(const EvReading *reading, const EvMatch *match, const EvNarrative *usual,
                     EvDiag *diag)
{
    EvStr rest = skip(ev_buffer_str(&reading->text), match->explained);
    if (rest.size == 0)
        return;
    EvStr line = trim_end(ev_str_take_line(&rest));
    bool comes_later = comes_ahead(match, rest);
    size_t prefix = comes_later ? 0 : prefix_before(&match->next_lines, line);
    EvBuffer pattern = {0};
    if (prefix > 0) {
        say_pattern(&pattern, (EvStr){line.bytes, prefix});
        ev_diag_help(diag,
                     "the end of this line could come here; if something else wrote its start, add "
                     "--strip %s",
                     ev_buffer_text(&pattern));
    } else if (line.size > 0 && ev_narrative_find(usual, line) == usual->lines.count &&
               (comes_later || match->can_end)) {
        size_t size = indent_of(line);
        while (size < line.size && !is_blank(line.bytes[size]))
            size++;
        say_pattern(&pattern, ev_str_clip(line, (size_t)ev_min((int64_t)size + 1, LONGEST_QUOTED)));
        ev_diag_help(diag, "if this line is not the program's, add --ignore %s",
                     ev_buffer_text(&pattern));
    }
    free(pattern.items);
}
