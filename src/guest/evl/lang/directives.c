/* directives.c: reads the directives into the scenario. They may stand in any order, so they are
 * read in rounds: each after those that it can refer to. */
#include "guest/evl/lang/atoms.h"

enum {
    MAX_REFRESH = 1000
};

static EvScenario *scenario_of(const EvAtoms *atoms)
{
    return atoms->front->scenario;
}

static void need_browser(EvAtoms *atoms, EvSpan word, const char *name)
{
    EV_PUSH(atoms->front->needs, (EvHostNeed){word, name, EV_ON_BROWSER});
}

/* host NAME, ... */
static void read_host(EvAtoms *atoms)
{
    EvScenario *scenario = scenario_of(atoms);
    unsigned seen = 0;
    do {
        EvHost host = ev_atoms_host(atoms);
        if (!atoms->failed && (seen & 1U << host) == 0)
            scenario->world.hosts[scenario->world.host_count++] = host;
        seen |= 1U << host;
    } while (ev_atoms_accept(atoms, ","));
    atoms->front->host_line = atoms->span;
    if (!ev_atoms_finish(atoms, NULL))
        scenario->world.host_count = 0;
}

static void read_module(EvAtoms *atoms)
{
    scenario_of(atoms)->world.module = true;
}

static void read_jitter(EvAtoms *atoms)
{
    scenario_of(atoms)->world.jitter = ev_atoms_whole_time(atoms);
}

static void read_until(EvAtoms *atoms)
{
    scenario_of(atoms)->world.until = ev_atoms_whole_time(atoms);
}

static void read_refresh(EvAtoms *atoms)
{
    scenario_of(atoms)->world.refresh =
        (int)ev_atoms_count(atoms, "a number of frames a second", 1, MAX_REFRESH,
                            "`refresh` takes a whole number of frames a second");
}

static void read_faults(EvAtoms *atoms)
{
    scenario_of(atoms)->world.faults =
        (uint32_t)ev_atoms_count(atoms, "a number of requests", 0, EV_MAX_FAULTS,
                                 "`faults` takes a whole number of requests");
}

/* The first half of `element NAME [in PARENT]`. */
static void declare_element(EvAtoms *atoms)
{
    EvScenario *scenario = scenario_of(atoms);
    EvSpan word = atoms->last;
    EvStr name = ev_atoms_next_is(atoms, EV_TOKEN_STRING)
                     ? ev_atoms_string(atoms, "an id")
                     : ev_atoms_word(atoms, "a name for the element");
    atoms->next = atoms->end;
    if (atoms->failed)
        return;
    uint32_t number = ev_names_add(atoms->elements, name);
    if (number < scenario->world.elements.count) {
        EvDiag *diag = ev_atoms_fail(atoms, atoms->last, "element `%.*s` is already declared",
                                     EV_SPAN_ARG(atoms->front, atoms->last));
        ev_diag_note(diag, "the first is on line %u",
                     ev_front_line(atoms->front, scenario->world.elements.items[number].span));
        return;
    }
    if (number == 0)
        need_browser(atoms, word, "element");
    EV_PUSH(scenario->world.elements,
            (EvElementDecl){ev_str_copy(&scenario->world.arena, name), -1, atoms->last});
}

static void place_element(EvAtoms *atoms)
{
    if (!ev_atoms_next_is(atoms, EV_TOKEN_NAME) && !ev_atoms_next_is(atoms, EV_TOKEN_STRING)) {
        atoms->failed = true;
        return;
    }
    uint32_t element = ev_atoms_element(atoms);
    if (ev_atoms_accept(atoms, "in")) {
        uint32_t parent = ev_atoms_element(atoms);
        if (!atoms->failed)
            scenario_of(atoms)->world.elements.items[element].parent = (int32_t)parent;
    }
}

