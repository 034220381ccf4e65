/* ast.h: a scenario's statements as a tree. The parser builds it, the resolver fills in the fields
 * marked "resolved", and the code generator and the exporters read it. Nodes live in the scenario's
 * arena. A sequence is its first node, with the rest behind `next`; an empty one is NULL.
 *
 * EvScenario.tree is an EV_NODE_FUNCTION with no parameters: the main script. No node lies more
 * than EV_MAX_TREE_DEPTH below it, so a walk may recurse into children, but must loop over `next`.
 */
#ifndef EV_LANG_AST_H
#define EV_LANG_AST_H

#include "guest/evl/lang/program.h"

enum {
    EV_MAX_TREE_DEPTH = 5000
};

typedef struct EvNode EvNode;

/* One declaration. Every use of it points to the same EvVariable. */
typedef struct EvVariable {
    EvStr name;
    EvSpan span; /* The name, where it is declared. */
    enum {
        EV_VARIABLE_LET,
        EV_VARIABLE_CONST,
        EV_VARIABLE_FUNCTION,
        EV_VARIABLE_PARAMETER, /* Of a function, or of `catch`. */
        EV_VARIABLE_ELEMENT    /* Global `index` is EvScenario.elements[index]. */
    } kind;
    bool is_global;          /* Declared in the main script's outermost block. */
    bool is_captured;        /* Not global, and used by an inner function: it lives in a box. */
    uint32_t index;          /* A global's number. The code generator puts any other's slot here. */
    const EvNode *function;  /* The function that declares it. */
    struct EvVariable *next; /* In the same block. */
} EvVariable;

/* Each kind names the member of EvNode that it uses. */
typedef enum {
    /* Expressions. Any of them may stand as a statement. Parentheses leave no node. */
    EV_NODE_NULL,
    EV_NODE_BOOLEAN,  /* boolean */
    EV_NODE_NUMBER,   /* number: never negative; a duration is in milliseconds */
    EV_NODE_STRING,   /* string: UTF-8, its escapes decoded */
    EV_NODE_TEMPLATE, /* items: strings and expressions, to be joined as text */
    EV_NODE_LIST,     /* items */
    EV_NODE_NAME,     /* name */
    EV_NODE_ANYTIME,  /* Resolved from a name. */
    EV_NODE_BUILTIN,  /* builtin: resolved from a name, or from such as `Promise.all`, that is not
                         called */
    EV_NODE_FUNCTION, /* function: a block used as a value */
    EV_NODE_ASYNC,  /* operand: `async { }` that runs at once; an async function with no parameters
                     */
    EV_NODE_UNARY,  /* operation: EV_OP_NEGATE or EV_OP_NOT of `left` */
    EV_NODE_BINARY, /* operation: EV_OP_ADD to EV_OP_NOT_EQUAL, EV_OP_AND, EV_OP_OR or EV_OP_RANGE
                     */
    EV_NODE_AWAIT,  /* operand */
    EV_NODE_INDEX,  /* operation: left[right] */
    EV_NODE_PROPERTY,     /* property */
    EV_NODE_CALL,         /* call: of a value, such as the scenario's own function */
    EV_NODE_BUILTIN_CALL, /* call: resolved from a call of a builtin or a method */

    /* Statements. */
    EV_NODE_BLOCK,   /* block: only as the body of something else */
    EV_NODE_LET,     /* declaration: `let` or `const`, as the variable's kind says */
    EV_NODE_DECLARE, /* declaration: `function f() { }`, hoisted to the start of its block */
    EV_NODE_ASSIGN,  /* operation: `left` is a name, an index or .textContent. `op` is EV_OP_NULL
                        for `=`, and EV_OP_ADD to EV_OP_REMAINDER for `+=` and its like */
    EV_NODE_LOG,     /* items */
    EV_NODE_WORK,    /* operand */
    EV_NODE_IF,      /* branch */
    EV_NODE_WHILE,   /* loop */
    EV_NODE_FOR,     /* loop */
    EV_NODE_REPEAT,  /* loop */
    EV_NODE_BREAK,
    EV_NODE_CONTINUE,
    EV_NODE_RETURN, /* operand, or NULL */
    EV_NODE_THROW,  /* operand */
    EV_NODE_TRY,    /* attempt */
    EV_NODE_ERROR   /* Stands for what did not parse. A scenario that can run has none. */
} EvNodeKind;

struct EvNode {
    EvNodeKind kind;
    uint32_t depth; /* The levels of nodes from here down. */
    EvSpan span;    /* All of it. */
    EvNode *next;
    union {
        bool boolean;
        double number;
        EvStr string;
        EvNode *items;
        EvNode *operand;
        EvBuiltinId builtin;
        struct {
            EvStr text;
            uint32_t number; /* Equal names have equal numbers. */
            EvVariable
                *variable; /* Resolved, where the name is declared as well as where it is used. */
        } name;
        struct {
            EvOpcode op;
            EvNode *left, *right;
        } operation;
        struct {
            EvNode *object;
            EvNode *name;    /* An EV_NODE_NAME with no variable. */
            EvPropertyId id; /* Resolved. */
        } property;
        struct {
            /* In a builtin call this is a method's receiver, or else NULL. */
            EvNode *callee;
            /* In a builtin call they are in the order of its signature, which is JavaScript's.
             * Otherwise they are as written, a trailing block last. */
            EvNode *arguments;
            EvSpan span;         /* From the name called to the `)`. */
            EvBuiltinId builtin; /* Resolved. */
            bool has_trailing_block;
        } call;
        struct {
            EvNode *parameters; /* Names. */
            EvNode *body;       /* A block. */
            const char *name;   /* Resolved, for people: see EvFunction. */
            bool is_async;
        } function;
        struct {
            EvNode *statements;
            /* Resolved: what its own `let`, `const` and `function` statements declare, in order. */
            EvVariable *variables;
        } block;
        struct {
            EvNode *name;
            EvNode *value; /* A function for EV_NODE_DECLARE; NULL for `let x` alone. */
            bool is_const;
        } declaration;
        struct {
            EvNode *condition;
            EvNode *then;      /* A block. */
            EvNode *otherwise; /* A block, another `if`, or NULL. */
        } branch;
        struct {
            EvNode *name;    /* The variable of a `for`, else NULL. */
            EvNode *subject; /* The condition, the list or range, or the count. */
            EvNode *body;    /* A block. */
            EvSpan head;     /* From the keyword to the `)`. */
            bool is_const;   /* `for (const x of ...)` */
        } loop;
        struct {
            EvNode *body;      /* A block, as are the next two. */
            EvNode *handler;   /* NULL without `catch`. */
            EvNode *finalizer; /* NULL without `finally`. */
            EvNode *name;      /* The variable of `catch`, or NULL. */
        } attempt;
    };
};

static inline size_t ev_node_count(const EvNode *first)
{
    size_t count = 0;
    for (; first != NULL; first = first->next)
        count++;
    return count;
}

#endif
