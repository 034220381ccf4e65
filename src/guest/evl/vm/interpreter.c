/* Runs the operations of lang/program.h. A call's frame is a stretch of the value stack: the
 * closure, then the parameters, the variables in scope and the values being worked on. */
#include "guest/evl/vm/records.h"

enum {
    CALLS_PER_STEP = 16, /* So that a recursion with no loop in it still meets the step limit. */
    STACK_SLACK = 16     /* For what builtins and the microtask queue keep on the stack. */
};

static inline void collect_if_due(EvVm *vm, const EvValue *top)
{
    if (EV_UNLIKELY(ev_vm_heap(vm)->wants_collection))
        ev_heap_collect(ev_vm_heap(vm), vm->stack, (size_t)(top - vm->stack));
}

static inline void check_room(EvVm *vm, const EvValue *base, size_t values)
{
    if (vm->depth >= EV_MAX_CALL_DEPTH || (uintptr_t)__builtin_frame_address(0) < vm->stack_floor ||
        (size_t)(base - vm->stack) + values + STACK_SLACK > EV_STACK_SIZE)
        ev_sim_halt(vm->sim, EV_END_LIMIT, *vm->span,
                    "calls are nested too deeply (the limit is %d); is this recursion endless?",
                    EV_MAX_CALL_DEPTH);
}

static EvValue box_new(EvVm *vm, EvValue value)
{
    EvBox *box = ev_heap_new(ev_vm_heap(vm),
                             EV_TIMELESS_SHAPE(EvBox, EV_CELL_BOX, sizeof(EvBox), sizeof(EvBox)));
    box->value = value;
    return ev_cell_word(box);
}

EvValue ev_closure_new(EvVm *vm, const EvFunction *function, const EvValue *frame)
{
    size_t count = function->captures.count;
    EvClosure *closure = ev_heap_new_with_tail(ev_vm_heap(vm),
                                               EV_TIMELESS_SHAPE(EvClosure, EV_CELL_CLOSURE,
                                                                 offsetof(EvClosure, function),
                                                                 offsetof(EvClosure, has_listened)),
                                               EV_TAIL_REFS, count);
    closure->function = function;
    for (size_t i = 0; i < count; i++) {
        EvCapture capture = function->captures.items[i];
        closure->boxes[i] =
            capture.from_slot ? ev_word_cell(frame[capture.index])
                              : ((const EvClosure *)ev_word_cell(frame[-1]))->boxes[capture.index];
    }
    return ev_cell_word(closure);
}

static EvValue throw_undeclared(EvVm *vm)
{
    EvStr name = ev_span_text(&vm->sim->world->sources, *vm->span);
    return ev_throw_error(vm, "ReferenceError: cannot use `%.*s` before its declaration has run",
                          EV_STR_ARG(name));
}

static EvValue set_text(EvVm *vm, EvValue owner, EvValue text)
{
    EvTarget *element = ev_as(owner, EV_CELL_TARGET);
    if (element == NULL)
        return ev_throw_error(vm, "TypeError: cannot set `textContent` of %s", ev_kind_of(owner));
    ev_set_text(vm->loop, element, ev_join(vm, &text, text != EV_NULL, ""), *vm->span);
    return EV_NULL;
}

/* The operations that are rare or do real work. Each replaces the values that it takes, from
 * `values` on, by the one that it returns. */
static EvValue perform(EvVm *vm, EvOp op, EvValue *values)
{
    switch ((EvOpcode)op.code) {
    case EV_OP_ANYTIME:
        return ev_range(vm, 0, __builtin_inf());
    case EV_OP_LIST:
        return ev_cell_word(ev_list_new(vm, values, op.b));
    case EV_OP_CONCAT:
        return ev_string(vm, ev_join(vm, values, op.b, ""));
    case EV_OP_GET_INDEX:
        return ev_get_index(vm, values[0], values[1]);
    case EV_OP_SET_INDEX:
        return ev_set_index(vm, values[0], values[1], values[2]);
    case EV_OP_GET_PROPERTY:
        return ev_get_property(vm, values[0], (EvPropertyId)op.a);
    case EV_OP_SET_TEXT:
        return set_text(vm, values[0], values[1]);
    case EV_OP_NEGATE:
        return ev_number(-ev_to_number(vm, values[0]));
    case EV_OP_THROW:
        return ev_throw(vm, values[0]);
    case EV_OP_WORK:
        return ev_work(vm, values[0]);
    case EV_OP_LOG:
        ev_log(vm->loop, ev_join(vm, values, op.b, " "), *vm->span);
        return EV_NULL;
    case EV_OP_APPEND:
        for (size_t i = 1; i <= op.b; i++)
            ev_list_set(vm, ev_word_cell(values[0]),
                        ((const EvList *)ev_word_cell(values[0]))->count, values[i]);
        return values[0];
    default:
        return ev_operate(vm, (EvOpcode)op.code, values[0], values[1]);
    }
}

