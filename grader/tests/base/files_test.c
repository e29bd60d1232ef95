/* Reading, writing and removing files. */
#include "base/files.h"
#include "tests/support/testing.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds(const char *path, const char *expected) {
    g_autofree char *text = files_read(path, 100, nullptr);
    return text_equal(text, expected);
}

START_TEST(a_write_makes_directories_and_keeps_links_and_modes) {
    ck_assert(files_write_text("a b/c/file", "old"));
    ck_assert(chmod("a b/c/file", 0600) == 0 && symlink("a b/c/file", "link") == 0);
    ck_assert(files_write_text("link", "new") && holds("a b/c/file", "new"));
    struct stat about;
    ck_assert(stat("link", &about) == 0 && (about.st_mode & 0777) == 0600);
    ck_assert(!files_write_text("a b/c/file/below", "") && errno == ENOTDIR);
    ck_assert(!files_write_text("/dev/full", "x") && errno == ENOSPC);
}

START_TEST(a_read_refuses_what_is_too_large_or_endless) {
    ck_assert(files_write_text("file", "12345") && mkfifo("pipe", 0600) == 0);
    ck_assert(!files_read("file", 4, nullptr) && errno == EFBIG);
    ck_assert(!files_read("pipe", 4, nullptr) && !files_read("/dev/zero", SIZE_MAX, nullptr));
}

START_TEST(removal_does_not_follow_links) {
    ck_assert(files_write_text("kept/file", "x") && files_make_directory("doomed/inner"));
    ck_assert(symlink("../../kept", "doomed/inner/link") == 0 && files_remove("doomed"));
    ck_assert(!files_is_directory("doomed") && holds("kept/file", "x"));
}

START_TEST(a_neighbour_is_not_within_a_directory) {
    ck_assert(files_is_within("/a/b/c", "/a/b") && files_is_within("/a", "/"));
    ck_assert(!files_is_within("/a/bc", "/a/b"));
}

TEST_SUITE(a_write_makes_directories_and_keeps_links_and_modes,
           a_read_refuses_what_is_too_large_or_endless, removal_does_not_follow_links,
           a_neighbour_is_not_within_a_directory)
