/* files.c: all that a script learns of real files. Once links are followed, it may read what lies
 * in its project's folder or monorepo, and the package.json and node_modules of the folders above.
 * Paths from runtime/ are absolute and normal. */
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest/quickjs/engine.h"
#include "guest/quickjs/natives/surface.h"
#include "guest/quickjs/natives/wording.h"

/* What follows `folder` and its slash in `path`, or NULL if the path lies elsewhere. */
static const char *below(const char *folder, const char *path)
{
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, size) != 0 || (path[size] != '/' && path[size] != '\0'))
        return NULL;
    return path + size + (path[size] == '/');
}

static const char *keep(EvJs *js, const char *text, size_t size)
{
    return ev_names_keep(&js->names, size > 0 ? (EvStr){text, size} : ev_str("/")).bytes;
}

static bool declares_workspaces(EvJs *js, EvStr folder)
{
    js->path.count = js->text.count = 0;
    ev_appendf(&js->path, "%.*s/pnpm-workspace.yaml", (int)folder.size, folder.bytes);
    if (access(ev_buffer_text(&js->path), F_OK) == 0)
        return true;
    js->path.count = folder.size;
    ev_appendf(&js->path, "/package.json");
    return ev_read_file(ev_buffer_text(&js->path), EV_MAX_FILE_SIZE, &js->text) == 0 &&
           strstr(ev_buffer_text(&js->text), "\"workspaces\"") != NULL;
}

static const char *find_workspace(EvJs *js)
{
    for (size_t size = strlen(js->project); size-- > 1;) {
        if (js->project[size] == '/' && declares_workspaces(js, (EvStr){js->project, size}))
            return keep(js, js->project, size);
    }
    return js->project;
}

void ev_js_open_project(EvJs *js)
{
    EvWorld *world = js->sim->world;
    char entry[PATH_MAX];
    const EvFile *file =
        realpath(world->script, entry) != NULL ? ev_js_find_file(&world->sources, entry) : NULL;
    if (file == NULL)
        ev_sim_refuse(js->sim, world->script_span, "`%s` is no longer there", world->script);
    ev_js_heed_wording(js->sim, file);
    js->scripts.count = 0;
    EV_PUSH(js->scripts, (EvJsScript){.real_path = keep(js, entry, strlen(entry)), .file = file});
    int64_t size = -1;
    if (ev_js_find_above(entry, "package.json", &js->path))
        size = (int64_t)js->path.count;
    if (ev_js_find_above(entry, "node_modules", &js->path))
        size = ev_max(size, (int64_t)js->path.count);
    js->project = keep(js, entry, (size_t)(size > 0 ? size : strrchr(entry, '/') - entry));
    js->workspace = find_workspace(js);
}

static bool may_read(const EvJs *js, const char *real_path)
{
    size_t shared = 0;
    for (size_t i = 0; real_path[i] != '\0' && real_path[i] == js->project[i]; i++)
        shared = real_path[i] == '/' ? i + 1 : shared;
    return below(js->workspace, real_path) != NULL ||
           below("node_modules", real_path + shared) != NULL ||
           strcmp(real_path + shared, "package.json") == 0;
}

/* Follows links into `real`. Returns 0 or an errno value. A path that leads out of bounds ends the
 * run whether or not something is there, so that a script learns nothing from it. */
static int resolve(EvJs *js, const char *path, char real[PATH_MAX])
{
    int error = realpath(path, real) != NULL ? 0 : errno;
    size_t known = strlen(path);
    for (bool is_found = error == 0; !is_found;) {
        while (known > 0 && path[--known] != '/') {
        }
        js->path.count = 0;
        ev_append(&js->path, (EvStr){path, known});
        real[0] = '\0';
        is_found = known == 0 || realpath(ev_buffer_text(&js->path), real) != NULL;
    }
    js->path.count = 0;
    ev_appendf(&js->path, "%s%s", real, path + known);
    if (!may_read(js, ev_buffer_text(&js->path)))
        ev_sim_refuse(js->sim, ev_js_here(js),
                      "cannot read `%s`: a script reads only below its project's folder, `%s`; %s",
                      path, js->workspace, ev_js_advice(js->sim->settings.host));
    return error;
}

EvJsScript *ev_js_script(EvJs *js, const char *real_path)
{
    for (size_t i = 0; i < js->scripts.count; i++) {
        if (strcmp(js->scripts.items[i].real_path, real_path) == 0)
            return &js->scripts.items[i];
    }
    char real[PATH_MAX], working[PATH_MAX];
    resolve(js, real_path, real);
    const char *short_path =
        getcwd(working, sizeof working) != NULL ? below(working, real_path) : NULL;
    EvSources *sources = &js->sim->world->sources;
    const EvFile *file = ev_js_find_file(sources, real_path);
    ev_diags_free(&js->diags);
    if (file == NULL)
        file = ev_js_read_file(sources, short_path != NULL ? short_path : real_path, ev_js_here(js),
                               &js->diags);
    else if (!ev_diag_check_encoding(&js->diags, file))
        file = NULL;
    if (file == NULL)
        ev_sim_refuse(js->sim, js->diags.list.items[0].span, "%s",
                      ev_buffer_text(&js->diags.list.items[0].message));
    ev_js_heed_wording(js->sim, file);
    EV_PUSH(js->scripts, (EvJsScript){.real_path = real_path, .file = file});
    return &EV_LAST(js->scripts);
}

