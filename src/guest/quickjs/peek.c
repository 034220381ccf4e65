#include "guest/quickjs/peek.h"

/* JSClass. */
typedef struct {
    uint32_t id, name;
    void *finalizer, *mark;
    JSClassCall *call;
    void *exotic;
} Class;

enum {
    MOST_RUNTIME_WORDS = 256,
    CLASSES_CHECKED = 16,
    LONGEST_CALL = 7 /* In bytes of code. */
};

typedef struct {
    EvJsPeek *peek;
    void **runtime;
    size_t runtime_words;
    void *at_rest[MOST_RUNTIME_WORDS];
    JSValue native;
    EvJsFrame *caller, seen[2];
    size_t calls;
} Study;

static JSValue empty_job(JSContext *context, int count, JSValueConst *values)
{
    (void)context, (void)count, (void)values;
    return JS_UNDEFINED;
}

static void run_jobs(JSContext *context)
{
    while (JS_ExecutePendingJob(JS_GetRuntime(context), &(JSContext *){NULL}) != 0) {
    }
}

static JSValue evaluate(JSContext *context, const char *code)
{
    return JS_Eval(context, code, strlen(code), "evsim:peek", JS_EVAL_TYPE_GLOBAL);
}

static bool find_jobs(EvJsPeek *peek, EvJsMemory *memory, JSContext *context)
{
    void *block = NULL;
    memory->watch = &block;
    JS_EnqueueJob(context, empty_job, 0, NULL);
    const EvJsJob *job = block;
    if (job == NULL || job->run != empty_job || job->next != job->previous)
        return false;
    peek->jobs = job->next;
    run_jobs(context);
    return true;
}

static Class *find_classes(const Study *study, const EvJsMemory *memory)
{
    for (size_t i = 0; i < study->runtime_words; i++) {
        Class *classes = study->runtime[i];
        if (!ev_js_memory_holds(memory, classes, CLASSES_CHECKED * sizeof *classes))
            continue;
        uint32_t id = 1;
        while (id < CLASSES_CHECKED && classes[id].id == id)
            id++;
        study->peek->classes = &study->runtime[i];
        if (id == CLASSES_CHECKED)
            return classes;
    }
    return NULL;
}

/* The innermost frame is in the word of the runtime that was NULL and now points to this stack. */
static JSValue observe(JSContext *context, JSValueConst receiver, int count, JSValueConst *values)
{
    (void)receiver, (void)count, (void)values;
    Study *study = JS_GetRuntimeOpaque(JS_GetRuntime(context));
    for (size_t i = 0; i < study->runtime_words && study->calls < 2; i++) {
        EvJsFrame *frame = study->runtime[i];
        uintptr_t above = (uintptr_t)frame - (uintptr_t)__builtin_frame_address(0);
        if (study->at_rest[i] != NULL || above > UINT16_MAX ||
            JS_VALUE_GET_PTR(frame->function) != JS_VALUE_GET_PTR(study->native))
            continue;
        study->peek->stack = (EvJsFrame **)&study->runtime[i];
        study->caller = frame->caller;
        study->seen[study->calls++] = *frame->caller;
        break;
    }
    return JS_UNDEFINED;
}

static bool find_counter(const Study *study)
{
    for (size_t i = 0; i < EV_COUNT(study->seen[0].words); i++) {
        if (study->seen[1].words[i] - study->seen[0].words[i] - 1 < LONGEST_CALL) {
            study->peek->counter_word = i;
            return true;
        }
    }
    return false;
}

/* Calls an async function that calls `observe` twice and then waits. */
static bool study_async_call(Study *study, EvJsMemory *memory, JSContext *context, JSValue function)
{
    EvJsPeek *peek = study->peek;
    void *block = NULL;
    memcpy((void *)study->at_rest, (void *)study->runtime, study->runtime_words * sizeof(void *));
    JS_SetRuntimeOpaque(JS_GetRuntime(context), study);
    memory->watch = &block;
    JS_FreeValue(context, JS_Call(context, function, JS_UNDEFINED, 1, &study->native));
    JS_SetRuntimeOpaque(JS_GetRuntime(context), NULL);
    EvJsAsyncCall *call = block;
    const EvJsJob *job = peek->jobs->next;
    if (study->calls != 2 || study->caller != &call->frame || call->is_completed ||
        !find_counter(study) || job == peek->jobs || job->count <= EV_REACTION_HANDLER)
        return false;
    peek->reaction_job = job->run;
    JSValue handler = JS_DupValue(context, job->values[EV_REACTION_HANDLER]);
    bool is_known = JS_GetAnyOpaque(handler, &peek->resume_class) == call;
    run_jobs(context);
    is_known &= call->is_completed == 1;
    JS_FreeValue(context, handler);
    return is_known;
}

