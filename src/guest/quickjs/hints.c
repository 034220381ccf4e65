/* The scan knows comments and strings, and no more. A regular expression can mislead it, but only
 * to the end of its line. */
#include "guest/quickjs/hints.h"

static const struct {
    const char *word;
    unsigned hint;
} globals[] = {
    {"process", EV_JS_HINT_NODE},
    {"setImmediate", EV_JS_HINT_NODE},
    {"clearImmediate", EV_JS_HINT_NODE},
    {"Buffer", EV_JS_HINT_NODE},
    {"global", EV_JS_HINT_NODE},
    {"__filename", EV_JS_HINT_NODE},
    {"__dirname", EV_JS_HINT_NODE},
    {"require", EV_JS_HINT_COMMON},
    {"module", EV_JS_HINT_COMMON},
    {"exports", EV_JS_HINT_COMMON},
    {"document", EV_JS_HINT_BROWSER},
    {"window", EV_JS_HINT_BROWSER},
    {"requestAnimationFrame", EV_JS_HINT_BROWSER},
    {"requestIdleCallback", EV_JS_HINT_BROWSER},
    {"MutationObserver", EV_JS_HINT_BROWSER},
    {"import", EV_JS_HINT_MODULE},
    {"export", EV_JS_HINT_MODULE},
};

static const char *const node_modules[] = {
    "assert", "assert/strict", "buffer",         "child_process", "crypto",          "events",
    "fs",     "fs/promises",   "http",           "https",         "module",          "net",
    "os",     "path",          "perf_hooks",     "process",       "stream",          "timers",
    "url",    "util",          "worker_threads", "async_hooks",   "timers/promises",
};

enum {
    MOST_TEMPLATES = 64
};

typedef struct {
    const char *at;
    EvStr last_word;
    bool is_member;
    unsigned hints;
    uint32_t used, excused; /* A bit for each of `globals`. */
    size_t templates;
    size_t braces[MOST_TEMPLATES + 1]; /* Open in the code of each `${`. */
} Scan;

static bool is_one_of(EvStr word, const char *const *words, size_t count)
{
    while (count > 0 && !ev_str_is(word, words[count - 1]))
        count--;
    return count > 0;
}

static void scan_word(Scan *scan)
{
    static const char *const excuses[] = {"typeof", "function", "const", "let", "var", "class"};
    EvStr word = {scan->at, 0};
    for (; ev_js_is_word_byte(*scan->at); scan->at++)
        word.size++;
    if (scan->is_member && ev_str_is(word, "unref"))
        scan->hints |= EV_JS_HINT_NODE;
    for (size_t i = 0; !scan->is_member && *scan->at != ':' && i < EV_COUNT(globals); i++) {
        if (ev_str_is(word, globals[i].word))
            *(is_one_of(scan->last_word, excuses, EV_COUNT(excuses)) ? &scan->excused
                                                                     : &scan->used) |= 1U << i;
    }
    scan->last_word = word;
    scan->is_member = false;
}

static void scan_string(Scan *scan)
{
    static const char *const importers[] = {"require", "from", "import"};
    char quote = *scan->at++;
    const char *start = scan->at;
    while (*scan->at != '\0' && *scan->at != '\n' && *scan->at != quote)
        scan->at += scan->at[0] == '\\' && scan->at[1] != '\0' ? 2 : 1;
    EvStr text = {start, (size_t)(scan->at - start)};
    if (is_one_of(scan->last_word, importers, EV_COUNT(importers)) &&
        (strncmp(start, "node:", 5) == 0 || is_one_of(text, node_modules, EV_COUNT(node_modules))))
        scan->hints |= EV_JS_HINT_NODE;
    scan->at += *scan->at != '\0';
    scan->last_word = (EvStr){0};
}

/* From a backtick or the end of a `${}`, to the next of either. */
static void scan_template(Scan *scan)
{
    for (scan->at++; *scan->at != '\0'; scan->at++) {
        bool opens = scan->at[0] == '$' && scan->at[1] == '{' && scan->templates < MOST_TEMPLATES;
        if (opens)
            scan->braces[++scan->templates] = 0;
        if (opens || *scan->at == '`') {
            scan->at += 1 + opens;
            return;
        }
        scan->at += scan->at[0] == '\\' && scan->at[1] != '\0';
    }
}

static void scan_mark(Scan *scan)
{
    char mark = *scan->at;
    if (mark == '}' && scan->templates > 0 && scan->braces[scan->templates] == 0) {
        scan->templates--;
        scan_template(scan);
        return;
    }
    scan->braces[scan->templates] += (size_t)((mark == '{') - (mark == '}'));
    bool is_spread = strncmp(scan->at, "...", 3) == 0;
    scan->at += is_spread ? 3 : 1;
    if (strchr(" \t\n(", mark) == NULL) {
        scan->is_member = mark == '.' && !is_spread;
        scan->last_word = (EvStr){0};
    }
}

unsigned ev_js_hints(const EvFile *file)
{
    Scan scan = {.at = file->text.bytes};
    while (*scan.at != '\0') {
        if (strncmp(scan.at, "//", 2) == 0 || strncmp(scan.at, "#!", 2) == 0) {
            scan.at += strcspn(scan.at, "\n");
        } else if (strncmp(scan.at, "/*", 2) == 0) {
            const char *end = strstr(scan.at + 2, "*/");
            scan.at = end != NULL ? end + 2 : "";
        } else if (*scan.at == '"' || *scan.at == '\'') {
            scan_string(&scan);
        } else if (*scan.at == '`') {
            scan_template(&scan);
        } else if (ev_js_is_word_byte(*scan.at)) {
            scan_word(&scan);
        } else {
            scan_mark(&scan);
        }
    }
    for (size_t i = 0; i < EV_COUNT(globals); i++) {
        if ((scan.used & ~scan.excused & 1U << i) != 0)
            scan.hints |= globals[i].hint;
    }
    return scan.hints;
}

EvJsFormat ev_js_entry_format(const EvWorld *world, const EvFile *file, bool is_node)
{
    if (world->module)
        return EV_JS_MODULE;
    return is_node || ev_ends_with(file->path, ".cjs") ||
                   (ev_js_hints(file) & EV_JS_HINT_COMMON) != 0
               ? EV_JS_COMMON
               : EV_JS_CLASSIC;
}