static void read_input_value(EvAtoms *atoms, EvInput *input)
{
    if (ev_atoms_next_is(atoms, EV_TOKEN_NUMBER) || ev_atoms_next_is(atoms, EV_TOKEN_MINUS)) {
        input->value_kind = EV_INPUT_NUMBER;
        input->number = ev_atoms_number(atoms, "a value");
        EvBuffer text = {0};
        ev_append_number(&text, input->number);
        input->value = ev_str_copy(&scenario_of(atoms)->world.arena, ev_buffer_str(&text));
        free(text.items);
    } else if (atoms->next < atoms->end) {
        input->value_kind = EV_INPUT_STRING;
        input->value = ev_atoms_string(atoms, "a value in quotes, or a number");
    }
}

/* at WINDOW TYPE ELEMENT [VALUE] */
static void read_input(EvAtoms *atoms)
{
    EvInput input = {.span = atoms->span, .value = ev_str("")};
    input.window = ev_atoms_window(atoms);
    input.type = ev_atoms_event_type(atoms);
    input.element = ev_atoms_element(atoms);
    read_input_value(atoms, &input);
    if (!ev_atoms_finish(atoms, NULL))
        input.window = EV_ANYTIME;
    EV_PUSH(scenario_of(atoms)->world.inputs, input);
}

static void read_script(EvAtoms *atoms)
{
    EvScenario *scenario = scenario_of(atoms);
    EvStr name = ev_atoms_string(atoms, "a path in quotes");
    if (name.size == 0 || memchr(name.bytes, '\0', name.size) != NULL)
        ev_atoms_fail(atoms, atoms->last, "this is not the path of a file");
    const char *own = atoms->front->file->path, *slash = strrchr(own, '/');
    EvBuffer path = {0};
    if (slash != NULL && name.bytes[0] != '/')
        ev_append(&path, (EvStr){own, (size_t)(slash + 1 - own)});
    else if (ev_str_is(name, "-"))
        ev_append(&path, ev_str("./"));
    ev_append(&path, name);
    scenario->world.script = ev_str_copy(&scenario->world.arena, ev_buffer_str(&path)).bytes;
    scenario->world.script_span = atoms->last;
    ev_guard_note(scenario->world.sources.guard, scenario->world.script);
    free(path.items);
}

enum {
    ROUND_DECLARE,
    ROUND_REFER,
    ROUND_CLAIM,
    ROUNDS
};

/* clang-format off */
static const struct {
    const char *word;
    bool repeats;
    void (*read[ROUNDS])(EvAtoms *);
    const char *usage;
} kinds[] = {
    {"host",    false, {read_host},                      "`host browser` or `host browser, node`"},
    {"module",  false, {read_module},                    "`module` on a line of its own"},
    {"jitter",  false, {read_jitter},                    "`jitter 5ms`"},
    {"refresh", false, {read_refresh},                   "`refresh 120`"},
    {"until",   false, {read_until},                     "`until 5s`"},
    {"faults",  false, {read_faults},                    "`faults 1`"},
    {"script",  false, {read_script},                    "`script \"app.js\"`"},
    {"element", true,  {declare_element, place_element}, "`element button` or `element button in panel`"},
    {"at",      true,  {NULL, read_input},               "`at 100ms click button` or `at 10ms..50ms input box \"text\"`"},
    {"network", true,  {NULL, ev_read_route},            "`network \"/path\" 50ms..200ms \"body\"`, where an answer is `[status N] [\"body\"]` or `fails`, and `or` and `then` join answers"},
    {"expect",  true,  {NULL, NULL, ev_read_claim},      "`expect [on HOST] [always|sometimes|never] [not] CLAIM`"},
};
/* clang-format on */

static size_t find_kind(EvStr word)
{
    size_t kind = 0;
    while (kind < EV_COUNT(kinds) && !ev_str_is(word, kinds[kind].word))
        kind++;
    return kind;
}

const char *ev_directive_usage(EvStr word)
{
    size_t kind = find_kind(word);
    return kind < EV_COUNT(kinds) ? kinds[kind].usage : NULL;
}

