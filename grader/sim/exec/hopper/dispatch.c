/* Dispatches OP_HOPPER by variant. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/exec/hopper/hopper.h"

#include <stdarg.h>
#include <stdio.h>

static const op *fence_proxy(warp_state *warp, const op *self) {
    cluster_order_fence_proxy(warp);
    return self + 1;
}

static op_handler *const HANDLERS[HOPPER_VARIANT_COUNT] = {
    [HOPPER_CLUSTER_ARRIVE] = cluster_arrive,
    [HOPPER_CLUSTER_WAIT] = cluster_wait,
    [HOPPER_PROXY_FENCE] = fence_proxy,
    [HOPPER_MBARRIER_INIT] = mbarrier_initialize,
    [HOPPER_MBARRIER_INVALIDATE] = mbarrier_invalidate,
    [HOPPER_MBARRIER_UPDATE] = mbarrier_update,
    [HOPPER_MBARRIER_WAIT] = mbarrier_wait,
    [HOPPER_ASYNC_STORE] = bulk_copy_store_async,
    [HOPPER_BULK_COPY] = bulk_copy_start,
    [HOPPER_TENSOR_COPY] = tensor_copy_start,
    [HOPPER_BULK_COMMIT] = bulk_copy_commit,
    [HOPPER_BULK_WAIT] = bulk_copy_wait,
    [HOPPER_BULK_WAIT_FOR_READS] = bulk_copy_wait,
    [HOPPER_WGMMA_STAGE] = wgmma_stage,
    [HOPPER_WGMMA_ARRIVE] = wgmma_arrive,
    [HOPPER_WGMMA_JOIN] = wgmma_join,
    [HOPPER_WGMMA_RESULTS] = wgmma_write_results,
    [HOPPER_WGMMA_COMMIT] = wgmma_commit,
    [HOPPER_WGMMA_WAIT] = wgmma_wait,
    [HOPPER_TRACK_ACCUMULATORS] = wgmma_track_accumulators,
};

const op *hopper_run(warp_state *warp, const op *self) {
    /* Only the ops that stage a wgmma's registers propagate taint. */
    if (warp->tainted && self->variant != HOPPER_WGMMA_STAGE) {
        for (int i = 0; i < self->operand_count; i++)
            taint_check_use(warp, self, self->operands[i], self->operand_bits[i],
                            "goes into an asynchronous operation or its barrier");
        taint_clear_results(warp, warp->frame, self, warp->active);
    }
    return HANDLERS[self->variant](warp, self);
}

void hopper_stop_launch(lane_call call, const hopper_fault *fault, const char *action_format, ...) {
    short_text action;
    va_list arguments;
    va_start(arguments, action_format);
    (void)vsnprintf(action.text, sizeof action.text, action_format, arguments);
    va_end(arguments);
    finding_report_thread(call.warp, call.op, call.lane, fault->kind, fault->message, action.text,
                          fault->advice);
    worker_stop_launch(call.warp->worker, fault->status);
}
