/* The VM as the host sees it (sim/guest.h). A handle is a value. */
#include "guest/evl/vm/vm.h"

#include "guest/evl/vm/promise.h"

enum {
    DESCRIBED_BYTES = 1000
};

static const EvSpan nowhere = {0};

static EvVm *enter(EvGuest *guest, EvLoop *loop)
{
    EvVm *vm = (EvVm *)guest;
    vm->loop = loop;
    vm->realm = ev_realm(loop);
    if (vm->depth == 0) {
        vm->calls = 0;
        vm->stack_floor = (uintptr_t)__builtin_frame_address(0) - vm->stack_budget;
        vm->span = &nowhere;
    }
    return vm;
}

static EvHandle start(EvGuest *guest, EvLoop *loop)
{
    EvVm *vm = (EvVm *)guest;
    const EvScenario *scenario = ev_scenario_of(vm->sim->world);
    EvRealm *realm = ev_heap_new(
        ev_vm_heap(vm),
        EV_TIMELESS_SHAPE(EvRealm, EV_CELL_OTHER, offsetof(EvRealm, awaiting), sizeof(EvRealm)));
    ev_set_realm(loop, realm);
    size_t globals = ev_thread(loop) == 0 ? vm->program->global_count : 0;
    realm->globals = ev_row_new(ev_vm_heap(vm), globals);
    for (size_t i = 0; i < globals; i++)
        realm->globals->items[i] =
            i < scenario->world.elements.count ? ev_cell_word(ev_element(loop, i)) : EV_UNDECLARED;
    if (scenario->uses[EV_BUILTIN_post_message]) {
        realm->channel = ev_channel_new(loop, ev_site("postMessage", nowhere));
        ev_port_start_loosely(realm->channel);
    }
    return ev_closure_new(vm, vm->program->events.items[0], NULL);
}

static EvValue value_of(EvVm *vm, EvHandle callback, EvArg arg)
{
    const EvClosure *closure = ev_as(callback, EV_CELL_CLOSURE);
    switch (arg.kind) {
    case EV_ARG_NUMBER:
        return ev_number(arg.number);
    case EV_ARG_HANDLE:
        return arg.handle;
    case EV_ARG_EVENT:
        return ev_cell_word(arg.event);
    case EV_ARG_TIME:
        if (!vm->guest.traits.reads_time || (closure != NULL && closure->function->parameters == 0))
            return EV_NULL;
        return ev_number((double)ev_clock_pin(vm->sim, arg.time,
                                              closure != NULL ? closure->function->span : nowhere));
    default:
        return EV_NULL;
    }
}

static EvThrown call(EvGuest *guest, EvLoop *loop, EvHandle callback, EvArg arg)
{
    EvVm *vm = enter(guest, loop);
    if (ev_as(callback, EV_CELL_PROMISE) != NULL) {
        ev_promise_resolve(vm, ev_word_cell(callback), EV_NULL);
        return (EvThrown){0};
    }
    EvValue value = value_of(vm, callback, arg);
    return ev_vm_call(vm, callback, &value, arg.kind != EV_ARG_NONE) == EV_THROWN ? vm->thrown
                                                                                  : (EvThrown){0};
}

static void run_microtasks(EvGuest *guest, EvLoop *loop)
{
    if (((const EvRealm *)ev_realm(loop))->first != NULL)
        ev_vm_run_microtasks(enter(guest, loop));
}

static void queue_job(EvGuest *guest, EvLoop *loop, EvJob job, EvSite site)
{
    EvVm *vm = (EvVm *)guest;
    (void)loop; /* The host asks only while this VM is running its code. */
    EvMicrotask *task = ev_microtask_new(vm, EV_MICROTASK_HOST, 0);
    task->index = job;
    task->context = 0;
    ev_queue_microtask(vm, task, site.name);
}

static bool is_awaiting(EvGuest *guest, EvLoop *loop)
{
    (void)guest;
    return ((const EvRealm *)ev_realm(loop))->awaiting > 0;
}

static EvSite locate(EvGuest *guest, EvHandle callback)
{
    const EvThunk *thunk = ev_as(callback, EV_CELL_THUNK);
    if (thunk != NULL && (thunk->kind == EV_THUNK_BOUND || thunk->kind == EV_THUNK_ATTEMPT))
        return locate(guest, thunk->kind == EV_THUNK_BOUND ? thunk->target : thunk->value);
    const EvClosure *closure = ev_as(callback, EV_CELL_CLOSURE);
    return closure != NULL ? ev_site(closure->function->name, closure->function->span)
                           : (EvSite){0};
}

static void describe(EvGuest *guest, EvHandle value, EvBuffer *text)
{
    (void)guest;
    ev_append_value(text, value, DESCRIBED_BYTES);
    text->count = ev_str_clip(ev_buffer_str(text), DESCRIBED_BYTES).size;
}

static void unwind(EvGuest *guest)
{
    EvVm *vm = (EvVm *)guest;
    vm->top = vm->stack;
    vm->depth = 0;
    vm->traced = NULL;
}

static void close_vm(EvGuest *guest)
{
    EvVm *vm = (EvVm *)guest;
    ev_arena_free(&vm->constants);
    free(vm->stack);
    free(vm->text.items);
    free(vm->copied.items);
    free(vm);
}

static const EvGuestType vm_type = {
    .start = start,
    .call = call,
    .run_microtasks = run_microtasks,
    .queue_job = queue_job,
    .is_awaiting = is_awaiting,
    .locate = locate,
    .describe = describe,
    .close = close_vm,
    .unwind = unwind,
};

EvGuest *ev_vm_open(EvSim *sim)
{
    EvVm *vm = ev_alloc(sizeof *vm);
    const EvScenario *scenario = ev_scenario_of(sim->world);
    const EvProgram *program = &scenario->program;
    EvTraits traits = {.has_threads = scenario->uses[EV_BUILTIN_worker],
                       .reads_time = scenario->reads_time,
                       .is_sketch = true,
                       .has_asserts = scenario->uses[EV_BUILTIN_assert]};
    *vm = (EvVm){.guest = {&vm_type, traits}, .sim = sim, .program = program, .span = &nowhere};
    vm->stack_budget = ev_stack_budget();
    vm->top = vm->stack = ev_realloc(NULL, EV_STACK_SIZE * sizeof(EvValue));
    vm->strings = ev_arena_alloc(&vm->constants, program->strings.count * sizeof(EvValue));
    for (size_t i = 0; i < program->strings.count; i++)
        vm->strings[i] = ev_cell_word(ev_text_static(&vm->constants, program->strings.items[i]));
    for (int id = 0; id < EV_BUILTIN_COUNT; id++)
        vm->callback_at[id] = (int8_t)ev_builtin_callback_at((EvBuiltinId)id);
    return &vm->guest;
}
