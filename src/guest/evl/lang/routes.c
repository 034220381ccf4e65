/* routes.c: reads `network PATTERN [WINDOW] [ANSWER or ANSWER ... then ANSWER ...]`. */
#include "guest/evl/lang/atoms.h"

enum {
    USUAL_STATUS = 200,
    LAST_STATUS = 599
};

static const char *const answer_words[] = {"status", "fails", NULL};
static const char *const joining_words[] = {"or", "then", "status", "fails", NULL};

static bool next_is_answer(const EvAtoms *atoms)
{
    return ev_atoms_next_is(atoms, EV_TOKEN_STRING) || ev_atoms_next_says(atoms, "status") ||
           ev_atoms_next_says(atoms, "fails");
}

static EvWindow read_window(EvAtoms *atoms)
{
    if (atoms->next == atoms->end || next_is_answer(atoms))
        return EV_ANYTIME;
    if (ev_atoms_next_is(atoms, EV_TOKEN_NAME) && !ev_atoms_next_says(atoms, "anytime"))
        ev_atoms_expected(atoms, "a time or an answer",
                          (const char *const[]){"anytime", "status", "fails", NULL});
    return ev_atoms_window(atoms);
}

/* fails | [status N] [BODY] */
static EvReply read_answer(EvAtoms *atoms)
{
    EvReply reply = {USUAL_STATUS, ev_str("")};
    if (!next_is_answer(atoms))
        ev_atoms_expected(atoms, "a body in quotes, `status` or `fails`", answer_words);
    if (ev_atoms_accept(atoms, "fails"))
        return (EvReply){0, ev_str("")};
    if (ev_atoms_accept(atoms, "status"))
        reply.status = (int)ev_atoms_count(atoms, "a status, such as 503", USUAL_STATUS,
                                           LAST_STATUS, "a status is a whole number");
    if (ev_atoms_next_is(atoms, EV_TOKEN_STRING))
        reply.body = ev_atoms_string(atoms, "a body in quotes");
    return reply;
}

static EvAlternatives read_alternatives(EvAtoms *atoms, EvWorld *world)
{
    EvAlternatives turn = {.first = EV_FIRST_DECLARED_REPLY + (uint32_t)world->replies.count};
    do {
        EV_PUSH(world->replies, read_answer(atoms));
        turn.count++;
    } while (ev_atoms_accept(atoms, "or"));
    return turn;
}

void ev_read_route(EvAtoms *atoms)
{
    EvWorld *world = &atoms->front->scenario->world;
    EvSpan word = atoms->last;
    EvRoute route = {.span = atoms->span};
    route.pattern = ev_atoms_string(atoms, "a URL in quotes");
    route.window = read_window(atoms);
    EV_VEC(EvAlternatives) turns = {0};
    if (atoms->next == atoms->end) {
        EV_PUSH(turns, (EvAlternatives){EV_PLAIN_REPLY, 1});
    } else {
        do
            EV_PUSH(turns, read_alternatives(atoms, world));
        while (ev_atoms_accept(atoms, "then"));
    }
    ev_atoms_finish(atoms, joining_words);
    if (world->script == NULL) {
        EvDiag *diag =
            ev_atoms_fail(atoms, word, "`network` answers a `script`, and there is none");
        ev_diag_help(diag, "in a scenario's own statements, write `fetch(50ms..200ms, \"body\")`");
    }
    route.turns = ev_arena_copy(&world->arena, turns.items, turns.count * sizeof *turns.items);
    route.turn_count = (uint32_t)turns.count;
    EV_PUSH(world->routes, route);
    free(turns.items);
}
