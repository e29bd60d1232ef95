#!/bin/bash
# Each mistake gets its finding, at its line, and the same one on every run.
# shellcheck source=grader/tests/sim/cases.sh
source "$(dirname "$0")/cases.sh"

test_memory_mistakes() {
    check_mistakes memory-mistakes
}

test_order_mistakes() {
    check_mistakes order-mistakes
}

test_volatile_mistakes() {
    check_mistakes volatile-mistakes
    check_mistakes volatile-mistakes -G
}

test_host_mistakes() {
    check_mistakes host-mistakes
}

test_a_variable_as_an_argument_gets_its_own_advice() {
    assert_exit_status 1 simulate host-mistakes variable_named_as_an_argument
    assert_contains err cudaGetSymbolAddress
}

test_mistakes_in_unoptimised_code() {
    check_mistakes memory-mistakes -G
    check_mistakes order-mistakes -G
}

# repeats_exactly STATUS PROGRAM CASE: the whole report, counters included, on one thread and two.
repeats_exactly() {
    local -i run
    for ((run = 0; run < ${RUNS:-4}; run++)); do
        GPULAB_SIM_THREADS=$((1 + run % 2)) assert_exit_status "$1" simulate "$2" "$3" --json "$run.json"
        diff 0.json "$run.json" || fail "run $run of $3 differs from the first"
    done
}

test_reports_do_not_depend_on_the_cores() {
    repeats_exactly 1 memory-mistakes one_past_the_end
    repeats_exactly 1 memory-mistakes copied_in_elements
    repeats_exactly 1 order-mistakes no_barrier_in_the_tree
    repeats_exactly 1 order-mistakes barrier_taken_for_the_grid
    repeats_exactly 1 order-mistakes stencil_in_place
    repeats_exactly 1 order-mistakes blocks_write_the_same_elements
    repeats_exactly 1 order-mistakes two_blocks_of_a_long_launch
    repeats_exactly 0 right-orders a_long_launch_is_undone_exactly
    repeats_exactly 0 right-kernels slots_from_an_atomic
    repeats_exactly 0 right-kernels writes_of_one_value
}

run_tests "$@"
