#include "explain/overtakings.h"

#include "base/hash.h"

enum {
    MOST_TOLD = 100,
    MOST_COMPARED = 5000,
    /* A timer as short as this only passes on what led to it. */
    SHORT_WAIT_US = 1000
};

/* ---- Following a run ---- */

static uint64_t new_lineage(EvOvertakings *overtakings, const EvRecord *record)
{
    size_t parent = overtakings->running;
    uint64_t lineage = ev_mix(parent != 0 ? overtakings->awaited.items[parent - 1].lineage : 0,
                              ev_mix(record->span.start, record->queue));
    EvStr key = {(const char *)&lineage, sizeof lineage};
    while (ev_names_find(&overtakings->lineages, key) != EV_NO_NAME)
        lineage = ev_mix(lineage, 1);
    ev_names_add(&overtakings->lineages, key);
    return lineage;
}

static void set_time(EvOvertakings *overtakings, EvAwaited *awaited, const EvRecord *record)
{
    awaited->due_us = record->due_us;
    awaited->usual_us = record->due_us + overtakings->moved.usual_us;
    awaited->departure = overtakings->moved.departure;
    overtakings->moved = (EvAwaited){0};
}

static void add(EvOvertakings *overtakings, const EvRecord *record)
{
    EvBuffer key = {0};
    ev_append(&key, (EvStr){(const char *)&record->span, sizeof record->span});
    ev_append_char(&key, record->origin == EV_FROM_EFFECT);
    ev_append(&key, record->name);
    EvAwaited awaited = {.task = record->task,
                         .lineage = new_lineage(overtakings, record),
                         .site = ev_names_add(&overtakings->sites, ev_buffer_str(&key)),
                         .origin = record->origin,
                         .queue = record->queue,
                         .asked_us = record->time_us,
                         .parent = overtakings->running};
    while (awaited.site >= overtakings->site_counts.count)
        EV_PUSH(overtakings->site_counts, 0);
    uint32_t *count = &overtakings->site_counts.items[awaited.site];
    awaited.number = record->number > 0 ? record->number : *count + 1;
    *count = (uint32_t)ev_max(*count, awaited.number);
    set_time(overtakings, &awaited, record);
    EV_PUSH(overtakings->awaited, awaited);
    free(key.items);
}

static int compare_tasks(const void *task, const void *awaited)
{
    uint64_t a = *(const uint64_t *)task, b = ((const EvAwaited *)awaited)->task;
    return (a > b) - (a < b);
}

static void note_change(EvOvertakings *overtakings, EvAwaited *awaited, const EvRecord *record)
{
    if (record->kind == EV_RECORD_BEGAN) {
        awaited->place = ++overtakings->begun;
        awaited->tie = overtakings->tie;
        overtakings->tie = 0;
        overtakings->running = (size_t)(awaited - overtakings->awaited.items) + 1;
    } else if (record->kind == EV_RECORD_CANCELLED) {
        awaited->cancelled_at = overtakings->begun + 1;
    } else if (record->kind == EV_RECORD_MOVED && record->queue == EV_QUEUE_REQUEST) {
        set_time(overtakings, awaited, record);
    }
}

void ev_overtakings_note(EvOvertakings *overtakings, const EvRecord *record, size_t departures)
{
    if (record->kind == EV_RECORD_CHOSE && record->choice == EV_CHOICE_ARRIVAL) {
        overtakings->moved =
            (EvAwaited){.usual_us = -record->length_us, .departure = departures + 1};
    } else if (record->kind == EV_RECORD_CHOSE && record->choice == EV_CHOICE_TIE) {
        overtakings->tie = departures + 1;
    } else if (record->kind == EV_RECORD_QUEUED) {
        if (record->queue == EV_QUEUE_REQUEST || record->queue == EV_QUEUE_TIMER_WAIT ||
            record->queue == EV_QUEUE_IMMEDIATE)
            add(overtakings, record);
    } else if (record->task != 0 && overtakings->awaited.count > 0) {
        EvAwaited *awaited = bsearch(&record->task, overtakings->awaited.items,
                                     overtakings->awaited.count, sizeof(EvAwaited), compare_tasks);
        if (awaited != NULL)
            note_change(overtakings, awaited, record);
    }
}

