#include "sim/trace.h"

#define NAME(id, name) name,
#define QUEUE_ROW(id, ...) {__VA_ARGS__},

const char *const ev_record_names[EV_RECORD_KIND_COUNT] = {EV_RECORD_KINDS(NAME)};
const EvQueueInfo ev_queues[EV_QUEUE_COUNT] = {EV_QUEUES(QUEUE_ROW)};
const char *const ev_end_names[EV_END_COUNT] = {EV_ENDS(NAME)};
