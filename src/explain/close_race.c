/* Each rival is one plain run, so this is no search: it finds what is likely, not what is possible.
 * docs/conformance.md says how well it foretells real runs. */
#include "explain/close_race.h"

#include <inttypes.h>
#include <time.h>

#include "search/schedule.h"
#include "trace/phrases.h"

enum {
    LONGEST_LOSS = 8,
    SLOW_PRINT_MS = 15, /* Node sets up its standard output for the first line. */
    MOST_READINGS = 64,
    MOST_STEPS = 20000,
    MOST_CPU_MS = 500, /* Of the whole process. Steps do not count the loading of a script. */
    LONGEST_QUOTE = 40
};

typedef enum {
    AS_USUAL,
    NO_LOSS,
    ONE_LOSS,
    SLOW_PRINT,
    FRAME_AT_ONCE,
    WORKER_SOONER,
    WORKER_LATER
} Timing;

typedef struct {
    EvChooser chooser;
    EvWatcher watcher;
    Timing timing;
    int64_t reading, loss; /* For ONE_LOSS: at which reading of the clock, and how much. */
    bool may_print_times;
    EvNames texts;
    EV_VEC(uint32_t) usual; /* The lines of the default run, as numbers in `texts`. */
    size_t usual_texts;     /* The numbers below this. */

    /* Of the run in hand. */
    int64_t readings, frames, lost;
    size_t printed;
    bool has_paid_for_print;
    int64_t stray; /* The text with which it left the usual lines, or -1. */
} Rival;

static int64_t wanted(Rival *rival, const EvChoice *choice)
{
    if (choice->kind == EV_CHOICE_STALL && rival->readings++ == rival->reading &&
        rival->timing == ONE_LOSS)
        return choice->usual + rival->loss;
    if (choice->kind == EV_CHOICE_STALL && rival->timing == SLOW_PRINT && rival->printed > 0 &&
        !rival->has_paid_for_print) {
        rival->has_paid_for_print = true;
        return SLOW_PRINT_MS;
    }
    if (choice->kind == EV_CHOICE_STALL && rival->timing == NO_LOSS)
        return 0;
    if (choice->kind == EV_CHOICE_FRAME && rival->timing == FRAME_AT_ONCE && rival->frames++ == 0)
        return choice->least;
    if (choice->kind == EV_CHOICE_START && rival->timing == WORKER_SOONER)
        return choice->usual / 2;
    if (choice->kind == EV_CHOICE_START && rival->timing == WORKER_LATER)
        return choice->usual * 2;
    return choice->usual;
}

static int64_t answer(EvChooser *chooser, EvSim *sim, const EvChoice *choice)
{
    (void)sim;
    Rival *rival = (Rival *)chooser;
    int64_t given = ev_clamp(wanted(rival, choice), choice->least, choice->most);
    if (choice->kind == EV_CHOICE_STALL)
        rival->lost += given;
    return given;
}

static size_t skip_digits(EvStr text, size_t at)
{
    while (at < text.size && text.bytes[at] >= '0' && text.bytes[at] <= '9')
        at++;
    return at;
}

static bool is_same_but_for_digits(EvStr a, EvStr b)
{
    size_t i = skip_digits(a, 0), j = skip_digits(b, 0);
    while (i < a.size && j < b.size && a.bytes[i] == b.bytes[j]) {
        i = skip_digits(a, i + 1);
        j = skip_digits(b, j + 1);
    }
    return i == a.size && j == b.size;
}

/* A line that tells another time is still the same line, in the same place. */
static bool is_usual(const Rival *rival, uint32_t text)
{
    if (rival->printed == rival->usual.count)
        return false;
    uint32_t usual = rival->usual.items[rival->printed];
    const EvStr *texts = rival->texts.list.items;
    return text == usual || (rival->may_print_times && text >= rival->usual_texts &&
                             is_same_but_for_digits(texts[text], texts[usual]));
}

static void logged(EvWatcher *watcher, EvSim *sim, EvStr line)
{
    Rival *rival = (Rival *)((char *)watcher - offsetof(Rival, watcher));
    if (rival->stray >= 0)
        return;
    uint32_t text = ev_names_add(&rival->texts, line);
    if (rival->timing == AS_USUAL) {
        EV_PUSH(rival->usual, text);
        rival->usual_texts = rival->texts.list.count;
    } else if (!is_usual(rival, text)) {
        rival->stray = text;
        ev_sim_halt(sim, EV_END_ABANDONED, (EvSpan){0}, "%s", "");
    }
    rival->printed++;
}

