#!/usr/bin/env bash
# The cuBLAS emulation gives the library's answers, and names its callers' mistakes.
# shellcheck source=grader/tests/support/testing.sh
source "$(dirname "$0")/../support/testing.sh"

# run_blas STATUS BACKEND [MISTAKE]
run_blas() {
    [[ -e $(dirname "$GPULAB")/../settings/cuda-include/cublas_v2.h ]] || skip "needs cuBLAS's headers"
    assert_exit_status "$1" "$GPULAB" run --backend "$2" -lcublas "$ROOT/grader/tests/libraries/blas.cu" -- "${@:3}"
}

test_the_routines_match_plain_loops() {
    run_blas 0 sim
    assert_contains out "all right"
    assert_not_contains err "warning"
}

test_the_real_library_agrees() {
    needs_gpu
    run_blas 0 gpu
    assert_contains out "all right"
}

test_mistakes_are_found_at_the_call() {
    local kind
    for kind in launch-config device-pointer host-pointer out-of-bounds stream-race; do
        run_blas 1 sim "$kind"
        assert_contains err "[$kind]"
        assert_contains err "blas.cu:"
    done
}

run_tests "$@"
