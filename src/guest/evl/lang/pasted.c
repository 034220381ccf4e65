#include "guest/evl/lang/pasted.h"

#include "guest/evl/lang/tokens.h"

typedef struct {
    const char *written; /* In JavaScript. */
    const char *advice;
} Form;

static const char as_block[] =
    "write a callback as a block after the call: `setTimeout(10) { ... }`, "
    "`promise.then { value => ... }`";
static const char as_log[] = "print with the `log` statement: `log \"text\", value`";
static const char as_element[] = "declare each page element with a line such as `element button`, "
                                 "then use `button` as a variable";
static const char as_now[] = "`now()` gives the virtual time in milliseconds";
static const char as_message[] = "`postMessage { ... }` runs a block when a message arrives";
static const char as_io[] = "`io(5ms) { ... }` stands for a file or socket operation";
static const char as_on[] = "listen with `on(\"unhandledRejection\") { reason => ... }`";
static const char as_script[] = "a scenario has no objects, classes or imports";
static const char as_throw[] = "any value can be thrown: `throw \"message\"`";
static const char as_if[] = "use `if (condition) { ... } else { ... }`";
static const char as_text[] = "set an element's text with `element.textContent = \"text\"`";

static const Form names[] = {
    {"console", as_log},
    {"process.stdout", as_log},
    {"alert", as_log},
    {"undefined", "write `null`, which stands for both"},
    {"document", as_element},
    {"window", "leave out `window.`"},
    {"globalThis", "leave out `globalThis.`"},
    {"process.on", "write `on(\"exit\") { code => ... }`"},
    {"process.once", "write `on(\"exit\") { code => ... }`"},
    {"process.exit", "write `exit(code)`"},
    {"process.hrtime", as_now},
    {"addEventListener", as_on},
    {"Date", as_now},
    {"performance", as_now},
    {"MessageChannel", as_message},
    {"fs", as_io},
    {"Error", as_throw},
    {"switch", as_if},
    {"require", as_script},
    {"this", as_script},
    {"Math", as_script},
    {"JSON", as_script},
    {"Object", as_script},
    {"Array", "write a list as `[a, b]`"},
    {"String", "write `\"${value}\"`"},
    {".forEach", "write `for (item of list) { ... }`"},
    {".map", "write `for (item of list) { results.push(...) }`"},
    {".innerHTML", as_text},
    {".innerText", as_text},
    {".postMessage", "write `worker.post(value)`"},
    {".onmessage", "write `worker.onMessage { value => ... }`"},
    {".onclick", "write `element.addEventListener(\"click\") { event => ... }`"},
    {".observe", "`MutationObserver(element) { ... }` starts watching at once"},
    {".target", "an event's value is `event.value`"},
    {".message", "what is caught is the thrown value itself"},
    {".data", "a message is the posted value itself"},
};

static const Form constructors[] = {
    {"Promise", "write `Promise { resolve, reject => ... }`"},
    {"Worker", "write `Worker { parent => ... }`"},
    {"MutationObserver", "write `MutationObserver(element) { ... }`"},
    {"MessageChannel", as_message},
    {"Error", as_throw},
    {"TypeError", as_throw},
    {"Date", as_now},
    {"Event", "write `element.dispatchEvent(\"type\")`"},
};

static const Form words[] = {
    {"var", "declare a variable with `let`"},
    {"class", as_script},
    {"import", as_script},
    {"export", as_script},
    {"typeof", "compare with a value instead: `x == null`"},
    {"do", "use `while (condition) { ... }`"},
    {"case", as_if},
};

static const Form punctuation[] = {
    {"++", "write `n += 1`"},
    {"--", "write `n -= 1`"},
    {"?", as_if},
    {"??", "use `||`, or `if (x == null) { ... }`"},
    {"?.", "test first: `if (x != null) { ... }`"},
    {"**", "multiply with `*`"},
    {"...", "a range has two dots, `1..5`; there is no spreading"},
    {"&", "`&&` means and"},
    {"|", "`||` means or"},
};

static const char *advice_for(const Form *forms, size_t count, EvStr text)
{
    for (size_t i = 0; i < count; i++) {
        if (ev_str_is(text, forms[i].written))
            return forms[i].advice;
    }
    return NULL;
}

