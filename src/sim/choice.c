#include "sim/choice.h"

#include "sim/journal.h"
#include "sim/tell.h"

#define ROW(id, letter, flags, ...) {letter, flags},
const EvChoiceInfo ev_choices[EV_CHOICE_KINDS + 1] = {EV_CHOICES(ROW)};

int64_t ev_choose(EvSim *sim, const EvChoice *choice)
{
    if (sim->chooser == NULL || (ev_choice_has(choice->kind, EV_IS_SAMPLED) && sim->zone.count > 0))
        return choice->usual;
    int64_t answer = sim->chooser->answer(sim->chooser, sim, choice);
    sim->has_branched |= choice->least < choice->most;
    if (sim->journal != NULL && choice->kind != EV_CHOICE_BRANCH)
        ev_journal_pick(sim->journal, choice->kind,
                        choice->options != NULL ? choice->options[answer].id : (uint64_t)answer,
                        sim->decides_late);
    if (sim->tracer != NULL && answer != choice->usual)
        ev_tell_choice(sim, choice, answer);
    return answer;
}

uint64_t ev_arrival_task(const EvSim *sim, const EvChoice *arrival)
{
    return arrival->task != 0 ? arrival->task : sim->counters.ids + 1;
}

size_t ev_pick(EvSim *sim, EvChoiceKind kind, size_t usual)
{
    EvChoice choice = {.kind = kind,
                       .most = (int64_t)sim->options.count - 1,
                       .usual = (int64_t)usual,
                       .options = sim->options.items};
    return (size_t)ev_choose(sim, &choice);
}

int64_t ev_choose_amount(EvSim *sim, EvChoiceKind kind, int64_t least, int64_t most, EvSite site)
{
    return ev_choose(
        sim, &(EvChoice){.kind = kind, .least = least, .most = most, .usual = least, .site = site});
}
