/* reach.c: values, code, calls, modules and weak maps. */
#include "guest/quickjs/state/reach.h"

enum {
    LONGEST_PLAIN_STRING = 256 /* A longer one is a node, so that it is read only once. */
};

/* In the tag of a function's code, with the number of its digest. */
#define IS_DIGESTED (UINT32_C(1) << 31)
#define HAS_TEMPLATES (UINT32_C(1) << 30)

static EvJsReach *reach_of(EvJsWalk *walk)
{
    return (EvJsReach *)walk;
}

static const QjsContext *context_of(EvJsWalk *walk)
{
    return (const QjsContext *)reach_of(walk)->context;
}

void ev_js_see_block(EvJsWalk *walk, const void *block, size_t start)
{
    if (!walk->is_surveying || block == NULL)
        return;
    ev_js_see(walk, (const char *)block - EV_JS_BLOCK_HEADER, EV_JS_BLOCK_HEADER);
    ev_js_see(walk, (const char *)block + start, ev_js_block_size(block) - start);
}

/* ---- Primitives ---- */

static void put_characters(EvJsWalk *walk, const void *block)
{
    const QjsString *string = block;
    /* An atom's number is used again once its string is freed, which the header shows. */
    ev_js_see(walk, (const char *)string - EV_JS_BLOCK_HEADER, EV_JS_BLOCK_HEADER);
    ev_js_see(walk, &string->references + 1, sizeof(uint32_t));
    ev_js_put(walk, (uint64_t)string->length << 2 | (uint64_t)string->is_wide << 1 | 1);
    ev_js_put_bytes(walk, string->bytes, (size_t)string->length << string->is_wide);
}

void ev_js_put_string(EvJsWalk *walk, const QjsString *string)
{
    if (string != NULL && string->length <= LONGEST_PLAIN_STRING) {
        put_characters(walk, string);
        return;
    }
    ev_js_put(walk, 0);
    ev_js_put_node(walk, string, put_characters);
}

static void visit_symbol(EvJsWalk *walk, const void *block)
{
    const QjsString *symbol = block;
    ev_js_put(walk, (uint64_t)symbol->hash << 2 | symbol->atom_type);
    put_characters(walk, symbol);
}

/* QuickJS may add to any other string in place, but an atom's text is fixed. */
static bool was_sealed_as_atom(const EvJsWalk *walk, const QjsString *string)
{
    const QjsString *then = ev_js_as_sealed(walk, string);
    return then != NULL && then->atom_type == QJS_STRING_ATOM;
}

void ev_js_put_atom(EvJsWalk *walk, JSAtom atom)
{
    if (atom < QJS_FIXED_ATOMS || atom >= QJS_ATOM_IS_NUMBER) {
        ev_js_put(walk, atom);
        return;
    }
    const QjsString *name = context_of(walk)->runtime->atoms[atom];
    ev_js_see(walk, (const char *)name - EV_JS_BLOCK_HEADER, EV_JS_BLOCK_HEADER);
    if (was_sealed_as_atom(walk, name)) {
        ev_js_put(walk, UINT64_C(1) << 63 | (uintptr_t)name);
        return;
    }
    ev_js_put(walk, (uint64_t)name->atom_type << 32);
    if (name->atom_type == QJS_STRING_ATOM)
        ev_js_put_string(walk, name);
    else
        ev_js_put_node(walk, name, visit_symbol);
}

static void visit_rope(EvJsWalk *walk, const void *block)
{
    EV_JS_PUT_VALUES(walk, ((const QjsRope *)block)->halves);
}

static void put_big_int(EvJsWalk *walk, const QjsBigInt *number)
{
    EV_JS_PUT_FIELD(walk, number->count);
    ev_js_put_bytes(walk, number->limbs, number->count * sizeof *number->limbs);
}

static void put_value(EvJsWalk *walk, JSValue value)
{
    const void *block = JS_VALUE_GET_PTR(value);
    ev_js_put(walk, (uint64_t)JS_VALUE_GET_TAG(value));
    switch (JS_VALUE_GET_TAG(value)) {
    case JS_TAG_OBJECT:
        ev_js_put_node(walk, block, ev_js_visit_object);
        break;
    case JS_TAG_STRING:
        ev_js_put_string(walk, block);
        break;
    case JS_TAG_STRING_ROPE:
        ev_js_put_node(walk, block, visit_rope);
        break;
    case JS_TAG_SYMBOL:
        ev_js_put_node(walk, block, visit_symbol);
        break;
    case JS_TAG_BIG_INT:
        put_big_int(walk, block);
        break;
    case JS_TAG_MODULE:
        ev_js_put_node(walk, block, ev_js_visit_module);
        break;
    case JS_TAG_FUNCTION_BYTECODE:
        ev_js_put_bytecode(walk, block);
        break;
    case JS_TAG_INT:
    case JS_TAG_BOOL:
    case JS_TAG_CATCH_OFFSET:
        ev_js_put(walk, (uint32_t)JS_VALUE_GET_INT(value));
        break;
    case JS_TAG_NULL:
    case JS_TAG_UNDEFINED:
    case JS_TAG_UNINITIALIZED:
        break;
    default: /* The bits of a double, or of a short BigInt. */
        ev_js_put(walk, (uintptr_t)block);
    }
}

