/* reach_objects.c: an object's properties, and what each class keeps besides. */
#include "guest/quickjs/state/reach.h"

/* It ends the named properties, and no atom is put as it. */
#define INDEXED_FOLLOW (UINT64_C(1) << 40)

static void put_object(EvJsWalk *walk, const QjsObject *object)
{
    ev_js_put_node(walk, object, ev_js_visit_object);
}

static void put_variables(EvJsWalk *walk, QjsVariable *const *variables, size_t count)
{
    ev_js_see_block(walk, (const void *)variables, 0);
    ev_js_put(walk, count);
    for (size_t i = 0; i < count; i++)
        ev_js_put_node(walk, variables[i], ev_js_visit_variable);
}

static void put_property(EvJsWalk *walk, const QjsProperty *property, unsigned flags)
{
    switch (flags & JS_PROP_TMASK) {
    case JS_PROP_NORMAL:
        ev_js_put_values(walk, &property->value, 1);
        break;
    case JS_PROP_GETSET:
        put_object(walk, property->accessors[0]);
        put_object(walk, property->accessors[1]);
        break;
    case JS_PROP_VARREF:
        ev_js_put_node(walk, property->variable, ev_js_visit_variable);
        break;
    default:
        ev_js_put(walk, property->lazy.kind & QJS_LAZY_KIND_MASK);
        if ((property->lazy.kind & QJS_LAZY_KIND_MASK) == QJS_LAZY_FROM_MODULE)
            ev_js_put_node(walk, property->lazy.source, ev_js_visit_module);
        else
            ev_js_put(walk, (uintptr_t)property->lazy.source);
    }
}

static int compare_words(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool is_dense_array(const QjsObject *object)
{
    return object->class_id == QJS_ARRAY && (object->flags & QJS_HAS_ITEMS) != 0;
}

/* No script can see in which order these were added, or whether QuickJS keeps them as a row. That
 * matters, since Promise.all fills its array in the order of arrival. */
static void put_indexed(EvJsWalk *walk, const QjsObject *object, uint64_t *indexes, size_t count)
{
    if (is_dense_array(object)) {
        ev_js_put(walk, object->array.count);
        ev_js_put_values(walk, object->array.items, object->array.count);
        ev_js_put(walk, 0);
        return;
    }
    if (count > 1)
        qsort(indexes, count, sizeof *indexes, compare_words);
    const QjsShapeEntry *entries = object->shape->entries;
    size_t dense = 0;
    while (dense < count && indexes[dense] >> 32 == dense &&
           entries[(uint32_t)indexes[dense]].flags == JS_PROP_C_W_E)
        dense++;
    ev_js_put(walk, dense);
    for (size_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)indexes[i];
        if (i >= dense)
            ev_js_put(walk, (uint64_t)entries[at].name << 32 | entries[at].flags);
        put_property(walk, &object->properties[at], entries[at].flags);
    }
    ev_js_put(walk, 0);
}

/* Whether two objects share a shape cannot be seen, so each puts its own. */
static void put_properties(EvJsWalk *walk, const QjsObject *object)
{
    const QjsShape *shape = object->shape;
    EvJsReach *reach = (EvJsReach *)walk;
    reach->indexes.count = 0;
    ev_js_see(walk, &shape->count, sizeof shape->count);
    ev_js_see(walk, (const void *)&shape->prototype, sizeof(void *));
    ev_js_see(walk, shape->entries, (size_t)shape->count * sizeof *shape->entries);
    ev_js_see(walk, object->properties, (size_t)shape->count * sizeof *object->properties);
    put_object(walk, shape->prototype);
    for (int i = 0; i < shape->count; i++) {
        QjsShapeEntry entry = shape->entries[i];
        if (entry.name >= QJS_ATOM_IS_NUMBER)
            EV_PUSH(reach->indexes,
                    (uint64_t)(entry.name - QJS_ATOM_IS_NUMBER) << 32 | (uint32_t)i);
        if (entry.name == JS_ATOM_NULL || entry.name >= QJS_ATOM_IS_NUMBER)
            continue;
        ev_js_put_atom(walk, entry.name);
        ev_js_put(walk, entry.flags);
        put_property(walk, &object->properties[i], entry.flags);
    }
    bool has_indexed =
        reach->indexes.count > 0 || (is_dense_array(object) && object->array.count > 0);
    ev_js_put(walk, has_indexed ? INDEXED_FOLLOW : JS_ATOM_NULL);
    if (has_indexed)
        put_indexed(walk, object, reach->indexes.items, reach->indexes.count);
}

/* ---- Classes that keep their data in the object ---- */

static void put_nothing(EvJsWalk *walk, const void *data)
{
    (void)walk, (void)data;
}

