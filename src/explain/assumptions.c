#include "explain/assumptions.h"

#include "explain/retell.h"
#include "search/goals/stall.h"
#include "trace/phrases.h"

/* What runs a script in the place of the host's own engine. */
#ifdef __EMSCRIPTEN__
#define STAND_IN "the JavaScript engine at hand"
#else
#define STAND_IN "QuickJS"
#endif

typedef struct {
    const EvSettings *settings;
    const EvCoverage *coverage;
    EvBuffer text;
} Basis;

static bool took(const Basis *basis, EvTook what)
{
    return basis->coverage->givens[what].is_taken;
}

static void say_where(Basis *basis, EvTook what)
{
    ev_say_place(&basis->text, &basis->settings->world->sources,
                 basis->coverage->givens[what].span);
}

/* An option, as the user of a command or of everyOrder writes it. */
static void say_option(Basis *basis, const char *before, const char *name, const char *after)
{
    ev_appendf(&basis->text, basis->coverage->is_of_test ? "%s`%s`%s" : "%s--%s%s", before, name,
               after);
}

/* A stall shows only against something else that keeps time. */
static bool can_stall_matter(const Basis *basis)
{
    const EvWorld *world = basis->settings->world;
    for (size_t i = 0; i < world->claims.count; i++) {
        EvClaimKind kind = world->claims.items[i].kind;
        if (kind == EV_CLAIM_WITHIN || kind == EV_CLAIM_WITHIN_OF || kind == EV_CLAIM_BLOCKED)
            return true;
    }
    return took(basis, EV_TOOK_PACE) || took(basis, EV_TOOK_TIME) || world->until != EV_FOREVER;
}

static void say_jitter(Basis *basis)
{
    if (!can_stall_matter(basis) || basis->settings->jitter >= EV_BOUNDLESS)
        return;
    if (basis->settings->jitter == 0) {
        ev_appendf(&basis->text, "the thread never stalls");
    } else {
        ev_appendf(&basis->text, "the thread stalls for at most ");
        ev_say_time(&basis->text, basis->settings->jitter * 1000);
    }
    say_option(basis, " (", "jitter", ")");
}

static void say_faults(Basis *basis)
{
    if (!basis->coverage->is_of_test || !took(basis, EV_TOOK_NO_FAILURE))
        return;
    ev_appendf(&basis->text, "no call");
    say_where(basis, EV_TOOK_NO_FAILURE);
    say_option(basis, " fails (", "faults", ")");
}

static void say_network(Basis *basis)
{
    if (basis->coverage->is_of_test) {
        if (!took(basis, EV_TOOK_PLAIN_REPLY))
            return;
        ev_appendf(&basis->text, "a fetch of another host");
        say_where(basis, EV_TOOK_PLAIN_REPLY);
        ev_appendf(&basis->text, " is not sent, and gets an empty 200 (`allow`)");
        return;
    }
    if (took(basis, EV_TOOK_NO_FAILURE))
        ev_appendf(&basis->text, basis->settings->world->routes.count > 0
                                     ? "no request fails unless a `network` line says so (--faults)"
                                     : "no request fails (--faults)");
    if (!took(basis, EV_TOOK_PLAIN_REPLY))
        return;
    ev_appendf(&basis->text, took(basis, EV_TOOK_NO_FAILURE) ? ", and one" : "a request");
    ev_appendf(&basis->text, " with no `network` line gets an empty 200");
    say_where(basis, EV_TOOK_PLAIN_REPLY);
}

static void say_disk(Basis *basis)
{
    if (took(basis, EV_TOOK_TRIP)) {
        ev_appendf(&basis->text, "the disk does not fail, and each trip to the thread pool");
        say_where(basis, EV_TOOK_TRIP);
        ev_appendf(&basis->text, " takes at most 100 ms");
    }
    if (took(basis, EV_TOOK_WHOLE_BUFFER)) {
        ev_appendf(&basis->text, took(basis, EV_TOOK_TRIP) ? ", and a write" : "a write");
        say_where(basis, EV_TOOK_WHOLE_BUFFER);
        ev_appendf(&basis->text, " never sees its buffer in mid-change");
    }
}

static void say_environment(Basis *basis)
{
    if (!took(basis, EV_TOOK_NO_ENVIRONMENT))
        return;
    ev_appendf(&basis->text, "process.env");
    say_where(basis, EV_TOOK_NO_ENVIRONMENT);
    ev_appendf(&basis->text, " starts empty (--runtime node)");
}

static void say_real_value(Basis *basis)
{
    if (!took(basis, EV_TOOK_REAL_VALUE))
        return;
    ev_appendf(&basis->text, "nothing hangs on a value");
    say_where(basis, EV_TOOK_REAL_VALUE);
    ev_appendf(&basis->text, " that each process has anew, such as its id or a key");
}

static void say_engine(Basis *basis)
{
    static const struct {
        EvTook what;
        const char *difference;
    } ways[] = {{EV_TOOK_WORDING, "how it words errors and stack traces"},
                {EV_TOOK_DEEP_STACK, "how deep calls can nest"},
                {EV_TOOK_TRUE_ORDER, "how it sorts by a faulty comparison"},
                {EV_TOOK_ROUNDING, "the last digit of a function of Math"}};
    for (size_t i = 0; i < EV_COUNT(ways); i++) {
        if (!took(basis, ways[i].what))
            continue;
        ev_appendf(&basis->text, "%s %s",
                   basis->text.count > 0 ? ", or"
                                         : "it does not matter that " STAND_IN " differs in",
                   ways[i].difference);
        say_where(basis, ways[i].what);
    }
    if (basis->text.count > 0 && ev_host_is_node(basis->settings->host))
        ev_appendf(&basis->text, " (--runtime node)");
}

