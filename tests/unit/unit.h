/* unit.h: the suites of the unit tests, and what they share. */
#ifndef EV_TESTS_UNIT_H
#define EV_TESTS_UNIT_H

#include <check.h>

#include "base/text.h"

/* Checks what a buffer holds, and releases it. */
#define assert_buffer(buffer, expected)                                                            \
    do {                                                                                           \
        ck_assert_str_eq(ev_buffer_text(&(buffer)), expected);                                     \
        free((buffer).items);                                                                      \
    } while (0)

TCase *text_tests(void);
TCase *diag_tests(void);
TCase *front_end_tests(void);
TCase *container_tests(void);

#endif
