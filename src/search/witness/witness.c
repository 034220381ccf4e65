#include "search/witness/witness.h"

#include "host/run.h"
#include "search/witness/solve.h"
#include "search/witness/trim.h"

enum {
    /* The steps that may be spent on simplifying one schedule. */
    SHRINKING_STEPS = 30000,
    /* Only the first schedules of a search are simplified. Each takes dozens of runs, and a run of
     * a costly guest takes many times as long. */
    MOST_SHRUNK = 2000,
    MOST_SHRUNK_IF_COSTLY = 50,
    TRIMMING_EFFORT = 4,
    MANY_DEPARTURES = 6
};

typedef struct {
    EvWitnesser *witnesser;
    uint64_t wanted;
    EvSchedule *schedule; /* Goes with witnesser->best. */
    uint64_t steps;
    bool is_late; /* The best run draws on the allowance of lateness. */
} Shrinker;

static void journal_path(EvWitnesser *witnesser, const EvPath *path)
{
    EvSim *sim = witnesser->sim;
    EvPath again = *path;
    again.at = 0;
    again.is_fixed = witnesser->key.is_only_for_layout = true;
    ev_journal_clear(witnesser->journal);
    sim->journal = witnesser->journal;
    sim->chooser = &again.chooser;
    for (bool has_ended = ev_run_begin(sim); !has_ended; has_ended = ev_run_on(sim)) {
        ev_key_take(&witnesser->key, sim, &(EvImage){0});
        ev_snapshot_take(&witnesser->snapshot, sim, &witnesser->key);
        ev_snapshot_restore(&witnesser->snapshot, sim);
    }
    sim->chooser = NULL;
    sim->journal = NULL;
}

/* How long a response that was decided late took. One that never ran comes as late as it can. */
static int64_t late_arrival(const EvJournalEntry *entry, const int64_t *values, int64_t end)
{
    int64_t time = entry->has_arrived ? ev_max(ev_point_value(values, entry->time),
                                               ev_point_value(values, entry->not_before))
                                      : end;
    return ev_clamp(time - ev_point_value(values, entry->from), entry->window.least,
                    entry->window.most);
}

static void wish_for_solution(EvWitnesser *witnesser)
{
    const EvJournal *journal = witnesser->journal;
    int64_t *values = ev_solve(journal);
    int64_t until = witnesser->settings->world->until;
    int64_t end = until != EV_FOREVER ? until + 1 : EV_MAX_TIME / 2;
    ev_wishes_clear(&witnesser->trial);
    witnesser->trial.stalls_are_times = true;
    for (size_t i = 0; i < journal->entries.count; i++) {
        const EvJournalEntry *entry = &journal->entries.items[i];
        int64_t wish = (int64_t)entry->id;
        if (entry->is_late)
            wish = late_arrival(entry, values, end);
        else if (ev_choice_has(entry->kind, EV_IS_TIME))
            wish = ev_point_value(values, entry->time) -
                   (entry->kind != EV_CHOICE_STALL ? ev_point_value(values, entry->from) : 0);
        EV_PUSH(witnesser->trial.of[entry->kind], (EvWish){.wish = wish});
    }
    free(values);
}

static bool is_wanted(const Shrinker *shrinker)
{
    EvWitnesser *witnesser = shrinker->witnesser;
    return witnesser->sim->result.end < EV_END_LIMIT &&
           witnesser->goal->accepts(witnesser->goal, witnesser->sim, shrinker->wanted);
}

/* Runs the trial, and makes it the best if it is wanted and has at most `most` departures. */
static bool attempt(Shrinker *shrinker, size_t most)
{
    EvWitnesser *witnesser = shrinker->witnesser;
    ev_run_guided(witnesser->sim, &witnesser->trial, &witnesser->granted, &witnesser->taken);
    shrinker->steps += witnesser->sim->counters.steps;
    if (!is_wanted(shrinker) || witnesser->taken.departures.count > most)
        return false;
    shrinker->is_late = witnesser->sim->counters.lateness > 0;
    EvWishes wishes = witnesser->best;
    witnesser->best = witnesser->granted;
    witnesser->granted = wishes;
    EvSchedule schedule = *shrinker->schedule;
    *shrinker->schedule = witnesser->taken;
    witnesser->taken = schedule;
    return true;
}

