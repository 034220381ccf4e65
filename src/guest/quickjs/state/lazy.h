/* lazy.h: QuickJS makes each built-in function when it is first read. That changes a sealed object,
 * which every key must then put whole, with the new function. So those that a first run has read
 * are made before the memory is sealed again. No script can tell. A zeroed value knows of none. */
#ifndef EV_JS_LAZY_H
#define EV_JS_LAZY_H

#include "base/alloc.h"
#include "guest/quickjs/state/layout.h"

typedef struct {
    const QjsObject *object;
    JSAtom name;
    const QjsProperty *place;
    uintptr_t kind; /* What that began with, while it was lazy. */
} EvJsLazy;

typedef EV_VEC(EvJsLazy) EvJsLazies;

/* Lists the properties that are lazy, in memory that was just sealed. */
void ev_js_lazies_list(EvJsLazies *lazies, JSContext *context);
/* After a run, keeps only those that it has read. */
void ev_js_lazies_keep_read(EvJsLazies *lazies);
/* Makes them, once the memory is as it was listed, and forgets them. */
void ev_js_lazies_make(EvJsLazies *lazies, JSContext *context);

#endif
