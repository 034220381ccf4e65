/* arguments.c: holds the arguments of a builtin to its signature (builtins.h), as far as the text
 * shows what they are. The VM checks the rest. */
#include "guest/evl/lang/resolver.h"

static const char a_function[] = "a function", a_number[] = "a number", a_string[] = "a string",
                  a_range[] = "a range", a_list[] = "a list", an_element[] = "an element",
                  null_value[] = "null", a_boolean[] = "a boolean", a_promise[] = "a promise",
                  any_time[] = "`anytime`";

static const char *kind_of_variable(const EvVariable *variable)
{
    if (variable == NULL)
        return NULL;
    if (variable->kind == EV_VARIABLE_ELEMENT)
        return an_element;
    return variable->kind == EV_VARIABLE_FUNCTION ? a_function : NULL;
}

const char *ev_plain_kind(const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_NULL:
        return null_value;
    case EV_NODE_BOOLEAN:
        return a_boolean;
    case EV_NODE_NUMBER:
        return a_number;
    case EV_NODE_STRING:
    case EV_NODE_TEMPLATE:
        return a_string;
    case EV_NODE_LIST:
        return a_list;
    case EV_NODE_ANYTIME:
        return any_time;
    case EV_NODE_BUILTIN:
    case EV_NODE_FUNCTION:
        return a_function;
    case EV_NODE_ASYNC:
        return a_promise;
    case EV_NODE_NAME:
        return kind_of_variable(node->name.variable);
    case EV_NODE_UNARY:
        return node->operation.op == EV_OP_NEGATE ? a_number : a_boolean;
    case EV_NODE_BINARY:
        return node->operation.op == EV_OP_RANGE ? a_range : NULL;
    default:
        return NULL;
    }
}

/* The same, before names are resolved. */
static const char *foreseen_kind(const EvResolver *resolver, const EvNode *node)
{
    if (node->kind != EV_NODE_NAME)
        return ev_plain_kind(node);
    const EvVariable *variable = ev_scope_find(resolver, node);
    return variable == NULL && ev_str_is(node->name.text, "anytime") ? any_time
                                                                     : kind_of_variable(variable);
}

/* The signature's letter for an argument, or 0 if there is no place for it. */
static char letter_at(EvBuiltinId id, size_t place)
{
    char last = 0;
    for (const char *letter = ev_builtins[id].signature; *letter != '\0'; letter++) {
        if (*letter == '*')
            return last;
        last = *letter;
        if (last != '|' && place-- == 0)
            return last;
    }
    return 0;
}

static EvNode **link_to(EvNode *call, size_t place)
{
    EvNode **link = &call->call.arguments;
    for (; place > 0; place--)
        link = &(*link)->next;
    return link;
}

/* Whether the last argument is the callback, as in `io(5ms, done)`. */
static bool callback_is_last(const EvResolver *resolver, EvNode *call, size_t place, size_t count)
{
    if (call->call.has_trailing_block)
        return true;
    const char *in_place = foreseen_kind(resolver, *link_to(call, place));
    const char *last = foreseen_kind(resolver, *link_to(call, count - 1));
    if (in_place == NULL)
        return last == a_function && letter_at(call->call.builtin, count - 1) != 'v';
    return in_place != a_function && in_place != a_promise &&
           (last == NULL || last == a_function || last == a_promise);
}

static bool handles_promise(EvBuiltinId id)
{
    return id == EV_BUILTIN_then || id == EV_BUILTIN_catch || id == EV_BUILTIN_finally;
}

static bool takes_block(EvBuiltinId id)
{
    return ev_builtin_callback_at(id) >= 0 || handles_promise(id) || id == EV_BUILTIN_push ||
           id == EV_BUILTIN_promise_resolve;
}

static void show_usage(EvDiag *diag, EvBuiltinId id)
{
    ev_diag_help(diag, "write `%s`", ev_builtins[id].usage);
}

static bool check_arity(EvResolver *resolver, EvNode *call, size_t count)
{
    EvBuiltinId id = call->call.builtin;
    const char *name = ev_builtins[id].name;
    size_t required = (size_t)ev_builtin_required(id);
    EvDiag *diag;
    if (call->call.has_trailing_block && !takes_block(id)) {
        diag = ev_resolver_error(resolver, call->call.span, "`%s` takes no block", name);
        if (id == EV_BUILTIN_sleep || id == EV_BUILTIN_fetch || id == EV_BUILTIN_yield) {
            ev_diag_help(diag, "it gives a promise: write `%s.then { }`, or `await` it",
                         ev_builtins[id].usage);
            return false;
        }
    } else if (count < required) {
        bool lacks_callback = ev_builtin_callback_at(id) >= 0 && !call->call.has_trailing_block;
        diag = ev_resolver_error(resolver, call->call.span, "`%s` needs %s", name,
                                 lacks_callback ? "a callback"
                                 : count == 0   ? "an argument"
                                                : "another argument");
    } else if (count > 0 && letter_at(id, count - 1) == 0) {
        diag = ev_resolver_error(resolver, call->call.span, "too many arguments for `%s`", name);
    } else {
        return true;
    }
    show_usage(diag, id);
    return false;
}

bool ev_arrange_arguments(EvResolver *resolver, EvNode *call)
{
    size_t count = ev_node_count(call->call.arguments);
    if (!check_arity(resolver, call, count))
        return false;
    int place = ev_builtin_callback_at(call->call.builtin);
    if (place >= 0 && (size_t)place + 1 < count &&
        callback_is_last(resolver, call, (size_t)place, count)) {
        EvNode **from = link_to(call, count - 1), **to = link_to(call, (size_t)place);
        EvNode *callback = *from;
        *from = NULL;
        callback->next = *to;
        *to = callback;
    }
    return true;
}

