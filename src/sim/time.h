/* time.h: a point in virtual time, held as an unknown plus whole milliseconds.
 *
 * In a plain run every time has the same unknown, the start of the run, so it is just a number.
 * Times can be moved by a known amount here; only the clock (clock.h) can compare them. */
#ifndef EV_SIM_TIME_H
#define EV_SIM_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* Unknowns are numbered from 1 up to this. */
enum {
    EV_UNKNOWNS = 1024
};

/* The zeroed time is "never": later than any other, and the value of a field not in use. */
typedef struct {
    int64_t bits;
} EvTime;

#define EV_NEVER ((EvTime){0})

static inline EvTime ev_time(uint32_t unknown, int64_t offset)
{
    return (EvTime){offset * EV_UNKNOWNS + unknown};
}
static inline uint32_t ev_time_unknown(EvTime time)
{
    return (uint32_t)((uint64_t)time.bits % EV_UNKNOWNS);
}
static inline int64_t ev_time_offset(EvTime time)
{
    return (time.bits - ev_time_unknown(time)) / EV_UNKNOWNS;
}
static inline bool ev_is_never(EvTime time)
{
    return time.bits == 0;
}

/* `time` must not be never. */
static inline EvTime ev_after(EvTime time, int64_t ms)
{
    return (EvTime){time.bits + ms * EV_UNKNOWNS};
}

#endif
