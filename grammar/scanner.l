/* scanner.l: splits the text into tokens. The work behind each rule is in src/guest/evl/lang/scan.c. The
 * text is known to be UTF-8 with no NUL, and every line ends in LF. */

%option reentrant prefix="ev_scanner_" outfile="lex.yy.c" extra-type="EvScan *"
%option 8bit never-interactive nodefault noyywrap noinput nounput warn

%{
#include "guest/evl/lang/scan.h"

#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, ev_out_of_memory())
#define YY_USER_ACTION \
    if (ev_front_stopped(yyextra->front)) \
        return 0; \
    yyextra->span = (EvSpan){yyextra->span.end, yyextra->span.end + (uint32_t)yyleng};

#define TOKEN(kind) ev_scan_token(yyextra, EV_TOKEN_##kind, 0)
#define OPERATOR(kind, op) ev_scan_token(yyextra, EV_TOKEN_##kind, EV_OP_##op)
%}

%x TEXT

TAIL      [\x80-\xBF]
NON_ASCII [\xC2-\xF4]{TAIL}+

/* Unicode's spaces, the byte order mark, and the line and paragraph separators. */
SPACE     [ \t\v\f]|\xC2\xA0|\xE1\x9A\x80|\xE2\x80[\x80-\x8A\xAF]|\xE2\x81\x9F|\xE3\x80\x80|\xEF\xBB\xBF
LINE_END  \n|\xE2\x80[\xA8\xA9]

/* Whatever may be a letter: all but the above and general punctuation. scan.c looks closer. */
WIDE_2    \xC2[\xA1-\xBF]|[\xC3-\xDF]{TAIL}
WIDE_E1   \xE1([\x80-\x99\x9B-\xBF]{TAIL}|\x9A[\x81-\xBF])
WIDE_E2   \xE2([\x82-\xBF]{TAIL}|\x81[\xB0-\xBF])
WIDE_E3   \xE3([\x81-\xBF]{TAIL}|\x80[\x81-\xBF])
WIDE_EF   \xEF([\x80-\xBA\xBC-\xBF]{TAIL}|\xBB[\x80-\xBE])
WIDE_REST [\xE0\xE4-\xEE]{TAIL}{2}|[\xF0-\xF4]{TAIL}{3}
LETTER    [A-Za-z_$]|{WIDE_2}|{WIDE_E1}|{WIDE_E2}|{WIDE_E3}|{WIDE_EF}|{WIDE_REST}
WORD_PART {LETTER}|[0-9]

DIGITS    [0-9][0-9_]*
DECIMAL   ({DIGITS}("."{DIGITS}?)?|"."{DIGITS})([eE][+-]?{DIGITS})?
HEX       [0-9A-Fa-f]

CURLY     \xE2\x80[\x98-\x9F]
NOT_CURLY [^\n\xE2]|\xE2[^\x80]|\xE2\x80[^\x98-\x9F]

%%

{SPACE}+                     |
("#"|"//").*                 ;
{LINE_END}                   ev_scan_line_end(yyextra);
"/*"([^*]|"*"+[^*/])*"*"+"/" { yyextra->at_line_start |= strchr(yytext, '\n') != NULL; }
"/*"                         { ev_scan_endless_comment(yyextra); return 0; }

"log"       TOKEN(LOG);
"work"      TOKEN(WORK);
"repeat"    TOKEN(REPEAT);
"let"       TOKEN(LET);
"const"     TOKEN(CONST);
"function"  TOKEN(FUNCTION);
"async"     TOKEN(ASYNC);
"await"     TOKEN(AWAIT);
"if"        TOKEN(IF);
"else"      TOKEN(ELSE);
"while"     TOKEN(WHILE);
"for"       TOKEN(FOR);
"break"     TOKEN(BREAK);
"continue"  TOKEN(CONTINUE);
"return"    TOKEN(RETURN);
"throw"     TOKEN(THROW);
"try"       TOKEN(TRY);
"catch"     TOKEN(CATCH);
"finally"   TOKEN(FINALLY);
"true"      TOKEN(TRUE);
"false"     TOKEN(FALSE);
"null"      TOKEN(NULL);

