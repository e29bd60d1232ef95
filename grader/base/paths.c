/* Finds gpulab's files from where the program itself is, so that a checkout can be moved. */
#include "base/paths.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *workspace;

static char *read_path_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? files_absolute(value) : nullptr;
}

const char *paths_build(void) {
    static char *build;
    if (!build) {
        g_autofree char *program = files_absolute("/proc/self/exe");
        g_autofree char *directory = files_parent(program);
        build = files_parent(directory);
    }
    return build;
}

char *paths_setting(const char *name) {
    g_autofree char *path = g_strdup_printf("%s/settings/%s", paths_build(), name);
    char *value = files_read(path, MIB, nullptr);
    return value ? g_strstrip(value) : nullptr;
}

const char *paths_checkout(void) {
    static char *checkout;
    if (!checkout) {
        g_autofree char *relative = paths_setting("checkout");
        g_autofree char *path = paths_in_build(relative ? relative : "..");
        checkout = files_absolute(path);
    }
    return checkout;
}

bool paths_is_installed(void) {
    g_autofree char *mark = paths_setting("installed");
    return mark != nullptr;
}

/* A lab's tests are code, so they are not taken from a directory like /tmp, which anyone can fill.
 */
static bool has_labs_directory(const char *directory) {
    g_autofree char *rules = g_build_filename(directory, "labs/lab.mk", nullptr),
                    *mark = g_build_filename(directory, PATHS_WORKSPACE_MARK, nullptr);
    struct stat about;
    return (files_is_file(rules) || files_is_directory(mark)) && stat(directory, &about) == 0 &&
           !(about.st_mode & S_ISVTX);
}

void paths_use_workspace(void) {
    char *directory = files_absolute(".");
    while (strlen(directory) > 1 && !has_labs_directory(directory)) {
        char *parent = files_parent(directory);
        free(directory);
        directory = parent;
    }
    if (has_labs_directory(directory))
        workspace = directory;
    else
        free(directory);
}

const char *paths_root(void) {
    static char *chosen;
    if (!chosen) chosen = read_path_variable("GPULAB_ROOT");
    return chosen ? chosen : workspace ? workspace : paths_checkout();
}

/* Returns `directory` if it can be written, and otherwise frees it. */
static char *keep_if_writable(char *directory) {
    if (files_make_directory(directory) && access(directory, W_OK) == 0) return directory;
    free(directory);
    return nullptr;
}

static char *get_default_cache_directory(void) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *cache = paths_is_installed() ? nullptr : keep_if_writable(paths_in_build("cache"));
    if (!cache && caches && *caches)
        cache = keep_if_writable(g_build_filename(caches, "gpulab", nullptr));
    if (!cache && home && *home)
        cache = keep_if_writable(g_build_filename(home, ".cache/gpulab", nullptr));
    return cache ? cache : g_build_filename(scratch_root(), "cache", nullptr);
}

const char *paths_cache(void) {
    static char *cache;
    if (!cache) cache = read_path_variable("GPULAB_CACHE");
    if (!cache) {
        g_autofree char *path = get_default_cache_directory();
        cache = files_absolute(path);
    }
    return cache;
}

char *paths_in_root(const char *relative) {
    return g_build_filename(paths_root(), relative, nullptr);
}

char *paths_in_build(const char *relative) {
    return g_build_filename(paths_build(), relative, nullptr);
}
