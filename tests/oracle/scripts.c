/* Random scripts. Their callbacks mostly print nothing: they put a number in a store (stores.h),
 * which is printed at the end. So orders differ only in the script's memory, where a search could
 * take them for the same. */
#include "generate.h"

#include "base/hash.h"
#include "stores.h"
#include "template.h"

typedef struct {
    Grower grower;
    bool is_browser, is_module, has_files;
    int store_count;
} Generator;

static const char *const anywhere[] = {
    "fetch('/plain').then(() => @, () => @)",
    "fetch('/plain').finally(() => @).catch(() => {})",
    "fetch('/either').then(r => puts[0](r.status % 7), () => @)",
    "fetch('/turns').then(r => r.text()).then(body => puts[0](+body), () => @)",
    "(async () => { const k = +#; await fetch('/plain').catch(() => {}); puts[0](k) })()",
    "Promise.any([fetch('/plain'), fetch('/either')]).then(r => puts[0](r.url.length), () => @)",
    "setTimeout(() => @, $)",
    "queueMicrotask(() => @)",
    "puts[0](choose(+#, +#))",
    "{ const k = choose(+#, +#); setTimeout(() => puts[0](k), $) }",
    "setTimeout(() => @, choose($, $))",
    "puts[0](Date.now() % 4)",
    "{ const then = performance.now(); setTimeout(() => puts[0](performance.now() - then), $) }",
    "{ const t = setTimeout(() => @, $); fetch('/plain').then(() => clearTimeout(t), () => {}) }",
    ("{ let n = 0; "
     "const t = setInterval(() => { puts[0](+#); if (++n == 2) clearInterval(t) }, $) }"),
    ("{ const c = new AbortController; setTimeout(() => c.abort(), $); "
     "fetch('/plain', c).then(() => @, () => @) }"),
    ("{ const {port1, port2} = new MessageChannel; port2.postMessage(choose(+#, +#)); "
     "port1.onmessage = e => { puts[0](e.data); port1.close() } }"),
};

static const char *const on_node[] = {
    "setImmediate(() => @)",
    "process.nextTick(() => @)",
    "setTimeout(() => @, $).unref()",
    "{ const t = setTimeout(() => @, $); fetch('/plain').then(() => t.refresh(), () => {}) }",
    "process.exitCode = choose(0, +#)",
    "process.stdout.write(choose(#, #))",
    "if (choose(false, true)) process.exit(+#)",
    "if (choose(false, true)) throw new Error(#)",
    "assert(choose(true, false))",
    ("{ process.once('unhandledRejection', k => puts[0](k)); "
     "const p = Promise.reject(choose(+#, +#)); setTimeout(() => p.catch(() => {}), $) }"),
};

static const char *const in_browser[] = {
    "requestAnimationFrame(() => @)",
    "requestAnimationFrame(time => puts[0](time % 4))",
    "requestIdleCallback(() => @)",
    "scheduler.postTask(() => @, {priority: choose('background', 'user-blocking')})",
    ("scheduler.postTask(async () => { await fetch('/plain').catch(() => {}); "
     "await scheduler.yield(); @ }, {priority: choose('background', 'user-blocking')})"),
    "document.getElementById('box').addEventListener('click', () => @)",
    "document.getElementById('box').textContent = #",
};

static const char *const with_files[] = {
    "fs.writeFile('a', #, () => @)",
    "fs.writeFile('a', buffer, () => @)",
    "fs.writeFile('a', buffer, () => console.log(read('a')))",
    "fs.appendFile('a', #, () => @)",
    "fs.readFile('a', 'utf8', (error, text) => puts[0](+text % 9))",
    "fs.stat('a', (error, facts) => puts[0](facts?.size ?? 9))",
    "fs.stat('b', () => @)",
    "fs.stat('b', () => buffer[0]++)",
    "setImmediate(() => buffer[0]++)",
    "fs.rename('a', 'b', error => puts[0](error ? 1 : 2))",
    "fs.rm('a', error => puts[0](error ? 1 : 2))",
    "fs.writeFile('b', #, {flag: 'wx'}, error => puts[0](error ? 1 : 2))",
    "fs.existsSync('a') && fs.renameSync('a', 'b')",
    "buffer[0] = choose(50, 51)",
    "{ fs.writeFile('a', buffer, () => @); fs.stat('b', () => buffer[0]++) }",
    "{ fs.appendFile('a', buffer, () => @); setImmediate(() => setImmediate(() => buffer[0]++)) }",
    "fs.writeFileSync('a', #)",
    "console.log(read('a'))",
};

static const char *const at_top_level[] = {
    "export let kept = choose(+#, +#); await new Promise(go => setTimeout(go, $)); puts[0](kept)",
    "puts[0](choose(+#, +#) + await fetch('/plain').then(() => 0, () => 1))",
    "if (choose(false, true)) await fetch('/plain').catch(() => {}); await 0; @",
    "for await (const k of [choose(+#, +#), fetch('/plain').then(() => 1, () => 2)]) puts[0](k)",
};

static void open_block(Grower *grower)
{
    const Generator *generator = (Generator *)grower;
    if (roll(grower, 8) == 0) {
        expand(grower, "console.log(#)");
        return;
    }
    ev_appendf(grower->text, "puts[%d]", roll(grower, (size_t)generator->store_count));
    expand(grower, "(+#)");
}

