#include "guest/quickjs/state/lazy.h"

static void list_those_of(EvJsLazies *lazies, const QjsObject *object)
{
    for (int i = 0; object->shape != NULL && i < object->shape->count; i++) {
        QjsShapeEntry entry = object->shape->entries[i];
        const QjsProperty *place = &object->properties[i];
        if (entry.name != JS_ATOM_NULL && (entry.flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT)
            EV_PUSH(*lazies, (EvJsLazy){object, entry.name, place, place->lazy.kind});
    }
}

void ev_js_lazies_list(EvJsLazies *lazies, JSContext *context)
{
    const QjsLink *ring = &((const QjsContext *)context)->runtime->collectable;
    for (const QjsLink *link = ring->next; link != ring; link = link->next) {
        const QjsHeader *header = QJS_OWNER(link, QjsHeader, link);
        if (qjs_type(header) == QJS_IS_OBJECT)
            list_those_of(lazies, (const QjsObject *)header);
    }
}

/* A sealed block is never used again, so a place can be read even if its object has gone. */
void ev_js_lazies_keep_read(EvJsLazies *lazies)
{
    size_t kept = 0;
    for (size_t i = 0; i < lazies->count; i++) {
        if (lazies->items[i].place->lazy.kind != lazies->items[i].kind)
            lazies->items[kept++] = lazies->items[i];
    }
    lazies->count = kept;
}

void ev_js_lazies_make(EvJsLazies *lazies, JSContext *context)
{
    for (size_t i = 0; i < lazies->count; i++) {
        JSValue object = JS_MKPTR(JS_TAG_OBJECT, (void *)lazies->items[i].object);
        JS_FreeValue(context, JS_GetProperty(context, object, lazies->items[i].name));
    }
    lazies->count = 0;
}
