/* A trial is two runs of one schedule. The first finds the callbacks that lead to each line. In the
 * second the host's referee says why each of the first line's went ahead of the second line's. */
#include "explain/reasons.h"

#include "explain/lineage.h"
#include "host/referee.h"

enum {
    MOST_REASONS = 4,
    MOST_TRIALS = 64,
    MOST_MOMENTS = 10000000,
    MOST_MOMENTS_OF_TRIALS = 2000000
};

/* Follows a schedule, but takes any other task before those that are put off. */
typedef struct {
    EvChooser chooser;
    EvReplay replay;
    bool has_left_schedule;
    EV_VEC(uint64_t) put_off;
} Steering;

typedef struct {
    int32_t began;
    EvRule rule;
    int32_t rival; /* The QUEUED moment of the callback that waited, or EV_NO_MOMENT. */
    /* By the simulation's own ids, which a guest may have changed in the records. */
    uint64_t winner, last_id;
} Contest;

typedef struct {
    EvTracer tracer;
    EvSim *sim;
    const EvSchedule *schedule;
    const EvStr *lines;
    Steering steering;

    EvRecording recording;
    int32_t moments[2]; /* At which the lines are first printed. */
    EvLineage ahead, behind;
    EV_VEC(Contest) contests; /* Newest first. */

    /* Of the second run: how many contests, and how many of `behind`, are yet to come. */
    EvReferee referee;
    size_t contests_left, rivals_left;

    EV_VEC(EvRule) rules;    /* Newest first. */
    const char *remark;      /* What the lineages show with no rule, or NULL. */
    const Contest *free_win; /* The oldest that was won by a free rule. */
} Trial;

static bool is_put_off(const Steering *steering, uint64_t task)
{
    for (size_t i = 0; i < steering->put_off.count; i++) {
        if (steering->put_off.items[i] == task)
            return true;
    }
    return false;
}

static int64_t steer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Steering *steering = (Steering *)chooser;
    EvChooser *replay = &steering->replay.chooser;
    int64_t answer =
        steering->has_left_schedule ? choice->usual : replay->answer(replay, sim, choice);
    if (choice->options == NULL || choice->kind == EV_CHOICE_THREAD ||
        !is_put_off(steering, choice->options[answer].id))
        return answer;
    for (int64_t other = 0; other <= choice->most; other++) {
        if (choice->options[other].subject != NULL &&
            !is_put_off(steering, choice->options[other].id)) {
            steering->has_left_schedule = true;
            return other;
        }
    }
    return answer;
}

static void run(Trial *trial, void (*record)(EvTracer *tracer, const EvRecord *record))
{
    trial->tracer.record = record;
    trial->steering.replay = ev_replay(trial->schedule);
    trial->steering.has_left_schedule = trial->schedule == NULL;
    trial->sim->tracer = &trial->tracer;
    ev_run_chosen(trial->sim, &trial->steering.chooser);
    trial->sim->tracer = NULL;
}

static const EvMoment *at(const Trial *trial, int32_t moment)
{
    return ev_moment(&trial->recording, moment);
}

/* ---- The two runs ---- */

static void keep(EvTracer *tracer, const EvRecord *record)
{
    Trial *trial = (Trial *)tracer;
    if (trial->moments[0] != EV_NO_MOMENT && trial->moments[1] != EV_NO_MOMENT)
        return;
    ev_recording_add(&trial->recording, record);
    for (size_t i = 0; i < 2 && record->kind == EV_RECORD_LOGGED && !trial->recording.is_cut; i++) {
        if (trial->moments[i] == EV_NO_MOMENT && ev_str_equal(record->text, trial->lines[i]))
            trial->moments[i] = (int32_t)trial->recording.moments.count - 1;
    }
}

/* The first line's callbacks that do not lead to the second too. A frame's callback is not picked,
 * so the frame has a contest of its own. */
static void list_contests(Trial *trial)
{
    size_t shared = 0;
    while (shared < trial->ahead.count && shared < trial->behind.count &&
           trial->ahead.items[trial->ahead.count - 1 - shared].began ==
               trial->behind.items[trial->behind.count - 1 - shared].began)
        shared++;
    for (size_t i = 0; i < trial->ahead.count - shared; i++) {
        const EvMoment *began = at(trial, trial->ahead.items[i].began);
        EV_PUSH(trial->contests,
                (Contest){.began = trial->ahead.items[i].began, .rival = EV_NO_MOMENT});
        if (began->queue == EV_QUEUE_ANIMATION)
            EV_PUSH(trial->contests, (Contest){.began = began->within, .rival = EV_NO_MOMENT});
    }
}

