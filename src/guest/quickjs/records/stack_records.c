/* stack_records.c: the records of a script's calls, and the places at which its async functions
 * stop. A call is seen only if something that has a record happens within it. */
#include "guest/quickjs/records/keywords.h"
#include "guest/quickjs/records/records.h"

bool ev_js_is_on_stack(const EvJs *js, const EvJsFrame *frame)
{
    const EvJsFrame *open = *js->peek.stack;
    while (open != NULL && open != frame)
        open = open->caller;
    return open != NULL;
}

static bool is_same_call(const EvJsSeenCall *a, const EvJsSeenCall *b)
{
    return a->function == b->function && a->called_from == b->called_from;
}

/* Innermost first. */
static void list_calls(EvJs *js, const EvJsFrame *top)
{
    EvJsTrace *trace = js->trace;
    trace->stack.count = 0;
    for (const EvJsFrame *frame = top; frame != NULL; frame = frame->caller) {
        if (ev_js_frame_span(js, frame).start != 0) {
            if (trace->stack.count > 0)
                EV_LAST(trace->stack).called_from = ev_js_frame_counter(&js->peek, frame);
            EV_PUSH(trace->stack,
                    (EvJsSeenCall){.frame = frame, .function = JS_VALUE_GET_PTR(frame->function)});
        }
    }
}

static void trace_call(EvJs *js, const EvJsFrame *frame, const EvJsFrame *caller)
{
    const char *name = ev_js_function_site(js, frame->function).name;
    bool is_named = name != NULL && *name != '\0';
    EvSpan span = ev_js_frame_span(js, caller);
    ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_CALLED,
                                .name = ev_str(is_named ? name : "(anonymous)"),
                                .span = span,
                                .origin = is_named ? EV_FROM_CALL : EV_FROM_ANONYMOUS});
}

void ev_js_trace_stack(EvJs *js, const EvJsFrame *top)
{
    EvJsTrace *trace = js->trace;
    list_calls(js, top);
    size_t count = trace->stack.count, kept = 0;
    while (kept < count && kept < trace->seen.count &&
           is_same_call(&trace->seen.items[kept], &trace->stack.items[count - 1 - kept]))
        kept++;
    uint64_t began = js->sim->causes.count > 0 ? EV_LAST(js->sim->causes) : 0;
    for (; trace->seen.count > kept; trace->seen.count--) {
        if (EV_LAST(trace->seen).has_record && EV_LAST(trace->seen).began == began)
            ev_emit(js->sim, (EvRecord){.kind = EV_RECORD_RETURNED});
    }
    for (; kept < count; kept++) {
        EvJsSeenCall call = trace->stack.items[count - 1 - kept];
        call.began = began;
        /* The first of a callback is the callback itself. */
        call.has_record = kept > 0 && EV_LAST(trace->seen).began == began;
        if (call.has_record)
            trace_call(js, call.frame, trace->stack.items[count - kept].frame);
        EV_PUSH(trace->seen, call);
    }
}

static const EvJsKnownWait *known_wait(const EvJsTrace *trace, uintptr_t counter, EvSpan near)
{
    for (size_t i = trace->waits.count; i-- > 0;) {
        const EvJsKnownWait *wait = &trace->waits.items[i];
        if (wait->near.start == near.start && wait->counter <= counter)
            return wait;
    }
    return NULL;
}

bool ev_js_is_word(const EvJs *js, EvSpan span, const char *word)
{
    return ev_str_is(ev_span_text(&js->sim->world->sources, span), word);
}

/* Several awaits share a place if their operands are literals, and are then met in order. But one
 * `yield` can wait at several points in its code. */
static EvSpan find_keyword(EvJs *js, const EvJsFrame *frame, EvSpan near)
{
    uintptr_t counter = ev_js_frame_counter(&js->peek, frame);
    const EvJsKnownWait *before = known_wait(js->trace, counter, near);
    if (before != NULL &&
        (before->counter == counter || ev_js_is_word(js, before->keyword, "yield")))
        return before->keyword;
    const EvFile *file = ev_place(&js->sim->world->sources, near).file;
    uint32_t from = ev_js_function_site(js, frame->function).span.start;
    if (from < file->start || from > near.start)
        from = file->start;
    EvSpan keyword = before != NULL ? ev_js_keyword_after(file, from, before->keyword.start)
                                    : ev_js_keyword_around(file, from, near.start);
    /* An async generator awaits what it returns, with no keyword. */
    if (keyword.start == 0 || ev_js_is_word(js, near, "return"))
        keyword = near;
    EV_PUSH(js->trace->waits, (EvJsKnownWait){counter, near, keyword});
    return keyword;
}

EvSite ev_js_wait_site(EvJs *js, const EvJsFrame *frame)
{
    EvSpan span = ev_js_frame_span(js, frame);
    if (span.start == 0)
        return (EvSite){0};
    if (ev_js_is_in_for_await(js, span))
        return (EvSite){"for await", span, EV_FROM_FOR_AWAIT};
    span = find_keyword(js, frame, span);
    return ev_js_is_word(js, span, "yield") ? (EvSite){"yield", span, EV_FROM_YIELD}
                                            : (EvSite){"await", span, EV_FROM_AWAIT};
}

static bool is_bare_return(const EvSources *sources, EvSpan span)
{
    EvStr word = ev_span_text(sources, span);
    const char *after = word.bytes + word.size;
    return ev_str_is(word, "return") && strchr(";}\n/", after[strspn(after, " \t")]) != NULL;
}

EvSpan ev_js_last_brace(EvJs *js, JSValue function)
{
    EvSpan start = ev_js_function_site(js, function).span;
    const EvFile *file = ev_place(&js->sim->world->sources, start).file;
    return file != NULL ? ev_js_closing_brace(file, start.start) : start;
}

EvSpan ev_js_end_span(EvJs *js, const EvJsAsyncCall *call, JSValue function, bool has_thrown)
{
    const EvSources *sources = &js->sim->world->sources;
    EvJsFrame frame = call->frame;
    frame.function = function;
    EvSpan span = ev_js_frame_span(js, &frame);
    if (span.start == 0)
        return span;
    if (has_thrown) {
        uintptr_t counter = ev_js_frame_counter(&js->peek, &frame);
        const EvJsKnownWait *wait = known_wait(js->trace, counter, span);
        return wait != NULL && wait->counter == counter ? wait->keyword : span;
    }
    if (!ev_js_returned_nothing(&js->peek, &frame) || is_bare_return(sources, span))
        return span;
    if (ev_js_is_module_body(&js->peek, function))
        return ev_js_span_at(ev_place(sources, span).file, INT32_MAX, 1);
    EvSpan brace = ev_js_last_brace(js, function);
    return brace.start != 0 ? brace : span;
}
