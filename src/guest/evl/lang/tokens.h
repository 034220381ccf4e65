/* tokens.h: the kinds of token, which the grammar declares, and questions about them. */
#ifndef EV_LANG_TOKENS_H
#define EV_LANG_TOKENS_H

#include "guest/evl/lang/front.h"
#include "parser.h"

static inline bool ev_token_is_reserved(const EvToken *token)
{
    return token->kind >= EV_TOKEN_LOG && token->kind <= EV_TOKEN_NULL;
}

static inline bool ev_token_opens(const EvToken *token)
{
    return token->kind == EV_TOKEN_OPEN_PAREN || token->kind == EV_TOKEN_OPEN_BRACKET ||
           token->kind == EV_TOKEN_OPEN_BRACE || token->kind == EV_TOKEN_TEMPLATE_START;
}

static inline bool ev_token_closes(const EvToken *token)
{
    return token->kind == EV_TOKEN_CLOSE_PAREN || token->kind == EV_TOKEN_CLOSE_BRACKET ||
           token->kind == EV_TOKEN_CLOSE_BRACE || token->kind == EV_TOKEN_TEMPLATE_END;
}

/* Whether the token is written exactly as `text`. */
static inline bool ev_token_is(const EvFront *front, const EvToken *token, const char *text)
{
    return ev_str_is(ev_front_text(front, token->span), text);
}

#endif
