/* fuzz.h: what the fuzz targets share. A target aborts when a promise is broken. */
#ifndef EV_TESTS_FUZZ_H
#define EV_TESTS_FUZZ_H

#include <stdio.h>

#include "guest/evl/lang/scenario.h"
#include "sim/sim.h"

/* The targets. */
void fuzz_front(EvStr input);
void fuzz_run(EvStr input);
void fuzz_search(EvStr input);
void fuzz_scripts(EvStr input);
void fuzz_readers(EvStr input);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

void require(bool holds, const char *promise);

/* Returns NULL if the text does not compile for the host. */
EvScenario *compile_for(EvStr text, EvHost host);

/* Limits under which any scenario ends soon. */
EvSettings small_settings(EvScenario *scenario);

/* Explores and judges within a small budget. A search that calls itself complete must list what
 * random schedules print. */
void search_and_compare(EvSettings run);

/* Gives legal answers that follow from its seed. */
typedef struct {
    EvChooser chooser;
    uint64_t seed;
} RandomChooser;

RandomChooser random_chooser(uint64_t seed);

/* A stream to /dev/null. Close it with fclose. */
FILE *open_sink(void);

#endif
