/* Runs one file's Check tests, and prints "ok", "skip" or "FAIL" for each. */
#include "base/scratch.h"
#include "base/text.h"
#include "tests/support/testing.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

constexpr int TIMEOUT_SECONDS = 300;

static void enter_empty_directory(void) {
    g_autofree char *directory = scratch_directory();
    ck_assert_int_eq(chdir(directory), 0);
}

/* Returns whether the test failed. */
static bool print_result(TestResult *result) {
    bool passed = tr_rtype(result) == CK_PASS;
    bool skipped = g_str_has_prefix(tr_msg(result), TESTING_SKIPPED);
    printf("%s %s:%d: %s\n",
           passed    ? "ok"
           : skipped ? "skip"
                     : "FAIL",
           tr_lfile(result), tr_lno(result), tr_msg(result));
    return !passed && !skipped;
}

int main(void) {
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_empty_directory, nullptr);
    testing_add_tests(tests);
    Suite *suite = suite_create("gpulab");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    scratch_root(); /* Made here, so that the tests share it. */
    srunner_run_all(runner, CK_SILENT);

    bool failed = false;
    TestResult **results = srunner_results(runner);
    for (int i = 0; i < srunner_ntests_run(runner); i++) failed |= print_result(results[i]);
    free(results);
    srunner_free(runner);
    return failed;
}
