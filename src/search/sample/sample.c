#include "search/sample/sample.h"

#include "host/run.h"

enum {
    ROUND = 10,       /* Of samples. */
    OUTAGE_SHARE = 5, /* It takes one sample in so many, where it has a use. */
    LEAST_REACH = 2,
    USUAL_REACH = 1000,
    /* The most that a choice adds to the usual time, when a run is made again for being overlong.
     */
    BRIEF_REACH = 50
};

/* Where the usual run has no timer and no immediate, little but the order is likely to matter. */
static const EvStrategy *const by_order[ROUND] = {
    &ev_event_priorities, &ev_chain_priorities, &ev_park, &ev_uniform,
    &ev_event_priorities, &ev_chain_priorities, &ev_park, &ev_batches,
    &ev_chain_priorities, &ev_uniform};
static const EvStrategy *const by_moment[ROUND] = {
    &ev_event_priorities, &ev_chain_priorities, &ev_park,    &ev_batches, &ev_uniform,
    &ev_batches,          &ev_chain_priorities, &ev_batches, &ev_park,    &ev_batches};

/* Sets the strategy and its turn. After the first sample they go round. */
static void take_turn(EvSample *sample, const EvSim *sim, uint64_t number)
{
    const EvStrategy *const *round =
        sample->profile->has_immediates || sample->profile->delay_count > 0 ? by_moment : by_order;
    if (number <= 1) {
        sample->strategy = number == 1 ? &ev_overtake : NULL;
        return;
    }
    number -= 2;
    /* An outage has a use only if a request and its retry can both fail. */
    if (sim->settings.faults >= 2 && sample->profile->choices[EV_CHOICE_FAULT] > 0) {
        if (number % OUTAGE_SHARE == 0) {
            sample->strategy = &ev_outage;
            sample->turn = number / OUTAGE_SHARE;
            return;
        }
        number -= number / OUTAGE_SHARE + 1;
    }
    uint64_t at = number % ROUND;
    sample->strategy = round[at];
    for (size_t i = 0; i < ROUND; i++)
        sample->turn += round[i] == round[at] ? number / ROUND + (i < at) : 0;
}

void ev_leave_nothing_to_chance(EvSample *sample)
{
    for (EvChoiceKind kind = 0; kind < EV_CHOICE_KINDS; kind++)
        sample->odds[kind] = kind == EV_CHOICE_RANDOM;
}

/* SplitMix64. */
uint64_t ev_draw(EvSample *sample, uint64_t count)
{
    uint64_t bits = sample->dice += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return count > 0 ? (bits ^ bits >> 31) % count : 0;
}

/* The order comes first: the time is whichever lies between those of its neighbours in rank. It
 * divides that gap as its rank divides theirs, which leaves room for later ones. */
int64_t ev_place_by_rank(const EvSample *sample, const EvChoice *arrival, uint64_t rank)
{
    uint64_t served = sample->requests.served.mark;
    EvRequest before = {.due = arrival->from + arrival->least,
                        .mark = sample->requests.pending.count > 0 && served <= rank ? served : 0};
    EvRequest after = {.due = EV_FOREVER, .mark = rank > EV_RANKS ? rank + 1 : EV_RANKS + 1};
    for (size_t i = 0; i < sample->requests.pending.count; i++) {
        const EvRequest *other = &sample->requests.pending.items[i];
        if (other->mark <= rank && other->due >= before.due)
            before = (EvRequest){.due = other->due + 1, .mark = other->mark};
        else if (other->mark > rank && other->due < after.due)
            after = *other;
    }
    if (after.due == EV_FOREVER && ev_is_anytime(arrival))
        after.due = before.due + sample->reach;
    after.due = ev_min(after.due, arrival->from + arrival->most + 1);
    double share = (double)(rank - before.mark) / (double)(after.mark - before.mark);
    return ev_min(before.due + (int64_t)(share * (double)(after.due - before.due)), after.due) -
           arrival->from;
}

/* ---- What is left to chance ---- */

/* A bijection, so that no number comes twice in a run: programs count on that for their ids. */
static uint32_t next_number(EvSample *sample)
{
    uint32_t bits = sample->numbers++;
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ bits >> 16;
}

/* The first numbers of any 2^n runs in a row are evenly spread. */
static uint32_t spread_number(const EvSample *sample)
{
    uint32_t reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (uint32_t)(sample->number >> bit & 1);
    return reversed + (uint32_t)ev_mix(sample->seed, 1);
}

/* The first two runs begin close to 0 and to 1, for the branch that is seldom taken, and now and
 * then a later number is so too. */
