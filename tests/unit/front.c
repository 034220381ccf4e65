/* front.c: what the compiler makes of a text, where a golden test cannot show it. */
#include "guest/evl/lang/scenario.h"
#include "guest/evl/listing.h"
#include "unit.h"

static const EvOverrides no_overrides;

/* The messages about `text`, followed by its listing if it compiles. */
static EvBuffer describe(EvStr text)
{
    EvDiags diags = {0};
    EvScenario *scenario = ev_scenario_compile("a.evl", text, &no_overrides, &diags);
    EvBuffer out = {0};
    ev_diags_render(&diags, &scenario->world.sources, false, &out);
    if (diags.errors == 0) {
        EvBuffer listing = {0};
        FILE *stream = open_memstream(&listing.items, &listing.count);
        ev_listing_write(scenario, stream);
        fclose(stream);
        ev_append(&out, ev_buffer_str(&listing));
        free(listing.items);
    }
    ev_diags_free(&diags);
    ev_scenario_free(scenario);
    return out;
}

static EvScenario *compile(const char *path, const char *text, const EvOverrides *overrides)
{
    EvDiags diags = {0};
    EvScenario *scenario = ev_scenario_compile(path, ev_str(text), overrides, &diags);
    ck_assert_uint_eq(diags.list.count, 0);
    return scenario;
}

static const struct {
    const char *text;
    double ms; /* Negative if it is no duration. */
} durations[] = {{"0", 0},      {"15", 15},    {"1.1s", 1100}, {"250us", 0.25}, {"0.1min", 6000},
                 {"2h", 7.2e6}, {"1e3", 1000}, {"0x10ms", 16}, {"", -1},        {"-1", -1},
                 {"5 ms", -1},  {"ms", -1},    {"1e", -1},     {"1..2", -1},    {"nan", -1}};

START_TEST(reads_durations)
{
    double ms = 0;
    ck_assert(ev_parse_duration(ev_str(durations[_i].text), &ms) == (durations[_i].ms >= 0));
    if (durations[_i].ms >= 0)
        ck_assert_double_eq(ms, durations[_i].ms);
}
END_TEST

static const char *const spellings[] = {
    "\xEF\xBB\xBFhost node\r\nio(5ms) {\r\nlog `a\r\nb`\r\n}\r\nexpect \"a\"\r\n",
    "host\tnode\nio(5ms)\t{\n\tlog\t`a\nb`\n}\nexpect \"a\"",
    ("host\xC2\xA0node\xC2\xA0\nio(5ms)\xE2\x80\xAF{\n\xE3\x80\x80log\xC2\xA0`a\nb`\n}\nexpect "
     "\"a\"\n"),
    "host node;\nio(5ms) {\nlog `a\nb`;\n};\nexpect \"a\";\n",
};

START_TEST(ignores_how_a_file_was_saved)
{
    EvBuffer clean = describe(ev_str("host node\nio(5ms) {\nlog `a\nb`\n}\nexpect \"a\"\n"));
    EvBuffer other = describe(ev_str(spellings[_i]));
    ck_assert_ptr_nonnull(strstr(ev_buffer_text(&clean), "event 1: io callback"));
    assert_buffer(other, ev_buffer_text(&clean));
    free(clean.items);
}
END_TEST

/* Each text is `start`, `count` times `open`, `count` times `close`, and `end`. */
static const struct {
    const char *start, *open, *close, *end;
    int count;
    const char *expected;
} sizes[] = {
    {"", "async {", "}", "", 1000, "event 1000: async block"},
    {"", "async {", "}", "", 1001, "the limit is 1000 open brackets"},
    {"log 1", "+1", "", "", 4900, "event 0"},
    {"log 1", "+1", "", "", 5000, "the limit is 5000 levels"},
    {"log 1", ",1", "", "", 64999, "65000 values"},
    {"log 1", ",1", "", "", 65000, "too many values"},
    {"log [1", ",1", "", "]", 70000, "append"},
    {"", "x\n", "", "", 30, "stopped after 20 errors"},
    {"a", "\x80", "", "", 300, "is not UTF-8"},
};

