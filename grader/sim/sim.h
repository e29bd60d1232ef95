/**
 * @file sim.h
 * The interface through which a process controls the simulator.
 *
 * The simulator is a shared library, `libgpulab-sim.so`, that exports the CUDA runtime's functions.
 * A program that is only linked to it is configured by the `SIM_ENV_*` variables. A host that loads
 * it, such as the runner, takes the control table with sim_attach() instead.
 *
 * ### The report
 *
 * One JSON object, which covers everything since the previous report:
 *
 *     findings     [{kind, severity, message, advice, repeats, locations: [{role, note, frames}]}]
 *     unsupported  [text]  PTX or API features that the program needed and the simulator lacks
 *     unsupported_frames  the `frames` of the host call that needed the last of them, or []
 *     limit        text or null: the simulator's documented limit that the program exceeded
 *     shortage     text or null: the host resource that was exhausted
 *     launches     [{kernel, grid: [x, y, z], block: [x, y, z], shared_bytes, mapped_bytes,
 *                    stream, count, RESOURCES, COUNTERS}]
 *     lines        [{kernel, frames, COUNTERS}]  summed over launches, without zero counters
 *     timeline     [{kind, device, stream, bytes, pinned, launch, after: [index], graph}]
 *     memory       {peak_bytes, allocations, live_allocations}
 *     event_times_read  whether the program read the time between two events
 *     timeline_omitted  how many operations came after the timeline was full
 *     trace        if asked for, {launches, accesses, writers}: see docs/report.md
 *     checkpoint   true in the partial report, only `findings`, that a killed program leaves
 *     crash        null, or {signal, address, frames} when a signal ended the host code
 *
 * `frames` lists a call stack from the innermost call outwards. Each frame is `{file, line}` in
 * device code, or `{object, offset}` in host code, ready for addr2line. The simulator does not know
 * which files are the student's: the reader picks the first frame that is. A location's `note` is
 * the sentence that follows its source line, and `repeats` counts the further occurrences.
 *
 * A timeline `kind` is `kernel`, `h2d`, `d2h`, `d2d`, `h2h`, `memset` or `host`. `after` lists the
 * operations that must end before this one starts; two operations can overlap exactly when neither
 * can be reached from the other along `after`. `launch` is an index into `launches`.
 * Only a graph's operations have `graph`, which is `{executable, launch, node, branch}`: executable
 * graphs and their launches are numbered from 1, `node` is the index of the top-level node, and
 * the operations of one `branch` are in sequence. Branch 0 is the stream itself.
 *
 * A launch in clusters has `cluster_blocks`, the blocks in each. One whose kernel has transaction
 * barriers, bulk copies, wgmma or cluster instructions has `uses_hopper_features`.
 *
 * A launch also has `managed_bytes`, the managed memory that it read plus that which it wrote, and
 * `max_block_instructions`, the warp instructions of its busiest block. The report also has
 * `event_waits`, the calls of cudaStreamWaitEvent that added a dependency, and
 * `launches_after_host_wait`, those made once the host had waited for an operation of the timeline.
 * Of those, `host_stalls` counts the first after each wait. A copy from one device's memory to
 * another's has `peer`, which is true.
 *
 * `count` is 1 for the first 4096 launches. Later ones are summed into one entry for each kernel,
 * which has the shape of the first of them. Stream 0 is the default stream.
 *
 * A launch has RESOURCES if SIM_RESOURCE_TABLE lists its kernel. They are the names in
 * SIM_RESOURCES and `occupancy`, the fraction of a multiprocessor's warps that can be resident.
 *
 * With sim_options::sample_path, a launch has a `sample`, which samples.h describes.
 *
 * `peak_bytes` is the most device memory held at once, beyond what was held at the previous report.
 */
#ifndef GPULAB_SIM_H
#define GPULAB_SIM_H

#include <stddef.h>
#include <stdint.h>

