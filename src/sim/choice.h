/* choice.h: everything that the rules leave free goes through one call, ev_choose.
 *
 * With no chooser a run takes the usual answer each time: that is the default schedule. A
 * schedule, a search and the brute-force oracle of the tests are all choosers. */
#ifndef EV_SIM_CHOICE_H
#define EV_SIM_CHOICE_H

#include "base/source.h"

typedef struct EvSim EvSim;

/* The order is part of the schedule format. */
typedef enum {
    /* Times: the answer is a number of milliseconds. */
    EV_CHOICE_STALL,   /* what the clock has gained when it is read */
    EV_CHOICE_WORK,    /* the length of `work` with a window */
    EV_CHOICE_ARRIVAL, /* how long a fetch or io takes */
    EV_CHOICE_INPUT,   /* when a user's event comes */
    EV_CHOICE_FRAME,   /* when a wanted frame falls due */
    EV_CHOICE_START,   /* when a worker starts */
    /* Picks: the answer is an index into the options, or an amount that is not an unknown. */
    EV_CHOICE_DELAY,  /* the delay of a timer that was given a window */
    EV_CHOICE_TASK,   /* what a browser does next */
    EV_CHOICE_TIE,    /* which of Node's completions in one millisecond is first */
    EV_CHOICE_THREAD, /* which of the threads with the earliest clock runs */
    EV_CHOICE_ENGINE, /* Chromium (0) or Firefox (1) */
    EV_CHOICE_KINDS,
    /* In a search only: which way a question about unknown times goes. */
    EV_CHOICE_BRANCH = EV_CHOICE_KINDS
} EvChoiceKind;

/* Where something came from: the call's name, such as "fetch", and its place. */
typedef struct {
    const char *name;
    EvSpan span;
} EvSite;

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
    const EvOption *options;    /* For a pick among things. */
    EvSite site;
    int64_t from; /* For a time: the millisecond that the answer counts from. */
} EvChoice;

/* Embed it as the first member of the chooser's own state. */
typedef struct EvChooser {
    int64_t (*answer)(struct EvChooser *chooser, EvSim *sim, const EvChoice *choice);
} EvChooser;

int64_t ev_choose(EvSim *sim, const EvChoice *choice);

/* Picks among sim->options, and returns the index. */
size_t ev_pick(EvSim *sim, EvChoiceKind kind, size_t usual);

/* Any whole number in a range, the least being usual. */
int64_t ev_choose_amount(EvSim *sim, EvChoiceKind kind, int64_t least, int64_t most, EvSite site);

#endif
