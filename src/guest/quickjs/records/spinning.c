/* spinning.c: counts the steps of running code, and finds the loop of code that never returns.
 *
 * A frame knows only where it last made a call. So once the limit is reached, QuickJS is told to
 * interrupt the code, upon which it notes the true place and starts to make an error. The run ends
 * at that allocation, and the script never sees the error. */
#include "guest/quickjs/engine.h"
#include "guest/quickjs/records/keywords.h"

enum {
    /* QuickJS interrupts after every 10,000 calls and jumps. */
    STEPS_PER_INTERRUPT = 50,
    /* A call that was on the stack at each of so many interrupts is taken never to return. */
    INTERRUPTS_WATCHED = 200
};

static size_t depth_of(const EvJsFrame *frame)
{
    size_t depth = 0;
    for (; frame != NULL; frame = frame->caller)
        depth++;
    return depth;
}

static _Noreturn void starve_at(EvJs *js, const EvJsFrame *frame, bool is_at_call)
{
    EvSpan span = {0}, start = {0};
    for (; frame != NULL && start.start == 0 && span.start == 0; frame = frame->caller) {
        span = ev_js_frame_span(js, frame);
        start = ev_js_function_site(js, frame->function).span;
        is_at_call |= start.start == 0 && span.start == 0;
    }
    span = span.start != 0 ? span : start;
    const EvFile *file = ev_place(&js->sim->world->sources, span).file;
    if (file == NULL) {
        span = ev_running_site(js->sim->loop).span;
    } else {
        uint32_t from =
            start.start >= file->start && start.start <= span.start ? start.start : file->start;
        EvSpan loop = ev_js_loop_around(file, from, span.start, !is_at_call);
        span = loop.start != 0 ? loop : span;
    }
    ev_sim_halt(js->sim, EV_END_STARVED, span, "%s", "");
}

static void starve_once_placed(EvSim *sim)
{
    EvJs *js = (EvJs *)sim->guest;
    EvJsFrame frame = **js->peek.stack;
    if (frame.counter == NULL)
        return;
    js->memory.on_allocation = NULL;
    bool is_at_call = frame.counter == js->spin.last_call;
    /* A place is looked up by the byte before it, and this one is the target of a jump. */
    frame.counter += !is_at_call;
    starve_at(js, &frame, is_at_call);
}

int ev_js_interrupt(JSRuntime *runtime, void *opaque)
{
    (void)runtime;
    EvJs *js = opaque;
    if (js->is_aside)
        return 0;
    EvJsFrame *top = *js->peek.stack;
    uint64_t left = ev_sim_steps_left(js->sim);
    size_t depth = depth_of(top);
    bool is_watching =
        left <= (uint64_t)STEPS_PER_INTERRUPT * INTERRUPTS_WATCHED && left < js->spin.steps_left;
    js->spin.depth = is_watching && js->spin.depth < depth ? js->spin.depth : depth;
    js->spin.steps_left = left;
    if (left > STEPS_PER_INTERRUPT || top == NULL) {
        EvSpan span = left > STEPS_PER_INTERRUPT ? (EvSpan){0} : ev_js_here(js);
        ev_sim_count(js->sim, STEPS_PER_INTERRUPT, &span);
        return 0;
    }
    js->sim->counters.steps += STEPS_PER_INTERRUPT;
    JSClassID kind = JS_GetClassID(top->function);
    if (depth > js->spin.depth || kind == QJS_NATIVE || kind == QJS_NATIVE_WITH_DATA) {
        for (; depth > js->spin.depth; depth--)
            top = top->caller;
        starve_at(js, top, true);
    }
    js->spin.last_call = top->counter;
    top->counter = NULL;
    js->memory.on_allocation = starve_once_placed;
    return 1;
}
