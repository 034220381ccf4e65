/* Expressions. Where an operand may be undefined, a list or a range, JavaScript's operators differ
 * from the language's, and the operand goes through a helper. */
#include "export/writer.h"

static const struct {
    const char *text;
    EvBinding binding;
} operators[EV_OP_COUNT] = {
    [EV_OP_ADD] = {"+", EV_BINDS_SUM},
    [EV_OP_SUBTRACT] = {"-", EV_BINDS_SUM},
    [EV_OP_MULTIPLY] = {"*", EV_BINDS_PRODUCT},
    [EV_OP_DIVIDE] = {"/", EV_BINDS_PRODUCT},
    [EV_OP_REMAINDER] = {"%", EV_BINDS_PRODUCT},
    [EV_OP_LESS] = {"<", EV_BINDS_COMPARISON},
    [EV_OP_LESS_EQUAL] = {"<=", EV_BINDS_COMPARISON},
    [EV_OP_GREATER] = {">", EV_BINDS_COMPARISON},
    [EV_OP_GREATER_EQUAL] = {">=", EV_BINDS_COMPARISON},
    [EV_OP_EQUAL] = {"===", EV_BINDS_EQUALITY},
    [EV_OP_NOT_EQUAL] = {"!==", EV_BINDS_EQUALITY},
    [EV_OP_AND] = {"&&", EV_BINDS_AND},
    [EV_OP_OR] = {"||", EV_BINDS_OR},
    [EV_OP_RANGE] = {"..", EV_BINDS_CALL},
};

const char *ev_operator_text(EvOpcode op)
{
    return operators[op].text;
}

/* ---- Text ---- */

/* The inside of a literal. `</` and `<!` would disturb a script element, and `${` a template. */
static void append_escaped(EvBuffer *out, EvStr text, char quote)
{
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        int32_t codepoint = ev_str_next(text, &at);
        bool is_last = at == text.size;
        if (codepoint == '<' && (is_last || text.bytes[at] == '/' || text.bytes[at] == '!')) {
            ev_append(out, ev_str("\\x3c"));
            continue;
        }
        if (codepoint == quote || codepoint == '\\' ||
            (quote == '`' && codepoint == '$' && (is_last || text.bytes[at] == '{')))
            ev_append_char(out, '\\');
        ev_append_visible(out, (EvStr){text.bytes + start, at - start});
    }
}

void ev_append_js_string(EvBuffer *out, EvStr text)
{
    ev_append_char(out, '\'');
    append_escaped(out, text, '\'');
    ev_append_char(out, '\'');
}

static void write_template(EvWriter *writer, const EvNode *node)
{
    ev_write(writer, "`");
    for (const EvNode *item = node->items; item != NULL; item = item->next) {
        if (item->kind == EV_NODE_STRING) {
            append_escaped(&writer->out, item->string, '`');
        } else {
            ev_write(writer, "${");
            ev_write_operand(writer, item, EV_BINDS_LOOSELY);
            ev_write(writer, "}");
        }
    }
    ev_write(writer, "`");
}

/* ---- Operators ---- */

void ev_write_operand(EvWriter *writer, const EvNode *node, EvBinding least)
{
    if (ev_is_plain(&writer->survey, node)) {
        ev_write_expression(writer, node, least);
        return;
    }
    ev_write_helper(writer, "primitive");
    ev_write(writer, "(");
    ev_write_expression(writer, node, EV_BINDS_LOOSELY);
    ev_write(writer, ")");
}

static void write_pair(EvWriter *writer, const char *helper, const EvNode *node)
{
    ev_write_helper(writer, helper);
    ev_write(writer, "(");
    ev_write_expression(writer, node->operation.left, EV_BINDS_LOOSELY);
    ev_write(writer, ", ");
    ev_write_expression(writer, node->operation.right, EV_BINDS_LOOSELY);
    ev_write(writer, ")");
}

static void write_equality(EvWriter *writer, const EvNode *node)
{
    const EvNode *left = node->operation.left, *right = node->operation.right;
    bool is_equal = node->operation.op == EV_OP_EQUAL;
    bool is_loose = left->kind == EV_NODE_NULL || right->kind == EV_NODE_NULL;
    if (!is_loose && !ev_is_plain(&writer->survey, left) && !ev_is_plain(&writer->survey, right)) {
        ev_write(writer, is_equal ? "" : "!");
        write_pair(writer, "isSame", node);
        return;
    }
    ev_write_expression(writer, left, EV_BINDS_COMPARISON);
    ev_appendf(&writer->out, " %s%s ", is_equal ? "==" : "!=", is_loose ? "" : "=");
    ev_write_expression(writer, right, EV_BINDS_COMPARISON);
}