static const EvHandler *find_handler(const EvFunction *function, const EvOp *op)
{
    size_t at = (size_t)(op - function->code.items);
    for (size_t i = 0; i < function->handlers.count; i++) {
        if (function->handlers.items[i].from <= at && at < function->handlers.items[i].to)
            return &function->handlers.items[i];
    }
    return NULL;
}

/* An async function's frame has its promise below the closure. */
static inline void suspend(EvVm *vm, const EvValue *frame, const EvValue *awaited, size_t next_op)
{
    size_t count = (size_t)(awaited - frame);
    EvMicrotask *task = ev_microtask_new(vm, EV_MICROTASK_AWAIT, count);
    task->target = frame[-2];
    task->handler = frame[-1];
    task->index = (uint32_t)next_op;
    for (size_t i = 0; i < count; i++)
        task->slots[i] = frame[i];
    vm->realm->awaiting++;
    ev_react(vm, *awaited, task, "await");
}

static EvValue call_from_code(EvVm *vm, EvValue *args, size_t count, bool has_block);

/* clang-format off */
/* Each operation jumps straight to the next, which a processor predicts better than one switch. */
#define NEXT() goto *labels[(++op)->code]
#define GO_TO(index) op = code + (index); goto *labels[op->code]
#define LABEL(name, ...) &&op_##name,
#define SPAN() (&closure->function->spans.items[op - code])
#define LEAVE() (vm->top = top, vm->span = SPAN())
#define TAKE(taken, given) do { values = top - (taken); top_after = values + (given); goto general; } while (0)
#define NUMERIC(result) \
    if (EV_UNLIKELY(!ev_is_number(top[-2]) || !ev_is_number(top[-1]))) TAKE(2, 1); \
    { double a = ev_as_number(top[-2]), b = ev_as_number(top[-1]); top[-2] = (result); top--; } \
    NEXT()
/* Most comparisons decide a jump, and so need no value. */
#define COMPARE(holds) \
    if (EV_UNLIKELY(!ev_is_number(top[-2]) || !ev_is_number(top[-1]))) TAKE(2, 1); \
    { double a = ev_as_number(top[-2]), b = ev_as_number(top[-1]); \
      if (op[1].code != EV_OP_JUMP_IF_FALSE) { top[-2] = ev_boolean(holds); top--; NEXT(); } \
      top -= 2; op++; \
      if (holds) NEXT(); } \
    GO_TO(op->a)
#define LOAD(place) \
    if (EV_UNLIKELY((*top++ = (place)) == EV_UNDECLARED)) goto undeclared; \
    NEXT()
#define STORE(place) \
    if (EV_UNLIKELY((place) == EV_UNDECLARED && op->b == 0)) goto undeclared; \
    (place) = *--top; \
    NEXT()
#define BOX(word) ((EvBox *)ev_word_cell(word))
/* clang-format on */

/* Returns the result, EV_THROWN, or EV_UNDECLARED once suspended. If `throws`, the operation
 * before `start` has thrown. */
