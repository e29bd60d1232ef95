#!/bin/bash
# The race check agrees with a comparison of every pair of accesses, on random programs.
# shellcheck source=grader/tests/sim/cases.sh
source "$(dirname "$0")/cases.sh"

declare -ra play=("$GPULAB" run --backend sim "$PROGRAMS/random-races.cu" --)

test_programs_without_a_race_raise_nothing() {
    assert_exit_status 0 "${play[@]}" clean 1 $((${SEEDS:-30} * 10))
}

test_a_single_racing_step_is_found() {
    local -i seed
    for ((seed = 1; seed <= ${SEEDS:-30}; seed++)); do
        assert_exit_status 1 "${play[@]}" racy $seed
        assert_contains err '-race]'
    done
}

run_tests "$@"
