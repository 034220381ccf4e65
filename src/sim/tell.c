#include "sim/tell.h"

#include <inttypes.h>
#include <math.h>

#include "sim/dates.h"

enum {
    LONGEST_BODY = 60
};

typedef struct {
    EvBuffer text;
    EvSim *sim;
    const EvChoice *choice;
    int64_t answer;
    const char *verb;
} Telling;

static void say_numbered(Telling *telling, EvSite site, uint32_t number)
{
    ev_appendf(&telling->text, "the ");
    if (number > 0) {
        ev_append_ordinal(&telling->text, number);
        ev_appendf(&telling->text, " ");
    }
    ev_append_visible(&telling->text, ev_str(site.name));
    if (site.span.start != 0) {
        ev_appendf(&telling->text, " at ");
        ev_append_line(&telling->text, &telling->sim->world->sources, site.span);
    }
}

static void say_site(Telling *telling, EvSite site)
{
    say_numbered(telling, site, 0);
}

static uint32_t number_of(const Telling *telling, const EvOption *option)
{
    bool is_task = telling->choice->kind != EV_CHOICE_THREAD;
    return is_task ? ev_number_of_task(&telling->sim->numbering, option->id) : 0;
}

static void say_option(Telling *telling, const EvOption *option)
{
    say_numbered(telling, option->site, number_of(telling, option));
}

static void tell_stall(Telling *telling)
{
    if (telling->answer == 0) {
        ev_appendf(&telling->text, "no millisecond passed after the main script");
        return;
    }
    ev_appendf(&telling->text, "%s %s %" PRId64 " ms before ",
               telling->sim->thread == 0 ? "the thread" : "a worker", telling->verb,
               telling->answer);
    say_site(telling, telling->choice->site);
}

static void tell_length(Telling *telling)
{
    EvSim *sim = telling->sim;
    EvSite site = telling->choice->site;
    say_numbered(telling, site,
                 telling->choice->kind == EV_CHOICE_ARRIVAL
                     ? ev_number_of_next(&sim->numbering, &sim->world->sources, site)
                     : 0);
    ev_appendf(&telling->text, " %s %" PRId64 " ms", telling->verb, telling->answer);
}

static void tell_moment(Telling *telling)
{
    say_site(telling, telling->choice->site);
    ev_appendf(&telling->text, " %s at %" PRId64 " ms", telling->verb,
               telling->choice->from + telling->answer);
}

static void tell_pick(Telling *telling)
{
    const EvChoice *choice = telling->choice;
    const EvOption *taken = &choice->options[telling->answer],
                   *usual = &choice->options[choice->usual];
    if (taken->id == EV_OPTION_SLEEP || taken->id == EV_OPTION_AWAIT_FRAME) {
        ev_appendf(&telling->text, "the browser waited, and put off ");
    } else {
        say_option(telling, taken);
        ev_appendf(&telling->text, " %s ", telling->verb);
    }
    if (taken->site.span.start == usual->site.span.start && taken->site.name == usual->site.name &&
        number_of(telling, usual) == 0)
        ev_appendf(&telling->text, "another from that line");
    else
        say_option(telling, usual);
}

static void tell_engine(Telling *telling)
{
    ev_appendf(&telling->text, "the browser was Firefox, which %s ", telling->verb);
    say_site(telling, telling->choice->site);
}

static void tell_value(Telling *telling)
{
    say_site(telling, telling->choice->site);
    ev_appendf(&telling->text, " %s its ", telling->verb);
    ev_append_ordinal(&telling->text, (uint64_t)telling->answer + 1);
    ev_appendf(&telling->text, " value");
}

static void say_subject(Telling *telling)
{
    if (telling->choice->subject != NULL)
        ev_append_visible(&telling->text, ev_str(telling->choice->subject));
    else
        say_site(telling, telling->choice->site);
}

/* A subject does not hold the place, as a site does. */
static void say_place_of_subject(Telling *telling)
{
    EvSpan span = telling->choice->site.span;
    if (telling->choice->subject == NULL || span.start == 0)
        return;
    ev_appendf(&telling->text, " (");
    ev_append_line(&telling->text, &telling->sim->world->sources, span);
    ev_appendf(&telling->text, ")");
}