/* `what` is NULL to quote the text at `span`. */
static bool report(EvFront *front, EvSpan span, const char *what, const char *advice)
{
    if (advice == NULL)
        return false;
    EvDiag *diag = what != NULL
                       ? ev_diag_error(front->diags, span, "%s is JavaScript, not .evl", what)
                       : ev_diag_error(front->diags, span, "`%.*s` is JavaScript, not .evl",
                                       EV_SPAN_ARG(front, span));
    ev_diag_help(diag, "%s", advice);
    if (!front->named_javascript)
        ev_diag_note(diag, "JavaScript in a .js file runs as it is: `evsim run app.js`");
    front->named_javascript = true;
    return true;
}

bool ev_report_pasted_name(EvFront *front, EvSpan span, EvStr name)
{
    return report(front, span, NULL, advice_for(names, EV_COUNT(names), name));
}

static bool report_word(EvFront *front, const EvToken *word)
{
    return report(front, word->span, NULL,
                  advice_for(words, EV_COUNT(words), ev_front_text(front, word->span)));
}

static bool report_new(EvFront *front, const EvToken *keyword, const EvToken *name)
{
    const char *advice =
        advice_for(constructors, EV_COUNT(constructors), ev_front_text(front, name->span));
    return report(front, ev_span_join(keyword->span, name->span), NULL,
                  advice != NULL ? advice : as_script);
}

/* The `=>` after the parameters that `token` is one of, or NULL. */
static const EvToken *find_arrow(const EvToken *token, const EvToken *end)
{
    while (token < end &&
           (token->kind == EV_TOKEN_NAME || token->kind == EV_TOKEN_COMMA ||
            token->kind == EV_TOKEN_OPEN_PAREN || token->kind == EV_TOKEN_CLOSE_PAREN))
        token++;
    return token->kind == EV_TOKEN_ARROW ? token : NULL;
}

static bool report_punctuation(EvFront *front, const EvToken *first, const EvToken *culprit)
{
    if (ev_token_is(front, culprit, ":") && culprit == first + 1)
        return report(front, culprit->span, "an object literal",
                      "use variables, or a list: `[a, b]`");
    if (ev_token_is(front, culprit, ";") || ev_token_is(front, culprit, ":"))
        return false;
    const char *advice =
        advice_for(punctuation, EV_COUNT(punctuation), ev_front_text(front, culprit->span));
    return report(front, culprit->span, NULL,
                  advice != NULL ? advice : "the operators are + - * / % < <= > >= == != && || !");
}

bool ev_report_pasted_syntax(EvFront *front, const EvToken *first, const EvToken *culprit,
                             const EvToken *end)
{
    const EvToken *before = culprit > first ? culprit - 1 : culprit;
    if (culprit->kind == EV_TOKEN_NAME && ev_token_is(front, before, "new"))
        return report_new(front, before, culprit);
    if (report_word(front, first) || report_word(front, before))
        return true;
    if (first->kind == EV_TOKEN_FOR &&
        (culprit->kind == EV_TOKEN_ASSIGN || ev_token_is(front, culprit, ";") ||
         ev_token_is(front, culprit, "in")))
        return report(front, first->span, "this kind of `for`",
                      "write `for (i of 0..9) { ... }`, `for (item of list) { ... }` or "
                      "`repeat (10) { ... }`");
    if (culprit->kind == EV_TOKEN_FOREIGN)
        return report_punctuation(front, first, culprit);
    if (culprit->kind == EV_TOKEN_FUNCTION && culprit[1].kind == EV_TOKEN_OPEN_PAREN)
        return report(front, culprit->span, "a `function` expression", as_block);
    if (culprit->kind == EV_TOKEN_FUNCTION && before->kind != EV_TOKEN_NAME &&
        before->kind != EV_TOKEN_CLOSE_BRACE)
        return report(front, culprit->span, "a `function` expression", as_block);

    const EvToken *arrow = find_arrow(culprit, end);
    if (arrow == NULL)
        return false;
    return report(front, arrow->span, "an arrow function",
                  before->kind == EV_TOKEN_ASYNC
                      ? "write `async { ... }` to run it at once, or put it after a call: "
                        "`setTimeout(10) async { ... }`"
                      : as_block);
}
