#include "search/witness/guide.h"

#include "host/run.h"

typedef struct {
    EvChooser chooser;
    const EvWishes *wishes;
    EvWishes *granted;
    EvSchedule *schedule;
} Guide;

static int64_t fit(const Guide *guide, const EvChoice *choice, int64_t wish)
{
    if (wish == EV_WISH_USUAL)
        return choice->usual;
    if (choice->options == NULL) {
        bool is_time = choice->kind == EV_CHOICE_STALL && guide->wishes->stalls_are_times;
        return ev_clamp(is_time ? wish - choice->from : wish, choice->least, choice->most);
    }
    for (int64_t i = 0; i <= choice->most; i++) {
        if (choice->options[i].id == (uint64_t)wish)
            return i;
    }
    return choice->usual;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    Guide *guide = (Guide *)chooser;
    size_t number = guide->granted->of[choice->kind].count;
    bool has_wish = number < guide->wishes->of[choice->kind].count;
    int64_t given =
        fit(guide, choice,
            has_wish ? guide->wishes->of[choice->kind].items[number].wish : EV_WISH_USUAL);
    bool departs = given != choice->usual;
    EvWish wish = {departs ? given : EV_WISH_USUAL, departs, ev_arrival_task(sim, choice),
                   choice->from};
    if (choice->options != NULL)
        wish = (EvWish){(int64_t)choice->options[given].id, departs,
                        choice->options[choice->usual].id, ev_sim_time_us(sim) / 1000};
    EV_PUSH(guide->granted->of[choice->kind], wish);
    if (departs)
        EV_PUSH(guide->schedule->departures, (EvDeparture){choice->kind, number, given});
    return given;
}

void ev_run_guided(EvSim *sim, const EvWishes *wishes, EvWishes *granted, EvSchedule *schedule)
{
    Guide guide = {{answer}, wishes, granted, schedule};
    ev_wishes_clear(granted);
    schedule->departures.count = 0;
    sim->chooser = &guide.chooser;
    ev_run(sim);
    sim->chooser = NULL;
}

void ev_wishes_clear(EvWishes *wishes)
{
    for (size_t kind = 0; kind < EV_CHOICE_KINDS; kind++)
        wishes->of[kind].count = 0;
    wishes->stalls_are_times = false;
}

void ev_wishes_free(EvWishes *wishes)
{
    for (size_t kind = 0; kind < EV_CHOICE_KINDS; kind++)
        free(wishes->of[kind].items);
}
