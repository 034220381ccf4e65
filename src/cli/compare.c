/* evsim compare: where do the hosts differ? With two files: what did my fix change? */
#include "cli/cli.h"
#include "explain/comparison.h"

static EvSide explore(const EvOptions *options, EvScenario *scenario, EvHost host,
                      const char *title)
{
    EvSearchSettings settings = ev_search_settings(options, scenario, host);
    return (EvSide){title, settings.run, ev_explore(&settings)};
}

static EvExit status_of(const EvSide *sides, size_t count)
{
    EvExit status = EV_EXIT_OK;
    for (size_t i = 0; i < count && status != EV_EXIT_BAD; i++) {
        EvExit own = ev_coverage_status(&sides[i].outcomes->coverage, sides[i].settings.world);
        status = own != EV_EXIT_OK ? own : status;
    }
    return status;
}

/* The side for the host that `host` is nearly the same as, or NULL. */
static const EvSide *kin_of(EvHost host, const EvSide *sides, size_t count)
{
    for (size_t i = 0; i < count && ev_hosts[host].kin != NULL; i++) {
        if (ev_str_is(ev_str(ev_host_name(sides[i].settings.host)), ev_hosts[host].kin))
            return &sides[i];
    }
    return NULL;
}

/* The hosts that are named, if there are several. Otherwise, every host that has what it uses,
 * but one with kin only if the two are known to differ. */
static size_t explore_hosts(const EvOptions *options, EvScenario *scenario, EvSide *sides)
{
    size_t count = 0;
    for (; count < scenario->world.host_count; count++)
        sides[count] = explore(options, scenario, scenario->world.hosts[count],
                               ev_host_name(scenario->world.hosts[count]));
    unsigned others =
        count == 1 ? ~scenario->world.unfit_hosts & ~(1U << scenario->world.hosts[0]) : 0;
    for (EvHost host = 0; host < EV_HOST_COUNT; host++) {
        const EvSide *kin = kin_of(host, sides, count);
        if ((others >> host & 1) == 0 || (kin != NULL && !ev_side_is_complete(kin)))
            continue;
        sides[count] = explore(options, scenario, host, ev_host_name(host));
        if (sides[count].outcomes->coverage.cut == EV_CUT_REFUSED ||
            (kin != NULL && ev_sides_agree(kin, &sides[count])))
            ev_outcomes_free(sides[count].outcomes);
        else
            count++;
    }
    return count;
}

static EvExit compare_hosts(const EvOptions *options, EvScenario *scenario, EvBuffer *out)
{
    EvSide sides[EV_HOST_COUNT];
    size_t count = explore_hosts(options, scenario, sides);
    EvExit status = status_of(sides, count);
    if (status != EV_EXIT_BAD)
        ev_say_hosts_compared(out, sides, count);
    if (status != EV_EXIT_BAD && count == 1)
        ev_appendf(out, "Only %s has all that it uses, so there is no other host to compare.\n",
                   sides[0].title);
    for (size_t i = 0; i < count; i++)
        ev_outcomes_free(sides[i].outcomes);
    return status;
}

static EvExit compare_files(const EvOptions *options, EvScenario *before, EvScenario *after,
                            EvBuffer *out)
{
    unsigned able = ~before->world.unfit_hosts & ~after->world.unfit_hosts;
    bool follows_second =
        (able >> before->world.hosts[0] & 1) == 0 ||
        (before->world.host_is_guessed && (able >> after->world.hosts[0] & 1) != 0);
    EvHost host = follows_second ? after->world.hosts[0] : before->world.hosts[0];
    if ((able >> host & 1) == 0)
        return ev_complain("the files have no host in common: one needs %s and the other %s",
                           ev_host_name(before->world.hosts[0]),
                           ev_host_name(after->world.hosts[0]));
    EvSide sides[] = {explore(options, before, host, options->operands.items[0]),
                      explore(options, after, host, options->operands.items[1])};
    EvExit status = status_of(sides, 2);
    if (status != EV_EXIT_BAD)
        ev_say_change(out, &sides[0], &sides[1]);
    ev_outcomes_free(sides[0].outcomes);
    ev_outcomes_free(sides[1].outcomes);
    return status;
}

EvExit ev_command_compare(const EvOptions *options)
{
    EvScenario *scenarios[2] = {0};
    size_t count = options->operands.count;
    for (size_t i = 0; i < count; i++)
        scenarios[i] = ev_load(options, options->operands.items[i]);
    EvExit status = EV_EXIT_BAD;
    EvBuffer out = {0};
    if (scenarios[0] != NULL && count == 1)
        status = compare_hosts(options, scenarios[0], &out);
    else if (scenarios[0] != NULL && scenarios[1] != NULL)
        status = compare_files(options, scenarios[0], scenarios[1], &out);
    ev_flush_buffer(&out, stdout);
    for (size_t i = 0; i < count; i++) {
        if (scenarios[i] != NULL)
            ev_scenario_free(scenarios[i]);
    }
    return status;
}
