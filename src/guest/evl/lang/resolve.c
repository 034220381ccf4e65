/* resolve.c: walks the tree, opening scopes and checking that each statement may stand where it
 * does. */
#include "guest/evl/lang/resolver.h"

enum {
    LONGEST_NAME = 80
};

static void resolve_block(EvResolver *resolver, EvNode *block, EvNode *names);

void ev_check_count(EvResolver *resolver, const EvNode *first, const char *what)
{
    for (int count = 0; first != NULL; first = first->next) {
        if (++count > EV_MAX_ARGUMENTS) {
            ev_resolver_error(resolver, first->span, "too many %s: the limit is %d", what,
                              EV_MAX_ARGUMENTS);
            return;
        }
    }
}

void ev_name_function(EvResolver *resolver, EvNode *node, EvStr subject, const char *role)
{
    if (node->kind != EV_NODE_FUNCTION)
        return;
    EvBuffer name = {0};
    ev_append_visible(&name, ev_str_clip(subject, LONGEST_NAME));
    ev_append(&name, ev_str(role));
    node->function.name =
        ev_str_copy(&resolver->front->scenario->world.arena, ev_buffer_str(&name)).bytes;
    free(name.items);
}

static void resolve_function(EvResolver *resolver, EvNode *node, const char *plain_name)
{
    if (node->function.name == NULL)
        node->function.name = plain_name;
    ev_check_count(resolver, node->function.parameters, "parameters");
    EvContext outer = resolver->context;
    resolver->context.function = node;
    resolver->context.loops = 0;
    resolve_block(resolver, node->function.body, node->function.parameters);
    resolver->context = outer;
    if (node != resolver->front->scenario->tree)
        ev_check_last_value(resolver, node);
}

static void resolve_await(EvResolver *resolver, EvNode *node)
{
    const EvNode *function = resolver->context.function;
    if (!function->function.is_async) {
        EvSpan word = {node->span.start, node->span.start + (uint32_t)strlen("await")};
        EvDiag *diag =
            ev_resolver_error(resolver, word, "`await` outside an async function or block");
        if (function == resolver->front->scenario->tree)
            ev_diag_help(
                diag,
                "put it in `async { ... }`, or add the line `module` to allow it at the top level");
        else
            ev_diag_help(diag, "write `async` before the block or function that starts on line %u",
                         ev_front_line(resolver->front, function->span));
    }
    resolver->front->scenario->world.module_awaits |= function == resolver->front->scenario->tree;
    ev_resolve_expression(resolver, node->operand);
}

static void resolve_each(EvResolver *resolver, EvNode *first)
{
    for (EvNode *node = first; node != NULL; node = node->next)
        ev_resolve_expression(resolver, node);
}

void ev_resolve_expression(EvResolver *resolver, EvNode *node)
{
    if (node == NULL || ev_front_stopped(resolver->front))
        return;
    switch (node->kind) {
    case EV_NODE_TEMPLATE:
    case EV_NODE_LIST:
        resolve_each(resolver, node->items);
        break;
    case EV_NODE_NAME:
        ev_resolve_name(resolver, node, "variable");
        break;
    case EV_NODE_FUNCTION:
        resolve_function(resolver, node, "block");
        break;
    case EV_NODE_ASYNC:
        if (node->operand->function.parameters != NULL) {
            EvDiag *diag =
                ev_resolver_error(resolver, node->operand->function.parameters->span,
                                  "this `async { }` runs at once, so nothing gives it arguments");
            ev_diag_help(
                diag,
                "for an async callback, put it after the call: `promise.then async { value => }`; "
                "or declare an `async function`");
        }
        resolve_function(resolver, node->operand, "async block");
        break;
    case EV_NODE_UNARY:
    case EV_NODE_BINARY:
    case EV_NODE_INDEX:
        ev_resolve_expression(resolver, node->operation.left);
        ev_resolve_expression(resolver, node->operation.right);
        break;
    case EV_NODE_AWAIT:
        resolve_await(resolver, node);
        break;
    case EV_NODE_PROPERTY:
        ev_resolve_property(resolver, node);
        break;
    case EV_NODE_CALL:
        ev_resolve_call(resolver, node);
        ev_check_chained_value(resolver, node);
        break;
    default:
        break;
    }
}

static void resolve_let(EvResolver *resolver, EvNode *node)
{
    EvNode *name = node->declaration.name, *value = node->declaration.value;
    if (value != NULL) {
        ev_name_function(resolver, value, name->name.text, "");
        ev_resolve_expression(resolver, value);
    } else if (node->declaration.is_const) {
        ev_resolver_error(resolver, name->span, "a `const` needs a value");
    }
    ev_scope_make_ready(resolver, name);
}

