/* calls.c: finds the builtins, methods and properties that a scenario names. The language has no
 * objects, so a method is known by its name alone. */
#include <math.h>
#include <stdio.h>

#include "guest/evl/lang/pasted.h"
#include "guest/evl/lang/resolver.h"
#include "sim/site.h"

/* Holds any dotted name of a builtin. A longer one is cut, and so matches none. */
typedef struct {
    char text[100];
} Dotted;

static EvStr join(Dotted *dotted, EvStr owner, EvStr member)
{
    snprintf(dotted->text, sizeof dotted->text, "%.*s.%.*s", EV_STR_ARG(ev_str_clip(owner, 45)),
             EV_STR_ARG(ev_str_clip(member, 45)));
    return ev_str(dotted->text);
}

static bool find_builtin(const EvResolver *resolver, EvStr name, EvBuiltinId *id)
{
    uint32_t number = ev_names_find(&resolver->builtins, name);
    if (number != EV_NO_NAME)
        *id = (EvBuiltinId)number;
    return number != EV_NO_NAME;
}

static bool find_property(EvStr name, EvPropertyId *id)
{
    for (int i = 0; i < EV_PROPERTY_COUNT; i++) {
        if (ev_str_is(name, ev_properties[i].name)) {
            *id = (EvPropertyId)i;
            return true;
        }
    }
    return false;
}

void ev_need_hosts(EvResolver *resolver, EvSpan span, const char *name, unsigned hosts)
{
    if (hosts != EV_ON_ALL)
        EV_PUSH(resolver->front->needs, (EvHostNeed){span, name, hosts});
}

static void use_builtin(EvResolver *resolver, EvSpan span, EvBuiltinId id)
{
    EvScenario *scenario = resolver->front->scenario;
    scenario->uses[id] = true;
    scenario->reads_time |= id == EV_BUILTIN_now;
    if (resolver->context.in_worker && (id == EV_BUILTIN_worker || id == EV_BUILTIN_request_frame ||
                                        id == EV_BUILTIN_request_idle || id == EV_BUILTIN_observer))
        ev_resolver_error(resolver, span, "`%s` is not available inside a Worker",
                          ev_builtins[id].name);
    else
        ev_need_hosts(resolver, span, ev_builtins[id].name, ev_builtins[id].hosts);
}

static bool is_free_name(const EvResolver *resolver, const EvNode *node)
{
    return node->kind == EV_NODE_NAME && ev_scope_find(resolver, node) == NULL;
}

/* Whether `node` is such as `setTimeout` or `Promise.all`, with no variable in the way. */
static bool names_builtin(const EvResolver *resolver, const EvNode *node, EvBuiltinId *id)
{
    if (is_free_name(resolver, node))
        return find_builtin(resolver, node->name.text, id);
    Dotted dotted;
    return node->kind == EV_NODE_PROPERTY && is_free_name(resolver, node->property.object) &&
           find_builtin(
               resolver,
               join(&dotted, node->property.object->name.text, node->property.name->name.text), id);
}

static bool resolve_builtin_value(EvResolver *resolver, EvNode *node)
{
    EvBuiltinId id;
    if (!names_builtin(resolver, node, &id))
        return false;
    use_builtin(resolver, node->span, id);
    resolver->front->scenario->reads_time |= id == EV_BUILTIN_request_frame;
    if (id == EV_BUILTIN_worker)
        ev_diag_help(
            ev_resolver_error(resolver, node->span, "`Worker` needs a block straight after it"),
            "write `%s`", ev_builtins[id].usage);
    node->kind = EV_NODE_BUILTIN;
    node->builtin = id;
    return true;
}

