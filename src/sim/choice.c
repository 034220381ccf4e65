#include "sim/choice.h"

#include <inttypes.h>

#include "sim/journal.h"
#include "sim/sim.h"

static void append_site(EvBuffer *text, const EvSim *sim, EvSite site)
{
    ev_appendf(text, "the ");
    ev_append_visible(text, ev_str(site.name));
    if (site.span.start != 0) {
        ev_appendf(text, " at ");
        ev_append_line(text, &sim->scenario->sources, site.span);
    }
}

static void tell_stall(EvBuffer *text, const EvSim *sim, const EvChoice *choice, int64_t answer)
{
    if (answer == 0) {
        ev_appendf(text, "no millisecond passed after the main script");
        return;
    }
    ev_appendf(text, "%s lost %" PRId64 " ms before ", sim->thread == 0 ? "the thread" : "a worker",
               answer);
    append_site(text, sim, choice->site);
}

static void tell_pick(EvBuffer *text, const EvSim *sim, const EvChoice *choice, int64_t answer)
{
    const EvOption *taken = &choice->options[answer], *usual = &choice->options[choice->usual];
    if (taken->id == EV_OPTION_SLEEP || taken->id == EV_OPTION_AWAIT_FRAME) {
        ev_appendf(text, "the browser waited, and put off ");
    } else {
        append_site(text, sim, taken->site);
        ev_appendf(text,
                   choice->kind == EV_CHOICE_TIE ? " finished just before " : " went before ");
    }
    if (taken->site.span.start == usual->site.span.start && taken->site.name == usual->site.name)
        ev_appendf(text, "another from that line");
    else
        append_site(text, sim, usual->site);
}

/* Traces a departure from the default schedule in the user's terms. */
static void tell(EvSim *sim, const EvChoice *choice, int64_t answer)
{
    EvBuffer text = {0};
    if (choice->options != NULL) {
        tell_pick(&text, sim, choice, answer);
    } else if (choice->kind == EV_CHOICE_STALL) {
        tell_stall(&text, sim, choice, answer);
    } else if (choice->kind == EV_CHOICE_ENGINE) {
        ev_appendf(&text, "the browser was Firefox, which matters to ");
        append_site(&text, sim, choice->site);
    } else {
        append_site(&text, sim, choice->site);
        if (choice->kind == EV_CHOICE_WORK || choice->kind == EV_CHOICE_ARRIVAL ||
            choice->kind == EV_CHOICE_DELAY)
            ev_appendf(&text, " took %" PRId64 " ms", answer);
        else
            ev_appendf(&text, " %s at %" PRId64 " ms",
                       choice->kind == EV_CHOICE_START ? "started" : "came", choice->from + answer);
    }
    EvSpan span = choice->options != NULL ? choice->options[answer].site.span : choice->site.span;
    ev_emit(sim, (EvRecord){.kind = EV_RECORD_CHOSE, .text = ev_buffer_str(&text), .span = span});
    free(text.items);
}

int64_t ev_choose(EvSim *sim, const EvChoice *choice)
{
    if (sim->chooser == NULL)
        return choice->usual;
    int64_t answer = sim->chooser->answer(sim->chooser, sim, choice);
    sim->has_branched |= choice->least < choice->most;
    if (sim->journal != NULL && choice->kind != EV_CHOICE_BRANCH)
        ev_journal_pick(sim->journal, choice->kind,
                        choice->options != NULL ? choice->options[answer].id : (uint64_t)answer,
                        sim->decides_late);
    if (sim->tracer != NULL && answer != choice->usual)
        tell(sim, choice, answer);
    return answer;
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
