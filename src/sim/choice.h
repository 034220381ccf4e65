/* choice.h: everything that the rules leave free goes through one call, ev_choose.
 *
 * With no chooser a run takes the usual answer each time: that is the default schedule. A
 * schedule, a search and the brute-force oracle of the tests are all choosers. */
#ifndef EV_SIM_CHOICE_H
#define EV_SIM_CHOICE_H

#include "sim/site.h"

typedef struct EvSim EvSim;

enum {
    /* The answer is a number of milliseconds, and in a search an unknown. Any other is an index
     * into the options, or an amount. */
    EV_IS_TIME = 1 << 0,
    /* An exported file is given the answers, in the order that it asks for them. */
    EV_IS_HANDED_OVER = 1 << 1,
    /* An exported page can force the answer. Node can be made to take any. */
    EV_IS_FORCED_IN_PAGE = 1 << 2,
    /* It stays out of a schedule's digest while it takes the usual answer, so that schedules from
     * before it was added still fit. Every new row needs this. */
    EV_IS_ADDED = 1 << 3,
    /* It is too wide to exhaust: only plain runs ask it, and so only sampling varies it. */
    EV_IS_SAMPLED = 1 << 4
};

/* X(id, letter in a schedule, flags, function of tell.c that words it, verb for that). The order
 * is part of the schedule format: add rows at the end. */
/* clang-format off */
#define EV_CHOICES(X) \
    X(STALL,   's', EV_IS_TIME | EV_IS_FORCED_IN_PAGE,                     tell_stall,  "lost")    /* what the clock has gained when it is read */ \
    X(WORK,    'w', EV_IS_TIME | EV_IS_FORCED_IN_PAGE | EV_IS_HANDED_OVER, tell_length, "took")    /* the length of `work` with a window */ \
    X(ARRIVAL, 'a', EV_IS_TIME | EV_IS_FORCED_IN_PAGE | EV_IS_HANDED_OVER, tell_length, "took")    /* how long a fetch or io takes */ \
    X(INPUT,   'i', EV_IS_TIME | EV_IS_FORCED_IN_PAGE,                     tell_moment, "came")    /* when a user's event comes */ \
    X(FRAME,   'f', EV_IS_TIME,                                            tell_moment, "came")    /* when a wanted frame falls due */ \
    X(START,   'b', EV_IS_TIME,                                            tell_moment, "started") /* when a worker starts */ \
    X(DELAY,   'd', EV_IS_FORCED_IN_PAGE | EV_IS_HANDED_OVER,              tell_length, "took")    /* the delay of a timer that was given a window */ \
    X(TASK,    't', 0, tell_pick,   "went before")          /* what a browser does next */ \
    X(TIE,     'c', 0, tell_pick,   "finished just before") /* which of Node's completions in one millisecond is first */ \
    X(THREAD,  'h', 0, tell_pick,   "went before")          /* which of the threads with the earliest clock runs */ \
    X(ENGINE,  'e', 0, tell_engine, "matters to")           /* Chromium (0) or Firefox (1) */ \
    X(VALUE,   'v', EV_IS_ADDED | EV_IS_FORCED_IN_PAGE | EV_IS_HANDED_OVER, tell_value, "gave")   /* which argument `choose` returns */ \
    X(REPLY,   'n', EV_IS_ADDED,                                            tell_reply, "got")    /* which of a route's alternatives answers */ \
    X(FAULT,   'x', EV_IS_ADDED | EV_IS_FORCED_IN_PAGE | EV_IS_HANDED_OVER, tell_fault, "failed") /* an EvFault */ \
    X(EFFECT,  'p', EV_IS_ADDED,                 tell_effect, "took effect") /* which work in the thread pool has been done by now, if any */ \
    X(RANDOM,  'r', EV_IS_ADDED | EV_IS_SAMPLED, tell_random, "gave")        /* 0 for the guest's own number, or one of EV_RANDOM_VALUES */ \
    X(SKEW,    'k', EV_IS_ADDED | EV_IS_SAMPLED, tell_skew,   "read")        /* how far the date is ahead of the loop's clock */ \
    X(WAKE,    'o', EV_IS_ADDED,                 tell_wake,   "woke")        /* whether Node wakes itself while a drain is owed */ \
    X(DATE,    'y', EV_IS_ADDED | EV_IS_SAMPLED, tell_date,   "began")       /* where in the calendar the run starts: see dates.h */

