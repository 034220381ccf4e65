/* scenario.c: runs the stages of front.h, and settles which hosts a scenario is for. */
#include "guest/evl/lang/front.h"

static EvScenario *new_scenario(const EvOverrides *overrides)
{
    EvScenario *scenario = ev_alloc(sizeof *scenario);
    scenario->world = ev_world_empty();
    scenario->world.sources.guard = overrides->guard;
    return scenario;
}

static void apply_overrides(EvScenario *scenario, const EvOverrides *overrides)
{
    scenario->world.written_jitter = scenario->world.jitter;
    scenario->world.module |= overrides->module;
    if (overrides->has_jitter)
        scenario->world.jitter = overrides->jitter;
    if (overrides->has_late)
        scenario->world.late = overrides->late;
    scenario->world.late_binds_all = overrides->has_late;
    if (overrides->has_faults)
        scenario->world.faults = overrides->faults;
    if (overrides->has_until)
        scenario->world.until = overrides->until;
    if (overrides->host_count > 0) {
        memcpy(scenario->world.hosts, overrides->hosts, sizeof scenario->world.hosts);
        scenario->world.host_count = overrides->host_count;
    }
}

static void guess_host(EvScenario *scenario, EvHost host)
{
    if (scenario->world.host_count > 0)
        return;
    scenario->world.hosts[scenario->world.host_count++] = host;
    scenario->world.host_is_guessed = true;
}

static const EvHostNeed *first_node_need(const EvFront *front)
{
    for (size_t i = 0; i < front->needs.count; i++) {
        if (front->needs.items[i].hosts == EV_ON_NODE)
            return &front->needs.items[i];
    }
    return NULL;
}

static void report_lack(EvFront *front, const EvHostNeed *need, EvHost host, bool is_overridden)
{
    EvDiag *diag = ev_diag_error(front->diags, need->span, "`%s` is not available on host %s",
                                 need->name, ev_host_name(host));
    if (diag == NULL)
        return;
    const EvHostNeed *cause = first_node_need(front);
    if (is_overridden)
        ev_diag_note(diag, "the command line chose that host");
    else if (front->host_line.start != 0)
        ev_diag_note(diag, "line %u chose that host", ev_front_line(front, front->host_line));
    else if (cause != NULL)
        ev_diag_note(diag, "there is no `host` line, and `%s` on line %u needs Node", cause->name,
                     ev_front_line(front, cause->span));
    EvBuffer names = {0};
    ev_append_hosts(&names, need->hosts, "and");
    ev_diag_help(diag, "it exists on %s", ev_buffer_text(&names));
    free(names.items);
}

/* A claim for a host that is never run would pass unjudged. */
static void check_claim_hosts(EvFront *front, unsigned chosen)
{
    const EvScenario *scenario = front->scenario;
    for (size_t i = 0; i < scenario->world.claims.count; i++) {
        const EvClaim *claim = &scenario->world.claims.items[i];
        unsigned missing = 0;
        for (EvHost host = 0; host < EV_HOST_COUNT; host++) {
            if ((ev_claim_hosts(claim, 1U << host) & chosen) == 0)
                missing |= claim->hosts & 1U << host;
        }
        if (claim->hosts == EV_ON_ALL || missing == 0)
            continue;
        const char *name = ev_host_name((EvHost)__builtin_ctz(missing));
        EvDiag *diag = ev_diag_add(
            front->diags, scenario->world.host_is_guessed ? EV_WARNING : EV_ERROR, claim->span,
            "this is never checked on %s, which is not among the "
            "scenario's hosts",
            name);
        ev_diag_help(diag,
                     scenario->world.host_is_guessed ? "add a `host` line that names %s"
                                                     : "add %s to the `host` line",
                     name);
    }
}

