/* Hides paths from confined processes on a kernel without Landlock. A private mount namespace
 * changes nothing on disk. Containers seldom allow one, and there an ACL entry is used. */
#include "base/files.h"
#include "base/paths.h"
#include "base/scratch.h"
#include "process/sandbox/internal.h"
#include <errno.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool uses_mount_namespace;

/* A confined process needs the files within such a path, so it cannot be covered. */
static const char *find_required_path(const char *path) {
    for (const char *const *required =
             TEXTS(paths_build(), paths_cache(), scratch_root(), "/usr/bin");
         *required; required++)
        if (files_is_within(*required, path)) return *required;
    return nullptr;
}

/* A path is absent if it lies within one that is already covered. */
static bool cover_path(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return errno == ENOENT || errno == ENOTDIR;
    if (S_ISDIR(status.st_mode)) return mount("none", path, "tmpfs", MS_RDONLY, "mode=000") == 0;
    return mount("/dev/null", path, nullptr, MS_BIND, nullptr) == 0;
}

static bool enter_mount_namespace(const text_list *paths) {
    g_autofree char *working_directory = files_absolute(".");
    /* MS_SLAVE keeps the new mounts from propagating to the rest of the machine. */
    bool succeeded =
        unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0;
    for (size_t i = 0; i < paths->count && succeeded; i++) succeeded = cover_path(paths->items[i]);
    /* An inherited working directory would still refer to the covered one. */
    succeeded = succeeded && (chdir(working_directory) == 0 || chdir("/") == 0);
    return succeeded;
}

static bool can_use_mount_namespace(const text_list *paths) {
    pid_t child = fork();
    if (child == 0) _exit(enter_mount_namespace(paths) ? 0 : 1);
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

char *sandbox_prepare_hiding(const text_list *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *required = find_required_path(paths->items[i]);
        if (required)
            return g_strdup_printf(
                "without Landlock, %s cannot be hidden, because it contains %s; use "
                "a directory of its own",
                paths->items[i], required);
    }
    uses_mount_namespace = can_use_mount_namespace(paths);
    for (size_t i = 0; i < paths->count && !uses_mount_namespace; i++) {
        struct stat status;
        bool is_public = stat(paths->items[i], &status) == 0 && (status.st_mode & S_IRWXO);
        if (is_public && !sandbox_deny_by_acl(paths->items[i]))
            return g_strdup_printf(
                "without Landlock, mount namespaces or ACLs, %s cannot be hidden "
                "while other users can access it; use a copy, or run `chmod o-rwx` "
                "on it",
                paths->items[i]);
    }
    return nullptr;
}

bool sandbox_apply_hiding(const text_list *paths) {
    return !uses_mount_namespace || enter_mount_namespace(paths);
}