void ev_overtakings_clear(EvOvertakings *overtakings)
{
    free(overtakings->awaited.items);
    free(overtakings->site_counts.items);
    ev_names_free(&overtakings->sites);
    ev_names_free(&overtakings->lineages);
    *overtakings = (EvOvertakings){0};
}

/* ---- Words ---- */

static void say_awaited(EvBuffer *out, const EvOvertakings *overtakings, const EvSources *sources,
                        const EvAwaited *awaited)
{
    EvStr key = overtakings->sites.list.items[awaited->site];
    EvSpan span;
    memcpy(&span, key.bytes, sizeof span);
    if (overtakings->site_counts.items[awaited->site] > 1) {
        ev_appendf(out, "the ");
        ev_append_ordinal(out, awaited->number);
        ev_appendf(out, " ");
    }
    ev_append_visible(out, (EvStr){key.bytes + sizeof span + 1, key.size - sizeof span - 1});
    if (span.start != 0) {
        ev_appendf(out, " (");
        ev_append_line(out, sources, span);
        ev_appendf(out, ")");
    }
}

static const char *deed_of(const EvAwaited *awaited)
{
    return awaited->queue == EV_QUEUE_TIMER_WAIT  ? "fired"
           : awaited->queue == EV_QUEUE_IMMEDIATE ? "ran"
           : awaited->origin == EV_FROM_EFFECT    ? "took effect"
           : awaited->origin == EV_FROM_OUTSIDE   ? "arrived"
                                                  : "answered";
}

static EvStr say_swap(const EvOvertakings *overtakings, const EvSources *sources, EvArena *arena,
                      const EvAwaited *moved, const EvAwaited *passed)
{
    EvBuffer text = {0};
    say_awaited(&text, overtakings, sources, moved);
    if (moved->place != 0)
        ev_appendf(&text, " %s %s ", deed_of(moved),
                   moved->place > passed->place ? "after" : "before");
    else if (moved->queue == EV_QUEUE_REQUEST)
        ev_appendf(&text, " was still under way when ");
    else
        ev_appendf(&text, " was still waiting when ");
    say_awaited(&text, overtakings, sources, passed);
    if (moved->place == 0 || deed_of(passed) != deed_of(moved))
        ev_appendf(&text, " %s", deed_of(passed));
    EvStr sentence = ev_str_copy(arena, ev_buffer_str(&text));
    free(text.items);
    return sentence;
}

/* ---- Requests that came late or early ---- */

static size_t place_or_last(const EvAwaited *awaited)
{
    return awaited->place != 0 ? awaited->place : SIZE_MAX;
}

static bool has_passed(const EvAwaited *moved, const EvAwaited *other)
{
    if (other->place == 0 || other->due_us < 0)
        return false;
    return moved->due_us > moved->usual_us
               ? other->place < place_or_last(moved) && other->due_us >= moved->usual_us
               : other->place > place_or_last(moved) && other->due_us <= moved->usual_us;
}

/* The request that led straight to `passed`, if it has been passed too. It says more. */
static const EvAwaited *source_of(const EvOvertakings *overtakings, const EvAwaited *moved,
                                  const EvAwaited *passed)
{
    const EvAwaited *source = passed;
    while (source->queue != EV_QUEUE_REQUEST && source->parent != 0 &&
           source->due_us - source->asked_us <= SHORT_WAIT_US)
        source = &overtakings->awaited.items[source->parent - 1];
    return source->queue == EV_QUEUE_REQUEST && has_passed(moved, source) ? source : passed;
}

