/* writer.h: turns the tree into JavaScript. It is shared by expressions.c, calls.c and
 * statements.c. Nothing that it writes adds or saves a promise tick. */
#ifndef EV_EXPORT_WRITER_H
#define EV_EXPORT_WRITER_H

#include "export/snippets.h"
#include "export/survey.h"

typedef struct {
    EvBuffer out;
    EvSurvey survey;
    EvSnippets snippets;
    int depth; /* Of indentation. */
    bool is_node;
    bool is_paced; /* A schedule is being forced. */
} EvWriter;

/* How tightly an expression binds. */
typedef enum {
    EV_BINDS_LOOSELY,
    EV_BINDS_OR,
    EV_BINDS_AND,
    EV_BINDS_EQUALITY,
    EV_BINDS_COMPARISON,
    EV_BINDS_SUM,
    EV_BINDS_PRODUCT,
    EV_BINDS_PREFIX,
    EV_BINDS_CALL
} EvBinding;

static inline void ev_write(EvWriter *writer, const char *text)
{
    ev_append(&writer->out, ev_str(text));
}

/* Writes a helper's name, and sees to it that the file has that helper. */
static inline void ev_write_helper(EvWriter *writer, const char *name)
{
    ev_snippets_use(&writer->snippets, name);
    ev_write(writer, name);
}

/* A string literal that is safe inside a script element too. */
void ev_append_js_string(EvBuffer *out, EvStr text);

/* In parentheses if it binds less tightly than `least`. */
void ev_write_expression(EvWriter *writer, const EvNode *node, EvBinding least);
/* The same, as a value that JavaScript's operators treat as the language's do. */
void ev_write_operand(EvWriter *writer, const EvNode *node, EvBinding least);
void ev_write_items(EvWriter *writer, const EvNode *first);
const char *ev_operator_text(EvOpcode op);

void ev_write_builtin_call(EvWriter *writer, const EvNode *call);
void ev_write_builtin_value(EvWriter *writer, EvBuiltinId id);
/* A number of milliseconds, from a number or a window. */
void ev_write_time(EvWriter *writer, const EvNode *time);

void ev_write_indent(EvWriter *writer);
void ev_write_statements(EvWriter *writer, const EvNode *first);
void ev_write_block(EvWriter *writer, const EvNode *block);

#endif
