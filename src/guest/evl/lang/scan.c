/* scan.c: makes tokens, decodes strings, and names the characters that do not belong. */
#include "guest/evl/lang/scan.h"

#include <utf8proc.h>

#include "guest/evl/lang/numbers.h"

enum {
    REPLACEMENT = 0xFFFD,
    REPLACEMENT_SIZE = 3,
    LAST_CODE_POINT = 0x10FFFF
};

static EvStr matched(const EvScan *scan)
{
    return ev_front_text(scan->front, scan->span);
}

static void add_token(EvScan *scan, int kind, uint32_t value, EvSpan span)
{
    EV_PUSH(scan->front->scanned, (EvToken){(uint8_t)kind, scan->at_line_start, value, span});
    scan->at_line_start = false;
}

void ev_scan_token(EvScan *scan, int kind, uint32_t value)
{
    EvTokens *tokens = &scan->front->scanned;
    bool is_after_dot = tokens->count > 0 && EV_LAST(*tokens).kind == EV_TOKEN_DOT;
    add_token(scan, kind, value, scan->span);
    if (is_after_dot && ev_token_is_reserved(&EV_LAST(*tokens))) {
        EV_LAST(*tokens).kind = EV_TOKEN_NAME;
        EV_LAST(*tokens).value = ev_names_add(&scan->front->names, matched(scan));
    }
}

/* Characters that word processors and input methods put in place of plain ones. */
static const struct {
    int32_t first, last;
    const char *name, *plain;
} look_alikes[] = {
    {0x00AB, 0x00AB, "angle quote", "\""},
    {0x00BB, 0x00BB, "angle quote", "\""},
    {0x00B4, 0x00B4, "acute accent", "'"},
    {0x00D7, 0x00D7, "multiplication sign", "*"},
    {0x2010, 0x2015, "dash", "-"},
    {0x2212, 0x2212, "minus sign", "-"},
    {0x2026, 0x2026, "ellipsis", ".."},
    {0x21D2, 0x21D2, "arrow", "=>"},
    {0x2260, 0x2260, "not-equal sign", "!="},
    {0x2264, 0x2264, "less-or-equal sign", "<="},
    {0x2265, 0x2265, "greater-or-equal sign", ">="},
    {0x037E, 0x037E, "Greek question mark", ";"},
};

static void report_character(EvScan *scan, EvSpan span, int32_t code)
{
    EvDiags *diags = scan->front->diags;
    EvStr text = ev_front_text(scan->front, span);
    ev_scan_token(scan, EV_TOKEN_BAD, 0);
    for (size_t i = 0; i < EV_COUNT(look_alikes); i++) {
        if (code >= look_alikes[i].first && code <= look_alikes[i].last) {
            EvDiag *diag = ev_diag_error(diags, span, "unexpected %s `%.*s` (U+%04X)",
                                         look_alikes[i].name, EV_STR_ARG(text), (unsigned)code);
            ev_diag_help(diag, "type a plain `%s`", look_alikes[i].plain);
            return;
        }
    }
    utf8proc_category_t category = utf8proc_category(code);
    if (category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CC) {
        const char *name = category == UTF8PROC_CATEGORY_CC ? " (a control character)"
                           : code == 0x200B                 ? " (a zero-width space)"
                           : code == 0x00AD                 ? " (a soft hyphen)"
                                                            : "";
        EvDiag *diag =
            ev_diag_error(diags, span, "invisible character U+%04X%s", (unsigned)code, name);
        ev_diag_help(diag, "delete it");
    } else if (code < 0x80) {
        ev_diag_error(diags, span, "unexpected character `%c`", (char)code);
    } else {
        EvDiag *diag = ev_diag_error(diags, span, "unexpected character `%.*s` (U+%04X)",
                                     EV_STR_ARG(text), (unsigned)code);
        if (code >= 0xFF01 && code <= 0xFF5E)
            ev_diag_help(diag, "this is a full-width form; type a plain `%c`", code - 0xFF01 + '!');
    }
}

void ev_scan_stray_character(EvScan *scan)
{
    size_t at = 0;
    report_character(scan, scan->span, ev_str_next(matched(scan), &at));
}

void ev_scan_debris(EvScan *scan, const char *what)
{
    EvDiag *diag =
        ev_diag_error(scan->front->diags, scan->span, "this is %s, not part of a scenario", what);
    ev_diag_help(diag, "delete it");
}

