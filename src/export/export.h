/* export.h: writes a scenario as one self-contained file of JavaScript, or as a page. */
#ifndef EV_EXPORT_EXPORT_H
#define EV_EXPORT_EXPORT_H

#include "export/pacing.h"
#include "guest/evl/lang/scenario.h"

typedef struct {
    const EvScenario *scenario; /* It has statements, not a script. */
    EvHost host;
    bool as_page;           /* Only for a browser. */
    const EvPacing *pacing; /* The schedule to force, or NULL. */
} EvExport;

/* `notes` gains a line for each thing that the user must do, or that the file cannot. They are in
 * the file's first comment as well. */
void ev_export(const EvExport *export, EvBuffer *out, EvBuffer *notes);

#endif
