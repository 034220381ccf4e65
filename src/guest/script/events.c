/* events.c: the host's calls for events, ports, elements and observers. */
#include "guest/script/natives.h"

/* In place of an element's index. A loose one was made by the script. */
enum {
    OF_NO_ELEMENT = -1,
    OF_LOOSE_ELEMENT = -2
};

static EvTarget *target_in(EvJsCall *call, int at)
{
    return call->access->cell(call, at, EV_CELL_TARGET);
}

static EvJsDatum value_of(const EvWorld *world, const EvEvent *event)
{
    if (!event->is_input)
        return event->has_number ? EV_JS_NUMBER_OF(event->number)
                                 : (EvJsDatum){EV_JS_HELD, .held = event->value};
    const EvInput *input = &world->inputs.items[event->number];
    return input->value_kind == EV_INPUT_NO_VALUE ? (EvJsDatum){0} : EV_JS_STRING_OF(input->value);
}

/* The only events of the host's that bubble are those of elements. */
void ev_js_event_facts(const EvWorld *world, EvEvent *event, EvJsDatum facts[EV_JS_EVENT_FACTS])
{
    int64_t element = !event->bubbles                ? OF_NO_ELEMENT
                      : ev_is_on_page(event->target) ? (int64_t)ev_element_index(event->target)
                                                     : OF_LOOSE_ELEMENT;
    const EvJsDatum all[EV_JS_EVENT_FACTS] = {EV_JS_CELL_OF(event),
                                              EV_JS_STRING_OF(ev_text_str(event->type)),
                                              value_of(world, event),
                                              {EV_JS_HELD, .held = event->promise},
                                              EV_JS_NUMBER_OF(element),
                                              EV_JS_BOOLEAN_OF(event->is_input),
                                              EV_JS_BOOLEAN_OF(event->is_from_rejection)};
    memcpy(facts, all, sizeof all);
}

EV_JS_SHARED(new_target)
{
    ev_js_give(call, EV_JS_CELL_OF(ev_target_new(loop, NULL)));
}

EV_JS_SHARED(new_node)
{
    ev_js_give(call, EV_JS_CELL_OF(ev_loose_node_new(loop)));
}

EV_JS_SHARED(is_firefox)
{
    bool is_it = ev_is_firefox(loop, ev_site(call->access->name(call, 0), ev_js_caller(call)));
    ev_js_give(call, EV_JS_BOOLEAN_OF(is_it));
}

EV_JS_SHARED(global_target)
{
    ev_js_give(call, EV_JS_CELL_OF(ev_global(loop)));
}

EV_JS_SHARED(add_listener)
{
    EvTarget *target = target_in(call, 2);
    int how =
        (ev_js_truth_at(call, 4) ? EV_CAPTURE : 0) | (ev_js_truth_at(call, 6) ? EV_RESISTS : 0);
    EvSite site = ev_site(call->access->name(call, 5), ev_js_caller(call));
    EvHandle callback = call->access->hold(call, 0, 1, false);
    ev_js_give(call, EV_JS_CELL_OF(ev_listen(loop, target, call->access->text(call, 3), callback,
                                             how, site)));
}

EV_JS_SHARED(remove_listener)
{
    EvTask *listener = call->access->cell(call, 1, EV_CELL_TASK);
    ev_unlisten(target_in(call, 0), listener);
    call->access->release(call, ev_task_callback(listener));
}

EV_JS_SHARED(new_event)
{
    EvEvent *event = ev_event_new(loop, call->access->text(call, 0), 0);
    event->bubbles = ev_js_truth_at(call, 1);
    ev_js_give(call, EV_JS_CELL_OF(event));
}

EV_JS_SHARED(dispatch)
{
    EvEvent *event = call->access->cell(call, 1, EV_CELL_EVENT);
    call->access->keep_event(call, event, 2);
    ev_dispatch(loop, target_in(call, 0), event);
}

EV_JS_SHARED(mark_event)
{
    EvEvent *event = call->access->cell(call, 0, EV_CELL_EVENT);
    event->is_stopped = ev_js_truth_at(call, 1);
    event->is_stopped_at_once = ev_js_truth_at(call, 2);
    event->is_cancelled = ev_js_truth_at(call, 3);
}

EV_JS_SHARED(is_for_window)
{
    const EvEvent *event = call->access->cell(call, 0, EV_CELL_EVENT);
    ev_js_give(call, EV_JS_BOOLEAN_OF(event->target == ev_global(loop)));
}

/* As the DOM numbers them. */
EV_JS_SHARED(phase)
{
    const EvEvent *event = call->access->cell(call, 0, EV_CELL_EVENT);
    int number = event->current == NULL            ? 0
                 : event->current == event->target ? 2
                 : event->is_capturing             ? 1
                                                   : 3;
    ev_js_give(call, EV_JS_NUMBER_OF(number));
}

/* ---- Ports ---- */

static EvPort *port_in(EvJsCall *call, int at)
{
    return call->access->cell(call, at, EV_CELL_PORT);
}

EV_JS_SHARED(new_channel)
{
    EvPort *port = ev_channel_new(loop, ev_site("MessageChannel", ev_js_caller(call)));
    EvPort *peer = ev_port_peer(port);
    EvJsDatum cells[] = {EV_JS_CELL_OF(port), EV_JS_CELL_OF(ev_port_target(port)),
                         EV_JS_CELL_OF(peer), EV_JS_CELL_OF(ev_port_target(peer))};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_ARRAY, cells));
}

