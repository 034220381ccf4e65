#include "host/browser_loop.h"

EvTarget *ev_element(const EvLoop *loop, size_t index)
{
    return ev_word_cell(ev_browser(loop)->elements->items[index]);
}

EvTarget *ev_document(const EvLoop *loop)
{
    return ev_browser(loop)->document;
}

/* ---- Elements and input ---- */

static void make_elements(EvLoop *loop)
{
    const EvWorld *world = loop->sim->world;
    EvBrowserLoop *browser = ev_browser(loop);
    size_t count = world->elements.count;
    browser->document = ev_target_new(loop, ev_global(loop));
    browser->elements = ev_row_new(&loop->sim->heap, count);
    for (size_t i = 0; i < count; i++)
        browser->elements->items[i] = ev_cell_word(ev_target_new(loop, browser->document));
    for (size_t i = 0; i < count; i++) {
        ev_element(loop, i)->element = (uint32_t)i;
        if (world->elements.items[i].parent >= 0)
            ev_element(loop, i)->parent = ev_element(loop, (size_t)world->elements.items[i].parent);
    }
}

/* A user's events arrive in the order written. */
static void plan_inputs(EvLoop *loop)
{
    EvSim *sim = loop->sim;
    EvTime origin = loop->clock->now, previous = origin;
    for (uint32_t i = 0; i < sim->world->inputs.count; i++) {
        const EvInput *input = &sim->world->inputs.items[i];
        bool is_open = input->window.most == EV_FOREVER;
        EvTask *task = ev_task_new(loop, EV_TASK_INPUT, 0, ev_site(input->type.bytes, input->span));
        EvLeeway leeway = {EV_CHOICE_INPUT,
                           task->site,
                           origin,
                           ev_latest(sim, previous, ev_after(origin, input->window.least)),
                           is_open ? EV_NEVER : ev_after(origin, input->window.most),
                           is_open ? EV_USUAL_ANYTIME : input->window.least,
                           0};
        task->amount = (int32_t)i;
        task->due = previous = ev_clock_choose(sim, &leeway);
        ev_task_queued(loop, task, EV_QUEUE_USER);
        ev_fifo_push(&ev_browser(loop)->inputs, task);
        if (sim->watcher != NULL && sim->watcher->input_planned != NULL)
            sim->watcher->input_planned(sim->watcher, sim, i, task->due);
    }
}

void ev_page_start(EvLoop *loop)
{
    if (loop->sim->world->elements.count > 0 || loop->sim->guest->traits.has_document)
        make_elements(loop);
    plan_inputs(loop);
}

bool ev_is_on_page(const EvTarget *element)
{
    return element->parent != NULL;
}

void ev_set_checkbox(EvTarget *element, bool is_checkbox)
{
    element->is_checkbox = is_checkbox;
}

void ev_set_checked(EvTarget *element, bool is_checked)
{
    element->is_checked = is_checked;
}

bool ev_is_checked(const EvTarget *element)
{
    return element->is_checked;
}

static void fire(EvLoop *loop, EvTarget *element, const char *type)
{
    EvEvent *event = ev_event_new(loop, ev_str(type), 0);
    event->bubbles = true;
    ev_dispatch(loop, element, event);
}

/* With a checkbox's activation behaviour (HTML 4.10.5). */
static void dispatch_click(EvLoop *loop, EvTarget *element, EvEvent *event)
{
    bool toggles = element->is_checkbox, was_checked = element->is_checked;
    element->is_checked ^= toggles;
    ev_dispatch(loop, element, event);
    if (toggles && event->is_cancelled) {
        element->is_checked = was_checked;
    } else if (toggles && ev_is_on_page(element)) {
        fire(loop, element, "input");
        fire(loop, element, "change");
    }
}

void ev_page_run_input(EvLoop *loop, EvTask *task)
{
    EvSim *sim = loop->sim;
    const EvInput *input = &sim->world->inputs.items[task->amount];
    if (sim->watcher != NULL && sim->watcher->input_served != NULL)
        sim->watcher->input_served(sim->watcher, sim, (uint32_t)task->amount, task->due);
    ev_browser(loop)->has_input_since_frame = true;
    ev_task_begin(loop, task);
    EvEvent *event = ev_event_new(loop, input->type, 0);
    event->bubbles = event->is_input = true;
    event->number = task->amount;
    (ev_str_is(input->type, "click") ? dispatch_click
                                     : ev_dispatch)(loop, ev_element(loop, input->element), event);
    ev_task_end(loop);
}

