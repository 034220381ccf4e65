/* A scenario grows from templates, in which `@` is a block, `#` a fresh line to print, `$` a time
 * and `~` a time or a window. */
#include "generate.h"

#include "base/hash.h"

typedef struct {
    EvBuffer *text;
    uint64_t random;
    int statements_left, lines;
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

static int roll(Generator *generator, size_t sides)
{
    generator->random = ev_mix(generator->random, 1);
    return (int)((generator->random >> 33) % sides);
}

#define PICK(generator, list) ((list)[roll(generator, EV_COUNT(list))])

static void statement(Generator *generator);

static void expand(Generator *generator, const char *template)
{
    EvBuffer *text = generator->text;
    for (const char *at = template; *at != '\0'; at++) {
        if (*at == '@') {
            expand(generator, "{ log #");
            for (int more = roll(generator, 3); more > 0 && generator->statements_left > 0;
                 more--) {
                ev_appendf(text, "; ");
                statement(generator);
            }
            ev_appendf(text, " }");
        } else if (*at == '#') {
            ev_appendf(text, "\"%d\"", ++generator->lines);
        } else if (*at == '$' || *at == '~') {
            int least = roll(generator, 5);
            ev_appendf(text, "%d", least);
            if (*at == '~' && roll(generator, 3) > 0)
                ev_appendf(text, "..%d", least + 1 + roll(generator, 3));
        } else {
            EV_PUSH(*text, *at);
        }
    }
}

static void statement(Generator *generator)
{
    generator->statements_left--;
    int kind = roll(generator, 100);
    if (kind < 2 && !generator->has_worker) {
        generator->has_worker = generator->in_worker = true;
        expand(generator,
               "if (true) { let w = Worker { parent => setTimeout($) @; parent.post(#) }; ");
        generator->in_worker = false;
        expand(generator, "w.onMessage { v => log v } }");
    } else if (kind < 8 && generator->has_until) {
        expand(generator,
               roll(generator, 2) == 0 ? "fetch(anytime).then @" : "setInterval(3) { log # }");
    } else if (kind < 14) {
        expand(generator, PICK(generator, rarely));
    } else if (kind < 60 || generator->in_worker) {
        expand(generator, PICK(generator, anywhere));
    } else {
        expand(generator,
               generator->is_browser ? PICK(generator, in_browser) : PICK(generator, on_node));
    }
}

/* The oracle judges these too, so it does not matter whether they hold. */
static void claims(Generator *generator)
{
    int lines[4];
    for (size_t i = 0; i < EV_COUNT(lines); i++)
        lines[i] = 1 + roll(generator, (size_t)generator->lines + 1);
    ev_appendf(generator->text, "expect \"%d\" before \"%d\"\n", lines[0], lines[0] + 1);
    ev_appendf(generator->text, "expect sometimes \"%d\" last\n", lines[1]);
    ev_appendf(generator->text, "expect \"%d\" within ", lines[2]);
    expand(generator, "$\nexpect never blocked $\n");
    if (generator->is_browser)
        ev_appendf(generator->text,
                   "expect \"click\" within %d of click\nexpect never painted box \"%d\"\n",
                   lines[0] % 5, lines[3]);
}

void generate_scenario(EvBuffer *text, uint64_t seed)
{
    static const char *const hosts[] = {"browser", "browser", "browser",
                                        "node",    "node20",  "node18"};
    Generator generator = {.text = text, .random = ev_mix(seed, 0)};
    const char *host = PICK(&generator, hosts);
    generator.is_browser = strcmp(host, "browser") == 0;
    generator.has_until = roll(&generator, 5) == 0;
    generator.statements_left = 2 + roll(&generator, 6);
    ev_appendf(text, "host %s\njitter %d\n", host, roll(&generator, 3));
    if (generator.has_until)
        ev_appendf(text, "until %d\n", 3 + roll(&generator, 6));
    if (roll(&generator, 8) == 0)
        ev_appendf(text, "module\n");
    if (generator.is_browser) {
        ev_appendf(text, "refresh %d\nelement box\n", roll(&generator, 4) == 0 ? 60 : 400);
        expand(&generator, "at ~ click box\nbox.addEventListener(\"click\") { log \"click\" }\n");
    }
    while (generator.statements_left > 0) {
        statement(&generator);
        ev_appendf(text, "\n");
    }
    claims(&generator);
}