static EvValue execute(EvVm *vm, EvValue *frame, EvValue *top, size_t start, bool throws)
{
    static const void *const labels[] = {EV_OPCODES(LABEL)};
    const EvClosure *closure = ev_word_cell(frame[-1]);
    const EvOp *code = closure->function->code.items, *op;
    EvValue *globals = vm->realm->globals->items;
    EvValue *values, *top_after, result;
    collect_if_due(vm, top);
    if (throws) {
        op = code + start - 1;
        goto unwind;
    }
    GO_TO(start);

    /* clang-format off */
op_NULL:          *top++ = EV_NULL; NEXT();
op_BOOLEAN:       *top++ = ev_boolean(op->a); NEXT();
op_NUMBER:        *top++ = ev_number(vm->program->numbers.items[op->a]); NEXT();
op_STRING:        *top++ = vm->strings[op->a]; NEXT();
op_BUILTIN:       *top++ = (EvValue)op->a << 3 | EV_BUILTIN_TAG; NEXT();
op_CLOSURE:       *top++ = ev_closure_new(vm, vm->program->events.items[op->a], frame); NEXT();
op_POP:           top -= op->b; NEXT();
op_SLIDE:         top[-1 - op->b] = top[-1]; top -= op->b; NEXT();
op_COPY:          *top = top[-1 - op->a]; top++; NEXT();
op_GET_LOCAL:     *top++ = frame[op->a]; NEXT();
op_SET_LOCAL:     frame[op->a] = *--top; NEXT();
op_NEW_BOX:       *top++ = box_new(vm, EV_UNDECLARED); NEXT();
op_BOX_LOCAL:     frame[op->a] = box_new(vm, frame[op->a]); NEXT();
op_GET_BOXED:     LOAD(BOX(frame[op->a])->value);
op_SET_BOXED:     STORE(BOX(frame[op->a])->value);
op_GET_CAPTURED:  LOAD(closure->boxes[op->a]->value);
op_SET_CAPTURED:  STORE(closure->boxes[op->a]->value);
op_GET_GLOBAL:    LOAD(globals[op->a]);
op_SET_GLOBAL:    STORE(globals[op->a]);
op_ADD:           NUMERIC(ev_number(a + b));
op_SUBTRACT:      NUMERIC(ev_number(a - b));
op_MULTIPLY:      NUMERIC(ev_number(a * b));
op_DIVIDE:        NUMERIC(ev_number(a / b));
op_LESS:          COMPARE(a < b);
op_LESS_EQUAL:    COMPARE(a <= b);
op_GREATER:       COMPARE(a > b);
op_GREATER_EQUAL: COMPARE(a >= b);
op_EQUAL:         top--; top[-1] = ev_boolean(ev_equal(top[-1], *top)); NEXT();
op_NOT_EQUAL:     top--; top[-1] = ev_boolean(!ev_equal(top[-1], *top)); NEXT();
op_NOT:           top[-1] = ev_boolean(!ev_is_truthy(top[-1])); NEXT();
op_JUMP:          GO_TO(op->a);
op_AND:           if (ev_is_truthy(top[-1])) { top--; NEXT(); } GO_TO(op->a);
op_OR:            if (!ev_is_truthy(top[-1])) { top--; NEXT(); } GO_TO(op->a);
op_FINALLY:       *top++ = ev_number((double)(op + 1 - code)); GO_TO(op->a);
op_END_FINALLY:   GO_TO((size_t)ev_as_number(*--top));
op_RETURN:        vm->span = SPAN(); return top[-1];
op_RETHROW:       vm->thrown.value = top[-1]; goto unwind;
op_ANYTIME:       TAKE(0, 1);
op_LIST:
op_CONCAT:        TAKE(op->b, 1);
op_APPEND:        TAKE(op->b + 1, 1);
op_LOG:           TAKE(op->b, 0);
op_GET_PROPERTY:
op_NEGATE:        TAKE(1, 1);
op_THROW:
op_WORK:          TAKE(1, 0);
op_RANGE:
op_REMAINDER:
op_GET_INDEX:     TAKE(2, 1);
op_SET_TEXT:      TAKE(2, 0);
op_SET_INDEX:     TAKE(3, 0);
/* clang-format on */
op_JUMP_IF_FALSE:
    top--;
    if (*top == EV_TRUE || ev_is_truthy(*top))
        NEXT();
    GO_TO(op->a);
op_LOOP:
    ev_sim_count(vm->sim, 1, SPAN());
    collect_if_due(vm, top);
    GO_TO(op->a);
op_NEXT:
    LEAVE();
    result = ev_next_item(vm, top[-2], &top[-1]);
    if (result == EV_THROWN)
        goto unwind;
    if (result != EV_UNDECLARED) {
        *top++ = result;
        NEXT();
    }
    GO_TO(op->a);
op_COUNT_DOWN:
    LEAVE();
    if (ev_to_number(vm, top[-1]) >= 1) {
        top[-1] = ev_number(ev_to_number(vm, top[-1]) - 1);
        NEXT();
    }
    GO_TO(op->a);
op_CALL:
    LEAVE();
    top -= op->b;
    if ((top[-1] = call_from_code(vm, top, op->b, op->a)) == EV_THROWN)
        goto unwind;
    NEXT();
op_CALL_BUILTIN:
    LEAVE();
    top -= op->b;
    result = ev_call_builtin(vm, (EvBuiltinId)op->a, top, op->b);
    if ((*top++ = result) == EV_THROWN)
        goto unwind;
    NEXT();
op_AWAIT:
    LEAVE();
    suspend(vm, frame, top - 1, (size_t)(op + 1 - code));
    return EV_UNDECLARED;

undeclared:
    LEAVE();
    throw_undeclared(vm);
    goto unwind;
general:
    LEAVE();
    result = perform(vm, *op, values);
    if (result != EV_THROWN) {
        *values = result;
        top = top_after;
        NEXT();
    }
unwind:;
    const EvHandler *handler = find_handler(closure->function, op);
    vm->span = SPAN();
    if (handler == NULL)
        return EV_THROWN;
    top = frame + handler->depth;
    *top++ = vm->thrown.value;
    GO_TO(handler->target);
}

