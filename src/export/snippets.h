/* snippets.h: the JavaScript helpers in js/, of which an exported file gets only those it uses.
 *
 * A line `//// name` starts a snippet. Using any name that a snippet declares at its top level
 * brings in that snippet, and whatever its own code uses. A line that ends in `// if name` or
 * `// unless name` is kept only if that name's snippet is, or is not, in use. Lines that hold only
 * a JSDoc type are left out. */
#ifndef EV_EXPORT_SNIPPETS_H
#define EV_EXPORT_SNIPPETS_H

#include "base/names.h"

typedef struct {
    EvStr text;
    bool is_used;
} EvSnippet;

typedef struct {
    EV_VEC(EvSnippet) list;
    EvNames names;
    EV_VEC(size_t) owners; /* For each name, its snippet. */
} EvSnippets;

void ev_snippets_load(EvSnippets *snippets, bool is_node);
void ev_snippets_free(EvSnippets *snippets);

/* Does nothing if this host has no such helper. */
void ev_snippets_use(EvSnippets *snippets, const char *name);
bool ev_snippets_are_using(const EvSnippets *snippets, const char *name);

/* Appends the snippets in use and all that they need, each line after `indent`. */
void ev_snippets_append(EvSnippets *snippets, EvBuffer *out, const char *indent);

/* After that: appends the names that they declare, but for `let`s, separated by commas. */
void ev_snippets_append_names(const EvSnippets *snippets, EvBuffer *out, const char *indent);

#endif
