#!/bin/bash
# Every lab passes its right answers and fails its wrong ones.
# shellcheck source=grader/tests/support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# Speed targets hold only on the cards that they were measured on, so the GPU is left out.
for manifest in "$ROOT"/labs/*/lab.yml; do
    lab=$(basename "$(dirname "$manifest")")
    eval "test_${lab//[^0-9a-z]/_}() { assert_exit_status 0 \"\$GPULAB\" verify ${lab@Q} --backend sim; }"
done

test_skeleton_checksums_are_current() {
    bash "$ROOT/grader/tests/support/hash_skeletons.sh" >checksums
    diff checksums "$ROOT/labs/skeletons.sha256" || fail "a skeleton has changed: run \`make skeletons\`"
}

run_tests "$@"
