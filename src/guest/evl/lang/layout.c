/* layout.c: decides where statements end, and sets the directives aside. What depends on line
 * ends or on a word's position is settled here, so the grammar needs no lookahead tricks. */
#include "guest/evl/lang/tokens.h"

typedef struct {
    size_t at;       /* Its place in the output. */
    bool is_block;   /* Statements stand directly inside it. */
    bool is_control; /* The head or the body of an `if`, a loop, a `try` or a function. */
} Bracket;

typedef struct {
    EvFront *front;
    EvTokens *out;
    EV_VEC(Bracket) open;
    Bracket closed; /* The one closed last. */
} Layout;

/* The kind of the token that lies `back` places from the end of the output. */
static int kind_behind(const Layout *layout, size_t back)
{
    const EvTokens *out = layout->out;
    return back <= out->count ? out->items[out->count - back].kind : EV_TOKEN_END;
}

static bool in_block(const Layout *layout)
{
    return layout->open.count == 0 || EV_LAST(layout->open).is_block;
}

static bool at_statement_start(const Layout *layout)
{
    int last = kind_behind(layout, 1);
    return in_block(layout) &&
           (last == EV_TOKEN_END || last == EV_TOKEN_OPEN_BRACE || last == EV_TOKEN_ARROW);
}

/* Whether a `(` here would open the head of a control statement. */
static bool wants_head(const Layout *layout)
{
    int last = kind_behind(layout, 1);
    return last == EV_TOKEN_IF || last == EV_TOKEN_WHILE || last == EV_TOKEN_FOR ||
           last == EV_TOKEN_REPEAT || last == EV_TOKEN_CATCH ||
           kind_behind(layout, 2) == EV_TOKEN_FUNCTION;
}

/* Whether a `{` here would open the body of one. */
static bool wants_body(const Layout *layout)
{
    int last = kind_behind(layout, 1);
    return last == EV_TOKEN_ELSE || last == EV_TOKEN_TRY || last == EV_TOKEN_CATCH ||
           last == EV_TOKEN_FINALLY || (last == EV_TOKEN_CLOSE_PAREN && layout->closed.is_control);
}

static bool is_operator(int kind)
{
    return (kind >= EV_TOKEN_COMMA && kind <= EV_TOKEN_NOT) || kind == EV_TOKEN_AWAIT;
}

/* Whether the statement so far is over, though no `;` or `}` says so. */
static bool ends_before(const Layout *layout, const EvToken *token)
{
    int last = kind_behind(layout, 1), next = token->kind;
    if (!in_block(layout) || at_statement_start(layout) || next == EV_TOKEN_END ||
        next == EV_TOKEN_ELSE || next == EV_TOKEN_CATCH || next == EV_TOKEN_FINALLY)
        return false;
    if (last == EV_TOKEN_CLOSE_BRACE && layout->closed.is_control)
        return true;
    if (!token->starts_line || next == EV_TOKEN_DOT || is_operator(last) || last == EV_TOKEN_ELSE)
        return false;
    return next != EV_TOKEN_OPEN_BRACE || !wants_body(layout);
}

/* At a statement's end, tells `log(a, b)` from `log (a + b) * 2`. */
static void mark_log_call(Layout *layout)
{
    if (kind_behind(layout, 1) != EV_TOKEN_CLOSE_PAREN || layout->closed.at == 0)
        return;
    EvToken *before = &layout->out->items[layout->closed.at - 1];
    if (before->kind == EV_TOKEN_LOG)
        before->kind = EV_TOKEN_LOG_CALL;
}

static void end_statement(Layout *layout)
{
    mark_log_call(layout);
    uint32_t end = EV_LAST(*layout->out).span.end;
    EV_PUSH(*layout->out, (EvToken){.kind = EV_TOKEN_END, .span = {end, end}});
}

static bool is_loop_of(const Layout *layout, const EvToken *token)
{
    size_t open = kind_behind(layout, 2) == EV_TOKEN_OPEN_PAREN ? 2 : 3;
    return token->kind == EV_TOKEN_NAME && kind_behind(layout, 1) == EV_TOKEN_NAME &&
           kind_behind(layout, open + 1) == EV_TOKEN_FOR && ev_token_is(layout->front, token, "of");
}

