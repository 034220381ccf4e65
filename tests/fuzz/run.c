/* run.c: whatever compiles runs on each host, by the default schedule and by a random one, and
 * ends in the same way when a report is listening. */
#include "host/run.h"
#include "base/hash.h"
#include "fuzz.h"
#include "trace/troubles.h"

/* Seed 0 is the default schedule. `report` may be NULL, and is closed. */
static EvEnd run_once(EvSim *sim, uint64_t seed, EvReport *report)
{
    RandomChooser random = random_chooser(seed);
    sim->chooser = seed != 0 ? &random.chooser : NULL;
    sim->tracer = report != NULL ? &report->tracer : NULL;
    EvEnd end = ev_run(sim)->end;
    sim->chooser = NULL;
    sim->tracer = NULL;
    if (report != NULL)
        report->close(report);
    return end;
}

static const EvFormat *pick_format(uint64_t number)
{
    size_t count = 1;
    while (ev_formats[count].name != NULL)
        count++;
    return &ev_formats[number % count];
}

static void run_with_reports(EvScenario *scenario, uint64_t seed, const EvFormat *format)
{
    EvSettings settings = small_settings(scenario);
    EvSim *sim = ev_sim_new(&settings);
    EvReportSetup setup = {.world = &scenario->world, .host = settings.host, .out = open_sink()};
    EvDiags diags = {0};
    EvBuffer text = {0};

    EvEnd plain = run_once(sim, seed, NULL);
    EvEnd traced = run_once(sim, seed, format->open(&setup));
    require(plain == traced || traced == EV_END_LIMIT, "tracing does not change a run");
    run_once(sim, seed, ev_troubles_open(&scenario->world, &diags));
    ev_diags_render(&diags, &scenario->world.sources, false, &text);

    free(text.items);
    ev_diags_free(&diags);
    fclose(setup.out);
    ev_sim_free(sim);
}

void fuzz_run(EvStr input)
{
    EvHash hash = ev_hash(input.bytes, input.size);
    for (int host = 0; host < EV_HOST_COUNT; host++) {
        EvScenario *scenario = compile_for(input, (EvHost)host);
        if (scenario == NULL)
            continue;
        uint64_t seed = ev_mix(hash.low, (uint64_t)host);
        run_with_reports(scenario, seed % 2 == 0 ? 0 : seed,
                         pick_format(hash.high + (uint64_t)host));
        ev_scenario_free(scenario);
    }
}