static int64_t random_number(EvSample *sample)
{
    int64_t number = next_number(sample);
    if (sample->counts[EV_CHOICE_RANDOM] == 0 && sample->number > 2)
        return (int64_t)spread_number(sample) + 1;
    if (sample->counts[EV_CHOICE_RANDOM] == 0)
        return sample->number == 1 ? 1 + (number >> 12) : EV_RANDOM_VALUES - (number >> 12);
    if (ev_draw(sample, 8 * (sample->profile->choices[EV_CHOICE_RANDOM] + 1)) != 0)
        return number + 1;
    return number % 2 == 0 ? 1 + (number >> 12) : EV_RANDOM_VALUES - (number >> 12);
}

/* The ends of a window matter most. */
static int64_t any_amount(EvSample *sample, const EvChoice *choice)
{
    int64_t width = choice->most - choice->least;
    if (width > EV_DAY_MS)
        return choice->least + (int64_t)ev_draw(sample, (uint64_t)sample->reach + 1);
    if (width == 1)
        return choice->least + choice->most - choice->usual;
    uint64_t way = ev_draw(sample, 4);
    return way == 0   ? choice->least
           : way == 1 ? choice->most
                      : choice->least + (int64_t)ev_draw(sample, (uint64_t)width + 1);
}

/* The request of the lowest rank goes in place of any other. */
static int64_t pick_by_rank(const EvSample *sample, const EvChoice *pick)
{
    int64_t picked = pick->usual;
    const EvRequest *best = ev_requests_find(&sample->requests, pick, picked);
    for (int64_t i = 0; best != NULL && i <= pick->most; i++) {
        const EvRequest *other = ev_requests_find(&sample->requests, pick, i);
        if (other != NULL && other->due <= best->due && other->mark < best->mark) {
            best = other;
            picked = i;
        }
    }
    return picked;
}

/* The least stall that brings a pending request into the poll phase that is about to begin. */
static int64_t stall_to_meet(const EvSample *sample, const EvChoice *stall)
{
    int64_t least = EV_FOREVER;
    for (size_t i = 0; i < sample->requests.pending.count; i++) {
        int64_t wait = sample->requests.pending.items[i].due - stall->from;
        least = wait > 0 ? ev_min(least, wait) : least;
    }
    return least <= stall->most ? least : stall->usual;
}

static int64_t by_chance(EvSample *sample, const EvChoice *choice)
{
    /* After an idle wait, a stall would only take the place of a longer wait. */
    if (choice->kind == EV_CHOICE_STALL && choice->site.origin == EV_FROM_POLL_PHASE &&
        sample->strategy->stalls_to_meet && choice->from == sample->last_reading &&
        ev_draw(sample, 2) == 0)
        return stall_to_meet(sample, choice);
    if (choice->kind == EV_CHOICE_FAULT && sample->strategy->fails != NULL)
        return sample->strategy->fails(sample) ? EV_REQUEST_LOST : EV_NO_FAULT;
    uint64_t odds = sample->odds[choice->kind];
    if (odds == 0 || ev_draw(sample, odds) != 0)
        return choice->options != NULL ? pick_by_rank(sample, choice) : choice->usual;
    if (choice->kind == EV_CHOICE_RANDOM)
        return random_number(sample);
    if (choice->kind == EV_CHOICE_DATE) {
        /* It is drawn in any case, so that the rest of the run is the same. */
        int64_t start = ev_draw_date_start(sample, choice);
        return sample->date_start = sample->has_fixed_date ? sample->date_start : start;
    }
    if (ev_choice_has(choice->kind, EV_IS_TIME) || choice->kind == EV_CHOICE_DELAY)
        return any_amount(sample, choice);
    return choice->least + (int64_t)ev_draw(sample, (uint64_t)(choice->most - choice->least) + 1);
}

/* ---- The run ---- */

/* A strategy may be unfair, and a retry loop would then never end. */
static bool is_out_of_patience(const EvSample *sample, EvChoiceKind kind)
{
    return sample->counts[kind] > 4 * sample->profile->choices[kind] + 200;
}

/* Some races need small delays, and some need an allowance that has not been spent by the end. */
static int64_t lateness_to_take(const EvSample *sample, int64_t allowed)
{
    if (sample->thrift > 0)
        return (allowed + sample->thrift - 1) / sample->thrift;
    int64_t left = sample->sim->world->late - sample->sim->counters.lateness;
    int64_t to_come =
        (int64_t)(sample->profile->choices[EV_CHOICE_ARRIVAL] - sample->requests_made);
    /* About half of them will be late, or at the same time as another. */
    return ev_min(allowed, ev_max(1, left / ev_max(1, (to_come + 1) / 2)));
}

