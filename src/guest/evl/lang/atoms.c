#include "guest/evl/lang/atoms.h"

#include <math.h>

EvDiag *ev_atoms_fail(EvAtoms *atoms, EvSpan span, const char *format, ...)
{
    if (atoms->failed)
        return NULL;
    atoms->failed = true;
    EvBuffer message = {0};
    va_list args;
    va_start(args, format);
    ev_vappendf(&message, format, args);
    va_end(args);
    EvDiag *diag = ev_diag_error(atoms->front->diags, span, "%s", ev_buffer_text(&message));
    free(message.items);
    return diag;
}

bool ev_atoms_next_is(const EvAtoms *atoms, int kind)
{
    return !atoms->failed && atoms->next < atoms->end && atoms->next->kind == kind;
}

void ev_atoms_expected(EvAtoms *atoms, const char *what, const char *const *words)
{
    const EvToken *next = atoms->next;
    EvNearest nearest = {0};
    EvDiag *diag;
    if (next == atoms->end) {
        diag = ev_atoms_fail(atoms, (EvSpan){atoms->span.end, atoms->span.end},
                             "expected %s, found the end of the line", what);
    } else if (next->kind == EV_TOKEN_BAD) {
        atoms->failed = true;
        return;
    } else if (next->kind == EV_TOKEN_TEMPLATE_START) {
        diag = ev_atoms_fail(atoms, next->span, "a directive takes literals only, not `${ }`");
        ev_diag_help(diag, "write `\\${` for the characters themselves");
        return;
    } else {
        nearest.word = ev_front_text(atoms->front, next->span);
        diag = ev_atoms_fail(atoms, next->span, "expected %s, found `%.*s`", what,
                             EV_SPAN_ARG(atoms->front, next->span));
        for (; words != NULL && *words != NULL; words++)
            ev_nearest_offer(&nearest, ev_str(*words));
    }
    if (ev_str_equal(nearest.best, nearest.word) || !ev_diag_suggest(diag, &nearest))
        ev_diag_help(diag, "write %s", atoms->usage);
}

static const EvToken *advance(EvAtoms *atoms)
{
    atoms->last = atoms->next->span;
    return atoms->next++;
}

bool ev_atoms_next_says(const EvAtoms *atoms, const char *text)
{
    return !atoms->failed && atoms->next < atoms->end &&
           ev_token_is(atoms->front, atoms->next, text);
}

bool ev_atoms_accept(EvAtoms *atoms, const char *text)
{
    bool is_next = ev_atoms_next_says(atoms, text);
    if (is_next)
        advance(atoms);
    return is_next;
}

bool ev_atoms_finish(EvAtoms *atoms, const char *const *words)
{
    if (atoms->next < atoms->end)
        ev_atoms_expected(atoms, "the end of the line", words);
    return !atoms->failed;
}

static const EvToken *take(EvAtoms *atoms, int kind, const char *what)
{
    if (ev_atoms_next_is(atoms, kind))
        return advance(atoms);
    ev_atoms_expected(atoms, what, NULL);
    return NULL;
}

EvStr ev_atoms_word(EvAtoms *atoms, const char *what)
{
    const EvToken *token = take(atoms, EV_TOKEN_NAME, what);
    return token != NULL ? ev_front_text(atoms->front, token->span) : ev_str("");
}

EvStr ev_atoms_string(EvAtoms *atoms, const char *what)
{
    const EvToken *token = take(atoms, EV_TOKEN_STRING, what);
    return token != NULL ? atoms->front->strings.items[token->value] : ev_str("");
}

double ev_atoms_number(EvAtoms *atoms, const char *what)
{
    bool is_negative = ev_atoms_accept(atoms, "-");
    const EvToken *token = take(atoms, EV_TOKEN_NUMBER, what);
    if (token == NULL)
        return 0;
    if (is_negative)
        atoms->last.start = token[-1].span.start;
    return atoms->front->numbers.items[token->value] * (is_negative ? -1 : 1);
}

int64_t ev_atoms_count(EvAtoms *atoms, const char *what, int least, int most, const char *rule)
{
    double count = ev_atoms_number(atoms, what);
    EvStr text = ev_front_text(atoms->front, atoms->last);
    bool has_unit = strchr("snh", text.bytes[text.size - 1]) != NULL;
    if (count >= least && count <= most && count == floor(count) && !has_unit)
        return (int64_t)count;
    ev_atoms_fail(atoms, atoms->last, "%s, from %d to %d", rule, least, most);
    return least;
}

double ev_atoms_time(EvAtoms *atoms)
{
    double ms = ev_atoms_number(atoms, "a time");
    if (ms < 0)
        ev_atoms_fail(atoms, atoms->last, "a time cannot be negative");
    else if (ms > (double)EV_MAX_TIME)
        ev_atoms_fail(atoms, atoms->last,
                      "this time is too large: the limit is %lldms, about 31 years",
                      (long long)EV_MAX_TIME);
    return atoms->failed ? 0 : ms;
}

