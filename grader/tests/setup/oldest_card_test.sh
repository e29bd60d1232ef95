#!/usr/bin/env bash
# Every task that names no architecture compiles for compute capability 7.5, such as Colab's T4.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

test_every_solution_compiles_for_a_t4() {
    local -r settings=$(dirname "$GPULAB")/../settings
    local solution lab library
    for solution in "$ROOT"/solutions/*/*.cu; do
        lab=$ROOT/labs/$(basename "$(dirname "$solution")")
        if grep -q '^    architecture:' "$lab/lab.yml"; then continue; fi
        "$(<"$settings/nvcc")" -ccbin "$(<"$settings/cxx")" -arch=sm_75 -cubin -o solution.cubin \
            -I"$lab" "$solution" 2>err && continue
        # These libraries' headers are not part of every toolkit.
        library=$(grep -oE -m1 '(cublas|curand)[a-z_0-9]*\.h' err) || fail "$(<err)"
        [[ ! -e $settings/cuda-include/$library ]] || fail "$(<err)"
    done
    [[ -s solution.cubin ]]
}

run_tests "$@"