START_TEST(holds_to_its_limits)
{
    EvBuffer text = {0};
    ev_append(&text, ev_str(sizes[_i].start));
    for (int i = 0; i < 2 * sizes[_i].count; i++)
        ev_append(&text, ev_str(i < sizes[_i].count ? sizes[_i].open : sizes[_i].close));
    ev_append(&text, ev_str(sizes[_i].end));
    EvBuffer result = describe(ev_buffer_str(&text));
    ck_assert_ptr_nonnull(strstr(ev_buffer_text(&result), sizes[_i].expected));
    free(result.items);
    free(text.items);
}
END_TEST

static const struct {
    const char *text;
    EvHost host;
    bool reads_time;
} guesses[] = {
    {"", EV_BROWSER, false},
    {"setTimeout(1) { }.unref()", EV_NODE, false},
    {"on(\"exit\") { log now() }", EV_NODE, true},
    {"function io() { }\nio()", EV_BROWSER, false},
    {"requestAnimationFrame { }", EV_BROWSER, false},
    {"requestAnimationFrame { time => }", EV_BROWSER, true},
};

START_TEST(infers_from_the_builtins_used)
{
    EvScenario *scenario = compile("a.evl", guesses[_i].text, &no_overrides);
    ck_assert(scenario->world.host_is_guessed);
    ck_assert_int_eq(scenario->world.hosts[0], guesses[_i].host);
    ck_assert(scenario->reads_time == guesses[_i].reads_time);
    ev_scenario_free(scenario);
}
END_TEST

START_TEST(lets_options_replace_directives)
{
    EvOverrides overrides = {
        .hosts = {EV_NODE18}, .host_count = 1, .module = true, .has_jitter = true};
    EvScenario *scenario = compile(
        "a.evl", "host browser, node18\njitter 5\nuntil 2s\nawait 1\nexpect on browser output",
        &overrides);
    ck_assert_uint_eq(scenario->world.host_count, 1);
    ck_assert_int_eq(scenario->world.hosts[0], EV_NODE18);
    ck_assert_int_eq(scenario->world.jitter, 0);
    ck_assert_int_eq(scenario->world.written_jitter, 5);
    ck_assert_int_eq(scenario->world.until, 2000);
    ev_scenario_free(scenario);
}
END_TEST

START_TEST(narrows_inputs_to_their_order)
{
    EvScenario *scenario =
        compile("a.evl", "at anytime click a\nat 5..90 key-up a 3\nat 20..30 click a\nelement a",
                &no_overrides);
    ck_assert_int_eq(scenario->world.inputs.items[0].window.most, 30);
    ck_assert_int_eq(scenario->world.inputs.items[1].window.most, 30);
    ck_assert(ev_str_is(scenario->world.inputs.items[1].type, "key-up"));
    ck_assert(ev_str_is(scenario->world.inputs.items[1].value, "3"));
    ev_scenario_free(scenario);
}
END_TEST

START_TEST(finds_a_script_beside_the_scenario)
{
    EvScenario *scenario =
        compile("some/where/a.evl", "network \"/*\" 5\nscript \"app.js\"", &no_overrides);
    ck_assert_str_eq(scenario->world.script, "some/where/app.js");
    ck_assert_uint_eq(scenario->world.routes.count, 1);
    ev_scenario_free(scenario);
}
END_TEST

TCase *front_end_tests(void)
{
    TCase *tests = tcase_create("front end");
    tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, reads_durations, 0, EV_COUNT(durations));
    tcase_add_loop_test(tests, ignores_how_a_file_was_saved, 0, EV_COUNT(spellings));
    tcase_add_loop_test(tests, holds_to_its_limits, 0, EV_COUNT(sizes));
    tcase_add_loop_test(tests, infers_from_the_builtins_used, 0, EV_COUNT(guesses));
    tcase_add_test(tests, lets_options_replace_directives);
    tcase_add_test(tests, narrows_inputs_to_their_order);
    tcase_add_test(tests, finds_a_script_beside_the_scenario);
    return tests;
}
