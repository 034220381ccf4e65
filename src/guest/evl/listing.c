#include "guest/evl/listing.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    LONGEST_QUOTED = 60
};

#define OPCODE_NAME(name, change, meaning) #name,
static const char *const opcode_names[EV_OP_COUNT] = {EV_OPCODES(OPCODE_NAME)};

typedef struct {
    const EvScenario *scenario;
    FILE *out;
    EvBuffer line;
} Listing;

static void end_line(Listing *listing)
{
    while (listing->line.count > 0 && EV_LAST(listing->line) == ' ')
        listing->line.count--;
    ev_append_char(&listing->line, '\n');
    fwrite(listing->line.items, 1, listing->line.count, listing->out);
    listing->line.count = 0;
}

static uint32_t line_of(const Listing *listing, EvSpan span)
{
    return ev_place(&listing->scenario->world.sources, span).line;
}

static void append_count(EvBuffer *line, unsigned count, const char *noun)
{
    ev_appendf(line, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

static void append_operands(Listing *listing, EvOp op, EvSpan span)
{
    const EvProgram *program = &listing->scenario->program;
    EvBuffer *line = &listing->line;
    switch ((EvOpcode)op.code) {
    case EV_OP_BOOLEAN:
        ev_appendf(line, "%s", op.a == 1 ? "true" : "false");
        break;
    case EV_OP_NUMBER:
        ev_append_number(line, program->numbers.items[op.a]);
        break;
    case EV_OP_STRING: {
        EvStr shown = ev_str_clip(program->strings.items[op.a], LONGEST_QUOTED);
        ev_append_quoted(line, shown);
        ev_appendf(line, "%s", shown.size < program->strings.items[op.a].size ? "..." : "");
        break;
    }
    case EV_OP_BUILTIN:
        ev_appendf(line, "%s", ev_builtins[op.a].name);
        break;
    case EV_OP_CLOSURE:
        ev_appendf(line, "event %d (%s)", op.a, program->events.items[op.a]->name);
        break;
    case EV_OP_LIST:
    case EV_OP_APPEND:
    case EV_OP_CONCAT:
    case EV_OP_POP:
    case EV_OP_SLIDE:
    case EV_OP_LOG:
        append_count(line, op.b, "value");
        break;
    case EV_OP_COPY:
        ev_appendf(line, "%d under the top", op.a);
        break;
    case EV_OP_GET_LOCAL:
    case EV_OP_SET_LOCAL:
    case EV_OP_NEW_BOX:
    case EV_OP_BOX_LOCAL:
    case EV_OP_GET_BOXED:
    case EV_OP_SET_BOXED:
    case EV_OP_GET_CAPTURED:
    case EV_OP_SET_CAPTURED:
    case EV_OP_GET_GLOBAL:
    case EV_OP_SET_GLOBAL:
    case EV_OP_GET_PROPERTY:
        ev_append(line, ev_span_text(&listing->scenario->world.sources, span));
        break;
    case EV_OP_JUMP:
    case EV_OP_JUMP_IF_FALSE:
    case EV_OP_AND:
    case EV_OP_OR:
    case EV_OP_LOOP:
    case EV_OP_FINALLY:
        ev_appendf(line, "to %d", op.a);
        break;
    case EV_OP_NEXT:
    case EV_OP_COUNT_DOWN:
        ev_appendf(line, "or, when done, to %d", op.a);
        break;
    case EV_OP_CALL:
        append_count(line, op.b, "argument");
        break;
    case EV_OP_CALL_BUILTIN:
        ev_appendf(line, "%s, ", ev_builtins[op.a].name);
        append_count(line, op.b - (ev_builtins[op.a].name[0] == '.'), "argument");
        break;
    default:
        break;
    }
}

static void write_operation(Listing *listing, const EvFunction *event, size_t at, bool shows_line)
{
    EvBuffer *line = &listing->line;
    EvOp op = event->code.items[at];
    if (shows_line)
        ev_appendf(line, "  line %-4u", line_of(listing, event->spans.items[at]));
    else
        ev_appendf(line, "%11s", "");
    ev_appendf(line, " %4zu  ", at);
    size_t start = line->count;
    ev_appendf(line, "%-14s", opcode_names[op.code]);
    for (size_t i = start; i < line->count; i++)
        line->items[i] = (char)(line->items[i] == '_' ? '-' : tolower(line->items[i]));
    append_operands(listing, op, event->spans.items[at]);
    end_line(listing);
}

static void write_event(Listing *listing, size_t number)
{
    const EvFunction *event = listing->scenario->program.events.items[number];
    EvBuffer *line = &listing->line;
    end_line(listing);
    ev_appendf(line, "event %zu: %s, line %u%s", number, event->name, line_of(listing, event->span),
               event->is_async ? ", async" : "");
    if (event->parameters > 0) {
        ev_appendf(line, ", ");
        append_count(line, event->parameters, "parameter");
    }
    end_line(listing);

    uint32_t shown = 0, continuations = 0;
    for (size_t at = 0; at < event->code.count; at++) {
        uint32_t source_line = line_of(listing, event->spans.items[at]);
        write_operation(listing, event, at, source_line != shown);
        shown = source_line;
        if (event->code.items[at].code == EV_OP_AWAIT) {
            ev_appendf(line, "event %zu.%u: continuation of %s, after the await on line %u", number,
                       ++continuations, event->name, source_line);
            end_line(listing);
            shown = 0;
        }
    }
    for (size_t i = 0; i < event->handlers.count; i++) {
        const EvHandler *handler = &event->handlers.items[i];
        if (handler->from == handler->to)
            continue;
        ev_appendf(line, "  a throw from %u to %u goes to %u", handler->from, handler->to - 1,
                   handler->target);
        end_line(listing);
    }
}

static void write_settings(Listing *listing)
{
    const EvScenario *scenario = listing->scenario;
    EvBuffer *line = &listing->line;
    bool has_browser = false;
    for (size_t i = 0; i < scenario->world.host_count; i++) {
        ev_appendf(line, "%s %s", i == 0 ? "host" : ",", ev_host_name(scenario->world.hosts[i]));
        has_browser |= !ev_host_is_node(scenario->world.hosts[i]);
    }
    ev_appendf(line, "%s; jitter %" PRId64 "ms", scenario->world.module ? "; module" : "",
               scenario->world.jitter);
    if (has_browser)
        ev_appendf(line, "; refresh %d", scenario->world.refresh);
    if (scenario->world.faults > 0)
        ev_appendf(line, "; faults %" PRIu32, scenario->world.faults);
    if (scenario->world.until != EV_FOREVER)
        ev_appendf(line, "; until %" PRId64 "ms", scenario->world.until);
    end_line(listing);
    if (scenario->world.script != NULL) {
        ev_appendf(line, "script ");
        ev_append_quoted(line, ev_str(scenario->world.script));
        ev_appendf(line, ": JavaScript runs as it is, and has no event list");
        end_line(listing);
    }
}

/* Starts the line of a directive, under `heading` if it is the first of its kind. */
static void begin_entry(Listing *listing, size_t index, const char *heading, EvSpan span)
{
    if (index == 0) {
        end_line(listing);
        ev_appendf(&listing->line, "%s:", heading);
        end_line(listing);
    }
    ev_appendf(&listing->line, "  line %-4u ", line_of(listing, span));
}

static void append_window(EvBuffer *line, EvWindow window)
{
    if (window.most == EV_FOREVER)
        ev_appendf(line, "anytime");
    else if (window.least == window.most)
        ev_appendf(line, "%" PRId64 "ms", window.least);
    else
        ev_appendf(line, "%" PRId64 "ms..%" PRId64 "ms", window.least, window.most);
}

static void append_answers(EvBuffer *line, const EvWorld *world, const EvRoute *route)
{
    for (uint32_t turn = 0; turn < route->turn_count; turn++) {
        for (uint32_t i = 0; i < route->turns[turn].count; i++) {
            EvReply reply = ev_reply(world, route->turns[turn].first + i);
            ev_appendf(line, "%s", i > 0 ? " or " : turn > 0 ? " then " : " ");
            if (reply.status == 0) {
                ev_appendf(line, "fails");
                continue;
            }
            if (reply.status != 200)
                ev_appendf(line, "status %d ", reply.status);
            ev_append_quoted(line, reply.body);
        }
    }
}

static void write_world(Listing *listing)
{
    const EvScenario *scenario = listing->scenario;
    const EvElementDecl *elements = scenario->world.elements.items;
    EvBuffer *line = &listing->line;
    for (size_t i = 0; i < scenario->world.elements.count; i++) {
        begin_entry(listing, i, "elements", elements[i].span);
        ev_append(line, elements[i].name);
        if (elements[i].parent >= 0)
            ev_appendf(line, " in %.*s", EV_STR_ARG(elements[elements[i].parent].name));
        end_line(listing);
    }
    for (size_t i = 0; i < scenario->world.inputs.count; i++) {
        const EvInput *input = &scenario->world.inputs.items[i];
        begin_entry(listing, i, "inputs", input->span);
        ev_appendf(line, "at ");
        append_window(line, input->window);
        ev_appendf(line, " ");
        ev_append_visible(line, input->type);
        ev_appendf(line, " %.*s ", EV_STR_ARG(elements[input->element].name));
        if (input->value_kind == EV_INPUT_STRING)
            ev_append_quoted(line, input->value);
        else
            ev_append(line, input->value);
        end_line(listing);
    }
    for (size_t i = 0; i < scenario->world.routes.count; i++) {
        const EvRoute *route = &scenario->world.routes.items[i];
        begin_entry(listing, i, "network", route->span);
        ev_append_quoted(line, route->pattern);
        ev_appendf(line, " ");
        append_window(line, route->window);
        append_answers(line, &scenario->world, route);
        end_line(listing);
    }
}

static void append_claim(EvBuffer *line, const EvScenario *scenario, const EvClaim *claim)
{
    static const struct {
        const char *before, *after;
    } words[] = {
        [EV_CLAIM_OUTPUT] = {"output ", ""},
        [EV_CLAIM_PRINTED] = {"", ""},
        [EV_CLAIM_ONCE] = {"", " once"},
        [EV_CLAIM_LAST] = {"", " last"},
        [EV_CLAIM_BEFORE] = {"", ""},
        [EV_CLAIM_WITHIN] = {"", " within "},
        [EV_CLAIM_WITHIN_OF] = {"", " within "},
        [EV_CLAIM_PAINTED] = {"painted ", ""},
        [EV_CLAIM_PAINTED_LAST] = {"painted ", " last"},
        [EV_CLAIM_BLOCKED] = {"blocked ", ""},
        [EV_CLAIM_STARVED] = {"starved", ""},
        [EV_CLAIM_CRASHED] = {"crashed", ""},
        [EV_CLAIM_STUCK] = {"stuck", ""},
        [EV_CLAIM_EXIT] = {"exit ", ""},
    };
    EvClaimKind kind = claim->kind;
    ev_appendf(line, "%s", words[kind].before);
    if (kind == EV_CLAIM_PAINTED || kind == EV_CLAIM_PAINTED_LAST)
        ev_appendf(line, "%.*s ", EV_STR_ARG(scenario->world.elements.items[claim->element].name));
    for (size_t i = 0; i < claim->line_count; i++) {
        ev_appendf(line, "%s", i == 0 ? "" : kind == EV_CLAIM_BEFORE ? " before " : ", ");
        ev_append_quoted(line, claim->lines[i]);
    }
    ev_appendf(line, "%s", words[kind].after);
    if (kind == EV_CLAIM_WITHIN || kind == EV_CLAIM_WITHIN_OF || kind == EV_CLAIM_BLOCKED) {
        ev_append_ms(line, claim->time_us);
        ev_appendf(line, "ms");
    }
    if (kind == EV_CLAIM_EXIT)
        ev_appendf(line, "%d", claim->exit_code);
    if (kind == EV_CLAIM_WITHIN_OF) {
        ev_appendf(line, " of ");
        ev_append_visible(line, scenario->world.inputs.items[claim->input].type);
    }
}

static void write_claim(Listing *listing, size_t index)
{
    static const char *const quantifiers[] = {"always", "sometimes", "never"};
    const EvClaim *claim = &listing->scenario->world.claims.items[index];
    EvBuffer *line = &listing->line;
    begin_entry(listing, index, "expectations", claim->span);
    const char *separator = "on ";
    for (int host = 0; claim->hosts != EV_ON_ALL && host < EV_HOST_COUNT; host++) {
        if ((claim->hosts & 1U << host) != 0) {
            ev_appendf(line, "%s%s", separator, ev_host_name((EvHost)host));
            separator = ", ";
        }
    }
    ev_appendf(line, "%s%s %s", claim->hosts != EV_ON_ALL ? " " : "",
               quantifiers[claim->quantifier], claim->negated ? "not " : "");
    append_claim(line, listing->scenario, claim);
    end_line(listing);
}

void ev_listing_write(const EvScenario *scenario, FILE *out)
{
    Listing listing = {.scenario = scenario, .out = out};
    write_settings(&listing);
    for (size_t i = 0; i < scenario->program.events.count; i++)
        write_event(&listing, i);
    write_world(&listing);
    for (size_t i = 0; i < scenario->world.claims.count; i++)
        write_claim(&listing, i);
    free(listing.line.items);
}
