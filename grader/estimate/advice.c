#include "estimate/advice.h"

#include "base/json.h"

#define ADVISE(estimate, ...) text_list_adopt(&(estimate)->advice, g_strdup_printf(__VA_ARGS__))

/* Waste below this factor is not worth a suggestion. */
static const double NOTABLE_FACTOR = 1.5;

static double sum_counters(const json_t *counters, const char *first, const char *second) {
    return json_number_at(counters, first) + json_number_at(counters, second);
}

static void advise_on_coalescing(kernel_estimate *estimate, const json_t *counters) {
    double moved = TRAFFIC_SECTOR_BYTES *
                   sum_counters(counters, "global_load_sectors", "global_store_sectors");
    double used = sum_counters(counters, "global_load_bytes", "global_store_bytes");
    if (moved > NOTABLE_FACTOR * used)
        ADVISE(estimate,
               "Global accesses are uncoalesced: they use %.0f%% of the sectors that they move. "
               "Make consecutive threads access consecutive addresses.",
               100 * used / moved);
}

static void advise_on_local_memory(kernel_estimate *estimate, const json_t *counters) {
    double global_requests =
        sum_counters(counters, "global_load_requests", "global_store_requests");
    double local_requests = json_number_at(counters, "local_requests");
    if (global_requests + local_requests > NOTABLE_FACTOR * global_requests)
        ADVISE(estimate,
               "Local memory takes %.0f%% of the requests to the caches. To keep an array in "
               "registers, index it only with constants, in loops that are fully unrolled.",
               100 * local_requests / (global_requests + local_requests));
}

static void advise_on_bank_conflicts(kernel_estimate *estimate, const json_t *counters) {
    double wavefronts = sum_counters(counters, "shared_load_wavefronts", "shared_store_wavefronts");
    double conflicts = json_number_at(counters, "shared_bank_conflicts");
    if (wavefronts > NOTABLE_FACTOR * (wavefronts - conflicts))
        ADVISE(estimate,
               "Bank conflicts cause %.0f%% of the shared memory wavefronts. Pad the array, or "
               "index it so that a warp's threads use different banks.",
               100 * conflicts / wavefronts);
}

static void advise_on_divergence(kernel_estimate *estimate, const json_t *counters) {
    double lanes = json_number_at(counters, "thread_instructions") /
                   json_number_at(counters, "warp_instructions");
    if (lanes * NOTABLE_FACTOR < 32)
        ADVISE(estimate,
               "Only %.0f of a warp's 32 threads are active on average. Give the threads of a warp "
               "the same path and similar amounts of work.",
               lanes);
}

static void advise_on_latency(kernel_estimate *estimate, const modelled_launch *launch,
                              const launch_timing *timing) {
    static const char *const OCCUPANCY_ADVICE[] = {
        [OCCUPANCY_THREADS] = "Choose a block size that divides a multiprocessor's threads",
        [OCCUPANCY_BLOCKS] = "Use larger blocks",
        [OCCUPANCY_REGISTERS] = "Use fewer registers for each thread",
        [OCCUPANCY_SHARED] = "Use less shared memory for each block"};
    if (estimate->seconds < 2 * launch->gpu->launch_seconds) {
        ADVISE(
            estimate,
            "Launch overhead is most of this time. Give each launch more work, or fuse kernels.");
        return;
    }
    if (estimate->waves >= 1 && estimate->occupancy <= 0.5)
        ADVISE(estimate, "%s, so that more resident warps hide the latency.",
               OCCUPANCY_ADVICE[estimate->occupancy_limiter]);
    if (timing->barrier_share > 0.25)
        ADVISE(estimate,
               "Warps stall at barriers for %.0f%% of their cycles. Do more work between barriers, "
               "or use smaller blocks or warp shuffles.",
               100 * timing->barrier_share);
    ADVISE(estimate, "Give each thread more independent work, such as several loads in flight or "
                     "16-byte loads.");
}

/* For when no counter shows a particular waste. */
static const char *const GENERAL_ADVICE[ESTIMATE_RESOURCE_COUNT] = {
    [LIMITER_DRAM] = "The kernel is memory-bound, so only less traffic makes it faster: reuse "
                     "data, fuse kernels, or use narrower types.",
    [LIMITER_L2] = "Reuse data within each block, through shared memory or larger tiles.",
    [LIMITER_L1] =
        "Issue fewer loads: keep reused values in registers, or load 16 bytes at a time.",
    [LIMITER_SHARED] = "Use shared memory less: compute several outputs in each thread, so that "
                       "registers hold reused values, or load 16 bytes at a time.",
    [LIMITER_FP32] = "The kernel is compute-bound, so only less arithmetic makes it faster.",
    [LIMITER_FP64] =
        "If single precision is enough, use float, and give each constant the suffix f.",
    [LIMITER_SFU] = "Use fewer divisions, roots, transcendental functions and conversions: "
                    "multiply by a reciprocal, or move them out of loops.",
    [LIMITER_TENSOR] = "The tensor cores are saturated, so only less arithmetic or a narrower type "
                       "makes it faster.",
    [LIMITER_ISSUE] = "Execute fewer instructions: give each thread several elements, unroll "
                      "loops, and avoid division and remainder.",
    [LIMITER_ATOMICS] = "Atomics on one address are serialized. Combine values in registers or "
                        "shared memory first, and issue one atomic for each block.",
    [LIMITER_BLOCK_LAUNCH] = "Blocks end faster than the GPU can start them. Use larger blocks, or "
                             "give each thread more work.",
};

void advice_add(kernel_estimate *estimate, const modelled_launch *launch,
                const launch_timing *timing, const json_t *counters) {
    estimate_limiter limiter = estimate->limiter;
    bool is_latency = limiter == LIMITER_LATENCY,
         is_tiny = estimate->seconds < 2 * launch->gpu->launch_seconds;
    if (!is_tiny && (launch->sample->block_count < launch->gpu->multiprocessors ||
                     (is_latency && estimate->waves < 0.5)))
        ADVISE(estimate,
               "The grid is too small to fill the GPU: it has %.0f block%s, and the GPU holds %.0f "
               "at once. Launch more blocks.",
               launch->sample->block_count, launch->sample->block_count == 1 ? "" : "s",
               launch->sample->block_count / estimate->waves);
    if (!is_tiny && estimate->spill_bytes)
        ADVISE(
            estimate,
            "Registers spill to local memory. Keep fewer values live, or relax __launch_bounds__.");
    if (!is_tiny && (limiter <= LIMITER_L1 || is_latency)) {
        advise_on_local_memory(estimate, counters);
        advise_on_coalescing(estimate, counters);
    }
    if (!is_tiny && (limiter == LIMITER_SHARED || is_latency))
        advise_on_bank_conflicts(estimate, counters);
    if (limiter >= LIMITER_FP32 && limiter <= LIMITER_ISSUE)
        advise_on_divergence(estimate, counters);
    if (is_latency)
        advise_on_latency(estimate, launch, timing);
    else if (!estimate->advice.count || limiter >= LIMITER_ATOMICS)
        ADVISE(estimate, "%s", GENERAL_ADVICE[limiter]);
}
