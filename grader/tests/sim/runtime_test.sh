#!/bin/bash
# The runtime waits, fails and counts registers where a GPU's runtime does.
# shellcheck source=grader/tests/sim/cases.sh
source "$(dirname "$0")/cases.sh"

declare -r OTHER_FILE=$PROGRAMS/registers-other-file.cu

test_calls_that_do_not_wait() {
    check_mistakes waiting
    check_right waiting
}

test_calls_that_do_not_wait_in_optimised_host_code() {
    check_mistakes waiting -O2
    check_right waiting -O2
}

test_copies_of_unwritten_bytes() {
    check_mistakes unwritten-copies
    check_right unwritten-copies
}

test_invalid_arguments_get_a_gpus_error_codes() {
    assert_exit_status 1 simulate invalid-arguments all
    # The calls that take a cudaMemLocation are compiled only from CUDA 13 on.
    local absent_calls='^$'
    grep -q cudaMemPrefetchAsync out || absent_calls='^cudaMem(PrefetchAsync|Advise)'
    grep -vE "$absent_calls" "$PROGRAMS/invalid-arguments.out" | diff out -
}

test_registers_limit_blocks_and_occupancy() {
    check_mistakes registers "$OTHER_FILE"
    assert_contains out cudaErrorLaunchOutOfResources
    assert_contains err "__launch_bounds__(1024)"
    check_right registers "$OTHER_FILE"
}

test_spills_are_in_the_report_and_the_profile() {
    assert_exit_status 0 simulate registers launch_bounds_cause_spills "$OTHER_FILE" --profile --json report.json
    assert_contains err "64 registers for each thread"
    assert_not_contains err ptxas
    assert_contains report.json '"occupancy": 0.5'
    grep -qE '"spill_store_bytes": [1-9]' report.json || fail "the callee's spills are missing"
}

test_compiler_flags_change_the_registers() {
    assert_exit_status 0 simulate registers block_exceeds_the_registers "$OTHER_FILE" \
        --nvcc=-maxrregcount=64 --nvcc=-Xptxas=-v
    assert_contains out cudaSuccess
    assert_contains err "Used 64 registers"
}

run_tests "$@"
