/* files.c: all that a script learns of real files. Paths from runtime/ are absolute and normal. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest/script/natives.h"

static void give_error(EvJsCall *call, int error)
{
    const char *code = error == ENOENT         ? "ENOENT"
                       : error == ENOTDIR      ? "ENOTDIR"
                       : error == EISDIR       ? "EISDIR"
                       : error == ELOOP        ? "ELOOP"
                       : error == ENAMETOOLONG ? "ENAMETOOLONG"
                                               : "EACCES";
    ev_js_give(call, EV_JS_STRING_OF(ev_str(code)));
}

static int look_up(EvJsCall *call, char real[PATH_MAX], struct stat *facts)
{
    const char *name = call->access->name(call, 0);
    int error = ev_js_resolve(call->project, call->sim, ev_js_caller(call), name, real);
    if (error != 0)
        return error;
    if (stat(real, facts) != 0)
        return EACCES;
    if (!S_ISREG(facts->st_mode) && !S_ISDIR(facts->st_mode))
        ev_sim_refuse(call->sim, ev_js_caller(call),
                      "`%s` is no ordinary file, which is not modelled", name);
    return 0;
}

EV_JS_SHARED(stat_file)
{
    char real[PATH_MAX];
    struct stat facts;
    int error = look_up(call, real, &facts);
    if (error != 0) {
        give_error(call, error);
        return;
    }
    EvJsDatum members[] = {ev_js_member("path", EV_JS_STRING_OF(ev_str(real))),
                           ev_js_member("size", EV_JS_NUMBER_OF(facts.st_size)),
                           ev_js_member("isFolder", EV_JS_BOOLEAN_OF(S_ISDIR(facts.st_mode))),
                           ev_js_member("mayRead", EV_JS_BOOLEAN_OF(access(real, R_OK) == 0)),
                           ev_js_member("mayWrite", EV_JS_BOOLEAN_OF(access(real, W_OK) == 0))};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_OBJECT, members));
}

EV_JS_SHARED(is_link)
{
    char real[PATH_MAX];
    struct stat facts;
    const char *name = call->access->name(call, 0);
    ev_js_resolve(call->project, call->sim, ev_js_caller(call), name, real);
    ev_js_give(call, EV_JS_BOOLEAN_OF(lstat(name, &facts) == 0 && S_ISLNK(facts.st_mode)));
}

EV_JS_SHARED(read_file)
{
    char real[PATH_MAX];
    struct stat facts;
    int error = look_up(call, real, &facts);
    call->project->text.count = 0;
    if (error == 0) {
        ev_guard_note(call->sim->world->sources.guard, real);
        error = ev_read_file(real, EV_MAX_FILE_SIZE, &call->project->text);
    }
    if (error == EFBIG)
        ev_sim_refuse(call->sim, ev_js_caller(call), "`%s` is larger than the limit of %d MiB",
                      real, EV_MAX_FILE_SIZE >> 20);
    if (error != 0) {
        give_error(call, error);
        return;
    }
    ev_js_give(call, (EvJsDatum){EV_JS_BYTES, .text = ev_buffer_str(&call->project->text)});
}

EV_JS_SHARED(paths)
{
    const EvJsProject *project = call->project;
    char working[PATH_MAX];
    bool is_inside =
        ev_js_working_folder(working) && ev_js_below(project->workspace, working) != NULL;
    EvJsDatum members[] = {
        ev_js_member("entry", EV_JS_STRING_OF(ev_str(project->entry))),
        ev_js_member("project", EV_JS_STRING_OF(ev_str(project->folder))),
        ev_js_member("working", is_inside ? EV_JS_STRING_OF(ev_str(working)) : (EvJsDatum){0})};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_OBJECT, members));
}

const EvJsShared ev_js_file_calls[] = {
    {"stat", 1, stat_file},
    {"isLink", 1, is_link},
    {"read", 1, read_file},
    {"paths", 0, paths},
    {0},
};