void ev_js_put_values(EvJsWalk *walk, const JSValue *values, size_t count)
{
    ev_js_see(walk, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        put_value(walk, values[i]);
}

/* ---- Code and calls ---- */

static bool has_templates(const QjsBytecode *bytecode)
{
    for (int i = 0; i < bytecode->constant_count; i++) {
        JSValue constant = bytecode->constants[i];
        if (JS_IsObject(constant) || (JS_VALUE_GET_TAG(constant) == JS_TAG_FUNCTION_BYTECODE &&
                                      has_templates(JS_VALUE_GET_PTR(constant))))
            return true;
    }
    return false;
}

/* QuickJS writes out code with its text and its places, and with atoms spelt out. */
static uint32_t digest(EvJsReach *reach, const QjsBytecode *bytecode)
{
    uint32_t *tag = ev_js_block_tag((void *)bytecode);
    if (*tag >= IS_DIGESTED)
        return *tag;
    size_t size;
    reach->images->is_up_to_date = false;
    reach->memory->uses_scratch = true;
    uint8_t *bytes =
        JS_WriteObject(reach->context, &size, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, (void *)bytecode),
                       JS_WRITE_OBJ_BYTECODE);
    EvHash hash = bytes != NULL ? ev_hash(bytes, size) : (EvHash){++reach->unknowns_met, 0};
    js_free(reach->context, bytes);
    if (bytes == NULL)
        JS_FreeValue(reach->context, JS_GetException(reach->context));
    reach->memory->uses_scratch = false;
    return *tag = IS_DIGESTED | (has_templates(bytecode) ? HAS_TEMPLATES : 0) |
                  ev_names_add(&reach->codes, (EvStr){(const char *)&hash, sizeof hash});
}

static void visit_constants(EvJsWalk *walk, const void *block)
{
    const QjsBytecode *bytecode = block;
    ev_js_put_values(walk, bytecode->constants, (size_t)bytecode->constant_count);
}

/* Two copies of a function's code differ only in the arrays that they give to tagged templates. */
void ev_js_put_bytecode(EvJsWalk *walk, const QjsBytecode *bytecode)
{
    if (bytecode == NULL || ev_js_as_sealed(walk, bytecode) != NULL) {
        ev_js_put(walk, (uintptr_t)bytecode);
        return;
    }
    uint32_t number = digest(reach_of(walk), bytecode);
    ev_js_put(walk, (uint64_t)number << 1 | 1);
    if ((number & HAS_TEMPLATES) != 0)
        ev_js_put_node(walk, bytecode, visit_constants);
}

void ev_js_visit_call(EvJsWalk *walk, const void *block)
{
    const EvJsAsyncCall *call = block;
    const EvJsFrame *frame = &call->frame;
    ev_js_see_block(walk, call, sizeof call->header);
    ev_js_put(walk, *ev_js_block_tag((void *)call));
    EV_JS_PUT_VALUES(walk, call->settlers);
    ev_js_put(walk, (uint64_t)call->is_completed);
    if (call->is_completed)
        return;
    const QjsObject *function = JS_VALUE_GET_PTR(frame->function);
    put_value(walk, frame->function);
    put_value(walk, call->receiver);
    ev_js_put(walk, (uint64_t)call->argument_count << 32 | (uint32_t)call->is_throwing);
    ev_js_put(walk, (uint64_t)frame->argument_count << 32 | (uint32_t)frame->mode);
    ev_js_put(walk, (uint64_t)(frame->counter - function->closure.bytecode->code));
    ev_js_put(walk, (uint64_t)(frame->top - frame->arguments));
    ev_js_put_values(walk, frame->arguments, (size_t)(frame->top - frame->arguments));
}

