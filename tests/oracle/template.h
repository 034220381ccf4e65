/* template.h: grows random text from templates, in which `@` is a block, `#` a fresh line to print,
 * `$` a time and `~` a time or a window. A backslash keeps the next character as it is. */
#ifndef EV_TESTS_ORACLE_TEMPLATE_H
#define EV_TESTS_ORACLE_TEMPLATE_H

#include "base/text.h"

/* Embed it as the first member of a generator's own state. */
typedef struct Grower {
    EvBuffer *text;
    uint64_t random;
    int statements_left, lines;
    int longest_time;
    void (*open_block)(struct Grower *grower); /* Writes a block's first statement. */
    void (*statement)(struct Grower *grower);
} Grower;

int roll(Grower *grower, size_t sides);

#define PICK(grower, list) ((list)[roll(grower, EV_COUNT(list))])

void expand(Grower *grower, const char *template);

/* Writes a statement to a line until none is left. */
void add_statements(Grower *grower);

#endif