static void hear(EvTracer *tracer, const EvRecord *record)
{
    Trial *trial = (Trial *)tracer;
    EvRule rule = ev_referee_see(&trial->referee, record);
    if (trial->contests_left > 0 &&
        at(trial, trial->contests.items[trial->contests_left - 1].began)->id == record->id) {
        Contest *contest = &trial->contests.items[--trial->contests_left];
        contest->rule = rule;
        contest->winner = trial->referee.winner;
        contest->last_id = trial->sim->counters.ids;
        if (trial->referee.queue != EV_QUEUE_NONE)
            contest->rival = at(trial, trial->behind.items[trial->rivals_left].began)->task;
    }
    if (trial->rivals_left > 0 &&
        at(trial, trial->behind.items[trial->rivals_left - 1].trigger)->id == record->id) {
        trial->rivals_left--;
        if (record->kind != EV_RECORD_BEGAN)
            ev_referee_watch(&trial->referee, record);
    }
}

/* ---- The rules that count ---- */

static void add_rule(Trial *trial, EvRule rule)
{
    size_t known = 0;
    while (known < trial->rules.count && trial->rules.items[known] != rule)
        known++;
    if (rule != EV_RULE_NONE && known == trial->rules.count)
        EV_PUSH(trial->rules, rule);
}

static void add_contest(Trial *trial, const Contest *contest)
{
    add_rule(trial, contest->rule);
    if (ev_rule_has(contest->rule, EV_RULE_IS_FREE))
        trial->free_win = contest;
    if (!ev_rule_has(contest->rule, EV_RULE_IS_BY_DELAY))
        return;
    EvRule own = at(trial, at(trial, contest->began)->task)->rule;
    EvRule other = at(trial, contest->rival)->rule;
    if (own != other) {
        add_rule(trial, own);
        add_rule(trial, other);
    }
}

/* The contests with the latest rival. If they were won by age, then those with the one before. */
static void add_contests(Trial *trial)
{
    const Contest *contests = trial->contests.items;
    for (size_t i = 0; i < trial->contests.count; i++) {
        if (i > 0 && contests[i].rival != contests[i - 1].rival &&
            !ev_rule_has(contests[i - 1].rule, EV_RULE_IS_BY_AGE))
            return;
        add_contest(trial, &contests[i]);
    }
}

static bool leads_to_first(const Trial *trial, int32_t began)
{
    for (size_t i = 0; i < trial->ahead.count; i++) {
        if (trial->ahead.items[i].began == began)
            return true;
    }
    return false;
}

static int32_t listener_before(const Trial *trial, int32_t listener)
{
    const EvMoment *later = at(trial, listener);
    for (int32_t i = listener - 1; i > later->within; i--) {
        if (at(trial, i)->kind == EV_RECORD_BEGAN && at(trial, i)->queue == EV_QUEUE_LISTENER &&
            at(trial, i)->within == later->within && at(trial, i)->thread == later->thread)
            return i;
    }
    return EV_NO_MOMENT;
}

/* A listener waits in no queue. What kept it was an earlier listener of its event, or else whatever
 * kept the event. */
static void add_listener(Trial *trial, int32_t listener)
{
    bool is_outermost = at(trial, listener)->within == EV_NO_MOMENT;
    EvRule rule = EV_RULE_NONE;
    while (listener != EV_NO_MOMENT && ev_rule_has(at(trial, listener)->rule, EV_RULE_FOLLOWS)) {
        rule = rule == EV_RULE_EVENT_PATH ? rule : at(trial, listener)->rule;
        listener = listener_before(trial, listener);
        if (leads_to_first(trial, listener)) {
            if (trial->ahead.items[0].began == listener)
                trial->rules.count = 0;
            add_rule(trial, rule);
            return;
        }
    }
    if (is_outermost && listener != EV_NO_MOMENT) {
        trial->rules.count = 0;
        add_rule(trial, at(trial, listener)->rule);
    }
}