{LETTER}{WORD_PART}*   ev_scan_name(yyextra);
{DIGITS}/".."          ev_scan_number(yyextra);
{DECIMAL}{WORD_PART}*  ev_scan_number(yyextra);

"("         TOKEN(OPEN_PAREN);
")"         TOKEN(CLOSE_PAREN);
"["         TOKEN(OPEN_BRACKET);
"]"         TOKEN(CLOSE_BRACKET);
"{"         ev_scan_open_brace(yyextra);
"}"         { if (ev_scan_close_brace(yyextra)) BEGIN(TEXT); }
";"         TOKEN(END);
","         TOKEN(COMMA);
"."         TOKEN(DOT);
".."        TOKEN(RANGE);
"=>"        TOKEN(ARROW);
"="         TOKEN(ASSIGN);
"||"        TOKEN(OR);
"&&"        TOKEN(AND);
"+"         TOKEN(PLUS);
"-"         TOKEN(MINUS);
"!"         TOKEN(NOT);
"*"         OPERATOR(PRODUCT, MULTIPLY);
"/"         OPERATOR(PRODUCT, DIVIDE);
"%"         OPERATOR(PRODUCT, REMAINDER);
"<"         OPERATOR(COMPARISON, LESS);
"<="        OPERATOR(COMPARISON, LESS_EQUAL);
">"         OPERATOR(COMPARISON, GREATER);
">="        OPERATOR(COMPARISON, GREATER_EQUAL);
"=="|"==="  OPERATOR(EQUALITY, EQUAL);
"!="|"!=="  OPERATOR(EQUALITY, NOT_EQUAL);
"+="        OPERATOR(UPDATE, ADD);
"-="        OPERATOR(UPDATE, SUBTRACT);
"*="        OPERATOR(UPDATE, MULTIPLY);
"/="        OPERATOR(UPDATE, DIVIDE);
"%="        OPERATOR(UPDATE, REMAINDER);

"++"|"--"|"**"|"??"|"?."|"..."|"<<"|">>"|"||="|"&&="|"??="|[?:&|^~]  TOKEN(FOREIGN);

["'`]       { ev_scan_open_string(yyextra, yytext[0]); BEGIN(TEXT); }

<TEXT>{
[^\\$"'`\n]+|"$"             ev_append(&yyextra->text, (EvStr){yytext, (size_t)yyleng});
["'`\n]                      { if (ev_scan_quote_or_line_end(yyextra, yytext[0])) BEGIN(INITIAL); }
"${"                         { ev_scan_open_hole(yyextra); BEGIN(INITIAL); }
\\x{HEX}{2}|\\u{HEX}{4}      ev_scan_code_point(yyextra, yytext + 2);
\\u"{"{HEX}+"}"              ev_scan_code_point(yyextra, yytext + 3);
\\([xu1-9]|0[0-9])           ev_scan_bad_escape(yyextra);
\\{LINE_END}                 ;
\\[\x01-\x7F]                ev_scan_escape(yyextra, yytext[1]);
\\                           ;
}

{CURLY}({NOT_CURLY}*({CURLY}{WORD_PART}{NOT_CURLY}*)*{CURLY})?  ev_scan_curly_quotes(yyextra);
"```".*                      ev_scan_debris(yyextra, "a Markdown code fence");
\x1B"["[0-9;]*[A-Za-z]       ev_scan_debris(yyextra, "a terminal's colour code");
{NON_ASCII}|.                ev_scan_stray_character(yyextra);

<*><<EOF>>                   { ev_scan_end_of_text(yyextra, YY_START == TEXT); return 0; }

%%

void ev_scan(EvFront *front)
{
    EvScan scan = {.front = front, .span = {0, front->file->start}, .at_line_start = true};
    yyscan_t scanner;
    if (yylex_init_extra(&scan, &scanner) != 0)
        ev_out_of_memory();
    yy_scan_bytes(front->file->text.bytes, (int)front->file->text.size, scanner);
    yylex(scanner);
    yylex_destroy(scanner);
    ev_scan_finish(&scan);
}
