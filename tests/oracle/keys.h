/* keys.h: holds the shortcuts of a key against the long way round, on programs of any size. */
#ifndef EV_TESTS_ORACLE_KEYS_H
#define EV_TESTS_ORACLE_KEYS_H

#include "sim/sim.h"

/* Appends a line for each fault. */
void audit_keys(const EvSettings *run, EvBuffer *faults);

#endif
