/* generate.c: turns the resolved tree into the event list (program.h). */
#include "guest/evl/lang/emit.h"

/* A long list is built in pieces, so that its items do not all lie on the stack at once. */
enum {
    LIST_PIECE = 256
};

/* The body of a `finally` is a subroutine. It runs with a value and an address above `depth`:
 * the value is what is being returned or thrown, or else null. */
typedef struct EvCleanup {
    struct EvCleanup *outer;
    uint32_t depth;
    EvJumps calls;
} Cleanup;

typedef struct EvLoopExits {
    const Cleanup *cleanup; /* The innermost one outside the loop. */
    uint32_t depth;         /* Between passes. */
    EvJumps breaks, continues;
} Loop;

static void emit_expression(EvEmitter *emitter, const EvNode *node);
static void emit_statement(EvEmitter *emitter, const EvNode *node);

static void emit_plain(EvEmitter *emitter, EvSpan span, EvOpcode code)
{
    ev_emit_op(emitter, span, code, 0, 0);
}

static EvSpan end_of(const EvNode *node)
{
    return (EvSpan){node->span.end - (node->span.end > node->span.start), node->span.end};
}

/* Gives a name the value that has just arrived in `slot`. */
static void bind(EvEmitter *emitter, const EvNode *name, uint32_t slot)
{
    name->name.variable->index = slot;
    if (name->name.variable->is_captured)
        ev_emit_op(emitter, name->span, EV_OP_BOX_LOCAL, slot, 0);
}

/* Leaves the block's variables on the stack. */
static void emit_open_block(EvEmitter *emitter, const EvNode *block)
{
    for (EvVariable *variable = block->block.variables; variable != NULL;
         variable = variable->next) {
        if (variable->is_global)
            continue;
        variable->index = emitter->depth;
        emit_plain(emitter, variable->span, variable->is_captured ? EV_OP_NEW_BOX : EV_OP_NULL);
    }
    for (const EvNode *node = block->block.statements; node != NULL; node = node->next) {
        if (node->kind == EV_NODE_DECLARE) {
            emit_expression(emitter, node->declaration.value);
            ev_emit_set(emitter, node->declaration.name, true);
        }
    }
    for (const EvNode *node = block->block.statements;
         node != NULL && !emitter->pools->front->gave_up; node = node->next)
        emit_statement(emitter, node);
}

/* Runs a block, and cuts the stack back to `depth`. */
static void emit_block(EvEmitter *emitter, const EvNode *block, uint32_t depth)
{
    emit_open_block(emitter, block);
    ev_emit_drop(emitter, end_of(block), EV_OP_POP, emitter->depth - depth);
}

/* Returns the event's number. */
static uint32_t emit_event(EvPools *pools, EvEmitter *outer, const EvNode *node)
{
    EvScenario *scenario = pools->front->scenario;
    EvFunction *event = ev_arena_alloc(&scenario->world.arena, sizeof *event);
    event->name = node->function.name;
    event->span = node->span;
    event->is_async = node->function.is_async;
    uint32_t number = (uint32_t)scenario->program.events.count;
    EV_PUSH(scenario->program.events, event);

    EvEmitter emitter = {.pools = pools, .outer = outer, .node = node, .event = event};
    for (const EvNode *name = node->function.parameters; name != NULL; name = name->next)
        bind(&emitter, name, event->parameters++);
    ev_set_depth(&emitter, event->parameters);
    emit_open_block(&emitter, node->function.body);
    emit_plain(&emitter, end_of(node), EV_OP_NULL);
    emit_plain(&emitter, end_of(node), EV_OP_RETURN);
    return number;
}

/* Pushes up to `most` values from `*next` on, moves past them, and returns how many. */
static uint32_t emit_some(EvEmitter *emitter, const EvNode **next, uint32_t most)
{
    uint32_t count = 0;
    for (; *next != NULL && count < most; *next = (*next)->next, count++)
        emit_expression(emitter, *next);
    return count;
}

static uint32_t emit_all(EvEmitter *emitter, const EvNode *first)
{
    return emit_some(emitter, &first, EV_MAX_ARGUMENTS);
}

static void emit_list(EvEmitter *emitter, const EvNode *node)
{
    const EvNode *next = node->items;
    ev_emit_op(emitter, node->span, EV_OP_LIST, 0, emit_some(emitter, &next, LIST_PIECE));
    while (next != NULL)
        ev_emit_op(emitter, node->span, EV_OP_APPEND, 0, emit_some(emitter, &next, LIST_PIECE));
}

