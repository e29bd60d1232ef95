#!/usr/bin/env bash
# The estimate of a speed task, without a GPU.
# shellcheck source=grader/tests/grade/answers.sh
source "$(dirname "$0")/../grade/answers.sh"

test_an_estimate_follows_the_verdict_earns_nothing_and_shows_the_change() {
    write_answer 'kernel<<<(n + 31) / 32, 32>>>(n, a, x, y);'
    grade_answer 0 --estimate h100
    assert_task_matches '.points == 7 and .speedup == null and .speed.status == "needs-gpu"'
    # An H100 takes 1.29 ms.
    assert_task_matches '.speed.estimate | .seconds > 1.1e-3 and .seconds < 1.5e-3 and .previous_seconds == null'
    sed -n '/^Estimates/,$p' out >estimates
    assert_contains estimates "earn no points"
    assert_contains estimates "estimated speedup"
    assert_contains estimates "between the floor and the target"
    assert_contains estimates "limited by the block launch rate"
    assert_not_contains estimates "passed"

    write_answer "$LAUNCH"
    grade_answer 0 --estimate h100 --profile
    assert_contains out "faster than your last attempt"
    assert_contains out "sect/ld"
    assert_contains out "speed of light"
    assert_task_matches '.speed.estimate.program.kernels[0].limiter == "dram" and .view == null'

    grade_answer 0 --estimate none
    assert_task_matches '.speed.estimate == null'
}

test_a_grid_that_is_sized_by_the_device_fits_the_estimated_gpu() {
    write_answer 'int sm_count;
        cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0);
        kernel<<<8 * sm_count, 256>>>(n, a, x, y);'
    grade_answer 0 --estimate h100
    assert_task_matches '.speed.estimate.program.kernels[0].waves == 1'
}

test_a_wrong_answer_gets_no_estimate() {
    write_answer 'kernel<<<1, 32>>>(n, a, y, y);'
    grade_answer 1 --estimate h100
    assert_task_matches '.speed.estimate == null'
}

test_an_answer_that_fails_at_the_timed_size_gets_no_number_and_keeps_its_points() {
    write_answer "if (n > 1 << 24) abort(); $LAUNCH"
    grade_answer 0 --estimate h100
    assert_task_matches '.points == 7 and .speed.estimate.seconds == null'
    assert_contains out "no estimate, because"
}

# estimate_timed_code CODE KERNELS: grades an answer that runs CODE at the timed size alone.
estimate_timed_code() {
    write_answer "if (n > 1 << 24) { $1; } else { $LAUNCH }" "$2"
    grade_answer 0 --estimate h100
}

test_long_blocks_are_extrapolated_with_and_without_barriers() {
    estimate_timed_code 'iterate<true><<<132, 1024>>>(y, 1024); iterate<false><<<132, 1024>>>(y, 1024)' '
template <bool HAS_BARRIER> __global__ void iterate(float *y, int count) {
    float value = y[threadIdx.x];
    for (int i = 0; i < count; i++) {
#pragma unroll
        for (int k = 0; k < 256; k++) value = value * 0.5f + 1;
        if (HAS_BARRIER) __syncthreads();
    }
    y[blockIdx.x * 1024 + threadIdx.x] = value;
}'
    # In full, these two blocks would exceed the simulator's budget.
    assert_task_matches '[.speed.estimate.program.kernels[] | .flops / (132 * 1024 * 1024 * 512)
        | . > 0.97 and . < 1.03] == [true, true]'
}

test_a_dynamically_indexed_array_gets_advice_on_local_memory() {
    estimate_timed_code 'sum_by_class<<<4096, 256>>>(x, y, 37)' '
__global__ void sum_by_class(const float *x, float *y, int class_count) {
    int index = blockIdx.x * 256 + threadIdx.x;
    float sums[64] = {}, value = x[index];
    for (int i = 0; i < 2 * class_count; i++) sums[i % class_count] += value;
    y[index] = sums[class_count / 2];
}'
    assert_task_matches '.speed.estimate.program.kernels[0].advice[0] | test("Local memory")'
}

test_a_scatter_by_an_earlier_kernels_results_gets_no_number() {
    estimate_timed_code "$LAUNCH scatter<<<n / 256, 256>>>(y)" '
__global__ void scatter(float *y) { y[(unsigned)y[blockIdx.x * 256 + threadIdx.x] % 1024] = 0; }'
    assert_task_matches '.speed.estimate.reason | test("depend on an earlier kernel")'
}

test_a_host_loop_that_reads_a_result_gets_no_number() {
    estimate_timed_code "$LAUNCH cudaMemcpy(&a, y, sizeof a, cudaMemcpyDeviceToHost)" ''
    assert_task_matches '.speed.estimate.reason | test("the host reads a value")'
}

test_thousands_of_launches_get_no_number() {
    estimate_timed_code 'for (int i = 0; i < 8192; i++) kernel<<<1, 32>>>(32, a, x, y)' ''
    assert_task_matches '.speed.estimate.reason | test("too many launches")'
}

test_a_library_call_gets_no_number() {
    GPULAB_ROOT=$ROOT "$GPULAB" grade 09/gemm --from "$ROOT/solutions" --backend sim --estimate h100 \
        --json result.json >out
    assert_task_matches '.speed.estimate.reason | test("does not cover library calls")'
}

# estimate_rows LENGTH: sums rows of 8 elements in CSR format, but row 777 has LENGTH more.
estimate_rows() {
    estimate_timed_code "static int offsets[ROWS + 1];
        for (int row = 0; row <= ROWS; row++) offsets[row] = 8 * row + (row > 777) * $1;
        int *device_offsets;
        float *values;
        cudaMalloc(&device_offsets, sizeof offsets);
        cudaMalloc(&values, offsets[ROWS] * sizeof(float));
        cudaMemset(values, 0, offsets[ROWS] * sizeof(float));
        cudaMemcpy(device_offsets, offsets, sizeof offsets, cudaMemcpyHostToDevice);
        sum_rows<<<ROWS / 4, 4>>>(device_offsets, values, y)" '
constexpr int ROWS = 1 << 15;
__global__ void sum_rows(const int *offsets, const float *values, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; i++) sum += values[i];
    y[row] = sum;
}'
}

test_a_long_row_outside_the_sample_withholds_the_estimate() {
    estimate_rows 0
    assert_task_matches '.speed.estimate.seconds > 0'
    estimate_rows 20000
    assert_task_matches '.speed.estimate.reason | test("far more work")'
}

run_tests "$@"
