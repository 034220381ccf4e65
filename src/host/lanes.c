/* Events from sockets, mocks, other processes and a page's frames. Those of one lane keep their
 * order, and nothing else orders them.
 *
 * Only the head of a lane is among Node's requests, and has a time. The next gets one as the head
 * is served, and the same poll phase may serve both, as one read of a socket follows another.
 *
 * An event's `data` is its lane, its `since` is when it was sent, and it is open until it begins or
 * is cancelled. */
#include "host/arrivals.h"
#include "host/node_loop.h"
#include "host/page.h"

/* There is one only while it has events. The list is sorted by number. */
struct EvLane {
    EvCell cell;
    EvLane *next;
    EvTask *events;
    uint64_t number;
    const char *name; /* Quiet. */
};

static EvLane *lane_of(const EvTask *task)
{
    return task->kind == EV_TASK_REQUEST ? ev_word_cell(task->data) : NULL;
}

uint32_t ev_lane_number(const EvTask *task)
{
    return lane_of(task) != NULL ? (uint32_t)lane_of(task)->number : 0;
}

EvStr ev_lane_name(const EvTask *task)
{
    return ev_str(lane_of(task) != NULL ? lane_of(task)->name : "");
}

static EvLane **place_of(EvNodeLoop *node, uint64_t number)
{
    EvLane **link = &node->lanes;
    while (*link != NULL && (*link)->number < number)
        link = &(*link)->next;
    return link;
}

static EvLane *open_lane(EvLoop *loop, uint32_t number, const char *name)
{
    EvLane **link = place_of(ev_node(loop), number);
    if (*link != NULL && (*link)->number == number)
        return *link;
    EvLane *lane = ev_heap_new(
        &loop->sim->heap,
        EV_TIMELESS_SHAPE(EvLane, EV_CELL_OTHER, offsetof(EvLane, number), offsetof(EvLane, name)));
    *lane = (EvLane){lane->cell, *link, NULL, number, name};
    ev_node(loop)->lane_count++;
    return *link = lane;
}

static void time_head(EvLoop *loop, EvTask *event)
{
    EvNodeLoop *node = ev_node(loop);
    EvTime now = loop->clock->now, on_time = event->since;
    EvLeeway leeway = {.from = now, .earliest = now};
    if (event->source == EV_ARRIVES_AS_FRAME) {
        leeway = ev_frame_leeway(loop, &node->last_frame, &node->is_on_beat);
        on_time = leeway.latest;
    }
    leeway.kind = EV_CHOICE_ARRIVAL;
    leeway.site = event->site;
    leeway.latest = EV_NEVER;
    event->since = EV_NEVER;
    ev_time_arrival(loop->sim, event, leeway, on_time);
}

EvTask *ev_arrive(EvLoop *loop, EvHandle callback, EvArrival arrival, EvSite site)
{
    site.origin = EV_FROM_OUTSIDE;
    EvTask *event = arrival.kind == EV_ARRIVES_AS_FRAME
                        ? ev_task_new(loop, EV_TASK_REQUEST, callback, site)
                        : ev_link_new(loop, EV_TASK_REQUEST, callback, site);
    EvLane *lane = open_lane(loop, arrival.lane, arrival.lane_name);
    event->data = ev_cell_word(lane);
    event->source = (uint8_t)arrival.kind;
    event->since = loop->clock->now;
    event->is_open = true;
    ev_node(loop)->referenced_events++;
    ev_fifo_push(&lane->events, event);
    if (lane->events != event) {
        ev_task_queued(loop, event, EV_QUEUE_REQUEST);
        return event;
    }
    time_head(loop, event);
    ev_task_queued(loop, event, EV_QUEUE_REQUEST);
    ev_node_await(loop, event);
    return event;
}

/* Returns the lane's new head, with a time, if `event` was the old one and another follows. */
static EvTask *leave(EvLoop *loop, EvTask *event)
{
    EvNodeLoop *node = ev_node(loop);
    EvLane *lane = lane_of(event);
    bool was_head = lane->events == event;
    ev_fifo_remove(&lane->events, event);
    node->referenced_events -= !event->is_unreferenced;
    event->is_open = false;
    event->data = 0;
    event->since = EV_NEVER;
    if (lane->events == NULL) {
        *place_of(node, lane->number) = lane->next;
        node->lane_count--;
    }
    if (!was_head || lane->events == NULL)
        return NULL;
    time_head(loop, lane->events);
    ev_task_moved(loop, lane->events, EV_QUEUE_REQUEST);
    return lane->events;
}

void ev_lane_served(EvLoop *loop, EvTask *task)
{
    if (lane_of(task) == NULL)
        return;
    if (task->source == EV_ARRIVES_AS_FRAME)
        ev_node(loop)->last_frame = task->due;
    EvTask *head = leave(loop, task);
    if (head != NULL)
        ev_arrivals_add(loop->sim, &ev_node(loop)->requests, head, head->due);
}

EvTask *ev_open_handle(EvLoop *loop, EvSite site)
{
    EvTask *handle = ev_task_new(loop, EV_TASK_HANDLE, 0, site);
    handle->is_open = true;
    ev_node(loop)->referenced_events++;
    ev_fifo_push(&ev_node(loop)->handles, handle);
    return handle;
}

const EvTask *ev_handle_keeping_alive(const EvLoop *loop)
{
    const EvTask *handles = ev_node(loop)->handles, *handle = handles;
    while (handle != NULL && handle->is_unreferenced)
        handle = ev_fifo_next(handles, handle);
    return handle;
}

void ev_cancel_arrival(EvLoop *loop, EvTask *event, EvSpan span)
{
    if (!event->is_open)
        return;
    EvNodeLoop *node = ev_node(loop);
    if (event->kind == EV_TASK_HANDLE) {
        ev_set_referenced(loop, event, false);
        ev_fifo_remove(&node->handles, event);
        event->is_open = false;
        return;
    }
    if (lane_of(event)->events == event)
        ev_arrivals_withdraw(loop->sim, &node->requests, &node->too_late, event);
    event->due = EV_NEVER;
    ev_task_cancelled(loop, event, span);
    EvTask *head = leave(loop, event);
    if (head != NULL)
        ev_node_await(loop, head);
}
