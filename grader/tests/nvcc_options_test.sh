#!/usr/bin/env bash
# `gpulab run` accepts nvcc's command lines.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/support/testing.sh"

write_program() {
    cat >main.cu <<'END'
#include <stdio.h>
#include <omp.h>
__global__ void divide(float *value, int index) { value[index] = 1e-38f / value[0]; }
int main(int count, char **) {
    float *value;
    cudaMallocManaged(&value, sizeof *value);
    *value = 4;
    divide<<<1, 1>>>(value, count - 1);
    cudaDeviceSynchronize();
    int thread_count = 0;
#pragma omp parallel num_threads(3) reduction(+ : thread_count)
    thread_count += omp_get_thread_num() >= 0;
    printf("%s %d %d", *value == 0 ? "flushed" : "subnormal", thread_count, FROM_HEADER);
    cudaFree(value);
}
END
    echo '#define FROM_HEADER 7' >first.h
}

test_the_options_take_effect() {
    write_program
    assert_exit_status 0 "$GPULAB" run --backend sim -O3 -g -m64 -lineinfo --use_fast_math -arch=sm_60 \
        -gencode arch=compute_90,code=sm_90 -Xcompiler -fopenmp,-Wall -Xptxas -v -maxrregcount 32 \
        -std=c++17 --pre-include first.h -lm -o app main.cu
    assert_equal "$(<out)" "flushed 3 7"
    assert_contains err "registers"
    assert_exit_status 0 ./app
    assert_equal "$(<out)$(<err)" "flushed 3 7"
    ./app overrun >out 2>err
    assert_contains err "[out-of-bounds]"
}

test_object_files_are_linked_by_content() {
    echo 'int get_value(); int main() { return get_value(); }' >main.cpp
    echo 'int get_value() { return VALUE; }' >value.cpp
    assert_exit_status 0 "$GPULAB" run --backend sim -c -DVALUE=0 main.cpp value.cpp
    assert_exit_status 0 "$GPULAB" run --backend sim main.o value.o
    assert_exit_status 0 "$GPULAB" run --backend sim -c -DVALUE=5 value.cpp -o value.o
    assert_exit_status 1 "$GPULAB" run --backend sim --json run.json main.o value.o
    assert_equal "$(jq .exit_code run.json)" 5
}

test_code_for_a_newer_gpu_is_unsupported_and_not_an_error() {
    printf '#if __CUDA_ARCH__ && __CUDA_ARCH__ < 890\n#error needs Ada\n#endif\nint main() {}\n' >new.cu
    assert_exit_status 3 "$GPULAB" run --backend sim -arch sm_89 new.cu
    assert_contains err "code that compiles only for sm_89"
}

test_bad_options_are_named_and_lose_nothing() {
    write_program
    local option
    for option in -arch=volta -gencode=sm_80 -ptx --prof --profile=1 -Gx; do
        assert_exit_status 2 "$GPULAB" run "$option" main.cu
        assert_contains err "${option%=*}"
    done
    assert_exit_status 2 "$GPULAB" run main.cu -Xptxas
    assert_contains err "-Xptxas needs a value"
    assert_exit_status 2 "$GPULAB" run -o main.cu main.cu
    assert_contains main.cu "__global__"
}

test_a_c_standard_applies_to_c_files() {
    echo 'int main(void) { return __STDC_VERSION__ != 199901L; }' >main.c
    assert_exit_status 0 "$GPULAB" run --backend sim -std=c99 -std=c++17 main.c
    assert_not_contains err warning
}

test_a_task_is_one_task_and_from_needs_it() {
    echo 'int main(void) {}' >main.c
    assert_exit_status 2 "$GPULAB" run --task 01 main.c
    assert_contains err "--task takes one task"
    assert_exit_status 2 "$GPULAB" run --from solutions main.c
    assert_contains err "--from needs --task"
}

run_tests "$@"