/* Starts a trial from the best so far. With `keeps_order`, every pick stays as it was; without,
 * those that were usual are free to follow the times. */
static void start_trial(EvWitnesser *witnesser, bool keeps_order)
{
    ev_wishes_clear(&witnesser->trial);
    for (size_t kind = 0; kind < EV_CHOICE_KINDS; kind++) {
        for (size_t i = 0; i < witnesser->best.of[kind].count; i++) {
            EvWish wish = witnesser->best.of[kind].items[i];
            wish.wish = wish.departs || keeps_order ? wish.wish : EV_WISH_USUAL;
            EV_PUSH(witnesser->trial.of[kind], wish);
        }
    }
}

static bool may_go_on(const Shrinker *shrinker)
{
    return shrinker->steps < SHRINKING_STEPS && shrinker->schedule->departures.count > 0;
}

static void drop_kinds(Shrinker *shrinker)
{
    for (size_t kind = 0; kind < EV_CHOICE_KINDS && may_go_on(shrinker); kind++) {
        size_t count = 0;
        for (size_t i = 0; i < shrinker->schedule->departures.count; i++)
            count += shrinker->schedule->departures.items[i].kind == kind;
        if (count < 2)
            continue;
        start_trial(shrinker->witnesser, false);
        shrinker->witnesser->trial.of[kind].count = 0;
        attempt(shrinker, shrinker->schedule->departures.count - 1);
    }
}

static bool drop_one(Shrinker *shrinker, EvDeparture departure)
{
    for (int keeps_order = 0; keeps_order <= 1; keeps_order++) {
        start_trial(shrinker->witnesser, keeps_order);
        shrinker->witnesser->trial.of[departure.kind].items[departure.number].wish = EV_WISH_USUAL;
        if (attempt(shrinker, shrinker->schedule->departures.count - 1))
            return true;
    }
    return false;
}

/* "That fetch took longer" says more than "this went before it", and a real runtime can be made to
 * do it. */
static bool delay_in_place_of_pick(Shrinker *shrinker, EvDeparture departure)
{
    EvWitnesser *witnesser = shrinker->witnesser;
    if (departure.kind != EV_CHOICE_TASK && departure.kind != EV_CHOICE_TIE)
        return false;
    EvWish pick = witnesser->best.of[departure.kind].items[departure.number];
    start_trial(witnesser, true);
    for (size_t i = 0; i < witnesser->trial.of[EV_CHOICE_ARRIVAL].count; i++) {
        EvWish *arrival = &witnesser->trial.of[EV_CHOICE_ARRIVAL].items[i];
        int64_t later = ev_max(pick.time - arrival->time, arrival->departs ? arrival->wish : 0) + 1;
        if (arrival->request != pick.request)
            continue;
        arrival->wish = later;
        witnesser->trial.of[departure.kind].items[departure.number].wish = EV_WISH_USUAL;
        return attempt(shrinker, shrinker->schedule->departures.count);
    }
    return false;
}

static void shrink(Shrinker *shrinker)
{
    drop_kinds(shrinker);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < shrinker->schedule->departures.count && may_go_on(shrinker);) {
            EvDeparture departure = shrinker->schedule->departures.items[i];
            if (drop_one(shrinker, departure) || delay_in_place_of_pick(shrinker, departure))
                has_changed = true;
            else
                i++;
        }
    }
}

/* Dropping one short wait of a chain makes all that follow late. A trim holds those in place.
 * It also makes each delay as short as it can be. */
