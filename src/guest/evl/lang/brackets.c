/* brackets.c: pairs up the brackets, and turns each that has no partner into a bad token. Every
 * later stage can then count on them to balance, and to nest no deeper than EV_MAX_NESTING. */
#include "guest/evl/lang/tokens.h"

typedef struct {
    EvToken *token;
    uint32_t indent; /* Of its line. */
} Opening;

typedef struct {
    EvFront *front;
    EV_VEC(Opening) open;
    uint32_t indent;
    /* The first `{` whose `}` is indented less than it. If a `}` is missing, it is likely here. */
    const EvToken *suspect;
} Matcher;

static bool is_round_or_square(const EvToken *opening)
{
    return opening->kind == EV_TOKEN_OPEN_PAREN || opening->kind == EV_TOKEN_OPEN_BRACKET;
}

static char partner_of(const EvToken *opening)
{
    if (opening->kind == EV_TOKEN_OPEN_PAREN)
        return ')';
    return opening->kind == EV_TOKEN_OPEN_BRACKET ? ']' : '}';
}

static void spoil(Matcher *matcher, EvToken *token)
{
    if (token->kind == EV_TOKEN_OPEN_BRACE || token->kind == EV_TOKEN_CLOSE_BRACE)
        matcher->front->lost_braces = true;
    token->kind = EV_TOKEN_BAD;
}

static void drop_unclosed(Matcher *matcher)
{
    EvFront *front = matcher->front;
    EvToken *token = matcher->open.items[--matcher->open.count].token;
    const EvToken *blamed = token;
    if (token->kind == EV_TOKEN_OPEN_BRACE && matcher->suspect != NULL) {
        blamed = matcher->suspect;
        matcher->suspect = NULL;
    }
    if (!front->lost_text) {
        EvDiag *diag = ev_diag_error(front->diags, blamed->span, "this `%.*s` is never closed",
                                     EV_SPAN_ARG(front, blamed->span));
        ev_diag_help(diag, "add the missing `%c`", partner_of(token));
    }
    spoil(matcher, token);
}

static void drop_stray(Matcher *matcher, EvToken *token)
{
    EvFront *front = matcher->front;
    if (!front->lost_text)
        ev_diag_error(front->diags, token->span,
                      "unexpected `%.*s`: nothing is open for it to close",
                      EV_SPAN_ARG(front, token->span));
    spoil(matcher, token);
}

static void close_round_or_square(Matcher *matcher, EvToken *token)
{
    if (matcher->open.count == 0 || !is_round_or_square(EV_LAST(matcher->open).token)) {
        drop_stray(matcher, token);
        return;
    }
    EvFront *front = matcher->front;
    EvToken *opening = matcher->open.items[--matcher->open.count].token;
    if ((opening->kind == EV_TOKEN_OPEN_PAREN) == (token->kind == EV_TOKEN_CLOSE_PAREN))
        return;
    EvDiag *diag = ev_diag_error(front->diags, token->span, "expected `%c`, found `%.*s`",
                                 partner_of(opening), EV_SPAN_ARG(front, token->span));
    ev_diag_note(diag, "the `%.*s` on line %u is still open", EV_SPAN_ARG(front, opening->span),
                 ev_front_line(front, opening->span));
    spoil(matcher, opening);
    spoil(matcher, token);
}

/* Takes a `}`, of a block or of a `${ }`. The scanner has told the two apart. */
static void close_curly(Matcher *matcher, EvToken *token)
{
    size_t depth = matcher->open.count;
    while (depth > 0 && is_round_or_square(matcher->open.items[depth - 1].token))
        depth--;
    if (depth == 0) {
        drop_stray(matcher, token);
        return;
    }
    while (matcher->open.count > depth)
        drop_unclosed(matcher);
    Opening opening = EV_LAST(matcher->open);
    if (matcher->suspect == NULL && token->kind == EV_TOKEN_CLOSE_BRACE &&
        matcher->indent < opening.indent)
        matcher->suspect = opening.token;
    if (token->kind != EV_TOKEN_TEMPLATE_MIDDLE)
        matcher->open.count--;
}

static void open_bracket(Matcher *matcher, EvToken *token)
{
    if (matcher->open.count == EV_MAX_NESTING) {
        ev_diag_error(matcher->front->diags, token->span,
                      "nested too deeply: the limit is %d open brackets", EV_MAX_NESTING);
        matcher->front->gave_up = true;
    }
    EV_PUSH(matcher->open, (Opening){token, matcher->indent});
}

static uint32_t indent_before(const EvFile *file, const EvToken *token)
{
    uint32_t at = token->span.start - file->start, indent = 0;
    while (indent < at && strchr(" \t", file->text.bytes[at - indent - 1]) != NULL)
        indent++;
    return indent;
}

void ev_match_brackets(EvFront *front)
{
    Matcher matcher = {.front = front};
    for (size_t i = 0; i < front->scanned.count && !ev_front_stopped(front); i++) {
        EvToken *token = &front->scanned.items[i];
        if (token->starts_line)
            matcher.indent = indent_before(front->file, token);
        if (ev_token_opens(token))
            open_bracket(&matcher, token);
        else if (token->kind == EV_TOKEN_CLOSE_PAREN || token->kind == EV_TOKEN_CLOSE_BRACKET)
            close_round_or_square(&matcher, token);
        else if (ev_token_closes(token) || token->kind == EV_TOKEN_TEMPLATE_MIDDLE)
            close_curly(&matcher, token);
    }
    while (matcher.open.count > 0 && !ev_front_stopped(front))
        drop_unclosed(&matcher);
    free(matcher.open.items);
}