#define EV_CHOICE_ID(id, ...) EV_CHOICE_##id,
typedef enum {
    EV_CHOICES(EV_CHOICE_ID)
    EV_CHOICE_KINDS,
    /* In a search only: which way a question about unknown times goes. */
    EV_CHOICE_BRANCH = EV_CHOICE_KINDS
} EvChoiceKind;
/* clang-format on */

typedef struct {
    char letter;
    unsigned flags;
} EvChoiceInfo;

/* The last row is for EV_CHOICE_BRANCH. */
extern const EvChoiceInfo ev_choices[EV_CHOICE_KINDS + 1];

static inline bool ev_choice_has(EvChoiceKind kind, unsigned flag)
{
    return (ev_choices[kind].flags & flag) != 0;
}

/* The answers of a FAULT. */
typedef enum {
    EV_NO_FAULT,
    EV_REQUEST_LOST,
    EV_REPLY_LOST /* What was asked for is done, but the caller hears of a failure. */
} EvFault;

/* The answers of a RANDOM, from 1, stand for this many numbers evenly spread from 0 up to 1. */
#define EV_RANDOM_VALUES (INT64_C(1) << 32)

static inline double ev_random_value(int64_t answer)
{
    return (double)(answer - 1) / (double)EV_RANDOM_VALUES;
}

typedef struct {
    uint64_t id; /* The same in two runs that have done the same so far. */
    EvSite site;
    void *subject; /* For the one who asks. */
} EvOption;

/* The ids of options that are no task. */
#define EV_OPTION_SLEEP UINT64_MAX
#define EV_OPTION_AWAIT_FRAME (UINT64_MAX - 1)

typedef struct {
    EvChoiceKind kind;
    int64_t least, most, usual; /* A choice is asked even when least equals most. */
    bool was_other;             /* The usual answer was another, `former`: see schedule.h. */
    int64_t former;
    const EvOption *options; /* For a pick among things. */
    const EvOption *rivals;  /* For an EFFECT: the work that each answer from 1 stands for. */
    EvSite site;
    int64_t from;        /* What the answer counts from: a millisecond, or the number of a reply. */
    const char *subject; /* For its sentence, in place of the site: "the second request to /a". */

    /* Of an ARRIVAL that draws on the run's allowance of lateness (host/lateness.c). An answer past
     * `on_time` spends some, and one past `allowed` is only for a run that was decided before. */
    bool has_allowance;
    int64_t on_time, allowed;
    uint64_t task; /* Its id, if it was queued earlier, behind others of its lane. */
    uint32_t lane; /* 0 for none. */
} EvChoice;

/* Embed it as the first member of the chooser's own state. */
typedef struct EvChooser {
    int64_t (*answer)(struct EvChooser *chooser, EvSim *sim, const EvChoice *choice);
} EvChooser;

int64_t ev_choose(EvSim *sim, const EvChoice *choice);

/* The id of the task that an ARRIVAL is about. */
uint64_t ev_arrival_task(const EvSim *sim, const EvChoice *arrival);

/* Picks among sim->options, and returns the index. */
size_t ev_pick(EvSim *sim, EvChoiceKind kind, size_t usual);

/* Any whole number in a range, the least being usual. */
int64_t ev_choose_amount(EvSim *sim, EvChoiceKind kind, int64_t least, int64_t most, EvSite site);

#endif