/* Between two tasks, only a call that waits has a frame. */
void ev_js_visit_variable(EvJsWalk *walk, const void *block)
{
    const QjsVariable *variable = block;
    bool is_in_frame = variable->place != &variable->value;
    ev_js_see_block(walk, variable, sizeof variable->header);
    EV_JS_PUT_FIELD(walk, variable->header.flags);
    ev_js_put(walk, is_in_frame ? (uint64_t)(variable->place - variable->frame->arguments) + 1 : 0);
    if (is_in_frame)
        ev_js_put_node(walk, QJS_OWNER(variable->frame, EvJsAsyncCall, frame), ev_js_visit_call);
    else
        put_value(walk, variable->value);
}

/* ---- Modules ---- */

static void put_module_tables(EvJsWalk *walk, const QjsModule *module)
{
    const QjsRequest *requests = module->requests.items;
    const QjsExport *exports = module->exports.items;
    const QjsImport *imports = module->imports.items;
    ev_js_put(walk, (uint64_t)module->requests.count);
    for (int i = 0; i < module->requests.count; i++) {
        ev_js_put_atom(walk, requests[i].name);
        ev_js_put_node(walk, requests[i].module, ev_js_visit_module);
        put_value(walk, requests[i].attributes);
    }
    ev_js_put(walk, (uint64_t)module->exports.count);
    for (int i = 0; i < module->exports.count; i++) {
        ev_js_put(walk, (uint64_t)exports[i].index << 1 | (exports[i].is_indirect != 0));
        ev_js_put_node(walk, exports[i].is_indirect ? NULL : exports[i].variable,
                       ev_js_visit_variable);
        ev_js_put_atom(walk, exports[i].names[0]);
        ev_js_put_atom(walk, exports[i].names[1]);
    }
    ev_js_put(walk, (uint64_t)module->imports.count);
    for (int i = 0; i < module->imports.count; i++) {
        ev_js_put(walk, (uint64_t)imports[i].variable << 32 | (uint32_t)imports[i].request);
        ev_js_put(walk, (uint64_t)imports[i].is_star);
        ev_js_put_atom(walk, imports[i].name);
    }
    ev_js_put(walk, (uint64_t)module->star_exports.count);
    ev_js_put_bytes(walk, module->star_exports.items,
                    (size_t)module->star_exports.count * sizeof(int));
}

void ev_js_visit_module(EvJsWalk *walk, const void *block)
{
    const QjsModule *module = block;
    const QjsModule *const *parents = (const QjsModule *const *)module->waiting_parents.items;
    ev_js_see_block(walk, module, sizeof module->header);
    ev_js_see_block(walk, module->requests.items, 0);
    ev_js_see_block(walk, module->exports.items, 0);
    ev_js_see_block(walk, module->waiting_parents.items, 0);
    ev_js_put_atom(walk, module->name);
    put_module_tables(walk, module);
    EV_JS_PUT_VALUES(walk, module->namespace_and_body);
    EV_JS_PUT_VALUES(walk, module->promise_and_settlers);
    EV_JS_PUT_VALUES(walk, module->thrown_meta_and_private);
    EV_JS_PUT_FIELD(walk, module->progress);
    EV_JS_PUT_FIELD(walk, module->async_progress);
    ev_js_put(walk, module->has_thrown);
    ev_js_put(walk, (uintptr_t)module->native_body);
    ev_js_put_node(walk, module->cycle_root, ev_js_visit_module);
    ev_js_put(walk, (uint64_t)module->waiting_parents.count);
    for (int i = 0; i < module->waiting_parents.count; i++)
        ev_js_put_node(walk, parents[i], ev_js_visit_module);
}

/* ---- Weak maps. An entry counts once its key has been reached in some other way. ---- */

static int compare_entries(const void *left, const void *right)
{
    uint32_t a = ((const EvJsWeakEntry *)left)->key, b = ((const EvJsWeakEntry *)right)->key;
    return (a > b) - (a < b);
}

