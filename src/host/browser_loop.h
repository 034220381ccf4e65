/* browser_loop.h: the state of a browser's loop, shared by the files that hold its rules:
 * browser.c (a turn), browser_pick.c (what may go next), browser_timers.c, browser_scheduler.c
 * and page.c. */
#ifndef EV_HOST_BROWSER_LOOP_H
#define EV_HOST_BROWSER_LOOP_H

#include "host/page.h"
#include "host/ports.h"
#include "sim/agenda.h"

/* The queues of tasks that are ready. Each port is one more. */
typedef enum {
    EV_SOURCE_INPUT,
    EV_SOURCE_FRAME,
    EV_SOURCE_ZERO_TIMERS,
    EV_SOURCE_TIMERS,
    EV_SOURCE_WINDOW,
    EV_SOURCE_REJECTIONS,
    EV_SOURCE_RESPONSES, /* Each of these is a source of its own. */
    EV_SOURCE_IDLE_TIMEOUTS,
    EV_SOURCE_IDLE_PERIOD,
    /* The scheduler's ranks, highest first. Together they are one source. */
    EV_SOURCE_BLOCKING_YIELDS,
    EV_SOURCE_BLOCKING,
    EV_SOURCE_VISIBLE_YIELDS,
    EV_SOURCE_VISIBLE,
    EV_SOURCE_BACKGROUND_YIELDS,
    EV_SOURCE_BACKGROUND,
    EV_SOURCE_COUNT
} EvSource;

typedef struct {
    EvCell cell;
    EvTask *ready[EV_SOURCE_COUNT];
    EvAgenda *timers;   /* With delayed posted tasks and idle timeouts. */
    EvAgenda *requests; /* By the close of their windows. Their `due` is when those open. */
    EvTask *inputs;     /* Still to come. */
    EvTask *idle;       /* Requested, and not yet in an idle period. */
    EvTask *frame;      /* From when it is wanted until it begins. */
    EvTask *animations, *animating;
    EvTask *observers;
    EvRow *elements;
    EvTarget *document;

    EvTime last_frame; /* When it fell due; dropped once the next frame no longer depends on it. */
    EvTime idle_began; /* While the idle period has callbacks left. */
    /* During an idle callback: its start, and the next timer and frame as of then. */
    EvTime idle_called, idle_timer, idle_frame;

    uint8_t engine; /* The main thread's holds for all. */
    uint8_t nesting;
    bool has_input_since_frame, awaits_frame, has_put_off_idle;
    bool is_on_beat; /* The latest frame followed another within a period. */
    bool is_in_frame, is_notifying;

    int64_t frame_ended_ms; /* Quiet. */
    bool has_idled_since_frame;
} EvBrowserLoop;

static inline EvBrowserLoop *ev_browser(const EvLoop *loop)
{
    return loop->rules_state;
}

/* browser.c */
/* Puts a task at the end of a source, as queued or, if it was waiting outside, moved. */
void ev_browser_enqueue(EvLoop *loop, EvTask *task, EvSource source, EvQueue queue);
/* Takes a task out of the source that it is ready in. */
void ev_browser_dequeue(EvLoop *loop, EvTask *task);
void ev_browser_checkpoint(EvLoop *loop);

/* browser_pick.c */
/* Makes ready what has fallen due. The thread must be between tasks. */
void ev_browser_admit(EvLoop *loop);
/* Returns the task to run, still in its queue. NULL means to sleep, and sets awaits_frame. */
EvTask *ev_browser_pick(EvLoop *loop);
/* The earliest that a response decided late can come; never if none is. */
EvTime ev_browser_first_chance(EvLoop *loop);

/* browser_timers.c */
void ev_browser_set_timer(EvLoop *loop, EvTask *timer, double delay);
void ev_browser_clear_timer(EvLoop *loop, EvTask *timer, EvSpan span);
void ev_browser_run_timer(EvLoop *loop, EvTask *timer);
/* Puts a task that has its source set among the timers, or takes it out. */
void ev_browser_delay(EvLoop *loop, EvTask *task, EvTime due);
void ev_browser_drop_barriers(EvLoop *loop);

/* browser_scheduler.c */
/* The delay of a posted task, or the timeout of an idle callback, is over. */
void ev_browser_delay_over(EvLoop *loop, EvTask *task);
void ev_browser_start_idle_period(EvLoop *loop);
void ev_browser_run_posted(EvLoop *loop, EvTask *task);
void ev_browser_run_idle(EvLoop *loop, EvTask *task);

/* page.c */
void ev_page_start(EvLoop *loop);
void ev_page_run_input(EvLoop *loop, EvTask *task);
void ev_page_run_frame(EvLoop *loop, EvTask *frame);
void ev_page_forget_last_frame(EvLoop *loop);

#endif
