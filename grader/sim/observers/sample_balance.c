#include "sim/observers/sample_balance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sample whose heaviest block exceeds its mean by this factor comes from a heavy tail. */
constexpr int MAX_BLOCK_TO_MEAN_RATIO = 3;
constexpr int MAX_STANDARD_DEVIATIONS = 6;
constexpr size_t MIN_RUN_COUNT = 8;

/* Ranges of consecutive block indexes, in order. */
typedef LIST(exec_range) run_list;

static int compare_indexes(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static run_list list_runs(const uint32_t *indexes, size_t count) {
    uint32_t *sorted = memcpy(sim_alloc(count, sizeof *sorted), indexes, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_indexes);
    run_list runs = {};
    for (size_t i = 0; i < count; i++) {
        if (!i || sorted[i] != sorted[i - 1] + 1) LIST_PUSH(runs, (exec_range){.start = sorted[i]});
        runs.items[runs.count - 1].end = (size_t)sorted[i] + 1;
    }
    free(sorted);
    return runs;
}

static double get_length(exec_range range) {
    return (double)range.end - (double)range.start;
}

/* Returns what lies before `ranges[index]`. The index `count` gives the gap before `end`. */
static double get_gap(const exec_range *ranges, size_t count, size_t index, size_t end) {
    return get_length(
        (exec_range){index ? ranges[index - 1].end : 0, index < count ? ranges[index].start : end});
}

/* If each run of blocks reads one range of a buffer, the gap between two ranges is the work of the
 * blocks between them. Returns whether a gap is larger than chance explains. */
static bool has_outlier_gap(const exec_footprint *footprint, run_list runs, uint64_t block_count) {
    const exec_range *ranges = footprint->ranges.items;
    double sum = 0, square_sum = 0, count = (double)runs.count;
    for (size_t i = 0; i < runs.count; i++) {
        double block_bytes = get_length(ranges[i]) / get_length(runs.items[i]);
        sum += block_bytes;
        square_sum += block_bytes * block_bytes;
    }
    double mean = sum / count, deviation = sqrt(fmax(square_sum / count - mean * mean, 0));
    for (size_t i = 0; i <= runs.count; i++) {
        double gap_blocks = get_gap(runs.items, runs.count, i, block_count);
        double noise = deviation * (sqrt(gap_blocks) + gap_blocks / sqrt(count));
        if (get_gap(ranges, runs.count, i, footprint->buffer->size) >
            (gap_blocks + MAX_BLOCK_TO_MEAN_RATIO) * mean + MAX_STANDARD_DEVIATIONS * noise)
            return true;
    }
    return false;
}

bool sample_balance_is_representative(const exec_result *result, const uint32_t *indexes,
                                      size_t executed_count, uint64_t block_count) {
    if (result->max_block_op_count * executed_count > MAX_BLOCK_TO_MEAN_RATIO * result->op_count)
        return false;
    run_list runs = list_runs(indexes, executed_count);
    bool has_outlier = false;
    LIST_EACH(footprint, result->footprints) {
        has_outlier |= !footprint->writes && runs.count >= MIN_RUN_COUNT &&
                       footprint->ranges.count == runs.count &&
                       has_outlier_gap(footprint, runs, block_count);
    }
    free(runs.items);
    return !has_outlier;
}
