#include "sim/clock.h"

#include "sim/journal.h"

enum {
    /* Past this many unknowns, small gains of jitter are tried one by one: a zone costs the
     * square of its unknowns, and a thousand timers set in a row would each add one. */
    ROOMY_ZONE = 40,
    SMALL_JITTER = 8,
    /* How many values of a time with no upper bound are tried before the search is cut. */
    UNBOUNDED_TRIES = 3
};

static bool is_search(const EvSim *sim)
{
    return sim->zone.count > 0;
}

static int64_t branch(EvSim *sim, int64_t least, int64_t most)
{
    return ev_choose_amount(sim, EV_CHOICE_BRANCH, least, most, (EvSite){0});
}

int64_t ev_most_between(const EvSim *sim, EvTime a, EvTime b)
{
    return is_search(sim) ? ev_zone_most(&sim->zone, a, b) : ev_time_offset(a) - ev_time_offset(b);
}

bool ev_could_be_no_later(const EvSim *sim, EvTime a, EvTime b)
{
    return ev_is_never(b) || (!ev_is_never(a) && ev_most_between(sim, b, a) >= 0);
}

void ev_assume_no_later(EvSim *sim, EvTime a, EvTime b)
{
    if (ev_is_never(b) || ev_most_between(sim, a, b) <= 0)
        return;
    ev_zone_assume(&sim->zone, a, b);
    if (sim->journal != NULL)
        ev_journal_assume(sim->journal, a, b);
}

bool ev_clock_decide(EvSim *sim, EvTime a, EvTime b)
{
    if (ev_most_between(sim, a, b) <= 0)
        return true;
    if (ev_most_between(sim, b, a) < 0)
        return false;
    bool holds = branch(sim, 0, 1) == 0;
    ev_assume_no_later(sim, holds ? a : ev_after(b, 1), holds ? b : a);
    return holds;
}

EvTime ev_soonest(EvSim *sim, EvTime a, EvTime b)
{
    /* A tie can go either way, so it needs no branch of its own. */
    if (!ev_is_never(a) && !ev_is_never(b) && ev_most_between(sim, b, a) <= 0)
        return b;
    return ev_no_later(sim, a, b) ? a : b;
}

EvTime ev_latest(EvSim *sim, EvTime a, EvTime b)
{
    return ev_soonest(sim, a, b).bits == a.bits ? b : a;
}

/* Decides a - b, and returns it. */
static int64_t pin_difference(EvSim *sim, EvTime a, EvTime b, EvSpan span)
{
    int64_t least = -ev_most_between(sim, b, a), most = ev_most_between(sim, a, b);
    if (least == most)
        return least;
    int64_t value = branch(sim, least, most == EV_UNBOUNDED ? least + UNBOUNDED_TRIES : most);
    if (most == EV_UNBOUNDED && value == least + UNBOUNDED_TRIES)
        ev_sim_halt(sim, EV_END_LIMIT, span,
                    "the time is read after `anytime`, so it has no upper bound; give that arrival "
                    "a window");
    ev_assume_no_later(sim, a, ev_after(b, value));
    ev_assume_no_later(sim, ev_after(b, value), a);
    return value;
}

int64_t ev_clock_pin(EvSim *sim, EvTime *time, EvSpan span)
{
    EvTime origin = ev_root(sim)->origin;
    sim->guest->traits.reads_time = true;
    if (ev_is_never(origin))
        ev_sim_halt(sim, EV_END_ABANDONED, span, "%s", "");
    int64_t ms = pin_difference(sim, *time, origin, span);
    *time = ev_after(origin, ms);
    return ms;
}

EvTime ev_clock_mark(const EvSim *sim)
{
    return sim->zone.count == 0 || sim->guest->traits.reads_marks ? sim->clock->now : EV_NEVER;
}

int64_t ev_clock_pin_mark(EvSim *sim, EvTime *mark, EvSpan span)
{
    sim->guest->traits.reads_marks = true;
    if (ev_is_never(*mark))
        ev_sim_halt(sim, EV_END_ABANDONED, span, "%s", "");
    return ev_clock_pin(sim, mark, span);
}

