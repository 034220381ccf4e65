/* The scan knows comments and strings, and no more. A regular expression can mislead it, but only
 * to the end of its line. */
#include "guest/script/hints.h"

#include "guest/script/surface.h"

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

enum {
    MOST_TEMPLATES = 64
};

typedef struct {
    const char *at;
    EvStr last_word;
    bool is_member, is_call, was_member;
    const char *statement;   /* The last `import` or `export`. */
    EvJsRequests *requests;  /* May be NULL. */
    size_t depth, try_depth; /* Of braces; and that of the outermost `try` block, or 0. */
    unsigned hints;
    uint32_t used, excused; /* A bit for each of `globals`. */
    uint32_t bundled;       /* The same, for uses that a bundler replaces. */
    size_t templates;
    size_t braces[MOST_TEMPLATES + 1]; /* Open in the code of each `${`. */
} Scan;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_one_of(EvStr word, const char *const *words, size_t count)
{
    while (count > 0 && !ev_str_is(word, words[count - 1]))
        count--;
    return count > 0;
}

/* A member of `import.meta` that only Node has. */
static bool is_nodes_meta(EvStr word)
{
    return starts_with(word.bytes, "meta.main") || starts_with(word.bytes, "meta.dirname") ||
           starts_with(word.bytes, "meta.filename");
}

static void scan_word(Scan *scan)
{
    static const char *const excuses[] = {"typeof", "function", "const", "let", "var", "class"};
    EvStr word = {scan->at, 0};
    for (; ev_js_is_word_byte(*scan->at); scan->at++)
        word.size++;
    bool is_bundled = ev_str_is(word, "process") && starts_with(scan->at, ".env.NODE_ENV");
    if (is_bundled && !scan->is_member)
        scan->bundled = 1U; /* It is the first of `globals`. */
    if (scan->is_member && (ev_str_is(word, "unref") || is_nodes_meta(word)))
        scan->hints |= EV_JS_HINT_NODE;
    if (ev_str_is(word, "import") || ev_str_is(word, "export"))
        scan->statement = word.bytes;
    bool is_global = !scan->is_member && !is_bundled && *scan->at != ':';
    for (size_t i = 0; is_global && i < EV_COUNT(globals); i++) {
        if (ev_str_is(word, globals[i].word))
            *(is_one_of(scan->last_word, excuses, EV_COUNT(excuses)) ? &scan->excused
                                                                     : &scan->used) |= 1U << i;
    }
    scan->last_word = word;
    scan->was_member = scan->is_member;
    scan->is_member = scan->is_call = false;
}

static const char *past_blanks(const char *at)
{
    return at + strspn(at, " \t\n");
}

static bool opens_braces(const char *text, const char *word)
{
    return starts_with(text, word) && *past_blanks(text + strlen(word)) == '{';
}

/* The scan is just past the name's closing quote. */
static void note_request(Scan *scan, EvStr name)
{
    EvJsRequest request = {name, .is_required = ev_str_is(scan->last_word, "require"),
                           .is_guarded = scan->try_depth != 0};
    const char *next = past_blanks(scan->at);
    if (!scan->is_call && scan->statement != NULL)
        request.clause = (EvStr){scan->statement, (size_t)(name.bytes - 1 - scan->statement)};
    request.has_attributes =
        *next == ',' || opens_braces(next, "with") || opens_braces(next, "assert");
    next = *next == ')' ? past_blanks(next + 1) : "";
    request.is_guarded |= starts_with(next, ".catch(") || starts_with(next, ".then(");
    bool is_optional = request.is_guarded || scan->was_member || (scan->is_call && scan->depth > 0);
    if (ev_js_is_builtin(EV_NODE, name))
        scan->hints |= EV_JS_HINT_NODE | (is_optional ? 0 : EV_JS_HINT_NEEDS_NODE);
    else if (!ev_str_is(name, "evsim"))
        scan->hints |= EV_JS_HINT_LOADS;
    if (scan->requests != NULL)
        EV_PUSH(*scan->requests, request);
}

