/* Statements and blocks. */
#include "export/writer.h"

enum {
    DEEPEST_INDENT = 40, /* Past this, the file would grow with the square of the depth. */
    LONGEST_INLINE_BLOCK = 60
};

static void write_statement(EvWriter *writer, const EvNode *node);

void ev_write_indent(EvWriter *writer)
{
    ev_appendf(&writer->out, "%*s", 2 * (int)ev_min(writer->depth, DEEPEST_INDENT), "");
}

void ev_write_statements(EvWriter *writer, const EvNode *first)
{
    for (const EvNode *node = first; node != NULL; node = node->next) {
        ev_write_indent(writer);
        write_statement(writer, node);
        ev_write(writer, "\n");
    }
}

/* One short statement with no block of its own stays on the line. */
static bool is_inline(const EvNode *statement)
{
    return statement->next == NULL && statement->depth <= 3 &&
           statement->span.end - statement->span.start <= LONGEST_INLINE_BLOCK;
}

void ev_write_block(EvWriter *writer, const EvNode *block)
{
    const EvNode *first = block->block.statements;
    if (first == NULL) {
        ev_write(writer, "{}");
    } else if (is_inline(first)) {
        ev_write(writer, "{ ");
        write_statement(writer, first);
        ev_write(writer, " }");
    } else {
        ev_write(writer, "{\n");
        writer->depth++;
        ev_write_statements(writer, first);
        writer->depth--;
        ev_write_indent(writer);
        ev_write(writer, "}");
    }
}

static void write_value(EvWriter *writer, const char *before, const EvNode *node, const char *after)
{
    ev_write(writer, before);
    ev_write_expression(writer, node, EV_BINDS_LOOSELY);
    ev_write(writer, after);
}

static void write_declaration(EvWriter *writer, const EvNode *node)
{
    const EvNode *value = node->declaration.value;
    if (node->kind == EV_NODE_LET) {
        write_value(writer, node->declaration.is_const ? "const " : "let ", node->declaration.name,
                    value == NULL ? ";" : "");
        if (value != NULL)
            write_value(writer, " = ", value, ";");
        return;
    }
    write_value(writer, value->function.is_async ? "async function " : "function ",
                node->declaration.name, "(");
    ev_write_items(writer, value->function.parameters);
    ev_write(writer, ") ");
    ev_write_block(writer, value->function.body);
}

static void write_assignment(EvWriter *writer, const EvNode *node)
{
    const EvNode *target = node->operation.left;
    EvOpcode op = node->operation.op;
    if (op == EV_OP_NULL) {
        write_value(writer, "", target, " = ");
        write_value(writer, "", node->operation.right, ";");
        return;
    }
    if (target->kind == EV_NODE_INDEX) {
        /* The list and the index are worked out once, and the old item is read before the rest. */
        ev_write_helper(writer, "itemAt");
        write_value(writer, "(", target->operation.left, ", ");
        write_value(writer, "", target->operation.right, ").value");
    } else {
        write_value(writer, "", target, "");
    }
    if (target->kind == EV_NODE_NAME && !ev_is_plain(&writer->survey, target)) {
        ev_write(writer, " = ");
        ev_write_operand(writer, target, EV_BINDS_CALL);
        ev_appendf(&writer->out, " %s ", ev_operator_text(op));
        ev_write_operand(writer, node->operation.right, EV_BINDS_PREFIX);
    } else {
        ev_appendf(&writer->out, " %s= ", ev_operator_text(op));
        ev_write_operand(writer, node->operation.right, EV_BINDS_LOOSELY);
    }
    ev_write(writer, ";");
}

static void write_if(EvWriter *writer, const EvNode *node)
{
    for (; node != NULL && node->kind == EV_NODE_IF; node = node->branch.otherwise) {
        write_value(writer, "if (", node->branch.condition, ") ");
        ev_write_block(writer, node->branch.then);
        ev_write(writer, node->branch.otherwise != NULL ? " else " : "");
    }
    if (node != NULL)
        ev_write_block(writer, node);
}