size_t ev_inputs_served(const EvLoop *loop)
{
    const EvBrowserLoop *browser = ev_browser(loop);
    const EvTask *next =
        browser->ready[EV_SOURCE_INPUT] != NULL ? browser->ready[EV_SOURCE_INPUT] : browser->inputs;
    return next != NULL ? (size_t)next->amount : loop->sim->world->inputs.count;
}

void ev_click(EvLoop *loop, EvTarget *element)
{
    if (element->is_clicking)
        return;
    EvEvent *event = ev_event_new(loop, ev_str("click"), 0);
    event->bubbles = element->is_clicking = true;
    dispatch_click(loop, element, event);
    element->is_clicking = false;
}

/* ---- Frames ---- */

static int64_t shortest_period(const EvLoop *loop)
{
    return 1000 / loop->sim->world->refresh;
}
static int64_t longest_period(const EvLoop *loop)
{
    return 999 / loop->sim->world->refresh + 1;
}

/* A frame falls due within a period. On a quiet page the first can come at once, off the display's
 * beat, so the second may follow it closely. From then on they are a period apart. */
EvLeeway ev_frame_leeway(EvLoop *loop, EvTime *last_frame, bool *is_on_beat)
{
    EvSim *sim = loop->sim;
    EvTime now = loop->clock->now, last = *last_frame;
    bool is_recent =
        !ev_is_never(last) && ev_no_later(sim, now, ev_after(last, shortest_period(loop)));
    EvTime from = is_recent ? last : now;
    int64_t gap = *is_on_beat ? shortest_period(loop) : 1;
    EvTime earliest = is_recent ? ev_latest(sim, now, ev_after(last, gap)) : now;
    *last_frame = EV_NEVER;
    *is_on_beat = is_recent;
    return (EvLeeway){.kind = EV_CHOICE_FRAME,
                      .from = from,
                      .earliest = earliest,
                      .latest = ev_after(from, longest_period(loop)),
                      .refresh = sim->world->refresh};
}

static void want_frame(EvLoop *loop, EvSpan span)
{
    EvSim *sim = loop->sim;
    EvBrowserLoop *browser = ev_browser(loop);
    if (browser->frame != NULL)
        return;
    EvLeeway leeway = ev_frame_leeway(loop, &browser->last_frame, &browser->is_on_beat);
    EvTask *frame = browser->frame = ev_task_new(loop, EV_TASK_FRAME, 0, ev_site("frame", span));
    leeway.site = frame->site;
    frame->due = ev_clock_choose(sim, &leeway);
    frame->ticket = ++sim->counters.tickets;
    ev_task_queued(loop, frame, EV_QUEUE_VSYNC);
}

void ev_page_forget_last_frame(EvLoop *loop)
{
    EvBrowserLoop *browser = ev_browser(loop);
    if (!ev_is_never(browser->last_frame) &&
        !ev_could_be_no_later(loop->sim, loop->clock->now,
                              ev_after(browser->last_frame, shortest_period(loop)))) {
        browser->last_frame = EV_NEVER;
        browser->is_on_beat = false;
    }
}

EvTask *ev_request_frame(EvLoop *loop, EvHandle callback, EvSite site)
{
    EvTask *request = ev_task_new(loop, EV_TASK_ANIMATION, callback, site);
    ev_task_queued(loop, request, EV_QUEUE_ANIMATION);
    ev_fifo_push(&ev_browser(loop)->animations, request);
    want_frame(loop, site.span);
    return request;
}

void ev_cancel_frame(EvLoop *loop, EvTask *request, EvSpan span)
{
    EvBrowserLoop *browser = ev_browser(loop);
    if (request->queue == EV_QUEUE_NONE)
        return;
    ev_fifo_remove(browser->animating == request ? &browser->animating : &browser->animations,
                   request);
    ev_task_cancelled(loop, request, span);
    request->callback = 0;
}

static bool is_painted(const EvTarget *element)
{
    return ev_str_equal(ev_text_str(element->text), ev_text_str(element->painted));
}

static void paint(EvLoop *loop)
{
    EvSim *sim = loop->sim;
    for (uint32_t i = 0; i < sim->world->elements.count; i++) {
        EvTarget *element = ev_element(loop, i);
        element->painted = element->text;
        if (sim->watcher != NULL && sim->watcher->painted != NULL)
            sim->watcher->painted(sim->watcher, sim, i, ev_text_str(element->text));
    }
    sim->counters.steps += sim->world->elements.count / 256;
    if (sim->tracer != NULL)
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_PAINTED});
}

