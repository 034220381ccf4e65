#include "search/goals/paints.h"

/* Word 0 is the sequence before, and word 1 + i the text of element i, which starts as number 0. */
static uint32_t word_of(const EvPaints *paints, uint32_t sequence, size_t index)
{
    uint32_t word = 0;
    if (sequence != 0)
        memcpy(&word, paints->sequences.list.items[sequence - 1].bytes + index * sizeof word,
               sizeof word);
    return word;
}

uint32_t ev_paints_add(EvPaints *paints, uint32_t sequence, uint32_t element, size_t elements,
                       EvStr text)
{
    if (element == 0) {
        paints->frame.count = 0;
        EV_PUSH(paints->frame, sequence);
    }
    EV_PUSH(paints->frame, text.size > 0 ? ev_names_add(&paints->texts, text) + 1 : 0);
    for (size_t i = 1; element + 1 == elements && i <= elements; i++) {
        if (paints->frame.items[i] != word_of(paints, sequence, i))
            return 1 + ev_names_add(&paints->sequences,
                                    (EvStr){(const char *)paints->frame.items,
                                            paints->frame.count * sizeof(uint32_t)});
    }
    return sequence;
}

void ev_paints_list(const EvPaints *paints, uint32_t sequence, EvPaintList *list)
{
    EV_VEC(uint32_t) backwards = {0};
    for (; sequence != 0; sequence = word_of(paints, sequence, 0))
        EV_PUSH(backwards, sequence);
    list->count = 0;
    for (uint32_t frame = 1; backwards.count > 0; frame++) {
        uint32_t before = sequence;
        sequence = backwards.items[--backwards.count];
        for (uint32_t i = 1; i < paints->frame.count; i++) {
            uint32_t text = word_of(paints, sequence, i);
            if (text != word_of(paints, before, i))
                EV_PUSH(*list,
                        (EvPaint){frame, i - 1,
                                  text != 0 ? paints->texts.list.items[text - 1] : ev_str("")});
        }
    }
    free(backwards.items);
}

void ev_paints_free(EvPaints *paints)
{
    ev_names_free(&paints->texts);
    ev_names_free(&paints->sequences);
    free(paints->frame.items);
}
