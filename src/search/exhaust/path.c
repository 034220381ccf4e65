#include "search/exhaust/path.h"

enum {
    MOST_FORKS_IN_A_STEP = 5000
};

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    EvPath *path = (EvPath *)chooser;
    if (choice->least == choice->most)
        return choice->least;
    if (path->at == path->forks.count) {
        if (path->is_fixed)
            ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
        if (path->at - path->step_start == MOST_FORKS_IN_A_STEP)
            ev_sim_halt(
                sim, EV_END_LIMIT, choice->site.span,
                "one task makes more than %d choices; lower the jitter or narrow its windows",
                MOST_FORKS_IN_A_STEP);
        EV_PUSH(path->forks, (EvFork){choice->least, choice->most, choice->usual, 0});
        if (path->at == path->step_start && choice->kind == EV_CHOICE_TASK) {
            path->first_options.count = (size_t)choice->most + 1;
            EV_RESERVE(path->first_options, path->first_options.count);
            memcpy(path->first_options.items, choice->options,
                   path->first_options.count * sizeof(EvOption));
        }
    }
    return ev_fork_answer(&path->forks.items[path->at++]);
}

EvPath ev_path_new(void)
{
    return (EvPath){.chooser = {answer}};
}

bool ev_path_advance(EvPath *path, size_t start, size_t most_departures, bool *was_bounded)
{
    for (; path->forks.count > start; path->forks.count--) {
        EvFork *fork = &EV_LAST(path->forks);
        if (fork->tried == 0 && path->departures == most_departures) {
            *was_bounded = true;
        } else if (fork->tried < fork->most - fork->least) {
            path->departures += fork->tried++ == 0;
            return true;
        } else {
            path->departures--;
        }
    }
    return false;
}
