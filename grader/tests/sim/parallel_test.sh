#!/bin/bash
# Output, counters and findings do not depend on the number of cores, or on the fast paths.
# shellcheck source=grader/tests/sim/cases.sh
source "$(dirname "$0")/cases.sh"

# record_run CASE FILE [OPTION...]: writes the output, the findings and the launches' counters.
record_run() {
    simulate many-blocks "$1" --json report.json "${@:3}" >"$2" 2>err </dev/null || true
    assert_contains "$2" "$1 ran"
    jq -c '.findings, .launches' report.json >>"$2"
}

# assert_same_on_any_cores CASE ERROR_COUNT
assert_same_on_any_cores() {
    local -i thread_count
    GPULAB_SIM_THREADS=1 record_run "$1" serial
    assert_equal "$(jq '[.findings[] | select(.severity == "error")] | length' report.json)" "$2"
    for thread_count in 2 7; do
        GPULAB_SIM_THREADS=$thread_count record_run "$1" parallel
        diff serial parallel || fail "$1 differs between 1 and $thread_count threads"
    done
}

test_printf_and_atomics_follow_the_order_of_blocks() {
    assert_same_on_any_cores printf_output 0
    assert_same_on_any_cores atomics 0
    assert_same_on_any_cores atomics_rolled_back 0
}

test_findings_are_those_of_a_serial_run() {
    assert_same_on_any_cores read_of_accumulator 1
    assert_same_on_any_cores one_unwritten_input 1
    assert_same_on_any_cores two_short_inputs 2
    assert_same_on_any_cores one_late_race 1
}

test_a_settled_mistake_does_not_hide_a_later_one() {
    assert_same_on_any_cores two_unwritten_inputs 2
    assert_same_on_any_cores two_races 2
}

# assert_same_on_fast_paths CASE ERROR_KINDS. The HTML report's trace sends every access along the
# general path.
assert_same_on_fast_paths() {
    local vectors
    record_run "$1" general --html report.html
    assert_equal "$(jq -r '[.findings[] | select(.severity == "error").kind] | join(" ")' report.json)" "$2"
    for vectors in portable avx2 avx512; do
        GPULAB_SIM_VECTORS=$vectors record_run "$1" fast
        diff general fast || fail "in $1, the $vectors fast paths differ from the general path"
    done
}

test_fast_paths_match_the_general_path() {
    assert_same_on_fast_paths access_shapes ""
}

test_each_load_of_a_group_is_counted_and_checked() {
    assert_same_on_fast_paths load_groups ""
    assert_same_on_fast_paths group_overrun out-of-bounds
    assert_same_on_fast_paths group_underrun out-of-bounds
    assert_same_on_fast_paths group_unwritten_end uninitialised
    assert_same_on_fast_paths group_early_overwrite shared-race
}

test_a_warps_own_cells_need_every_syncwarp() {
    assert_same_on_fast_paths warp_counters ""
    assert_same_on_fast_paths warp_counters_without_a_late_sync shared-race
}

run_tests "$@"
