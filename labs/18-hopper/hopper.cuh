/**
 * @file 18-hopper/hopper.cuh
 * Thin wrappers for the PTX instructions of Hopper (compute capability 9.0). Include this file,
 * and read its four parts as you need them:
 *
 * - hopper-cluster.cuh: shared memory addresses, thread block clusters and warp specialization.
 * - hopper-mbarrier.cuh: transaction barriers.
 * - hopper-tma.cuh: tensor maps, and the copies of the Tensor Memory Accelerator (TMA).
 * - hopper-wgmma.cuh: matrix descriptors, and warpgroup matrix multiplication.
 */
#ifndef LAB_18_HOPPER_CUH
#define LAB_18_HOPPER_CUH

#include "hopper-cluster.cuh"
#include "hopper-mbarrier.cuh"
#include "hopper-tma.cuh"
#include "hopper-wgmma.cuh"

#endif