static inline EvValue enter(EvVm *vm, EvValue *frame, EvValue *top, size_t start, bool throws)
{
    vm->depth++;
    EvValue result = execute(vm, frame, top, start, throws);
    vm->depth--;
    vm->top = frame;
    return result;
}

static EvValue call_async(EvVm *vm, const EvFunction *function, EvValue *args)
{
    memmove(args, args - 1, (function->parameters + 1) * sizeof *args);
    EvPromise *promise = ev_promise_new(vm);
    args[-1] = ev_cell_word(promise);
    if (function == vm->program->events.items[0]) {
        promise->is_module = true;
        ev_set_module_waits(vm->loop, true);
    }
    EvValue result = enter(vm, args + 1, args + 1 + function->parameters, 0, false);
    if (result != EV_UNDECLARED)
        ev_conclude(vm, promise, result);
    return ev_cell_word(promise);
}

void ev_vm_resume(EvVm *vm, const EvMicrotask *suspended, EvValue value, bool throws)
{
    EvValue *base = vm->top, *frame = base + 2;
    size_t count = ev_microtask_slots(suspended);
    check_room(vm, frame,
               ((const EvClosure *)ev_word_cell(suspended->handler))->function->max_depth);
    base[0] = suspended->target;
    base[1] = suspended->handler;
    for (size_t i = 0; i < count; i++)
        frame[i] = suspended->slots[i];
    frame[count] = value;
    vm->realm->awaiting--;
    EvValue result = enter(vm, frame, frame + count + 1, suspended->index, throws);
    if (EV_UNLIKELY(vm->sim->tracer != NULL))
        ev_vm_trace_stop(vm, result);
    if (result != EV_UNDECLARED)
        ev_conclude(vm, ev_word_cell(suspended->target), result);
    vm->top = base;
}

