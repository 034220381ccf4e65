/* ast.c: builds the tree. Its depth is limited here, before anything recurses over it. */
#include "guest/evl/lang/syntax.h"
#include "guest/evl/lang/tokens.h"

EvNodes ev_nodes_join(EvNodes front, EvNodes back)
{
    if (front.first == NULL)
        return back;
    if (back.first == NULL)
        return front;
    front.last->next = back.first;
    return (EvNodes){front.first, back.last};
}

EvNodes ev_nodes_add(EvNodes nodes, EvNode *node)
{
    return ev_nodes_join(nodes, (EvNodes){node, node});
}

EvNodes ev_nodes_declare(EvNodes declarations, bool is_const)
{
    for (EvNode *node = declarations.first; node != NULL; node = node->next)
        node->declaration.is_const = is_const;
    return declarations;
}

/* The greatest depth in up to three sequences. */
static uint32_t deepest(const EvNode *a, const EvNode *b, const EvNode *c)
{
    const EvNode *sequences[] = {a, b, c};
    uint32_t depth = 0;
    for (size_t i = 0; i < EV_COUNT(sequences); i++) {
        for (const EvNode *node = sequences[i]; node != NULL; node = node->next)
            depth = node->depth > depth ? node->depth : depth;
    }
    return depth;
}

static uint32_t depth_below(const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_TEMPLATE:
    case EV_NODE_LIST:
    case EV_NODE_LOG:
        return deepest(node->items, NULL, NULL);
    case EV_NODE_ASYNC:
    case EV_NODE_AWAIT:
    case EV_NODE_WORK:
    case EV_NODE_RETURN:
    case EV_NODE_THROW:
        return deepest(node->operand, NULL, NULL);
    case EV_NODE_UNARY:
    case EV_NODE_BINARY:
    case EV_NODE_INDEX:
    case EV_NODE_ASSIGN:
        return deepest(node->operation.left, node->operation.right, NULL);
    case EV_NODE_FUNCTION:
        return node->function.body->depth;
    case EV_NODE_PROPERTY:
        return node->property.object->depth;
    case EV_NODE_CALL:
        return deepest(node->call.callee, node->call.arguments, NULL);
    case EV_NODE_BLOCK:
        return deepest(node->block.statements, NULL, NULL);
    case EV_NODE_LET:
    case EV_NODE_DECLARE:
        return deepest(node->declaration.value, NULL, NULL);
    case EV_NODE_IF:
        return deepest(node->branch.condition, node->branch.then, node->branch.otherwise);
    case EV_NODE_WHILE:
    case EV_NODE_FOR:
    case EV_NODE_REPEAT:
        return deepest(node->loop.subject, node->loop.body, NULL);
    case EV_NODE_TRY:
        return deepest(node->attempt.body, node->attempt.handler, node->attempt.finalizer);
    default:
        return 0;
    }
}

void ev_report_too_deep(EvFront *front, EvSpan span)
{
    if (front->gave_up)
        return;
    front->gave_up = true;
    EvDiag *diag = ev_diag_error(front->diags, span, "nested too deeply: the limit is %d levels",
                                 EV_MAX_TREE_DEPTH);
    ev_diag_help(diag, "each operator, call or `else if` in a chain is a level; split it into "
                       "several statements");
}

static void check_size(EvFront *front, EvSpan span, size_t count, int limit, const char *what)
{
    if (count <= (size_t)limit || front->gave_up)
        return;
    front->gave_up = true;
    ev_diag_error(front->diags, span, "the scenario is too large: the limit is %d %s", limit, what);
}

static EvNode *measure(EvFront *front, EvNode *node)
{
    node->depth = depth_below(node) + 1;
    if (node->depth > EV_MAX_TREE_DEPTH)
        ev_report_too_deep(front, (EvSpan){node->span.end - 1, node->span.end});
    return node;
}

EvNode *ev_node(EvFront *front, const EvNode *model)
{
    check_size(front, model->span, ++front->node_count, EV_MAX_NODES, "expressions and statements");
    if (model->kind == EV_NODE_FUNCTION)
        check_size(front, model->span, ++front->function_count, EV_MAX_FUNCTIONS, "functions");
    EvNode *node = ev_arena_alloc(&front->scenario->world.arena, sizeof *node);
    *node = *model;
    return measure(front, node);
}

EvNode *ev_node_leaf(EvFront *front, const EvToken *token)
{
    EvNode leaf = {.span = token->span};
    if (token->kind == EV_TOKEN_NAME) {
        leaf.kind = EV_NODE_NAME;
        leaf.name.text = ev_front_text(front, token->span);
        leaf.name.number = token->value;
        leaf.name.variable = NULL;
    } else if (token->kind == EV_TOKEN_NUMBER) {
        leaf.kind = EV_NODE_NUMBER;
        leaf.number = front->numbers.items[token->value];
    } else {
        leaf.kind = EV_NODE_STRING;
        leaf.string = front->strings.items[token->value];
    }
    return ev_node(front, &leaf);
}

EvNode *ev_node_call(EvFront *front, EvSpan span, EvNode *callee, EvNode *arguments)
{
    const EvNode *name = callee->kind == EV_NODE_PROPERTY ? callee->property.name : callee;
    EvNode call = {
        .kind = EV_NODE_CALL,
        .span = span,
        .call = {.callee = callee, .arguments = arguments, .span = ev_span_join(name->span, span)}};
    return ev_node(front, &call);
}

EvNode *ev_node_trail(EvFront *front, EvSpan head_span, EvNode *head, EvNode *block)
{
    bool is_bare_call = head->kind == EV_NODE_CALL && head->span.end == head_span.end;
    EvNode *call = is_bare_call ? head : ev_node_call(front, head_span, head, NULL);
    if (call->call.has_trailing_block) {
        EvSpan brace = {block->span.start, block->span.start + 1};
        EvDiag *diag = ev_diag_error(front->diags, brace, "a call takes only one block after it");
        ev_diag_help(diag, "pass several in parentheses: `promise.then({ v => }, { e => })`");
        call->span.end = block->span.end;
        return call;
    }
    EvNode **end = &call->call.arguments;
    while (*end != NULL)
        end = &(*end)->next;
    *end = block;
    call->call.has_trailing_block = true;
    call->span.end = block->span.end;
    return measure(front, call);
}

EvNode *ev_node_script(EvFront *front, EvNode *statements)
{
    EvSpan span = {front->file->start, front->file->start + (uint32_t)front->file->text.size};
    for (const EvNode *last = statements; last != NULL; last = last->next)
        span = ev_span_join(statements->span, last->span);
    EvNode block = {.kind = EV_NODE_BLOCK, .span = span, .block = {.statements = statements}};
    EvNode script = {.kind = EV_NODE_FUNCTION,
                     .span = span,
                     .function = {.body = ev_node(front, &block), .name = "main script"}};
    return ev_node(front, &script);
}