static void emit_template(EvEmitter *emitter, const EvNode *node)
{
    uint32_t count = 0;
    for (const EvNode *part = node->items; part != NULL; part = part->next) {
        if (part->kind == EV_NODE_STRING && part->string.size == 0 &&
            (count > 0 || part->next != NULL))
            continue;
        if (count == EV_MAX_ARGUMENTS) {
            ev_emit_op(emitter, node->span, EV_OP_CONCAT, 0, count);
            count = 1;
        }
        emit_expression(emitter, part);
        count++;
    }
    ev_emit_op(emitter, node->span, EV_OP_CONCAT, 0, count);
}

static void emit_operation(EvEmitter *emitter, const EvNode *node)
{
    EvOpcode op = node->operation.op;
    emit_expression(emitter, node->operation.left);
    if (op == EV_OP_AND || op == EV_OP_OR) {
        EvJumps decided = {0};
        ev_emit_jump(emitter, node->span, op, &decided);
        emit_expression(emitter, node->operation.right);
        ev_land(emitter, decided);
        return;
    }
    if (node->operation.right != NULL)
        emit_expression(emitter, node->operation.right);
    emit_plain(emitter, node->span, op);
}

static void emit_call(EvEmitter *emitter, const EvNode *node)
{
    bool has_callee = node->call.callee != NULL;
    if (has_callee)
        emit_expression(emitter, node->call.callee);
    uint32_t count = emit_all(emitter, node->call.arguments);
    if (node->kind == EV_NODE_CALL)
        ev_emit_op(emitter, node->call.span, EV_OP_CALL, node->call.has_trailing_block, count);
    else
        ev_emit_op(emitter, node->call.span, EV_OP_CALL_BUILTIN, node->call.builtin,
                   count + has_callee);
}

static void emit_expression(EvEmitter *emitter, const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_BOOLEAN:
        ev_emit_op(emitter, node->span, EV_OP_BOOLEAN, node->boolean, 0);
        break;
    case EV_NODE_NUMBER:
        ev_emit_number(emitter, node->span, node->number);
        break;
    case EV_NODE_STRING:
        ev_emit_string(emitter, node->span, node->string);
        break;
    case EV_NODE_TEMPLATE:
        emit_template(emitter, node);
        break;
    case EV_NODE_LIST:
        emit_list(emitter, node);
        break;
    case EV_NODE_NAME:
        ev_emit_get(emitter, node);
        break;
    case EV_NODE_ANYTIME:
        emit_plain(emitter, node->span, EV_OP_ANYTIME);
        break;
    case EV_NODE_BUILTIN:
        ev_emit_op(emitter, node->span, EV_OP_BUILTIN, node->builtin, 0);
        break;
    case EV_NODE_FUNCTION:
        ev_emit_op(emitter, node->span, EV_OP_CLOSURE, emit_event(emitter->pools, emitter, node),
                   0);
        break;
    case EV_NODE_ASYNC:
        emit_expression(emitter, node->operand);
        emit_plain(emitter,
                   (EvSpan){node->span.start, node->span.start + (uint32_t)strlen("async")},
                   EV_OP_CALL);
        break;
    case EV_NODE_UNARY:
    case EV_NODE_BINARY:
    case EV_NODE_INDEX:
        emit_operation(emitter, node);
        break;
    case EV_NODE_AWAIT:
        emit_expression(emitter, node->operand);
        emit_plain(emitter, node->span, EV_OP_AWAIT);
        break;
    case EV_NODE_PROPERTY:
        emit_expression(emitter, node->property.object);
        ev_emit_op(emitter, node->property.name->span, EV_OP_GET_PROPERTY, node->property.id, 0);
        break;
    case EV_NODE_CALL:
    case EV_NODE_BUILTIN_CALL:
        emit_call(emitter, node);
        break;
    default:
        emit_plain(emitter, node->span, EV_OP_NULL);
        break;
    }
}

static void emit_or_null(EvEmitter *emitter, const EvNode *value, EvSpan span)
{
    if (value != NULL)
        emit_expression(emitter, value);
    else
        emit_plain(emitter, span, EV_OP_NULL);
}

/* Pushes the old value of an assignment's target, whose operands are on the stack and stay there.
 */
static void emit_old_value(EvEmitter *emitter, const EvNode *target)
{
    if (target->kind == EV_NODE_NAME) {
        ev_emit_get(emitter, target);
    } else if (target->kind == EV_NODE_INDEX) {
        ev_emit_op(emitter, target->span, EV_OP_COPY, 1, 0);
        ev_emit_op(emitter, target->span, EV_OP_COPY, 1, 0);
        emit_plain(emitter, target->span, EV_OP_GET_INDEX);
    } else {
        ev_emit_op(emitter, target->span, EV_OP_COPY, 0, 0);
        ev_emit_op(emitter, target->property.name->span, EV_OP_GET_PROPERTY, target->property.id,
                   0);
    }
}

