#!/usr/bin/env bash
# Runs the programs that the slides and the book show.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/support/testing.sh"

declare -r EXAMPLES=$ROOT/docs/examples

# runs_cleanly ARGUMENTS...: on the simulator, with no finding and no warning.
runs_cleanly() {
    assert_exit_status 0 "$GPULAB" run --backend sim --json report.json "$@"
    assert_equal "$(jq -c '[.findings, .compiler_messages // ""]' report.json)" '[[],""]'
}

test_the_code_on_the_slides_runs() {
    local program
    for program in "$ROOT"/slides/code/*.cu; do
        grep -q 'cublas\|cufft\|hopper.cuh' "$program" || runs_cleanly "$program"
    done
}

test_the_slides_on_the_fft_run() {
    runs_cleanly -lcufft "$ROOT"/slides/code/15-fft.cu
}

test_the_slides_on_hopper_run() {
    runs_cleanly -arch=sm_90a "$ROOT"/slides/code/18-hopper.cu
}

test_the_slides_on_libraries_and_directives_run() {
    local -r include=$(dirname "$GPULAB")/../settings/cuda-include
    [[ -e $include/cublas_v2.h && -e $include/curand_kernel.h ]] || skip "needs the libraries' headers"
    runs_cleanly -lcublas "$ROOT"/slides/code/09-*.cu
    assert_exit_status 0 gcc -fopenacc -foffload=disable -Wall -Wextra -Werror "$ROOT/slides/code/directives.c" -lm
    assert_exit_status 0 env ACC_DEVICE_TYPE=host ./a.out
}

# A handout's whole programs are its blocks of CUDA that have a main.
test_the_worked_examples_of_the_handouts_run() {
    local program
    awk '/^```cuda/ { inside = 1; text = ""; next }
        /^```/ && inside { inside = 0; if (text ~ /int main/) printf "%s", text >("example" ++count ".cu") }
        inside { text = text $0 "\n" }' "$ROOT"/labs/*/README.md
    for program in example*.cu; do runs_cleanly "$program"; done
}

test_the_measuring_programs_print_their_tables() {
    runs_cleanly "$EXAMPLES/crossover.cu" -- 10
    assert_equal "$(awk 'NF == 7 { print $1 }' out | xargs)" "256 512 1024"
    runs_cleanly "$EXAMPLES/latency.cu" -- 10
    assert_equal "$(awk 'NF == 3 { print $1 }' out | xargs)" "1 2 4 8 16 32 64"
    runs_cleanly "$EXAMPLES/roofline.cu" -- 10
    assert_contains out 256.00
}

test_the_debugging_chapter_quotes_the_real_finding() {
    assert_exit_status 1 env -C "$ROOT" "$GPULAB" run --backend sim docs/examples/mirror.cu
    grep -F '[shared-race]' err >finding
    assert_contains finding "mirror.cu:"
    assert_contains "$ROOT/docs/book/debugging.md" "$(cat finding)"
    runs_cleanly -DMENDED "$EXAMPLES/mirror.cu"
    assert_contains out "first 63, last 0"
}

test_the_strided_kernel_touches_eight_times_the_sectors() {
    runs_cleanly "$EXAMPLES/stride.cu"
    assert_equal "$(jq -c '[.launches[] | .global_load_sectors / .global_load_requests]' report.json)" "[4,32]"
}

# draws PROGRAM TASK: the picture has a bitmap's header, and more than a few colours.
draws() {
    runs_cleanly "$ROOT/labs/11-applications/draw/$1.cu" "$ROOT/solutions/11-applications/$2.cu" \
        -I"$ROOT/labs/11-applications"
    assert_equal "$(head -c 2 "$1.bmp")" BM
    (($(od -An -v -w4 -j54 -tx4 "$1.bmp" | sort -u | wc -l) > 10))
}

test_the_applications_draw_pictures() {
    draws galaxy nbody
    draws molecule coulomb
    draws planet capstone
}

run_tests "$@"