static void write_binary(EvWriter *writer, const EvNode *node)
{
    EvOpcode op = node->operation.op;
    EvBinding binding = operators[op].binding;
    if (op == EV_OP_RANGE) {
        write_pair(writer, "rangeOf", node);
    } else if (binding == EV_BINDS_EQUALITY) {
        write_equality(writer, node);
    } else {
        void (*write)(EvWriter *, const EvNode *, EvBinding) =
            binding <= EV_BINDS_AND ? ev_write_expression : ev_write_operand;
        write(writer, node->operation.left, binding);
        ev_appendf(&writer->out, " %s ", operators[op].text);
        write(writer, node->operation.right, binding + 1);
    }
}

static void write_unary(EvWriter *writer, const EvNode *node)
{
    bool is_not = node->operation.op == EV_OP_NOT;
    ev_write(writer, is_not ? "!" : "-");
    if (is_not)
        ev_write_expression(writer, node->operation.left, EV_BINDS_PREFIX);
    else
        ev_write_operand(writer, node->operation.left, EV_BINDS_CALL);
}

/* ---- The rest ---- */

void ev_write_items(EvWriter *writer, const EvNode *first)
{
    for (const EvNode *item = first; item != NULL; item = item->next) {
        ev_write(writer, item != first ? ", " : "");
        ev_write_expression(writer, item, EV_BINDS_LOOSELY);
    }
}

static void write_arrow(EvWriter *writer, const EvNode *node)
{
    ev_write(writer, node->function.is_async ? "async (" : "(");
    ev_write_items(writer, node->function.parameters);
    ev_write(writer, ") => ");
    ev_write_block(writer, node->function.body);
}

/* What stands before a dot or a bracket. */
static void write_owner(EvWriter *writer, const EvNode *node)
{
    bool is_number = node->kind == EV_NODE_NUMBER;
    ev_write(writer, is_number ? "(" : "");
    ev_write_expression(writer, node, EV_BINDS_CALL);
    ev_write(writer, is_number ? ")" : "");
}

static void write_bare(EvWriter *writer, const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_BOOLEAN:
        ev_write(writer, node->boolean ? "true" : "false");
        break;
    case EV_NODE_NUMBER:
        ev_append_number(&writer->out, node->number);
        break;
    case EV_NODE_STRING:
        ev_append_js_string(&writer->out, node->string);
        break;
    case EV_NODE_TEMPLATE:
        write_template(writer, node);
        break;
    case EV_NODE_LIST:
        ev_write(writer, "[");
        ev_write_items(writer, node->items);
        ev_write(writer, "]");
        break;
    case EV_NODE_NAME:
        ev_append_js_name(&writer->out, &writer->survey, node->name.text);
        break;
    case EV_NODE_ANYTIME:
        ev_write_helper(writer, "anytime");
        break;
    case EV_NODE_BUILTIN:
        ev_write_builtin_value(writer, node->builtin);
        break;
    case EV_NODE_FUNCTION:
        write_arrow(writer, node);
        break;
    case EV_NODE_ASYNC:
        ev_write_expression(writer, node->operand, EV_BINDS_CALL);
        ev_write(writer, "()");
        break;
    case EV_NODE_UNARY:
        write_unary(writer, node);
        break;
    case EV_NODE_BINARY:
        write_binary(writer, node);
        break;
    case EV_NODE_AWAIT:
        ev_write(writer, "await ");
        ev_write_expression(writer, node->operand, EV_BINDS_PREFIX);
        break;
    case EV_NODE_INDEX:
        write_owner(writer, node->operation.left);
        ev_write(writer, "[");
        ev_write_expression(writer, node->operation.right, EV_BINDS_LOOSELY);
        ev_write(writer, "]");
        break;
    case EV_NODE_PROPERTY:
        write_owner(writer, node->property.object);
        ev_appendf(&writer->out, ".%s", ev_properties[node->property.id].name);
        break;
    case EV_NODE_CALL:
        write_owner(writer, node->call.callee);
        ev_write(writer, "(");
        ev_write_items(writer, node->call.arguments);
        ev_write(writer, ")");
        break;
    case EV_NODE_BUILTIN_CALL:
        ev_write_builtin_call(writer, node);
        break;
    default:
        ev_write(writer, "null");
        break;
    }
}

static EvBinding binding_of(const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_FUNCTION:
    case EV_NODE_BUILTIN:
        return EV_BINDS_LOOSELY;
    case EV_NODE_BINARY:
        return operators[node->operation.op].binding;
    case EV_NODE_UNARY:
    case EV_NODE_AWAIT:
        return EV_BINDS_PREFIX;
    default:
        return EV_BINDS_CALL;
    }
}

void ev_write_expression(EvWriter *writer, const EvNode *node, EvBinding least)
{
    bool is_wrapped = binding_of(node) < least;
    ev_write(writer, is_wrapped ? "(" : "");
    write_bare(writer, node);
    ev_write(writer, is_wrapped ? ")" : "");
}
