/* How late things from outside may be. If anything could take any time, every timeout could run
 * out. So a sampled run has an allowance, `late`, for the time during which anything at all is
 * overdue, and each kind has a longest delay. A search gives each event all of `late` instead,
 * which covers every sample and needs no sum.
 *
 * The allowance binds only those who make runs up. A choice keeps the range that the rules give it,
 * so a schedule replays whatever `late` is. */
#include "host/arrivals.h"

/* Under the usual allowance. Whatever is given beyond that is added to each. */
static const int64_t longest_delays[] = {
    [EV_ARRIVES_BY_SOCKET] = 50,   [EV_ARRIVES_FROM_MOCK] = 500, [EV_ARRIVES_AS_FRAME] = 100,
    [EV_ARRIVES_FROM_CHILD] = 100, [EV_ARRIVES_FROM_POOL] = 50,  [EV_ARRIVES_ANYTIME] = 500,
};

static bool is_bound(const EvWorld *world, EvArrivalKind kind)
{
    return kind == EV_ARRIVES_FROM_POOL || kind == EV_ARRIVES_ANYTIME
               ? world->late_binds_all
               : kind != EV_ARRIVES_IN_WINDOW;
}

/* The latest millisecond that is left to something which is overdue from `start` on. Time during
 * which something else is overdue too has been paid for. */
static int64_t latest_allowed(const EvSim *sim, EvArrivalKind kind, int64_t on_time, int64_t start)
{
    int64_t late = sim->world->late;
    int64_t longest = ev_min(late, longest_delays[kind] + ev_max(0, late - EV_USUAL_LATE));
    int64_t left = ev_max(0, late - sim->counters.lateness);
    return ev_max(start, ev_min(on_time + longest, ev_max(start, sim->counters.late_until) + left));
}

static void spend(EvCounters *counters, int64_t start, int64_t due)
{
    if (due <= start)
        return;
    counters->lateness += ev_max(0, due - ev_max(start, counters->late_until));
    counters->late_until = ev_max(counters->late_until, due);
}

static EvTime choose_in_plain_run(EvSim *sim, const EvTask *task, const EvLeeway *leeway,
                                  EvTime on_time)
{
    EvChoice choice = ev_leeway_choice(leeway);
    int64_t start = ev_max(ev_time_offset(on_time), choice.from + choice.usual);
    int64_t latest = latest_allowed(sim, task->source, ev_time_offset(on_time), start);
    choice.has_allowance = true;
    choice.on_time = start - choice.from;
    choice.allowed = ev_min(latest - choice.from, choice.most);
    choice.task = task->id;
    choice.lane = ev_lane_number(task);
    int64_t answer = ev_choose(sim, &choice);
    spend(&sim->counters, start, choice.from + answer);
    return ev_after(leeway->from, answer);
}

void ev_time_arrival(EvSim *sim, EvTask *task, EvLeeway leeway, EvTime on_time)
{
    if (!is_bound(sim->world, task->source)) {
        task->due = ev_clock_choose(sim, &leeway);
        return;
    }
    ev_sim_take(sim, EV_TOOK_LATENESS, task->site.span);
    if (sim->zone.count == 0) {
        task->due = choose_in_plain_run(sim, task, &leeway, on_time);
        return;
    }
    EvTime latest = ev_latest(sim, leeway.earliest, ev_after(on_time, sim->world->late));
    leeway.latest = ev_soonest(sim, leeway.latest, latest);
    task->due = ev_clock_choose(sim, &leeway);
}
