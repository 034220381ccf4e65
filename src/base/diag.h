/* diag.h: messages about a place in the source. They are recorded as data where they are found,
 * and rendered in one place. A zeroed list is empty. */
#ifndef EV_BASE_DIAG_H
#define EV_BASE_DIAG_H

#include "base/source.h"

enum {
    EV_MAX_ERRORS = 20
};

typedef enum {
    EV_ERROR,
    EV_WARNING,
    EV_NOTE
} EvSeverity;

typedef struct {
    EvSeverity severity;
    EvSpan span;
    EvBuffer message;
    EvBuffer footer; /* Whole "note:" and "help:" lines. */
} EvDiag;

typedef struct {
    EV_VEC(EvDiag) list;
    size_t errors; /* Counts those past the cap too. */
} EvDiags;

/* The result is valid until the next message is added. It is NULL past the cap, which the
 * functions that take a message accept. */
EvDiag *ev_diag_add(EvDiags *diags, EvSeverity severity, EvSpan span, const char *format, ...)
    EV_PRINTF(4);
#define ev_diag_error(diags, ...) ev_diag_add(diags, EV_ERROR, __VA_ARGS__)

void ev_diag_footer(EvDiag *diag, const char *label, const char *format, ...) EV_PRINTF(3);
#define ev_diag_help(diag, ...) ev_diag_footer(diag, "help", __VA_ARGS__)
#define ev_diag_note(diag, ...) ev_diag_footer(diag, "note", __VA_ARGS__)

/* Adds "did you mean" if a near word was found, and says whether one was. */
bool ev_diag_suggest(EvDiag *diag, const EvNearest *nearest);

/* Reports a file that is not UTF-8 text, naming the likely cause. Returns whether it is fine. */
bool ev_diag_check_encoding(EvDiags *diags, const EvFile *file);

/* Puts the messages in source order. */
void ev_diags_sort(EvDiags *diags);
void ev_diags_render(const EvDiags *diags, const EvSources *sources, bool colour, EvBuffer *out);
/* Leaves the list empty. */
void ev_diags_free(EvDiags *diags);

#endif
