/* Lets clangd read CUDA sources with any toolkit's headers. No compiler uses this file. */

/* clang's texture functions need a type that CUDA 12 removed. */
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#include <__clang_cuda_runtime_wrapper.h>

/* Cooperative groups have clusters only with these intrinsics, which clang declares from 17 on. */
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#if __clang_major__ < 17
#pragma push_macro("__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__")
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/sm_90_rt.h>
#pragma pop_macro("__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__")
#endif

/* What older versions of clang call for <<<>>> when they have not found a toolkit themselves. */
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                         cudaStream_t stream = 0);
