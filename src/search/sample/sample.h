/* sample.h: one sampled run. It is a plain run, and depends on nothing but the profile, the seed
 * and its own number, so any thread can make it and make it again.
 *
 * The strategies take turns, and decide when requests are answered. Every other choice is left to
 * chance: a run draws, for each kind, how often it departs from the usual answer. */
#ifndef EV_SEARCH_SAMPLE_H
#define EV_SEARCH_SAMPLE_H

#include "search/sample/profile.h"
#include "search/sample/requests.h"
#include "search/schedule.h"
#include "sim/dates.h"

typedef struct EvStrategy EvStrategy;

/* Set `profile` and `seed`, and zero the rest. */
typedef struct {
    EvChooser chooser;
    const EvProfile *profile;
    uint64_t seed;
    EvSchedule taken;   /* The departures of the last run. */
    EvEdge widest_edge; /* Of those in the calendar that a run may start at. It may be set too. */
    int64_t date_start; /* Of the last run. Set `has_fixed_date`, and the next has it too. */
    bool has_fixed_date;

    /* Of the run in hand. A strategy's `begin` may change these. */
    uint64_t odds[EV_CHOICE_KINDS]; /* One choice in this many departs; 0 for none. */
    int64_t reach;                  /* How many milliseconds stand for "any time". */
    uint64_t turn;                  /* How many runs the strategy had before. */
    uint64_t points[3];             /* The strategy's own. */

    const EvSim *sim;
    uint64_t number;
    const EvStrategy *strategy;
    /* What the lateness that is allowed is divided by; 0 to share it among the requests to come. */
    int64_t thrift;
    EV_VEC(uint64_t) lane_ranks; /* By lane, plus one; 0 if it has none yet. */
    uint64_t dice;
    uint32_t numbers; /* Where the answers to Math.random come from. */
    uint64_t counts[EV_CHOICE_KINDS];
    uint64_t requests_made; /* Of those with more than one answer. */
    EvRequests requests;    /* A mark is a rank: of two that could be next, the lower is. */
    bool is_heir;           /* No request has been made since one was served. */
    int64_t last_reading;   /* Of the clock, by the host. */
    bool is_brief;
} EvSample;

/* Runs `sim`, whose result says how that ended. Number 0 is the usual run. */
void ev_sample_run(EvSample *sample, EvSim *sim, uint64_t number);
void ev_sample_free(EvSample *sample);

/* dates.c: answers a DATE. */
int64_t ev_draw_date_start(EvSample *sample, const EvChoice *choice);
/* A start that is further from the real date than one at an edge, by whole units of that edge. */
int64_t ev_date_start_as_far(int64_t start);

/* ---- For strategies ---- */

struct EvStrategy {
    void (*begin)(EvSample *sample); /* May be NULL. */
    /* Answers an ARRIVAL, and may rank it; ranks start in the order that requests are made. The
     * answer need not lie within the choice's range. */
    int64_t (*place)(EvSample *sample, const EvChoice *arrival, uint64_t *rank);
    bool (*fails)(EvSample *sample); /* Answers a FAULT. If NULL, chance does. */
    bool stalls_to_meet; /* A poll phase may begin late, to take in a request that is nearly due. */
};

extern const EvStrategy ev_overtake, ev_park, ev_batches, ev_event_priorities, ev_chain_priorities,
    ev_uniform, ev_outage;

/* For `begin`: only requests and random numbers depart from the usual run. */
void ev_leave_nothing_to_chance(EvSample *sample);

/* Ranks that are drawn lie below this. */
#define EV_RANKS (UINT64_C(1) << 32)

/* A number from 0 up to, but not including, `count`; 0 if that is 0. */
uint64_t ev_draw(EvSample *sample, uint64_t count);

/* Which of `count` things has its turn. The seed decides where a round starts, so that machines
 * which share the work differ. */
static inline uint64_t ev_place_in_round(const EvSample *sample, uint64_t count)
{
    return (sample->turn + sample->seed * 7919 % count) % count;
}

/* The answer that puts a request among the pending ones by its rank. */
int64_t ev_place_by_rank(const EvSample *sample, const EvChoice *arrival, uint64_t rank);

/* Whether its window has no end. */
static inline bool ev_is_anytime(const EvChoice *choice)
{
    return choice->most == EV_MAX_TIME;
}

#endif