EV_JS_SHARED(set_port)
{
    ev_port_set(port_in(call, 0), ev_js_truth_at(call, 1), ev_js_truth_at(call, 2));
}

EV_JS_SHARED(send_message)
{
    EvHandle value = call->access->hold(call, 1, EV_JS_NOT_SHOWN, true);
    EvSite site = ev_site("postMessage", ev_js_caller(call));
    ev_sim_count(call->sim, 1, &site.span);
    if (call->access->is_null(call, 0))
        ev_post_window_message(loop, value, site);
    else if (ev_port_send(loop, port_in(call, 0), EV_TASK_MESSAGE, value, site) == NULL)
        call->access->release(call, value);
}

EV_JS_SHARED(has_handle)
{
    bool is_there = ev_port_has_handle(port_in(call, 0));
    ev_js_give(call, EV_JS_BOOLEAN_OF(is_there));
}

EV_JS_SHARED(close_port)
{
    ev_port_close(loop, port_in(call, 0), ev_site("close", ev_js_caller(call)));
}

/* ---- The page ---- */

EV_JS_SHARED(page)
{
    enum {
        MEMBERS = 3
    };
    const EvWorld *world = call->sim->world;
    size_t count = world->elements.count;
    /* The elements, and then the members of each. */
    EvJsDatum *data = ev_alloc((1 + count * (1 + MEMBERS)) * sizeof *data);
    for (size_t i = 0; i < count; i++) {
        const EvElementDecl *declared = &world->elements.items[i];
        EvJsDatum *members = data + count + i * MEMBERS;
        members[0] = ev_js_member("name", EV_JS_STRING_OF(declared->name));
        members[1] = ev_js_member("parent", EV_JS_NUMBER_OF(declared->parent));
        members[2] = ev_js_member("target", EV_JS_CELL_OF(ev_element(loop, i)));
        data[i] = (EvJsDatum){EV_JS_OBJECT, .items = members, .count = MEMBERS};
    }
    EvJsDatum whole[] = {{EV_JS_ARRAY, "elements", .items = data, .count = count},
                         ev_js_member("target", EV_JS_CELL_OF(ev_document(loop)))};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_OBJECT, whole));
    free(data);
}

/* The value of the last user's event that has reached an element, whether or not anyone listened.
 */
EV_JS_SHARED(last_input)
{
    const EvWorld *world = call->sim->world;
    uint32_t element = ev_element_index(target_in(call, 0));
    int32_t index = (int32_t)ev_inputs_served(loop);
    while (--index >= 0 && (world->inputs.items[index].element != element ||
                            world->inputs.items[index].value_kind == EV_INPUT_NO_VALUE)) {
    }
    EvJsDatum pair[] = {EV_JS_NUMBER_OF(index),
                        EV_JS_STRING_OF(index < 0 ? ev_str("") : world->inputs.items[index].value)};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_ARRAY, pair));
}

EV_JS_SHARED(click)
{
    ev_click(loop, target_in(call, 0));
}

EV_JS_SHARED(set_checkbox)
{
    ev_set_checkbox(target_in(call, 0), ev_js_truth_at(call, 1));
}

EV_JS_SHARED(set_checked)
{
    ev_set_checked(target_in(call, 0), ev_js_truth_at(call, 1));
}

EV_JS_SHARED(is_checked)
{
    bool is_checked = ev_is_checked(target_in(call, 0));
    ev_js_give(call, EV_JS_BOOLEAN_OF(is_checked));
}

EV_JS_SHARED(idle_deadline)
{
    int64_t deadline = ev_idle_deadline(loop, ev_js_caller(call));
    ev_js_give(call, EV_JS_NUMBER_OF(deadline));
}

EV_JS_SHARED(set_text)
{
    EvSpan span = ev_js_caller(call);
    EvTarget *element = target_in(call, 0);
    ev_set_text(loop, element, call->access->text(call, 1), span);
}

EV_JS_SHARED(new_observer)
{
    ev_js_give(call,
               EV_JS_CELL_OF(ev_observer_new(loop, NULL, call->access->hold(call, 0, 1, false),
                                             ev_site("MutationObserver", ev_js_caller(call)))));
}

EV_JS_SHARED(signal_observer)
{
    EvTask *observer = call->access->cell(call, 0, EV_CELL_TASK);
    if (ev_js_truth_at(call, 1))
        ev_observer_signal(loop, observer, ev_js_caller(call));
    else
        ev_observer_forget(observer);
}

const EvJsShared ev_js_event_calls[] = {
    {"newTarget", 0, new_target},
    {"newNode", 0, new_node},
    {"isFirefox", 1, is_firefox},
    {"globalTarget", 0, global_target},
    {"listen", 7, add_listener},
    {"unlisten", 2, remove_listener},
    {"newEvent", 2, new_event},
    {"dispatch", 3, dispatch},
    {"markEvent", 4, mark_event},
    {"isForWindow", 1, is_for_window},
    {"phase", 1, phase},
    {"newChannel", 0, new_channel},
    {"setPort", 3, set_port},
    {"send", 2, send_message},
    {"hasHandle", 1, has_handle},
    {"closePort", 1, close_port},
    {"page", 0, page},
    {"lastInput", 1, last_input},
    {"click", 1, click},
    {"setCheckbox", 2, set_checkbox},
    {"setChecked", 2, set_checked},
    {"isChecked", 1, is_checked},
    {"idleDeadline", 0, idle_deadline},
    {"setText", 2, set_text},
    {"newObserver", 2, new_observer},
    {"signalObserver", 2, signal_observer},
    {0},
};