void ev_scan_curly_quotes(EvScan *scan)
{
    size_t size = 0;
    EvStr text = matched(scan);
    ev_str_next(text, &size);
    EvSpan quote = {scan->span.start, scan->span.start + (uint32_t)size};
    EvDiag *diag = ev_diag_error(scan->front->diags, quote,
                                 "curly quote `%.*s` cannot start a string", (int)size, text.bytes);
    ev_diag_help(diag, "use straight quotes, \" or '; word processors and chat programs curl them");
    ev_scan_token(scan, EV_TOKEN_BAD, 0);
}

static bool fits_in_name(int32_t code, bool is_first)
{
    if (code < 0x80)
        return true;
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL:
        return true;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC:
        return !is_first;
    default:
        return false;
    }
}

/* Reports the first character of the matched word that is no letter or digit. */
static bool check_word(EvScan *scan)
{
    EvStr word = matched(scan);
    for (size_t at = 0; at < word.size;) {
        uint32_t start = scan->span.start + (uint32_t)at;
        int32_t code = ev_str_next(word, &at);
        if (!fits_in_name(code, start == scan->span.start)) {
            report_character(scan, (EvSpan){start, scan->span.start + (uint32_t)at}, code);
            return false;
        }
    }
    return true;
}

void ev_scan_name(EvScan *scan)
{
    if (check_word(scan))
        ev_scan_token(scan, EV_TOKEN_NAME, ev_names_add(&scan->front->names, matched(scan)));
}

void ev_scan_number(EvScan *scan)
{
    if (!check_word(scan))
        return;
    EvFront *front = scan->front;
    double number;
    const char *advice = ev_read_number(matched(scan), &number);
    if (advice != NULL) {
        EvDiag *diag =
            ev_diag_error(front->diags, scan->span, "`%.*s` is not a number or a duration",
                          EV_SPAN_ARG(front, scan->span));
        ev_diag_help(diag, "%s", advice);
        ev_scan_token(scan, EV_TOKEN_BAD, 0);
        return;
    }
    ev_scan_token(scan, EV_TOKEN_NUMBER, (uint32_t)front->numbers.count);
    EV_PUSH(front->numbers, number);
}

/* Reports a string with no end, and puts one bad token in place of it and of those around it. */
static void abandon_strings(EvScan *scan, bool in_text)
{
    EvFront *front = scan->front;
    EvOpenString outermost = scan->open.items[0];
    if (in_text && scan->open.count == 1) {
        EvDiag *diag = ev_diag_error(front->diags, outermost.opening, "unterminated string");
        EvStr text = ev_buffer_str(&scan->text);
        bool has_curly_quote = false;
        for (size_t at = 0; at < text.size;) {
            int32_t code = ev_str_next(text, &at);
            has_curly_quote |= code == (outermost.quote == '"' ? 0x201D : 0x2019);
        }
        if (has_curly_quote)
            ev_diag_help(diag, "a curly quote does not end it; use a straight %c", outermost.quote);
        else if (outermost.quote == '`')
            ev_diag_help(diag, "end it with a backtick");
        else
            ev_diag_help(diag, "end it with %c on the same line", outermost.quote);
    } else {
        EvDiag *diag = ev_diag_error(front->diags, outermost.opening,
                                     "unterminated string: a `${` in it is never closed");
        ev_diag_help(diag, "close it with `}`, or write `\\${` for the characters themselves");
    }
    if (front->scanned.count > outermost.first_token)
        scan->at_line_start = front->scanned.items[outermost.first_token].starts_line;
    front->scanned.count = outermost.first_token;
    front->lost_text = true;
    scan->open.count = 0;
    add_token(scan, EV_TOKEN_BAD, 0, outermost.opening);
}

void ev_scan_line_end(EvScan *scan)
{
    if (scan->open.count > 0 && EV_LAST(scan->open).quote != '`' &&
        EV_LAST(scan->open).open_braces == 0)
        abandon_strings(scan, false);
    scan->at_line_start = true;
}

void ev_scan_open_brace(EvScan *scan)
{
    if (scan->open.count > 0)
        EV_LAST(scan->open).open_braces++;
    ev_scan_token(scan, EV_TOKEN_OPEN_BRACE, 0);
}

static void begin_text(EvScan *scan)
{
    scan->text.count = 0;
    scan->text_start = scan->span.start;
}

