/* Reading, atomic writing, and paths. */
#include "base/files.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads to the end rather than by size, which files in /proc and /sys do not state. */
static int read_contents(int descriptor, size_t limit, GString *contents) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return errno;
    if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    char block[65536];
    for (ssize_t got; (got = read(descriptor, block, sizeof block)) != 0;) {
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) g_string_append_len(contents, block, (size_t)got);
        if (contents->len > limit) return EFBIG;
    }
    return 0;
}

char *files_read(const char *path, size_t limit, size_t *length) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A pipe must not block. */
    if (descriptor < 0) return nullptr;
    g_autoptr(GString) contents = g_string_new(nullptr);
    int error_number = read_contents(descriptor, limit, contents);
    close(descriptor);
    if (error_number) {
        errno = error_number;
        return nullptr;
    }
    if (length) *length = contents->len;
    return g_string_free(g_steal_pointer(&contents), false);
}

bool files_write_all(int descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

static bool write_and_close(int descriptor, const void *bytes, size_t length) {
    if (descriptor < 0) return false;
    bool written = files_write_all(descriptor, bytes, length);
    return close(descriptor) == 0 && written;
}

/* Writes beside the target and renames, so that a reader sees the old file or the new one. */
static bool replace_file(const char *path, const void *bytes, size_t length, mode_t mode) {
    char *directory = files_parent(path), *temporary = nullptr;
    int descriptor = -1;
    bool should_retry = files_make_directory(directory);
    for (unsigned attempt = 0; should_retry; attempt++) {
        free(temporary);
        temporary = g_strdup_printf("%s/.gpulab-%d-%u.tmp", directory, (int)getpid(), attempt);
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        should_retry = descriptor < 0 && errno == EEXIST;
    }
    bool done = write_and_close(descriptor, bytes, length) && rename(temporary, path) == 0;
    int error_number = errno;
    if (!done && descriptor >= 0) unlink(temporary);
    free(temporary);
    free(directory);
    errno = error_number;
    return done;
}

static bool write_with_mode(const char *path, const void *bytes, size_t length, mode_t mode) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool stream = g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
    if (exists && (stream || !S_ISREG(status.st_mode)))
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, length);
    g_autofree char *target = files_absolute(path);
    return replace_file(target, bytes, length, exists ? status.st_mode & 0777 : mode);
}

bool files_write(const char *path, const void *bytes, size_t length) {
    return write_with_mode(path, bytes, length, 0666);
}

bool files_write_text(const char *path, const char *text) {
    return files_write(path, text, strlen(text));
}

bool files_copy(const char *from, const char *to) {
    size_t length = 0;
    g_autofree char *bytes = files_read(from, SIZE_MAX, &length);
    return bytes && write_with_mode(to, bytes, length, access(from, X_OK) ? 0666 : 0777);
}

bool files_make_directory(const char *path) {
    if (files_is_directory(path)) return true;
    g_autofree char *parent = files_parent(path);
    bool ready = text_equal(parent, path) || files_make_directory(parent);
    if (!ready) return false;
    if (mkdir(path, 0777) == 0) return true;
    if (errno != EEXIST) return false;
    errno = ENOTDIR;
    return files_is_directory(path);
}

/* Works through descriptors, so that neither deep trees nor links can lead it elsewhere. */
static bool remove_entry(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT) return true;
    if (errno != EISDIR) return false;
    if (fchmodat(parent, name, 0700, 0) != 0 && errno == ENOENT) return true;
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = descriptor < 0 ? nullptr : fdopendir(descriptor);
    if (!directory) return errno == ENOENT;
    for (struct dirent *entry; (entry = readdir(directory));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            remove_entry(descriptor, entry->d_name);
    closedir(directory);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT;
}

bool files_remove(const char *path) {
    return remove_entry(AT_FDCWD, path);
}

bool files_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool files_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

text_list files_list(const char *directory) {
    text_list names = {};
    DIR *listing = opendir(directory);
    if (!listing) return names;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            text_list_add(&names, entry->d_name);
    closedir(listing);
    text_list_sort(&names);
    return names;
}

const char *files_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *files_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return g_strdup(".");
    return g_strndup(path, slash == path ? 1 : (size_t)(slash - path));
}

char *files_absolute(const char *path) {
    char *resolved = realpath(path, nullptr);
    if (resolved) return resolved;
    char *parent = files_parent(path);
    if (text_equal(parent, path)) return parent;
    g_autofree char *base = files_absolute(parent);
    resolved =
        *files_name(path) ? g_build_filename(base, files_name(path), nullptr) : g_strdup(base);
    free(parent);
    return resolved;
}

bool files_is_within(const char *path, const char *directory) {
    if (!g_str_has_prefix(path, directory)) return false;
    char next = path[strlen(directory)];
    return next == '\0' || next == '/' || g_str_has_suffix(directory, "/");
}

char *files_shown(const char *path) {
    g_autofree char *here = files_absolute(".");
    size_t length = strlen(here);
    bool inside = g_str_has_prefix(path, here) && path[length] == '/' && path[length + 1];
    return g_strdup(inside ? path + length + 1 : path);
}
