#include "explain/lineage.h"

int32_t ev_callback_around(const EvRecording *recording, int32_t moment)
{
    do
        moment = ev_moment(recording, moment)->within;
    while (moment != EV_NO_MOMENT && ev_moment(recording, moment)->kind != EV_RECORD_BEGAN);
    return moment;
}

static int32_t trigger_of(const EvRecording *recording, int32_t began)
{
    int32_t task = ev_moment(recording, began)->task;
    if (task == EV_NO_MOMENT)
        return began;
    if (ev_moment(recording, task)->queue != EV_QUEUE_PROMISE)
        return task;
    int32_t moved = began - 1;
    while (moved > task && !(ev_moment(recording, moved)->kind == EV_RECORD_MOVED &&
                             ev_moment(recording, moved)->task == task))
        moved--;
    return moved;
}

EvLineage ev_lineage_of(const EvRecording *recording, int32_t deed)
{
    EvLineage lineage = {0};
    for (int32_t began; (began = ev_callback_around(recording, deed)) != EV_NO_MOMENT;
         deed = EV_LAST(lineage).trigger)
        EV_PUSH(lineage, (EvAncestor){began, trigger_of(recording, began), deed});
    return lineage;
}