static void tell_reply(Telling *telling)
{
    EvReply reply =
        ev_reply(telling->sim->world, (uint32_t)(telling->choice->from + telling->answer));
    say_subject(telling);
    if (reply.status == 0) {
        ev_appendf(&telling->text, " failed");
    } else if (reply.status != 200 || reply.body.size == 0) {
        ev_appendf(&telling->text, " %s status %d", telling->verb, reply.status);
    } else {
        ev_appendf(&telling->text, " %s ", telling->verb);
        ev_append_quoted(&telling->text, ev_str_clip(reply.body, LONGEST_BODY));
        ev_appendf(&telling->text, "%s", reply.body.size > LONGEST_BODY ? "…" : "");
    }
    say_place_of_subject(telling);
}

static void tell_fault(Telling *telling)
{
    say_subject(telling);
    ev_appendf(&telling->text, " %s%s", telling->verb,
               telling->answer == EV_REPLY_LOST ? " after it had taken effect" : "");
    say_place_of_subject(telling);
}

static void say_running_twin(Telling *telling)
{
    uint32_t number = telling->sim->numbering.running;
    if (number > 0)
        say_numbered(telling, telling->choice->site, number);
    else
        ev_appendf(&telling->text, "another from that line");
}

/* The site is what came upon the rivals' work. With no rivals, it is a write of a buffer. */
static void tell_effect(Telling *telling)
{
    const EvChoice *choice = telling->choice;
    if (choice->rivals != NULL)
        say_option(telling, &choice->rivals[telling->answer - 1]);
    else
        say_site(telling, choice->site);
    ev_appendf(&telling->text, " %s before ", telling->verb);
    if (choice->rivals == NULL && telling->answer == 1)
        ev_appendf(&telling->text, "the last change to its buffer");
    else if (choice->rivals == NULL)
        ev_appendf(&telling->text, "the last %" PRId64 " changes to its buffer", telling->answer);
    else if (choice->rivals[telling->answer - 1].site.span.start == choice->site.span.start)
        say_running_twin(telling);
    else
        say_site(telling, choice->site);
}

static void tell_wake(Telling *telling)
{
    ev_appendf(&telling->text, "Node %s for work of its own, and ran what the throw had left over",
               telling->verb);
}

static void tell_random(Telling *telling)
{
    say_site(telling, telling->choice->site);
    ev_appendf(&telling->text, " %s %.6g", telling->verb,
               floor(ev_random_value(telling->answer) * 1e6) / 1e6);
}

static void tell_skew(Telling *telling)
{
    say_site(telling, telling->choice->site);
    ev_appendf(&telling->text, " %s %" PRId64 " ms ahead of the clock that timers follow",
               telling->verb, telling->answer);
}

static void tell_date(Telling *telling)
{
#define NAME(id, name, ms) name,
    static const char *const names[] = {EV_EDGES(NAME)};
    EvEdge edge = ev_date_edge(telling->answer);
    int64_t lead = ev_date_lead(telling->answer);
    ev_appendf(&telling->text, "the run %s ", telling->verb);
    if (edge == EV_EDGE_NONE)
        ev_appendf(&telling->text, "at another date and time of day");
    else if (lead == 0)
        ev_appendf(&telling->text, "just as a new %s did", names[edge]);
    else
        ev_appendf(&telling->text, "%" PRId64 " ms before a new %s", lead, names[edge]);
}

void ev_tell_choice(EvSim *sim, const EvChoice *choice, int64_t answer)
{
#define ROW(id, letter, flags, tell, verb) {tell, verb},
    static const struct {
        void (*tell)(Telling *telling);
        const char *verb;
    } ways[EV_CHOICE_KINDS] = {EV_CHOICES(ROW)};
    Telling telling = {
        .sim = sim, .choice = choice, .answer = answer, .verb = ways[choice->kind].verb};
    ways[choice->kind].tell(&telling);
    EvSite site = choice->options != NULL ? choice->options[answer].site : choice->site;
    ev_emit(sim, (EvRecord){.kind = EV_RECORD_CHOSE,
                            .text = ev_buffer_str(&telling.text),
                            .span = site.span,
                            .origin = site.origin,
                            .length_us = ev_choice_has(choice->kind, EV_IS_TIME)
                                             ? (answer - choice->usual) * 1000
                                             : 0,
                            .choice = choice->kind,
                            .answer = answer});
    free(telling.text.items);
}
