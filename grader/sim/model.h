/**
 * @file model.h
 * The one simulated device. Its limits are those of compute capability 8.0. It has few
 * multiprocessors, so that grids sized to fill it stay small.
 */
#ifndef GPULAB_SIM_MODEL_H
#define GPULAB_SIM_MODEL_H

enum {
    DEVICE_ARCHITECTURE = 80,
    DEVICE_MULTIPROCESSORS = 16,
    DEVICE_WARP_SIZE = 32,
    DEVICE_BLOCK_THREADS = 1024,
    DEVICE_BLOCK_DEPTH = 64,
    DEVICE_GRID_WIDTH = 0x7fffffff,
    DEVICE_GRID_HEIGHT = 65535,
    DEVICE_SHARED_BYTES = 48 * 1024, /**< For a block, unless its kernel opts in to more. */
    DEVICE_SHARED_BYTES_OPT_IN = 163 * 1024,
    DEVICE_SHARED_BYTES_RESERVED = 1024,
    DEVICE_MULTIPROCESSOR_SHARED_BYTES = 164 * 1024,
    DEVICE_MULTIPROCESSOR_THREADS = 2048,
    DEVICE_MULTIPROCESSOR_BLOCKS = 32,
    DEVICE_REGISTERS = 65536,
};

/** What differs for a program that has code for compute capability 9.0. */
enum {
    HOPPER_ARCHITECTURE = 90,
    HOPPER_SHARED_BYTES_OPT_IN = 227 * 1024,
    HOPPER_MULTIPROCESSOR_SHARED_BYTES = 228 * 1024,
    HOPPER_CLUSTER_BLOCKS = 8, /**< Unless the kernel opts in to more. */
    HOPPER_CLUSTER_BLOCKS_OPT_IN = 16,
};

#endif
