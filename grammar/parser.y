/* parser.y: the grammar of statements. Actions only build nodes; the resolver checks them.
 * The tokens come from src/guest/evl/lang/layout.c, which has taken the directives out, marked the end of
 * each statement, and made sure that the brackets pair up. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {ev_yy}
%define api.token.prefix {EV_TOKEN_}
%define api.token.raw
%define api.value.type union
%define api.location.type {EvSpan}
%define parse.error custom
%define parse.lac full
%locations
%param {EvFront *front}

%code requires {
#include "guest/evl/lang/syntax.h"
}

%code {
/* Room for any tree within EV_MAX_TREE_DEPTH. */
#define YYMAXDEPTH (10 * EV_MAX_TREE_DEPTH)

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (count) > 0 ? ev_span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) \
                          : (EvSpan){YYRHSLOC(parts, 0).end, YYRHSLOC(parts, 0).end})

#define NODE(where, what, ...) \
    ev_node(front, &(EvNode){.kind = EV_NODE_##what, .span = (where), __VA_ARGS__})
#define BINARY(where, op, left, right) NODE(where, BINARY, .operation = {op, left, right})
#define NO_NODES ((EvNodes){NULL, NULL})

static int yylex(EV_YYSTYPE *value, EvSpan *span, EvFront *front);
static void yyerror(const EvSpan *span, EvFront *front, const char *message);
}

%token EOF 0
%token END "end of statement"
%token BAD     /* A mistake that has been reported. */
%token FOREIGN /* Punctuation that JavaScript has and this language lacks. */
%token <EvNode *> NAME NUMBER STRING TEMPLATE_START TEMPLATE_MIDDLE TEMPLATE_END

/* The reserved words. tokens.h relies on the first and the last. */
%token LOG "log" WORK "work" REPEAT "repeat" LET "let" CONST "const" FUNCTION "function"
%token ASYNC "async" AWAIT "await" IF "if" ELSE "else" WHILE "while" FOR "for" BREAK "break"
%token CONTINUE "continue" RETURN "return" THROW "throw" TRY "try" CATCH "catch"
%token FINALLY "finally" TRUE "true" FALSE "false" NULL "null"

%token LOG_CALL /* A `log` whose parentheses hold all of its values. */
%token OF "of"
%token OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]"
%token OPEN_BRACE "{" CLOSE_BRACE "}"

/* What a statement cannot end with. layout.c relies on the first and the last. */
%token COMMA "," DOT "." ARROW "=>" ASSIGN "="
%token <EvOpcode> UPDATE "+=" EQUALITY "==" COMPARISON "<" PRODUCT "*"
%token OR "||" AND "&&" RANGE ".." PLUS "+" MINUS "-" NOT "!"

%left "||"
%left "&&"
%left "=="
%left "<"
%nonassoc ".."
%left "+" "-"
%left "*"
%precedence "!"

%type <EvNodes> statements finished last declarators names parameters values arguments template
%type <EvNode *> statement declarator if otherwise body finalizer caught
%type <EvNode *> expression postfix primary block callback
%type <bool> declare loop_declare async

%%

script:
  statements  { front->scenario->tree = ev_node_script(front, $statements.first); }
;

statements:
  last
| finished last  { $$ = ev_nodes_join($finished, $last); }
;

finished:
  last END
| finished[done] last END  { $$ = ev_nodes_join($done, $last); }
;

last:
  %empty               { $$ = NO_NODES; }
| statement            { $$ = ev_nodes_add(NO_NODES, $statement); }
| declare declarators  { $$ = ev_nodes_declare($declarators, $declare); }
;

declare:
  "let"    { $$ = false; }
| "const"  { $$ = true; }
;

declarators:
  declarator                        { $$ = ev_nodes_add(NO_NODES, $declarator); }
| declarators[list] "," declarator  { $$ = ev_nodes_add($list, $declarator); }
;

declarator:
  NAME                 { $$ = NODE(@$, LET, .declaration = {.name = $NAME}); }
| NAME "=" expression  { $$ = NODE(@$, LET, .declaration = {.name = $NAME, .value = $expression}); }
;

