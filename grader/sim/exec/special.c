/* Special registers. */
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"
#include "sim/model.h"

constexpr int TICKS_PER_READ = 512;

static uint32_t get_lane_value(int variant, uint32_t lane) {
    uint32_t lane_bit = 1U << lane, lower_lanes = lane_bit - 1;
    const uint32_t values[] = {
        lane,        lane_bit, lower_lanes, lower_lanes | lane_bit, ~(lower_lanes | lane_bit),
        ~lower_lanes};
    return values[variant - SPECIAL_LANEID];
}

static uint64_t get_uniform_value(warp_state *warp, const op *self) {
    const launch_state *launch = warp->worker->launch;
    const exec_request *request = launch->request;
    int variant = self->variant;
    if (variant < SPECIAL_CTAID_X) return request->block[variant - SPECIAL_NTID_X];
    if (variant < SPECIAL_NCTAID_X) return warp->block->coordinates[variant - SPECIAL_CTAID_X];
    if (variant < SPECIAL_WARPID) return request->grid[variant - SPECIAL_NCTAID_X];
    if (variant >= SPECIAL_SHARED_ADDRESS) return cluster_read_special(warp, self);
    uint64_t workspace = launch->workspace ? launch->workspace->base : 0;
    switch (variant) {
    case SPECIAL_WARPID: return warp->index;
    case SPECIAL_NWARPID: return DEVICE_MULTIPROCESSOR_THREADS / LANES;
    case SPECIAL_WARP_SZ: return LANES;
    case SPECIAL_ACTIVEMASK: return warp->active;
    case SPECIAL_SMID: return warp->block->index % DEVICE_MULTIPROCESSORS;
    case SPECIAL_NSMID: return DEVICE_MULTIPROCESSORS;
    case SPECIAL_DYNAMIC_SMEM_SIZE: return request->dynamic_shared_bytes;
    case SPECIAL_TOTAL_SMEM_SIZE:
        return request->dynamic_shared_bytes + launch->kernel->info.static_shared_bytes;
    case SPECIAL_WORKSPACE_HIGH: return workspace >> 32;
    case SPECIAL_WORKSPACE_LOW: warp->block->reads_grid_workspace = true; return workspace;
    case SPECIAL_GRIDID: return 1;
    case SPECIAL_LOCALS:
        return ((uint64_t)WINDOW_LOCAL << 32 | get_slot_address(warp->frame->depth + 1)) +
               self->displacement;
    default: /* The clock only needs to advance, so that a loop that waits for it terminates. */
        return warp->block->instruction_count + ++warp->block->clock_reads * TICKS_PER_READ;
    }
}

const op *special_read(warp_state *warp, const op *self) {
    uint32_t *destination = warp_get_row(warp, self->results[0]);
    if (self->variant < SPECIAL_NTID_X) {
        vector->copy_row(destination, warp->thread_ids[self->variant], warp->active);
    } else if (self->variant >= SPECIAL_LANEID && self->variant <= SPECIAL_LANEMASK_GE) {
        EACH_LANE(lane, warp->active) destination[lane] = get_lane_value(self->variant, lane);
    } else {
        uint64_t value = get_uniform_value(warp, self);
        vector->fill_row(destination, (uint32_t)value, warp->active);
        if (self->result_bits[0] > 32)
            vector->fill_row(destination + LANES, value >> 32, warp->active);
    }
    return self + 1;
}
