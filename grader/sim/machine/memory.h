/**
 * @file memory.h
 * The table of allocations that kernels can access. During a launch only device `malloc` and `free`
 * modify it, and a kernel that calls them runs on one thread.
 */
#ifndef GPULAB_SIM_MACHINE_MEMORY_H
#define GPULAB_SIM_MACHINE_MEMORY_H

#include "sim/machine/findings.h"
#include "sim/sim.h"

#include <stddef.h>

typedef enum {
    MEMORY_DEVICE,   /**< cudaMalloc and its variants */
    MEMORY_VARIABLE, /**< a `__device__` variable */
    MEMORY_CONSTANT, /**< a `__constant__` variable */
    MEMORY_HEAP,     /**< `malloc` in a kernel */
    MEMORY_MANAGED,  /**< also visible to the host, as is MEMORY_PINNED */
    MEMORY_PINNED,
} memory_kind;

/** The state of one byte. */
enum { BYTE_UNWRITTEN, BYTE_WRITTEN };

/** One allocation. It never crosses a multiple of 4 GiB, so its size fits 32 bits. */
typedef struct allocation {
    uint64_t base; /**< The address that the program sees. */
    size_t size;
    uint8_t *data; /**< Always accessible to the simulator. nullptr once freed. */
    /** A `BYTE_` state for each byte. May be nullptr only for kinds that the host can see. */
    uint8_t *state;
    /** Every byte below this offset is initialized, regardless of `state`. */
    size_t written_below;
    memory_kind kind;
    bool freed;
    bool borrows_data;       /**< `data` is from memory_allocate_in_place(), and is not freed. */
    bool is_pooled;          /**< From `cudaMallocAsync`, or from a graph's allocation node. */
    bool is_from_graph;      /**< From memory_reserve(). */
    bool is_freed_by_graph;  /**< The graph that allocates it also has its free node. */
    int device;              /**< The ordinal that was current when it was created. */
    uint32_t peer_mask;      /**< The devices that its allocation node grants access to. */
    size_t reference_count;  /**< The graph nodes that keep its address reserved. */
    size_t pitch, row_bytes; /**< The layout of its rows, if a call has stated one, or else 0. */
    char *name;              /**< A variable's name or the harness's. May be nullptr. */
    source_location allocated_at, freed_at;
    struct array_layout *array;     /**< From malloc if it is a CUDA array, or else nullptr. */
    struct allocation_use *use;     /**< Owned by checks/allocation_use.c, during a launch. */
    struct allocation_order *order; /**< Owned by the runtime, for stream races. */
} allocation;

/**
 * Returns the live or freed allocation whose bytes or redzones contain `address`, or nullptr, as
 * for ordinary host memory. Thread-safe.
 */
allocation *memory_find(uint64_t address);
/** Whether `address` lies in the range that device allocations come from. */
bool memory_is_device_address(uint64_t address);
/** Returns a new allocation, or nullptr if it exceeds the limit. `location` may be nullptr. */
allocation *memory_allocate(size_t size, memory_kind kind, const source_location *location);
/** As memory_allocate() for MEMORY_DEVICE, with the storage of sim_control::allocate_in_place. */
allocation *memory_allocate_in_place(uint8_t *data, size_t size, const source_location *location);
/** Releases the bytes. The record remains, so that a use after free can be reported. */
void memory_free(allocation *buffer, const source_location *location);
/** Reserves the addresses of device memory, in the freed state and with one reference. Returns
 * nullptr if `size` exceeds the limit. */
allocation *memory_reserve(size_t size, const source_location *location);
/** Gives new storage to a freed allocation that has a reference. False if it exceeds the limit. */
[[nodiscard]] bool memory_commit(allocation *buffer);
/** Removes one reference. Without references, the record of a freed allocation may be deleted. */
void memory_remove_reference(allocation *buffer);
/** Whether a kernel on the current device may access `buffer`. Thread-safe. */
bool memory_is_accessible(const allocation *buffer);
/** Whether kernels on another device than its owner may access `buffer`. Thread-safe. */
bool memory_is_shared_by_devices(const allocation *buffer);
/** Makes the redzones and all bytes of a host-visible allocation accessible to host code. */
void memory_unprotect_redzones(const allocation *buffer);
/** Sets the `BYTE_` state of a range, and updates allocation::written_below. */
void memory_set_state(allocation *buffer, size_t offset, size_t bytes, int state);
/** Returns a description such as "`x`" or "an allocation of 256 bytes". The caller frees it. */
char *memory_describe(const allocation *buffer);
/** Adds the source line that allocated `buffer`, which may be nullptr, to a finding. */
void memory_add_allocation_location(finding *found, const allocation *buffer);

/** The bytes of device memory, unless sim_options says otherwise. */
constexpr size_t MEMORY_DEFAULT_LIMIT = (size_t)4 << 30;
/** The bytes that kernels may `malloc`, unless the program sets another limit. */
constexpr size_t MEMORY_DEFAULT_HEAP_LIMIT = (size_t)8 << 20;

/** The part of memory_usage that belongs to one device. */
typedef struct {
    size_t device_bytes, heap_bytes;
    size_t heap_limit; /**< For `malloc` in kernels. */
    /** Masks of the other devices that may access its plain memory, and its pool's memory. */
    uint32_t peer_mask, pool_peer_mask;
} device_memory;

/** The memory limits and the current usage. */
typedef struct {
    /** For each device's device and managed memory together, and again for pinned memory. */
    size_t limit;
    int current_device; /**< Owns new allocations, and runs kernels. The runtime sets it. */
    device_memory devices[SIM_MAX_DEVICES];
    size_t device_bytes, pinned_bytes; /**< Summed over the devices. */
    size_t peak_bytes;                 /**< The highest `device_bytes` so far. */
    size_t allocations;                /**< The number that host code has made. */
    size_t live_allocations;           /**< The number not yet freed, plus registered ranges. */
} memory_usage;

/** Returns the process-wide usage. Callers may set the limits and the peak. */
memory_usage *memory_get_usage(void);
/** Returns the current device's part of the usage. */
device_memory *memory_get_device(void);
/** Whether `address` lies in the range of any arena. Async-signal-safe. */
bool memory_is_reserved_address(uint64_t address);
/** Whether host code may access the allocation. */
bool memory_is_host_visible(const allocation *buffer);
/** Whether the program's host code made the allocation, and so should free it. */
bool memory_is_owned_by_host(const allocation *buffer);
/**
 * Registers host memory as a pinned allocation, so `data` equals `base`. Only such an allocation
 * may cross a multiple of 4 GiB. Returns nullptr if it overlaps another. memory_free() deletes its
 * record.
 */
allocation *memory_register(void *bytes, size_t size, const source_location *location);
/** Whether memory_register() made the allocation. */
bool memory_is_registered(const allocation *buffer);
/** Returns the registered allocation at `index`, or nullptr past the last. */
allocation *memory_get_registered(size_t index);
/**
 * Returns the live allocation after `buffer`, oldest first. nullptr starts and ends the iteration.
 */
allocation *memory_get_next(const allocation *buffer);

#endif