static EvChoice within_allowance(const EvSample *sample, const EvChoice *choice)
{
    EvChoice narrowed = *choice;
    if (choice->has_allowance)
        narrowed.most =
            choice->on_time + lateness_to_take(sample, choice->allowed - choice->on_time);
    return narrowed;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *whole)
{
    EvSample *sample = (EvSample *)chooser;
    const EvChoice narrowed = within_allowance(sample, whole), *choice = &narrowed;
    if (!sample->is_brief && sim->counters.steps > ev_overlong(sample->profile->steps))
        ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
    int64_t given = choice->usual;
    uint64_t rank = sample->counts[choice->kind];
    if (sample->strategy != NULL && choice->least < choice->most &&
        !is_out_of_patience(sample, choice->kind)) {
        given = choice->kind == EV_CHOICE_ARRIVAL ? sample->strategy->place(sample, choice, &rank)
                                                  : by_chance(sample, choice);
        if (sample->is_brief && ev_choice_has(choice->kind, EV_IS_TIME))
            given = ev_min(given, choice->usual + BRIEF_REACH);
        given = ev_clamp(given, choice->least, choice->most);
    }
    if (choice->kind == EV_CHOICE_ARRIVAL) {
        ev_requests_add(&sample->requests, sim, choice, given, rank);
        sample->requests_made += whole->least < whole->most;
        sample->is_heir &= choice->task != 0; /* The next of a lane was asked for earlier. */
    } else if (choice->options != NULL) {
        sample->is_heir |= ev_requests_serve(&sample->requests, choice, given);
    }
    if (choice->kind == EV_CHOICE_STALL)
        sample->last_reading = choice->from + given;
    if (given != choice->usual)
        EV_PUSH(sample->taken.departures,
                (EvDeparture){choice->kind, sample->counts[choice->kind], given});
    sample->counts[choice->kind]++;
    return given;
}

/* Replies must fall before, among and after the program's timers, and its readings of the clock. */
static int64_t draw_reach(EvSample *sample)
{
    const EvProfile *profile = sample->profile;
    uint64_t way = ev_draw(sample, 16);
    if (way == 0)
        return LEAST_REACH;
    if (way == 1 && profile->choices[EV_CHOICE_SKEW] > 0)
        return EV_DAY_MS;
    if (way < 11 && profile->delay_count > 0) {
        int64_t delay = profile->delays[ev_draw(sample, profile->delay_count)];
        return ev_max(LEAST_REACH, (delay << ev_draw(sample, 6)) / 8);
    }
    return ev_max(USUAL_REACH, 4 * profile->horizon);
}

/* A fault often needs one departure of a kind and no other, and as often needs many. */
static uint64_t draw_odds(EvSample *sample, EvChoiceKind kind)
{
    if (kind == EV_CHOICE_RANDOM || kind == EV_CHOICE_DATE)
        return 1;
    uint64_t about_once = (uint64_t)ev_max(2, (int64_t)sample->profile->choices[kind]);
    const uint64_t odds[] = {0, 0, about_once, about_once, 2, 1};
    return odds[ev_draw(sample, EV_COUNT(odds))];
}

static void run(EvSample *sample, EvSim *sim, uint64_t number, bool is_brief)
{
    static const int64_t thrifts[] = {1, 0, 0, 1, 10, 0, 100, 1, 10};
    *sample = (EvSample){.chooser = {answer},
                         .profile = sample->profile,
                         .seed = sample->seed,
                         .taken = sample->taken,
                         .widest_edge = sample->widest_edge,
                         .date_start = sample->has_fixed_date ? sample->date_start : 0,
                         .has_fixed_date = sample->has_fixed_date,
                         .sim = sim,
                         .number = number,
                         .thrift = thrifts[number % EV_COUNT(thrifts)],
                         .lane_ranks = sample->lane_ranks,
                         .dice = ev_mix(ev_mix(0, sample->seed), number),
                         .requests = sample->requests,
                         .is_brief = is_brief};
    take_turn(sample, sim, number);
    sample->taken.departures.count = sample->lane_ranks.count = 0;
    ev_requests_clear(&sample->requests);
    sample->numbers = (uint32_t)ev_draw(sample, EV_RANDOM_VALUES);
    sample->reach = ev_min(draw_reach(sample), is_brief ? BRIEF_REACH : EV_MAX_TIME / 1000);
    for (EvChoiceKind kind = 0; kind < EV_CHOICE_KINDS; kind++)
        sample->odds[kind] = draw_odds(sample, kind);
    if (sample->strategy != NULL && sample->strategy->begin != NULL)
        sample->strategy->begin(sample);
    sim->chooser = &sample->chooser;
    ev_run(sim);
    sim->chooser = NULL;
}

void ev_sample_run(EvSample *sample, EvSim *sim, uint64_t number)
{
    run(sample, sim, number, false);
    if (sim->result.end >= EV_END_LIMIT && !sim->result.is_bad_input &&
        sim->counters.steps > sample->profile->steps)
        run(sample, sim, number, true);
}

void ev_sample_free(EvSample *sample)
{
    free(sample->taken.departures.items);
    free(sample->requests.pending.items);
    free(sample->lane_ranks.items);
}