statement:
  expression
| if
| postfix "=" expression       { $$ = NODE(@$, ASSIGN, .operation = {EV_OP_NULL, $1, $3}); }
| postfix "+=" expression      { $$ = NODE(@$, ASSIGN, .operation = {$2, $1, $3}); }
| "log"                        { $$ = NODE(@$, LOG, .items = NULL); }
| "log" values                 { $$ = NODE(@$, LOG, .items = $values.first); }
| LOG_CALL "(" arguments ")"   { $$ = NODE(@$, LOG, .items = $arguments.first); }
| "work" expression            { $$ = NODE(@$, WORK, .operand = $expression); }
| "break"                      { $$ = NODE(@$, BREAK, .operand = NULL); }
| "continue"                   { $$ = NODE(@$, CONTINUE, .operand = NULL); }
| "return"                     { $$ = NODE(@$, RETURN, .operand = NULL); }
| "return" expression          { $$ = NODE(@$, RETURN, .operand = $expression); }
| "throw" expression           { $$ = NODE(@$, THROW, .operand = $expression); }
| async NAME "(" parameters ")" body
    {
        EvNode *function = NODE(@$, FUNCTION, .function = {$parameters.first, $body, NULL, $async});
        $$ = NODE(@$, DECLARE, .declaration = {.name = $NAME, .value = function});
    }
| "while" "(" expression ")"[close] body
    { $$ = NODE(@$, WHILE, .loop = {NULL, $expression, $body, ev_span_join(@1, @close), false}); }
| "repeat" "(" expression ")"[close] body
    { $$ = NODE(@$, REPEAT, .loop = {NULL, $expression, $body, ev_span_join(@1, @close), false}); }
| "for" "(" loop_declare[is_const] NAME "of" expression ")"[close] body
    { $$ = NODE(@$, FOR, .loop = {$NAME, $expression, $body, ev_span_join(@1, @close), $is_const}); }
| "try" body "finally" body[final]
    { $$ = NODE(@$, TRY, .attempt = {$2, NULL, $final, NULL}); }
| "try" body "catch" caught body[handler] finalizer
    { $$ = NODE(@$, TRY, .attempt = {$2, $handler, $finalizer, $caught}); }
| error
    {
        if (ev_front_stopped(front))
            YYABORT;
        ev_skip_statement(front);
        yyclearin;
        yyerrok;
        $$ = NODE(@$, ERROR, .operand = NULL);
    }
;

async:
  "function"          { $$ = false; }
| "async" "function"  { $$ = true; }
;

loop_declare:
  %empty  { $$ = false; }
| declare
;

if:
  "if" "(" expression ")" body otherwise
    { $$ = NODE(@$, IF, .branch = {$expression, $body, $otherwise}); }
;

otherwise:
  %empty       { $$ = NULL; }
| "else" body  { $$ = $body; }
| "else" if    { $$ = $if; }
;

caught:
  %empty        { $$ = NULL; }
| "(" NAME ")"  { $$ = $NAME; }
;

finalizer:
  %empty          { $$ = NULL; }
| "finally" body  { $$ = $body; }
;

body:
  "{" statements "}"  { $$ = NODE(@$, BLOCK, .block = {.statements = $statements.first}); }
;

block:
  body  { $$ = NODE(@$, FUNCTION, .function = {.body = $body}); }
| "{" names "=>" statements "}"
    {
        EvNode *body = NODE(@$, BLOCK, .block = {.statements = $statements.first});
        $$ = NODE(@$, FUNCTION, .function = {.parameters = $names.first, .body = body});
    }
;

callback:
  block
| "async" block  { $$ = $block; $$->function.is_async = true; }
;

names:
  NAME                  { $$ = ev_nodes_add(NO_NODES, $NAME); }
| names[list] "," NAME  { $$ = ev_nodes_add($list, $NAME); }
;

parameters:
  %empty  { $$ = NO_NODES; }
| names
| names ","
;

values:
  expression                   { $$ = ev_nodes_add(NO_NODES, $expression); }
