/* Scenarios for the shortcuts of a search: requests that are equal but for their times, requests
 * with no window, and timers that wait in single file, each with what could tell them apart. */
#include "base/hash.h"
#include "generate.h"
#include "template.h"

typedef struct {
    Grower grower;
    bool is_browser, is_out_of_line;
    int delay; /* That most timers have. */
} Generator;

/* What each of the twins does next. They share `n`, `flag` and `shared`. */
static const char *const steps[] = {
    "await fetch(~)",
    "await fetch(~); n += 1",
    "if (n == $) { await fetch(~) }",
    "if (!flag) { flag = true; await fetch(~); flag = false }",
    "if (shared == null) { shared = fetch(~).then { n += 1 } }; await shared",
    "if (true) { let seen = n; await fetch(~); n = seen + 1 }",
    "if (n == $) { log # }",
    "log await Promise.race([fetch(~, #), sleep($)])",
    "assert(n != $ || !flag)",
    "await sleep($)",
    "work $",
    "n += 1",
    "log id",
};

/* What runs beside them. */
static const char *const others[] = {
    "setTimeout($) { log n }",          "setTimeout(4) { log n }",
    "setTimeout(7) { assert(n != $) }", "fetch(~).then { log n; flag = !flag }",
    "setTimeout($) { twin(0) }",        "fetch(~).then { twin(0) }",
    "fetch(~).then { twin(1) }",
};

static const char *const starts[] = {
    "repeat (2) { twin(0) }",
    "repeat (3) { twin(0) }",
    "repeat (2) { twin(0); work 1 }",
    "repeat (3) { twin(0); work 0.6 }",
    "twin(0); twin(1); twin(0)",
    "Promise.all([twin(0), twin(0)]).then { log n }",
    "repeat (2) { fetch(~).then { twin(0) } }",
};

/* Requests that leave no mark of their order, so that many zones come to one heap. */
static const char *const unmarked[] = {
    "fetch(~).then(count)",
    "fetch(~).then(count)",
    "fetch(~).then { count() }",
    "fetch(~).then { count(); if (n == 2) { log # } }",
    "fetch(~).then { count(); if (n == 3) { log # } }",
    "fetch(~).then { count(); work 1 }",
    "fetch(~).then { fetch(~).then(count) }",
    "fetch(~).then { setTimeout(count, $) }",
};

static void begin(Generator *generator, EvBuffer *text, uint64_t seed, int most_jitter)
{
    static const char *const hosts[] = {"browser", "firefox", "node", "node20", "node18"};
    Grower *grower = &generator->grower;
    grower->text = text;
    grower->random = ev_mix(seed, 1);
    grower->longest_time = 3;
    int host = roll(grower, EV_COUNT(hosts));
    generator->is_browser = host < 2;
    ev_appendf(text, "host %s\njitter %d\n", hosts[host], roll(grower, (size_t)most_jitter + 1));
}

static void add_unmarked(Grower *grower)
{
    expand(grower, "let n = 0\nfunction count() { n += 1 }\n");
    /* The least zone that holds two of these may hold the third, or times that none has. */
    bool has_gaps = roll(grower, 2) == 0;
    grower->longest_time = has_gaps ? 8 : 3;
    if (has_gaps)
        expand(grower, "fetch(choose(~, ~, ~, ~)).then { log # }\n");
    for (int more = (has_gaps ? 0 : 3) + roll(grower, 2); more > 0; more--) {
        expand(grower, PICK(grower, unmarked));
        ev_appendf(grower->text, "\n");
    }
    for (int more = 2; more > 0; more--)
        ev_appendf(grower->text, "setTimeout(%d) { log n }\n", 2 + roll(grower, 7));
}

void generate_twins(EvBuffer *text, uint64_t seed)
{
    Generator generator = {0};
    Grower *grower = &generator.grower;
    if (seed % 3 > 0) {
        begin(&generator, text, seed, 0);
        add_unmarked(grower);
        return;
    }
    begin(&generator, text, seed, 1);
    /* Within a function, the variables are cells that only the requests lead to. */
    bool is_wrapped = roll(grower, 3) == 0;
    ev_appendf(text, "%slet n = 0; let flag = false; let shared = null; let ended = 0\n",
               is_wrapped ? "function main() {\n" : "");
    expand(grower, "async function twin(id) {\nawait fetch(~)\n");
    for (int more = 1 + roll(grower, 3); more > 0; more--) {
        expand(grower, PICK(grower, steps));
        ev_appendf(text, "\n");
    }
    expand(grower, "ended += 1; if (ended == 2) { log \"two\" }\n}\n");
    expand(grower, PICK(grower, starts));
    for (int more = roll(grower, 3); more > 0; more--) {
        ev_appendf(text, "\n");
        expand(grower, PICK(grower, others));
    }
    ev_appendf(text, "\n%s", is_wrapped ? "}\nmain()\n" : "");
    if (roll(grower, 2) == 0)
        ev_appendf(text, "expect \"two\" within %d\n", 4 + roll(grower, 12));
    if (roll(grower, 2) == 0)
        expand(grower, "expect never \"$\"\n");
}

