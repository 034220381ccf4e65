/* paints.h: numbers each sequence of things that a page shows. A zeroed value knows none. */
#ifndef EV_SEARCH_PAINTS_H
#define EV_SEARCH_PAINTS_H

#include "base/names.h"

/* A frame changed the text of an element. */
typedef struct {
    uint32_t frame; /* From 1, among those that changed anything. */
    uint32_t element;
    EvStr text;
} EvPaint;

typedef EV_VEC(EvPaint) EvPaintList;

typedef struct {
    EvNames texts;
    EvNames sequences;      /* Each is the one before it, then the number of each element's text. */
    EV_VEC(uint32_t) frame; /* The one in hand, in that form. */
} EvPaints;

/* A frame shows each element in turn. Returns the sequence so far, given that before; 0 is empty.
 */
uint32_t ev_paints_add(EvPaints *paints, uint32_t sequence, uint32_t element, size_t elements,
                       EvStr text);

/* Replaces the contents of `list`. The texts last as long as `paints`. */
void ev_paints_list(const EvPaints *paints, uint32_t sequence, EvPaintList *list);

static inline size_t ev_paints_bytes(const EvPaints *paints)
{
    return paints->texts.bytes + paints->sequences.bytes;
}

void ev_paints_free(EvPaints *paints);

#endif
