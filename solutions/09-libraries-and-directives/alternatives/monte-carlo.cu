// Draws four numbers at a time, follows the price's logarithm, and reduces on the device.
#include <curand_kernel.h>

#include "lab.h"

__device__ double total;

__device__ float payoff_of(asian_option option, unsigned long long seed, int path, int steps) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, path, 0, &state);
    float shock = option.volatility * sqrtf(option.years / steps);
    float drift = option.rate * option.years / steps - shock * shock / 2;
    float logarithm = 0, sum = 0;
    for (int step = 0; step < steps; step += 4) {
        float4 drawn = curand_normal4(&state);
        const float z[] = {drawn.x, drawn.y, drawn.z, drawn.w};
#pragma unroll
        for (int i = 0; i < 4; i++) {
            logarithm += drift + shock * z[i];
            if (step + i < steps) sum += __expf(logarithm);
        }
    }
    return fmaxf(option.spot * sum / steps - option.strike, 0);
}

__global__ void follow_paths(asian_option option, unsigned long long seed, int paths, int steps,
                             float *payoffs) {
    float sum = 0;
    for (int p = blockIdx.x * blockDim.x + threadIdx.x; p < paths; p += gridDim.x * blockDim.x)
        sum += payoffs[p] = payoff_of(option, seed, p, steps);
    for (int distance = 16; distance; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(&total, (double)sum);
}

float price_option(asian_option option, unsigned long long seed, int paths, int steps,
                   float *payoffs) {
    double sum = 0;
    CUDA_CHECK(cudaMemcpyToSymbol(total, &sum, sizeof sum));
    follow_paths<<<64, 128>>>(option, seed, paths, steps, payoffs);
    CUDA_CHECK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    return sum / paths * exp(-option.rate * option.years);
}