/** The file to which a linked program writes its report as it ends, by exit or by a signal. */
#define SIM_ENV_REPORT "GPULAB_SIM_REPORT"
/** Overrides sim_options::instruction_budget. */
#define SIM_ENV_BUDGET "GPULAB_SIM_BUDGET"
/** Overrides sim_options::memory_limit. */
#define SIM_ENV_MEMORY "GPULAB_SIM_MEMORY"
/** Overrides sim_options::device_count. */
#define SIM_ENV_DEVICES "GPULAB_SIM_DEVICES"
/** Overrides sim_options::multiprocessor_count. */
#define SIM_ENV_MULTIPROCESSORS "GPULAB_SIM_MULTIPROCESSORS"
/** Overrides sim_options::threads. */
#define SIM_ENV_THREADS "GPULAB_SIM_THREADS"
/** Sets sim_options::trace, if it is 1. */
#define SIM_ENV_TRACE "GPULAB_SIM_TRACE"
/** Sets sim_options::sample_path. */
#define SIM_ENV_SAMPLES "GPULAB_SIM_SAMPLES"

/** The debugger's build of the simulator, relative to the build directory. See debugger/protocol.h.
 */
#define SIM_DEBUG_LIBRARY "lib/libgpulab-sim-debug.so"
/** The program that resolves breakpoints in a product's debug information, likewise. */
#define SIM_SYMBOL_SERVER "libexec/gpulab-symbols"
/** The path of the socket on which `gpulab debug` accepts their connections. */
#define SIM_ENV_DEBUG_SOCKET "GPULAB_SIM_DEBUG_SOCKET"
/** The directories whose source files steps do not enter, one on each line. */
#define SIM_ENV_LIBRARY_DIRECTORIES "GPULAB_SIM_LIBRARY_DIRECTORIES"

/**
 * The symbol of a string that a program or shared object exports to give ptxas's figures for the
 * simulated device. Each line is `MANGLED_NAME SIM_RESOURCES... SOURCE_PATH`, separated by spaces.
 * Registers do not limit a kernel that has no line.
 */
#define SIM_RESOURCE_TABLE "gpulab_kernel_resources"

/** The `role` of a finding's location. */
typedef enum {
    SIM_ROLE_PLAIN,   /**< Its note is a sentence that stands without the line. */
    SIM_ROLE_LINKED,  /**< Its note continues with the next location, as in "written at". */
    SIM_ROLE_HISTORY, /**< Its note needs the line, as in "It was allocated here." */
} sim_location_role;

/** The maximum of sim_options::device_count. */
constexpr int SIM_MAX_DEVICES = 8;

/** The value of every byte of newly allocated device memory. */
constexpr int SIM_UNINITIALIZED_BYTE = 0xcb;

/** What ptxas assigned to one thread of a kernel. */
#define SIM_RESOURCES(X)                                                                           \
    X(registers_per_thread)                                                                        \
    X(stack_bytes)       /* local arrays, spills and call frames */                                \
    X(spill_store_bytes) /* summed over the spill instructions, each counted once */               \
    X(spill_load_bytes)

/** The report's COUNTERS. A request is one warp's execution of one instruction. */
#define SIM_COUNTERS(X)                                                                            \
    X(warp_instructions)                                                                           \
    X(thread_instructions)                                                                         \
    X(global_load_requests)                                                                        \
    X(global_load_sectors)                                                                         \
    X(global_load_bytes)  /* summed over the active lanes */                                       \
    X(global_load_stalls) /* see decode/load_stalls.c */                                           \
    X(global_store_requests)                                                                       \
    X(global_store_sectors)                                                                        \
    X(global_store_bytes)                                                                          \
    X(shared_load_requests)                                                                        \
    X(shared_load_wavefronts)                                                                      \
    X(shared_load_bytes)                                                                           \
    X(shared_store_requests)                                                                       \
    X(shared_store_wavefronts)                                                                     \
    X(shared_bank_conflicts) /* wavefronts beyond the fewest that the access width allows */       \
    X(constant_load_requests)                                                                      \
    X(constant_load_bytes)                                                                         \
    X(texture_fetches) /* one for each active lane */                                              \
    X(local_requests)                                                                              \
    X(global_atomics) /* one for each active lane */                                               \
    X(shared_atomics)                                                                              \
    X(branches)                                                                                    \
    X(divergent_branches)                                                                          \
    X(barriers) /* one for each warp that arrives */                                               \
    X(shuffles) /* shfl and redux requests */                                                      \
    X(votes)    /* vote and match requests */                                                      \
    X(fp16_flops)                                                                                  \
    X(fp32_flops)                                                                                  \
    X(fp64_flops)                                                                                  \
    X(tensor_flops) /* wgmma_flops included */                                                     \
    X(wgmma_flops)                                                                                 \
    X(cluster_barriers) /* one for each warp that arrives */                                       \
    X(remote_shared_bytes)                                                                         \
    X(bulk_copy_bytes) /* tensor_copy_bytes included */                                            \
    X(tensor_copy_bytes)