/* The kind of job that `code` queues. It is not run. */
static JSJobFunc *job_of(const EvJsPeek *peek, JSContext *context, const char *code, int values)
{
    JS_FreeValue(context, evaluate(context, code));
    EvJsJob *job = peek->jobs->next;
    if (job == peek->jobs || job->count < values)
        return NULL;
    JSJobFunc *kind = job->run;
    job->run = empty_job;
    run_jobs(context);
    return kind;
}

static int *find_countdown(JSContext *context)
{
    enum {
        MOST_FIELDS = 512,
        CALLS = 7
    };
    int before[MOST_FIELDS], *fields = (int *)context;
    size_t count = (size_t)ev_min((int64_t)(ev_js_block_size(context) / sizeof(int)), MOST_FIELDS);
    JSValue function = evaluate(context, "() => {}");
    memcpy(before, fields, count * sizeof(int));
    for (int i = 0; i < CALLS; i++)
        JS_Call(context, function, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(context, function);
    for (size_t i = 0; i < count; i++) {
        if ((int64_t)before[i] - fields[i] == CALLS)
            return &fields[i];
    }
    return NULL;
}

static JSClassID class_of(JSContext *context, const char *code)
{
    JSValue value = evaluate(context, code);
    JSClassID class_id = JS_GetClassID(value);
    JS_FreeValue(context, value);
    return class_id;
}

static void find_class_ids(EvJsPeek *peek, JSContext *context)
{
    peek->plain_class = class_of(context, "() => {}");
    peek->bound_data_class = class_of(context, "Proxy.revocable({}, {}).revoke");
    peek->resolve_class = class_of(context, "Promise.withResolvers().resolve");
    peek->reject_class = class_of(context, "Promise.withResolvers().reject");
    peek->async_generator_class = class_of(context, "(async function* () {})()");
}

bool ev_js_peek_open(EvJsPeek *peek, EvJsMemory *memory, JSContext *context,
                     JSClassCall *call_async)
{
    Study study = {.peek = peek, .runtime = (void **)JS_GetRuntime(context)};
    study.runtime_words = (size_t)ev_min(
        (int64_t)(ev_js_block_size(JS_GetRuntime(context)) / sizeof(void *)), MOST_RUNTIME_WORDS);
    study.native = JS_NewCFunction(context, observe, "observe", 0);
    peek->native_class = JS_GetClassID(study.native);
    JSValue function = evaluate(context, "(async f => { f(); f(); await 0; })");
    Class *classes = find_classes(&study, memory);
    if (classes == NULL || !find_jobs(peek, memory, context) ||
        !study_async_call(&study, memory, context, function))
        return false;
    peek->thenable_job =
        job_of(peek, context, "Promise.resolve({then() {}})", EV_THENABLE_THEN + 1);
    peek->import_job = job_of(peek, context, "import('')", EV_IMPORT_SPECIFIER + 1);
    find_class_ids(peek, context);
    peek->call_async = classes[JS_GetClassID(function)].call;
    classes[JS_GetClassID(function)].call = call_async;
    JS_FreeValue(context, function);
    JS_FreeValue(context, study.native);
    peek->countdown = find_countdown(context);
    return peek->countdown != NULL && peek->thenable_job != NULL && peek->import_job != NULL &&
           peek->call_async != NULL;
}

EvJsAsyncCall *ev_js_resumed_by(const EvJsPeek *peek, const EvJsJob *job)
{
    if (job == peek->jobs || job->run != peek->reaction_job)
        return NULL;
    /* The class that resumes with a throw comes right after the one that resumes with a value. */
    JSClassID class_id;
    void *call = JS_GetAnyOpaque(job->values[EV_REACTION_HANDLER], &class_id);
    return class_id == peek->resume_class || class_id == peek->resume_class + 1 ? call : NULL;
}

uintptr_t ev_js_frame_counter(const EvJsPeek *peek, const EvJsFrame *frame)
{
    return JS_GetClassID(frame->function) == peek->native_class ? 0
                                                                : frame->words[peek->counter_word];
}

JSValue ev_js_frame_error(const EvJsPeek *peek, JSContext *context, JSValue error_class,
                          const EvJsFrame *frame)
{
    EvJsFrame *innermost = *peek->stack, alone = *frame;
    alone.caller = NULL;
    *peek->stack = &alone;
    JSValue error = JS_CallConstructor(context, error_class, 0, NULL);
    *peek->stack = innermost;
    return error;
}

/* ---- For traces ---- */

/* JSGCObjectHeader. The collector's list is in order of making, until it next runs. */
typedef struct {
    int references;
    uint8_t kind; /* In the low four bits. */
    char *previous, *next;
} Collected;

/* JSCFunctionDataRecord. */
typedef struct {
    void *function;
    uint8_t length, count;
    JSValue data[];
} BoundData;

/* JSAsyncGeneratorData. */
typedef struct {
    void *object;
    int state;
    EvJsAsyncCall *call;
} AsyncGenerator;

enum {
    KIND_ASYNC_CALL = 4,
    GENERATOR_EXECUTING = 3,
    OP_UNDEFINED = 6,
    /* An executor and a promise, and a shape for each the first time. */
    MOST_MADE_BEFORE_RESOLVER = 8
};

JSClassCall *ev_js_replace_call(const EvJsPeek *peek, JSClassID class_id, JSClassCall *call)
{
    Class *class = (Class *)*peek->classes + class_id;
    JSClassCall *before = class->call;
    class->call = call;
    return before;
}

JSValue ev_js_promise_of(JSValue resolver)
{
    return *(JSValue *)JS_GetAnyOpaque(resolver, &(JSClassID){0});
}

bool ev_js_returned_nothing(const EvJsPeek *peek, const EvJsFrame *frame)
{
    const uint8_t *after_return;
    memcpy((void *)&after_return, &frame->words[peek->counter_word], sizeof after_return);
    return after_return[-2] == OP_UNDEFINED;
}

JSValue ev_js_generator_of(const EvJsPeek *peek, JSValue handler)
{
    const BoundData *bound = JS_GetOpaque(handler, peek->bound_data_class);
    return bound != NULL && bound->count > 0 ? bound->data[0] : JS_UNDEFINED;
}

EvJsAsyncCall *ev_js_generator_call(const EvJsPeek *peek, JSValue generator)
{
    const AsyncGenerator *data = JS_GetOpaque(generator, peek->async_generator_class);
    return data != NULL && data->state == GENERATOR_EXECUTING ? data->call : NULL;
}

EvJsAsyncCall *ev_js_generator_resumed_by(const EvJsPeek *peek, const EvJsJob *job)
{
    if (job->run != peek->reaction_job)
        return NULL;
    return ev_js_generator_call(peek, ev_js_generator_of(peek, job->values[EV_REACTION_HANDLER]));
}

bool ev_js_is_module_body(const EvJsPeek *peek, JSValue function)
{
    return JS_GetClassID(function) == peek->plain_class;
}

EvJsAsyncCall *ev_js_module_before(const EvJsPeek *peek, JSValue resolver)
{
    Collected *made = JS_VALUE_GET_PTR(resolver);
    for (int i = 0; i < MOST_MADE_BEFORE_RESOLVER && (made->kind & 15) != KIND_ASYNC_CALL; i++)
        made = (Collected *)(made->previous - offsetof(Collected, previous));
    EvJsAsyncCall *call = (EvJsAsyncCall *)made;
    bool is_new = (made->kind & 15) == KIND_ASYNC_CALL && !call->is_completed &&
                  !JS_IsObject(call->settlers[0]);
    return is_new && ev_js_is_module_body(peek, call->frame.function) ? call : NULL;
}

void ev_js_hold_call(EvJsAsyncCall *call)
{
    ((Collected *)call)->references++;
}

void ev_js_let_go_of_call(EvJsAsyncCall *call)
{
    ((Collected *)call)->references -= ((Collected *)call)->references > 1;
}