static EvValue call_thunk(EvVm *vm, EvThunk *thunk, EvValue arg)
{
    EvPromise *promise = ev_word_cell(thunk->target);
    switch ((EvThunkKind)thunk->kind) {
    case EV_THUNK_RESOLVE:
    case EV_THUNK_REJECT:
        if (promise->is_resolved)
            break;
        promise->is_resolved = true;
        ev_conclude(vm, promise, thunk->kind == EV_THUNK_RESOLVE ? arg : ev_throw(vm, arg));
        break;
    case EV_THUNK_DELIVER:
        ev_promise_resolve(vm, promise, thunk->value);
        break;
    case EV_THUNK_FAIL:
        ev_promise_reject(vm, promise, (EvThrown){thunk->value, thunk->span});
        break;
    case EV_THUNK_BOUND: {
        const EvList *args = ev_word_cell(thunk->value);
        return ev_vm_call(vm, thunk->target, ev_list_items(args), args->count);
    }
    case EV_THUNK_ATTEMPT: {
        EvThunk *outcome = ev_word_cell(thunk->target);
        EvValue result = ev_vm_call(vm, thunk->value, NULL, 0);
        outcome->kind = result == EV_THROWN ? EV_THUNK_FAIL : EV_THUNK_DELIVER;
        outcome->value = result == EV_THROWN ? vm->thrown.value : result;
        outcome->span = vm->thrown.span;
        break;
    }
    }
    return EV_NULL;
}

/* Calls the value below `args`, which are the top of the stack. */
static inline EvValue call(EvVm *vm, EvValue *args, size_t count, bool has_block)
{
    const EvClosure *closure = ev_as(args[-1], EV_CELL_CLOSURE);
    if (EV_LIKELY(closure != NULL)) {
        const EvFunction *function = closure->function;
        check_room(vm, args, function->max_depth);
        for (; count < function->parameters; count++)
            args[count] = EV_NULL;
        return function->is_async ? call_async(vm, function, args)
                                  : enter(vm, args, args + function->parameters, 0, false);
    }
    vm->top = args + count;
    if (ev_as(args[-1], EV_CELL_THUNK) != NULL)
        return call_thunk(vm, ev_word_cell(args[-1]), count > 0 ? args[0] : EV_NULL);
    if (ev_is_builtin(args[-1]))
        return ev_call_builtin_value(vm, (EvBuiltinId)(args[-1] >> 3), args, count, has_block);
    return ev_throw_error(vm, "TypeError: %s is not a function", ev_kind_of(args[-1]));
}

static void trace_call(EvVm *vm, const EvClosure *closure)
{
    if (closure == NULL)
        ev_emit(vm->sim, (EvRecord){.kind = EV_RECORD_RETURNED});
    else
        ev_emit(vm->sim, (EvRecord){.kind = EV_RECORD_CALLED,
                                    .name = ev_str(closure->function->name),
                                    .span = *vm->span});
}

static EvValue call_from_code(EvVm *vm, EvValue *args, size_t count, bool has_block)
{
    if (++vm->calls % CALLS_PER_STEP == 0)
        ev_sim_count(vm->sim, 1, vm->span);
    const EvClosure *traced = vm->sim->tracer != NULL ? ev_as(args[-1], EV_CELL_CLOSURE) : NULL;
    if (traced != NULL)
        trace_call(vm, traced);
    EvValue result = call(vm, args, count, has_block);
    if (traced != NULL)
        trace_call(vm, NULL);
    return result;
}

static EvValue call_any(EvVm *vm, EvValue callee, const EvValue *args, size_t count)
    __attribute__((noinline));

static EvValue call_any(EvVm *vm, EvValue callee, const EvValue *args, size_t count)
{
    EvValue *base = vm->top;
    check_room(vm, base, count);
    base[0] = callee;
    for (size_t i = 0; i < count; i++)
        base[i + 1] = args[i];
    EvValue result = call(vm, base + 1, count, false);
    vm->top = base;
    return result;
}

/* Nearly every callback is a plain function. */
EvValue ev_vm_call(EvVm *vm, EvValue callee, const EvValue *args, size_t count)
{
    const EvClosure *closure = ev_as(callee, EV_CELL_CLOSURE);
    if (EV_UNLIKELY(closure == NULL || closure->function->is_async))
        return call_any(vm, callee, args, count);
    const EvFunction *function = closure->function;
    EvValue *base = vm->top, *frame = base + 1;
    check_room(vm, frame, function->max_depth);
    base[0] = callee;
    for (size_t i = 0; i < function->parameters; i++)
        frame[i] = i < count ? args[i] : EV_NULL;
    EvValue result = enter(vm, frame, frame + function->parameters, 0, false);
    vm->top = base;
    return result;
}