static bool has_time(void)
{
    return clock() < (clock_t)MOST_CPU_MS * (CLOCKS_PER_SEC / 1000);
}

static bool differs(Rival *rival, EvSim *sim, Timing timing)
{
    if (!has_time())
        return false;
    rival->timing = timing;
    rival->readings = rival->frames = rival->lost = 0;
    rival->printed = 0;
    rival->has_paid_for_print = false;
    rival->stray = -1;
    ev_run_chosen(sim, &rival->chooser);
    return rival->stray >= 0 ||
           (rival->printed < rival->usual.count && sim->result.end != EV_END_LIMIT);
}

static bool loss_matters(Rival *rival, EvSim *sim, int64_t loss, int64_t readings)
{
    rival->loss = loss;
    for (rival->reading = 0; rival->reading < readings; rival->reading++) {
        if (differs(rival, sim, ONE_LOSS))
            return true;
    }
    return false;
}

/* Leaves `rival` as the run that differed. */
static bool find_rival(Rival *rival, EvSim *sim)
{
    differs(rival, sim, AS_USUAL);
    int64_t readings = sim->settings.jitter > 0 ? ev_min(rival->readings, MOST_READINGS) : 0;
    if (differs(rival, sim, NO_LOSS) || differs(rival, sim, FRAME_AT_ONCE))
        return true;
    if (!loss_matters(rival, sim, LONGEST_LOSS, readings))
        return (ev_host_is_node(sim->settings.host) && differs(rival, sim, SLOW_PRINT)) ||
               differs(rival, sim, WORKER_SOONER) || differs(rival, sim, WORKER_LATER);
    Rival longest = *rival;
    for (int64_t loss = 1; loss < LONGEST_LOSS; loss++) {
        if (loss_matters(rival, sim, loss, readings))
            return true;
    }
    longest.texts = rival->texts;
    *rival = longest;
    return true;
}

static void say_rival(EvBuffer *out, const Rival *rival)
{
    static const char *const conditions[] = {[NO_LOSS] = "the script takes no time",
                                             [FRAME_AT_ONCE] = "the first frame comes at once",
                                             [WORKER_SOONER] = "a worker starts sooner",
                                             [WORKER_LATER] = "a worker starts later"};
    if (rival->timing == ONE_LOSS)
        ev_appendf(out, "if the thread loses %" PRId64 " ms", rival->loss);
    else if (rival->timing == SLOW_PRINT)
        ev_appendf(out, "if the first line takes %d ms to print", SLOW_PRINT_MS);
    else
        ev_appendf(out, "if %s", conditions[rival->timing]);
    ev_appendf(out, ", line %zu of the output is ", rival->printed + 1);
    if (rival->stray < 0) {
        ev_appendf(out, "missing");
        return;
    }
    ev_append_char(out, '"');
    ev_say_clipped(out, rival->texts.list.items[rival->stray], LONGEST_QUOTE);
    ev_append_char(out, '"');
}

static void add_note(const Rival *rival, int64_t jitter, EvDiags *diags)
{
    EvBuffer text = {0};
    say_rival(&text, rival);
    EvDiag *note = ev_diag_add(diags, EV_NOTE, (EvSpan){0}, "this order is a close race: %s",
                               ev_buffer_text(&text));
    if (rival->lost > jitter)
        ev_diag_help(note, "`evsim explore --jitter %" PRId64 "` lists the other orders",
                     rival->lost);
    else
        ev_diag_help(note, "`evsim explore` lists the other orders");
    free(text.items);
}

void ev_note_close_race(const EvSim *done, EvDiags *diags)
{
    if (done->guest->traits.runs_alone || done->counters.steps > MOST_STEPS ||
        done->result.end == EV_END_STARVED || done->result.end >= EV_END_LIMIT || !has_time())
        return;
    EvSettings settings = done->settings;
    settings.jitter = settings.jitter > 0 ? ev_max(settings.jitter, SLOW_PRINT_MS + 1) : 0;
    settings.max_steps = (uint64_t)2 * MOST_STEPS;
    Rival rival = {.chooser = {answer},
                   .watcher = {.logged = logged},
                   .may_print_times = done->givens[EV_TOOK_TIME].is_taken};
    EvSim *sim = ev_sim_new(&settings);
    sim->watcher = &rival.watcher;
    if (find_rival(&rival, sim))
        add_note(&rival, done->settings.jitter, diags);
    ev_sim_free(sim);
    ev_names_free(&rival.texts);
    free(rival.usual.items);
}
