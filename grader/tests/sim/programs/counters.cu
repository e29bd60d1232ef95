/* Access patterns whose counts follow from the hardware's rules. Each kernel runs as one warp, and
 * the comment before it lists what the report must say of it. */
#include "textures.h"

#define LANE threadIdx.x

template <typename T> __device__ void gather(void *in, void *out, int index) {
    ((T *)out)[LANE] = ((T *)in)[index];
}

template <typename T> __device__ void through_shared(void *in, void *out, int index) {
    __shared__ T tile[1056];
    for (int k = LANE; k < 1056; k += 32) tile[k] = ((T *)in)[k];
    __syncthreads();
    ((T *)out)[LANE] = tile[index];
}

#define PATTERN(name, ...)                                                                         \
    __global__ void name(void *in, void *out) {                                                    \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    CASE(name) {                                                                                   \
        name<<<1, 32>>>(zeros<float>(1 << 13), zeros<float>(128));                                 \
    }

// global_load_requests 1 global_load_sectors 4 global_load_bytes 128 global_store_sectors 4
PATTERN(in_order, gather<float>(in, out, LANE))
// global_load_sectors 5
PATTERN(shifted, gather<float>(in, out, LANE + 3))
// global_load_sectors 32 global_load_bytes 128
PATTERN(a_column, gather<float>(in, out, LANE * 100))
// global_load_sectors 1
PATTERN(one_address, gather<float>(in, out, LANE / 32))
// global_load_requests 1 global_load_sectors 16
PATTERN(vectors, gather<float4>(in, out, LANE))
// shared_load_wavefronts 1 shared_store_wavefronts 33 shared_bank_conflicts 0 barriers 1
PATTERN(padded_column, through_shared<float>(in, out, LANE * 33))
// shared_load_wavefronts 32 shared_bank_conflicts 31
PATTERN(one_bank, through_shared<float>(in, out, LANE * 32))
// shared_load_wavefronts 1
PATTERN(broadcast, through_shared<float>(in, out, LANE / 16))
// shared_load_wavefronts 2 shared_bank_conflicts 0 shared_load_bytes 256
PATTERN(doubles, through_shared<double>(in, out, LANE))
// shared_load_wavefronts 1
PATTERN(doubles_in_pairs, through_shared<double>(in, out, LANE / 2))
// shared_load_wavefronts 8 shared_bank_conflicts 4
PATTERN(every_other_vector, through_shared<float4>(in, out, LANE * 2))
// global_atomics 5 divergent_branches 1
PATTERN(few_atomics, if (LANE < 5) atomicAdd((int *)out + LANE, 1))
// fp32_flops 64 shuffles 1
PATTERN(arithmetic, float x = ((float *)in)[LANE];
        ((float *)out)[LANE] = fmaf(x, x, __shfl_xor_sync(~0U, x, 1)))

__device__ void copy_four_words(const int *in, int *out) {
    for (int k = 0; k < 128; k += 32) out[LANE + k] = in[LANE + k];
}

__device__ void copy_four_read_only_words(const int *in, int *out) {
    for (int k = 0; k < 128; k += 32) out[LANE + k] = __ldg(in + LANE + k);
}

__device__ void copy_four_guarded_words(const int *in, int *out) {
    int values[4] = {};
    for (int k = 0; k < 4; k++)
        if (k + LANE / 32 >= gridDim.x) values[k] = in[LANE + 32 * k]; // The first is skipped.
    for (int k = 0; k < 4; k++) out[LANE + 32 * k] = values[k];
}

__device__ void follow_two_chains(const int *links, int *out) {
    int first = LANE, second = LANE + 32;
#pragma unroll 1
    for (unsigned i = 0; i < 5 * gridDim.x; i++) {
        first = links[links[first]];
        second = links[links[second]];
    }
    out[LANE] = first + second;
}

// global_load_requests 4 global_load_stalls 4
PATTERN(loads_after_stores, copy_four_words((int *)in, (int *)out))
// global_load_requests 4 global_load_stalls 1
PATTERN(read_only_loads, copy_four_read_only_words((int *)in, (int *)out))
// global_load_requests 3 global_load_stalls 1
PATTERN(guarded_loads, copy_four_guarded_words((int *)in, (int *)out))
// global_load_requests 20 global_load_stalls 10
PATTERN(dependent_loads, follow_two_chains((int *)in, (int *)out))

__constant__ float4 constant_vectors[32];
// constant_load_requests 1 constant_load_bytes 512
PATTERN(constant_vector, ((float4 *)out)[LANE] = constant_vectors[LANE])

/* As PATTERN, for a kernel that reads a texture of 8 by 8 floats with bilinear filtering. */
#define PATTERN_WITH_TEXTURE(name, ...)                                                            \
    __global__ void name(cudaTextureObject_t texture, float *out) {                                \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    CASE(name) {                                                                                   \
        cudaTextureDesc sampler = {};                                                              \
        sampler.filterMode = cudaFilterModeLinear;                                                 \
        name<<<1, 32>>>(create_texture(describe_array(create_ramp_array(8, 8)), sampler),          \
                        zeros<float>(32));                                                         \
    }

// texture_fetches 5 global_load_bytes 80
PATTERN_WITH_TEXTURE(filtered_fetch, if (LANE < 5) out[LANE] = tex2D<float>(texture, LANE + 1, 1))
