/* What calls.h lets a guest see and set of the cells that are opaque to it. */
#include "host/ports.h"

bool ev_is_node(const EvLoop *loop)
{
    return ev_host_is_node(loop->sim->settings.host);
}

uint32_t ev_thread(const EvLoop *loop)
{
    return loop->thread;
}

void *ev_realm(const EvLoop *loop)
{
    return loop->realm;
}

void ev_set_realm(EvLoop *loop, void *realm)
{
    loop->realm = realm;
}

bool ev_is_outermost(const EvLoop *loop)
{
    return loop->depth == 1;
}

EvSite ev_running_site(const EvLoop *loop)
{
    return loop->running != NULL ? loop->running->site : (EvSite){0};
}

unsigned ev_readings(const EvLoop *loop)
{
    return loop->readings;
}

uint8_t ev_context(const EvLoop *loop)
{
    return loop->context;
}

void ev_set_context(EvLoop *loop, uint8_t context)
{
    loop->context = context;
}

bool ev_module_waits(const EvLoop *loop)
{
    return loop->module_waits;
}

void ev_set_module_waits(EvLoop *loop, bool waits)
{
    loop->module_waits = waits;
}

int ev_exit_code(const EvLoop *loop)
{
    return ev_root(loop->sim)->exit_code;
}

void ev_set_exit_code(EvLoop *loop, int code)
{
    ev_root(loop->sim)->exit_code = code;
}

EvEvent *ev_current_event(const EvLoop *loop)
{
    return loop->event;
}

const EvTask *ev_newest_rejection(const EvLoop *loop)
{
    return loop->rejected != NULL ? loop->rejected->previous : NULL;
}

void ev_fail_at_end(EvLoop *loop, EvSpan span, EvStr message)
{
    EvResult *result = &loop->sim->result;
    if (result->is_bad_input)
        return;
    /* A crash after it is most likely the assertion's own error. */
    ev_root(loop->sim)->has_crashed = false;
    result->end = EV_END_FAILED;
    result->span = span;
    result->detail.count = 0;
    ev_append(&result->detail, message);
}

EvTaskKind ev_task_kind(const EvTask *task)
{
    return task->kind;
}

EvHandle ev_task_callback(const EvTask *task)
{
    return task->callback;
}

void ev_task_set_callback(EvTask *task, EvHandle callback)
{
    task->callback = callback;
}

EvHandle ev_task_data(const EvTask *task)
{
    return task->data;
}

bool ev_rejection_is_fresh(const EvTask *rejection)
{
    return rejection->is_open;
}

uint32_t ev_element_index(const EvTarget *element)
{
    return element->element;
}

EvText *ev_element_text(const EvTarget *element)
{
    return element->text;
}

EvPort *ev_port_peer(const EvPort *port)
{
    return port->peer;
}

EvTarget *ev_port_target(const EvPort *port)
{
    return port->target;
}

bool ev_port_has_worker(const EvPort *port)
{
    return port->worker != NULL;
}

void ev_port_set(EvPort *port, bool is_started, bool is_referenced)
{
    port->is_started = is_started;
    port->is_referenced = is_referenced;
}

void ev_port_start_loosely(EvPort *port)
{
    port->is_started = port->is_referenced_by_messages = true;
}
