/* guest.c: the calls that the host makes on QuickJS, and the start of a run. */
#include "guest/quickjs/engine.h"
#include "guest/quickjs/js.h"

enum {
    FIRST_COLLECTION = 1 << 20,
    TABLE_SHIFT = 8,
    DESCRIBED_BYTES = 2000
};

static const EvJsNative *const tables[] = {ev_js_world_natives, ev_js_byte_natives,
                                           ev_js_module_natives};
static const EvJsShared *const shared_tables[] = {ev_js_task_calls, ev_js_event_calls,
                                                  ev_js_world_calls, ev_js_file_calls};

JSValue ev_js_hook(EvJs *js, const char *name, int count, JSValue *values)
{
    JSValue hook = JS_GetPropertyStr(js->context, js->hooks, name);
    JSValue result = JS_Call(js->context, hook, JS_UNDEFINED, count, values);
    JS_FreeValue(js->context, hook);
    for (int i = 0; i < count; i++)
        JS_FreeValue(js->context, values[i]);
    return result;
}

void ev_js_stop_at_limit(EvJs *js, JSValue error)
{
    if (JS_IsError(js->context, error) &&
        JS_IsInstanceOf(js->context, error, js->limit_class) > 0) {
        EvSpan span = ev_js_thrown_span(js, error);
        ev_sim_halt(js->sim, EV_END_LIMIT, span, "the script met a limit of the engine: %s",
                    ev_js_text(js, JS_GetPropertyStr(js->context, error, "message")).bytes);
    }
}

EvThrown ev_js_catch(EvJs *js, JSValue culprit)
{
    JSValue error = JS_GetException(js->context);
    ev_js_stop_at_limit(js, error);
    EvThrown thrown = {ev_js_hold(js, error, JS_UNDEFINED, false), ev_js_thrown_span(js, error)};
    if (thrown.span.start == 0)
        thrown.span = ev_js_function_site(js, culprit).span;
    if (thrown.span.start == 0)
        thrown.span = ev_js_here(js);
    JS_FreeValue(js->context, error);
    return thrown;
}

/* ---- Starting ---- */

static JSValue call_native(JSContext *context, JSValueConst receiver, int count, JSValueConst *args,
                           int which)
{
    (void)receiver, (void)count;
    EvJs *js = ev_js_of(context);
    if (js->sim->tracer != NULL && !js->is_aside)
        ev_js_trace_jobs(js);
    int table = which >> TABLE_SHIFT, row = which % (1 << TABLE_SHIFT);
    if (table < (int)EV_COUNT(tables)) {
        js->loop_calls += tables[table] != ev_js_byte_natives;
        return tables[table][row].call(js, js->sim->loop, args);
    }
    const EvJsShared *shared = shared_tables[table - (int)EV_COUNT(tables)];
    js->loop_calls += shared != ev_js_file_calls;
    return ev_js_call_shared(js, &shared[row], args);
}

static void add_native(EvJs *js, JSValue host, const char *name, int arity, size_t table, int row)
{
    JS_SetPropertyStr(js->context, host, name,
                      JS_NewCFunctionMagic(js->context, call_native, name, arity,
                                           JS_CFUNC_generic_magic,
                                           (int)table << TABLE_SHIFT | row));
}

static JSValue make_natives(EvJs *js)
{
    JSValue host = JS_NewObject(js->context);
    for (size_t i = 0; i < EV_COUNT(tables); i++) {
        for (int row = 0; tables[i][row].name != NULL; row++)
            add_native(js, host, tables[i][row].name, tables[i][row].arity, i, row);
    }
    for (size_t i = 0; i < EV_COUNT(shared_tables); i++) {
        for (int row = 0; shared_tables[i][row].name != NULL; row++)
            add_native(js, host, shared_tables[i][row].name, shared_tables[i][row].arity,
                       EV_COUNT(tables) + i, row);
    }
    ev_js_describe_host(js, host);
    return host;
}

static void make_runtime(EvJs *js)
{
    ev_js_memory_reset(&js->memory);
    JSRuntime *runtime = JS_NewRuntime2(&ev_js_allocator, &js->memory);
    JS_SetMaxStackSize(runtime, ev_stack_budget());
    js->context = JS_NewContext(runtime);
    if (!ev_js_peek_open(&js->peek, js->context, ev_js_call_async))
        ev_sim_refuse(js->sim, (EvSpan){0},
                      "evsim cannot work with the QuickJS that it was built with; it needs "
                      "release " QJS_RELEASE);
    JS_SetContextOpaque(js->context, js);
    JS_SetRuntimeOpaque(runtime, js);
    JS_SetGCThreshold(runtime, FIRST_COLLECTION);
    JS_SetInterruptHandler(runtime, ev_js_interrupt, js);
    JS_SetHostPromiseRejectionTracker(runtime, ev_js_track_rejection, js);
}

