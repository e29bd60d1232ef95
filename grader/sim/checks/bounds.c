#include "sim/checks/bounds.h"

#include "sim/checks/finding_builder.h"
#include "sim/checks/launch_shape.h"
#include "sim/machine/arena.h"
#include "sim/machine/vector/vector.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr int NULL_PAGE_BYTES = 1 << 26;

typedef struct {
    worker_state *worker;
    const memory_access *access;
    const memory_region *region;
    thread_location thread;
    uint64_t address;
    int64_t offset;
} access_fault;

/* Adds a location whose note gives the accessed bytes, followed by `suffix`. */
static void add_fault_location(const access_fault *fault, finding *result, const char *suffix) {
    finding_add_thread(fault->worker, result, fault->thread,
                       sim_format("%s %s %s%s.", format_thread(fault->worker, fault->thread).text,
                                  get_access_verb(fault->access->kind),
                                  format_byte_range(fault->offset, fault->access->bytes).text,
                                  suffix));
}

static finding *start_fault_finding(const access_fault *fault, const char *kind,
                                    const char *suffix) {
    finding *result = finding_start(fault->worker, kind, fault->thread, nullptr);
    if (result) add_fault_location(fault, result, suffix);
    return result;
}

static const char *get_access_noun(const access_fault *fault) {
    return fault->access->kind == ACCESS_READ ? "read" : "write";
}

static const char *get_bounds_advice(const access_fault *fault) {
    const memory_region *region = fault->region;
    if (fault->offset < 0 && region->buffer && region->buffer->array)
        return "A cudaArray_t is not a pointer to its elements. A kernel reaches them only through "
               "a texture or surface object.";
    if (fault->offset < 0)
        return "The index is negative. Check what happens at the first elements. If it comes from "
               "the data, check its sign: a plain char above 127 is negative.";
    if (fault->offset < region->size)
        return "Only part of this element lies inside. A wide type such as float4 must stop before "
               "the last few values, which are then taken one by one.";
    if (region->buffer && region->buffer->kind == MEMORY_HEAP)
        return "Check the index against the length, and that malloc's size is in bytes.";
    if (region->space == SPACE_LOCAL) return "Check the index against the local array's length.";
    if (region->space == SPACE_SHARED &&
        (uint32_t)region->base % (1U << RANK_SHIFT) >> SLOT_SHIFT == DYNAMIC_SLOT)
        return "Dynamic shared memory is the launch's third value, and it is in bytes.";
    if (region->space == SPACE_SHARED)
        return "Check the array's size against the block's, with any halo, and index it with "
               "threadIdx and not with a global index.";
    return "Check the index against the length, since the last block has threads to spare, and "
           "check that the allocation's size is in bytes.";
}

static void report_out_of_bounds(const access_fault *fault) {
    const memory_region *region = fault->region;
    uint32_t bytes = fault->access->bytes;
    finding *result = finding_start(fault->worker, "out-of-bounds", fault->thread, nullptr);
    if (!result) return;
    short_text suffix;
    snprintf(suffix.text, sizeof suffix.text,
             ", but it holds %u: this is element %" PRId64 " of %u", region->size,
             fault->offset / bytes, region->size / bytes);
    add_fault_location(fault, result, suffix.text);
    result->message = sim_format("%s %s of %s", get_access_noun(fault),
                                 fault->offset < 0 ? "before the start" : "past the end",
                                 format_region(region).text);
    result->advice = launch_shape_explain_access(fault->worker->launch->request, fault->thread,
                                                 region, fault->offset, bytes);
    if (!result->advice) result->advice = sim_format("%s", get_bounds_advice(fault));
    memory_add_allocation_location(result, region->buffer);
}

static void report_read_only(const access_fault *fault) {
    finding *result = start_fault_finding(fault, "out-of-bounds", " here");
    if (!result) return;
    result->message =
        sim_format("write to %s, which kernels may only read", format_region(fault->region).text);
    result->advice =
        sim_format(fault->region->space == SPACE_PARAMETERS
                       ? "Copy the parameter to a local variable, and change that."
                       : "Only the host changes constant memory, with cudaMemcpyToSymbol.");
}

static void report_misaligned(const access_fault *fault) {
    finding *result = start_fault_finding(fault, "misaligned", " in one access");
    if (!result) return;
    result->message = sim_format("misaligned %s of %u bytes in %s", get_access_noun(fault),
                                 fault->access->bytes, format_region(fault->region).text);
    result->advice = sim_format(
        "Its address must be a multiple of %u. Cast to a wider type only at such an offset, and "
        "handle the elements before it one by one.",
        fault->access->bytes);
}

static void report_use_after_free(access_fault *fault, const allocation *buffer) {
    fault->offset = (int64_t)(fault->address - buffer->base);
    finding *result = start_fault_finding(fault, "use-after-free", " here");
    if (!result) return;
    result->message = sim_format("%s of %s after it was freed", get_access_noun(fault),
                                 format_region(fault->region).text);
    result->advice = sim_format("Free memory only after the last kernel that uses it.");
    finding_add_history(result, &buffer->freed_at, "freed");
}