void ev_offer_directives(EvNearest *nearest)
{
    for (size_t i = 0; i < EV_COUNT(kinds); i++)
        ev_nearest_offer(nearest, ev_str(kinds[i].word));
}

/* `context` holds what every directive's reader shares. */
static void read_round(const EvAtoms *context, int round)
{
    EvFront *front = context->front;
    EvSpan first_seen[EV_COUNT(kinds)] = {{0}};
    for (size_t i = 0; i < front->directives.count && !ev_front_stopped(front); i++) {
        EvDirective directive = front->directives.items[i];
        EvSpan word = directive.first->span;
        size_t kind = find_kind(ev_front_text(front, word));
        if (kinds[kind].read[round] == NULL)
            continue;
        if (!kinds[kind].repeats && first_seen[kind].start != 0) {
            EvDiag *diag =
                ev_diag_error(front->diags, word, "a second `%s` line", kinds[kind].word);
            ev_diag_note(diag, "the first is on line %u", ev_front_line(front, first_seen[kind]));
            ev_diag_help(diag, "keep only one: %s", kinds[kind].usage);
            continue;
        }
        first_seen[kind] = word;
        EvAtoms atoms = *context;
        atoms.next = directive.first + 1;
        atoms.end = directive.end;
        atoms.span = ev_span_join(word, directive.end[-1].span);
        atoms.last = word;
        atoms.usage = kinds[kind].usage;
        kinds[kind].read[round](&atoms);
        ev_atoms_finish(&atoms, NULL);
    }
}

/* Climbs from each element, marking the way with where the climb began. */
static void check_parents(EvFront *front)
{
    EvElementDecl *elements = front->scenario->world.elements.items;
    size_t count = front->scenario->world.elements.count;
    size_t *marks = ev_alloc((count + 1) * sizeof *marks);
    for (size_t i = 0; i < count; i++) {
        int32_t at = (int32_t)i;
        for (; at >= 0 && marks[at] == 0; at = elements[at].parent)
            marks[at] = i + 1;
        if (at >= 0 && marks[at] == i + 1)
            ev_diag_error(front->diags, elements[at].span, "element `%.*s` would be inside itself",
                          EV_SPAN_ARG(front, elements[at].span));
    }
    free(marks);
}

/* Inputs arrive in the order written, so each must come by the time that a later one has to. */
static void order_inputs(EvFront *front)
{
    EvInput *inputs = front->scenario->world.inputs.items;
    size_t count = front->scenario->world.inputs.count, latest = 0;
    for (size_t i = 1; i < count; i++) {
        if (inputs[i].window.most < inputs[latest].window.least) {
            EvDiag *diag = ev_diag_error(front->diags, inputs[i].span,
                                         "this event cannot arrive after the one on line %u",
                                         ev_front_line(front, inputs[latest].span));
            ev_diag_help(diag, "user events arrive in the order written; put the `at` lines in "
                               "order of time");
        }
        if (inputs[i].window.least > inputs[latest].window.least)
            latest = i;
    }
    for (size_t i = count; i > 1; i--)
        inputs[i - 2].window.most = ev_min(inputs[i - 2].window.most, inputs[i - 1].window.most);
}

void ev_read_directives(EvFront *front)
{
    EvNames elements = {0}, types = {0};
    EvAtoms context = {.front = front, .elements = &elements, .types = &types};
    read_round(&context, ROUND_DECLARE);
    read_round(&context, ROUND_REFER);
    check_parents(front);
    order_inputs(front);

    EV_VEC(uint32_t) first_of_type = {0};
    for (uint32_t i = 0; i < front->scenario->world.inputs.count; i++) {
        if (ev_names_add(&types, front->scenario->world.inputs.items[i].type) ==
            first_of_type.count)
            EV_PUSH(first_of_type, i);
    }
    context.first_of_type = first_of_type.items;
    read_round(&context, ROUND_CLAIM);

    free(first_of_type.items);
    ev_names_free(&types);
    ev_names_free(&elements);
}
