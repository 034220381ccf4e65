/* From the paths given to `check` to the files that it checks. */
#include <dirent.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "guest/quickjs/js.h"

static bool is_scenario(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL && strcasecmp(dot, ".evl") == 0;
}

/* Hidden names include what editors and macOS leave beside a file, such as ._a.evl. */
static int is_worth_a_look(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "node_modules") != 0;
}

/* Links to folders are not followed, so the walk ends. */
static bool walk(const char *folder, EvPaths *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_worth_a_look, alphasort);
    if (count < 0) {
        ev_complain("cannot read the folder %s: %s", folder, strerror(errno));
        return false;
    }
    bool is_fine = true;
    EvBuffer path = {0};
    for (int i = 0; i < count; i++) {
        path.count = 0;
        ev_appendf(&path, "%s%s%s", folder, ev_ends_with(folder, "/") ? "" : "/",
                   entries[i]->d_name);
        struct stat file;
        if (lstat(ev_buffer_text(&path), &file) == 0 && S_ISDIR(file.st_mode))
            is_fine &= walk(path.items, paths);
        else if (is_scenario(entries[i]->d_name))
            EV_PUSH(paths->list, ev_str_copy(&paths->arena, ev_buffer_str(&path)).bytes);
        else if (ev_js_is_script(entries[i]->d_name))
            EV_PUSH(paths->scripts, ev_str_copy(&paths->arena, ev_buffer_str(&path)).bytes);
        free(entries[i]);
    }
    free(entries);
    free(path.items);
    return is_fine;
}

bool ev_paths_add(EvPaths *paths, const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISDIR(file.st_mode)) {
        EV_PUSH(paths->list, path);
        return true;
    }
    size_t before = paths->list.count, scripts = paths->scripts.count;
    if (!walk(path, paths))
        return false;
    if (paths->list.count == before)
        ev_complain("there is no .evl file in %s%s", path,
                    paths->scripts.count > scripts ? "; a script is checked only if it is named"
                                                   : "");
    return paths->list.count > before;
}

void ev_paths_free(EvPaths *paths)
{
    free(paths->list.items);
    free(paths->scripts.items);
    ev_names_free(&paths->loaded);
    ev_arena_free(&paths->arena);
}

/* The result lies in `id`, and is empty if there is no such file. */
static EvStr identify(const char *path, uint64_t id[2])
{
    struct stat file;
    if (stat(path, &file) != 0)
        return ev_str("");
    id[0] = file.st_dev;
    id[1] = file.st_ino;
    return (EvStr){(const char *)id, 2 * sizeof *id};
}

void ev_paths_note_loaded(EvPaths *paths, const EvSources *sources)
{
    uint64_t id[2];
    for (size_t i = 0; i < sources->files.count && paths->scripts.count > 0; i++)
        ev_names_add(&paths->loaded, identify(sources->files.items[i]->path, id));
}

void ev_paths_tell_of_scripts(const EvPaths *paths)
{
    const char *first = NULL;
    uint64_t count = 0, id[2];
    for (size_t i = 0; i < paths->scripts.count; i++) {
        const char *path = paths->scripts.items[i];
        if (ev_names_find(&paths->loaded, identify(path, id)) == EV_NO_NAME && count++ == 0)
            first = path;
    }
    if (first == NULL)
        return;
    EvBuffer note = {0};
    ev_appendf(&note, "evsim: note: passed over ");
    ev_say_many(&note, count, "script");
    ev_appendf(&note, " that no scenario loads%s ", count > 1 ? ", such as" : ":");
    ev_append_visible(&note, ev_str(first));
    ev_appendf(&note, "; name a script to check it\n");
    ev_flush_buffer(&note, stderr);
}