void ev_resolve_name(EvResolver *resolver, EvNode *node, const char *role)
{
    if (ev_scope_use(resolver, node) || resolve_builtin_value(resolver, node))
        return;
    if (ev_str_is(node->name.text, "anytime")) {
        node->kind = EV_NODE_ANYTIME;
    } else if (ev_str_is(node->name.text, "Infinity") || ev_str_is(node->name.text, "NaN")) {
        node->kind = EV_NODE_NUMBER;
        node->number = ev_str_is(node->name.text, "NaN") ? NAN : INFINITY;
    } else {
        ev_report_unknown_name(resolver, node, role);
    }
}

/* Reports such as `Promise.resolv` and `console.log`. Returns whether `node` was one of those. */
static bool report_unknown_static(EvResolver *resolver, const EvNode *node)
{
    if (!is_free_name(resolver, node->property.object))
        return false;
    EvFront *front = resolver->front;
    EvStr owner = node->property.object->name.text;
    Dotted dotted;
    EvStr name = join(&dotted, owner, node->property.name->name.text);
    if (resolver->innermost[node->property.object->name.number] == 0 &&
        (ev_report_pasted_name(front, node->span, name) ||
         ev_report_pasted_name(front, node->span, owner)))
        return true;

    EvNearest nearest = {.word = name};
    EvBuffer members = {0};
    for (size_t i = 0; i < EV_BUILTIN_COUNT; i++) {
        const char *known = ev_builtins[i].name;
        if (strncmp(known, owner.bytes, owner.size) == 0 && known[owner.size] == '.') {
            ev_nearest_offer(&nearest, ev_str(known));
            ev_appendf(&members, "%s%s", members.count > 0 ? ", " : "", known);
        }
    }
    bool is_owner = members.count > 0;
    if (is_owner) {
        EvDiag *diag =
            ev_resolver_error(resolver, node->span, "unknown function `%s`", dotted.text);
        if (nearest.distance > 2 || !ev_diag_suggest(diag, &nearest))
            ev_diag_help(diag, "the language has %s", ev_buffer_text(&members));
    }
    free(members.items);
    return is_owner;
}

static void report_unknown_member(EvResolver *resolver, const EvNode *name, const char *role)
{
    Dotted dotted;
    EvStr method = join(&dotted, ev_str(""), name->name.text);
    EvBuiltinId id;
    if (find_builtin(resolver, method, &id)) {
        EvDiag *diag = ev_resolver_error(resolver, name->span,
                                         "`%s` is a method, and must be called", dotted.text);
        ev_diag_help(diag, "write `%s`", ev_builtins[id].usage);
        return;
    }
    if (ev_report_pasted_name(resolver->front, name->span, method))
        return;
    EvNearest nearest = {.word = name->name.text};
    for (size_t i = 0; i < EV_BUILTIN_COUNT; i++) {
        if (ev_builtins[i].name[0] == '.')
            ev_nearest_offer(&nearest, ev_str(ev_builtins[i].name + 1));
    }
    for (size_t i = 0; i < EV_PROPERTY_COUNT; i++)
        ev_nearest_offer(&nearest, ev_str(ev_properties[i].name));
    EvDiag *diag = ev_resolver_error(resolver, name->span, "unknown %s `%.*s`", role,
                                     EV_SPAN_ARG(resolver->front, name->span));
    if (!ev_diag_suggest(diag, &nearest))
        ev_diag_help(diag, "`man 5 evl` lists the methods and properties");
}

static void resolve_object(EvResolver *resolver, EvNode *object, bool wants_element)
{
    if (object->kind == EV_NODE_NAME)
        ev_resolve_name(resolver, object, wants_element ? "element" : "variable");
    else
        ev_resolve_expression(resolver, object);
}

static void resolve_member(EvResolver *resolver, EvNode *node, const char *role)
{
    const EvNode *name = node->property.name;
    if (report_unknown_static(resolver, node))
        return;
    bool is_known = find_property(name->name.text, &node->property.id);
    resolve_object(resolver, node->property.object, node->property.id == EV_PROPERTY_text_content);
    const EvProperty *property = &ev_properties[node->property.id];
    if (is_known)
        ev_need_hosts(resolver, name->span, property->name, property->hosts);
    else
        report_unknown_member(resolver, name, role);
}

