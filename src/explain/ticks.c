#include "explain/ticks.h"

#include "explain/retell.h"
#include "trace/phrases.h"

enum {
    MOST_COSTS = 8
};

typedef struct {
    const EvMoment *call;
    size_t ticks;
    bool only_follows; /* The promise that it follows was pending, and paid the other tick. */
} Cost;

/* The call that a microtask is charged to: for a promise that follows another, what made it. */
static const EvMoment *call_behind(const EvRecording *recording, int32_t began)
{
    const EvMoment *moments = recording->moments.items, *call = &moments[moments[began].task];
    if (call->origin != EV_FROM_FOLLOWING || call->within == EV_NO_MOMENT ||
        moments[call->within].task == EV_NO_MOMENT)
        return call;
    return &moments[moments[call->within].task];
}

/* NULL for a cost that is known by the name of its call. */
static const char *subject_of(EvOrigin origin)
{
    switch (origin) {
    case EV_FROM_ASYNC_RETURN:
        return "returning a promise from an async function";
    case EV_FROM_THEN_RETURN:
        return "returning a promise from a `then` callback";
    case EV_FROM_RESOLVE:
        return "resolving a promise with a promise";
    case EV_FROM_THENABLE:
        return "a thenable";
    case EV_FROM_FINALLY:
        return "`finally`";
    default:
        return NULL;
    }
}

static const char *reason_for(const Cost *cost)
{
    switch (cost->call->origin) {
    case EV_FROM_ASYNC_RETURN:
    case EV_FROM_THEN_RETURN:
    case EV_FROM_RESOLVE:
        return cost->only_follows ? "its result is passed on a tick after it settles"
                                  : "one tick to call its `then`, and one to pass its result on";
    case EV_FROM_THENABLE:
        return "its `then` is called in a microtask, never at once";
    case EV_FROM_FINALLY:
        return "one tick to run the callback, and two more to pass the result on";
    case EV_FROM_AWAIT:
        return "the function resumes a tick later, even if the value is ready";
    case EV_FROM_FOR_AWAIT:
        return "each pass awaits the iterator's result, and the value too if the iterator is sync";
    case EV_FROM_YIELD:
        return "an async generator awaits a value before it yields it";
    case EV_FROM_COMBINATOR:
        return "it hears of each of its promises a tick after that settles";
    case EV_FROM_THEN:
        return "each link of a chain runs a tick after the promise before it settles";
    default:
        return "it goes to the back of the queue";
    }
}

static void say_cost(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                     const Cost *cost)
{
    ev_appendf(out, "%5zu  ", cost->ticks);
    const char *subject = subject_of(cost->call->origin);
    if (subject != NULL)
        ev_appendf(out, "%s", subject);
    else
        ev_appendf(out, "`%.*s`", EV_STR_ARG(ev_recording_string(recording, cost->call->label)));
    ev_say_place(out, sources, cost->call->span);
    ev_appendf(out, ": %s\n", reason_for(cost));
}

void ev_say_ticks(EvBuffer *out, const EvRecording *recording, const EvSources *sources,
                  const int32_t *microtasks, size_t count)
{
    Cost costs[MOST_COSTS];
    size_t kinds = 0, unlisted = 0;
    for (size_t i = 0; i < count; i++) {
        const EvMoment *call = call_behind(recording, microtasks[i]);
        size_t at = 0;
        while (at < kinds && (costs[at].call->origin != call->origin ||
                              costs[at].call->span.start != call->span.start))
            at++;
        if (at == MOST_COSTS) {
            unlisted++;
            continue;
        }
        if (at == kinds)
            costs[kinds++] = (Cost){call, 0, true};
        costs[at].ticks++;
        costs[at].only_follows &=
            recording->moments.items[microtasks[i]].origin == EV_FROM_FOLLOWING;
    }
    ev_say_many(out, count, "tick");
    ev_appendf(out, count > 0 ? ":\n" : ".\n");
    for (size_t i = 0; i < kinds; i++)
        say_cost(out, recording, sources, &costs[i]);
    if (unlisted > 0)
        ev_appendf(out, "%5zu  elsewhere\n", unlisted);
}
