/* Kernels whose registers limit their blocks. Link it with registers-other-file.cu. */
#define VALUE_COUNT 96
#include "cases.h"
#include "registers.cuh"

#include <cuda_occupancy.h>

int get_other_file_registers();

template <int COUNT> __global__ void mix(int *values, int step_count) {
    mix_values<COUNT>(values, step_count);
}

__device__ __noinline__ void mix_in_callee(int *values, int step_count) {
    mix_values<96>(values, step_count);
}
__global__ void __launch_bounds__(1024) mix_bounded(int *values, int step_count) {
    mix_in_callee(values, step_count);
}

template <typename Kernel> static cudaFuncAttributes get_attributes(Kernel kernel) {
    cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess);
    return attributes;
}

MISTAKE(block_exceeds_the_registers, "launch-config") {
    mix<96><<<1, 1024>>>(zeros(96), 1); // here
    puts(cudaGetErrorName(cudaGetLastError()));
}

CASE(largest_block_runs) {
    mix<96><<<1, get_attributes(mix<96>).maxThreadsPerBlock>>>(zeros(96), 1);
    mix<2><<<1, 1024>>>(zeros(2), 1);
}

CASE(launch_bounds_cause_spills) {
    mix_bounded<<<1, 1024>>>(zeros(96), 1);
    CHECK(get_attributes(mix_bounded).numRegs <= 64 && get_attributes(mix_bounded).localSizeBytes);
}

CASE(static_kernels_with_one_name) {
    CHECK(get_attributes(mix_in_file).numRegs > 96 && get_other_file_registers() < 32);
}

template <typename Kernel> static void compare_occupancy(Kernel kernel, int carveout) {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, carveout);
    cudaOccDeviceProp device(properties);
    cudaOccFuncAttributes attributes(get_attributes(kernel));
    cudaOccDeviceState state;
    state.carveoutConfig = carveout;
    for (int thread_count = 1; thread_count <= 1024; thread_count += 31)
        for (size_t shared_bytes : {0, 5000, 40000, 60000}) {
            cudaOccResult expected;
            int block_count = -1;
            CHECK(!cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &attributes, &state,
                                                           thread_count, shared_bytes));
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&block_count, kernel, thread_count,
                                                          shared_bytes);
            CHECK(block_count == expected.activeBlocksPerMultiprocessor);
        }
}
CASE(occupancy_matches_the_toolkits_calculator) {
    for (int carveout : {-1, 0, 30, 100}) {
        compare_occupancy(mix<2>, carveout);
        compare_occupancy(mix<40>, carveout);
        compare_occupancy(mix<96>, carveout);
    }
}