static int64_t require_whole(EvAtoms *atoms, double ms)
{
    if (ms != floor(ms))
        ev_atoms_fail(atoms, atoms->last, "`%.*s` is not a whole number of milliseconds",
                      EV_SPAN_ARG(atoms->front, atoms->last));
    return (int64_t)ms;
}

int64_t ev_atoms_whole_time(EvAtoms *atoms)
{
    return require_whole(atoms, ev_atoms_time(atoms));
}

EvWindow ev_atoms_window(EvAtoms *atoms)
{
    if (ev_atoms_accept(atoms, "anytime"))
        return EV_ANYTIME;
    if (ev_atoms_next_is(atoms, EV_TOKEN_NAME))
        ev_atoms_expected(atoms, "a time", (const char *const[]){"anytime", NULL});
    double least = ev_atoms_time(atoms);
    EvSpan start = atoms->last;
    if (!ev_atoms_accept(atoms, "..")) {
        int64_t time = require_whole(atoms, least);
        return (EvWindow){time, time};
    }
    double most = ev_atoms_time(atoms);
    atoms->last = ev_span_join(start, atoms->last);
    atoms->failed = atoms->failed || !ev_check_window(atoms->front, atoms->last, least, most);
    return (EvWindow){(int64_t)ceil(least), (int64_t)floor(most)};
}

bool ev_check_window(EvFront *front, EvSpan span, double least, double most)
{
    if (least > most) {
        EvDiag *diag = ev_diag_error(front->diags, span, "this window ends before it starts");
        ev_diag_help(diag, "put the earlier time first; a number with no unit is in milliseconds");
    } else if (ceil(least) > floor(most)) {
        EvDiag *diag = ev_diag_error(front->diags, span, "this window holds no whole millisecond");
        ev_diag_help(diag, "a window stands for each whole millisecond between its ends");
    }
    return ceil(least) <= floor(most);
}

EvHost ev_atoms_host(EvAtoms *atoms)
{
    EvNearest nearest = {.word = ev_atoms_word(atoms, "a host")};
    EvHost host = EV_BROWSER;
    if (ev_host_find(nearest.word, &host) || atoms->failed)
        return host;
    ev_offer_hosts(&nearest);
    EvDiag *diag = ev_atoms_fail(atoms, atoms->last, "unknown host `%.*s`",
                                 EV_SPAN_ARG(atoms->front, atoms->last));
    ev_diag_suggest(diag, &nearest);
    EvBuffer names = {0};
    ev_append_every_host(&names);
    ev_diag_note(diag, "the hosts are %s", ev_buffer_text(&names));
    free(names.items);
    return host;
}

uint32_t ev_atoms_element(EvAtoms *atoms)
{
    if (ev_atoms_next_is(atoms, EV_TOKEN_STRING)) {
        EvAtoms ahead = *atoms;
        uint32_t quoted = ev_names_find(atoms->elements, ev_atoms_string(&ahead, "an id"));
        if (quoted != EV_NO_NAME) {
            *atoms = ahead;
            return quoted;
        }
    }
    EvNearest nearest = {.word = ev_atoms_word(atoms, "an element's name")};
    uint32_t element = ev_names_find(atoms->elements, nearest.word);
    if (element != EV_NO_NAME || atoms->failed)
        return atoms->failed ? 0 : element;
    for (size_t i = 0; i < atoms->elements->list.count; i++)
        ev_nearest_offer(&nearest, atoms->elements->list.items[i]);
    EvDiag *diag = ev_atoms_fail(atoms, atoms->last, "unknown element `%.*s`",
                                 EV_SPAN_ARG(atoms->front, atoms->last));
    if (!ev_diag_suggest(diag, &nearest))
        ev_diag_help(diag, "declare it with the line `element %.*s`",
                     EV_SPAN_ARG(atoms->front, atoms->last));
    return 0;
}

static bool next_is_word(const EvAtoms *atoms)
{
    return !atoms->failed && atoms->next < atoms->end &&
           (atoms->next->kind == EV_TOKEN_NAME || ev_token_is_reserved(atoms->next));
}

EvStr ev_atoms_event_type(EvAtoms *atoms)
{
    if (!next_is_word(atoms))
        return ev_atoms_string(atoms, "a type of event, such as `click`");
    EvSpan span = advance(atoms)->span;
    while ((next_is_word(atoms) || ev_atoms_next_is(atoms, EV_TOKEN_MINUS)) &&
           atoms->next->span.start == span.end)
        span.end = advance(atoms)->span.end;
    atoms->last = span;
    return ev_str_copy(&atoms->front->scenario->world.arena, ev_front_text(atoms->front, span));
}
