/* atoms.h: reads the words and literals that a directive is made of. After the first mistake in a
 * directive every reader fails in silence and gives a zero, so callers need check only at the end.
 */
#ifndef EV_LANG_ATOMS_H
#define EV_LANG_ATOMS_H

#include "guest/evl/lang/tokens.h"

typedef struct {
    EvFront *front;
    const EvToken *next, *end;
    EvSpan span;       /* The whole directive. */
    EvSpan last;       /* What was read last. */
    const char *usage; /* Shown with a mistake of form. */
    bool failed;
    EvNames *elements; /* Numbered as in the scenario. */
    EvNames *types;    /* Of the inputs, and for each the first input that has it. */
    const uint32_t *first_of_type;
} EvAtoms;

/* Reports a mistake, unless one has been. */
EvDiag *ev_atoms_fail(EvAtoms *atoms, EvSpan span, const char *format, ...) EV_PRINTF(3);
/* Reports that `what` should have come next. A near miss among `words`, which may be NULL and
 * else ends in NULL, is suggested. */
void ev_atoms_expected(EvAtoms *atoms, const char *what, const char *const *words);

bool ev_atoms_next_is(const EvAtoms *atoms, int kind);
bool ev_atoms_next_says(const EvAtoms *atoms, const char *text);
/* Moves past the word or punctuation `text` if it is next. */
bool ev_atoms_accept(EvAtoms *atoms, const char *text);
/* Reports whatever is left over. Returns whether the directive was sound. */
bool ev_atoms_finish(EvAtoms *atoms, const char *const *words);

/* `what` names the thing wanted, for messages. */
EvStr ev_atoms_word(EvAtoms *atoms, const char *what);
EvStr ev_atoms_string(EvAtoms *atoms, const char *what);
double ev_atoms_number(EvAtoms *atoms, const char *what);
/* A whole number with no unit. `rule` is what to say of any other, before the range. */
int64_t ev_atoms_count(EvAtoms *atoms, const char *what, int least, int most, const char *rule);
/* In milliseconds, from 0 to EV_MAX_TIME. */
double ev_atoms_time(EvAtoms *atoms);
int64_t ev_atoms_whole_time(EvAtoms *atoms);
EvWindow ev_atoms_window(EvAtoms *atoms);
EvHost ev_atoms_host(EvAtoms *atoms);
uint32_t ev_atoms_element(EvAtoms *atoms);
/* A word, words joined by hyphens, or a string. */
EvStr ev_atoms_event_type(EvAtoms *atoms);

/* Reads an `expect` line (claims.c). */
void ev_read_claim(EvAtoms *atoms);
/* Reads a `network` line (routes.c). */
void ev_read_route(EvAtoms *atoms);

#endif