static void resolve_assigned_name(EvResolver *resolver, EvNode *name)
{
    EvFront *front = resolver->front;
    if (!ev_scope_use(resolver, name)) {
        ev_report_unknown_name(resolver, name, "variable");
        return;
    }
    const EvVariable *variable = name->name.variable;
    if (variable->kind == EV_VARIABLE_CONST) {
        EvDiag *diag =
            ev_resolver_error(resolver, name->span, "cannot assign to `%.*s`, which is a `const`",
                              EV_SPAN_ARG(front, name->span));
        ev_diag_help(diag, "declare it with `let` on line %u",
                     ev_front_line(front, variable->span));
    } else if (variable->kind == EV_VARIABLE_ELEMENT) {
        EvDiag *diag =
            ev_resolver_error(resolver, name->span, "cannot assign to `%.*s`, which is an element",
                              EV_SPAN_ARG(front, name->span));
        ev_diag_help(diag, "set its text with `%.*s.textContent = ...`",
                     EV_SPAN_ARG(front, name->span));
    }
}

static void resolve_assignment(EvResolver *resolver, EvNode *node)
{
    EvFront *front = resolver->front;
    EvNode *target = node->operation.left;
    size_t errors = front->diags->errors;
    if (target->kind == EV_NODE_NAME) {
        ev_name_function(resolver, node->operation.right, target->name.text, "");
        resolve_assigned_name(resolver, target);
    } else {
        ev_resolve_expression(resolver, target);
        if (target->kind == EV_NODE_PROPERTY && target->property.id == EV_PROPERTY_text_content) {
            EV_PUSH(front->text_writes, node);
        } else if (target->kind != EV_NODE_INDEX && front->diags->errors == errors) {
            EvDiag *diag = ev_resolver_error(resolver, target->span, "cannot assign to this");
            ev_diag_help(
                diag,
                "only a variable, `list[index]` and `element.textContent` can be assigned to");
        }
    }
    ev_resolve_expression(resolver, node->operation.right);
}

static void resolve_loop(EvResolver *resolver, EvNode *node)
{
    EvNode *subject = node->loop.subject;
    ev_resolve_expression(resolver, subject);
    if (node->kind == EV_NODE_FOR && subject->kind == EV_NODE_NUMBER) {
        EvDiag *diag = ev_resolver_error(resolver, subject->span,
                                         "`for` needs a list or a range, not a number");
        ev_diag_help(diag, "write a range such as `1..5`, or use `repeat (5) { ... }`");
    }
    size_t outer = ev_scope_open(resolver);
    if (node->loop.name != NULL) {
        ev_scope_declare(resolver, node->loop.name,
                         node->loop.is_const ? EV_VARIABLE_CONST : EV_VARIABLE_LET);
        ev_scope_make_ready(resolver, node->loop.name);
    }
    resolver->context.loops++;
    resolve_block(resolver, node->loop.body, NULL);
    resolver->context.loops--;
    ev_scope_close(resolver, outer);
}

static void resolve_jump(EvResolver *resolver, const EvNode *node)
{
    if (resolver->context.loops > 0)
        return;
    EvDiag *diag = ev_resolver_error(resolver, node->span, "`%.*s` outside a loop",
                                     EV_SPAN_ARG(resolver->front, node->span));
    if (resolver->context.function != resolver->front->scenario->tree)
        ev_diag_help(diag, "it cannot leave a callback or a function; `return` does that");
}