static void save_boot(EvJs *js)
{
    ev_js_memory_seal(&js->memory);
    ev_js_image_release(js->boot);
    js->boot = ev_js_image_save(&js->images, &js->memory, &(size_t){0});
    ev_js_memory_find_gaps(&js->memory);
    memset(js->images.changed.items, 0, js->images.changed.count * sizeof(uint64_t));
}

static void boot(EvJs *js)
{
    const EvFile *entry = ev_js_open_project(&js->project, js->sim);
    js->scripts.count = 0;
    EV_PUSH(js->scripts, (EvJsScript){.real_path = js->project.entry, .file = entry});
    make_runtime(js);
    JSContext *context = js->context;
    js->state = js_mallocz(context, sizeof *js->state);
    js->state->events = JS_NewArray(context);
    js->state->module = JS_UNDEFINED;
    js->error_class = JS_GetPropertyStr(context, JS_GetGlobalObject(context), "Error");
    js->limit_class = JS_GetPropertyStr(context, JS_GetGlobalObject(context), "InternalError");
    ev_js_define_cells(js);
    ev_js_open_modules(js);
    ev_js_mend_math(js);

    js->promise_class = JS_GetPropertyStr(context, JS_GetGlobalObject(context), "Promise");
    js->host = make_natives(js);
    js->loaded_units = JS_NewObjectProto(context, JS_NULL);
    js->hooks = ev_js_require(js, "boot");
    if (JS_IsException(js->hooks))
        ev_sim_halt(js->sim, EV_END_LIMIT, (EvSpan){0}, "the script's globals cannot be set up: %s",
                    ev_js_text(js, JS_GetException(context)).bytes);
    save_boot(js);
    js->booted_units = js->pure_units;
    ev_js_lazies_list(&js->lazies, context);
}

/* It is the first handle of every run. */
static const EvHandle main_script = EV_JS_HANDLE | EV_JS_USED_ONCE;

static EvHandle start(EvGuest *guest, EvLoop *loop)
{
    (void)loop;
    EvJs *js = ev_js_enter(guest);
    js->has_started = false;
    ev_js_trace_free(js);
    bool is_first = js->boot == NULL;
    ev_js_lazies_keep_read(&js->lazies);
    if (is_first)
        boot(js);
    else
        ev_js_image_restore(&js->images, &js->memory, js->boot);
    if (!is_first && (js->pure_units != js->booted_units || js->lazies.count > 0)) {
        ev_js_lazies_make(&js->lazies, js->context);
        ev_js_preload(js);
        save_boot(js);
    }
    js->has_started = true;
    ev_js_trace_start(js);
    return ev_js_hold(js, JS_GetPropertyStr(js->context, js->hooks, "main"), JS_UNDEFINED, true);
}

/* ---- Calls ---- */

static JSValue argument(EvJs *js, const EvLoop *loop, EvArg arg, JSValue callback)
{
    switch (arg.kind) {
    case EV_ARG_NUMBER:
        return JS_NewFloat64(js->context, arg.number);
    case EV_ARG_HANDLE:
        return ev_js_take(js, arg.handle);
    case EV_ARG_EVENT:
        return ev_js_event_object(js, arg.event);
    case EV_ARG_TIME:
        /* runtime/frames.js gives the callback a parameter only if the time can be seen. */
        if (ev_js_integer(js, JS_GetPropertyStr(js->context, callback, "length")) == 0)
            break;
        return JS_NewFloat64(js->context,
                             (double)ev_clock_pin(js->sim, arg.time, ev_running_site(loop).span));
    case EV_ARG_NONE:
        break;
    }
    return JS_UNDEFINED;
}

static EvThrown call(EvGuest *guest, EvLoop *loop, EvHandle handle, EvArg arg)
{
    EvJs *js = ev_js_enter(guest);
    if (ev_is_outermost(loop))
        JS_UpdateStackTop(JS_GetRuntime(js->context));
    const EvJsSlot *slot = ev_js_slot(js, handle);
    if (slot == NULL)
        return (EvThrown){0};
    JSContext *context = js->context;
    uint32_t tag = js->memory.tag;
    if (ev_is_outermost(loop))
        js->memory.tag = ev_context(loop);
    JSValue shown = JS_DupValue(context, slot->shown);
    JSValue callback = ev_js_take(js, handle);
    JSValue value = argument(js, loop, arg, callback);
    if (js->sim->heap.wants_collection)
        ev_heap_collect(&js->sim->heap, NULL, 0);
    JSValue result =
        JS_IsException(value) ? value : JS_Call(context, callback, JS_UNDEFINED, 1, &value);
    EvThrown thrown = JS_IsException(result) ? ev_js_catch(js, shown) : (EvThrown){0};
    JS_FreeValue(context, result);
    JS_FreeValue(context, value);
    JS_FreeValue(context, callback);
    JS_FreeValue(context, shown);
    js->memory.tag = tag;
    if (js->sim->tracer != NULL)
        ev_js_trace_jobs(js);
    return thrown;
}

