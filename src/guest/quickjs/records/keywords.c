#include "guest/quickjs/records/keywords.h"

enum {
    THROW_REACH = 1000, /* In bytes. */
    DEEPEST = 128       /* Brackets. Those beyond it are counted, and share a level. */
};

typedef struct {
    const EvFile *file;
    const char *start, *at; /* Of the token in hand, and after it. */
    bool follows_value;     /* A slash would divide, and not open a regular expression. */
    bool is_member;
    size_t depth;
    struct {
        bool is_template;
        EvSpan keyword; /* The last at this level, within the statement. */
    } levels[DEEPEST];
} Scan;

#define LEVEL(scan) ((scan)->levels[ev_min((int64_t)(scan)->depth, DEEPEST - 1)])

static Scan scan_from(const EvFile *file, uint32_t from)
{
    return (Scan){.file = file, .at = file->text.bytes + (from - file->start)};
}

static EvSpan token_span(const Scan *scan)
{
    uint32_t start = scan->file->start + (uint32_t)(scan->start - scan->file->text.bytes);
    return (EvSpan){start, start + (uint32_t)(scan->at - scan->start)};
}

static bool token_is(const Scan *scan, const char *token)
{
    return !scan->is_member &&
           ev_str_is((EvStr){scan->start, (size_t)(scan->at - scan->start)}, token);
}

static bool is_keyword(const Scan *scan)
{
    return token_is(scan, "await") || token_is(scan, "yield");
}

static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n\r\f\v");
        const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (end != NULL)
            at = end + 2;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else
            return at;
    }
}

/* Moves to the first of `ends` that no backslash escapes. */
static void skip_text(Scan *scan, const char *ends)
{
    while (*scan->at != '\0' && strchr(ends, *scan->at) == NULL)
        scan->at += scan->at[0] == '\\' && scan->at[1] != '\0' ? 2 : 1;
}

static void open_level(Scan *scan, bool is_template)
{
    scan->depth++;
    LEVEL(scan).is_template = is_template;
    LEVEL(scan).keyword = (EvSpan){0};
}

/* Up to and over the closing backtick, or the next `${`. */
static void skip_template(Scan *scan)
{
    for (skip_text(scan, "`$"); scan->at[0] == '$' && scan->at[1] != '{'; skip_text(scan, "`$"))
        scan->at++;
    scan->follows_value = *scan->at != '$';
    if (*scan->at == '$')
        open_level(scan, true);
    scan->at += *scan->at == '$' ? 2 : *scan->at != '\0';
}

static void scan_mark(Scan *scan)
{
    char mark = *scan->at++;
    bool is_quote = mark == '"' || mark == '\'' || (mark == '/' && !scan->follows_value);
    bool closes = strchr(")]}", mark) != NULL;
    bool ends_substitution = closes && LEVEL(scan).is_template;
    scan->follows_value = is_quote || closes;
    scan->depth -= closes && scan->depth > 0;
    if (is_quote) {
        skip_text(scan, (char[]){mark, '\n', '\0'});
        scan->at += *scan->at != '\0';
    } else if (mark == '`' || ends_substitution) {
        skip_template(scan);
    } else if (strchr("([{", mark) != NULL) {
        open_level(scan, false);
    } else if (mark == ';' || mark == ',') {
        LEVEL(scan).keyword = (EvSpan){0};
    } else if (mark == '=' && *scan->at == '>') {
        scan->at++;
    } else if (mark == '.') {
        scan->at += strspn(scan->at, ".");
    }
}

static bool next_token(Scan *scan)
{
    scan->is_member = scan->start != NULL && *scan->start == '.' && scan->at == scan->start + 1;
    scan->start = scan->at = skip_space(scan->at);
    if (*scan->at == '\0')
        return false;
    if (!ev_js_is_word_byte(*scan->at)) {
        scan_mark(scan);
        return true;
    }
    while (ev_js_is_word_byte(*scan->at))
        scan->at++;
    scan->follows_value = !is_keyword(scan) && !token_is(scan, "return");
    if (is_keyword(scan))
        LEVEL(scan).keyword = token_span(scan);
    return true;
}

EvSpan ev_js_keyword_after(const EvFile *file, uint32_t from, uint32_t after)
{
    for (Scan scan = scan_from(file, from); next_token(&scan);) {
        if (is_keyword(&scan) && token_span(&scan).start > after)
            return token_span(&scan);
    }
    return (EvSpan){0};
}

EvSpan ev_js_keyword_around(const EvFile *file, uint32_t from, uint32_t near)
{
    Scan scan = scan_from(file, from);
    while (next_token(&scan) && token_span(&scan).end <= near) {
    }
    for (int64_t depth = ev_min((int64_t)scan.depth, DEEPEST - 1); depth >= 0; depth--) {
        if (scan.levels[depth].keyword.start != 0)
            return scan.levels[depth].keyword;
    }
    return ev_js_keyword_after(file, from, near);
}

