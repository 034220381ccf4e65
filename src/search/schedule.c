#include "search/schedule.h"

#include <ctype.h>
#include <inttypes.h>

#include "host/run.h"

enum {
    LEAST_DIGESTED = 64,
    DIGEST_DIGITS = 6,
    DIGEST_BITS = 30,
    IS_MARKED = 1 << DIGEST_BITS /* The word has -u2. This bit is kept with the digest. */
};

static const char digest_digits[] = "0123456789abcdefghijklmnopqrstuv";

/* Reads a whole number up to EV_MAX_TIME and moves past it. */
static bool read_number(const char **at, int64_t *number)
{
    char *end;
    if (!isdigit((unsigned char)**at))
        return false;
    *number = strtoll(*at, &end, 10);
    *at = end;
    return *number <= EV_MAX_TIME;
}

static bool read_digest(const char **at, uint32_t *digest)
{
    if (*(*at)++ != '-' || strspn(*at, digest_digits) != DIGEST_DIGITS)
        return false;
    for (int i = 0; i < DIGEST_DIGITS; i++)
        *digest = *digest << 5 | (uint32_t)(strchr(digest_digits, *(*at)++) - digest_digits);
    return true;
}

static bool read_departure(const char **at, EvSchedule *schedule)
{
    if ((*at)[0] != '-')
        return false;
    EvChoiceKind kind = 0;
    while (kind < EV_CHOICE_KINDS && ev_choices[kind].letter != (*at)[1])
        kind++;
    if (kind == EV_CHOICE_KINDS)
        return false;
    *at += 2;
    int64_t number, answer;
    if (!read_number(at, &number) || *(*at)++ != '.' || !read_number(at, &answer))
        return false;
    EV_PUSH(schedule->departures, (EvDeparture){kind, (uint64_t)number, answer});
    return true;
}

const char *ev_schedule_parse(const char *word, EvSchedule *schedule)
{
    static const char malformed[] =
        "it is malformed; copy the whole word that `explore`, `check`, `why` or `match` printed";
    *schedule = (EvSchedule){.jitter = -1};
    const char *at = word + strspn(word, " \t\r\n");
    int64_t version;
    if (*at++ != 'v' || !read_number(&at, &version) || *at++ != '-')
        return malformed;
    if (version != 1)
        return "its format version is not one that this evsim knows (it reads v1)";
    EvStr host = {at, strcspn(at, "-")};
    at += host.size;
    if (!ev_host_find(host, &schedule->host) || !read_digest(&at, &schedule->digest))
        return malformed;
    schedule->has_former_defaults = strncmp(at, "-u2", 3) != 0;
    if (!schedule->has_former_defaults) {
        schedule->digest |= IS_MARKED;
        at += 3;
    }
    if (strncmp(at, "-j", 2) == 0) {
        at += 2;
        if (!read_number(&at, &schedule->jitter))
            return malformed;
    }
    while (at[strspn(at, " \t\r\n")] != '\0') {
        if (!read_departure(&at, schedule))
            return malformed;
    }
    return NULL;
}

void ev_schedule_append(EvBuffer *word, const EvSchedule *schedule)
{
    ev_appendf(word, "v1-%s-", ev_host_name(schedule->host));
    for (int shift = DIGEST_BITS - 5; shift >= 0; shift -= 5)
        EV_PUSH(*word, digest_digits[schedule->digest >> shift & 31]);
    if (schedule->digest & IS_MARKED)
        ev_appendf(word, "-u2");
    if (schedule->jitter >= 0)
        ev_appendf(word, "-j%" PRId64, schedule->jitter);
    for (size_t i = 0; i < schedule->departures.count; i++) {
        const EvDeparture *departure = &schedule->departures.items[i];
        ev_appendf(word, "-%c%" PRIu64 ".%" PRId64, ev_choices[departure->kind].letter,
                   departure->number, departure->answer);
    }
}

uint32_t ev_schedule_faults(const EvSchedule *schedule)
{
    uint32_t count = 0;
    for (size_t i = 0; i < schedule->departures.count; i++)
        count += schedule->departures.items[i].kind == EV_CHOICE_FAULT;
    return count;
}

bool ev_replay_is_whole(const EvReplay *replay)
{
    return replay->taken == replay->schedule->departures.count;
}

uint32_t ev_replay_digest(const EvReplay *replay)
{
    return (uint32_t)(replay->digest >> (64 - DIGEST_BITS)) | (replay->is_marked ? IS_MARKED : 0);
}

static void add_to_digest(EvReplay *replay, const EvChoice *choice)
{
    if (replay->met++ >= LEAST_DIGESTED && ev_replay_is_whole(replay))
        return;
    /* A stall's range depends on the jitter, which may be raised for a replay. */
    uint64_t range = choice->kind == EV_CHOICE_STALL
                         ? 0
                         : ev_mix((uint64_t)choice->least, (uint64_t)choice->most);
    replay->digest = ev_mix(ev_mix(replay->digest, choice->kind), range);
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    EvReplay *replay = (EvReplay *)chooser;
    uint64_t number = replay->counts[choice->kind]++;
    const EvDeparture *next =
        ev_replay_is_whole(replay) ? NULL : &replay->schedule->departures.items[replay->taken];
    bool departs = next != NULL && next->kind == choice->kind && next->number == number;
    if (departs || !ev_choice_has(choice->kind, EV_IS_ADDED))
        add_to_digest(replay, choice);
    bool is_former = choice->was_other && replay->schedule->has_former_defaults;
    replay->is_marked |= choice->was_other && !is_former;
    if (!departs)
        return is_former ? choice->former : choice->usual;
    if (next->answer < choice->least || next->answer > choice->most)
        ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
    replay->taken++;
    return next->answer;
}

EvReplay ev_replay(const EvSchedule *schedule)
{
    return (EvReplay){.chooser = {answer}, .schedule = schedule};
}

void ev_run_chosen(EvSim *sim, EvChooser *chooser)
{
    sim->chooser = chooser;
    ev_run(sim);
    sim->chooser = NULL;
}

bool ev_schedule_seal(EvSim *sim, EvSchedule *schedule)
{
    schedule->host = sim->settings.host;
    schedule->jitter =
        sim->settings.jitter != sim->world->written_jitter ? sim->settings.jitter : -1;
    EvReplay replay = ev_replay(schedule);
    ev_run_chosen(sim, &replay.chooser);
    schedule->digest = ev_replay_digest(&replay);
    return ev_replay_is_whole(&replay);
}

bool ev_run_schedule(EvSim *sim, const EvSchedule *schedule)
{
    EvReplay replay = ev_replay(schedule);
    ev_run_chosen(sim, schedule != NULL ? &replay.chooser : NULL);
    return schedule == NULL ||
           (ev_replay_is_whole(&replay) && ev_replay_digest(&replay) == schedule->digest);
}
