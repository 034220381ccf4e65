/* hints.h: what a script's words suggest about where and how it is meant to run. */
#ifndef EV_JS_HINTS_H
#define EV_JS_HINTS_H

#include "model/world.h"

typedef enum {
    EV_JS_CLASSIC,
    EV_JS_COMMON, /* Compiled as a function of exports, require, module, __filename, __dirname. */
    EV_JS_MODULE
} EvJsFormat;

enum {
    EV_JS_HINT_NODE = 1,
    EV_JS_HINT_BROWSER = 2,
    EV_JS_HINT_COMMON = 4, /* CommonJS, which a bundler would bring to a browser too. */
    EV_JS_HINT_MODULE = 8,
    EV_JS_HINT_NEEDS_NODE = 16, /* And neither a bundler nor a `catch` makes up for it. */
    EV_JS_HINT_LOADS = 32       /* It names a file or a package. */
};

/* A module's name, as written after `from`, `import` or `require`. */
typedef struct {
    EvStr name;
    EvStr clause; /* From `import` or `export` to the name, unless it is a call. */
    bool is_required;
    bool is_guarded; /* It lies in a `try` block, or `then` or `catch` is called on the result. */
    bool has_attributes;
} EvJsRequest;

typedef EV_VEC(EvJsRequest) EvJsRequests;

/* Comments, strings and whatever is tested with `typeof` give no hints. */
unsigned ev_js_hints(const EvFile *file);

void ev_js_find_requests(const EvFile *file, EvJsRequests *requests);

/* Whether the byte at `at` lies in a `try` block. */
bool ev_js_is_tried(const EvFile *file, const char *at);

/* Whether a syntax error at `span` is a `using` declaration, which QuickJS does not know. */
bool ev_js_declares_resource(const EvFile *file, EvSpan span);

/* Whether a file lies in some node_modules. */
bool ev_js_is_packaged(const EvFile *file);

EvJsFormat ev_js_entry_format(const EvWorld *world, const EvFile *file, bool is_node);

/* Settles a host that was only guessed, and which hosts the script is unfit for. */
void ev_js_settle_host(EvWorld *world, const EvFile *file, unsigned hints);

static inline bool ev_js_is_word_byte(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (uint8_t)c >= 0x80;
}

#endif