/* HTML 8.1.7.3, "update the rendering": the callbacks requested so far, then the paint. */
void ev_page_run_frame(EvLoop *loop, EvTask *frame)
{
    EvBrowserLoop *browser = ev_browser(loop);
    browser->frame = NULL;
    browser->last_frame = frame->due;
    browser->has_input_since_frame = false;
    browser->is_in_frame = true;
    browser->animating = ev_fifo_detach(&browser->animations);
    ev_task_begin(loop, frame);
    while (browser->animating != NULL) {
        ev_task_run(loop, ev_fifo_shift(&browser->animating),
                    (EvArg){EV_ARG_TIME, .time = &frame->due});
        ev_browser_checkpoint(loop);
    }
    paint(loop);
    ev_task_end(loop);
    browser->is_in_frame = browser->has_idled_since_frame = false;
    browser->frame_ended_ms = ev_likely_ms(loop->clock->now);
}

static void tell_if_unseen(EvLoop *loop, const EvTarget *element)
{
    EvWatcher *watcher = loop->sim->watcher;
    if (watcher != NULL && watcher->unseen != NULL && !is_painted(element))
        watcher->unseen(watcher, loop->sim, element->element, ev_text_str(element->text),
                        element->text_span);
}

void ev_page_end(EvLoop *loop)
{
    for (size_t i = 0; !ev_is_node(loop) && i < loop->sim->world->elements.count; i++)
        tell_if_unseen(loop, ev_element(loop, i));
}

void ev_set_text(EvLoop *loop, EvTarget *element, EvStr text, EvSpan span)
{
    EvSim *sim = loop->sim;
    EvBrowserLoop *browser = ev_browser(loop);
    if (sim->tracer != NULL)
        ev_emit(sim, (EvRecord){.kind = EV_RECORD_CHANGED,
                                .name = sim->world->elements.items[element->element].name,
                                .text = text,
                                .span = span});
    if (!ev_str_equal(text, ev_text_str(element->text))) {
        tell_if_unseen(loop, element);
        element->text = ev_text_new(&sim->heap, text);
        element->text_span = span;
        if (!browser->is_in_frame)
            want_frame(loop, span);
    }
    size_t seen = 0;
    for (EvTask *observer = browser->observers; observer != NULL;
         observer = ev_fifo_next(browser->observers, observer), seen++) {
        if (observer->link == element)
            ev_observer_signal(loop, observer, span);
    }
    sim->counters.steps += seen / 256;
}

/* ---- Mutation observers (DOM 4.3). One is flagged while it has records. ---- */

EvTask *ev_observer_new(EvLoop *loop, EvTarget *element, EvHandle callback, EvSite site)
{
    EvTask *observer = ev_task_new(loop, EV_TASK_OBSERVER, callback, site);
    observer->link = element;
    ev_fifo_push(&ev_browser(loop)->observers, observer);
    return observer;
}

void ev_observer_signal(EvLoop *loop, EvTask *observer, EvSpan span)
{
    EvGuest *guest = loop->sim->guest;
    observer->is_flagged = true;
    if (!ev_browser(loop)->is_notifying)
        guest->type->queue_job(guest, loop, EV_JOB_NOTIFY_OBSERVERS,
                               ev_site("MutationObserver", span));
    ev_browser(loop)->is_notifying = true;
}

void ev_observer_forget(EvTask *observer)
{
    observer->is_flagged = false;
}

void ev_observer_disconnect(EvTask *observer)
{
    observer->is_flagged = false;
    observer->is_cleared = true;
    observer->link = NULL;
}

/* Both browsers call observers in the order that they were made. */
void ev_notify_observers(EvLoop *loop)
{
    EvTask **observers = &ev_browser(loop)->observers;
    ev_browser(loop)->is_notifying = false;
    for (EvTask *all = ev_fifo_detach(observers), *observer;
         (observer = ev_fifo_shift(&all)) != NULL;) {
        observer->is_in_round = observer->is_flagged;
        if (!observer->is_cleared)
            ev_fifo_push(observers, observer);
    }
    EvRule rule = EV_RULE_NONE;
    for (EvTask *observer = *observers; observer != NULL;
         observer = ev_fifo_next(*observers, observer)) {
        bool is_due = observer->is_in_round && observer->is_flagged;
        observer->is_in_round = false;
        if (!is_due)
            continue;
        observer->is_flagged = false;
        loop->rule = rule;
        rule = EV_RULE_OBSERVER_ORDER;
        ev_listener_begin(loop, observer);
        ev_call_reporting(loop, observer->callback, (EvArg){0});
        ev_task_end(loop);
    }
}
