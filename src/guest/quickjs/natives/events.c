/* events.c: the host's calls for events, ports, elements and observers. */
#include "guest/quickjs/engine.h"

/* As an event's `wrapper`: its object is in state->events. */
enum {
    HAS_OBJECT = 1
};

/* In place of an element's index. A loose one was made by the script. */
enum {
    OF_NO_ELEMENT = -1,
    OF_LOOSE_ELEMENT = -2
};

static EvTarget *target_in(EvJs *js, JSValue cell)
{
    return ev_js_unwrap(js, cell, EV_CELL_TARGET);
}

static uint32_t depth_of(const EvEvent *event)
{
    uint32_t depth = 0;
    for (; event != NULL; event = event->outer)
        depth++;
    return depth;
}

static JSValue input_value(EvJs *js, const EvEvent *event)
{
    const EvInput *input = &js->sim->world->inputs.items[event->number];
    return input->value_kind == EV_INPUT_NO_VALUE ? JS_UNDEFINED : ev_js_string(js, input->value);
}

/* The only events of the host's that bubble are those of elements. */
static JSValue make_event_object(EvJs *js, EvEvent *event)
{
    JSContext *context = js->context;
    EvStr type = ev_text_str(event->type);
    int64_t element = !event->bubbles                ? OF_NO_ELEMENT
                      : ev_is_on_page(event->target) ? (int64_t)ev_element_index(event->target)
                                                     : OF_LOOSE_ELEMENT;
    JSValue facts[] = {ev_js_wrap(js, event),
                       ev_js_string(js, type),
                       event->is_input     ? input_value(js, event)
                       : event->has_number ? JS_NewInt32(context, event->number)
                                           : ev_js_take(js, event->value),
                       ev_js_take(js, event->promise),
                       JS_NewInt64(context, element),
                       JS_NewBool(context, event->is_input),
                       JS_NewBool(context, event->is_from_rejection)};
    return ev_js_hook(js, "event", EV_COUNT(facts), facts);
}

static void keep_object(EvJs *js, EvEvent *event, uint32_t depth, JSValue object)
{
    JS_DefinePropertyValueUint32(js->context, js->state->events, depth,
                                 JS_DupValue(js->context, object), JS_PROP_C_W_E);
    event->wrapper = HAS_OBJECT;
}

JSValue ev_js_event_object(EvJs *js, EvEvent *event)
{
    uint32_t depth = depth_of(event->outer);
    if (event->wrapper == HAS_OBJECT)
        return JS_GetPropertyUint32(js->context, js->state->events, depth);
    JSValue object = make_event_object(js, event);
    if (!JS_IsException(object))
        keep_object(js, event, depth, object);
    return object;
}

NATIVE(new_target)
{
    return ev_js_wrap(js, ev_target_new(loop, NULL));
}

NATIVE(new_node)
{
    return ev_js_wrap(js, ev_loose_node_new(loop));
}

NATIVE(is_firefox)
{
    bool is_it = ev_is_firefox(loop, ev_site(ev_js_name(js, args[0]), ev_js_here(js)));
    return JS_NewBool(js->context, is_it);
}

NATIVE(global_target)
{
    return ev_js_wrap(js, ev_global(loop));
}

NATIVE(add_listener)
{
    EvTarget *target = target_in(js, args[2]);
    int how =
        (ev_js_truth(js, args[4]) ? EV_CAPTURE : 0) | (ev_js_truth(js, args[6]) ? EV_RESISTS : 0);
    EvSite site = ev_site(ev_js_name(js, args[5]), ev_js_here(js));
    EvHandle callback = ev_js_hold(js, args[0], args[1], false);
    return ev_js_wrap(js, ev_listen(loop, target, ev_js_text(js, args[3]), callback, how, site));
}

NATIVE(remove_listener)
{
    EvTask *listener = ev_js_unwrap(js, args[1], EV_CELL_TASK);
    ev_unlisten(target_in(js, args[0]), listener);
    ev_js_release(js, ev_task_callback(listener));
    return JS_UNDEFINED;
}

NATIVE(new_event)
{
    EvEvent *event = ev_event_new(loop, ev_js_text(js, args[0]), 0);
    event->bubbles = ev_js_truth(js, args[1]);
    return ev_js_wrap(js, event);
}

NATIVE(dispatch)
{
    EvEvent *event = ev_js_unwrap(js, args[1], EV_CELL_EVENT);
    keep_object(js, event, depth_of(ev_current_event(loop)), args[2]);
    ev_dispatch(loop, target_in(js, args[0]), event);
    return JS_UNDEFINED;
}

NATIVE(mark_event)
{
    EvEvent *event = ev_js_unwrap(js, args[0], EV_CELL_EVENT);
    event->is_stopped = ev_js_truth(js, args[1]);
    event->is_stopped_at_once = ev_js_truth(js, args[2]);
    event->is_cancelled = ev_js_truth(js, args[3]);
    return JS_UNDEFINED;
}

NATIVE(is_for_window)
{
    const EvEvent *event = ev_js_unwrap(js, args[0], EV_CELL_EVENT);
    return JS_NewBool(js->context, event->target == ev_global(loop));
}