EvTime ev_next_beat(EvSim *sim, EvTime due, int64_t period, EvTime now)
{
    int64_t surely_missed = ev_max(0, -ev_most_between(sim, due, now)) / period;
    EvTime beat = ev_after(due, (surely_missed + 1) * period);
    while (ev_no_later(sim, beat, now))
        beat = ev_after(beat, period);
    return beat;
}

static EvTime add_unknown(EvSim *sim, EvTime earliest, EvTime latest)
{
    if (!ev_is_never(latest) && ev_most_between(sim, latest, earliest) <= 0)
        return earliest;
    if (sim->zone.count + 1 == EV_UNKNOWNS)
        ev_sim_halt(sim, EV_END_LIMIT, (EvSpan){0},
                    "over %d times are open at once; make some windows fixed times",
                    EV_UNKNOWNS - 2);
    EvTime time = ev_zone_add(&sim->zone, earliest, latest);
    sim->has_branched = true;
    if (sim->journal != NULL)
        ev_journal_unknown(sim->journal, time, earliest, latest);
    return time;
}

static EvTime choose_unknown(EvSim *sim, const EvLeeway *leeway)
{
    EvTime time;
    if (leeway->kind == EV_CHOICE_STALL && sim->zone.count > ROOMY_ZONE &&
        sim->settings.jitter <= SMALL_JITTER) {
        time = ev_after(leeway->earliest,
                        branch(sim, 0, ev_most_between(sim, leeway->latest, leeway->earliest)));
        ev_assume_no_later(sim, time, leeway->latest);
    } else {
        time = add_unknown(sim, leeway->earliest, leeway->latest);
    }
    if (sim->journal != NULL)
        ev_journal_time(sim->journal, leeway, time);
    return time;
}

int64_t ev_usual_wait(int64_t from, int64_t usual, int refresh)
{
    if (refresh == 0)
        return usual;
    int64_t frame = from * refresh / 1000 + 1;
    return (frame * 1000 + refresh - 1) / refresh - from;
}

EvChoice ev_leeway_choice(const EvLeeway *leeway)
{
    EvChoice choice = {
        .kind = leeway->kind, .site = leeway->site, .from = ev_time_offset(leeway->from)};
    choice.least = ev_time_offset(leeway->earliest) - choice.from;
    choice.most =
        ev_is_never(leeway->latest) ? EV_MAX_TIME : ev_time_offset(leeway->latest) - choice.from;
    choice.usual = ev_clamp(ev_usual_wait(choice.from, leeway->usual, leeway->refresh),
                            choice.least, choice.most);
    return choice;
}

EvTime ev_clock_choose(EvSim *sim, const EvLeeway *leeway)
{
    sim->has_met_anytime |= ev_is_never(leeway->latest);
    if (is_search(sim))
        return choose_unknown(sim, leeway);
    EvChoice choice = ev_leeway_choice(leeway);
    return ev_after(leeway->from, ev_choose(sim, &choice));
}

EvLeeway ev_window_leeway(EvChoiceKind kind, EvTime from, EvWindow window, EvSite site)
{
    bool is_open = window.most == EV_FOREVER;
    return (EvLeeway){kind,
                      site,
                      from,
                      ev_after(from, window.least),
                      is_open ? EV_NEVER : ev_after(from, window.most),
                      is_open ? EV_USUAL_ANYTIME : window.least,
                      0};
}

EvClock *ev_clock_new(EvSim *sim, EvTime start)
{
    EvClock *clock = ev_heap_new(
        &sim->heap, EV_SHAPE(EvClock, EV_CELL_OTHER, offsetof(EvClock, now),
                             offsetof(EvClock, remainder_us), offsetof(EvClock, usual_gain)));
    clock->now = start;
    clock->latest = ev_after(start, sim->settings.jitter);
    return clock;
}

/* Moves the clock, but no further than `until`. Returns whether it got all the way. */
static bool advance(EvSim *sim, EvTime time, int64_t remainder_us, EvSpan span)
{
    EvTime until = ev_root(sim)->until;
    bool in_time = ev_no_later(sim, ev_after(time, remainder_us > 0), until);
    if (in_time && ev_time_offset(time) > EV_MAX_TIME)
        ev_sim_halt(sim, EV_END_LIMIT, span, "virtual time passed its limit of 1e12 ms");
    sim->clock->now = in_time ? time : until;
    sim->clock->remainder_us = in_time ? remainder_us : 0;
    return in_time;
}

