/* containers.c: vectors, arenas and name tables. */
#include "base/names.h"
#include "unit.h"

enum {
    MANY = 5000
};

START_TEST(a_vector_keeps_its_items_as_it_grows)
{
    EV_VEC(int) numbers = {0};
    for (int i = 0; i < MANY; i++)
        EV_PUSH(numbers, i);
    ck_assert_uint_eq(numbers.count, MANY);
    for (int i = 0; i < MANY; i++)
        ck_assert_int_eq(numbers.items[i], i);
    free(numbers.items);
}
END_TEST

START_TEST(an_arena_gives_aligned_zeroed_memory)
{
    EvArena arena = {0};
    for (size_t size = 1; size < 1000000; size = size * 2 + 1) {
        char *bytes = ev_arena_alloc(&arena, size);
        ck_assert_uint_eq((uintptr_t)bytes % 8, 0);
        ck_assert(bytes[0] == 0 && bytes[size - 1] == 0);
        memset(bytes, 1, size);
    }
    ev_arena_free(&arena);
}
END_TEST

START_TEST(names_are_numbered_in_order_of_first_sight)
{
    EvNames names = {0};
    ck_assert_uint_eq(ev_names_find(&names, ev_str("absent")), EV_NO_NAME);
    for (uint32_t round = 0; round < 2 * MANY; round++) {
        uint32_t number = round % MANY;
        EvStr name = {(const char *)&number, sizeof number};
        ck_assert_uint_eq(ev_names_add(&names, name), number);
        ck_assert_uint_eq(ev_names_find(&names, name), number);
    }
    ck_assert_uint_eq(names.list.count, MANY);
    ck_assert_uint_eq(ev_names_find(&names, ev_str("absent")), EV_NO_NAME);
    ev_names_free(&names);
}
END_TEST

START_TEST(names_are_copied)
{
    EvNames names = {0};
    char word[] = "timer";
    EvStr kept = ev_names_keep(&names, (EvStr){word, 4});
    word[0] = 'l';
    ck_assert_str_eq(kept.bytes, "time");
    ck_assert_uint_eq(ev_names_add(&names, ev_str("")), 1);
    ev_names_free(&names);
}
END_TEST

TCase *container_tests(void)
{
    TCase *tests = tcase_create("containers");
    tcase_set_timeout(tests, 0);
    tcase_add_test(tests, a_vector_keeps_its_items_as_it_grows);
    tcase_add_test(tests, an_arena_gives_aligned_zeroed_memory);
    tcase_add_test(tests, names_are_numbered_in_order_of_first_sight);
    tcase_add_test(tests, names_are_copied);
    return tests;
}
