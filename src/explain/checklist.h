/* checklist.h: the formats of `evsim check`. Each is given the files' findings in order. */
#ifndef EV_EXPLAIN_CHECKLIST_H
#define EV_EXPLAIN_CHECKLIST_H

#include "explain/findings.h"

/* What has been listed so far. Set `colour`, and zero the rest. */
typedef struct {
    bool colour;
    size_t files, findings, of_kind[EV_FOUND_KINDS];
} EvTally;

typedef struct {
    const char *name, *opening;
    /* `tally` does not yet count these findings. `preview` lists what it can of some that are not
     * yet whole, and `add` the rest. The text is the same however often the first is called,
     * and it may be NULL. */
    void (*preview)(EvBuffer *out, const EvTally *tally, EvFindings *findings);
    void (*add)(EvBuffer *out, const EvTally *tally, EvFindings *findings);
    void (*close)(EvBuffer *out, const EvTally *tally);
} EvChecklist;

extern const EvChecklist ev_text_checklist, ev_tap_checklist, ev_junit_checklist;

#endif
