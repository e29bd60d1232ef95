#!/usr/bin/env bash
# The checks and counters cover the tensor cores' loads, products and stores.
# shellcheck source=grader/tests/support/testing.sh
source "$(dirname "$0")/../support/testing.sh"

# assert_finding_kind KERNEL [KIND]: the run has exactly that kind of finding, or none.
assert_finding_kind() {
    assert_exit_status $(($# - 1)) "$GPULAB" run --backend sim --json result.json \
        "$ROOT/grader/tests/isa/tensor_checks.cu" -- "$1"
    assert_equal "$(jq -r '[.findings[].kind] | unique | join(" ")' result.json)" "${2:-}"
}

assert_counter() {
    assert_equal "$(jq ".launches[0].$1" result.json)" "$2"
}

test_uninitialized_elements_taint_only_their_rows_and_columns() {
    assert_finding_kind corner
    assert_finding_kind past-the-corner uninitialised
    assert_finding_kind short-rows uninitialised
}

test_tiles_are_checked_like_other_accesses() {
    assert_finding_kind overlap global-race
    assert_finding_kind overrun out-of-bounds
    assert_finding_kind odd-stride misaligned
}

test_a_warp_must_be_full_and_uniform() {
    assert_finding_kind tile-a-lane warp-mask
    assert_finding_kind half-a-warp warp-mask
}

# Two warps each load two fragments, of four matrices of 8 by 8, and store 1024 bytes.
test_counters_follow_the_stride() {
    assert_finding_kind padded
    assert_counter tensor_flops $((2 * 8192))
    assert_counter global_store_sectors $((2 * 1024 / 32))
    assert_counter shared_load_wavefronts $((2 * 2 * 4))
    assert_finding_kind unpadded
    assert_counter shared_load_wavefronts $((2 * 2 * 4 * 8))
}

run_tests "$@"
