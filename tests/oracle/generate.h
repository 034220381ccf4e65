/* generate.h: random scenarios with windows narrow enough to try every millisecond. */
#ifndef EV_TESTS_ORACLE_GENERATE_H
#define EV_TESTS_ORACLE_GENERATE_H

#include "base/text.h"

/* Appends the scenario that `seed` stands for. */
void generate_scenario(EvBuffer *text, uint64_t seed);

#endif