static void put_boxed(EvJsWalk *walk, const void *block)
{
    ev_js_put_values(walk, &((const QjsObject *)block)->value, 1);
}

static void put_items(EvJsWalk *walk, const void *block)
{
    const QjsObject *object = block;
    size_t count = (object->flags & QJS_HAS_ITEMS) != 0 ? object->array.count : 0;
    if (object->class_id == QJS_MAPPED_ARGUMENTS) {
        put_variables(walk, count > 0 ? (QjsVariable **)object->array.items : NULL, count);
        return;
    }
    ev_js_put(walk, count);
    ev_js_put_values(walk, object->array.items, count);
}

static void put_native(EvJsWalk *walk, const void *block)
{
    const QjsObject *object = block;
    ev_js_put(walk, object->native.function);
    ev_js_put(walk, object->native.signature);
}

static void put_closure(EvJsWalk *walk, const void *block)
{
    const QjsObject *object = block;
    const QjsBytecode *bytecode = object->closure.bytecode;
    ev_js_put_bytecode(walk, bytecode);
    put_variables(walk, object->closure.captured,
                  object->closure.captured != NULL ? (size_t)bytecode->captured_count : 0);
    put_object(walk, object->closure.home);
}

static void put_regexp(EvJsWalk *walk, const void *block)
{
    const QjsObject *object = block;
    ev_js_put_string(walk, object->pattern_and_code[0]);
    ev_js_put_string(walk, object->pattern_and_code[1]);
}

static void put_resumer(EvJsWalk *walk, const void *block)
{
    ev_js_put_node(walk, ((const QjsObject *)block)->data, ev_js_visit_call);
}

/* Its entries come later. A surveyed one is on the list for good. */
static void put_weak_map(EvJsWalk *walk, const void *block)
{
    if (walk->is_surveying || ev_js_node_name(walk, block) > walk->surveyed)
        EV_PUSH(((EvJsReach *)walk)->weak_maps, (EvJsWeakMap){block, 0});
}

/* ---- Classes that keep it in a block of its own ---- */

static void put_bound_function(EvJsWalk *walk, const void *data)
{
    const QjsBoundFunction *bound = data;
    EV_JS_PUT_VALUES(walk, bound->target_and_receiver);
    ev_js_put(walk, (uint64_t)bound->count);
    ev_js_put_values(walk, bound->values, (size_t)bound->count);
}

static void put_native_data(EvJsWalk *walk, const void *data)
{
    const QjsNativeData *native = data;
    ev_js_put(walk, native->function);
    ev_js_put(walk, (uint64_t)native->magic << 16 | (uint64_t)native->length << 8 | native->count);
    ev_js_put_values(walk, native->values, native->count);
}

static void put_for_in(EvJsWalk *walk, const void *data)
{
    const QjsForIn *loop = data;
    ev_js_see_block(walk, loop->names, 0);
    ev_js_put_values(walk, &loop->object, 1);
    EV_JS_PUT_FIELD(walk, loop->flags);
    ev_js_put(walk, (uint64_t)loop->index << 32 | loop->count);
    ev_js_put(walk, loop->names != NULL);
    for (uint32_t i = 0; loop->names != NULL && i < loop->count; i++) {
        ev_js_put(walk, (uint64_t)loop->names[i].is_enumerable);
        ev_js_put_atom(walk, loop->names[i].atom);
    }
}

static void put_proxy(EvJsWalk *walk, const void *data)
{
    const QjsProxy *proxy = data;
    EV_JS_PUT_VALUES(walk, proxy->target_and_handler);
    EV_JS_PUT_FIELD(walk, proxy->flags);
}

static void put_buffer(EvJsWalk *walk, const void *data)
{
    const QjsBuffer *buffer = data;
    ev_js_put(walk, (uint64_t)buffer->size << 32 | (uint32_t)buffer->most_size);
    EV_JS_PUT_FIELD(walk, buffer->flags);
    ev_js_put_bytes(walk, buffer->bytes, (size_t)buffer->size);
}

static void put_view(EvJsWalk *walk, const void *data)
{
    const QjsView *view = data;
    put_object(walk, view->buffer);
    EV_JS_PUT_FIELD(walk, view->extent);
}

static const QjsMapRecord *record_at(EvJsWalk *walk, const QjsLink *link)
{
    const QjsMapRecord *record = QJS_OWNER(link, QjsMapRecord, link);
    ev_js_see_block(walk, record, sizeof record->references);
    return record;
}

