#include "generate.h"

#include "base/hash.h"
#include "template.h"

typedef struct {
    Grower grower;
    bool is_browser, has_until, has_worker, in_worker;
} Generator;

static const char *const anywhere[] = {
    "setTimeout($) @",
    "setTimeout($) @",
    "setTimeout(0) @",
    "setTimeout(~) @",
    "fetch(~).then @",
    "fetch(~).then @",
    "postMessage @",
    "queueMicrotask @",
    "work ~",
    "work 0.6",
    "work $",
    "async { await sleep($); log #; await fetch(~); log # }",
    "Promise.race([fetch(~, #), fetch(~, #)]).then { v => log v }",
    "if (true) { let t = setTimeout($) @; fetch(~).then { clearTimeout(t) } }",
    ("if (true) { let n = 0; let t = setInterval($) { log #; n += 1; "
     "if (n == 2) { clearInterval(t) } } }"),
};

static const char *const rarely[] = {
    "log now()", "work 101",          "work 99..101",
    "throw #",   "Promise.reject(#)", "fetch(99..102).then @",
};

static const char *const on_node[] = {
    "setImmediate @",
    "setImmediate @",
    "nextTick @",
    "io(~) @",
    "io(~) @",
    "onClose @",
    "setTimeout($) @.unref()",
    "if (true) { let t = setTimeout($) @; io(~) { t.refresh() } }",
};

static const char *const in_browser[] = {
    "requestAnimationFrame @",
    "requestAnimationFrame @",
    "requestIdleCallback @",
    "scheduler.postTask(\"user-blocking\") @",
    "scheduler.postTask(\"background\") @",
    "scheduler.postTask @",
    "scheduler.yield().then @",
    "box.textContent = #",
    "box.addEventListener(\"click\", \"once\") @",
};

static const char *const by_chance[] = {
    "log choose(#, #)",
    "if (choose(true, false)) @",
    "setTimeout(choose($, $)) @",
    "if (true) { let v = choose(#, #); setTimeout($) { log v } }",
    "fetch(~, #).then { v => log v }.catch @",
};

static void open_block(Grower *grower)
{
    expand(grower, "log #");
}

static void statement(Grower *grower)
{
    Generator *generator = (Generator *)grower;
    int kind = roll(grower, 100);
    if (kind < 2 && !generator->has_worker) {
        generator->has_worker = generator->in_worker = true;
        expand(grower,
               "if (true) { let w = Worker { parent => setTimeout($) @; parent.post(#) }; ");
        generator->in_worker = false;
        expand(grower, "w.onMessage { v => log v } }");
    } else if (kind < 8 && generator->has_until) {
        expand(grower, roll(grower, 2) == 0 ? "fetch(anytime).then @" : "setInterval(3) { log # }");
    } else if (kind < 14) {
        expand(grower, PICK(grower, rarely));
    } else if (kind < 24) {
        expand(grower, PICK(grower, by_chance));
    } else if (kind < 64 || generator->in_worker) {
        expand(grower, PICK(grower, anywhere));
    } else if (kind < 66 && !generator->is_browser) {
        expand(grower, "exit(choose(0, 1, 2))");
    } else {
        expand(grower, generator->is_browser ? PICK(grower, in_browser) : PICK(grower, on_node));
    }
}

/* The oracle judges these too, so it does not matter whether they hold. */
static void claims(Generator *generator)
{
    Grower *grower = &generator->grower;
    int lines[4];
    for (size_t i = 0; i < EV_COUNT(lines); i++)
        lines[i] = 1 + roll(grower, (size_t)grower->lines + 1);
    ev_appendf(grower->text, "expect \"%d\" before \"%d\"\n", lines[0], lines[0] + 1);
    ev_appendf(grower->text, "expect sometimes \"%d\" last\n", lines[1]);
    ev_appendf(grower->text, "expect \"%d\" within ", lines[2]);
    expand(grower, "$\nexpect never blocked $\n");
    if (generator->is_browser)
        ev_appendf(grower->text,
                   "expect \"click\" within %d of click\nexpect never painted box \"%d\"\n",
                   lines[0] % 5, lines[3]);
    else
        ev_appendf(grower->text, "expect never exit %d\n", lines[3] % 3);
}

void generate_scenario(EvBuffer *text, uint64_t seed)
{
    static const char *const browsers[] = {"browser", "browser", "chromium", "firefox"};
    static const char *const nodes[] = {"node", "node26", "node20", "node18"};
    Generator generator = {.grower = {.text = text,
                                      .random = ev_mix(seed, 0),
                                      .longest_time = 4,
                                      .open_block = open_block,
                                      .statement = statement}};
    Grower *grower = &generator.grower;
    generator.is_browser = roll(grower, 2) == 0;
    generator.has_until = roll(grower, 5) == 0;
    grower->statements_left = 2 + roll(grower, 6);
    ev_appendf(text, "host %s\n",
               generator.is_browser ? PICK(grower, browsers) : PICK(grower, nodes));
    ev_appendf(text, "jitter %d\n", roll(grower, 3));
    ev_appendf(text, "faults %d\n", roll(grower, 5) == 0 ? 1 + roll(grower, 2) : 0);
    if (generator.has_until)
        ev_appendf(text, "until %d\n", 3 + roll(grower, 6));
    if (roll(grower, 8) == 0)
        ev_appendf(text, "module\n");
    if (generator.is_browser) {
        ev_appendf(text, "refresh %d\nelement box\n", roll(grower, 4) == 0 ? 60 : 400);
        expand(grower, "at ~ click box\nbox.addEventListener(\"click\") { log \"click\" }\n");
    }
    add_statements(grower);
    claims(&generator);
}
