/* syntax.c: words a syntax error, and finds where to go on from. */
#include "guest/evl/lang/syntax.h"

#include "guest/evl/lang/pasted.h"
#include "guest/evl/lang/tokens.h"

/* The statement that did not parse, without its end mark. */
typedef struct {
    const EvToken *first, *culprit, *end;
} Broken;

static int brace_change(const EvToken *token)
{
    return (token->kind == EV_TOKEN_OPEN_BRACE) - (token->kind == EV_TOKEN_CLOSE_BRACE);
}

static Broken find_statement(const EvFront *front)
{
    const EvToken *culprit = &front->tokens.items[front->next_token - 1];
    Broken broken = {culprit, culprit, culprit};
    for (int depth = 0; broken.first > front->tokens.items; broken.first--) {
        const EvToken *token = broken.first - 1;
        depth -= brace_change(token);
        if (depth < 0 ||
            (depth == 0 && (token->kind == EV_TOKEN_END || token->kind == EV_TOKEN_ARROW)))
            break;
    }
    for (int depth = 0; broken.end->kind != EV_TOKEN_EOF; broken.end++) {
        depth += brace_change(broken.end);
        if (depth < 0 || (depth == 0 && broken.end->kind == EV_TOKEN_END))
            break;
    }
    return broken;
}

static bool is_reported(Broken broken)
{
    int depth = 0;
    for (const EvToken *token = broken.first; token < broken.end; token++) {
        depth += brace_change(token);
        if (depth == 0 && token->kind == EV_TOKEN_BAD)
            return true;
    }
    return false;
}

/* Any name outside its blocks may have been meant as a declaration, so later uses are excused. */
void ev_skip_statement(EvFront *front)
{
    Broken broken = find_statement(front);
    int depth = 0;
    for (const EvToken *token = broken.first; token < broken.end; token++) {
        depth += brace_change(token);
        if (token->kind == EV_TOKEN_NAME && (depth == 0 || broken.first->kind == EV_TOKEN_CONST ||
                                             broken.first->kind == EV_TOKEN_LET))
            ev_names_add(&front->excused, ev_front_text(front, token->span));
    }
    front->next_token = (size_t)(broken.end - front->tokens.items);
}

static const char *describe_expected(const bool *expected)
{
    static const struct {
        int kind;
        const char *words;
    } likeliest[] = {
        {EV_TOKEN_LET, "a statement"},
        {EV_TOKEN_NUMBER, "a value"},
        {EV_TOKEN_NAME, "a name"},
        {EV_TOKEN_CLOSE_PAREN, "`)`"},
        {EV_TOKEN_CLOSE_BRACKET, "`]`"},
        {EV_TOKEN_TEMPLATE_END, "`}`"},
        {EV_TOKEN_END, "the end of the statement"},
        {EV_TOKEN_ARROW, "`=>`"},
        {EV_TOKEN_OF, "`of`"},
        {EV_TOKEN_OPEN_BRACE, "`{`"},
        {EV_TOKEN_OPEN_PAREN, "`(`"},
        {EV_TOKEN_CATCH, "`catch` or `finally`"},
    };
    if (expected[EV_TOKEN_COMMA] && expected[EV_TOKEN_CLOSE_PAREN])
        return "`,` or `)`";
    if (expected[EV_TOKEN_COMMA] && expected[EV_TOKEN_CLOSE_BRACKET])
        return "`,` or `]`";
    for (size_t i = 0; i < EV_COUNT(likeliest); i++) {
        if (expected[likeliest[i].kind])
            return likeliest[i].words;
    }
    return "something else";
}

/* Catches such as `lgo "a"` and `expcet output`, which fail only at their second token. */
static bool report_misspelt_word(EvFront *front, Broken broken)
{
    static const char *const keywords[] = {"log",    "work",  "let",   "const", "function",
                                           "return", "throw", "await", "async", "else"};
    static const char *const printers[] = {"print", "println", "puts", "echo"};
    if (broken.culprit != broken.first + 1 || broken.first->kind != EV_TOKEN_NAME)
        return false;
    int next = broken.culprit->kind;
    if (next < EV_TOKEN_NAME || (next > EV_TOKEN_TEMPLATE_START && next != EV_TOKEN_FUNCTION))
        return false;

    EvNearest nearest = {.word = ev_front_text(front, broken.first->span)};
    for (size_t i = 0; i < EV_COUNT(keywords); i++)
        ev_nearest_offer(&nearest, ev_str(keywords[i]));
    ev_offer_directives(&nearest);
    for (size_t i = 0; i < EV_COUNT(printers); i++) {
        if (ev_str_is(nearest.word, printers[i]))
            nearest.best = ev_str("log");
    }
    if (nearest.best.size == 0 || ev_str_equal(nearest.best, nearest.word))
        return false;
    EvDiag *diag = ev_diag_error(front->diags, broken.first->span, "unknown statement `%.*s`",
                                 EV_STR_ARG(nearest.word));
    ev_diag_suggest(diag, &nearest);
    return true;
}