static void put_map(EvJsWalk *walk, const void *data)
{
    const QjsLink *ring = &((const QjsMap *)data)->records;
    for (const QjsLink *link = ring->next; link != ring; link = link->next) {
        const QjsMapRecord *record = record_at(walk, link);
        if (record->is_deleted)
            continue;
        ev_js_put(walk, 1);
        ev_js_put_values(walk, &record->key, 1);
        ev_js_put_values(walk, &record->value, 1);
    }
    ev_js_put(walk, 0);
}

/* Where it rests is told by how many entries lie behind it. */
static void put_map_iterator(EvJsWalk *walk, const void *data)
{
    const QjsMapIterator *iterator = data;
    uint64_t behind = 0;
    if (JS_IsObject(iterator->map) && iterator->last != NULL) {
        const QjsMap *map = ((const QjsObject *)JS_VALUE_GET_PTR(iterator->map))->data;
        for (const QjsLink *link = &iterator->last->link; link != &map->records;
             link = link->previous)
            behind += !record_at(walk, link)->is_deleted;
    }
    ev_js_put_values(walk, &iterator->map, 1);
    ev_js_put(walk, (uint64_t)iterator->kind);
    ev_js_put(walk, behind);
}

static void put_array_iterator(EvJsWalk *walk, const void *data)
{
    const QjsArrayIterator *iterator = data;
    ev_js_put_values(walk, &iterator->object, 1);
    EV_JS_PUT_FIELD(walk, iterator->kind_and_index);
}

static void put_match_iterator(EvJsWalk *walk, const void *data)
{
    const QjsMatchIterator *iterator = data;
    EV_JS_PUT_VALUES(walk, iterator->regexp_and_text);
    EV_JS_PUT_FIELD(walk, iterator->flags);
}

static void put_iterator_helper(EvJsWalk *walk, const void *data)
{
    const QjsIteratorHelper *helper = data;
    EV_JS_PUT_VALUES(walk, helper->values);
    ev_js_put(walk, (uint64_t)helper->count);
    ev_js_put(walk,
              (uint64_t)helper->kind << 2 | (uint64_t)helper->is_running << 1 | helper->is_done);
}

static void put_wrapped_iterator(EvJsWalk *walk, const void *data)
{
    EV_JS_PUT_VALUES(walk, ((const QjsWrappedIterator *)data)->iterator_and_next);
}

static void put_generator(EvJsWalk *walk, const void *data)
{
    const QjsGenerator *generator = data;
    ev_js_put(walk, (uint64_t)generator->state);
    ev_js_put_node(walk, generator->call, ev_js_visit_call);
}

static void put_async_generator(EvJsWalk *walk, const void *data)
{
    const QjsAsyncGenerator *generator = data;
    const QjsLink *ring = &generator->requests;
    ev_js_put(walk, (uint64_t)generator->state);
    ev_js_put_node(walk, generator->call, ev_js_visit_call);
    for (const QjsLink *link = ring->next; link != ring; link = link->next) {
        const QjsGeneratorRequest *request = (const QjsGeneratorRequest *)link;
        ev_js_see_block(walk, request, 0);
        ev_js_put(walk, (uint64_t)request->kind + 1);
        EV_JS_PUT_VALUES(walk, request->values);
    }
    ev_js_put(walk, 0);
}

static void put_promise(EvJsWalk *walk, const void *data)
{
    const QjsPromise *promise = data;
    ev_js_put(walk, (uint64_t)promise->state << 32 | (uint32_t)promise->is_handled);
    ev_js_put_values(walk, &promise->result, 1);
    for (const QjsLink *ring = promise->reactions; ring < promise->reactions + 2; ring++) {
        for (const QjsLink *link = ring->next; link != ring; link = link->next) {
            ev_js_see_block(walk, link, 0);
            ev_js_put(walk, 1);
            EV_JS_PUT_VALUES(walk, ((const QjsReaction *)link)->values);
        }
        ev_js_put(walk, 0);
    }
}

static void visit_latch(EvJsWalk *walk, const void *block)
{
    EV_JS_PUT_FIELD(walk, ((const QjsLatch *)block)->is_used);
}

static void put_settler(EvJsWalk *walk, const void *data)
{
    const QjsSettler *settler = data;
    ev_js_put_values(walk, &settler->promise, 1);
    ev_js_put_node(walk, settler->latch, visit_latch);
}