bool ev_scan_close_brace(EvScan *scan)
{
    if (scan->open.count > 0) {
        if (EV_LAST(scan->open).open_braces == 0) {
            begin_text(scan);
            return true;
        }
        EV_LAST(scan->open).open_braces--;
    }
    ev_scan_token(scan, EV_TOKEN_CLOSE_BRACE, 0);
    return false;
}

void ev_scan_open_string(EvScan *scan, char quote)
{
    EV_PUSH(scan->open, (EvOpenString){quote, scan->span, scan->front->scanned.count, 0});
    begin_text(scan);
}

/* Makes a token of the text read, of one kind for a string's first piece and another after. */
static void end_text(EvScan *scan, int first_kind, int later_kind)
{
    EvFront *front = scan->front;
    bool is_first = scan->text_start == EV_LAST(scan->open).opening.start;
    add_token(scan, is_first ? first_kind : later_kind, (uint32_t)front->strings.count,
              (EvSpan){scan->text_start, scan->span.end});
    EV_PUSH(front->strings, ev_str_copy(&front->scenario->world.arena, ev_buffer_str(&scan->text)));
}

bool ev_scan_quote_or_line_end(EvScan *scan, char character)
{
    char quote = EV_LAST(scan->open).quote;
    if (character == quote) {
        end_text(scan, EV_TOKEN_STRING, EV_TOKEN_TEMPLATE_END);
        scan->open.count--;
        return true;
    }
    if (character == '\n' && quote != '`') {
        abandon_strings(scan, true);
        scan->at_line_start = true;
        return true;
    }
    ev_append_char(&scan->text, character);
    return false;
}

void ev_scan_open_hole(EvScan *scan)
{
    end_text(scan, EV_TOKEN_TEMPLATE_START, EV_TOKEN_TEMPLATE_MIDDLE);
}

void ev_scan_escape(EvScan *scan, char letter)
{
    static const char letters[] = "bfnrtv0", meanings[] = "\b\f\n\r\t\v";
    const char *found = strchr(letters, letter);
    ev_append_char(&scan->text, found != NULL ? meanings[found - letters] : letter);
}

/* Half of a surrogate pair stands as U+FFFD, which is how it prints, until its other half comes. */
void ev_scan_code_point(EvScan *scan, const char *hex_digits)
{
    unsigned long value = strtoul(hex_digits, NULL, 16);
    if (value > LAST_CODE_POINT) {
        ev_diag_error(scan->front->diags, scan->span, "the last code point is \\u{10FFFF}");
        return;
    }
    int32_t code = (int32_t)value;
    if (code >= 0xDC00 && code <= 0xDFFF && scan->surrogate_end == scan->span.start) {
        scan->text.count -= REPLACEMENT_SIZE;
        code = 0x10000 + (scan->surrogate - 0xD800) * 0x400 + (code - 0xDC00);
    } else if (code >= 0xD800 && code <= 0xDBFF) {
        scan->surrogate = code;
        scan->surrogate_end = scan->span.end;
    }
    ev_append_char(&scan->text, code >= 0xD800 && code <= 0xDFFF ? REPLACEMENT : code);
}

void ev_scan_bad_escape(EvScan *scan)
{
    EvDiag *diag = ev_diag_error(scan->front->diags, scan->span, "invalid escape `%.*s`",
                                 EV_SPAN_ARG(scan->front, scan->span));
    ev_diag_help(diag, "write a character as \\x41, \\u0041 or \\u{41}, and a backslash as \\\\");
}

void ev_scan_endless_comment(EvScan *scan)
{
    EvDiag *diag = ev_diag_error(scan->front->diags, scan->span, "unterminated comment");
    ev_diag_help(diag, "end it with `*/`");
    scan->front->lost_text = true;
    scan->front->lost_braces = true;
    ev_scan_token(scan, EV_TOKEN_BAD, 0);
}

void ev_scan_end_of_text(EvScan *scan, bool in_string)
{
    if (scan->open.count > 0)
        abandon_strings(scan, in_string);
}

void ev_scan_finish(EvScan *scan)
{
    const EvTokens *tokens = &scan->front->scanned;
    uint32_t end = tokens->count > 0 ? EV_LAST(*tokens).span.end : scan->front->file->start;
    scan->at_line_start = true;
    add_token(scan, EV_TOKEN_EOF, 0, (EvSpan){end, end});
    free(scan->open.items);
    free(scan->text.items);
}