static bool is_unit(const EvFront *front, const EvToken *token)
{
    return ev_token_is(front, token, "us") || ev_token_is(front, token, "ms") ||
           ev_token_is(front, token, "s") || ev_token_is(front, token, "min") ||
           ev_token_is(front, token, "h");
}

static const char *advise(const EvFront *front, Broken broken, const bool *expected)
{
    const EvToken *culprit = broken.culprit;
    int kind = culprit->kind, before = culprit > broken.first ? culprit[-1].kind : EV_TOKEN_END;
    bool starts_value = kind >= EV_TOKEN_NAME && kind <= EV_TOKEN_TEMPLATE_START;
    if (before == EV_TOKEN_NUMBER && is_unit(front, culprit))
        return "write a duration with no space before its unit: `10ms`";
    if (ev_token_is_reserved(culprit) && expected[EV_TOKEN_NAME] && !expected[EV_TOKEN_NUMBER])
        return "that word is reserved; choose another name";
    if (before == EV_TOKEN_LOG && kind == EV_TOKEN_ASSIGN)
        return "`log` is reserved; choose another name";
    if ((kind == EV_TOKEN_LOG || kind == EV_TOKEN_LOG_CALL || kind == EV_TOKEN_WORK) &&
        expected[EV_TOKEN_NUMBER])
        return "that is a statement, not a value; put it in a block: `{ value => log value }`";
    if (kind == EV_TOKEN_ASSIGN && expected[EV_TOKEN_COMMA] && !expected[EV_TOKEN_DOT])
        return "a parameter has no default value; a missing argument is `null`";
    if (kind == EV_TOKEN_ASSIGN && !expected[EV_TOKEN_NUMBER])
        return "an assignment is a statement of its own; compare with `==`";
    if (kind == EV_TOKEN_ELSE || kind == EV_TOKEN_CATCH || kind == EV_TOKEN_FINALLY)
        return kind == EV_TOKEN_ELSE ? "`else` goes straight after the `}` of an `if`"
                                     : "it goes straight after the `}` of a `try`; on a promise "
                                       "it takes a dot before it";
    if (before == EV_TOKEN_END && kind > EV_TOKEN_ASSIGN && kind <= EV_TOKEN_PLUS)
        return "to go on over a line end, put the operator before the line end";
    if (expected[EV_TOKEN_OPEN_BRACE] && !expected[EV_TOKEN_DOT] && !expected[EV_TOKEN_NUMBER])
        return "a body takes braces, even around one statement";
    if (expected[EV_TOKEN_OPEN_PAREN] && !expected[EV_TOKEN_OPEN_BRACE])
        return "the head goes in parentheses: `if (ready) { }`, `repeat (3) { }`, `function f() { "
               "}`";
    if (starts_value && before == EV_TOKEN_NAME && culprit == broken.first + 1)
        return "a call takes its arguments in parentheses: `name(a, b)`";
    if (starts_value && expected[EV_TOKEN_COMMA])
        return "separate values with `,`";
    if (expected[EV_TOKEN_END] && (starts_value || ev_token_is_reserved(culprit)))
        return "separate statements with a line end or `;`";
    return NULL;
}

void ev_report_syntax_error(EvFront *front, const bool *expected)
{
    Broken broken = find_statement(front);
    if (ev_front_stopped(front) || is_reported(broken) ||
        ev_report_pasted_syntax(front, broken.first, broken.culprit, broken.end) ||
        report_misspelt_word(front, broken))
        return;

    const EvToken *culprit = broken.culprit;
    const char *wanted = describe_expected(expected);
    EvDiag *diag;
    if (culprit->span.start == culprit->span.end)
        diag = ev_diag_error(front->diags, culprit->span, "expected %s, found the end of the %s",
                             wanted, culprit->kind == EV_TOKEN_EOF ? "file" : "line");
    else
        diag = ev_diag_error(front->diags, culprit->span, "expected %s, found `%.*s`", wanted,
                             EV_SPAN_ARG(front, culprit->span));
    const char *advice = advise(front, broken, expected);
    if (advice != NULL)
        ev_diag_help(diag, "%s", advice);
}
