/* syntax.h: what the grammar's actions call, to build nodes (ast.c) and to report what does not
 * parse (syntax.c). */
#ifndef EV_LANG_SYNTAX_H
#define EV_LANG_SYNTAX_H

#include "guest/evl/lang/front.h"

/* A sequence under construction. */
typedef struct {
    EvNode *first, *last;
} EvNodes;

EvNodes ev_nodes_add(EvNodes nodes, EvNode *node);
EvNodes ev_nodes_join(EvNodes front, EvNodes back);
/* Marks each declaration as `const` or not. */
EvNodes ev_nodes_declare(EvNodes declarations, bool is_const);

/* Copies `model` into the arena, and holds the tree to its limits. */
EvNode *ev_node(EvFront *front, const EvNode *model);
/* The node of a name, a number, a string, or a piece of a template. */
EvNode *ev_node_leaf(EvFront *front, const EvToken *token);
EvNode *ev_node_call(EvFront *front, EvSpan span, EvNode *callee, EvNode *arguments);
/* Gives a trailing block to the call `head`, or calls `head` with it. */
EvNode *ev_node_trail(EvFront *front, EvSpan head_span, EvNode *head, EvNode *block);
EvNode *ev_node_script(EvFront *front, EvNode *statements);

void ev_report_too_deep(EvFront *front, EvSpan span);
/* Reports the token last read. `expected` says, for each kind, whether it would have fitted. */
void ev_report_syntax_error(EvFront *front, const bool *expected);
/* Moves to the end of the statement that holds the token last read. */
void ev_skip_statement(EvFront *front);

#endif
