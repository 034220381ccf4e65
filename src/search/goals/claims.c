#include "search/goals/claims.h"

#include "sim/clock.h"

/* A claim's progress is a count, of lines matched or times seen, or else LOST for good. */
enum {
    LOST = INT32_MAX
};

/* In the layout of EV_TAIL_ENTRIES. */
typedef struct {
    EvWord progress; /* Shifted, with the low bit set, so as not to look like a reference. */
    EvTime deadline;
    uint64_t is_used;
} Progress;

static Progress *progress_of(const EvSim *sim, size_t index)
{
    return (Progress *)((EvCell *)ev_root(sim)->watched + 1) + index;
}

static size_t get(const EvSim *sim, size_t index)
{
    return progress_of(sim, index)->progress >> 3;
}

static void set(EvSim *sim, size_t index, size_t progress)
{
    *progress_of(sim, index) = (Progress){progress << 3 | 1, EV_NEVER, true};
}

static void start(EvWatcher *watcher, EvSim *sim)
{
    const EvClaimWatch *watch = (const EvClaimWatch *)watcher;
    ev_root(sim)->watched =
        ev_heap_new_with_tail(&sim->heap, (EvCell){.words = 1}, EV_TAIL_ENTRIES, 3 * watch->count);
    for (size_t i = 0; i < watch->count; i++) {
        set(sim, i, 0);
        if (watch->claims[i].kind == EV_CLAIM_WITHIN)
            progress_of(sim, i)->deadline =
                ev_after(ev_root(sim)->origin, watch->claims[i].time_us / 1000);
    }
}

static void input_planned(EvWatcher *watcher, EvSim *sim, uint32_t input, EvTime time)
{
    const EvClaimWatch *watch = (const EvClaimWatch *)watcher;
    for (size_t i = 0; i < watch->count; i++) {
        if (watch->claims[i].kind == EV_CLAIM_WITHIN_OF && watch->claims[i].input == input)
            progress_of(sim, i)->deadline = ev_after(time, watch->claims[i].time_us / 1000);
    }
}

static size_t after_line_in_order(const EvClaim *claim, size_t seen, EvStr line)
{
    for (size_t i = seen; i < claim->line_count; i++) {
        if (ev_str_equal(line, claim->lines[i]))
            return i == seen ? seen + 1 : LOST;
    }
    return seen;
}

/* A line that is printed before the user's event is no answer to it. */
static void judge_deadline(EvSim *sim, const EvClaim *claim, size_t index)
{
    EvTime deadline = progress_of(sim, index)->deadline, now = sim->clock->now;
    if (claim->kind == EV_CLAIM_WITHIN_OF &&
        ev_earlier(sim, now, ev_after(deadline, -(claim->time_us / 1000))))
        return;
    set(sim, index,
        ev_no_later(sim, ev_after(now, sim->clock->remainder_us > claim->time_us % 1000), deadline)
            ? 1
            : LOST);
}

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    const EvClaimWatch *watch = (const EvClaimWatch *)watcher;
    for (size_t i = 0; i < watch->count; i++) {
        const EvClaim *claim = &watch->claims[i];
        size_t progress = get(sim, i);
        if (claim->kind > EV_CLAIM_WITHIN_OF || progress == LOST)
            continue;
        bool is_named = claim->line_count > 0 && ev_str_equal(line, claim->lines[0]);
        if (claim->kind == EV_CLAIM_OUTPUT)
            set(sim, i,
                progress < claim->line_count && ev_str_equal(line, claim->lines[progress])
                    ? progress + 1
                    : LOST);
        else if (claim->kind == EV_CLAIM_BEFORE)
            set(sim, i, after_line_in_order(claim, progress, line));
        else if (claim->kind == EV_CLAIM_LAST)
            set(sim, i, is_named);
        else if (is_named && claim->kind == EV_CLAIM_ONCE)
            set(sim, i, progress == 0 ? 1 : LOST);
        else if (is_named && claim->kind == EV_CLAIM_PRINTED)
            set(sim, i, 1);
        else if (is_named && progress == 0)
            judge_deadline(sim, claim, i);
    }
}

