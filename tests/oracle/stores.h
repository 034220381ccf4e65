/* stores.h: the many places where a script can keep what has happened. Each is code that defines
 * `put(k)`, for a small whole number, and `get()`, whose result depends on the order of the puts. A
 * search that overlooks one of these places merges two states that later print different things. */
#ifndef EV_TESTS_ORACLE_STORES_H
#define EV_TESTS_ORACLE_STORES_H

#include <stddef.h>

extern const char *const stores[];
extern const size_t store_count;

#endif
