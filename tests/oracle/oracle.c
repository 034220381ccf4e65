/* usage: oracle KIND COUNT [FIRST-SEED]
 *
 * Holds the search against brute force (brute.h) on random programs of one of the kinds below. A
 * program with too many runs is passed over, and does not count. Scripts are written to the working
 * folder. A COUNT of `each` is one for each store (stores.h). SIGTERM ends it early, with the
 * figures so far and exit code 3. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "brute.h"
#include "generate.h"
#include "guest/evl/lang/scenario.h"
#include "guest/evl/vm/vm.h"
#include "guest/quickjs/js.h"
#include "guest/remote/remote.h"
#include "stores.h"

typedef struct {
    const char *name;
    /* One of these two is NULL. */
    void (*scenario)(EvBuffer *text, uint64_t seed);
    void (*script)(EvBuffer *directives, EvBuffer *script, uint64_t seed, unsigned uses);
    unsigned uses;
    bool (*prepare)(EvWorld *world, EvDiags *diags); /* May be NULL. */
    EvGuestOpener *open_guest;
    uint64_t most_runs;
} Kind;

/* An opener has no argument to carry it. */
static EvJsRuntimeCode *runtime_code;

static EvGuest *open_quickjs(EvSim *sim)
{
    return ev_js_open_sharing(sim, &runtime_code);
}

static bool prepare_node(EvWorld *world, EvDiags *diags)
{
    return ev_remote_prepare(
        world, (EvRemoteTerms){.max_memory = EV_DEFAULT_MAX_MEMORY, .spares = 1}, diags);
}

static const Kind kinds[] = {
    {"scenarios", .scenario = generate_scenario, .open_guest = ev_vm_open, .most_runs = 5000},
    {"twins", .scenario = generate_twins, .open_guest = ev_vm_open, .most_runs = 5000},
    {"crowds", .scenario = generate_crowd, .open_guest = ev_vm_open, .most_runs = 5000},
    {"timers", .scenario = generate_timers, .open_guest = ev_vm_open, .most_runs = 5000},
    {"scripts", .script = generate_script,
     .uses = USES_BROWSER | USES_FILES | USES_OLD_NODES | USES_MODULES, .prepare = ev_js_prepare,
     .open_guest = open_quickjs, .most_runs = 100},
    /* Two operations that race for a file mostly have too many runs for that kind. */
    {"files", .script = generate_script, .uses = USES_FILES | USES_FILES_ALWAYS | USES_OLD_NODES,
     .prepare = ev_js_prepare, .open_guest = open_quickjs, .most_runs = 800},
    {"stores", .script = generate_store_script, .prepare = ev_js_prepare,
     .open_guest = open_quickjs, .most_runs = 600},
    {"node", .script = generate_script, .uses = USES_FILES, .prepare = prepare_node,
     .open_guest = ev_remote_open, .most_runs = 40},
};

void ev_out_of_memory(void)
{
    abort();
}

static void save(const char *path, EvBuffer *text)
{
    FILE *file = fopen(path, "w");
    if (file == NULL || fputs(ev_buffer_text(text), file) < 0 || fclose(file) != 0) {
        perror(path);
        exit(2);
    }
}

static Trial try_scenario(const Kind *kind, EvStr text, EvBuffer *faults)
{
    EvDiags diags = {0};
    EvScenario *scenario = ev_scenario_compile("random.evl", text, &(EvOverrides){0}, &diags);
    EvWorld *world = &scenario->world;
    if (diags.errors == 0 && kind->prepare != NULL)
        kind->prepare(world, &diags);
    EvSettings settings = {.world = world,
                           .open_guest = kind->open_guest,
                           .host = world->hosts[0],
                           .jitter = world->jitter,
                           .faults = world->faults,
                           .max_steps = EV_DEFAULT_MAX_STEPS,
                           .max_memory = EV_DEFAULT_MAX_MEMORY};
    Trial trial = {.runs = 1};
    if (diags.errors > 0)
        ev_diags_render(&diags, &world->sources, false, faults);
    else
        trial = hold_against_brute_force(&settings, kind->most_runs, faults);
    ev_diags_free(&diags);
    ev_scenario_free(scenario);
    return trial;
}

/* Prints the program and what is wrong, if anything is. */
static Trial try_seed(const Kind *kind, uint64_t seed, uint64_t *wrong)
{
    EvBuffer text = {0}, script = {0}, faults = {0};
    if (kind->script != NULL) {
        ev_appendf(&text, "script \"random.js\"\n");
        kind->script(&text, &script, seed, kind->uses);
        save("random.js", &script);
    } else {
        kind->scenario(&text, seed);
    }
    Trial trial = try_scenario(kind, ev_buffer_str(&text), &faults);
    if (faults.count > 0) {
        ++*wrong;
        printf("seed %" PRIu64 ":\n%s%s%s\n", seed, ev_buffer_text(&text), ev_buffer_text(&script),
               ev_buffer_text(&faults));
        fflush(stdout);
    }
    free(text.items);
    free(script.items);
    free(faults.items);
    return trial;
}

static const Kind *find_kind(const char *name)
{
    for (size_t i = 0; i < EV_COUNT(kinds); i++) {
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    }
    return NULL;
}

static volatile sig_atomic_t is_stopped;

static void stop(int number)
{
    (void)number;
    is_stopped = true;
}

int main(int argc, char **argv)
{
    const Kind *kind = argc > 2 ? find_kind(argv[1]) : NULL;
    if (kind == NULL) {
        fprintf(stderr, "usage: oracle KIND COUNT [FIRST-SEED]\n");
        return 2;
    }
    uint64_t wanted = strcmp(argv[2], "each") == 0 ? store_count : strtoull(argv[2], NULL, 10);
    uint64_t seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
    uint64_t compared = 0, passed_over = 0, racy = 0, runs = 0, wrong = 0;
    signal(SIGTERM, stop);
    for (; compared < wanted && !is_stopped; seed++) {
        Trial trial = try_seed(kind, seed, &wrong);
        compared += trial.runs > 0;
        passed_over += trial.runs == 0;
        racy += trial.outcomes > 1;
        runs += trial.runs;
    }
    printf("%" PRIu64 " %s (%" PRIu64 " racy, %" PRIu64 " runs): %" PRIu64 " disagree; %" PRIu64
           " more passed over\n",
           compared, kind->name, racy, runs, wrong, passed_over);
    ev_js_runtime_code_free(runtime_code);
    return wrong > 0 ? 1 : compared < wanted ? 3 : 0;
}
