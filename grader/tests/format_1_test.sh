#!/usr/bin/env bash
# A workspace and an instructor's own lab, both as version 0.1.1 stored them, work unchanged.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/support/testing.sh"

declare -r LAB=labs/01-hello-kernel

extract_fixture() {
    tar -xzf "$ROOT/grader/tests/fixtures/format-1.tar.gz"
    unset GPULAB_ROOT
}

test_a_stored_workspace_is_graded_and_updated() {
    extract_fixture
    cd workspace
    assert_exit_status 0 "$GPULAB" grade 01/greet --backend sim
    assert_contains out "10 of 10"
    assert_exit_status 0 "$GPULAB" init .
    cmp "$LAB/greet.cu" ../course/solutions/01-hello-kernel/greet.cu
    cmp "$LAB/lab.yml" "$ROOT/$LAB/lab.yml"
    assert_exit_status 0 make LAB=01/saxpy BACKEND=sim
    assert_contains out "not started"
}

test_a_stored_lab_is_verified() {
    extract_fixture
    assert_exit_status 0 "$GPULAB" verify "course/$LAB/greet" --backend sim --json results.json
    assert_contains results.json '"variant": "mutant'
}

run_tests "$@"