/* As the DOM numbers them. */
NATIVE(phase)
{
    const EvEvent *event = ev_js_unwrap(js, args[0], EV_CELL_EVENT);
    int number = event->current == NULL            ? 0
                 : event->current == event->target ? 2
                 : event->is_capturing             ? 1
                                                   : 3;
    return JS_NewInt32(js->context, number);
}

/* ---- Ports ---- */

static EvPort *port_in(EvJs *js, JSValue cell)
{
    return ev_js_unwrap(js, cell, EV_CELL_PORT);
}

NATIVE(new_channel)
{
    EvPort *port = ev_channel_new(loop, ev_site("MessageChannel", ev_js_here(js)));
    void *cells[] = {port, ev_port_target(port), ev_port_peer(port),
                     ev_port_target(ev_port_peer(port))};
    JSValue list = JS_NewArray(js->context);
    for (uint32_t i = 0; i < EV_COUNT(cells); i++)
        JS_SetPropertyUint32(js->context, list, i, ev_js_wrap(js, cells[i]));
    return list;
}

NATIVE(set_port)
{
    ev_port_set(port_in(js, args[0]), ev_js_truth(js, args[1]), ev_js_truth(js, args[2]));
    return JS_UNDEFINED;
}

NATIVE(send_message)
{
    EvHandle value = ev_js_hold(js, args[1], JS_UNDEFINED, true);
    EvSite site = ev_site("postMessage", ev_js_here(js));
    ev_sim_count(js->sim, 1, &site.span);
    if (JS_IsNull(args[0]))
        ev_post_window_message(loop, value, site);
    else if (ev_port_send(loop, port_in(js, args[0]), EV_TASK_MESSAGE, value, site) == NULL)
        ev_js_release(js, value);
    return JS_UNDEFINED;
}

NATIVE(has_handle)
{
    bool is_there = ev_port_has_handle(port_in(js, args[0]));
    return JS_NewBool(js->context, is_there);
}

NATIVE(close_port)
{
    ev_port_close(loop, port_in(js, args[0]), ev_site("close", ev_js_here(js)));
    return JS_UNDEFINED;
}

/* ---- The page ---- */

NATIVE(page)
{
    JSContext *context = js->context;
    const EvWorld *world = js->sim->world;
    JSValue elements = JS_NewArray(context), result = JS_NewObject(context);
    for (uint32_t i = 0; i < world->elements.count; i++) {
        const EvElementDecl *declared = &world->elements.items[i];
        JSValue element = JS_NewObject(context);
        JS_SetPropertyStr(context, element, "name", ev_js_string(js, declared->name));
        JS_SetPropertyStr(context, element, "parent", JS_NewInt32(context, declared->parent));
        JS_SetPropertyStr(context, element, "target", ev_js_wrap(js, ev_element(loop, i)));
        JS_SetPropertyUint32(context, elements, i, element);
    }
    JS_SetPropertyStr(context, result, "elements", elements);
    JS_SetPropertyStr(context, result, "target", ev_js_wrap(js, ev_document(loop)));
    return result;
}

/* The value of the last user's event that has reached an element, whether or not anyone listened.
 */
NATIVE(last_input)
{
    const EvWorld *world = js->sim->world;
    uint32_t element = ev_element_index(target_in(js, args[0]));
    int32_t index = (int32_t)ev_inputs_served(loop);
    while (--index >= 0 && (world->inputs.items[index].element != element ||
                            world->inputs.items[index].value_kind == EV_INPUT_NO_VALUE)) {
    }
    JSValue pair = JS_NewArray(js->context);
    JS_SetPropertyUint32(js->context, pair, 0, JS_NewInt32(js->context, index));
    JS_SetPropertyUint32(
        js->context, pair, 1,
        ev_js_string(js, index < 0 ? (EvStr){0} : world->inputs.items[index].value));
    return pair;
}

NATIVE(click)
{
    ev_click(loop, target_in(js, args[0]));
    return JS_UNDEFINED;
}

NATIVE(set_checkbox)
{
    ev_set_checkbox(target_in(js, args[0]), ev_js_truth(js, args[1]));
    return JS_UNDEFINED;
}

NATIVE(set_checked)
{
    ev_set_checked(target_in(js, args[0]), ev_js_truth(js, args[1]));
    return JS_UNDEFINED;
}

NATIVE(is_checked)
{
    bool is_checked = ev_is_checked(target_in(js, args[0]));
    return JS_NewBool(js->context, is_checked);
}

NATIVE(idle_deadline)
{
    int64_t deadline = ev_idle_deadline(loop, ev_js_here(js));
    return JS_NewInt64(js->context, deadline);
}

NATIVE(set_text)
{
    EvSpan span = ev_js_here(js);
    EvTarget *element = target_in(js, args[0]);
    ev_set_text(loop, element, ev_js_text(js, args[1]), span);
    return JS_UNDEFINED;
}

NATIVE(new_observer)
{
    return ev_js_wrap(js, ev_observer_new(loop, NULL, ev_js_hold(js, args[0], args[1], false),
                                          ev_site("MutationObserver", ev_js_here(js))));
}

NATIVE(signal_observer)
{
    EvTask *observer = ev_js_unwrap(js, args[0], EV_CELL_TASK);
    if (ev_js_truth(js, args[1]))
        ev_observer_signal(loop, observer, ev_js_here(js));
    else
        ev_observer_forget(observer);
    return JS_UNDEFINED;
}

const EvJsNative ev_js_event_natives[] = {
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