static void pass_on(Layout *layout, EvToken token)
{
    if (token.kind == EV_TOKEN_END && !in_block(layout))
        token.kind = EV_TOKEN_FOREIGN;
    else if (is_loop_of(layout, &token))
        token.kind = EV_TOKEN_OF;
    else if (token.kind == EV_TOKEN_END || token.kind == EV_TOKEN_CLOSE_BRACE)
        mark_log_call(layout);

    if (ev_token_opens(&token)) {
        bool is_block = token.kind == EV_TOKEN_OPEN_BRACE;
        bool is_control = is_block ? wants_body(layout) : wants_head(layout);
        EV_PUSH(layout->open, (Bracket){layout->out->count, is_block, is_control});
    } else if (ev_token_closes(&token) && layout->open.count > 0) {
        layout->closed = layout->open.items[--layout->open.count];
    }
    EV_PUSH(*layout->out, token);
}

/* A directive's word is a plain name unless what follows would make no sense after one. */
static bool starts_directive(const EvFront *front, const EvToken *word)
{
    if (word->kind != EV_TOKEN_NAME)
        return false;
    const EvToken *next = word + 1;
    if (next->starts_line || next->kind == EV_TOKEN_END || next->kind == EV_TOKEN_CLOSE_BRACE)
        return ev_token_is(front, word, "module") && next->kind != EV_TOKEN_DOT;
    /* A scenario from before there was such a directive may well say `faults - 1`. */
    if (ev_token_is(front, word, "faults"))
        return next->kind == EV_TOKEN_NUMBER;
    bool is_atom = next->kind == EV_TOKEN_NAME || next->kind == EV_TOKEN_NUMBER ||
                   next->kind == EV_TOKEN_STRING || next->kind == EV_TOKEN_TEMPLATE_START ||
                   (next->kind == EV_TOKEN_MINUS && next[1].kind == EV_TOKEN_NUMBER) ||
                   (ev_token_is_reserved(next) && next->kind != EV_TOKEN_ASYNC);
    return is_atom && ev_directive_usage(ev_front_text(front, word->span)) != NULL;
}

static bool joins_answers(const EvFront *front, const EvToken *token)
{
    return ev_token_is(front, token, "or") || ev_token_is(front, token, "then");
}

/* A `network` line may break before or after a word that joins two answers. */
static bool route_goes_on(const EvFront *front, const EvToken *token)
{
    return joins_answers(front, token - 1) ||
           (joins_answers(front, token) && !token[1].starts_line &&
            (token[1].kind == EV_TOKEN_STRING || token[1].kind == EV_TOKEN_NAME));
}

static bool directive_goes_on(const EvFront *front, const EvToken *word, const EvToken *token)
{
    if (token->kind == EV_TOKEN_EOF || token->kind == EV_TOKEN_END || ev_token_closes(token))
        return false;
    if (!token->starts_line || is_operator(token[-1].kind))
        return true;
    if (ev_token_is(front, word, "network") && route_goes_on(front, token))
        return true;
    if (token->kind == EV_TOKEN_STRING)
        return ev_token_is(front, token - 1, "before");
    return ev_token_is(front, token, "before") && token[1].kind == EV_TOKEN_STRING &&
           !token[1].starts_line;
}

/* Returns the token after the directive. */
static const EvToken *take_directive(Layout *layout, const EvToken *word)
{
    EvFront *front = layout->front;
    const EvToken *end = word + 1;
    for (int depth = 0; depth > 0 || directive_goes_on(front, word, end); end++)
        depth += ev_token_opens(end) - ev_token_closes(end);
    if (layout->open.count > 0 && !front->lost_braces) {
        EvDiag *diag = ev_diag_error(front->diags, word->span, "`%.*s` must stand at the top level",
                                     EV_SPAN_ARG(front, word->span));
        ev_diag_help(diag, "a directive describes the whole scenario; move it out of the block");
    }
    EV_PUSH(front->directives, (EvDirective){word, end});
    return end;
}

void ev_lay_out(EvFront *front)
{
    Layout layout = {.front = front, .out = &front->tokens};
    const EvToken *token = front->scanned.items;
    while (kind_behind(&layout, 1) != EV_TOKEN_EOF) {
        if (ends_before(&layout, token))
            end_statement(&layout);
        if (at_statement_start(&layout) && starts_directive(front, token))
            token = take_directive(&layout, token);
        else
            pass_on(&layout, *token++);
    }
    free(layout.open.items);
}
