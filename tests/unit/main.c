/* main.c: runs the unit tests, and prints TAP. */
#include "unit.h"

void ev_out_of_memory(void)
{
    abort();
}

int main(void)
{
    Suite *suite = suite_create("evsim");
    suite_add_tcase(suite, text_tests());
    suite_add_tcase(suite, diag_tests());
    suite_add_tcase(suite, front_end_tests());
    suite_add_tcase(suite, container_tests());

    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
