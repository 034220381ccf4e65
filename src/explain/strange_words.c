/* A word may also come from the runtime or from a file that is read. So it is strange only if the
 * script lacks it and has one that is much like it. */
#include "explain/strange_words.h"

#include <ctype.h>

enum {
    SHORTEST_WORD = 4
};

/* Takes the next run of letters off `text`. It is empty at the end. */
static EvStr take_word(EvStr *text)
{
    size_t start = 0;
    while (start < text->size && !isalpha((unsigned char)text->bytes[start]))
        start++;
    size_t end = start;
    while (end < text->size && isalpha((unsigned char)text->bytes[end]))
        end++;
    EvStr word = {text->bytes + start, end - start};
    *text = (EvStr){text->bytes + end, text->size - end};
    return word;
}

static void add_words(EvNames *words, EvStr text)
{
    for (EvStr word; (word = take_word(&text)).size > 0;) {
        if (word.size >= SHORTEST_WORD)
            ev_names_add(words, word);
    }
}

static void gather_words(EvNames *words, const EvWorld *world)
{
    for (size_t i = 1; i < world->sources.files.count; i++)
        add_words(words, world->sources.files.items[i]->text);
    for (size_t i = 0; i < world->replies.count; i++)
        add_words(words, world->replies.items[i].body);
    for (size_t i = 0; i < world->inputs.count; i++)
        add_words(words, world->inputs.items[i].value);
}

static void check_line(EvDiags *diags, const EvNames *words, EvStr line, EvSpan claim)
{
    for (EvStr word; (word = take_word(&line)).size > 0;) {
        if (word.size < SHORTEST_WORD || ev_names_find(words, word) != EV_NO_NAME)
            continue;
        EvNearest nearest = {.word = word};
        for (size_t i = 0; i < words->list.count; i++)
            ev_nearest_offer(&nearest, words->list.items[i]);
        if (nearest.best.size > 0)
            ev_diag_help(ev_diag_add(diags, EV_WARNING, claim,
                                     "the word `%.*s` is nowhere in the script", EV_STR_ARG(word)),
                         "did you mean `%.*s`?", EV_STR_ARG(nearest.best));
    }
}

/* Whether it would hold though its lines were never printed, and was not seen to fail. */
static bool may_be_vacuous(const EvFindings *findings, const EvClaim *claim)
{
    bool has_passed = false;
    for (size_t i = 0; i < findings->list.count; i++) {
        const EvFinding *finding = &findings->list.items[i];
        if (finding->claim.span.start == claim->span.start && finding->kind == EV_FOUND_FAILS)
            return false;
        has_passed |= finding->claim.span.start == claim->span.start;
    }
    return has_passed && claim->negated != (claim->quantifier == EV_NOT_EVER);
}

void ev_warn_of_strange_words(const EvWorld *world, const EvFindings *findings, bool colour,
                              EvBuffer *out)
{
    EvNames words = {0};
    EvDiags diags = {0};
    for (size_t i = 0; world->script != NULL && i < world->claims.count; i++) {
        const EvClaim *claim = &world->claims.items[i];
        for (size_t j = 0; j < claim->line_count && may_be_vacuous(findings, claim); j++) {
            if (words.list.count == 0)
                gather_words(&words, world);
            check_line(&diags, &words, claim->lines[j], claim->span);
        }
    }
    ev_diags_render(&diags, &world->sources, colour, out);
    ev_diags_free(&diags);
    ev_names_free(&words);
}
