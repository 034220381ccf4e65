/* From the paths given to `check` to the files that it checks. */
#include <dirent.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/cli.h"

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
    size_t before = paths->list.count;
    if (!walk(path, paths))
        return false;
    if (paths->list.count == before)
        ev_complain("there is no .evl file in %s", path);
    return paths->list.count > before;
}