void ev_resolve_property(EvResolver *resolver, EvNode *node)
{
    if (!resolve_builtin_value(resolver, node))
        resolve_member(resolver, node, "property");
}

static void name_callback(EvResolver *resolver, const EvNode *call, EvNode *callback)
{
    EvBuiltinId id = call->call.builtin;
    const char *name = ev_builtins[id].name, *dot = strrchr(name, '.');
    const EvNode *first = call->call.arguments;
    if ((id == EV_BUILTIN_on || id == EV_BUILTIN_add_listener) && first->kind == EV_NODE_STRING)
        ev_name_function(resolver, callback, first->string, " listener");
    else
        ev_name_function(resolver, callback, ev_str(dot != NULL ? dot + 1 : name),
                         id == EV_BUILTIN_promise  ? " executor"
                         : id == EV_BUILTIN_worker ? " script"
                                                   : EV_CALLBACK_SUFFIX);
}

static void resolve_builtin_call(EvResolver *resolver, EvNode *node, EvSpan name, EvBuiltinId id)
{
    node->kind = EV_NODE_BUILTIN_CALL;
    node->call.builtin = id;
    use_builtin(resolver, name, id);
    bool fits = ev_arrange_arguments(resolver, node);

    for (EvNode *argument = node->call.arguments; argument != NULL; argument = argument->next) {
        EvContext outer = resolver->context;
        if (id == EV_BUILTIN_worker && argument->kind == EV_NODE_FUNCTION) {
            resolver->context.in_worker = true;
            resolver->context.first_visible = resolver->bindings.count;
        }
        name_callback(resolver, node, argument);
        resolve_object(resolver, argument, id == EV_BUILTIN_observer && argument->next != NULL);
        resolver->context = outer;
    }
    if (!fits)
        return;
    ev_check_arguments(resolver, node);
    const EvNode *first = node->call.arguments;
    if (id == EV_BUILTIN_request_frame && first != NULL &&
        (first->kind != EV_NODE_FUNCTION || first->function.parameters != NULL))
        resolver->front->scenario->reads_time = true;
}

static void resolve_callee(EvResolver *resolver, EvNode *callee)
{
    if (callee->kind == EV_NODE_NAME)
        ev_resolve_name(resolver, callee, "function");
    else if (callee->kind == EV_NODE_PROPERTY)
        resolve_member(resolver, callee, "method");
    else
        ev_resolve_expression(resolver, callee);

    const char *kind = ev_plain_kind(callee);
    if (kind != NULL && strcmp(kind, "a function") != 0)
        ev_resolver_error(resolver, callee->span, "this is %s, and cannot be called", kind);
}

void ev_resolve_call(EvResolver *resolver, EvNode *node)
{
    EvNode *callee = node->call.callee;
    ev_check_count(resolver, node->call.arguments, "arguments");
    EvBuiltinId id;
    Dotted dotted;
    if (names_builtin(resolver, callee, &id)) {
        node->call.callee = NULL;
        resolve_builtin_call(resolver, node, callee->span, id);
    } else if (callee->kind == EV_NODE_PROPERTY &&
               find_builtin(resolver, join(&dotted, ev_str(""), callee->property.name->name.text),
                            &id)) {
        node->call.callee = callee->property.object;
        if (!report_unknown_static(resolver, callee))
            resolve_object(resolver, node->call.callee,
                           strncmp(ev_builtins[id].usage, "element.", 8) == 0);
        resolve_builtin_call(resolver, node, callee->property.name->span, id);
    } else {
        resolve_callee(resolver, callee);
        for (EvNode *argument = node->call.arguments; argument != NULL; argument = argument->next) {
            if (callee->kind == EV_NODE_NAME)
                ev_name_function(resolver, argument, callee->name.text, EV_CALLBACK_SUFFIX);
            ev_resolve_expression(resolver, argument);
        }
    }
}
