#!/usr/bin/env bash
# Gradescope runs this for each submission. Whatever happens, it leaves a results.json.
set -u
here=$(cd "$(dirname "$0")" && pwd)
declare -r root=${here%/source}
declare -r results=$root/results/results.json
# Gradescope allows ten minutes by default, and discards all results after that.
declare -ri seconds=${GPULAB_SECONDS:-540}
# It also allows half a CPU and 768 MB, which is room for one compiler.
export GPULAB_JOBS=${GPULAB_JOBS:-1}

mkdir -p "$root/results"
chmod 700 "$root/results"
# Closed to other users, it is hidden from confined code even without Landlock, mounts or ACLs.
chmod o-rwx "$root/submission"
cat >"$results" <<'END'
{"score": 0, "output_format": "text", "stdout_visibility": "hidden", "tests": [],
 "output": "Not graded: the autograder failed, so this is not your score. Tell your instructor."}
END

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
declare -ra grade=("$root/source/gpulab/build/bin/gpulab" class "$root/submission" --lab @LABS@
    --out "$work" --student submission --no-speed --gradescope "$results")

declare -i status=0
timeout --kill-after=5 "$seconds" "${grade[@]}" || status=$?
# If it was cut short, the tasks that were finished still count.
((status <= 3)) || "${grade[@]}" --no-grading
exit 0