void ev_choose_hosts(EvFront *front, const EvOverrides *overrides)
{
    EvScenario *scenario = front->scenario;
    bool host_line_is_broken = front->host_line.start != 0 && scenario->world.host_count == 0;
    guess_host(scenario, first_node_need(front) != NULL ? EV_NODE : EV_BROWSER);
    if (host_line_is_broken)
        return;

    unsigned chosen = 0;
    for (size_t i = 0; i < scenario->world.host_count; i++)
        chosen |= 1U << scenario->world.hosts[i];
    for (size_t i = 0; i < front->needs.count; i++) {
        scenario->world.unfit_hosts |= EV_ON_ALL & ~front->needs.items[i].hosts;
        unsigned lacking = chosen & ~front->needs.items[i].hosts;
        if (lacking != 0)
            report_lack(front, &front->needs.items[i], (EvHost)__builtin_ctz(lacking),
                        overrides->host_count > 0);
    }
    if (overrides->host_count == 0)
        check_claim_hosts(front, chosen);
}

static void drop_statements(EvFront *front)
{
    EvScenario *scenario = front->scenario;
    const EvNode *statement = scenario->tree->function.body->block.statements;
    if (statement != NULL && statement->kind != EV_NODE_ERROR) {
        EvDiag *diag = ev_diag_error(front->diags, statement->span,
                                     "a scenario with a `script` has no statements of its own");
        ev_diag_help(diag, "move this into the JavaScript file, or remove the `script` on line %u",
                     ev_front_line(front, scenario->world.script_span));
    }
    scenario->tree = NULL;
}

/* Builds the tree. Returns false if there is none worth checking. */
static bool read_text(EvFront *front)
{
    static void (*const stages[])(EvFront *) = {ev_scan, ev_match_brackets, ev_lay_out,
                                                ev_read_directives};
    for (size_t i = 0; i < EV_COUNT(stages) && !ev_front_stopped(front); i++)
        stages[i](front);
    free(front->scanned.items);
    free(front->directives.items);
    if (!ev_front_stopped(front))
        ev_parse(front);
    free(front->tokens.items);
    free(front->numbers.items);
    free(front->strings.items);
    return !ev_front_stopped(front) && !front->lost_braces;
}

EvScenario *ev_scenario_compile(const char *path, EvStr text, const EvOverrides *overrides,
                                EvDiags *diags)
{
    EvScenario *scenario = new_scenario(overrides);
    EvFront front = {.scenario = scenario, .diags = diags};
    front.file = ev_sources_add(&scenario->world.sources, path, text);
    size_t errors = diags->errors;

    bool has_tree = ev_diag_check_encoding(diags, front.file) && read_text(&front);
    apply_overrides(scenario, overrides);
    if (has_tree) {
        if (scenario->world.script != NULL)
            drop_statements(&front);
        else
            ev_resolve(&front);
        ev_choose_hosts(&front, overrides);
    }
    guess_host(scenario, EV_BROWSER);
    if (has_tree && diags->errors == errors && scenario->world.script == NULL) {
        ev_warn_of_typos(&front);
        ev_generate(&front);
    }
    ev_diags_sort(diags);

    ev_names_free(&front.names);
    ev_names_free(&front.excused);
    free(front.needs.items);
    free(front.logs.items);
    free(front.text_writes.items);
    return scenario;
}

EvScenario *ev_scenario_for_script(const char *path, const EvOverrides *overrides)
{
    EvScenario *scenario = new_scenario(overrides);
    scenario->world.script = ev_str_copy(&scenario->world.arena, ev_str(path)).bytes;
    apply_overrides(scenario, overrides);
    guess_host(scenario, EV_NODE);
    return scenario;
}

void ev_scenario_free(EvScenario *scenario)
{
    if (scenario == NULL)
        return;
    EvProgram *program = &scenario->program;
    for (size_t i = 0; i < program->events.count; i++) {
        EvFunction *event = program->events.items[i];
        free(event->code.items);
        free(event->spans.items);
        free(event->handlers.items);
        free(event->captures.items);
    }
    free(program->events.items);
    free(program->numbers.items);
    free(program->strings.items);
    ev_world_release(&scenario->world);
    free(scenario);
}
