#!/usr/bin/env bash
# Times the simulator, with every check on: beside Oclgrind, on kernels of many shapes, and on
# launches with a finding.
# usage: sim.sh [oclgrind] [shapes] [mistakes]
set -euo pipefail

root=$(CDPATH='' cd "$(dirname "$0")/../.." && pwd)
declare -r gpulab=${GPULAB:-$root/build/bin/gpulab} kernels=$root/grader/bench/sim
declare -ri ELEMENTS=$((1 << 20)) KIB_A_SCALE=4096
declare -ra TEXTBOOK=(add transpose sum product)
# shellcheck source=grader/setup/packages.sh
. "$root/grader/setup/packages.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# simulate NAME SCALE: prints milliseconds, warp instructions and KiB.
simulate() {
    local milliseconds runs kib
    "$gpulab" run --backend sim --json report.json "$kernels/shapes.cu" -- "$1" "$2" >line 2>log ||
        { cat log >&2 && return 1; }
    read -r milliseconds runs kib <line
    echo "$milliseconds $(jq "[.launches[].warp_instructions] | add / $runs" report.json) $kib"
}

# in_oclgrind NAME ELEMENTS: prints milliseconds, those of compiling included.
in_oclgrind() {
    printf '%s\n' "$kernels/textbook.h" "$1" "$2 1 1" "256 1 1" "<size=$((ELEMENTS * 4)) fill=1>" \
        "<size=$((ELEMENTS * 4)) fill=0>" "<size=4> $ELEMENTS" >job.sim
    local -ri start=$(date +%s%N)
    oclgrind-kernel --data-races job.sim >&2
    echo $((($(date +%s%N) - start) / 1000000))
}

oclgrind() {
    has oclgrind-kernel || apt_install oclgrind
    local name
    for name in "${TEXTBOOK[@]}"; do
        echo "$name $(($(in_oclgrind "$name" $ELEMENTS) - $(in_oclgrind "$name" 256)))" \
            "$(simulate "$name" 2)"
    done | awk 'BEGIN { printf "%-16s %12s %12s %8s\n", "kernel", "Oclgrind ms", "gpulab ms", "ratio" }
        { printf "%-16s %12d %12.1f %8.0f\n", $1, $2, $3, $2 / $3; logs += log($2 / $3) }
        END { printf "%-42s %8.0f\n\n", "geometric mean", exp(logs / NR) }'
}

# The usual cost of a warp instruction is the mean of the textbook kernels'. The memory is what the
# process gains between two sizes, besides the device memory itself, for each byte of that.
shapes() {
    local name
    for name in $("$gpulab" run --backend sim "$kernels/shapes.cu" 2>/dev/null); do
        echo "$name $(simulate "$name" 2) $(simulate "$name" 20)"
    done >shapes.txt
    awk -v usual_count=${#TEXTBOOK[@]} -v added=$((18 * KIB_A_SCALE)) '
        NR == FNR { if (FNR <= usual_count) usual += $2 * 1e6 / $3 / usual_count; next }
        FNR == 1 { printf "%-16s %14s %9s %14s %8s\n", "shape", "ns/instruction", "of usual",
                   "10 times more", "memory" }
        { printf "%-16s %14.1f %9.1f %14.1f %8.1f\n", $1, $2 * 1e6 / $3, $2 * 1e6 / $3 / usual,
          $5 / $2, ($7 - $4) / added - 1 }' shapes.txt shapes.txt
}

mistakes() {
    local name
    for name in $("$gpulab" run --backend sim "$kernels/mistakes.cu" 2>/dev/null); do
        echo "$name $("$gpulab" run --backend sim "$kernels/mistakes.cu" -- "$name" 2>/dev/null || true)"
    done | awk 'BEGIN { printf "\n%-20s %10s %10s %8s\n", "mistake", "fixed ms", "faulty ms", "ratio" }
        { printf "%-20s %10.1f %10.1f %8.1f\n", $1, $2, $3, $3 / $2 }'
}

has jq || apt_install jq
(($# > 0)) || set -- oclgrind shapes mistakes
for step in "$@"; do
    case $step in
    oclgrind | shapes | mistakes) "$step" ;;
    *) echo "sim.sh: there is no step called $step" >&2 && exit 2 ;;
    esac
done
