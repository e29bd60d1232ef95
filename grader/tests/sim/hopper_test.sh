#!/bin/bash
# Code for sm_90a gives a GPU's bits and error codes, and its hazards are found.
# shellcheck source=grader/tests/sim/cases.sh
source "$(dirname "$0")/cases.sh"

declare -r MISTAKES=$PROGRAMS/hopper-mistakes.cu

simulate_hopper() {
    simulate hopper-mistakes "$1" -arch=sm_90a -lcuda "${@:2}"
}

test_results_match_a_gpu_bit_for_bit() {
    local vector_set
    for vector_set in portable avx2 avx512; do
        GPULAB_SIM_VECTORS=$vector_set assert_exit_status 1 "$GPULAB" run --backend sim \
            -gencode arch=compute_90a,code=sm_90a -lcuda "$PROGRAMS/hopper-values.cu"
        diff out "$PROGRAMS/hopper-values.out"
        assert_equal "$(findings | cut -d ' ' -f 2 | sort -u)" launch-config
    done
}

test_right_programs_raise_no_finding() {
    check_right hopper-mistakes -arch=sm_90a -lcuda
}

# get_comment_above LINE: prints the comment of the statement at that line of the mistakes.
get_comment_above() {
    awk -v line="$1" 'NR == line { print comment }
        /\/\/ Found here:/ { comment = $0 }
        /;$/ && !/"$/ { comment = "" }' "$MISTAKES"
}

test_each_fault_is_found_at_its_line() {
    local name kind text line found status
    local -i count=0 wrong=0
    while IFS='|' read -r name kind text; do
        count+=1
        status=0
        simulate_hopper "$name" >out 2>err </dev/null || status=$?
        read -r line found < <(findings) || true
        [[ $status == 1 && $found == "$kind" && $(tr -s ' \n' ' ' <err) == *"$text"* ]] &&
            [[ "$(get_comment_above "$line") " == *" ${name#*_} "* ]] && continue
        printf '%s should give %s with "%s", and gave:\n%s\n' "$name" "$kind" "$text" "$(<err)"
        wrong+=1
    done < <(sed -nE 's/^FAULT\((\w+), (\w+), "(.*)", "(.*)"\)$/\1_\2|\3|\4/p' "$MISTAKES")
    ((count > 0 && wrong == 0)) || fail "$wrong of $count faults were missed or misnamed"
}

# assert_counts CASE NAME=VALUE...
assert_counts() {
    local pair
    assert_exit_status 0 simulate_hopper "$1" --json report.json
    sed -n '/"launches"/,/"lines"/p' report.json | tr -d '" ,' | tr : = | sed 's/.*/ &;/' >counts
    for pair in "${@:2}"; do assert_contains counts " $pair;"; done
}

test_counters() {
    assert_counts counters cluster_blocks=2 cluster_barriers=24 remote_shared_bytes=2048
    assert_counts pipeline bulk_copy_bytes=3072 tensor_copy_bytes=0 remote_shared_bytes=3072
    assert_counts tensor bulk_copy_bytes=512 tensor_copy_bytes=512 global_load_bytes=0
    assert_counts wgmma wgmma_flops=32768 tensor_flops=32768
}

test_the_debugger_stops_in_any_block_of_a_cluster() {
    local -r line=$(grep -n 'int own = counters' "$MISTAKES" | cut -d: -f1)
    printf '%s\n' "break $line if blockIdx.x == 3 && threadIdx.x == 5" run 'p rank' 'p counters[5]' \
        'origin counters[5]' 'reverse-step' >commands
    "$GPULAB" debug -arch=sm_90a -lcuda "$MISTAKES" -- counters <commands >out 2>&1
    assert_contains out "of block (3,0,0)"
    assert_contains out "rank = 1"
    assert_contains out "counters[5] = 2"
}

test_reports_and_estimates() {
    assert_exit_status 0 simulate_hopper pipeline --profile --estimate h100 --html page.html
    assert_contains err "the model does not cover clusters"
    assert_contains page.html sum_stages
}

run_tests "$@"