/* Of those that it changed places with, the nearest to it: that is what its time was trimmed to. */
static const EvAwaited *find_passed(const EvOvertakings *overtakings, const EvAwaited *moved)
{
    bool is_late = moved->due_us > moved->usual_us;
    const EvAwaited *nearest = NULL;
    for (size_t i = 0; i < overtakings->awaited.count; i++) {
        const EvAwaited *other = &overtakings->awaited.items[i];
        if (has_passed(moved, other) &&
            (nearest == NULL || (other->place > nearest->place) == is_late))
            nearest = other;
    }
    /* Something that polls is passed all the time, so a beat counts only if it is that close. */
    if (nearest == NULL || (nearest->origin == EV_FROM_INTERVAL && moved->place != 0 &&
                            llabs(moved->due_us - nearest->due_us) > 2 * SHORT_WAIT_US))
        return NULL;
    return source_of(overtakings, moved, nearest);
}

/* The oldest request that was due as soon as `first`, and so usually goes before it. */
static const EvAwaited *find_tied(const EvOvertakings *overtakings, const EvAwaited *first)
{
    for (const EvAwaited *other = overtakings->awaited.items; other < first; other++) {
        if (other->queue == EV_QUEUE_REQUEST && other->place > first->place &&
            other->due_us == first->due_us)
            return other;
    }
    return NULL;
}

bool ev_overtakings_tell(const EvOvertakings *overtakings, const EvSources *sources, EvArena *arena,
                         EvStr *departures)
{
    bool has_told = false;
    for (size_t i = 0; i < overtakings->awaited.count; i++) {
        const EvAwaited *moved = &overtakings->awaited.items[i];
        const EvAwaited *passed = moved->departure != 0 && moved->departure <= MOST_TOLD
                                      ? find_passed(overtakings, moved)
                                      : NULL;
        if (passed != NULL)
            departures[moved->departure - 1] = say_swap(overtakings, sources, arena, moved, passed);
        const EvAwaited *tied =
            moved->tie != 0 && moved->tie <= MOST_TOLD ? find_tied(overtakings, moved) : NULL;
        if (tied != NULL)
            departures[moved->tie - 1] = say_swap(overtakings, sources, arena, tied, moved);
        has_told |= passed != NULL || tied != NULL;
    }
    return has_told;
}

/* ---- Against the usual run ---- */

/* NULL if that run has no such event. */
static const EvAwaited *twin_in(const EvOvertakings *usual, const EvAwaited *awaited)
{
    uint32_t index = ev_names_find(
        &usual->lineages, (EvStr){(const char *)&awaited->lineage, sizeof awaited->lineage});
    return index != EV_NO_NAME ? &usual->awaited.items[index] : NULL;
}

/* The last to begin while `held` was waiting, of those that usually come after it or never. */
static const EvAwaited *find_overtaker(const EvOvertakings *overtakings, const EvOvertakings *usual,
                                       const EvAwaited *held, size_t count)
{
    const EvAwaited *twin = twin_in(usual, held), *last = NULL;
    if (twin == NULL || twin->place == 0)
        return NULL;
    size_t since = held->parent != 0 ? overtakings->awaited.items[held->parent - 1].place : 0;
    size_t until = held->cancelled_at != 0 ? held->cancelled_at : place_or_last(held);
    for (const EvAwaited *other = overtakings->awaited.items; count-- > 0; other++) {
        if (other->place <= (last != NULL ? last->place : since) || other->place >= until)
            continue;
        const EvAwaited *others_twin = twin_in(usual, other);
        if (others_twin != NULL && place_or_last(others_twin) > twin->place)
            last = other;
    }
    return last;
}

size_t ev_overtakings_compare(const EvOvertakings *overtakings, const EvOvertakings *usual,
                              const EvSources *sources, EvArena *arena, EvStr *swaps,
                              uint64_t *tasks, size_t most)
{
    size_t told = 0, count = (size_t)ev_min((int64_t)overtakings->awaited.count, MOST_COMPARED);
    for (size_t i = 0; i < count && told < most; i++) {
        const EvAwaited *held = &overtakings->awaited.items[i];
        const EvAwaited *overtaker = find_overtaker(overtakings, usual, held, count);
        if (overtaker == NULL)
            continue;
        tasks[told] = held->task;
        swaps[told++] = say_swap(overtakings, sources, arena, held, overtaker);
    }
    return told;
}
