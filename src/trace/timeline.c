#include "trace/timeline.h"

enum {
    DEED_WIDTH = 5,
    SPACING = 1,
    NARROWEST_PAUSE = 6,
    WIDEST_IDLE = EV_CALLBACK_WIDTH,
    LEAST_BUSY_WIDTH = 3 * EV_CALLBACK_WIDTH
};

typedef struct {
    int64_t time_us;
    size_t moment;
    bool is_busy; /* Some thread is, since the point before. */
} Point;

static int compare_points(const void *left, const void *right)
{
    const Point *a = left, *b = right;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us ? -1 : 1;
    return (a->moment > b->moment) - (a->moment < b->moment);
}

/* Threads have clocks of their own, so the order of the records is not the order in time. */
static Point *order_by_time(const EvRecording *recording)
{
    size_t count = recording->moments.count;
    Point *points = ev_alloc(count * sizeof *points);
    int64_t *clocks = ev_alloc(recording->threads.count * sizeof *clocks), latest = 0;
    for (size_t i = 0; i < count; i++) {
        const EvMoment *moment = &recording->moments.items[i];
        int64_t *clock = &clocks[moment->thread];
        if (moment->kind == EV_RECORD_END)
            *clock = recording->is_cut ? latest : ev_max(latest, moment->time_us);
        else
            *clock = ev_max(*clock, moment->time_us);
        latest = ev_max(latest, *clock);
        points[i] = (Point){.time_us = *clock, .moment = i};
    }
    free(clocks);
    if (recording->threads.count > 1)
        qsort(points, count, sizeof *points, compare_points);

    int64_t open = 0;
    for (size_t i = 0; i < count; i++) {
        EvRecordKind kind = recording->moments.items[points[i].moment].kind;
        points[i].is_busy = open > 0;
        open += (kind == EV_RECORD_BEGAN) - (kind == EV_RECORD_ENDED);
    }
    return points;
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
static double choose_scale(const EvRecording *recording, const Point *points)
{
    int64_t room = 0, busy_us = 0;
    for (size_t i = 0; i < recording->moments.count; i++) {
        room += room_for(&recording->moments.items[i]);
        if (i > 0 && points[i].is_busy)
            busy_us += points[i].time_us - points[i - 1].time_us;
    }
    return (double)ev_max(room, LEAST_BUSY_WIDTH) / (double)ev_max(busy_us, 2 * EV_LONG_TASK_US);
}

EvTimeline ev_timeline_make(const EvRecording *recording)
{
    EvTimeline timeline = {.positions = ev_alloc(recording->moments.count * sizeof(int64_t))};
    Point *points = order_by_time(recording);
    double scale = choose_scale(recording, points);
    for (size_t i = 0; i < recording->moments.count; i++) {
        int64_t pause_us = i > 0 ? points[i].time_us - points[i - 1].time_us : 0;
        double pause = (double)pause_us * scale;
        if (!points[i].is_busy && pause > WIDEST_IDLE) {
            EV_PUSH(timeline.folds, (EvFold){timeline.width, timeline.width + WIDEST_IDLE});
            timeline.width += WIDEST_IDLE;
        } else if (pause_us > 0) {
            timeline.width += ev_max((int64_t)pause, NARROWEST_PAUSE);
        }
        timeline.width += room_for(&recording->moments.items[points[i].moment]);
        timeline.positions[points[i].moment] = timeline.width;
    }
    free(points);
    return timeline;
}

void ev_timeline_free(EvTimeline *timeline)
{
    free(timeline->positions);
    free(timeline->folds.items);
}