/* No script can make a real WeakRef or FinalizationRegistry, and no Node has Iterator.concat. */
static const struct {
    EvJsVisitor *of_object, *of_data;
} classes[QJS_CLASSES] = {
    [QJS_OBJECT] = {.of_object = put_nothing},
    [QJS_ERROR] = {.of_object = put_nothing},
    [QJS_NAMESPACE] = {.of_object = put_nothing},
    [QJS_ITERATOR] = {.of_object = put_nothing},
    [QJS_NUMBER] = {.of_object = put_boxed},
    [QJS_STRING] = {.of_object = put_boxed},
    [QJS_BOOLEAN] = {.of_object = put_boxed},
    [QJS_SYMBOL] = {.of_object = put_boxed},
    [QJS_BIG_INT] = {.of_object = put_boxed},
    [QJS_DATE] = {.of_object = put_boxed},
    [QJS_GLOBAL] = {.of_object = put_boxed},
    [QJS_ARRAY] = {.of_object = put_nothing},
    [QJS_ARGUMENTS] = {.of_object = put_items},
    [QJS_MAPPED_ARGUMENTS] = {.of_object = put_items},
    [QJS_NATIVE] = {.of_object = put_native},
    [QJS_CLOSURE] = {.of_object = put_closure},
    [QJS_GENERATOR_FUNCTION] = {.of_object = put_closure},
    [QJS_ASYNC_FUNCTION] = {.of_object = put_closure},
    [QJS_ASYNC_GENERATOR_FUNCTION] = {.of_object = put_closure},
    [QJS_REGEXP] = {.of_object = put_regexp},
    [QJS_RESUME_WITH_VALUE] = {.of_object = put_resumer},
    [QJS_RESUME_WITH_THROW] = {.of_object = put_resumer},
    [QJS_WEAK_MAP] = {.of_object = put_weak_map},
    [QJS_WEAK_SET] = {.of_object = put_weak_map},
    [QJS_BOUND_FUNCTION] = {.of_data = put_bound_function},
    [QJS_NATIVE_WITH_DATA] = {.of_data = put_native_data},
    [QJS_FOR_IN] = {.of_data = put_for_in},
    [QJS_PROXY] = {.of_data = put_proxy},
    [QJS_BUFFER] = {.of_data = put_buffer},
    [QJS_SHARED_BUFFER] = {.of_data = put_buffer},
    [QJS_DATA_VIEW] = {.of_data = put_view},
    [QJS_MAP] = {.of_data = put_map},
    [QJS_SET] = {.of_data = put_map},
    [QJS_MAP_ITERATOR] = {.of_data = put_map_iterator},
    [QJS_SET_ITERATOR] = {.of_data = put_map_iterator},
    [QJS_ARRAY_ITERATOR] = {.of_data = put_array_iterator},
    [QJS_STRING_ITERATOR] = {.of_data = put_array_iterator},
    [QJS_MATCH_ITERATOR] = {.of_data = put_match_iterator},
    [QJS_ITERATOR_HELPER] = {.of_data = put_iterator_helper},
    [QJS_WRAPPED_ITERATOR] = {.of_data = put_wrapped_iterator},
    [QJS_ASYNC_FROM_SYNC] = {.of_data = put_wrapped_iterator},
    [QJS_GENERATOR] = {.of_data = put_generator},
    [QJS_ASYNC_GENERATOR] = {.of_data = put_async_generator},
    [QJS_PROMISE] = {.of_data = put_promise},
    [QJS_RESOLVER] = {.of_data = put_settler},
    [QJS_REJECTER] = {.of_data = put_settler},
};

static bool put_by_class(EvJsWalk *walk, const QjsObject *object)
{
    unsigned id = object->class_id;
    if (id >= QJS_FIRST_TYPED_ARRAY && id < QJS_DATA_VIEW)
        id = QJS_DATA_VIEW;
    /* One of evsim's own classes can keep something only there. */
    if (id >= QJS_CLASSES)
        return object->data == NULL;
    if (classes[id].of_object == NULL && classes[id].of_data == NULL)
        return false;
    if (classes[id].of_object != NULL) {
        classes[id].of_object(walk, object);
        return true;
    }
    /* It has none if its constructor threw. */
    ev_js_put(walk, object->data != NULL);
    ev_js_see_block(walk, object->data, 0);
    if (object->data != NULL)
        classes[id].of_data(walk, object->data);
    return true;
}

void ev_js_visit_object(EvJsWalk *walk, const void *block)
{
    EvJsReach *reach = (EvJsReach *)walk;
    const QjsObject *object = block;
    ev_js_see_block(walk, object, offsetof(QjsObject, shape));
    ev_js_see(walk, &object->flags, offsetof(QjsObject, link) - offsetof(QjsObject, flags));
    if (object->shape == NULL) {
        ev_js_put(walk, 0);
        return;
    }
    unsigned flags = object->flags & ~(is_dense_array(object) ? QJS_HAS_ITEMS : 0U);
    ev_js_put(walk, (uint64_t)object->class_id << 8 | flags);
    put_properties(walk, object);
    if (!reach->put_foreign(reach, JS_MKPTR(JS_TAG_OBJECT, (void *)object)) &&
        !put_by_class(walk, object))
        ev_js_put(walk, ++reach->unknowns_met);
}
