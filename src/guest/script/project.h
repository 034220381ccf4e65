/* project.h: a script's files, and which of the real ones it may read.
 *
 * Once links are followed, that is what lies in its project's folder or monorepo, and the
 * package.json and node_modules of the folders above. */
#ifndef EV_SCRIPT_PROJECT_H
#define EV_SCRIPT_PROJECT_H

#include <limits.h>

#include "base/names.h"
#include "sim/sim.h"

typedef struct {
    const char *entry; /* Its real path. */
    const char *folder;
    const char *workspace; /* The monorepo that the project is part of, or else its folder. */
    EvNames names;
    EvBuffer path, text;
    EvDiags diags;
} EvJsProject;

/* Finds the world's script and the folder around it, and returns the script. It may end the run. */
const EvFile *ev_js_open_project(EvJsProject *project, EvSim *sim);
void ev_js_close_project(EvJsProject *project);

/* Follows the links of an absolute, normal path into `real`. Returns 0 or an errno value. A path
 * that leads out of bounds ends the run at `span` whether or not something is there, so that a
 * script learns nothing from it. */
int ev_js_resolve(EvJsProject *project, EvSim *sim, EvSpan span, const char *path,
                  char real[PATH_MAX]);

/* The source with that real path, which is read if need be. It may end the run at `span`. */
const EvFile *ev_js_source(EvJsProject *project, EvSim *sim, EvSpan span, const char *real_path);

/* The real path of the working folder. Returns false if it has none. */
bool ev_js_working_folder(char real[PATH_MAX]);

/* What follows `folder` and its slash in `path`, or NULL if the path lies elsewhere. */
const char *ev_js_below(const char *folder, const char *path);

/* Adds a file to `sources`. Returns NULL after adding an error at `span`. */
const EvFile *ev_js_read_file(EvSources *sources, const char *path, EvSpan span, EvDiags *diags);

/* Looks for `name` in each folder above a file, nearest first. Leaves the one that has it in
 * `folder`, with no slash at its end. */
bool ev_js_find_above(const char *real_path, const char *name, EvBuffer *folder);

#endif