static void resolve_statement(EvResolver *resolver, EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_BLOCK:
        resolve_block(resolver, node, NULL);
        break;
    case EV_NODE_LET:
        resolve_let(resolver, node);
        break;
    case EV_NODE_DECLARE:
        ev_name_function(resolver, node->declaration.value, node->declaration.name->name.text, "");
        ev_resolve_expression(resolver, node->declaration.value);
        break;
    case EV_NODE_ASSIGN:
        resolve_assignment(resolver, node);
        break;
    case EV_NODE_LOG:
        ev_check_count(resolver, node->items, "values");
        resolve_each(resolver, node->items);
        EV_PUSH(resolver->front->logs, node);
        break;
    case EV_NODE_WORK:
        ev_resolve_expression(resolver, node->operand);
        ev_check_work(resolver, node->operand);
        break;
    case EV_NODE_IF:
        ev_resolve_expression(resolver, node->branch.condition);
        resolve_block(resolver, node->branch.then, NULL);
        if (node->branch.otherwise != NULL)
            resolve_statement(resolver, node->branch.otherwise);
        break;
    case EV_NODE_WHILE:
    case EV_NODE_FOR:
    case EV_NODE_REPEAT:
        resolve_loop(resolver, node);
        break;
    case EV_NODE_BREAK:
    case EV_NODE_CONTINUE:
        resolve_jump(resolver, node);
        break;
    case EV_NODE_RETURN:
        if (resolver->context.function == resolver->front->scenario->tree)
            ev_resolver_error(resolver, node->span, "`return` outside a function or callback");
        ev_resolve_expression(resolver, node->operand);
        break;
    case EV_NODE_THROW:
        ev_resolve_expression(resolver, node->operand);
        break;
    case EV_NODE_TRY:
        resolve_block(resolver, node->attempt.body, NULL);
        resolve_block(resolver, node->attempt.handler, node->attempt.name);
        resolve_block(resolver, node->attempt.finalizer, NULL);
        break;
    case EV_NODE_FUNCTION:
        ev_diag_help(ev_resolver_error(resolver, ((EvSpan){node->span.start, node->span.start + 1}),
                                       "this block would never run"),
                     "a block is a function value; as a callback, its `{` goes on the same line as "
                     "the call");
        break;
    default:
        ev_resolve_expression(resolver, node);
        break;
    }
}

static void make_global(EvResolver *resolver, EvVariable *variable)
{
    variable->is_global = true;
    variable->index = resolver->front->scenario->program.global_count++;
}

static void declare_elements(EvResolver *resolver)
{
    EvFront *front = resolver->front;
    for (size_t i = 0; i < front->scenario->world.elements.count; i++) {
        const EvElementDecl *element = &front->scenario->world.elements.items[i];
        if (ev_front_text(front, element->span).size != element->name.size) {
            if (front->scenario->world.script == NULL)
                ev_resolver_error(resolver, element->span,
                                  "an element's name can be in quotes only beside a `script` line, "
                                  "since it names a variable here");
            continue;
        }
        EvNode name = {.span = element->span,
                       .name = {element->name, ev_names_find(&front->names, element->name), NULL}};
        make_global(resolver, ev_scope_declare(resolver, &name, EV_VARIABLE_ELEMENT));
    }
}

/* A block's variables exist from its start, so that its functions can capture them. */
static void declare_variables(EvResolver *resolver, EvNode *block)
{
    bool is_outermost = block == resolver->front->scenario->tree->function.body;
    if (is_outermost)
        declare_elements(resolver);
    EvVariable **end = &block->block.variables;
    for (EvNode *node = block->block.statements; node != NULL; node = node->next) {
        if (node->kind != EV_NODE_LET && node->kind != EV_NODE_DECLARE)
            continue;
        int kind = node->kind == EV_NODE_DECLARE ? EV_VARIABLE_FUNCTION
                   : node->declaration.is_const  ? EV_VARIABLE_CONST
                                                 : EV_VARIABLE_LET;
        *end = ev_scope_declare(resolver, node->declaration.name, kind);
        if (is_outermost)
            make_global(resolver, *end);
        end = &(*end)->next;
    }
}

/* `names` are parameters, which share the block's scope. */
static void resolve_block(EvResolver *resolver, EvNode *block, EvNode *names)
{
    if (block == NULL)
        return;
    size_t outer = ev_scope_open(resolver);
    for (EvNode *name = names; name != NULL; name = name->next)
        ev_scope_declare(resolver, name, EV_VARIABLE_PARAMETER);
    declare_variables(resolver, block);
    for (EvNode *node = block->block.statements; node != NULL && !ev_front_stopped(resolver->front);
         node = node->next)
        resolve_statement(resolver, node);
    ev_scope_close(resolver, outer);
}

void ev_resolve(EvFront *front)
{
    EvResolver resolver = {.front = front};
    resolver.innermost = ev_alloc((front->names.list.count + 1) * sizeof *resolver.innermost);
    for (size_t i = 0; i < EV_BUILTIN_COUNT; i++)
        ev_names_add(&resolver.builtins, ev_str(ev_builtins[i].name));

    front->scenario->tree->function.is_async = front->scenario->world.module;
    resolve_function(&resolver, front->scenario->tree, NULL);

    ev_names_free(&resolver.builtins);
    free(resolver.bindings.items);
    free(resolver.innermost);
}
