#include "guest/script/project.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "guest/script/surface.h"
#include "guest/script/wording.h"

/* The WebAssembly engine's realpath takes no buffer. On failure errno says why. */
static bool follow_links(const char *path, char real[PATH_MAX])
{
    char *found = realpath(path, NULL);
    if (found == NULL)
        return false;
    snprintf(real, PATH_MAX, "%s", found);
    free(found);
    return true;
}

bool ev_js_working_folder(char real[PATH_MAX])
{
    return follow_links(".", real);
}

static const EvFile *find_file(const EvSources *sources, const char *real_path)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        char *other = realpath(sources->files.items[i]->path, NULL);
        bool is_same = other != NULL && strcmp(other, real_path) == 0;
        free(other);
        if (is_same)
            return sources->files.items[i];
    }
    return NULL;
}

const EvFile *ev_js_read_file(EvSources *sources, const char *path, EvSpan span, EvDiags *diags)
{
    EvBuffer contents = {0};
    const EvFile *file = NULL;
    int error = ev_read_file(path, EV_MAX_FILE_SIZE, &contents);
    if (error == EFBIG)
        ev_diag_error(diags, span, "`%s` is larger than the limit of %d MiB", path,
                      EV_MAX_FILE_SIZE >> 20);
    else if (error != 0)
        ev_diag_error(diags, span, "cannot read `%s`: %s", path, strerror(error));
    else
        file = ev_sources_add(sources, path, ev_buffer_str(&contents));
    free(contents.items);
    return file != NULL && ev_diag_check_encoding(diags, file) ? file : NULL;
}

bool ev_js_find_above(const char *real_path, const char *name, EvBuffer *folder)
{
    for (size_t size = strlen(real_path); size-- > 0;) {
        if (real_path[size] != '/')
            continue;
        folder->count = 0;
        ev_appendf(folder, "%.*s/%s", (int)size, real_path, name);
        if (access(ev_buffer_text(folder), F_OK) == 0) {
            folder->count = size;
            return true;
        }
    }
    return false;
}

const char *ev_js_below(const char *folder, const char *path)
{
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, size) != 0 || (path[size] != '/' && path[size] != '\0'))
        return NULL;
    return path + size + (path[size] == '/');
}

static const char *keep(EvJsProject *project, const char *text, size_t size)
{
    return ev_names_keep(&project->names, size > 0 ? (EvStr){text, size} : ev_str("/")).bytes;
}

static bool declares_workspaces(EvJsProject *project, EvStr folder)
{
    project->path.count = project->text.count = 0;
    ev_appendf(&project->path, "%.*s/pnpm-workspace.yaml", (int)folder.size, folder.bytes);
    if (access(ev_buffer_text(&project->path), F_OK) == 0)
        return true;
    project->path.count = folder.size;
    ev_appendf(&project->path, "/package.json");
    return ev_read_file(ev_buffer_text(&project->path), EV_MAX_FILE_SIZE, &project->text) == 0 &&
           strstr(ev_buffer_text(&project->text), "\"workspaces\"") != NULL;
}

static const char *find_workspace(EvJsProject *project)
{
    for (size_t size = strlen(project->folder); size-- > 1;) {
        if (project->folder[size] == '/' &&
            declares_workspaces(project, (EvStr){project->folder, size}))
            return keep(project, project->folder, size);
    }
    return project->folder;
}

const EvFile *ev_js_open_project(EvJsProject *project, EvSim *sim)
{
    EvWorld *world = sim->world;
    char entry[PATH_MAX];
    const EvFile *file =
        follow_links(world->script, entry) ? find_file(&world->sources, entry) : NULL;
    if (file == NULL)
        ev_sim_refuse(sim, world->script_span, "`%s` is no longer there", world->script);
    ev_js_heed_wording(sim, file);
    project->entry = keep(project, entry, strlen(entry));
    int64_t size = -1;
    if (ev_js_find_above(entry, "package.json", &project->path))
        size = (int64_t)project->path.count;
    if (ev_js_find_above(entry, "node_modules", &project->path))
        size = ev_max(size, (int64_t)project->path.count);
    project->folder = keep(project, entry, (size_t)(size > 0 ? size : strrchr(entry, '/') - entry));
    project->workspace = find_workspace(project);
    return file;
}

static bool may_read(const EvJsProject *project, const char *real_path)
{
    size_t shared = 0;
    for (size_t i = 0; real_path[i] != '\0' && real_path[i] == project->folder[i]; i++)
        shared = real_path[i] == '/' ? i + 1 : shared;
    return ev_js_below(project->workspace, real_path) != NULL ||
           ev_js_below("node_modules", real_path + shared) != NULL ||
           strcmp(real_path + shared, "package.json") == 0;
}

int ev_js_resolve(EvJsProject *project, EvSim *sim, EvSpan span, const char *path,
                  char real[PATH_MAX])
{
    int error = follow_links(path, real) ? 0 : errno;
    size_t known = strlen(path);
    for (bool is_found = error == 0; !is_found;) {
        while (known > 0 && path[--known] != '/') {
        }
        project->path.count = 0;
        ev_append(&project->path, (EvStr){path, known});
        real[0] = '\0';
        is_found = known == 0 || follow_links(ev_buffer_text(&project->path), real);
    }
    project->path.count = 0;
    ev_appendf(&project->path, "%s%s", real, path + known);
    if (!may_read(project, ev_buffer_text(&project->path)))
        ev_sim_refuse(sim, span,
                      "cannot read `%s`: a script reads only below its project's folder, `%s`; %s",
                      path, project->workspace, ev_js_advice(sim->settings.host));
    return error;
}

const EvFile *ev_js_source(EvJsProject *project, EvSim *sim, EvSpan span, const char *real_path)
{
    char real[PATH_MAX], working[PATH_MAX];
    ev_js_resolve(project, sim, span, real_path, real);
    const char *short_path = ev_js_working_folder(working) ? ev_js_below(working, real_path) : NULL;
    EvSources *sources = &sim->world->sources;
    const EvFile *file = find_file(sources, real_path);
    ev_diags_free(&project->diags);
    if (file == NULL)
        file = ev_js_read_file(sources, short_path != NULL ? short_path : real_path, span,
                               &project->diags);
    else if (!ev_diag_check_encoding(&project->diags, file))
        file = NULL;
    if (file == NULL)
        ev_sim_refuse(sim, project->diags.list.items[0].span, "%s",
                      ev_buffer_text(&project->diags.list.items[0].message));
    ev_js_heed_wording(sim, file);
    return file;
}

void ev_js_close_project(EvJsProject *project)
{
    ev_names_free(&project->names);
    ev_diags_free(&project->diags);
    free(project->path.items);
    free(project->text.items);
}
