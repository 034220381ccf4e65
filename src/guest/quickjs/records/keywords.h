/* keywords.h: finds in a function's text what QuickJS keeps no place for. It places an `await` at
 * the last call or name before it takes effect, which can be many lines from the keyword. */
#ifndef EV_JS_KEYWORDS_H
#define EV_JS_KEYWORDS_H

#include "guest/quickjs/loader/source.h"

/* Offsets are those of spans. `from` is where the function starts. */

/* The innermost `await` or `yield` whose operand holds `near`, or else the first after it. */
EvSpan ev_js_keyword_around(const EvFile *file, uint32_t from, uint32_t near);
/* The first that starts after `after`. */
EvSpan ev_js_keyword_after(const EvFile *file, uint32_t from, uint32_t after);
/* The brace that ends the function, or nowhere for an arrow function that has none. */
EvSpan ev_js_closing_brace(const EvFile *file, uint32_t from);

/* The keyword of the loop that is likeliest to be endless among those that hold `near`: the
 * innermost that does not count, or else the innermost. If none holds it and `may_follow`, that of
 * the function's next loop. */
EvSpan ev_js_loop_around(const EvFile *file, uint32_t from, uint32_t near, bool may_follow);

/* Counts the `throw`s of a file that can have thrown `value`, which is no error, and sets `found`
 * to the last. With `is_literal`, those that spell it out; otherwise those that compute a value. */
size_t ev_js_throws_of(const EvFile *file, EvStr value, bool is_literal, EvSpan *found);

/* `made` is the class in `new Error`. If the error is given a name that a `throw` later in the
 * block has, this is that `throw`; otherwise `made`. */
EvSpan ev_js_throw_of(const EvFile *file, EvSpan made);

#endif