static void emit_assignment(EvEmitter *emitter, const EvNode *node)
{
    const EvNode *target = node->operation.left;
    if (target->kind == EV_NODE_INDEX) {
        emit_expression(emitter, target->operation.left);
        emit_expression(emitter, target->operation.right);
    } else if (target->kind == EV_NODE_PROPERTY) {
        emit_expression(emitter, target->property.object);
    }
    bool updates = node->operation.op != EV_OP_NULL;
    if (updates)
        emit_old_value(emitter, target);
    emit_expression(emitter, node->operation.right);
    if (updates)
        emit_plain(emitter, node->span, node->operation.op);
    if (target->kind == EV_NODE_NAME)
        ev_emit_set(emitter, target, false);
    else
        emit_plain(emitter, target->span,
                   target->kind == EV_NODE_INDEX ? EV_OP_SET_INDEX : EV_OP_SET_TEXT);
}

static void emit_if(EvEmitter *emitter, const EvNode *node)
{
    EvJumps untrue = {0}, done = {0};
    emit_expression(emitter, node->branch.condition);
    ev_emit_jump(emitter, node->branch.condition->span, EV_OP_JUMP_IF_FALSE, &untrue);
    emit_statement(emitter, node->branch.then);
    if (node->branch.otherwise != NULL)
        ev_emit_jump(emitter, end_of(node->branch.then), EV_OP_JUMP, &done);
    ev_land(emitter, untrue);
    if (node->branch.otherwise != NULL)
        emit_statement(emitter, node->branch.otherwise);
    ev_land(emitter, done);
}

/* Between passes, `repeat` keeps its count on the stack, and `for` its subject and position. */
static void emit_loop(EvEmitter *emitter, const EvNode *node)
{
    EvSpan head = node->loop.head;
    uint32_t outside = emitter->depth;
    if (node->kind != EV_NODE_WHILE)
        emit_expression(emitter, node->loop.subject);
    if (node->kind == EV_NODE_FOR)
        ev_emit_number(emitter, head, 0);

    Loop loop = {.cleanup = emitter->cleanup, .depth = emitter->depth}, *outer = emitter->loop;
    uint32_t top = ev_here(emitter);
    if (node->kind == EV_NODE_WHILE) {
        emit_expression(emitter, node->loop.subject);
        ev_emit_jump(emitter, head, EV_OP_JUMP_IF_FALSE, &loop.breaks);
    } else if (node->kind == EV_NODE_REPEAT) {
        ev_emit_jump(emitter, head, EV_OP_COUNT_DOWN, &loop.breaks);
    } else {
        ev_emit_jump(emitter, head, EV_OP_NEXT, &loop.breaks);
        bind(emitter, node->loop.name, loop.depth);
    }
    emitter->loop = &loop;
    emit_block(emitter, node->loop.body, loop.depth);
    emitter->loop = outer;
    ev_land(emitter, loop.continues);
    ev_emit_op(emitter, head, EV_OP_LOOP, top, 0);
    ev_land(emitter, loop.breaks);
    ev_emit_drop(emitter, end_of(node), EV_OP_POP, loop.depth - outside);
}

static void emit_cleanup_call(EvEmitter *emitter, EvSpan span, Cleanup *cleanup)
{
    ev_emit_drop(emitter, span, EV_OP_POP, emitter->depth - cleanup->depth);
    emit_plain(emitter, span, EV_OP_NULL);
    ev_emit_jump(emitter, span, EV_OP_FINALLY, &cleanup->calls);
    ev_emit_drop(emitter, span, EV_OP_POP, 1);
}

static void emit_break_or_continue(EvEmitter *emitter, const EvNode *node)
{
    Loop *loop = emitter->loop;
    uint32_t depth = emitter->depth;
    for (Cleanup *cleanup = emitter->cleanup; cleanup != loop->cleanup; cleanup = cleanup->outer)
        emit_cleanup_call(emitter, node->span, cleanup);
    ev_emit_drop(emitter, node->span, EV_OP_POP, emitter->depth - loop->depth);
    ev_emit_jump(emitter, node->span, EV_OP_JUMP,
                 node->kind == EV_NODE_BREAK ? &loop->breaks : &loop->continues);
    ev_set_depth(emitter, depth);
}

