#include "search/account.h"

#include "sim/clock.h"

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    EvAccount *account = (EvAccount *)watcher;
    EV_PUSH(account->lines, ev_str_copy(&account->arena, line));
    EV_PUSH(account->line_times_us, ev_sim_time_us(sim));
}

static void painted(EvWatcher *watcher, EvSim *sim, uint32_t element, EvStr text)
{
    (void)sim;
    EvAccount *account = (EvAccount *)watcher;
    EV_PUSH(account->shown, (EvShown){element, ev_str_copy(&account->arena, text)});
}

static void held(EvWatcher *watcher, EvSim *sim, EvTime began, int64_t began_us, EvSite site)
{
    ev_worst_note(&((EvAccount *)watcher)->longest_task, sim, began, began_us, site);
}

static void place_departure(EvAccount *account, EvSpan span)
{
    EvBuffer text = {0};
    ev_append(&text, EV_LAST(account->departures));
    ev_appendf(&text, ", ahead of ");
    ev_append_line(&text, &account->sim->world->sources, span);
    EV_LAST(account->departures) = ev_str_copy(&account->arena, ev_buffer_str(&text));
    free(text.items);
}

/* A stall in the loop itself has no line of its own, so it takes that of the next callback. */
static void record(EvTracer *tracer, const EvRecord *record)
{
    EvAccount *account = (EvAccount *)((char *)tracer - offsetof(EvAccount, tracer));
    if (account->tells_order)
        ev_overtakings_note(&account->overtakings, record, account->departures.count);
    if (record->kind == EV_RECORD_CHOSE) {
        EV_PUSH(account->departures, ev_str_copy(&account->arena, record->text));
        account->wants_place =
            record->span.start == 0 && record->choice == EV_CHOICE_STALL && record->answer > 0;
    } else if (record->kind == EV_RECORD_BEGAN && account->wants_place && record->span.start != 0) {
        place_departure(account, record->span);
        account->wants_place = false;
    }
}

EvAccount *ev_account_new(const EvSettings *settings)
{
    EvAccount *account = ev_alloc(sizeof *account);
    account->watcher = (EvWatcher){.logged = logged, .painted = painted, .held = held};
    account->tracer.record = record;
    EvSettings unhurried = ev_unhurried(*settings);
    account->sim = ev_sim_new(&unhurried);
    return account;
}

void ev_account_free(EvAccount *account)
{
    ev_sim_free(account->sim);
    ev_arena_free(&account->arena);
    free(account->lines.items);
    free(account->line_times_us.items);
    free(account->departures.items);
    free(account->shown.items);
    free(account);
}

void ev_account_take(EvAccount *account, const EvSchedule *schedule)
{
    EvSim *sim = account->sim;
    ev_arena_free(&account->arena);
    account->lines.count = account->line_times_us.count = 0;
    account->departures.count = account->shown.count = 0;
    account->longest_task.us = -1;
    account->wants_place = false;
    sim->settings.jitter =
        schedule != NULL && schedule->jitter >= 0 ? schedule->jitter : sim->world->jitter;
    sim->watcher = &account->watcher;
    sim->tracer = &account->tracer;
    ev_run_schedule(sim, schedule);
    sim->tracer = NULL;
    ev_overtakings_tell(&account->overtakings, &sim->world->sources, &account->arena,
                        account->departures.items);
}

size_t ev_account_find(const EvAccount *account, EvStr line)
{
    size_t index = 0;
    while (index < account->lines.count && !ev_str_equal(account->lines.items[index], line))
        index++;
    return index;
}
