#!/usr/bin/env bash
# The verdict on a whole test run.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/support/testing.sh"

declare -r SUMMARY=$ROOT/grader/tests/support/summary.sh
unset EXPECTED_SKIPS

test_a_run_of_only_skips_fails() {
    echo "skip a_test.sh: test_one: needs a GPU" >log
    assert_exit_status 1 bash "$SUMMARY" log
    assert_contains out "0 passed, 0 failed, 1 skipped"
}

test_only_listed_skips_are_accepted() {
    printf '%s\n' "ok a_test.sh: test_one" "skip a_test.sh: test_two: needs a GPU" >log
    echo "needs a GPU" >expected
    EXPECTED_SKIPS=expected assert_exit_status 0 bash "$SUMMARY" log
    echo "skip b_test.c:9: skipped: needs Chromium" >>log
    assert_exit_status 0 bash "$SUMMARY" log
    EXPECTED_SKIPS=expected assert_exit_status 1 bash "$SUMMARY" log
    assert_contains out "unexpected skip of b_test.c:9"
    assert_contains out "1 passed, 1 failed, 1 skipped"
}

run_tests "$@"
