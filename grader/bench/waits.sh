#!/bin/bash
# Measures the wait for a verdict without a GPU: after an edit of each solution, beside a bare nvcc
# compile of the same file, and with nothing changed. It also measures what a speed task's estimate
# adds after its verdict. TASKS="01 02" narrows it to some labs.
set -euo pipefail
cd "$(dirname "$0")/../.."
declare -r GPULAB=${GPULAB:-$PWD/build/bin/gpulab}
NVCC=$(cat "$(dirname "$GPULAB")/../settings/nvcc")
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# Prints how many milliseconds a command takes, and fails if it does.
milliseconds() {
    local -ri start=${EPOCHREALTIME//[^0-9]/}
    "$@" >"$WORK/log" 2>&1 || { cat "$WORK/log" >&2 && return 1; }
    echo $(((${EPOCHREALTIME//[^0-9]/} - start) / 1000))
}

grade() {
    "$GPULAB" grade --backend sim --estimate none "$@"
}

# Edits a solution. Prints the milliseconds beyond nvcc's, those of nvcc, and the task.
time_edit() {
    local -r solution=$1 task=${1#solutions/} edited=$WORK/${1##*/}
    local -i verdict bare
    { cat "$solution" && echo "// $WORK $EPOCHREALTIME"; } >"$edited"
    verdict=$(milliseconds grade "$task" --from "$WORK")
    local -a target=()
    if grep -q 'architecture: sm_90a' "labs/${task%/*}/lab.yml"; then
        target=("-gencode=arch=compute_90a,code=sm_90a")
    fi
    bare=$(milliseconds "$NVCC" "${target[@]}" -c -I "labs/${task%/*}" "$edited" -o "$WORK/bare.o")
    echo "$((verdict - bare)) $bare ${task%.cu}"
}

# As time_edit. nvcc's time is noisy, so a task that takes longer than nvcc gets the median of five
# more edits. Appends the milliseconds of the task's estimate, if it has one, to the file `estimates`.
time_task() {
    local -r task=${1#solutions/}
    local sample estimate
    sample=$(time_edit "$1")
    if ((${sample%% *} > 0)); then
        sample=$(for _ in {1..5}; do time_edit "$1"; done | sort -n | sed -n 3p)
    fi
    estimate=$(milliseconds "$GPULAB" grade --backend sim "$task" --from "$WORK")
    if grep -q '^Estimates' "$WORK/log"; then echo "$estimate ${task%.cu}" >>"$WORK/estimates"; fi
    echo "$sample"
}

# The first run compiles the labs' tests, and leaves a result to remember.
declare -a chosen solutions
read -ra chosen <<<"${TASKS:---all}"
milliseconds grade "${chosen[@]}" --from solutions --json "$WORK/all.json" >/dev/null
unchanged=$(milliseconds grade "${chosen[@]}" --from solutions)
mapfile -t solutions < <(jq -r '.tasks[].file | select(endswith(".cu"))' "$WORK/all.json")
for solution in "${solutions[@]}"; do time_task "$solution"; done | sort -n >"$WORK/waits"

row() {
    local beyond bare task
    read -r beyond bare task
    printf '%-32s %+6d ms beside %d ms of nvcc (%s)\n' "$1" "$beyond" "$bare" "$task"
}
sed -n "$(((${#solutions[@]} + 1) / 2))p" "$WORK/waits" | row "after an edit, median of ${#solutions[@]}"
tail -n 5 "$WORK/waits" | while read -r line; do row "after an edit, of the slowest" <<<"$line"; done
printf '%-32s %6d ms\n' "with nothing changed" "$unchanged"
touch "$WORK/estimates"
sort -n "$WORK/estimates" | awk '{ printf "%-32s %6d ms (%s)\n", "estimate, after the verdict", $1, $2 }'
