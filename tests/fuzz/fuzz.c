/* fuzz.c: libFuzzer's entry points, and the helpers of fuzz.h. EVSIM_FUZZ names the target. */
#include "fuzz.h"

#include "base/hash.h"
#include "guest/evl/vm/vm.h"

void ev_out_of_memory(void)
{
    abort();
}

void require(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "not true: %s\n", promise);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *name;
        void (*test)(EvStr input);
    } targets[] = {
        {"front", fuzz_front},     {"run", fuzz_run},         {"search", fuzz_search},
        {"scripts", fuzz_scripts}, {"readers", fuzz_readers},
    };
    const char *name = getenv("EVSIM_FUZZ");
    size_t i = 0;
    while (i < EV_COUNT(targets) && (name == NULL || strcmp(name, targets[i].name) != 0))
        i++;
    require(i < EV_COUNT(targets), "EVSIM_FUZZ names a target");
    targets[i].test((EvStr){(const char *)bytes, size});
    return 0;
}

/* The start of the line that holds `at`. */
static size_t line_start(const uint8_t *bytes, size_t at)
{
    while (at > 0 && bytes[at - 1] != '\n')
        at--;
    return at;
}

/* Puts a few whole lines of one input between two lines of another, since that mostly compiles. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *into, size_t into_size, const uint8_t *from,
                                 size_t from_size, uint8_t *out, size_t room, unsigned seed)
{
    size_t at = line_start(into, ev_mix(seed, 1) % (into_size + 1));
    size_t start = line_start(from, ev_mix(seed, 2) % (from_size + 1));
    size_t end = line_start(from, (size_t)ev_min(start + ev_mix(seed, 3) % 200, from_size));
    if (into_size + end - start > room)
        return 0;
    memcpy(out, into, at);
    memcpy(out + at, from + start, end - start);
    memcpy(out + at + end - start, into + at, into_size - at);
    return into_size + end - start;
}

EvScenario *compile_for(EvStr text, EvHost host)
{
    EvDiags diags = {0};
    EvOverrides overrides = {.hosts = {host}, .host_count = 1};
    EvScenario *scenario = ev_scenario_compile("fuzz.evl", text, &overrides, &diags);
    if (diags.errors > 0 || scenario->world.script != NULL) {
        ev_scenario_free(scenario);
        scenario = NULL;
    }
    ev_diags_free(&diags);
    return scenario;
}

EvSettings small_settings(EvScenario *scenario)
{
    return (EvSettings){.world = &scenario->world,
                        .open_guest = ev_vm_open,
                        .host = scenario->world.hosts[0],
                        .jitter = scenario->world.jitter,
                        .faults = scenario->world.faults,
                        .max_steps = 200,
                        .max_memory = 64 << 20};
}

static int64_t answer_at_random(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    enum {
        REACH = 300
    };
    (void)sim;
    RandomChooser *random = (RandomChooser *)chooser;
    random->seed = ev_mix(random->seed, 0);
    uint64_t answers = (uint64_t)ev_min(choice->most - choice->least, REACH) + 1;
    return choice->least + (int64_t)(random->seed % answers);
}

RandomChooser random_chooser(uint64_t seed)
{
    return (RandomChooser){{answer_at_random}, seed};
}

FILE *open_sink(void)
{
    FILE *sink = fopen("/dev/null", "w");
    require(sink != NULL, "/dev/null can be written");
    return sink;
}
