/**
 * @file testing.h
 * What a NAME_test.c needs. Each test runs in a process and an empty current directory of its own.
 *
 *     START_TEST(sums_are_right) {
 *         ck_assert_int_eq(1 + 1, 2);
 *     }
 *
 *     TEST_SUITE(sums_are_right)
 */
#ifndef GPULAB_TESTING_H
#define GPULAB_TESTING_H

#include <check.h>

/** Adds the file's tests. TEST_SUITE defines it; write it out to add loop or signal tests. */
void testing_add_tests(TCase *tests);

/** Lists the file's tests. */
#define TEST_SUITE(...)                                                                            \
    void testing_add_tests(TCase *tests) {                                                         \
        const TTest *all[] = {__VA_ARGS__, nullptr};                                               \
        for (const TTest **test = all; *test; test++) tcase_add_test(tests, *test);                \
    }

/** Starts the message of a test that did not run. */
#define TESTING_SKIPPED "skipped: "

/** Ends a test that cannot run on this machine. */
#define testing_skip(reason) ck_abort_msg(TESTING_SKIPPED "%s", reason)

#endif
