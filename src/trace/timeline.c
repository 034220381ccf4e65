#include "trace/timeline.h"

enum {
    DEED_WIDTH = 5,
    SPACING = 1,
    NARROWEST_PAUSE = 6,
    WIDEST_IDLE = EV_CALLBACK_WIDTH,
    LEAST_BUSY_WIDTH = 3 * EV_CALLBACK_WIDTH
};

/* The time from the moment before. The end of a cut recording lies far beyond what is shown. */
static int64_t pause_before(const EvRecording *recording, size_t index)
{
    const EvMoment *moment = &recording->moments.items[index];
    if (index == 0 || (moment->kind == EV_RECORD_END && recording->is_cut))
        return 0;
    return ev_max(moment->time_us - moment[-1].time_us, 0);
}

/* How a moment changes the number of callbacks that are open, on any thread. */
static int64_t opened_by(const EvMoment *moment)
{
    return (moment->kind == EV_RECORD_BEGAN) - (moment->kind == EV_RECORD_ENDED);
}

/* The room that is left before a moment. */
static int64_t room_for(const EvMoment *moment)
{
    switch (moment->kind) {
    case EV_RECORD_BEGAN:
        return moment->within == EV_NO_MOMENT ? SPACING : DEED_WIDTH;
    case EV_RECORD_ENDED:
        return EV_CALLBACK_WIDTH;
    case EV_RECORD_END:
        return moment->within == EV_NO_MOMENT ? SPACING : EV_CALLBACK_WIDTH;
    case EV_RECORD_PHASE:
    case EV_RECORD_RETURNED:
    case EV_RECORD_WAITED:
    case EV_RECORD_WORKED:
        return 0;
    default:
        return moment->within != EV_NO_MOMENT     ? DEED_WIDTH
               : moment->kind == EV_RECORD_QUEUED ? 0
                                                  : SPACING;
    }
}

/* Width for each microsecond: all the busy time gets about as much as all the moments. */
static double choose_scale(const EvRecording *recording)
{
    int64_t room = 0, busy_us = 0, open = 0;
    for (size_t i = 0; i < recording->moments.count; i++) {
        room += room_for(&recording->moments.items[i]);
        busy_us += open > 0 ? pause_before(recording, i) : 0;
        open += opened_by(&recording->moments.items[i]);
    }
    return (double)ev_max(room, LEAST_BUSY_WIDTH) / (double)ev_max(busy_us, 2 * EV_LONG_TASK_US);
}

EvTimeline ev_timeline_make(const EvRecording *recording)
{
    EvTimeline timeline = {.positions = ev_alloc(recording->moments.count * sizeof(int64_t))};
    double scale = choose_scale(recording);
    int64_t open = 0;
    for (size_t i = 0; i < recording->moments.count; i++) {
        int64_t pause_us = pause_before(recording, i);
        double pause = (double)pause_us * scale;
        if (open == 0 && pause > WIDEST_IDLE) {
            EV_PUSH(timeline.folds, (EvFold){timeline.width, timeline.width + WIDEST_IDLE});
            timeline.width += WIDEST_IDLE;
        } else if (pause_us > 0) {
            timeline.width += ev_max((int64_t)pause, NARROWEST_PAUSE);
        }
        timeline.width += room_for(&recording->moments.items[i]);
        timeline.positions[i] = timeline.width;
        open += opened_by(&recording->moments.items[i]);
    }
    return timeline;
}

void ev_timeline_free(EvTimeline *timeline)
{
    free(timeline->positions);
    free(timeline->folds.items);
}
