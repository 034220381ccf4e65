#include "explain/overtakings.h"

enum {
    MOST_TOLD = 100
};

static void add(EvOvertakings *overtakings, const EvRecord *record)
{
    EvBuffer key = {0};
    ev_append(&key, (EvStr){(const char *)&record->span, sizeof record->span});
    ev_append_char(&key, record->origin == EV_FROM_EFFECT);
    ev_append(&key, record->name);
    EvAwaited awaited = overtakings->moved;
    awaited.task = record->task;
    awaited.site = ev_names_add(&overtakings->sites, ev_buffer_str(&key));
    while (awaited.site >= overtakings->site_counts.count)
        EV_PUSH(overtakings->site_counts, 0);
    awaited.number = ++overtakings->site_counts.items[awaited.site];
    awaited.is_timer = record->queue == EV_QUEUE_TIMER_WAIT;
    awaited.origin = record->origin;
    awaited.due_us = record->due_us;
    awaited.usual_us += record->due_us;
    EV_PUSH(overtakings->awaited, awaited);
    overtakings->moved = (EvAwaited){0};
    free(key.items);
}

static int compare_tasks(const void *task, const void *awaited)
{
    uint64_t a = *(const uint64_t *)task, b = ((const EvAwaited *)awaited)->task;
    return (a > b) - (a < b);
}

void ev_overtakings_note(EvOvertakings *overtakings, const EvRecord *record, size_t departures)
{
    if (record->kind == EV_RECORD_CHOSE && record->choice == EV_CHOICE_ARRIVAL) {
        overtakings->moved =
            (EvAwaited){.usual_us = -record->length_us, .departure = departures + 1};
    } else if (record->kind == EV_RECORD_QUEUED &&
               (record->queue == EV_QUEUE_REQUEST || record->queue == EV_QUEUE_TIMER_WAIT)) {
        add(overtakings, record);
    } else if (record->kind == EV_RECORD_BEGAN && overtakings->awaited.count > 0) {
        EvAwaited *awaited = bsearch(&record->task, overtakings->awaited.items,
                                     overtakings->awaited.count, sizeof(EvAwaited), compare_tasks);
        if (awaited != NULL)
            awaited->place = ++overtakings->begun;
    }
}

/* Of those that it changed places with, the nearest to it: that is what its time was trimmed to. */
static const EvAwaited *find_passed(const EvOvertakings *overtakings, const EvAwaited *moved)
{
    bool is_late = moved->due_us > moved->usual_us;
    size_t place = moved->place != 0 ? moved->place : SIZE_MAX;
    const EvAwaited *nearest = NULL;
    for (size_t i = 0; i < overtakings->awaited.count; i++) {
        const EvAwaited *other = &overtakings->awaited.items[i];
        bool is_passed = is_late ? other->place < place && other->due_us >= moved->usual_us
                                 : other->place > place && other->due_us <= moved->usual_us;
        if (other->place != 0 && is_passed &&
            (nearest == NULL || (other->place > nearest->place) == is_late))
            nearest = other;
    }
    return nearest;
}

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
    return awaited->is_timer                   ? "fired"
           : awaited->origin == EV_FROM_EFFECT ? "took effect"
                                               : "answered";
}

void ev_overtakings_tell(EvOvertakings *overtakings, const EvSources *sources, EvArena *arena,
                         EvStr *departures)
{
    EvBuffer text = {0};
    for (size_t i = 0; i < overtakings->awaited.count; i++) {
        const EvAwaited *moved = &overtakings->awaited.items[i];
        const EvAwaited *passed = moved->departure != 0 && moved->departure <= MOST_TOLD
                                      ? find_passed(overtakings, moved)
                                      : NULL;
        if (passed == NULL)
            continue;
        text.count = 0;
        say_awaited(&text, overtakings, sources, moved);
        if (moved->place == 0)
            ev_appendf(&text, " was still under way when ");
        else
            ev_appendf(&text, " %s %s ", deed_of(moved),
                       moved->due_us > moved->usual_us ? "after" : "before");
        say_awaited(&text, overtakings, sources, passed);
        if (moved->place == 0 || deed_of(passed) != deed_of(moved))
            ev_appendf(&text, " %s", deed_of(passed));
        departures[moved->departure - 1] = ev_str_copy(arena, ev_buffer_str(&text));
    }
    free(text.items);
    free(overtakings->awaited.items);
    free(overtakings->site_counts.items);
    ev_names_free(&overtakings->sites);
    *overtakings = (EvOvertakings){0};
}