static void check_time(EvResolver *resolver, const EvNode *time, const char *name, bool arrives)
{
    const char *kind = ev_plain_kind(time);
    if (kind == any_time && !arrives) {
        EvDiag *diag = ev_resolver_error(resolver, time->span, "`%s` cannot take `anytime`", name);
        ev_diag_help(
            diag, "`anytime` is for what arrives from outside: `fetch`, `io`, `at` and `network`; "
                  "write a window such as `0..100ms`");
    } else if (kind == a_range) {
        const EvNode *least = time->operation.left, *most = time->operation.right;
        if (least->kind == EV_NODE_NUMBER && most->kind == EV_NODE_NUMBER)
            ev_check_window(resolver->front, time->span, least->number, most->number);
    } else if (kind != NULL && kind != a_number && kind != any_time && kind != null_value) {
        EvDiag *diag =
            ev_resolver_error(resolver, time->span, "`%s` needs a time here, not %s", name, kind);
        if (arrives && kind == a_string)
            ev_diag_note(diag, "it takes no URL or path, only how long the answer takes");
        ev_diag_help(diag, "write a time as `10`, `10ms`, `2s` or the window `5ms..20ms`");
    }
}

void ev_check_work(EvResolver *resolver, const EvNode *time)
{
    const EvNode *size = time->kind == EV_NODE_UNARY ? time->operation.left : NULL;
    if (size != NULL && time->operation.op == EV_OP_NEGATE && size->kind == EV_NODE_NUMBER &&
        size->number > 0)
        ev_resolver_error(resolver, time->span, "`work` cannot take a negative time");
    else
        check_time(resolver, time, "work", false);
}

/* Checks a literal against `words`, which ends in NULL. Returns its place there, or -1. */
static int check_word(EvResolver *resolver, const EvNode *word, const char *what,
                      const char *const *words)
{
    if (word->kind != EV_NODE_STRING)
        return -1;
    for (int i = 0; words[i] != NULL; i++) {
        if (ev_str_is(word->string, words[i]))
            return i;
    }
    EvNearest nearest = {.word = word->string};
    EvBuffer all = {0};
    for (int i = 0; words[i] != NULL; i++) {
        ev_nearest_offer(&nearest, ev_str(words[i]));
        ev_appendf(&all, "%s\"%s\"", i == 0 ? "" : words[i + 1] != NULL ? ", " : " or ", words[i]);
    }
    EvDiag *diag = ev_resolver_error(resolver, word->span, "unknown %s %.*s", what,
                                     EV_SPAN_ARG(resolver->front, word->span));
    if (!ev_diag_suggest(diag, &nearest))
        ev_diag_help(diag, "write %s", ev_buffer_text(&all));
    free(all.items);
    return -1;
}

static void check_string(EvResolver *resolver, EvBuiltinId id, size_t place, const EvNode *word)
{
    static const char *const events[] = {"exit", "beforeExit", "unhandledRejection",
                                         "uncaughtException", NULL};
    static const char *const node_events[] = {"on(\"exit\")", "on(\"beforeExit\")"};
    static const char *const priorities[] = {"user-blocking", "user-visible", "background", NULL};
    static const char *const options[] = {"capture", "once", NULL};
    if (id == EV_BUILTIN_on) {
        int event = check_word(resolver, word, "event", events);
        if (event >= 0 && (size_t)event < EV_COUNT(node_events))
            ev_need_hosts(resolver, word->span, node_events[event], EV_ON_NODE);
    } else if (id == EV_BUILTIN_post_task) {
        check_word(resolver, word, "priority", priorities);
    } else if (place > 0) {
        check_word(resolver, word, "listener option", options);
    }
}

static void check_argument(EvResolver *resolver, EvBuiltinId id, size_t place,
                           const EvNode *argument)
{
    const char *name = ev_builtins[id].name, *kind = ev_plain_kind(argument);
    char letter = letter_at(id, place);
    const char *wanted = letter == 'f'   ? a_function
                         : letter == 's' ? a_string
                         : letter == 'l' ? a_list
                         : letter == 'e' ? an_element
                                         : NULL;
    if (kind == a_promise && (letter == 'f' || handles_promise(id))) {
        EvSpan word = {argument->span.start, argument->span.start + (uint32_t)strlen("async")};
        EvDiag *diag = ev_resolver_error(resolver, word,
                                         "`%s` needs a callback, but `async { }` here runs at "
                                         "once and gives a promise",
                                         name);
        ev_diag_help(
            diag, "put it after the call, outside the parentheses: `setTimeout(10) async { ... }`");
    } else if (id == EV_BUILTIN_worker && argument->kind != EV_NODE_FUNCTION) {
        show_usage(
            ev_resolver_error(resolver, argument->span, "`Worker` needs a block written in place"),
            id);
    } else if (letter == 't' || letter == 'a') {
        check_time(resolver, argument, name, letter == 'a');
    } else if (wanted != NULL && kind != NULL && kind != wanted) {
        show_usage(ev_resolver_error(resolver, argument->span, "`%s` needs %s here, not %s", name,
                                     letter == 'f' ? "a callback" : wanted, kind),
                   id);
    } else if (letter == 's') {
        check_string(resolver, id, place, argument);
    }
}

void ev_check_arguments(EvResolver *resolver, const EvNode *call)
{
    size_t place = 0;
    for (const EvNode *argument = call->call.arguments; argument != NULL; argument = argument->next)
        check_argument(resolver, call->call.builtin, place++, argument);
}
