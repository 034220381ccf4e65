/* claims.c: reads `expect [on HOST, ...] [always | sometimes | never] [not] CLAIM`. */
#include <math.h>

#include "guest/evl/lang/atoms.h"

typedef EV_VEC(EvStr) Lines;

static const char *const opening_words[] = {"always",  "sometimes", "never",   "not",
                                            "output",  "painted",   "blocked", "starved",
                                            "crashed", "stuck",     "exit",    NULL};
static const char *const closing_words[] = {"once", "last", "before", "within", NULL};

static void read_line(EvAtoms *atoms, Lines *lines)
{
    EvStr line = ev_atoms_string(atoms, "a line in quotes");
    EV_PUSH(*lines, line);
}

static int64_t read_microseconds(EvAtoms *atoms)
{
    return llround(ev_atoms_time(atoms) * 1000);
}

/* What follows the first `before`. */
static void read_order(EvAtoms *atoms, Lines *lines)
{
    EvNames seen = {0};
    ev_names_add(&seen, lines->items[0]);
    do {
        read_line(atoms, lines);
        if (ev_names_add(&seen, EV_LAST(*lines)) + 1 < lines->count) {
            EvDiag *diag = ev_atoms_fail(atoms, atoms->last, "%.*s cannot come before itself",
                                         EV_SPAN_ARG(atoms->front, atoms->last));
            ev_diag_help(diag,
                         "`before` compares first appearances; use `output` for repeated lines");
        }
    } while (ev_atoms_accept(atoms, "before"));
    ev_names_free(&seen);
}

static uint32_t read_first_input(EvAtoms *atoms)
{
    EvNearest nearest = {.word = ev_atoms_event_type(atoms)};
    uint32_t type = ev_names_find(atoms->types, nearest.word);
    if (type != EV_NO_NAME || atoms->failed)
        return atoms->failed ? 0 : atoms->first_of_type[type];
    for (size_t i = 0; i < atoms->types->list.count; i++)
        ev_nearest_offer(&nearest, atoms->types->list.items[i]);
    EvDiag *diag = ev_atoms_fail(atoms, atoms->last, "no `at` line sends a `%.*s` event",
                                 EV_STR_ARG(ev_str_clip(nearest.word, 80)));
    if (!ev_diag_suggest(diag, &nearest))
        ev_diag_help(diag, "add one, such as `at 100ms %.*s button`",
                     EV_SPAN_ARG(atoms->front, atoms->last));
    return 0;
}

/* LINE [once | last | before LINE ... | within TIME [of TYPE]] */
static EvClaimKind read_about_line(EvAtoms *atoms, EvClaim *claim, Lines *lines)
{
    atoms->usage =
        "`\"a\" once`, `\"a\" last`, `\"a\" before \"b\"`, `\"a\" within 100ms [of click]` "
        "or `output \"a\", \"b\"`";
    read_line(atoms, lines);
    if (ev_atoms_accept(atoms, "once"))
        return EV_CLAIM_ONCE;
    if (ev_atoms_accept(atoms, "last"))
        return EV_CLAIM_LAST;
    if (ev_atoms_accept(atoms, "before")) {
        read_order(atoms, lines);
        return EV_CLAIM_BEFORE;
    }
    if (!ev_atoms_accept(atoms, "within"))
        return EV_CLAIM_PRINTED;
    claim->time_us = read_microseconds(atoms);
    if (!ev_atoms_accept(atoms, "of"))
        return EV_CLAIM_WITHIN;
    claim->input = read_first_input(atoms);
    return EV_CLAIM_WITHIN_OF;
}

static EvClaimKind read_body(EvAtoms *atoms, EvClaim *claim, Lines *lines)
{
    if (ev_atoms_next_is(atoms, EV_TOKEN_STRING))
        return read_about_line(atoms, claim, lines);
    if (ev_atoms_accept(atoms, "output")) {
        atoms->usage = "`expect output \"a\", \"b\"`";
        for (bool more = atoms->next < atoms->end; more; more = ev_atoms_accept(atoms, ","))
            read_line(atoms, lines);
        return EV_CLAIM_OUTPUT;
    }
    if (ev_atoms_accept(atoms, "painted")) {
        atoms->usage = "`expect painted status \"text\"`, with `last` after it for the last frame";
        claim->element = ev_atoms_element(atoms);
        read_line(atoms, lines);
        return ev_atoms_accept(atoms, "last") ? EV_CLAIM_PAINTED_LAST : EV_CLAIM_PAINTED;
    }
    if (ev_atoms_accept(atoms, "blocked")) {
        atoms->usage = "`expect never blocked 50ms`";
        claim->time_us = read_microseconds(atoms);
        return EV_CLAIM_BLOCKED;
    }
    if (ev_atoms_accept(atoms, "starved"))
        return EV_CLAIM_STARVED;
    if (ev_atoms_accept(atoms, "crashed"))
        return EV_CLAIM_CRASHED;
    if (ev_atoms_accept(atoms, "exit")) {
        atoms->usage = "`expect sometimes exit 1`";
        if (claim->hosts == EV_ON_ALL)
            EV_PUSH(atoms->front->needs, (EvHostNeed){atoms->last, "exit", EV_ON_NODE});
        else if ((claim->hosts & EV_ON_BROWSER) != 0)
            ev_atoms_fail(atoms, atoms->last, "`exit` needs Node: a page has no exit code");
        claim->exit_code = (int)ev_atoms_count(atoms, "an exit code", 0, UINT8_MAX,
                                               "an exit code is a whole number");
        return EV_CLAIM_EXIT;
    }
    if (!ev_atoms_accept(atoms, "stuck"))
        ev_atoms_expected(atoms,
                          "a line in quotes, `output`, `painted`, `blocked`, `starved`, `crashed`, "
                          "`stuck` or `exit`",
                          opening_words);
    return EV_CLAIM_STUCK;
}

static unsigned read_hosts(EvAtoms *atoms)
{
    unsigned hosts = 0;
    do
        hosts |= 1U << ev_atoms_host(atoms);
    while (ev_atoms_accept(atoms, ","));
    return hosts;
}

void ev_read_claim(EvAtoms *atoms)
{
    EvScenario *scenario = atoms->front->scenario;
    EvClaim claim = {.span = atoms->span, .hosts = EV_ON_ALL, .quantifier = EV_ALWAYS};
    if (ev_atoms_accept(atoms, "on"))
        claim.hosts = read_hosts(atoms);
    if (ev_atoms_accept(atoms, "sometimes"))
        claim.quantifier = EV_SOMETIMES;
    else if (ev_atoms_accept(atoms, "never"))
        claim.quantifier = EV_NOT_EVER;
    else
        ev_atoms_accept(atoms, "always");
    claim.negated = ev_atoms_accept(atoms, "not");

    Lines lines = {0};
    claim.kind = read_body(atoms, &claim, &lines);
    bool is_painted = claim.kind == EV_CLAIM_PAINTED || claim.kind == EV_CLAIM_PAINTED_LAST;
    if (is_painted && (claim.hosts & EV_ON_BROWSER) == 0)
        ev_atoms_fail(atoms, claim.span, "`painted` needs the browser host: Node paints nothing");
    if (ev_atoms_finish(atoms, closing_words)) {
        if (lines.count > 0)
            claim.lines =
                ev_arena_copy(&scenario->world.arena, lines.items, lines.count * sizeof(EvStr));
        claim.line_count = lines.count;
        EV_PUSH(scenario->world.claims, claim);
    }
    free(lines.items);
}