static void write_for_head(EvWriter *writer, const EvNode *node)
{
    const EvNode *name = node->loop.name, *subject = node->loop.subject;
    if (ev_is_range(subject) && subject->operation.left->kind == EV_NODE_NUMBER &&
        subject->operation.right->kind == EV_NODE_NUMBER &&
        !ev_is_assigned(&writer->survey, name->name.variable)) {
        write_value(writer, "for (let ", name, " = ");
        write_value(writer, "", subject->operation.left, "; ");
        write_value(writer, "", name, " <= ");
        write_value(writer, "", subject->operation.right, "; ");
        write_value(writer, "", name, "++) ");
        return;
    }
    write_value(writer, node->loop.is_const ? "for (const " : "for (let ", name, " of ");
    bool may_be_range =
        ev_is_range(subject) || (writer->survey.has_ranges && subject->kind != EV_NODE_LIST);
    if (may_be_range)
        ev_write_helper(writer, "itemsOf");
    write_value(writer, may_be_range ? "(" : "", subject, may_be_range ? ")) " : ") ");
}

static void write_repeat_head(EvWriter *writer, const EvNode *node)
{
    EvBuffer name = {0};
    ev_append_fresh_name(&name, &writer->survey, "left");
    const char *left = ev_buffer_text(&name);
    ev_appendf(&writer->out, "for (let %s = ", left);
    ev_write_expression(writer, node->loop.subject, EV_BINDS_LOOSELY);
    ev_appendf(&writer->out, "; %s >= 1; %s--) ", left, left);
    free(name.items);
}

static void write_loop(EvWriter *writer, const EvNode *node)
{
    if (node->kind == EV_NODE_WHILE)
        write_value(writer, "while (", node->loop.subject, ") ");
    else if (node->kind == EV_NODE_FOR)
        write_for_head(writer, node);
    else
        write_repeat_head(writer, node);
    ev_write_block(writer, node->loop.body);
}

static void write_try(EvWriter *writer, const EvNode *node)
{
    ev_write(writer, "try ");
    ev_write_block(writer, node->attempt.body);
    if (node->attempt.handler != NULL) {
        ev_write(writer, " catch ");
        if (node->attempt.name != NULL)
            write_value(writer, "(", node->attempt.name, ") ");
        ev_write_block(writer, node->attempt.handler);
    }
    if (node->attempt.finalizer != NULL) {
        ev_write(writer, " finally ");
        ev_write_block(writer, node->attempt.finalizer);
    }
}

static void write_statement(EvWriter *writer, const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_LET:
    case EV_NODE_DECLARE:
        write_declaration(writer, node);
        break;
    case EV_NODE_ASSIGN:
        write_assignment(writer, node);
        break;
    case EV_NODE_LOG:
        ev_write_helper(writer, "log");
        ev_write(writer, "(");
        ev_write_items(writer, node->items);
        ev_write(writer, ");");
        break;
    case EV_NODE_WORK:
        ev_write_helper(writer, "work");
        ev_write(writer, "(");
        ev_write_time(writer, node->operand);
        ev_write(writer, ");");
        break;
    case EV_NODE_IF:
        write_if(writer, node);
        break;
    case EV_NODE_WHILE:
    case EV_NODE_FOR:
    case EV_NODE_REPEAT:
        write_loop(writer, node);
        break;
    case EV_NODE_BREAK:
        ev_write(writer, "break;");
        break;
    case EV_NODE_CONTINUE:
        ev_write(writer, "continue;");
        break;
    case EV_NODE_RETURN:
    case EV_NODE_THROW:
        if (node->operand == NULL)
            ev_write(writer, "return;");
        else
            write_value(writer, node->kind == EV_NODE_THROW ? "throw " : "return ", node->operand,
                        ";");
        break;
    case EV_NODE_TRY:
        write_try(writer, node);
        break;
    default:
        write_value(writer, "", node, ";");
        break;
    }
}