/** Limits of a run. A zero keeps the default. */
typedef struct {
    uint64_t instruction_budget; /**< Warp instructions that one block may execute before `hang`. A
                                    launch may execute 64 times as many. */
    uint64_t instructions_per_byte; /**< Added to a given budget for each byte of buffers in use. */
    size_t memory_limit;            /**< Bytes of memory on each device. */
    int device_count;               /**< Simulated devices. The default is 1. */
    int multiprocessor_count;       /**< Of each device, so that a grid can fit an estimated GPU. */
    int threads;                    /**< Host threads that run blocks. */
    bool trace;                     /**< Whether to report a `trace`, which is slow. */
    /** The file of samples.h, or nullptr. The string must outlive the options. */
    const char *sample_path;
    /** Whether a launch executes only a sample of its blocks, so that its results are incomplete.
     */
    bool executes_only_samples;
} sim_options;

/** The control table of a host process. `cudaDeviceReset` clears a sticky error, as on a GPU. */
typedef struct {
    /** Applies from the next CUDA call on. */
    void (*configure)(const sim_options *options);
    /** Returns the report as text that the caller frees, and starts a new one. */
    char *(*take_report)(void);
    /**
     * Sets the handler for when host code cannot continue: it accessed device memory, crashed, or
     * called something unsupported. The handler may call take_report, and must not return. `signal`
     * is the signal of a plain host crash, and 0 when the report explains the stop.
     */
    void (*on_stop)(void (*handler)(int signal));
    /** Makes findings call the allocation that starts at `pointer` by `name`, which is copied. */
    void (*name_allocation)(const void *pointer, const char *name);
    /** Keeps these device bytes, such as poison, but treats them as never written. */
    void (*mark_unwritten)(const void *pointer, size_t bytes);
    /** From now on records where values come from, which is slow. Earlier records are discarded. */
    void (*start_provenance)(void);
    /** Makes pageable host memory an input of find_origin(). `name` is copied. */
    void (*add_host_input)(const void *pointer, size_t bytes, const char *name);
    /**
     * Returns the provenance_origin of these bytes as text that the caller frees: `{kernel, launch,
     * block, thread, frames, atomic, incomplete, approximate, indirect, inputs: [{name, offset,
     * size, count}]}`. An input is `count` consecutive loads of `size` bytes.
     */
    char *(*find_origin)(const void *pointer, uint32_t bytes);
    /**
     * With sim_options::executes_only_samples, initializes the allocation at `pointer` to
     * repetitions of `period` bytes at `offset` in a file, without copying them. Writes may or may
     * not reach the file. Returns false if that allocation cannot be mapped.
     */
    bool (*map_file)(const void *pointer, int descriptor, uint64_t offset, size_t period);
    /**
     * As cudaMalloc, but the allocation's contents are `bytes` itself, and count as never written.
     * `bytes` must be aligned to 64, outlive the allocation, and be readable for 512 bytes past its
     * end. Returns nullptr if that is not possible, as under the debugger.
     */
    void *(*allocate_in_place)(void *bytes, size_t size);
} sim_control;

/** Returns the control table to the first caller, and nullptr to later ones (student code). */
const sim_control *sim_attach(void);

#endif
