/* scopes.c: which variable each name means. A look-up takes constant time: each name leads to its
 * innermost binding, which remembers the one that it hides. */
#include "guest/evl/lang/pasted.h"
#include "guest/evl/lang/resolver.h"

size_t ev_scope_open(EvResolver *resolver)
{
    size_t outer = resolver->scope_start;
    resolver->scope_start = resolver->bindings.count;
    return outer;
}

void ev_scope_close(EvResolver *resolver, size_t outer)
{
    while (resolver->bindings.count > resolver->scope_start) {
        const EvBinding *binding = &resolver->bindings.items[--resolver->bindings.count];
        resolver->innermost[binding->name] = binding->shadowed;
    }
    resolver->scope_start = outer;
}

EvVariable *ev_scope_declare(EvResolver *resolver, EvNode *name, int kind)
{
    EvFront *front = resolver->front;
    uint32_t shadowed = resolver->innermost[name->name.number];
    bool is_repeat = shadowed > resolver->scope_start;
    if (is_repeat) {
        const EvVariable *other = resolver->bindings.items[shadowed - 1].variable;
        EvDiag *diag = ev_resolver_error(resolver, name->span, "`%.*s` is already declared",
                                         EV_SPAN_ARG(front, name->span));
        ev_diag_note(diag, "the other %s is on line %u",
                     other->kind == EV_VARIABLE_ELEMENT ? "one, an element," : "one",
                     ev_front_line(front, other->span));
    }
    EvVariable *variable = ev_arena_alloc(&front->scenario->world.arena, sizeof *variable);
    *variable = (EvVariable){.name = name->name.text,
                             .span = name->span,
                             .kind = kind,
                             .function = resolver->context.function};
    name->name.variable = variable;
    bool is_ready = is_repeat || (kind != EV_VARIABLE_LET && kind != EV_VARIABLE_CONST);
    EV_PUSH(resolver->bindings, (EvBinding){variable, name->name.number, shadowed, is_ready});
    resolver->innermost[name->name.number] = (uint32_t)resolver->bindings.count;
    return variable;
}

static EvBinding *find_binding(const EvResolver *resolver, const EvNode *name)
{
    uint32_t place = resolver->innermost[name->name.number];
    return place > resolver->context.first_visible ? &resolver->bindings.items[place - 1] : NULL;
}

void ev_scope_make_ready(EvResolver *resolver, const EvNode *name)
{
    resolver->bindings.items[resolver->innermost[name->name.number] - 1].is_ready = true;
}

EvVariable *ev_scope_find(const EvResolver *resolver, const EvNode *name)
{
    const EvBinding *binding = find_binding(resolver, name);
    return binding != NULL ? binding->variable : NULL;
}

bool ev_scope_use(EvResolver *resolver, EvNode *name)
{
    const EvBinding *binding = find_binding(resolver, name);
    if (binding == NULL)
        return false;
    EvVariable *variable = binding->variable;
    name->name.variable = variable;
    if (variable->function != resolver->context.function) {
        variable->is_captured = !variable->is_global;
    } else if (!binding->is_ready) {
        EvDiag *diag =
            ev_resolver_error(resolver, name->span, "`%.*s` is used before it is declared",
                              EV_SPAN_ARG(resolver->front, name->span));
        ev_diag_note(diag, "it is declared on line %u",
                     ev_front_line(resolver->front, variable->span));
    }
    return true;
}

static void offer_names(const EvResolver *resolver, EvNearest *nearest)
{
    static const char *const words[] = {"anytime",  "true",   "false",  "null",    "log",
                                        "work",     "while",  "repeat", "async",   "break",
                                        "continue", "return", "module", "process", "scheduler"};
    for (size_t i = resolver->bindings.count; i > resolver->context.first_visible; i--)
        ev_nearest_offer(nearest, resolver->bindings.items[i - 1].variable->name);
    for (size_t i = 0; i < EV_BUILTIN_COUNT; i++) {
        if (strchr(ev_builtins[i].name, '.') == NULL)
            ev_nearest_offer(nearest, ev_str(ev_builtins[i].name));
    }
    for (size_t i = 0; i < EV_COUNT(words); i++)
        ev_nearest_offer(nearest, ev_str(words[i]));
}

void ev_report_unknown_name(EvResolver *resolver, const EvNode *name, const char *role)
{
    EvFront *front = resolver->front;
    EvStr text = name->name.text;
    if (resolver->innermost[name->name.number] != 0) {
        EvDiag *diag = ev_resolver_error(resolver, name->span,
                                         "a Worker cannot see `%.*s`, which is outside its block",
                                         EV_SPAN_ARG(front, name->span));
        ev_diag_help(diag,
                     "declare it inside the block, or send the value with `worker.post(value)`");
        return;
    }
    if (ev_front_stopped(front) || ev_report_pasted_name(front, name->span, text) ||
        ev_names_find(&front->excused, text) != EV_NO_NAME)
        return;

    EvDiag *diag = ev_resolver_error(resolver, name->span, "unknown %s `%.*s`", role,
                                     EV_SPAN_ARG(front, name->span));
    EvNearest nearest = {.word = text};
    offer_names(resolver, &nearest);
    if (ev_directive_usage(text) != NULL)
        ev_diag_help(diag, "for the directive, write %s", ev_directive_usage(text));
    else if (ev_str_is(text, "print"))
        ev_diag_help(diag, "did you mean `log`?");
    else if (!ev_str_equal(nearest.best, text) && ev_diag_suggest(diag, &nearest))
        return;
    else if (strcmp(role, "variable") == 0)
        ev_diag_help(diag, "declare it first: `let %.*s = ...`", EV_SPAN_ARG(front, name->span));
    else if (strcmp(role, "element") == 0)
        ev_diag_help(diag, "declare it with the line `element %.*s`",
                     EV_SPAN_ARG(front, name->span));
}
