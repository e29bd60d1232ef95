#!/usr/bin/env bash
# Compares the time model with the durations in h100.tsv and ladders.tsv. It needs no GPU.
# usage: GPULAB=PROGRAM validate.sh PLOT.svg ESTIMATES.tsv
set -euo pipefail

directory=$(dirname "$0")
report=$(mktemp)
trap 'rm -f "$report"' EXIT

# Each function prints rows of a family, a member and its estimated microseconds.
estimate_kernels() {
    local family
    sed '1d; s/_.*//' "$directory/h100.tsv" | sort -u | while read -r family; do
        "$GPULAB" run --backend sim -O2 --estimate h100 --json "$report" "$directory/kernels.cu" \
            -- "$family" 2>/dev/null </dev/null
        jq -r --arg family "$family" \
            '.launches[] | [$family, .kernel, .estimate.seconds * 1e6] | @tsv' "$report"
    done
}

estimate_ladders() {
    sed '1d; s/\t.*//' "$directory/ladders.tsv" | sort -u | xargs "$GPULAB" calibrate --estimate h100
}

{
    estimate_kernels
    estimate_ladders
} | tee "$2" | awk -v plot="$1" -f "$directory/compare.awk" "$directory/h100.tsv" "$directory/ladders.tsv" -