EvSpan ev_js_closing_brace(const EvFile *file, uint32_t from)
{
    for (Scan scan = scan_from(file, from); next_token(&scan);) {
        if (scan.depth == 0 && token_is(&scan, "}"))
            return token_span(&scan);
        if (scan.depth == 0 && token_is(&scan, "=>") && *skip_space(scan.at) != '{')
            break;
    }
    return (EvSpan){0};
}

/* Moves over the brackets that the token in hand opens. */
static void skip_brackets(Scan *scan)
{
    for (size_t depth = scan->depth; scan->depth >= depth && next_token(scan);) {
    }
}

/* Where the loop whose keyword is in hand ends. A body with no braces ends with its line. */
static uint32_t loop_end(Scan scan)
{
    bool tests_last = token_is(&scan, "do");
    while (!tests_last && next_token(&scan) && !token_is(&scan, "(")) {
    }
    if (!tests_last)
        skip_brackets(&scan);
    size_t depth = scan.depth;
    next_token(&scan);
    if (token_is(&scan, "{") && !tests_last) {
        skip_brackets(&scan);
        return token_span(&scan).end;
    }
    while (
        scan.depth > depth ||
        !(token_is(&scan, ";") || memchr(scan.at, '\n', (size_t)(skip_space(scan.at) - scan.at)))) {
        if (!next_token(&scan) || scan.depth < depth)
            break;
    }
    return token_span(&scan).end;
}

static bool is_counting_loop(const Scan *scan)
{
    const char *head = skip_space(scan->at);
    return token_is(scan, "for") && !(*head == '(' && *skip_space(head + 1) == ';');
}

EvSpan ev_js_loop_around(const EvFile *file, uint32_t from, uint32_t near, bool may_follow)
{
    EvSpan open = {0}, counting = {0};
    uint32_t end = from > file->start ? ev_js_closing_brace(file, from).start : 0;
    for (Scan scan = scan_from(file, from); next_token(&scan);) {
        EvSpan keyword = token_span(&scan);
        bool is_past = keyword.start > near;
        if ((is_past && (open.start != 0 || counting.start != 0 || !may_follow)) ||
            (end != 0 && keyword.start > end))
            break;
        if (!token_is(&scan, "while") && !token_is(&scan, "for") && !token_is(&scan, "do"))
            continue;
        if (is_past)
            return keyword;
        if (loop_end(scan) > near)
            *(is_counting_loop(&scan) ? &counting : &open) = keyword;
    }
    return open.start != 0 ? open : counting;
}

size_t ev_js_throws_of(const EvFile *file, EvStr value, bool is_literal, EvSpan *found)
{
    size_t count = 0;
    for (Scan scan = scan_from(file, file->start); next_token(&scan);) {
        if (!token_is(&scan, "throw"))
            continue;
        Scan operand = scan;
        next_token(&operand);
        const char *text = operand.start + (strchr("\"'`", *operand.start) != NULL);
        bool is_spelt = strncmp(text, value.bytes, value.size) == 0 &&
                        !(ev_js_is_word_byte(text[value.size]) && value.bytes[0] != '{');
        bool is_other_text =
            text != operand.start && operand.depth == scan.depth && *skip_space(operand.at) != '+';
        if (is_literal ? is_spelt : !token_is(&operand, "new") && !is_other_text) {
            *found = token_span(&scan);
            count++;
        }
    }
    return count;
}

/* Takes the word, or else the one mark, that ends `text` but for spaces. */
static EvStr take_last(EvStr *text)
{
    while (text->size > 0 && strchr(" \t\n", text->bytes[text->size - 1]) != NULL)
        text->size--;
    size_t end = text->size;
    while (text->size > 0 && ev_js_is_word_byte(text->bytes[text->size - 1]))
        text->size--;
    text->size -= text->size == end && end > 0;
    return (EvStr){text->bytes + text->size, end - text->size};
}

EvSpan ev_js_throw_of(const EvFile *file, EvSpan made)
{
    EvStr before = {file->text.bytes, made.start - file->start};
    if (!ev_str_is(take_last(&before), "new") || !ev_str_is(take_last(&before), "="))
        return made;
    EvStr name = take_last(&before);
    Scan scan = scan_from(file, made.start);
    for (size_t depth = 0; next_token(&scan); depth = scan.depth) {
        if ((depth == 0 && token_is(&scan, "}")) ||
            token_span(&scan).start > made.start + THROW_REACH)
            break;
        const char *operand = skip_space(scan.at);
        if (token_is(&scan, "throw") && strncmp(operand, name.bytes, name.size) == 0 &&
            strchr(";}\n ", operand[name.size]) != NULL)
            return token_span(&scan);
    }
    return made;
}
