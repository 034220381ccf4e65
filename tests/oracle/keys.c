/* A wrong key seldom loses an outcome of a program that is small enough for brute force, since some
 * other order usually gives the same one. These checks see it at once. */
#include "keys.h"

#include "host/run.h"
#include "search/goals/outcomes.h"
#include "sim/snapshot.h"

enum {
    WALKS = 8,
    STATES = 300
};

typedef struct {
    EvChooser chooser;
    uint64_t random;
} Dice;

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    (void)sim;
    Dice *dice = (Dice *)chooser;
    dice->random = ev_mix(dice->random, 1);
    return choice->least +
           (int64_t)((dice->random >> 33) % (uint64_t)(choice->most - choice->least + 1));
}

/* Along a random path, a key that keeps parts of the last snapshot must equal a fresh one. */
static bool keeps_parts_rightly(EvSim *sim)
{
    EvKey key = {0};
    EvImage unused = {0};
    EvSnapshot snapshot = {0};
    bool is_right = true;
    for (bool has_ended = ev_run_begin(sim); !has_ended; has_ended = ev_run_on(sim)) {
        ev_key_take(&key, sim, &(EvImage){0});
        EvHash fresh = key.hash;
        ev_key_lay_out(&key, &unused);
        ev_key_take(&key, sim, &snapshot.image);
        is_right &= ev_hash_equal(fresh, key.hash);
        EvSnapshot next = {0};
        ev_snapshot_take(&next, sim, &key);
        ev_snapshot_restore(&next, sim);
        ev_snapshot_free(&snapshot, sim);
        snapshot = next;
    }
    ev_snapshot_free(&snapshot, sim);
    free(unused.parts.items);
    free(unused.ends.items);
    ev_key_free(&key);
    return is_right;
}

/* An eager search makes each step that it could have recalled, and refuses to go on if they differ.
 */
static void audit_recall(const EvSettings *run, EvBuffer *faults)
{
    EvOutcomes *outcomes =
        ev_explore(&(EvSearchSettings){.run = *run, .max_states = STATES, .is_eager = true});
    if (outcomes->coverage.cut == EV_CUT_REFUSED)
        ev_appendf(faults, "refused: %s\n", ev_buffer_text(&outcomes->coverage.reason));
    ev_outcomes_free(outcomes);
}

void audit_keys(const EvSettings *run, EvBuffer *faults)
{
    Dice dice = {.chooser = {answer}};
    EvSim *sim = ev_sim_new(run);
    sim->chooser = &dice.chooser;
    if (!sim->guest->traits.has_outside_state) {
        for (int walk = 0; walk < WALKS; walk++) {
            if (!keeps_parts_rightly(sim))
                ev_appendf(faults, "a key kept a part that had changed\n");
        }
        if (sim->has_met_anytime)
            audit_recall(run, faults);
    }
    ev_sim_free(sim);
}
