#!/bin/bash
# Correct programs give the right answers, the right counts and no findings.
# shellcheck source=grader/tests/sim/cases.sh
source "$(dirname "$0")/cases.sh"

test_kernels() {
    check_right right-kernels
}

test_orders_between_threads() {
    check_right right-orders
}

test_volatile_and_dynamic_shared_memory() {
    check_right right-volatile
    check_right right-volatile -G
}

test_unoptimised_kernels() {
    check_right right-kernels -G
}

test_host_code() {
    check_right right-host
}

test_cub_thrust_and_cooperative_groups() {
    check_right libraries
}

test_a_library_may_leave_its_own_variables_unset() {
    check_right partial-tile -G
}

test_counters() {
    local name counts counter
    local -i patterns=0
    while read -r name counts; do
        assert_exit_status 0 simulate counters "$name" --json report.json </dev/null
        sed -n '/"launches"/,/"lines"/p' report.json | tr -d '":,' | sed 's/$/;/' >"$name"
        while read -r counter; do assert_contains "$name" " $counter;"; done < <(xargs -n 2 <<<"$counts")
        patterns+=1
    done < <(awk -F '[(,]' '/^\/\/ / { counts = substr($0, 4) } /^PATTERN/ { print $2, counts }' \
        "$PROGRAMS/counters.cu")
    ((patterns > 0))
}

run_tests "$@"