static void statement(Grower *grower)
{
    const Generator *generator = (Generator *)grower;
    int kind = roll(grower, 10);
    if (generator->has_files && kind > 1)
        expand(grower, PICK(grower, with_files));
    else if (kind < 7)
        expand(grower, PICK(grower, anywhere));
    else
        expand(grower, generator->is_browser ? PICK(grower, in_browser) : PICK(grower, on_node));
}

static void write_directives(Generator *generator, unsigned uses)
{
    static const char *const browsers[] = {"browser", "chromium", "firefox"};
    static const char *const nodes[] = {"node", "node", "node26", "node20", "node18"};
    Grower *grower = &generator->grower;
    ev_appendf(grower->text, "host %s\n",
               generator->is_browser          ? PICK(grower, browsers)
               : (uses & USES_OLD_NODES) != 0 ? PICK(grower, nodes)
                                              : "node");
    ev_appendf(grower->text, "jitter %d\n", !generator->has_files && roll(grower, 6) == 0);
    ev_appendf(grower->text, "faults %d\n", roll(grower, 6) == 0);
    expand(grower, "network \"/plain\" ~ \"\"\n"
                   "network \"/either\" ~ # or fails or status 500\n"
                   "network \"/turns\" ~ # then fails or #\n");
    /* A trip to the thread pool has a wide window, which only `until` narrows. */
    if (generator->has_files)
        ev_appendf(grower->text, "until %d\n", roll(grower, 4) == 0);
    if (generator->is_browser)
        expand(grower, "refresh 500\nelement box\nat $ click box\n");
    if (roll(grower, 8) == 0)
        ev_appendf(grower->text, "expect sometimes \"1\" last\nexpect never %s\n",
                   generator->is_browser ? "painted box \"2\"" : "exit 1");
}

static void write_store(EvBuffer *script, size_t index)
{
    ev_appendf(script, "{ let put, get; %s; puts.push(put); gets.push(get) }\n", stores[index]);
}

/* `when` is code that has `print` called later. */
static void write_printing(EvBuffer *script, const char *when)
{
    ev_appendf(script,
               "const print = async () => { for (const get of gets) "
               "console.log(String(await get())) };\n%s;\n",
               when);
}

static void write_import(const Generator *generator, const char *names, const char *module)
{
    ev_appendf(generator->grower.text,
               generator->is_module ? "import %s from '%s';\n" : "const %s = require('%s');\n",
               names, module);
}

static void write_preamble(Generator *generator)
{
    EvBuffer *script = generator->grower.text;
    write_import(generator, "{choose}", "evsim");
    if (!generator->is_browser)
        write_import(generator, "assert", "assert");
    ev_appendf(script, "const puts = [], gets = [];\n");
    for (int i = 0; i < generator->store_count; i++)
        write_store(script, (size_t)roll(&generator->grower, store_count));
    if (!generator->has_files)
        return;
    write_import(generator, "fs", "fs");
    ev_appendf(script, "const buffer = Buffer.from('1');\n"
                       "const read = name => { try { return fs.readFileSync(name, 'utf8') } "
                       "catch (error) { return error.code } };\n"
                       "fs.writeFileSync('a', '0');\n"
                       "gets.push(() => [read('a'), read('b')]);\n");
}

void generate_script(EvBuffer *directives, EvBuffer *script, uint64_t seed, unsigned uses)
{
    Generator generator = {.grower = {.text = directives,
                                      .random = ev_mix(seed, 0),
                                      .longest_time = 2,
                                      .open_block = open_block,
                                      .statement = statement}};
    Grower *grower = &generator.grower;
    generator.is_browser = (uses & USES_BROWSER) != 0 && roll(grower, 4) == 0;
    generator.has_files = (uses & USES_FILES) != 0 && !generator.is_browser &&
                          ((uses & USES_FILES_ALWAYS) != 0 || roll(grower, 3) == 0);
    generator.is_module = (uses & USES_MODULES) != 0 && roll(grower, 4) == 0;
    generator.store_count = 1 + (roll(grower, 4) == 0);
    write_directives(&generator, uses);

    grower->text = script;
    grower->statements_left = 2 + roll(grower, generator.has_files ? 2 : 3);
    write_preamble(&generator);
    add_statements(grower);
    /* With files there is no time for a timer, so it waits for some turns of the loop. */
    write_printing(script, generator.has_files
                               ? "(function wait(turns) { setImmediate(turns ? wait : print, "
                                 "turns - 1) })(6)"
                               : "setTimeout(print, 12)");
    if (generator.is_module)
        expand(grower, PICK(grower, at_top_level));
}

void generate_store_script(EvBuffer *directives, EvBuffer *script, uint64_t seed, unsigned uses)
{
    (void)uses;
    ev_appendf(directives, "host node\njitter 0\n");
    ev_appendf(script, "const {choose} = require('evsim'), puts = [], gets = [];\n");
    write_store(script, seed % store_count);
    ev_appendf(script, "puts[0](choose(1, 2, 3));\n"
                       "setTimeout(() => choose(false, true) && puts[0](choose(4, 5)), 1);\n");
    write_printing(script, "setTimeout(print, 2)");
}
