#!/usr/bin/env bash
# Checks each handout's structure, and its listings and profiles against its lab's examples/worked.*.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/support/testing.sh"

# The handouts' profiles are from CUDA 13.0. Other toolkits generate slightly different instructions.
declare -r RELATIVE_TOLERANCE=0.15

# extract_listings HANDOUT: writes listing-N for each block of code that defines a function but not main.
extract_listings() {
    awk '/^```(cuda|c)$/ { inside = 1; text = ""; next }
        /^```/ && inside {
            inside = 0
            if (text ~ /\n}\n/ && text ~ /(^|\n)(__global__|__device__|static|template) / && text !~ /int main/)
                printf "%s", text >("listing-" ++count)
        }
        inside { text = text $0 "\n" }' "$1"
}

# extract_counters HANDOUT: prints "LAUNCH KERNEL VALUE COUNTER [DIVISOR]" for each cell of each table
# that follows a comment such as <!-- launches: 0 2 -->, which gives the launch of each column.
extract_counters() {
    awk -F'|' '/^<!-- launches:/ { split(substr($0, length("<!-- launches: ") + 1), launches, " "); row = 0; inside = 1; next }
        !inside || (!row && NF == 0) { next }
        NF == 0 { inside = 0; next }
        ++row == 1 { split($0, headers); next }
        row > 2 {
            counter = tolower(substr($2, 2, length($2) - 2))
            gsub(/ /, "_", counter)
            if (sub(/_per_/, " ", counter)) counter = counter "s"
            for (column = 3; column < NF; column++) {
                match(headers[column], /[a-z0-9_]+/)
                value = $column
                gsub(/[ ,]/, "", value)
                print launches[column - 2], substr(headers[column], RSTART, RLENGTH), value, counter
            }
        }' "$1"
}

# assert_examples_match_handout LAB_DIRECTORY
assert_examples_match_handout() {
    local -r program=$1/examples/worked.cu include=$(dirname "$GPULAB")/../settings/cuda-include
    local -a libraries=()
    if grep -q cublas "$program"; then
        [[ -e $include/cublas_v2.h && -e $include/curand_kernel.h ]] || skip "needs the libraries' headers"
        libraries=(-lcublas)
    elif grep -q cufft "$program"; then
        libraries=(-lcufft)
    fi
    if grep -q cusparse "$program"; then libraries+=(-lcusparse); fi
    local -i device_count=1
    if grep -q cudaMemcpyPeer "$program"; then device_count=2; fi
    local -a architecture=()
    if grep -q hopper.cuh "$program"; then architecture=(-arch=sm_90a); fi
    assert_exit_status 0 "$GPULAB" run --backend sim --devices $device_count --json report.json \
        "${architecture[@]}" "${libraries[@]}" "$program"
    assert_contains out "All results are correct."
    assert_equal "$(jq -c '[.findings, .compiler_messages // ""]' report.json)" '[[],""]'

    extract_counters "$1/README.md" >counters
    [[ -s counters ]] || assert_not_contains "$1/README.md" "| Counter |"
    jq -Rr --slurpfile report report.json --argjson tolerance $RELATIVE_TOLERANCE '
        split(" ") as [$index, $kernel, $quoted, $counter, $divisor]
        | $report[0].launches[$index | tonumber]
        | (.[$counter] / (if $divisor then .[$divisor] else 1 end)) as $actual
        | select(.kernel != $kernel or (($quoted | tonumber) - $actual | fabs) > $tolerance * $actual)
        | "launch \($index): the handout has \($counter) = \($quoted) for \($kernel), not \($actual) for \(.kernel)"
    ' counters >differences
    [[ ! -s differences ]] || fail "$(<differences)"
}

for program in "$ROOT"/labs/*/examples/worked.cu; do
    directory=${program%/examples/*}
    lab=${directory##*/}
    eval "test_examples_of_${lab//[^0-9a-z]/_}() { assert_examples_match_handout ${directory@Q}; }"
done

test_examples_of_directives_run() {
    assert_exit_status 0 gcc -fopenacc -fopenmp -foffload=disable -Wall -Wextra -Werror \
        "$ROOT"/labs/09-*/examples/worked.c -lm
    assert_exit_status 0 env ACC_DEVICE_TYPE=host ./a.out
    assert_contains out "All results are correct."
}

test_listings_are_excerpts_of_the_examples() {
    local program listing sources
    for program in "$ROOT"/labs/*/examples/worked.cu; do
        rm -f listing-*
        extract_listings "${program%/examples/*}/README.md"
        [[ -e listing-1 ]] || fail "the handout lists nothing from $program"
        sources=$(cat "${program%.cu}".*)
        for listing in listing-*; do
            [[ $sources == *"$(<"$listing")"* ]] || fail "$program does not contain:"$'\n'"$(<"$listing")"
        done
    done
}

test_handouts_start_with_objectives_and_end_with_further_reading() {
    local handout
    for handout in "$ROOT"/labs/*/README.md; do
        assert_equal "$handout: $(grep '^## ' "$handout" | sed -n '1p;$p' | xargs)" \
            "$handout: ## Objectives ## Further reading"
        assert_contains "$handout" "**Read first:**"
    done
}

run_tests "$@"
