/* shadow_posix.c: shadows in the temporary folder, and Linux's Landlock as their second guard. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#if defined __linux__ && __has_include(<linux/landlock.h>)
#define HAS_LANDLOCK
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#include "base/text.h"
#include "guest/remote/shadow.h"

/* Then the process's id, a hyphen and six more characters. npm/engine/shadows.js has the same. */
static const char prefix[] = "evsim-shadow-";

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] == '/' ? folder : "/tmp";
}

char *ev_shadow_make(void)
{
    EvBuffer path = {0};
    ev_appendf(&path, "%s/%s%ld-XXXXXX", temporary_folder(), prefix, (long)getpid());
    ev_buffer_text(&path);
    if (mkdtemp(path.items) == NULL)
        path.items[0] = '\0';
    return path.items;
}

/* It follows no link, and goes into no folder below. */
static void remove_at(int parent, const char *name)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    struct stat facts;
    DIR *folder = fstat(fd, &facts) == 0 && facts.st_uid == geteuid() ? fdopendir(fd) : NULL;
    if (folder == NULL) {
        close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        unlinkat(fd, entry->d_name, 0);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void ev_shadow_remove(const char *folder)
{
    remove_at(AT_FDCWD, folder);
}

static bool is_stale(const char *name)
{
    if (strncmp(name, prefix, sizeof prefix - 1) != 0)
        return false;
    char *end;
    long owner = strtol(name + sizeof prefix - 1, &end, 10);
    return owner > 0 && owner <= INT32_MAX && end[0] == '-' && strlen(end) == strlen("-XXXXXX") &&
           kill((pid_t)owner, 0) != 0 && errno == ESRCH;
}

void ev_shadow_sweep(void)
{
    DIR *folder = opendir(temporary_folder());
    if (folder == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (is_stale(entry->d_name))
            remove_at(dirfd(folder), entry->d_name);
    closedir(folder);
}

#ifdef HAS_LANDLOCK

enum {
    /* The first version of Landlock that knows it, and its bit, which older headers lack. */
    VERSION_WITH_TRUNCATE = 3,
    ACCESS_TRUNCATE = 1 << 14
};

static bool allow(int rules, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
    bool is_added =
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(rule.parent_fd);
    return is_added;
}

int ev_shadow_rules(const char *folder)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    uint64_t writing = LANDLOCK_ACCESS_FS_WRITE_FILE;
    if (version >= VERSION_WITH_TRUNCATE)
        writing |= ACCESS_TRUNCATE;
    uint64_t on_files = writing | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;
    struct landlock_ruleset_attr barred = {
        .handled_access_fs = on_files | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                             LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_SYM |
                             LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                             LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &barred, sizeof barred, 0);
    if (rules < 0 || (allow(rules, "/dev/null", writing) &&
                      (folder[0] == '\0' || allow(rules, folder, on_files))))
        return rules;
    close(rules);
    return -1;
}

void ev_shadow_obey(int rules)
{
    if (rules >= 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
        syscall(SYS_landlock_restrict_self, rules, 0);
}

#else

int ev_shadow_rules(const char *folder)
{
    (void)folder;
    return -1;
}

void ev_shadow_obey(int rules)
{
    (void)rules;
}

#endif