| values[list] "," expression  { $$ = ev_nodes_add($list, $expression); }
;

arguments:
  %empty  { $$ = NO_NODES; }
| values
| values ","
;

expression:
  postfix
| expression "||" expression     { $$ = BINARY(@$, EV_OP_OR, $1, $3); }
| expression "&&" expression     { $$ = BINARY(@$, EV_OP_AND, $1, $3); }
| expression "==" expression     { $$ = BINARY(@$, $2, $1, $3); }
| expression "<" expression      { $$ = BINARY(@$, $2, $1, $3); }
| expression ".." expression     { $$ = BINARY(@$, EV_OP_RANGE, $1, $3); }
| expression "+" expression      { $$ = BINARY(@$, EV_OP_ADD, $1, $3); }
| expression "-" expression      { $$ = BINARY(@$, EV_OP_SUBTRACT, $1, $3); }
| expression "*" expression      { $$ = BINARY(@$, $2, $1, $3); }
| "!" expression                 { $$ = NODE(@$, UNARY, .operation = {EV_OP_NOT, $2, NULL}); }
| "-" expression %prec "!"       { $$ = NODE(@$, UNARY, .operation = {EV_OP_NEGATE, $2, NULL}); }
| "await" expression %prec "!"   { $$ = NODE(@$, AWAIT, .operand = $2); }
;

postfix:
  primary
| postfix "." NAME               { $$ = NODE(@$, PROPERTY, .property = {.object = $1, .name = $NAME}); }
| postfix "[" expression "]"     { $$ = NODE(@$, INDEX, .operation = {EV_OP_GET_INDEX, $1, $expression}); }
| postfix "(" arguments ")"      { $$ = ev_node_call(front, @$, $1, $arguments.first); }
| postfix callback               { $$ = ev_node_trail(front, @1, $1, $callback); }
;

primary:
  NAME
| NUMBER
| STRING
| "null"                 { $$ = NODE(@$, NULL, .operand = NULL); }
| "true"                 { $$ = NODE(@$, BOOLEAN, .boolean = true); }
| "false"                { $$ = NODE(@$, BOOLEAN, .boolean = false); }
| "(" expression ")"     { $$ = $expression; }
| "[" arguments "]"      { $$ = NODE(@$, LIST, .items = $arguments.first); }
| template TEMPLATE_END  { $$ = NODE(@$, TEMPLATE, .items = ev_nodes_add($template, $2).first); }
| callback               { $$ = $1->function.is_async ? NODE(@$, ASYNC, .operand = $1) : $1; }
;

template:
  TEMPLATE_START expression            { $$ = ev_nodes_add(ev_nodes_add(NO_NODES, $1), $2); }
| template TEMPLATE_MIDDLE expression  { $$ = ev_nodes_add(ev_nodes_add($1, $2), $3); }
;

%%

static int yylex(EV_YYSTYPE *value, EvSpan *span, EvFront *front)
{
    const EvToken *token = &front->tokens.items[front->next_token++];
    *span = token->span;
    if (token->kind >= EV_TOKEN_NAME && token->kind <= EV_TOKEN_TEMPLATE_END)
        value->EV_TOKEN_NAME = ev_node_leaf(front, token);
    else
        value->EV_TOKEN_UPDATE = (EvOpcode)token->value;
    return ev_front_stopped(front) ? EV_TOKEN_EV_YYerror : token->kind;
}

static int yyreport_syntax_error(const yypcontext_t *context, EvFront *front)
{
    yysymbol_kind_t kinds[YYNTOKENS];
    bool expected[YYNTOKENS] = {false};
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int i = 0; i < count; i++)
        expected[kinds[i]] = true;
    ev_report_syntax_error(front, expected);
    return 0;
}

/* Bison calls this only when its stack is full. */
static void yyerror(const EvSpan *span, EvFront *front, const char *message)
{
    (void)message;
    ev_report_too_deep(front, *span);
}

void ev_parse(EvFront *front)
{
    if (yyparse(front) != 0)
        front->gave_up = true;
}