static void emit_return(EvEmitter *emitter, const EvNode *node)
{
    uint32_t depth = emitter->depth;
    emit_or_null(emitter, node->operand, node->span);
    for (Cleanup *cleanup = emitter->cleanup; cleanup != NULL; cleanup = cleanup->outer) {
        ev_emit_drop(emitter, node->span, EV_OP_SLIDE, emitter->depth - 1 - cleanup->depth);
        ev_emit_jump(emitter, node->span, EV_OP_FINALLY, &cleanup->calls);
    }
    emit_plain(emitter, node->span, EV_OP_RETURN);
    ev_set_depth(emitter, depth);
}

/* Sends what is thrown between `from` and `to` here, and leaves it on top of the stack. */
static void begin_handler(EvEmitter *emitter, uint32_t from, uint32_t to)
{
    EV_PUSH(emitter->event->handlers, (EvHandler){from, to, ev_here(emitter), emitter->depth});
    ev_set_depth(emitter, emitter->depth + 1);
}

static void emit_try_and_catch(EvEmitter *emitter, const EvNode *node)
{
    uint32_t depth = emitter->depth, from = ev_here(emitter);
    emit_block(emitter, node->attempt.body, depth);
    if (node->attempt.handler == NULL)
        return;
    uint32_t to = ev_here(emitter);
    EvJumps done = {0};
    ev_emit_jump(emitter, end_of(node->attempt.body), EV_OP_JUMP, &done);
    begin_handler(emitter, from, to);
    if (node->attempt.name != NULL)
        bind(emitter, node->attempt.name, depth);
    emit_block(emitter, node->attempt.handler, depth);
    ev_land(emitter, done);
}

static void emit_try(EvEmitter *emitter, const EvNode *node)
{
    const EvNode *finalizer = node->attempt.finalizer;
    if (finalizer == NULL) {
        emit_try_and_catch(emitter, node);
        return;
    }
    EvSpan span = {finalizer->span.start, finalizer->span.start + 1};
    Cleanup cleanup = {.outer = emitter->cleanup, .depth = emitter->depth};
    uint32_t from = ev_here(emitter);
    emitter->cleanup = &cleanup;
    emit_try_and_catch(emitter, node);
    emitter->cleanup = cleanup.outer;

    uint32_t to = ev_here(emitter);
    EvJumps done = {0};
    emit_cleanup_call(emitter, span, &cleanup);
    ev_emit_jump(emitter, span, EV_OP_JUMP, &done);

    begin_handler(emitter, from, to);
    ev_emit_jump(emitter, span, EV_OP_FINALLY, &cleanup.calls);
    emit_plain(emitter, span, EV_OP_RETHROW);

    ev_land(emitter, cleanup.calls);
    ev_set_depth(emitter, cleanup.depth + 2);
    emit_block(emitter, finalizer, emitter->depth);
    emit_plain(emitter, end_of(finalizer), EV_OP_END_FINALLY);
    ev_land(emitter, done);
    ev_set_depth(emitter, cleanup.depth);
}

static void emit_statement(EvEmitter *emitter, const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_BLOCK:
        emit_block(emitter, node, emitter->depth);
        break;
    case EV_NODE_LET:
        emit_or_null(emitter, node->declaration.value, node->span);
        ev_emit_set(emitter, node->declaration.name, true);
        break;
    case EV_NODE_DECLARE:
        break;
    case EV_NODE_ASSIGN:
        emit_assignment(emitter, node);
        break;
    case EV_NODE_LOG:
        ev_emit_op(emitter, node->span, EV_OP_LOG, 0, emit_all(emitter, node->items));
        break;
    case EV_NODE_WORK:
    case EV_NODE_THROW:
        emit_expression(emitter, node->operand);
        emit_plain(emitter, node->span, node->kind == EV_NODE_WORK ? EV_OP_WORK : EV_OP_THROW);
        break;
    case EV_NODE_IF:
        emit_if(emitter, node);
        break;
    case EV_NODE_WHILE:
    case EV_NODE_FOR:
    case EV_NODE_REPEAT:
        emit_loop(emitter, node);
        break;
    case EV_NODE_BREAK:
    case EV_NODE_CONTINUE:
        emit_break_or_continue(emitter, node);
        break;
    case EV_NODE_RETURN:
        emit_return(emitter, node);
        break;
    case EV_NODE_TRY:
        emit_try(emitter, node);
        break;
    default:
        emit_expression(emitter, node);
        ev_emit_drop(emitter, end_of(node), EV_OP_POP, 1);
        break;
    }
}

void ev_generate(EvFront *front)
{
    EvPools pools = {.front = front};
    emit_event(&pools, NULL, front->scenario->tree);
    ev_names_free(&pools.numbers);
    ev_names_free(&pools.strings);
    ev_names_free(&pools.captures);
    free(pools.capture_places.items);
}