static void trim_further(Shrinker *shrinker)
{
    EvWitnesser *witnesser = shrinker->witnesser;
    EvSchedule *schedule = shrinker->schedule, trimmed = {0};
    for (size_t i = 0; i < schedule->departures.count; i++)
        EV_PUSH(trimmed.departures, schedule->departures.items[i]);
    ev_trim(witnesser->sim, witnesser->goal, shrinker->wanted, &trimmed);
    bool is_better = trimmed.departures.count < schedule->departures.count + shrinker->is_late;
    free(is_better ? schedule->departures.items : trimmed.departures.items);
    if (is_better)
        schedule->departures = trimmed.departures;
}

static bool seal(Shrinker *shrinker)
{
    return ev_schedule_seal(shrinker->witnesser->sim, shrinker->schedule) && is_wanted(shrinker);
}

static Shrinker begin(EvWitnesser *witnesser, uint64_t wanted, EvSchedule *schedule)
{
    if (witnesser->sim == NULL) {
        witnesser->sim = ev_sim_new(witnesser->settings);
        witnesser->sim->watcher = &witnesser->goal->watcher;
        witnesser->journal = ev_alloc(sizeof(EvJournal));
    }
    *schedule = (EvSchedule){0};
    return (Shrinker){witnesser, wanted, schedule, 0, false};
}

/* `effort` is how many schedules of a search one of this kind counts for. */
static bool may_shrink(EvWitnesser *witnesser, uint64_t effort)
{
    witnesser->found += effort;
    return witnesser->found <=
           (witnesser->sim->guest->traits.is_costly ? MOST_SHRUNK_IF_COSTLY : MOST_SHRUNK);
}

static bool give_up(EvSchedule *schedule)
{
    free(schedule->departures.items);
    *schedule = (EvSchedule){0};
    return false;
}

bool ev_witness_find(EvWitnesser *witnesser, const EvPath *path, uint64_t wanted,
                     EvSchedule *schedule)
{
    Shrinker shrinker = begin(witnesser, wanted, schedule);
    if (path != NULL) {
        witnesser->sim->guest->traits.reads_time = witnesser->traits.reads_time;
        witnesser->sim->guest->traits.reads_marks = witnesser->traits.reads_marks;
        journal_path(witnesser, path);
        wish_for_solution(witnesser);
        if (!attempt(&shrinker, SIZE_MAX))
            return give_up(schedule);
        if (may_shrink(witnesser, 1))
            shrink(&shrinker);
        if (witnesser->goal->is_news != NULL &&
            (schedule->departures.count > MANY_DEPARTURES || shrinker.is_late))
            trim_further(&shrinker);
    }
    return seal(&shrinker) || give_up(schedule);
}

bool ev_witness_sampled(EvWitnesser *witnesser, const EvSchedule *taken, uint64_t wanted,
                        EvSchedule *schedule)
{
    Shrinker shrinker = begin(witnesser, wanted, schedule);
    for (size_t i = 0; i < taken->departures.count; i++)
        EV_PUSH(schedule->departures, taken->departures.items[i]);
    if (taken->departures.count > 0 && may_shrink(witnesser, TRIMMING_EFFORT))
        ev_trim(witnesser->sim, witnesser->goal, wanted, schedule);
    return seal(&shrinker) || witnesser->goal->may_not_replay || give_up(schedule);
}

void ev_witnesser_free(EvWitnesser *witnesser)
{
    if (witnesser->sim == NULL)
        return;
    ev_snapshot_free(&witnesser->snapshot, witnesser->sim);
    ev_sim_free(witnesser->sim);
    ev_journal_free(witnesser->journal);
    free(witnesser->journal);
    ev_key_free(&witnesser->key);
    ev_wishes_free(&witnesser->best);
    ev_wishes_free(&witnesser->trial);
    ev_wishes_free(&witnesser->granted);
    free(witnesser->taken.departures.items);
}