static const char *runs_option(const Basis *basis)
{
    return basis->coverage->is_of_test    ? "`runs`"
           : basis->coverage->offers_runs ? "--runs"
                                          : "explore --runs";
}

static void say_random(Basis *basis)
{
    if (!took(basis, EV_TOOK_RANDOM))
        return;
    ev_appendf(&basis->text, "Math.random");
    say_where(basis, EV_TOOK_RANDOM);
    if (basis->coverage->runs == 0) {
        ev_appendf(&basis->text, " gives its usual numbers (%s samples others)",
                   runs_option(basis));
        return;
    }
    ev_appendf(&basis->text, " does no worse than in ");
    ev_say_many(&basis->text, basis->coverage->runs, "sampled run");
    ev_appendf(&basis->text, " (%s", runs_option(basis));
    say_option(basis, ", ", "seed", ")");
}

static void say_clock(Basis *basis)
{
    if (!took(basis, EV_TOOK_TIME))
        return;
    ev_appendf(&basis->text, "code takes no time, and the clock");
    say_where(basis, EV_TOOK_TIME);
    if (!took(basis, EV_TOOK_DATE))
        say_option(basis, " moves in whole ms (", "jitter", " lets more pass)");
    else
        ev_appendf(
            &basis->text,
            " starts at a fixed date; other dates and a lead of 1 ms on timers are %s sampled (%s)",
            basis->coverage->runs > 0 ? "only" : "not", runs_option(basis));
}

static void say_lateness(Basis *basis)
{
    if (!took(basis, EV_TOOK_LATENESS))
        return;
    bool is_proof = basis->coverage->cut == EV_CUT_NONE;
    ev_appendf(&basis->text, is_proof ? "each event from outside" : "events from outside");
    say_where(basis, EV_TOOK_LATENESS);
    ev_appendf(&basis->text, is_proof ? " is at most " : " are at most ");
    ev_say_time(&basis->text, basis->settings->world->late * 1000);
    say_option(basis, is_proof ? " late (" : " late in all (", "late", ")");
}

static void say_host(Basis *basis)
{
    if (basis->settings->world->host_is_guessed)
        ev_appendf(&basis->text, "the host is %s, which is a guess (--host)",
                   ev_host_name(basis->settings->host));
}

static bool has_kind(const EvAssumptions *list, const char *kind)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].kind, kind) == 0)
            return true;
    }
    return false;
}

/* `say` says nothing if no run relied on it. */
static void add(EvAssumptions *list, Basis basis, const char *kind, void (*say)(Basis *basis))
{
    if (!has_kind(list, kind))
        say(&basis);
    if (basis.text.count > 0)
        EV_PUSH(*list, (EvAssumption){kind, basis.text});
}

void ev_assumptions_add_but_host(EvAssumptions *list, const EvSettings *settings,
                                 const EvCoverage *coverage)
{
    Basis basis = {settings, coverage, {0}};
    add(list, basis, "jitter", say_jitter);
    add(list, basis, "network", say_network);
    add(list, basis, "late", say_lateness);
    add(list, basis, "faults", say_faults);
    add(list, basis, "disk", say_disk);
    add(list, basis, "random", say_random);
    add(list, basis, "clock", say_clock);
    add(list, basis, "environment", say_environment);
    add(list, basis, "process", say_real_value);
    add(list, basis, "engine", say_engine);
}

void ev_assumptions_add(EvAssumptions *list, const EvSettings *settings, const EvCoverage *coverage)
{
    ev_assumptions_add_but_host(list, settings, coverage);
    add(list, (Basis){settings, coverage, {0}}, "host", say_host);
}

void ev_assumptions_free(EvAssumptions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].text.items);
    free(list->items);
}

/* Short ones share a line. */
void ev_say_assumptions(EvBuffer *out, const EvAssumptions *list, const char *indent)
{
    enum {
        WIDTH = 110
    };
    size_t start = out->count;
    for (size_t i = 0; i < list->count; i++) {
        EvStr text = ev_buffer_str(&list->items[i].text);
        if (i == 0) {
            ev_appendf(out, "%sassumes: ", indent);
        } else if (out->count - start + text.size < WIDTH) {
            ev_appendf(out, "; ");
        } else {
            ev_appendf(out, ";\n");
            start = out->count;
            ev_appendf(out, "%s         ", indent);
        }
        ev_append(out, text);
    }
    ev_appendf(out, "%s", list->count > 0 ? "\n" : "");
}

void ev_write_assumptions(EvJson *json, const EvAssumptions *list)
{
    ev_json_begin_array(json, "assumes");
    for (size_t i = 0; i < list->count; i++) {
        ev_json_begin_object(json, NULL);
        ev_json_text(json, "kind", list->items[i].kind);
        ev_json_string(json, "text", ev_buffer_str(&list->items[i].text));
        ev_json_end_object(json);
    }
    ev_json_end_array(json);
}
