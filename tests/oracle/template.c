#include "template.h"

#include "base/hash.h"

int roll(Grower *grower, size_t sides)
{
    grower->random = ev_mix(grower->random, 1);
    return (int)((grower->random >> 33) % sides);
}

static void add_statement(Grower *grower)
{
    grower->statements_left--;
    grower->statement(grower);
}

void expand(Grower *grower, const char *template)
{
    EvBuffer *text = grower->text;
    for (const char *at = template; *at != '\0'; at++) {
        if (*at == '\\') {
            EV_PUSH(*text, *++at);
        } else if (*at == '@') {
            ev_appendf(text, "{ ");
            grower->open_block(grower);
            for (int more = roll(grower, 3); more > 0 && grower->statements_left > 0; more--) {
                ev_appendf(text, "; ");
                add_statement(grower);
            }
            ev_appendf(text, " }");
        } else if (*at == '#') {
            ev_appendf(text, "\"%d\"", ++grower->lines);
        } else if (*at == '$' || *at == '~') {
            int least = roll(grower, (size_t)grower->longest_time + 1);
            ev_appendf(text, "%d", least);
            if (*at == '~' && roll(grower, 3) > 0)
                ev_appendf(text, "..%d", least + 1 + roll(grower, 3));
        } else {
            EV_PUSH(*text, *at);
        }
    }
}

void add_statements(Grower *grower)
{
    while (grower->statements_left > 0) {
        add_statement(grower);
        ev_appendf(grower->text, ";\n");
    }
}