static void report_wrong_device(access_fault *fault, const allocation *buffer) {
    int device = memory_get_usage()->current_device;
    fault->offset = (int64_t)(fault->address - buffer->base);
    finding *result = start_fault_finding(fault, "wrong-device", " here");
    if (!result) return;
    result->message = sim_format("a kernel on device %d %s %s, which is on device %d", device,
                                 get_access_verb(fault->access->kind),
                                 format_region(fault->region).text, buffer->device);
    result->advice = sim_format(
        "Call cudaSetDevice before each allocation and each launch. To use another device's "
        "memory, copy it with cudaMemcpyPeer, or call %s while device %d is current.",
        buffer->is_pooled ? "cudaMemPoolSetAccess on its pool" : "cudaDeviceEnablePeerAccess",
        device);
    memory_add_allocation_location(result, buffer);
}

/* Whether `address` is mapped in the host process, outside the arenas. */
static bool is_host_memory(uint64_t address) {
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    return !memory_is_reserved_address(address) &&
           (!msync(address_to_pointer(address / page * page), 1, MS_ASYNC) || errno != ENOMEM);
}

static const char *get_host_pointer_advice(const access_fault *fault) {
    const exec_request *request = fault->worker->launch->request;
    if (request->is_host_shadow_variable &&
        request->is_host_shadow_variable(address_to_pointer(fault->address)))
        return "In host code, the name of a __device__ or __constant__ variable is not its "
               "address. Use the name in the kernel itself, or pass the pointer that "
               "cudaGetSymbolAddress gives.";
    return "A kernel cannot use memory from malloc, new or the stack, even through a reference, "
           "`this` or a pointer inside a struct. Pass small things by value. Allocate the rest "
           "with cudaMalloc and copy with cudaMemcpy.";
}

static void report_wild_pointer(const access_fault *fault) {
    bool is_null = fault->address < NULL_PAGE_BYTES;
    bool is_host = fault->region->space == SPACE_NONE && is_host_memory(fault->address);
    finding *result = finding_start(fault->worker, is_host ? "host-pointer" : "out-of-bounds",
                                    fault->thread, nullptr);
    if (!result) return;
    result->message = sim_format(is_host   ? "a kernel's %s of host memory"
                                 : is_null ? "%s through a null pointer"
                                           : "%s far from any memory",
                                 get_access_noun(fault));
    finding_add_thread(fault->worker, result, fault->thread,
                       sim_format("%s %s it here.",
                                  format_thread(fault->worker, fault->thread).text,
                                  get_access_verb(fault->access->kind)));
    result->advice = sim_format(
        "%s",
        is_host ? get_host_pointer_advice(fault)
        : is_null
            ? "Check that the pointer was set, and that cudaMalloc succeeded."
            : "Check the index for a negative or overflowed value, and that the "
              "pointer was set. threadIdx.x is unsigned, so threadIdx.x - 1 can wrap around.");
}

/* Returns those of `lanes` that are wholly outside the region, in the granule of `address`. */
static uint32_t find_similar_lanes(const access_fault *fault, uint32_t lanes) {
    const memory_access *access = fault->access;
    uint32_t similar_lanes =
        vector->find_equal(access->high, fault->address >> 32, UINT32_MAX) &
        vector->find_equal(access->low, (uint32_t)fault->address, -ARENA_GRANULE);
    uint32_t base = (uint32_t)fault->region->base, size = fault->region->size, outside_lanes = 0;
#pragma omp simd reduction(| : outside_lanes)
    for (int lane = 0; lane < LANES; lane++)
        outside_lanes |= access->low[lane] - base >= size ? 1U << lane : 0;
    return lanes & similar_lanes & outside_lanes;
}

uint32_t bounds_report_fault(warp_state *warp, const memory_access *access,
                             const memory_region *region, uint32_t lanes) {
    uint32_t lane = get_first_lane(lanes), reported_lanes = 1U << lane;
    access_fault fault = {warp->worker,
                          access,
                          region,
                          warp_locate_thread(warp, access->op, lane),
                          memory_access_get_address(access, lane),
                          0};
    fault.offset = (int64_t)(fault.address - region->base);
    bool is_inside = fault.offset >= 0 && fault.offset < region->size;
    if (region->buffer && region->buffer->freed) {
        report_use_after_free(&fault, region->buffer);
    } else if (region->buffer && !memory_is_accessible(region->buffer)) {
        report_wrong_device(&fault, region->buffer);
        worker_stop_launch(warp->worker, EXEC_ILLEGAL_ADDRESS);
    } else if (!region->data) {
        report_wild_pointer(&fault);
        worker_stop_launch(warp->worker, EXEC_ILLEGAL_ADDRESS);
    } else if (is_inside && fault.address % access->bytes) {
        report_misaligned(&fault);
        worker_stop_launch(warp->worker, EXEC_MISALIGNED);
    } else if (is_inside && fault.offset + access->bytes <= region->size) {
        report_read_only(&fault);
    } else {
        report_out_of_bounds(&fault);
        /* Each would be a repeat of that finding. */
        if (!region->buffer || !memory_is_registered(region->buffer))
            reported_lanes |= find_similar_lanes(&fault, lanes);
    }
    return reported_lanes;
}
