/* text.c: number formatting, quoting, widths and spelling hints. */
#include <float.h>
#include <math.h>

#include "base/hash.h"
#include "unit.h"

/* What String(number) gives in Node. */
static const struct {
    double number;
    const char *text;
} numbers[] = {
    {0, "0"},
    {-0.0, "0"},
    {100, "100"},
    {-1.5, "-1.5"},
    {4.35, "4.35"},
    {0.1 + 0.2, "0.30000000000000004"},
    {1.0 / 3, "0.3333333333333333"},
    {999999999999999.9, "999999999999999.9"},
    {1e15, "1000000000000000"},
    {0x1p53, "9007199254740992"},
    {123456789012345680000.0, "123456789012345680000"},
    {1e21, "1e+21"},
    {1e23, "1e+23"},
    {1e-6, "0.000001"},
    {1e-7, "1e-7"},
    {1.5e-7, "1.5e-7"},
    {0x1p-24, "5.960464477539063e-8"},
    {0x1p-44, "5.684341886080802e-14"},
    {0x1p89, "6.189700196426902e+26"},
    {0x1p-1074, "5e-324"},
    {DBL_MIN, "2.2250738585072014e-308"},
    {DBL_MAX, "1.7976931348623157e+308"},
    {INFINITY, "Infinity"},
    {-INFINITY, "-Infinity"},
    {NAN, "NaN"},
};

START_TEST(numbers_print_as_in_javascript)
{
    EvBuffer buffer = {0};
    ev_append_number(&buffer, numbers[_i].number);
    assert_buffer(buffer, numbers[_i].text);
}
END_TEST

/* Powers of two are where a printer is most apt to give a digit too many. */
START_TEST(powers_of_two_are_as_short_as_in_javascript)
{
    enum {
        LENGTH_IN_NODE = 44803
    };
    EvBuffer buffer = {0};
    for (int exponent = -1074; exponent < 1024; exponent++)
        ev_append_number(&buffer, ldexp(1, exponent));
    ck_assert_uint_eq(buffer.count, LENGTH_IN_NODE);
    free(buffer.items);
}
END_TEST

START_TEST(numbers_read_back)
{
    EvBuffer buffer = {0};
    for (uint64_t i = 0, bits = 1; i < 2000; i++) {
        bits = ev_mix(bits, i);
        double number;
        memcpy(&number, &bits, sizeof number);
        buffer.count = 0;
        ev_append_number(&buffer, number);
        const char *text = ev_buffer_text(&buffer);
        ck_assert_msg(isnan(number) || strtod(text, NULL) == number, "%a gave %s", number, text);
    }
    free(buffer.items);
}
END_TEST

START_TEST(milliseconds_have_no_needless_zeros)
{
    static const int64_t times[] = {0, 1, 250, 1500, 10000, 100010};
    EvBuffer buffer = {0};
    for (size_t i = 0; i < EV_COUNT(times); i++) {
        ev_append_ms(&buffer, times[i]);
        ev_append_char(&buffer, ' ');
    }
    assert_buffer(buffer, "0 0.001 0.25 1.5 10 100.01 ");
}
END_TEST

#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const struct {
    void (*append)(EvBuffer *, EvStr);
    EvStr text;
    const char *expected;
} quotings[] = {
    {ev_append_quoted, BYTES(""), "\"\""},
    {ev_append_quoted, BYTES("a\"b\\c"), "\"a\\\"b\\\\c\""},
    {ev_append_quoted, BYTES("\n\t\r\0\033"), "\"\\n\\t\\r\\u0000\\u001b\""},
    {ev_append_quoted, BYTES("é\u2028"), "\"é\\u2028\""},
    {ev_append_quoted, BYTES("\xFF"), "\"\uFFFD\""},
    {ev_append_visible, BYTES("\"a\"\n\033[2J"), "\"a\"\\n\\u001b[2J"},
    {ev_append_xml, BYTES("<a b='c'>&\""), "&#60;a b=&#39;c&#39;&#62;&#38;&#34;"},
    {ev_append_xml, BYTES("\0\n"), "\\u0000&#10;"},
};

START_TEST(quoted_text_stays_text)
{
    EvBuffer buffer = {0};
    quotings[_i].append(&buffer, quotings[_i].text);
    assert_buffer(buffer, quotings[_i].expected);
}
END_TEST

static const char *const shell_words[][2] = {
    {"dir/a-1.evl", "dir/a-1.evl"}, {"", "''"},   {"a b", "'a b'"}, {"$(x)", "'$(x)'"},
    {"it's", "'it'\\''s'"},         {"~", "'~'"},
};

START_TEST(shell_words_are_quoted_only_if_need_be)
{
    EvBuffer buffer = {0};
    ev_append_shell(&buffer, shell_words[_i][0]);
    assert_buffer(buffer, shell_words[_i][1]);
}
END_TEST

START_TEST(formatting_grows_the_buffer)
{
    EvBuffer buffer = {0};
    ev_appendf(&buffer, "%s%5000d", "a", 7);
    ck_assert_uint_eq(buffer.count, 5001);
    ck_assert(buffer.items[0] == 'a' && EV_LAST(buffer) == '7');
    free(buffer.items);
}
END_TEST

START_TEST(width_counts_terminal_columns)
{
    ck_assert_uint_eq(ev_str_width(ev_str("né")), 2);
    ck_assert_uint_eq(ev_str_width(ev_str("e\u0301")), 1);
    ck_assert_uint_eq(ev_str_width(ev_str("日本")), 4);
}
END_TEST

START_TEST(clipping_splits_no_character)
{
    ck_assert(ev_str_is(ev_str_clip(ev_str("a日b"), 3), "a"));
    ck_assert(ev_str_is(ev_str_clip(ev_str("a日b"), 4), "a日"));
    ck_assert(ev_str_is(ev_str_clip(ev_str("a日b"), 9), "a日b"));
}
END_TEST

static const char *const spellings[][2] = {
    {"setTimout", "setTimeout"},
    {"SETTIMEOUT", "setTimeout"},
    {"setIntervla", "setInterval"},
    {"nwo", "now"},
    {"banana", ""},
    {"x", ""},
};

START_TEST(only_a_near_word_is_suggested)
{
    static const char *const known[] = {"setInterval", "setTimeout", "now", "y"};
    EvNearest nearest = {.word = ev_str(spellings[_i][0])};
    for (size_t i = 0; i < EV_COUNT(known); i++)
        ev_nearest_offer(&nearest, ev_str(known[i]));
    ck_assert(ev_str_is(nearest.best, spellings[_i][1]));
}
END_TEST

TCase *text_tests(void)
{
    TCase *tests = tcase_create("text");
    tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, numbers_print_as_in_javascript, 0, EV_COUNT(numbers));
    tcase_add_test(tests, powers_of_two_are_as_short_as_in_javascript);
    tcase_add_test(tests, numbers_read_back);
    tcase_add_test(tests, milliseconds_have_no_needless_zeros);
    tcase_add_loop_test(tests, quoted_text_stays_text, 0, EV_COUNT(quotings));
    tcase_add_loop_test(tests, shell_words_are_quoted_only_if_need_be, 0, EV_COUNT(shell_words));
    tcase_add_test(tests, formatting_grows_the_buffer);
    tcase_add_test(tests, width_counts_terminal_columns);
    tcase_add_test(tests, clipping_splits_no_character);
    tcase_add_loop_test(tests, only_a_near_word_is_suggested, 0, EV_COUNT(spellings));
    return tests;
}
