/* strange_words.h: warns of a typo in a claim about a script, which would make a `never` pass for
 * the wrong reason. What a script can print is not known, but the words in its files are. */
#ifndef EV_EXPLAIN_STRANGE_WORDS_H
#define EV_EXPLAIN_STRANGE_WORDS_H

#include "explain/findings.h"

/* Call it after the search, when the script has loaded all that it will. */
void ev_warn_of_strange_words(const EvWorld *world, const EvFindings *findings, bool colour,
                              EvBuffer *out);

#endif