static JSValue error_code(const EvJs *js, int error)
{
    return JS_NewString(js->context, error == ENOENT         ? "ENOENT"
                                     : error == ENOTDIR      ? "ENOTDIR"
                                     : error == EISDIR       ? "EISDIR"
                                     : error == ELOOP        ? "ELOOP"
                                     : error == ENAMETOOLONG ? "ENAMETOOLONG"
                                                             : "EACCES");
}

static int look_up(EvJs *js, JSValue path, char real[PATH_MAX], struct stat *facts)
{
    const char *name = ev_js_name(js, path);
    int error = resolve(js, name, real);
    if (error != 0)
        return error;
    if (stat(real, facts) != 0)
        return EACCES;
    if (!S_ISREG(facts->st_mode) && !S_ISDIR(facts->st_mode))
        ev_sim_refuse(js->sim, ev_js_here(js), "`%s` is no ordinary file, which is not modelled",
                      name);
    return 0;
}

NATIVE(stat_file)
{
    char real[PATH_MAX];
    struct stat facts;
    int error = look_up(js, args[0], real, &facts);
    if (error != 0)
        return error_code(js, error);
    JSContext *context = js->context;
    JSValue result = JS_NewObject(context);
    JS_SetPropertyStr(context, result, "path", JS_NewString(context, real));
    JS_SetPropertyStr(context, result, "size", JS_NewInt64(context, facts.st_size));
    JS_SetPropertyStr(context, result, "isFolder", JS_NewBool(context, S_ISDIR(facts.st_mode)));
    JS_SetPropertyStr(context, result, "mayRead", JS_NewBool(context, access(real, R_OK) == 0));
    JS_SetPropertyStr(context, result, "mayWrite", JS_NewBool(context, access(real, W_OK) == 0));
    return result;
}

NATIVE(is_link)
{
    char real[PATH_MAX];
    struct stat facts;
    const char *name = ev_js_name(js, args[0]);
    resolve(js, name, real);
    return JS_NewBool(js->context, lstat(name, &facts) == 0 && S_ISLNK(facts.st_mode));
}

NATIVE(read_file)
{
    char real[PATH_MAX];
    struct stat facts;
    int error = look_up(js, args[0], real, &facts);
    js->path.count = 0;
    if (error == 0) {
        ev_guard_note(js->sim->world->sources.guard, real);
        error = ev_read_file(real, EV_MAX_FILE_SIZE, &js->path);
    }
    if (error == EFBIG)
        ev_sim_refuse(js->sim, ev_js_here(js), "`%s` is larger than the limit of %d MiB", real,
                      EV_MAX_FILE_SIZE >> 20);
    if (error != 0)
        return error_code(js, error);
    return JS_NewArrayBufferCopy(js->context, (const uint8_t *)js->path.items, js->path.count);
}

/* A character that is cut short becomes one U+FFFD, however many of its bytes are there. */
static size_t broken_length(const uint8_t *bytes, size_t size)
{
    size_t length = size < 3 ? size : 3;
    for (; length > 1; length--) {
        uint8_t filled[] = {0x80, 0x80, 0x80, 0x80};
        memcpy(filled, bytes, length);
        size_t end = 0;
        if (ev_str_next((EvStr){(const char *)filled, sizeof filled}, &end) >= 0 && end > length)
            break;
    }
    return length;
}

NATIVE(decode)
{
    size_t size;
    const uint8_t *bytes = JS_GetArrayBuffer(js->context, &size, args[0]);
    if (bytes == NULL)
        return JS_EXCEPTION;
    EvStr text = {(const char *)bytes, size};
    js->text.count = 0;
    for (size_t at = 0; at < size;) {
        size_t start = at;
        int32_t character = ev_str_next(text, &at);
        if (character < 0)
            at = start + broken_length(bytes + start, size - start);
        ev_append_char(&js->text, character < 0 ? 0xFFFD : character);
    }
    return ev_js_string(js, ev_buffer_str(&js->text));
}

NATIVE(encode)
{
    EvStr text = ev_js_text(js, args[0]);
    return JS_NewArrayBufferCopy(js->context, (const uint8_t *)text.bytes, text.size);
}

static EvStr bytes_in(EvJs *js, JSValue view)
{
    size_t start, size, whole;
    JSValue buffer = JS_GetTypedArrayBuffer(js->context, view, &start, &size, NULL);
    const uint8_t *bytes = JS_GetArrayBuffer(js->context, &whole, buffer);
    JS_FreeValue(js->context, buffer);
    if (bytes != NULL)
        return (EvStr){(const char *)bytes + start, size};
    JS_FreeValue(js->context, JS_GetException(js->context));
    return ev_str("");
}

NATIVE(are_equal)
{
    return JS_NewBool(js->context, ev_str_equal(bytes_in(js, args[0]), bytes_in(js, args[1])));
}

NATIVE(paths)
{
    JSContext *context = js->context;
    char working[PATH_MAX];
    JSValue result = JS_NewObject(context);
    JS_SetPropertyStr(context, result, "entry",
                      JS_NewString(context, js->scripts.items[0].real_path));
    JS_SetPropertyStr(context, result, "project", JS_NewString(context, js->project));
    if (getcwd(working, sizeof working) != NULL && below(js->workspace, working) != NULL)
        JS_SetPropertyStr(context, result, "working", JS_NewString(context, working));
    return result;
}

const EvJsNative ev_js_file_natives[] = {
    {"stat", 1, stat_file},     {"isLink", 1, is_link},
    {"areEqual", 2, are_equal}, {"read", 1, read_file},
    {"decode", 1, decode},      {"encode", 1, encode},
    {"paths", 0, paths},        {0},
};