static void scan_string(Scan *scan)
{
    char quote = *scan->at++;
    const char *start = scan->at;
    while (*scan->at != '\0' && *scan->at != '\n' && *scan->at != quote)
        scan->at += scan->at[0] == '\\' && scan->at[1] != '\0' ? 2 : 1;
    EvStr text = {start, (size_t)(scan->at - start)};
    scan->at += *scan->at != '\0';
    if (ev_str_is(scan->last_word, scan->is_call ? "require" : "from") ||
        ev_str_is(scan->last_word, "import"))
        note_request(scan, text);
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
    if (mark == '{' && scan->try_depth == 0 && ev_str_is(scan->last_word, "try"))
        scan->try_depth = scan->depth + 1;
    if (mark == '}' && scan->try_depth == scan->depth)
        scan->try_depth = 0;
    scan->depth += (size_t)((mark == '{') - (mark == '}' && scan->depth > 0));
    scan->is_call |= mark == '(';
    bool is_spread = starts_with(scan->at, "...");
    scan->at += is_spread ? 3 : 1;
    if (strchr(" \t\n(", mark) == NULL) {
        scan->is_member = mark == '.' && !is_spread;
        scan->last_word = (EvStr){0};
    }
}

static Scan scan_up_to(const EvFile *file, const char *end, EvJsRequests *requests)
{
    Scan scan = {.at = file->text.bytes, .requests = requests};
    while (scan.at < end) {
        if (starts_with(scan.at, "//") || starts_with(scan.at, "#!")) {
            scan.at += strcspn(scan.at, "\n");
        } else if (starts_with(scan.at, "/*")) {
            const char *close = strstr(scan.at + 2, "*/");
            scan.at = close != NULL ? close + 2 : end;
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
    return scan;
}

unsigned ev_js_hints(const EvFile *file)
{
    Scan scan = scan_up_to(file, file->text.bytes + file->text.size, NULL);
    for (size_t i = 0; i < EV_COUNT(globals); i++) {
        if (((scan.used | scan.bundled) & ~scan.excused & 1U << i) != 0)
            scan.hints |= globals[i].hint;
        if ((scan.used & ~scan.excused & 1U << i) != 0 && globals[i].hint == EV_JS_HINT_NODE)
            scan.hints |= EV_JS_HINT_NEEDS_NODE;
    }
    return scan.hints;
}

void ev_js_find_requests(const EvFile *file, EvJsRequests *requests)
{
    scan_up_to(file, file->text.bytes + file->text.size, requests);
}

bool ev_js_is_tried(const EvFile *file, const char *at)
{
    return scan_up_to(file, at, NULL).try_depth != 0;
}

bool ev_js_declares_resource(const EvFile *file, EvSpan span)
{
    const char *at = file->text.bytes + (span.start - file->start);
    return ev_str_is(scan_up_to(file, at, NULL).last_word, "using");
}

bool ev_js_is_packaged(const EvFile *file)
{
    return starts_with(file->path, "node_modules/") || strstr(file->path, "/node_modules/") != NULL;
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

static EvHost guess_host(const EvWorld *world, const EvFile *file, unsigned hints)
{
    if (world->elements.count > 0)
        return EV_BROWSER;
    if ((hints & EV_JS_HINT_NODE) != 0)
        return EV_NODE;
    bool is_common = (hints & EV_JS_HINT_COMMON) != 0 || ev_ends_with(file->path, ".cjs");
    return is_common && (hints & EV_JS_HINT_BROWSER) == 0 ? EV_NODE : EV_BROWSER;
}

void ev_js_settle_host(EvWorld *world, const EvFile *file, unsigned hints)
{
    if (world->host_is_guessed)
        world->hosts[0] = guess_host(world, file, hints);
    if ((hints & EV_JS_HINT_NODE) != 0 && ev_host_is_node(world->hosts[0]))
        world->unfit_hosts |= EV_ON_BROWSER;
    if ((hints & EV_JS_HINT_BROWSER) != 0 && !ev_host_is_node(world->hosts[0]))
        world->unfit_hosts |= EV_ON_NODE;
}