void ev_clock_gain(EvSim *sim, EvSite site)
{
    EvClock *clock = sim->clock;
    EvLeeway leeway = {EV_CHOICE_STALL,   site, clock->now, clock->now, clock->latest,
                       clock->usual_gain, 0};
    clock->usual_gain = 0;
    if (!advance(sim, ev_clock_choose(sim, &leeway), clock->remainder_us, site.span))
        ev_sim_stop_thread(sim, EV_STOP_UNTIL);
}

/* Lets time pass, busy or idle, and traces it. */
static void pass(EvSim *sim, EvRecordKind kind, EvTime time, int64_t remainder_us, EvSite site)
{
    int64_t before = sim->tracer != NULL ? ev_sim_time_us(sim) : 0;
    bool in_time = advance(sim, time, remainder_us, site.span);
    if (sim->tracer != NULL)
        ev_emit(sim, (EvRecord){.kind = kind,
                                .span = site.span,
                                .origin = site.origin,
                                .length_us = ev_sim_time_us(sim) - before});
    if (!in_time)
        ev_sim_stop_thread(sim, EV_STOP_UNTIL);
}

static void be_busy(EvSim *sim, int64_t us, EvSite site)
{
    EvClock *clock = sim->clock;
    us += clock->remainder_us;
    clock->latest = ev_after(clock->latest, us / 1000);
    pass(sim, EV_RECORD_WORKED, ev_after(clock->now, us / 1000), us % 1000, site);
}

void ev_clock_work(EvSim *sim, int64_t us, EvSpan span)
{
    be_busy(sim, us, (EvSite){.span = span});
}

void ev_clock_spin(EvSim *sim, EvSpan span)
{
    be_busy(sim, 1000, (EvSite){.span = span, .origin = EV_FROM_SPIN});
}

void ev_clock_work_window(EvSim *sim, EvWindow window, EvSpan span)
{
    EvClock *clock = sim->clock;
    EvLeeway leeway = ev_window_leeway(EV_CHOICE_WORK, clock->now, window, ev_site("work", span));
    EvTime end = ev_clock_choose(sim, &leeway);
    clock->latest = ev_after(end, sim->settings.jitter);
    pass(sim, EV_RECORD_WORKED, end, clock->remainder_us, (EvSite){.span = span});
}

void ev_clock_sleep(EvSim *sim, EvTime time)
{
    sim->clock->latest = ev_after(time, sim->settings.jitter);
    sim->clock->usual_gain = 0;
    pass(sim, EV_RECORD_WAITED, time, 0, (EvSite){0});
}

void ev_clock_doze(EvSim *sim, EvTime earliest, EvTime latest)
{
    ev_clock_sleep(sim, add_unknown(sim, earliest, latest));
}

void ev_clock_request(EvSim *sim, uint64_t id, EvWindow window, EvSite site, EvTime *opens,
                      EvTime *closes)
{
    EvLeeway leeway = ev_window_leeway(EV_CHOICE_ARRIVAL, sim->clock->now, window, site);
    if (!sim->decides_late) {
        *opens = *closes = ev_clock_choose(sim, &leeway);
        return;
    }
    sim->has_met_anytime |= ev_is_never(leeway.latest);
    *opens = leeway.earliest;
    *closes = leeway.latest;
    if (sim->journal != NULL)
        ev_journal_request(sim->journal, id, leeway.from, window);
}

void ev_clock_note_wait(EvSim *sim, uint64_t id, EvTime time)
{
    if (sim->journal != NULL)
        ev_journal_wait(sim->journal, id, time);
}

void ev_clock_note_arrival(EvSim *sim, uint64_t id, uint64_t with)
{
    if (sim->journal != NULL && sim->decides_late)
        ev_journal_arrival(sim->journal, id, with, sim->clock->now);
}

void ev_clock_note_absence(EvSim *sim, uint64_t id)
{
    if (sim->journal != NULL)
        ev_journal_absence(sim->journal, id, sim->clock->now);
}