static bool is_awaiting(EvGuest *guest, EvLoop *loop)
{
    (void)loop;
    return ((EvJs *)guest)->state->waiting_calls > 0;
}

static EvSite locate(EvGuest *guest, EvHandle handle)
{
    EvJs *js = ev_js_enter(guest);
    if (handle == main_script)
        return ev_site("main script", ev_js_span_at(js->scripts.items[0].file, 1, 1));
    const EvJsSlot *slot = ev_js_slot(js, handle);
    return slot != NULL ? ev_js_function_site(js, slot->shown) : (EvSite){0};
}

static void describe(EvGuest *guest, EvHandle handle, EvBuffer *text)
{
    EvJs *js = ev_js_enter(guest);
    const EvJsSlot *slot = ev_js_slot(js, handle);
    JSValue value = slot != NULL ? JS_DupValue(js->context, slot->value) : JS_UNDEFINED;
    /* This can run the script's own getters, so interrupts stay on. */
    int countdown = *js->peek.countdown;
    JSValue described = ev_js_hook(js, "describe", 1, &value);
    *js->peek.countdown = countdown;
    if (JS_IsException(described)) {
        JS_FreeValue(js->context, JS_GetException(js->context));
        ev_append(text, ev_str("a value that cannot be printed"));
    } else {
        ev_append(text, ev_str_clip(ev_js_text(js, described), DESCRIBED_BYTES));
    }
    JS_FreeValue(js->context, described);
}

static void unwind(EvGuest *guest)
{
    EvJs *js = ev_js_enter(guest);
    js->is_linking = js->is_importing = js->is_aside = false;
    js->import_span = (EvSpan){0};
}

static void finish(EvGuest *guest, EvLoop *loop)
{
    EvJs *js = ev_js_enter(guest);
    if (!js->has_started)
        return;
    ev_js_flush(js, loop);
    if (js->state->failure != NULL)
        ev_fail_at_end(loop, js->state->failure_span, ev_str(js->state->failure));
}

/* ---- Snapshots ---- */

static void *save(EvGuest *guest, size_t *bytes)
{
    EvJs *js = (EvJs *)guest;
    return ev_js_image_save(&js->images, &js->memory, bytes);
}

static void restore(EvGuest *guest, const void *saved)
{
    EvJs *js = (EvJs *)guest;
    ev_js_image_restore(&js->images, &js->memory, (EvJsImage *)saved);
}

static void discard(EvGuest *guest, void *saved)
{
    (void)guest;
    ev_js_image_release(saved);
}

static void close_guest(EvGuest *guest)
{
    EvJs *js = (EvJs *)guest;
    ev_js_image_release(js->boot);
    ev_js_images_free(&js->images);
    ev_js_key_free(js->key);
    ev_js_memory_free(&js->memory);
    ev_js_close_modules(js);
    ev_js_runtime_code_free(js->own_code);
    ev_names_free(&js->names);
    ev_js_close_project(&js->project);
    ev_js_trace_free(js);
    free(js->lazies.items);
    free(js->text.items);
    free(js->path.items);
    free(js->source.items);
    free(js);
}

static const EvGuestType type = {
    .start = start,
    .call = call,
    .run_microtasks = ev_js_run_microtasks,
    .queue_job = ev_js_queue_job,
    .is_awaiting = is_awaiting,
    .locate = locate,
    .describe = describe,
    .close = close_guest,
    .unwind = unwind,
    .finish = finish,
    .save = save,
    .restore = restore,
    .discard = discard,
    .walk = ev_js_walk,
};

struct EvJsRuntimeCode {
    EvJsCode units[EV_JS_MOST_UNITS];
};

void ev_js_runtime_code_free(EvJsRuntimeCode *code)
{
    for (size_t i = 0; code != NULL && i < EV_JS_MOST_UNITS; i++)
        free(code->units[i].items);
    free(code);
}

EvGuest *ev_js_open_sharing(EvSim *sim, EvJsRuntimeCode **shared)
{
    if (*shared == NULL)
        *shared = ev_alloc(sizeof **shared);
    EvJs *js = ev_alloc(sizeof *js);
    js->units = (*shared)->units;
    js->guest =
        (EvGuest){&type, {.has_outside_state = true, .is_costly = true, .has_document = true}};
    js->sim = js->memory.sim = sim;
    return &js->guest;
}

EvGuest *ev_js_open(EvSim *sim)
{
    EvJsRuntimeCode *code = NULL;
    EvGuest *guest = ev_js_open_sharing(sim, &code);
    ((EvJs *)guest)->own_code = code;
    return guest;
}