static void find_reasons(Trial *trial)
{
    int32_t first = trial->moments[0];
    /* The second line's callback that had yet to do its part when the first was printed. */
    size_t next = trial->behind.count - 1;
    while (next > 0 && trial->behind.items[next].deed < first)
        next--;
    EvAncestor loser = trial->behind.items[next];
    add_contests(trial);
    if (loser.began == trial->ahead.items[0].began)
        trial->remark = next == 0
                            ? "One callback prints both, and runs from top to bottom."
                            : "The callback that prints the first goes on to cause the second.";
    else if (loser.began < first && at(trial, loser.deed)->kind == EV_RECORD_BEGAN)
        add_listener(trial, loser.deed);
    else if (loser.began == loser.trigger && loser.began > first)
        add_listener(trial, loser.began);
    if (trial->rules.count == 0 && trial->remark == NULL)
        trial->remark =
            loser.trigger > first
                ? "What set the second going was not seen, so no rule is known."
                : "Running code is never interrupted: what is queued waits until it has ended.";
}

typedef enum {
    IN_ORDER,
    SWAPPED,
    NOT_BOTH
} Finding;

static void forget_run(Trial *trial)
{
    ev_recording_free(&trial->recording);
    free(trial->ahead.items);
    free(trial->behind.items);
    trial->ahead = trial->behind = (EvLineage){0};
    trial->contests.count = trial->rules.count = 0;
    trial->moments[0] = trial->moments[1] = EV_NO_MOMENT;
    trial->free_win = NULL;
    trial->remark = NULL;
}

static Finding hold_trial(Trial *trial)
{
    forget_run(trial);
    trial->recording.limits = (EvRecordingLimits){MOST_MOMENTS, MOST_MOMENTS};
    run(trial, keep);
    if (trial->moments[0] == EV_NO_MOMENT || trial->moments[1] == EV_NO_MOMENT)
        return NOT_BOTH;
    if (trial->moments[1] < trial->moments[0])
        return SWAPPED;
    trial->ahead = ev_lineage_of(&trial->recording, trial->moments[0]);
    trial->behind = ev_lineage_of(&trial->recording, trial->moments[1]);
    if (trial->ahead.count == 0 || trial->behind.count == 0) {
        trial->remark = "One of the two is printed outside any callback, so no rule is known.";
        return IN_ORDER;
    }
    list_contests(trial);
    trial->referee = (EvReferee){.sim = trial->sim};
    trial->contests_left = trial->contests.count;
    trial->rivals_left = trial->behind.count;
    run(trial, hear);
    find_reasons(trial);
    return IN_ORDER;
}

static void say_trial(EvBuffer *out, const Trial *trial, const char *indent)
{
    if (trial->remark != NULL)
        ev_appendf(out, "%s%s\n", indent, trial->remark);
    size_t said = 0;
    for (size_t i = trial->rules.count; i-- > 0 && said++ < MOST_REASONS;)
        ev_appendf(out, "%s%s\n", indent, ev_rule_info[trial->rules.items[i]].sentence);
}

/* Puts off the task that won freely, unless that was tried. Ids from there on will change. */
static bool put_off_winner(Trial *trial)
{
    Steering *steering = &trial->steering;
    uint64_t task = trial->free_win->winner;
    if (is_put_off(steering, task))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < steering->put_off.count; i++) {
        if (steering->put_off.items[i] < trial->free_win->last_id)
            steering->put_off.items[kept++] = steering->put_off.items[i];
    }
    steering->put_off.count = kept;
    EV_PUSH(steering->put_off, task);
    return true;
}

void ev_say_reasons(EvBuffer *out, EvSim *sim, const EvSchedule *schedule, const EvStr lines[2])
{
    Trial trial = {.sim = sim, .schedule = schedule, .lines = lines, .steering.chooser = {steer}};
    size_t start = out->count, trials = 0, moments = 0;
    Finding finding = hold_trial(&trial);
    say_trial(out, &trial, "");
    bool was_free = trial.free_win != NULL;
    while (trial.free_win != NULL && trials++ < MOST_TRIALS && moments < MOST_MOMENTS_OF_TRIALS &&
           put_off_winner(&trial)) {
        finding = hold_trial(&trial);
        moments += trial.recording.moments.count;
    }
    if (was_free && finding != SWAPPED) {
        out->count = start;
        if (finding == NOT_BOTH) {
            ev_appendf(out, "When another task goes ahead, the run does not print both lines.\n");
        } else if (trial.free_win != NULL) {
            ev_appendf(out, "No one rule decides it: the code printed the two in this order, "
                            "whichever of the ready tasks went first.\n");
        } else {
            ev_appendf(out, "The first stays ahead even when every task that may pass it does:\n");
            say_trial(out, &trial, "  ");
        }
    }
    forget_run(&trial);
    free(trial.contests.items);
    free(trial.rules.items);
    free(trial.steering.put_off.items);
}