/* What one of a crowd does when its request ends. Only those that hold the list `box` keep it. */
static const char *const on_reply[] = {
    "n += 1",
    "n += 1",
    "log id",
    "log n",
    "await fetch()",
    "if (n == $) { await fetch() }",
    "if (n == 0) { fetch().then { n += 1 } }",
    "box.push(id); log box",
    "boxes.shift()",
    "boxes.push(boxes.shift())",
    "boxes = [[], boxes]",
    "log boxes",
    "await Promise.race([fetch(), fetch()])",
    "await sleep(0)",
    "if (id == 1) { await fetch(~) }",
    "work 0.6",
    "assert(n != $ || id != 1)",
};

static const char *const beside_crowd[] = {
    "requestIdleCallback { log n }", "setTimeout(0) { n += 1 }",    "setTimeout($) { log n }",
    "postMessage { log n }",         "fetch().then { boxes = [] }",
};

void generate_crowd(EvBuffer *text, uint64_t seed)
{
    Grower grower = {.text = text, .random = ev_mix(seed, 2), .longest_time = 1};
    ev_appendf(text, "host %s\n", roll(&grower, 4) == 0 ? "firefox" : "browser");
    ev_appendf(text, "jitter %d\n", roll(&grower, 4) == 0);
    ev_appendf(text, "faults %d\n", roll(&grower, 8) == 0);
    /* Brute force needs an end to the times at which a request may come. */
    ev_appendf(text, "until %d\n", roll(&grower, 4));
    expand(&grower, "let n = 0; let boxes = [[], []]\n"
                    "async function one(id, box) {\nawait fetch()\n");
    for (int more = 1 + roll(&grower, 3); more > 0; more--) {
        expand(&grower, PICK(&grower, on_reply));
        ev_appendf(text, "\n");
    }
    ev_appendf(text, "}\n");
    for (int more = 2 + roll(&grower, 3); more > 0; more--)
        expand(&grower, roll(&grower, 2) == 0 ? "one($, boxes[$])\n" : "one($, [])\n");
    if (roll(&grower, 2) == 0)
        expand(&grower, PICK(&grower, beside_crowd));
    expand(&grower, "\nexpect never \"$\"\nexpect sometimes \"2\" last\n");
}

static const char *const in_line[] = {
    "queueMicrotask @", "work 0.6", "work $", "log #", "Promise.resolve().then @",
};

/* `%d` is the delay. */
static const char *const timers[] = {
    "setTimeout(%d) @",
    "setTimeout(%d) @",
    "repeat (2) { setTimeout(%d) @ }",
    "async { await sleep(%d); log # }",
    "if (true) { let t = setTimeout(%d) @; queueMicrotask { clearTimeout(t) } }",
    "if (true) { let t = null; setTimeout(%d) { clearTimeout(t) }; t = setTimeout(2) @ }",
};

static const char *const out_of_line[] = {
    "setTimeout($) @", "setTimeout($) @", "setTimeout(~) @", "log now()",
    "throw #",         "fetch($).then @", "work ~",          "Promise.reject(#)",
};

static const char *const out_of_line_on_node[] = {
    "setTimeout(%d) @.unref()",
    "if (true) { let t = setTimeout(%d) @; setTimeout(2) { t.refresh() } }",
    ("if (true) { setTimeout(%d) @; work 1; let t = setTimeout(%d) @; t.unref(); "
     "on(\"beforeExit\") { clearTimeout(t) } }"),
    ("on(\"uncaughtException\") { log # }; setTimeout(%d) { nextTick @; throw # }; "
     "setTimeout(%d) @"),
    "nextTick @",
    "setImmediate @",
};

static void open_block(Grower *grower)
{
    expand(grower, "log #");
}

static void expand_with_delay(Generator *generator, const char *template)
{
    EvBuffer filled = {0};
    for (const char *mark; (mark = strstr(template, "%d")) != NULL; template = mark + 2)
        ev_appendf(&filled, "%.*s%d", (int)(mark - template), template, generator->delay);
    ev_appendf(&filled, "%s", template);
    expand(&generator->grower, ev_buffer_text(&filled));
    free(filled.items);
}

/* Two statements that are out of line would each hide that the other went unnoticed. */
static void timer_statement(Grower *grower)
{
    Generator *generator = (Generator *)grower;
    int kind = roll(grower, 100);
    generator->delay += kind < 5;
    if (kind < 60 || generator->is_out_of_line) {
        expand_with_delay(generator, kind % 3 > 0 ? PICK(grower, timers) : PICK(grower, in_line));
        return;
    }
    generator->is_out_of_line = true;
    expand_with_delay(generator, kind < 75 || generator->is_browser
                                     ? PICK(grower, out_of_line)
                                     : PICK(grower, out_of_line_on_node));
}

void generate_timers(EvBuffer *text, uint64_t seed)
{
    Generator generator = {.grower = {.open_block = open_block, .statement = timer_statement}};
    Grower *grower = &generator.grower;
    begin(&generator, text, seed, 2);
    generator.delay = roll(grower, 3);
    grower->statements_left = 2 + roll(grower, 3);
    add_statements(grower);
    expand(grower, "expect \"1\" before \"2\"\n");
    if (roll(grower, 4) == 0)
        expand(grower,
               roll(grower, 2) == 0 ? "expect \"2\" within $\n" : "expect never blocked $\n");
}
