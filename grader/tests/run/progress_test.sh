#!/usr/bin/env bash
# The progress line and the early findings of a long `gpulab run` on a terminal.
# shellcheck source=grader/tests/support/testing.sh
source "$(dirname "$0")/../support/testing.sh"

declare -r PROGRAM=$ROOT/grader/tests/run/long_run.cu

test_a_long_run_on_a_terminal_shows_progress_and_prints_each_finding_once() {
    local command
    printf -v command '%q ' "$GPULAB" run --backend sim --json terminal.json "$PROGRAM"
    trap 'touch stop' EXIT
    TERM=xterm NO_COLOR=1 SHELL=$BASH script -qfc "$command" screen </dev/null >/dev/null &
    wait_until grep -qs '3 of 3 blocks done: write_one_element' screen
    wait_until grep -qF '[global-race]' screen
    assert_not_contains screen "[bad-free]"
    touch stop
    wait
    assert_equal "$(grep -cF '[global-race]' screen)" 1
    assert_equal "$(grep -cF '[bad-free]' screen)" 1
    assert_contains screen $'no newline\r'
    assert_contains screen "2 errors found"

    assert_exit_status 1 "$GPULAB" run --backend sim --json piped.json "$PROGRAM"
    assert_not_contains err "blocks done"
    assert_equal "$(jq -c '[.findings[].kind]' terminal.json)" "$(jq -c '[.findings[].kind]' piped.json)"
}

run_tests "$@"
