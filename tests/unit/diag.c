/* diag.c: source positions, and the rendering of messages with their carets. */
#include "base/diag.h"
#include "unit.h"

static EvSpan span_of(const EvFile *file, const char *word)
{
    uint32_t start = file->start + (uint32_t)(strstr(file->text.bytes, word) - file->text.bytes);
    return (EvSpan){start, start + (uint32_t)strlen(word)};
}

/* Releases both arguments. */
static EvBuffer render(EvDiags *diags, EvSources *sources)
{
    EvBuffer out = {0};
    ev_diags_render(diags, sources, false, &out);
    ev_diags_free(diags);
    ev_sources_free(sources);
    return out;
}

static const struct {
    const char *source, *word, *expected;
} carets[] = {
    {"one\nlog bad", "bad",
     "a.evl:2:5: error: no\n"
     "  2 | log bad\n"
     "    |     ^^^\n"},
    {"\xEF\xBB\xBFone\r\nlog bad\r\n", "bad",
     "a.evl:2:5: error: no\n"
     "  2 | log bad\n"
     "    |     ^^^\n"},
    {"\tbad", "bad",
     "a.evl:1:2: error: no\n"
     "  1 |     bad\n"
     "    |     ^^^\n"},
    {"日本 語", "語",
     "a.evl:1:4: error: no\n"
     "  1 | 日本 語\n"
     "    |      ^^\n"},
    {"a {\n}", "{\n}",
     "a.evl:1:3: error: no\n"
     "  1 | a {\n"
     "    |   ^\n"},
};

START_TEST(the_caret_lies_under_the_span)
{
    EvSources sources = {0};
    EvDiags diags = {0};
    const EvFile *file = ev_sources_add(&sources, "a.evl", ev_str(carets[_i].source));
    ev_diag_error(&diags, span_of(file, carets[_i].word), "no");
    EvBuffer out = render(&diags, &sources);
    assert_buffer(out, carets[_i].expected);
}
END_TEST

START_TEST(a_long_line_is_cut_around_the_caret)
{
    EvSources sources = {0};
    EvDiags diags = {0};
    EvBuffer line = {0};
    ev_appendf(&line, "%9000s%9000s", "bad", "");
    const EvFile *file = ev_sources_add(&sources, "a.evl", ev_buffer_str(&line));
    ev_diag_error(&diags, span_of(file, "bad"), "no");
    EvBuffer out = render(&diags, &sources);
    const char *text = ev_buffer_text(&out);
    ck_assert_uint_lt(out.count, 500);
    ck_assert_int_eq(strstr(text, "bad") - strstr(text, "1 |"),
                     strchr(text, '^') - strstr(text, "\n    |") - 3);
    free(out.items);
    free(line.items);
}
END_TEST

START_TEST(errors_stop_at_the_cap)
{
    EvSources sources = {0};
    EvDiags diags = {0};
    for (int i = 0; i < 3 * EV_MAX_ERRORS; i++)
        ev_diag_help(ev_diag_error(&diags, (EvSpan){0}, "no"), "try again");
    ck_assert_uint_eq(diags.list.count, EV_MAX_ERRORS);
    EvBuffer out = render(&diags, &sources);
    ck_assert(ev_ends_with(ev_buffer_text(&out), "note: stopped after 20 errors\n"));
    free(out.items);
}
END_TEST

static const struct {
    EvStr bytes;
    const char *cause;
} encodings[] = {
    {{"\xFF\xFEl\0", 4}, "UTF-16"},
    {{"l\0o\0", 4}, "UTF-16"},
    {{"caf\xE9", 4}, "Latin-1"},
};

START_TEST(another_encoding_is_named)
{
    EvSources sources = {0};
    EvDiags diags = {0};
    ck_assert(!ev_diag_check_encoding(&diags, ev_sources_add(&sources, "a", encodings[_i].bytes)));
    EvBuffer out = render(&diags, &sources);
    ck_assert_ptr_nonnull(strstr(ev_buffer_text(&out), encodings[_i].cause));
    free(out.items);
}
END_TEST

START_TEST(a_span_knows_its_file)
{
    EvSources sources = {0};
    EvBuffer out = {0};
    const EvFile *first = ev_sources_add(&sources, "a.evl", ev_str("one\ntwo"));
    ev_append_line(&out, &sources, span_of(first, "two"));
    const EvFile *second = ev_sources_add(&sources, "lib/b.js", ev_str("\n\nthree"));
    ev_append(&out, ev_str(", "));
    ev_append_line(&out, &sources, span_of(second, "three"));
    assert_buffer(out, "line 2, b.js line 3");
    ev_sources_free(&sources);
}
END_TEST

TCase *diag_tests(void)
{
    TCase *tests = tcase_create("diag");
    tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, the_caret_lies_under_the_span, 0, EV_COUNT(carets));
    tcase_add_test(tests, a_long_line_is_cut_around_the_caret);
    tcase_add_test(tests, errors_stop_at_the_cap);
    tcase_add_loop_test(tests, another_encoding_is_named, 0, EV_COUNT(encodings));
    tcase_add_test(tests, a_span_knows_its_file);
    return tests;
}
