/* lost_values.c: `x => x + 1` gives a value in JavaScript, but a block gives one only by `return`.
 * This warns of a block that ends in a value which nobody gets. */
#include "guest/evl/lang/resolver.h"

/* What becomes of the block's result, as far as can be seen. */
typedef enum {
    UNKNOWN,
    WAITED_FOR,
    TAKEN
} Use;

static bool only_computes(const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_BINARY:
        return (node->operation.op != EV_OP_AND && node->operation.op != EV_OP_OR) ||
               only_computes(node->operation.right);
    case EV_NODE_BUILTIN_CALL:
        return node->call.builtin == EV_BUILTIN_now || node->call.builtin == EV_BUILTIN_choose;
    case EV_NODE_FUNCTION:
    case EV_NODE_ASYNC:
    case EV_NODE_AWAIT:
    case EV_NODE_CALL:
        return false;
    default:
        return node->kind < EV_NODE_BLOCK;
    }
}

static bool is_reaction(const EvNode *node)
{
    return node != NULL && node->kind == EV_NODE_BUILTIN_CALL &&
           (node->call.builtin == EV_BUILTIN_then || node->call.builtin == EV_BUILTIN_catch);
}

static bool makes_promise(const EvNode *node)
{
    static const EvBuiltinId makers[] = {
        EV_BUILTIN_sleep, EV_BUILTIN_promise, EV_BUILTIN_promise_resolve,
        EV_BUILTIN_all,   EV_BUILTIN_race,    EV_BUILTIN_all_settled,
        EV_BUILTIN_any,   EV_BUILTIN_fetch,   EV_BUILTIN_yield};
    for (size_t i = 0; node->kind == EV_NODE_BUILTIN_CALL && i < EV_COUNT(makers); i++) {
        if (node->call.builtin == makers[i])
            return true;
    }
    return false;
}

/* Each use looks for what a lesser one lets pass, so that nothing is reported twice. */
static bool is_lost(const EvNode *node, Use use)
{
    if (use == UNKNOWN)
        return only_computes(node);
    return makes_promise(node) ||
           (use == TAKEN &&
            (node->kind == EV_NODE_CALL || node->kind == EV_NODE_AWAIT || is_reaction(node)));
}

static void check_end(EvResolver *resolver, const EvNode *node, Use use)
{
    if (node == NULL)
        return;
    if (node->kind == EV_NODE_BLOCK) {
        const EvNode *last = node->block.statements;
        while (last != NULL && last->next != NULL)
            last = last->next;
        check_end(resolver, last, use);
    } else if (node->kind == EV_NODE_IF) {
        check_end(resolver, node->branch.then, use);
        check_end(resolver, node->branch.otherwise, use);
    } else if (node->kind == EV_NODE_TRY) {
        check_end(resolver, node->attempt.body, use);
        check_end(resolver, node->attempt.handler, use);
    } else if (is_lost(node, use)) {
        EvDiag *diag = ev_diag_add(
            resolver->front->diags, EV_WARNING, node->span, "%s",
            makes_promise(node) ? "nobody gets this promise, so the chain does not wait for it"
                                : "nobody gets this value: the block gives null");
        ev_diag_help(diag, "write `return` before it");
    }
}

void ev_check_last_value(EvResolver *resolver, const EvNode *function)
{
    if (resolver->front->diags->errors == 0)
        check_end(resolver, function->function.body, UNKNOWN);
}

void ev_check_chained_value(EvResolver *resolver, const EvNode *call)
{
    if (resolver->front->diags->errors > 0 || call->kind != EV_NODE_BUILTIN_CALL ||
        call->call.builtin != EV_BUILTIN_then || !is_reaction(call->call.callee))
        return;
    const EvNode *giver = call->call.callee->call.arguments, *taker = call->call.arguments;
    if (giver == NULL || giver->kind != EV_NODE_FUNCTION || taker == NULL)
        return;
    bool takes = taker->kind == EV_NODE_FUNCTION && taker->function.parameters != NULL;
    check_end(resolver, giver->function.body, takes ? TAKEN : WAITED_FOR);
}