static void put_weak_entries(EvJsReach *reach, EvJsWeakMap *weak)
{
    EvJsWalk *walk = &reach->walk;
    if (ev_js_block_is_free(weak->map) || weak->map->shape == NULL)
        return;
    const QjsLink *ring = &((const QjsMap *)weak->map->data)->records;
    reach->weak_entries.count = 0;
    for (const QjsLink *link = ring->next; link != ring; link = link->next) {
        const QjsMapRecord *record = QJS_OWNER(link, QjsMapRecord, link);
        if (record->is_deleted)
            continue;
        const void *key = JS_VALUE_GET_PTR(record->key);
        /* The guest or QuickJS can hand out a sealed symbol that nothing else leads to. */
        if (ev_js_node_name(walk, key) == 0 && ev_js_as_sealed(walk, key) != NULL)
            put_value(walk, record->key);
        if (ev_js_node_name(walk, key) > weak->last_key)
            EV_PUSH(reach->weak_entries,
                    (EvJsWeakEntry){ev_js_node_name(walk, key), &record->value});
    }
    weak->last_key = (uint32_t)walk->nodes.count;
    if (reach->weak_entries.count > 1)
        qsort(reach->weak_entries.items, reach->weak_entries.count, sizeof(EvJsWeakEntry),
              compare_entries);
    for (size_t i = 0; i < reach->weak_entries.count; i++) {
        ev_js_put(walk, ev_js_node_name(walk, weak->map));
        ev_js_put(walk, reach->weak_entries.items[i].key);
        put_value(walk, *reach->weak_entries.items[i].value);
    }
}

bool ev_js_reach_on(EvJsReach *reach)
{
    if (ev_js_walk_on(&reach->walk))
        return true;
    for (size_t i = 0; i < reach->weak_maps.count; i++)
        put_weak_entries(reach, &reach->weak_maps.items[i]);
    ev_js_put(&reach->walk, 0);
    return ev_js_walk_on(&reach->walk);
}

/* ---- Roots ---- */

static void visit_nothing(EvJsWalk *walk, const void *block)
{
    (void)walk, (void)block;
}

static void visit_context(EvJsWalk *walk, const void *block)
{
    const QjsContext *context = block;
    EV_JS_PUT_VALUES(walk, context->intrinsics);
    EV_JS_PUT_FIELD(walk, context->random_state);
    EV_JS_PUT_FIELD(walk, context->runtime->class_count);
    ev_js_put_values(walk, context->prototypes, (size_t)context->runtime->class_count);
}

void ev_js_reach_survey(EvJsReach *reach, JSValue hidden)
{
    EvJsWalk *walk = &reach->walk;
    const QjsLink *ring = &context_of(walk)->runtime->collectable;
    ev_js_survey_begin(walk, reach->memory);
    uint64_t unknowns_met = reach->unknowns_met;
    reach->weak_maps.count = 0;
    ev_js_put_node(walk, JS_VALUE_GET_PTR(hidden), visit_nothing);
    ev_js_put_node(walk, reach->context, visit_context);
    for (const QjsLink *link = ring->next; link != ring; link = link->next) {
        if (qjs_type(QJS_OWNER(link, QjsHeader, link)) == QJS_IS_OBJECT)
            ev_js_put_node(walk, QJS_OWNER(link, QjsHeader, link), ev_js_visit_object);
    }
    while (ev_js_reach_on(reach)) {
    }
    reach->sealed_weak_maps = reach->weak_maps.count;
    reach->has_sealed_unknown = reach->unknowns_met != unknowns_met;
    ev_js_survey_end(walk);
}

void ev_js_reach_begin(EvJsReach *reach)
{
    EvJsWalk *walk = &reach->walk;
    const QjsContext *context = context_of(walk);
    const QjsRuntime *runtime = context->runtime;
    reach->weak_maps.count = reach->sealed_weak_maps;
    for (size_t i = 0; i < reach->weak_maps.count; i++)
        reach->weak_maps.items[i].last_key = 0;
    ev_js_images_catch_up(reach->images, reach->memory);
    ev_js_walk_begin(walk, reach->images->changed.items);
    ev_js_put(walk, reach->has_sealed_unknown ? ++reach->unknowns_met : 0);
    put_value(walk, runtime->exception);
    ev_js_put(walk, (uint64_t)runtime->module_clock);
    for (const QjsLink *link = context->modules.next; link != &context->modules; link = link->next)
        ev_js_put_node(walk, QJS_OWNER(link, QjsModule, link), ev_js_visit_module);
    ev_js_put(walk, 0);
    for (const QjsLink *link = runtime->jobs.next; link != &runtime->jobs; link = link->next) {
        const EvJsJob *job = (const EvJsJob *)link;
        ev_js_put(walk, (uintptr_t)job->run);
        ev_js_put(walk, (uint64_t)job->count << 32 | *ev_js_block_tag((void *)job));
        ev_js_put_values(walk, job->values, (size_t)job->count);
    }
    ev_js_put(walk, 0);
}

void ev_js_reach_free(EvJsReach *reach)
{
    ev_js_walk_free(&reach->walk);
    free(reach->weak_maps.items);
    free(reach->weak_entries.items);
    free(reach->indexes.items);
    ev_names_free(&reach->codes);
}
