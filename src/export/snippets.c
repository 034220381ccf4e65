#include "export/snippets.h"

#include <ctype.h>

static const char shared_js[] = {
#include "export/js/shared.js.inc"
};
static const char node_js[] = {
#include "export/js/node.js.inc"
};
static const char node_pace_js[] = {
#include "export/js/node-pace.js.inc"
};
static const char browser_js[] = {
#include "export/js/browser.js.inc"
};
static const char browser_pace_js[] = {
#include "export/js/browser-pace.js.inc"
};

enum {
    LINE_WIDTH = 90
};

/* ---- Lines and words ---- */

static bool take_prefix(EvStr *text, const char *prefix)
{
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->bytes, prefix, size) != 0)
        return false;
    *text = (EvStr){text->bytes + size, text->size - size};
    return true;
}

static EvStr take_line(EvStr *text)
{
    const char *end = memchr(text->bytes, '\n', text->size);
    EvStr line = {text->bytes, (size_t)(end - text->bytes)};
    *text = (EvStr){end + 1, text->size - line.size - 1};
    return line;
}

static EvStr first_word(EvStr text)
{
    size_t size = 0;
    while (size < text.size && isalnum((unsigned char)text.bytes[size]))
        size++;
    return (EvStr){text.bytes, size};
}

/* Returns the code of a line, and sets `comment` to what follows its `// `. */
static EvStr split_comment(EvStr line, EvStr *comment)
{
    for (size_t at = 0; at < line.size; at++) {
        *comment = (EvStr){line.bytes + at, line.size - at};
        if (take_prefix(comment, "// "))
            return (EvStr){line.bytes, at};
    }
    *comment = ev_str("");
    return line;
}

/* ---- Loading ---- */

static void load_file(EvSnippets *snippets, const char *file)
{
    for (EvStr rest = ev_str(strstr(file, "//// ")); rest.size > 0;) {
        EvStr line = take_line(&rest);
        if (take_prefix(&line, "//// ")) {
            EV_PUSH(snippets->list, (EvSnippet){{rest.bytes, 0}, false});
            continue;
        }
        if (line.size > 0)
            EV_LAST(snippets->list).text.size =
                (size_t)(rest.bytes - EV_LAST(snippets->list).text.bytes);
        take_prefix(&line, "async ");
        if (take_prefix(&line, "function ") || take_prefix(&line, "function* ") ||
            take_prefix(&line, "const ")) {
            ev_names_add(&snippets->names, first_word(line));
            EV_PUSH(snippets->owners, snippets->list.count - 1);
        }
    }
}

void ev_snippets_load(EvSnippets *snippets, bool is_node)
{
    *snippets = (EvSnippets){0};
    load_file(snippets, shared_js);
    load_file(snippets, is_node ? node_js : browser_js);
    load_file(snippets, is_node ? node_pace_js : browser_pace_js);
}

void ev_snippets_free(EvSnippets *snippets)
{
    free(snippets->list.items);
    free(snippets->owners.items);
    ev_names_free(&snippets->names);
}

/* ---- What is in use ---- */

static EvSnippet *find(const EvSnippets *snippets, EvStr name)
{
    uint32_t number = ev_names_find(&snippets->names, name);
    return number != EV_NO_NAME ? &snippets->list.items[snippets->owners.items[number]] : NULL;
}

static bool is_used(const EvSnippets *snippets, EvStr name)
{
    const EvSnippet *snippet = find(snippets, name);
    return snippet != NULL && snippet->is_used;
}

/* Returns true if that is news. */
static bool use(EvSnippets *snippets, EvStr name)
{
    EvSnippet *snippet = find(snippets, name);
    if (snippet == NULL || snippet->is_used)
        return false;
    snippet->is_used = true;
    return true;
}

void ev_snippets_use(EvSnippets *snippets, const char *name)
{
    use(snippets, ev_str(name));
}

bool ev_snippets_are_using(const EvSnippets *snippets, const char *name)
{
    return is_used(snippets, ev_str(name));
}

/* Returns false for a line that is left out, and otherwise takes any condition off it. */
static bool filter_line(const EvSnippets *snippets, EvStr *line)
{
    EvStr comment, code = split_comment(*line, &comment), start = *line;
    while (take_prefix(&start, " ")) {
    }
    if (take_prefix(&start, "/** @"))
        return false;
    bool wanted = take_prefix(&comment, "if ");
    if (take_prefix(&start, "//") || (!wanted && !take_prefix(&comment, "unless ")))
        return true;
    *line = (EvStr){code.bytes, code.size - 1};
    return is_used(snippets, comment) == wanted;
}

/* Uses each name in the code that is neither a member nor in single quotes. */
static bool use_names_in(EvSnippets *snippets, EvStr code)
{
    bool is_news = false, is_quoted = false;
    for (size_t at = 0; at < code.size;) {
        EvStr word = first_word((EvStr){code.bytes + at, code.size - at});
        bool is_member = at > 1 && code.bytes[at - 1] == '.' && code.bytes[at - 2] != '.';
        is_quoted ^= code.bytes[at] == '\'';
        if (word.size > 0 && !is_quoted && !is_member)
            is_news |= use(snippets, word);
        at += word.size > 0 ? word.size : 1;
    }
    return is_news;
}

static void use_what_is_needed(EvSnippets *snippets)
{
    for (bool is_news = true; is_news;) {
        is_news = false;
        for (size_t i = 0; i < snippets->list.count; i++) {
            const EvSnippet *snippet = &snippets->list.items[i];
            for (EvStr rest = snippet->text; snippet->is_used && rest.size > 0;) {
                EvStr line = take_line(&rest), comment;
                if (filter_line(snippets, &line))
                    is_news |= use_names_in(snippets, split_comment(line, &comment));
            }
        }
    }
}

/* ---- Output ---- */

void ev_snippets_append(EvSnippets *snippets, EvBuffer *out, const char *indent)
{
    use_what_is_needed(snippets);
    for (size_t i = 0; i < snippets->list.count; i++) {
        if (!snippets->list.items[i].is_used)
            continue;
        for (EvStr rest = snippets->list.items[i].text; rest.size > 0;) {
            EvStr line = take_line(&rest);
            if (filter_line(snippets, &line))
                ev_appendf(out, "%s%.*s\n", line.size > 0 ? indent : "", EV_STR_ARG(line));
        }
        ev_append_char(out, '\n');
    }
}

void ev_snippets_append_names(const EvSnippets *snippets, EvBuffer *out, const char *indent)
{
    size_t line_start = out->count;
    ev_append(out, ev_str(indent));
    for (size_t i = 0; i < snippets->owners.count; i++) {
        if (!snippets->list.items[snippets->owners.items[i]].is_used)
            continue;
        if (out->count - line_start > LINE_WIDTH - snippets->names.list.items[i].size) {
            EV_LAST(*out) = '\n';
            line_start = out->count;
            ev_append(out, ev_str(indent));
        }
        ev_appendf(out, "%.*s, ", EV_STR_ARG(snippets->names.list.items[i]));
    }
    EV_LAST(*out) = '\n';
}