static void painted(EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text)
{
    const EvClaimWatch *watch = (const EvClaimWatch *)watcher;
    for (size_t i = 0; i < watch->count; i++) {
        const EvClaim *claim = &watch->claims[i];
        if ((claim->kind == EV_CLAIM_PAINTED_LAST ||
             (claim->kind == EV_CLAIM_PAINTED && get(sim, i) == 0)) &&
            claim->element == element)
            set(sim, i, ev_str_equal(text, claim->lines[0]));
    }
}

static void held(EvWatcher *watcher, EvSim *sim, EvTime began, int64_t began_us, EvSite site)
{
    (void)site;
    const EvClaimWatch *watch = (const EvClaimWatch *)watcher;
    for (size_t i = 0; i < watch->count; i++) {
        if (watch->claims[i].kind != EV_CLAIM_BLOCKED || get(sim, i) != 0)
            continue;
        int64_t allowed_ms =
            (watch->claims[i].time_us + began_us - sim->clock->remainder_us + 1000) / 1000 - 1;
        set(sim, i, ev_earlier(sim, ev_after(began, allowed_ms), sim->clock->now));
    }
}

static void tidy(EvWatcher *watcher, EvSim *sim)
{
    const EvClaimWatch *watch = (const EvClaimWatch *)watcher;
    for (size_t i = 0; i < watch->count && sim->thread == 0; i++) {
        if (!ev_could_be_no_later(sim, sim->clock->now, progress_of(sim, i)->deadline))
            set(sim, i, LOST);
    }
}

EvClaimWatch ev_claim_watch(const EvClaim *claims, size_t count)
{
    EvClaimWatch watch = {.goal.watcher = {.start = start,
                                           .logged = logged,
                                           .painted = painted,
                                           .input_planned = input_planned,
                                           .tidy = tidy},
                          .claims = claims,
                          .count = count};
    watch.goal.ignores_time = true;
    for (size_t i = 0; i < count; i++) {
        EvClaimKind kind = claims[i].kind;
        if (kind == EV_CLAIM_BLOCKED)
            watch.goal.watcher.held = held;
        if (kind == EV_CLAIM_BLOCKED || kind == EV_CLAIM_WITHIN || kind == EV_CLAIM_WITHIN_OF)
            watch.goal.ignores_time = false;
    }
    return watch;
}

static bool is_met(const EvClaim *claim, size_t progress, const EvSim *sim)
{
    const EvResult *result = &sim->result;
    switch (claim->kind) {
    case EV_CLAIM_OUTPUT:
    case EV_CLAIM_BEFORE:
        return progress == claim->line_count;
    case EV_CLAIM_BLOCKED:
        return progress == 1 || (result->end == EV_END_STARVED && sim->thread == 0);
    case EV_CLAIM_STARVED:
        return result->end == EV_END_STARVED;
    case EV_CLAIM_CRASHED:
        return result->crashed;
    case EV_CLAIM_STUCK:
        return result->stuck;
    case EV_CLAIM_EXIT:
        return result->end != EV_END_UNTIL && result->end != EV_END_STARVED &&
               (uint8_t)result->exit_code == claim->exit_code;
    default:
        return progress == 1;
    }
}

bool ev_claim_is_true(const EvClaimWatch *watch, const EvSim *sim, size_t index)
{
    return is_met(&watch->claims[index], get(sim, index), sim) != watch->claims[index].negated;
}

const EvClaim *ev_broken_claim(const EvClaimWatch *watch, const EvSim *sim)
{
    for (size_t i = 0; i < watch->count && sim->result.end < EV_END_LIMIT; i++) {
        const EvClaim *claim = &watch->claims[i];
        if ((ev_claim_hosts(claim, claim->hosts) >> sim->settings.host & 1) != 0 &&
            claim->quantifier != EV_SOMETIMES &&
            ev_claim_is_true(watch, sim, i) != (claim->quantifier == EV_ALWAYS))
            return claim;
    }
    return NULL;
}
