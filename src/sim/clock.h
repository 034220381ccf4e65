/* clock.h: the virtual clock. Host code never compares or subtracts two times itself.
 *
 * In a plain run each question is an integer comparison, and each free time is a choice of a
 * number. In a search a free time is a new unknown of the zone, and a question that could go
 * either way is a choice. */
#ifndef EV_SIM_CLOCK_H
#define EV_SIM_CLOCK_H

#include "sim/sim.h"

/* How long `anytime` usually takes. */
enum {
    EV_USUAL_ANYTIME = 10
};

/* One thread's clock. */
struct EvClock {
    EvCell cell;
    EvTime now;
    EvTime latest;        /* How far jitter may move `now`. */
    int64_t remainder_us; /* Past `now`: `work` leaves it and an idle wait clears it. */
    int64_t usual_gain;   /* Quiet: what the next reading gains on the default schedule. */
};

/* A time that the rules leave free between two others. */
typedef struct {
    EvChoiceKind kind;
    EvSite site;
    EvTime from; /* What `usual`, and the choice's answer, count from. */
    EvTime earliest, latest;
    int64_t usual;
    int refresh; /* If not 0, the usual time is the first frame after `from` at this rate. */
} EvLeeway;

EvClock *ev_clock_new(EvSim *sim, EvTime start);

bool ev_clock_decide(EvSim *sim, EvTime a, EvTime b);

/* Is a <= b? */
static inline bool ev_no_later(EvSim *sim, EvTime a, EvTime b)
{
    if (EV_LIKELY(ev_time_unknown(a) == ev_time_unknown(b)))
        return a.bits <= b.bits;
    return ev_is_never(b) || (!ev_is_never(a) && ev_clock_decide(sim, a, b));
}

static inline bool ev_earlier(EvSim *sim, EvTime a, EvTime b)
{
    return !ev_no_later(sim, b, a);
}

EvTime ev_soonest(EvSim *sim, EvTime a, EvTime b);
EvTime ev_latest(EvSim *sim, EvTime a, EvTime b);

/* The most that a - b can be, or EV_UNBOUNDED. It decides nothing, so it serves to measure, and
 * to forget a time that can no longer matter. Neither may be never. */
int64_t ev_most_between(const EvSim *sim, EvTime a, EvTime b);

/* Could a <= b hold? And narrows the search to where it does. */
bool ev_could_be_no_later(const EvSim *sim, EvTime a, EvTime b);
void ev_assume_no_later(EvSim *sim, EvTime a, EvTime b);

/* A number to order things by on the default schedule. In a search it is only a guess. */
static inline int64_t ev_likely_ms(EvTime time)
{
    return ev_time_offset(time);
}

/* The time as a number, for the program to see. A search tries each value that it can have. It
 * sets the guest's trait `reads_time`, and abandons a search's run that began without it. */
int64_t ev_clock_pin(EvSim *sim, EvTime *time, EvSpan span);

/* The present time, for a guest that may ask later what it was. A search tells apart states that
 * keep different times, so it gives EV_NEVER until the guest is known to ask. */
EvTime ev_clock_mark(const EvSim *sim);
/* As ev_clock_pin, for such a time and the trait `reads_marks`. */
int64_t ev_clock_pin_mark(EvSim *sim, EvTime *mark, EvSpan span);

/* The first of due + period, due + 2 * period, ... that is after `now`. */
EvTime ev_next_beat(EvSim *sim, EvTime due, int64_t period, EvTime now);

/* The usual answer to a leeway whose `from` is known, before it is fitted between the bounds. */
int64_t ev_usual_wait(int64_t from, int64_t usual, int refresh);

/* For something that takes `window` from `from`. */
EvLeeway ev_window_leeway(EvChoiceKind kind, EvTime from, EvWindow window, EvSite site);
/* What a plain run asks about a leeway. */
EvChoice ev_leeway_choice(const EvLeeway *leeway);

EvTime ev_clock_choose(EvSim *sim, const EvLeeway *leeway);

/* These act on sim->clock, and stop the thread if they take it past `until`. */
void ev_clock_gain(EvSim *sim, EvSite site);
void ev_clock_work(EvSim *sim, int64_t us, EvSpan span);
void ev_clock_work_window(EvSim *sim, EvWindow window, EvSpan span);
/* The millisecond that polling costs. */
void ev_clock_spin(EvSim *sim, EvSpan span);
/* An idle wait until `time`, which is after now. */
void ev_clock_sleep(EvSim *sim, EvTime time);

/* Reads the clock, which may have gained whole milliseconds of jitter. */
static inline EvTime ev_clock_read(EvSim *sim, EvSite site)
{
    if (EV_UNLIKELY(sim->chooser != NULL || sim->clock->usual_gain != 0))
        ev_clock_gain(sim, site);
    return sim->clock->now;
}

/* Deciding arrivals late. A search that gave each of n responses an unknown would tell apart
 * orders of arrival that nobody can see. Where sim->decides_late is set, a browser keeps only
 * the two ends of a window, and reports afterwards when the response must have come. */

/* Sets the first and last time at which request `id` arrives. They are equal unless it is decided
 * late. */
void ev_clock_request(EvSim *sim, uint64_t id, EvWindow window, EvSite site, EvTime *opens,
                      EvTime *closes);
/* Task `id` has waited since `time`. */
void ev_clock_note_wait(EvSim *sim, uint64_t id, EvTime time);
/* Request `id` arrived together with the noted task `with`, or just now if that is 0. */
void ev_clock_note_arrival(EvSim *sim, uint64_t id, uint64_t with);
/* Request `id` had not arrived by now. */
void ev_clock_note_absence(EvSim *sim, uint64_t id);
/* An idle wait that ends anywhere between two times. */
void ev_clock_doze(EvSim *sim, EvTime earliest, EvTime latest);

#endif
