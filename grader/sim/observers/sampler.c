#include "sim/observers/sampler.h"

#include "sim/machine/observer.h"
#include "sim/observers/long_block.h"
#include "sim/observers/sample_balance.h"
#include "sim/observers/sample_results.h"

#include <math.h>
#include <stdlib.h>

constexpr uint32_t MAX_RECORDED_BLOCKS = 128;
/* Beyond MIN_RECORDED_BLOCKS, blocks are kept while the launch's records fit in MAX_WORDS. */
constexpr uint32_t MIN_RECORDED_BLOCKS = 6;
constexpr size_t MAX_WORDS = 1 << 20;
constexpr uint32_t MAX_WARP_WINDOW_OPS = 1 << 14;
constexpr uint32_t MAX_BLOCK_WINDOW_OPS = 1 << 17;
constexpr uint32_t MAX_WORDS_PER_OP = 4;
/* With sim_options::executes_only_samples, a launch starts no block after this many, or after half
 * of what earlier launches have left of OP_BUDGET. Past MAX_TOTAL_OPS, there is no estimate. */
constexpr uint32_t MAX_EXECUTED_BLOCKS = 1024;
constexpr uint64_t OP_BUDGET = 3 << 20;
constexpr uint64_t MAX_TOTAL_OPS = 12 << 20;
/* The least for any launch, and all for one that repeats an earlier one's kernel and grid. */
constexpr uint64_t MIN_LAUNCH_OPS = 1 << 15;
/* Each launch also has a fixed cost, however few ops it executes. */
constexpr uint32_t MAX_LAUNCHES = 512;
/* An op on fragments takes far longer to simulate than any other. */
constexpr int TENSOR_OP_WEIGHT = 16;

static uint64_t spent_op_count; /* By earlier launches, with their weights. */

typedef struct {
    sample_words words;
    uint32_t op_count; /* Those that the words describe. */
} op_window;

typedef struct {
    op_window complete, current;
    uint64_t next_window_start; /* The op count at which `current` starts, or started. */
} warp_recorder;

typedef struct {
    observer observer;
    sampler *owner;
    sample_cost_cache costs;
    bool has_barriers, calls_runtime;
    long_block progress;
    warp_recorder warps[];
} block_recorder;

struct sampler {
    block_selector selector;
    const exec_request *request;
    uint64_t block_count, max_executed_ops;
    uint32_t warp_count, window_ops, started_count, op_weight;
    data_dependence dependence;
    bool can_stop_warps;
    uint64_t extrapolated_op_count, max_block_op_count; /* Both count stopped warps in full. */
    LIST(uint32_t) indexes;                             /* Of the blocks, by rank. */
    hash_table ranks;                                   /* From a block's index to 1 + its rank. */
    block_recorder *recorders[MAX_RECORDED_BLOCKS];
    atomic_size_t word_counts[MAX_RECORDED_BLOCKS]; /* Lower bounds, while the blocks run. */
};

/* A window fills, and the next starts after twice as many ops, so the last complete one lies in the
 * middle of the warp's work. Warps that meet at barriers keep the first, to stay aligned. */
static void close_window(block_recorder *block, warp_recorder *warp) {
    op_window reused = {.words = warp->complete.words};
    reused.words.count = 0;
    warp->complete = warp->current;
    warp->current = reused;
    warp->next_window_start = block->has_barriers
                                  ? UINT64_MAX
                                  : MAX(warp->next_window_start, block->owner->window_ops) * 2;
}

static void record_op(observer *self, warp_state *running_warp, const op *next_op) {
    block_recorder *block = (block_recorder *)self;
    warp_recorder *warp = &block->warps[running_warp->index];
    warp_progress *progress = &block->progress.warps[running_warp->index];
    uint32_t window_ops = block->owner->window_ops;
    if (warp->current.op_count >= window_ops ||
        warp->current.words.count >= (size_t)window_ops * MAX_WORDS_PER_OP) {
        close_window(block, warp);
        progress->is_recorded = true;
    }
    if (next_op->kind == OP_BARRIER) {
        progress->barrier_count++;
        progress->ops_at_barrier = progress->op_count + 1;
    }
    block->calls_runtime |= op_is_call(next_op) && next_op->kind != OP_CALL;
    if (progress->op_count++ < warp->next_window_start) return;
    warp->current.op_count++;
    block->has_barriers |= next_op->kind == OP_BARRIER;
    sample_head head = {.ptx_line = next_op->ptx_line};
    if (next_op->is_counted) sample_append(&warp->current.words, &head, sizeof head);
}

static void record_access(observer *self, warp_state *running_warp, const memory_access *access,
                          const memory_region *target) {
    block_recorder *block = (block_recorder *)self;
    warp_recorder *warp = &block->warps[running_warp->index];
    if (warp->current.op_count)
        sample_append_access(&warp->current.words, &block->costs, access, target);
}

static const op_window *get_window(const warp_recorder *warp) {
    return warp->complete.op_count ? &warp->complete : &warp->current;
}

/* Whether the blocks of lower rank leave room for this one. */
static bool is_within_budget(const sampler *self, uint32_t rank) {
    size_t word_count = 0;
    for (uint32_t lower = 0; lower < rank; lower++) word_count += self->word_counts[lower];
    return rank < MIN_RECORDED_BLOCKS || word_count < MAX_WORDS;
}

static observer *start_block(block_selector *selector, uint32_t index) {
    sampler *self = (sampler *)selector;
    uint32_t rank = (uint32_t)hash_table_get(&self->ranks, index) - 1;
    if (rank >= MAX_RECORDED_BLOCKS || !is_within_budget(self, rank)) return nullptr;
    block_recorder *block = sim_alloc(1, sizeof *block + self->warp_count * sizeof *block->warps);
    block->observer = (observer){
        .next = self->request->observers, .on_op = record_op, .on_memory_access = record_access};
    block->owner = self;
    self->recorders[rank] = block;
    return &block->observer;
}

static void end_block(block_selector *selector, uint32_t index) {
    sampler *self = (sampler *)selector;
    uint32_t rank = (uint32_t)hash_table_get(&self->ranks, index) - 1;
    block_recorder *block = self->recorders[rank];
    uint64_t added_count = long_block_extrapolate(&block->progress), op_count = 0;
    size_t word_count = 0;
    for (uint32_t i = 0; i < self->warp_count; i++) {
        word_count += get_window(&block->warps[i])->words.count;
        op_count += block->progress.warps[i].op_count;
    }
    self->word_counts[rank] = word_count;
    if (!added_count) return; /* Otherwise the launch is serial. */
    self->extrapolated_op_count += added_count;
    self->max_block_op_count = MAX(self->max_block_op_count, op_count);
}

static void limit_work(block_selector *selector, warp_state *warp) {
    sampler *self = (sampler *)selector;
    if (spent_op_count + warp->worker->instruction_count * self->op_weight > MAX_TOTAL_OPS)
        worker_refuse_launch(warp->worker, findings_report_unsupported,
                             "its blocks take too long to simulate at the timed size");
    if (self->can_stop_warps && warp->block->observers != self->request->observers)
        long_block_stop_warps(&((block_recorder *)warp->block->observers)->progress, warp->block);
}

static bool get_next_block(block_selector *selector, uint64_t op_count, uint32_t *index) {
    sampler *self = (sampler *)selector;
    if (self->started_count == self->indexes.count || op_count >= self->max_executed_ops)
        return false;
    *index = self->indexes.items[self->started_count++];
    return true;
}

static void discard_blocks(block_selector *selector) {
    sampler *self = (sampler *)selector;
    for (uint32_t rank = 0; rank < MIN(self->indexes.count, MAX_RECORDED_BLOCKS); rank++) {
        for (uint32_t i = 0; self->recorders[rank] && i < self->warp_count; i++) {
            free(self->recorders[rank]->warps[i].complete.words.items);
            free(self->recorders[rank]->warps[i].current.words.items);
        }
        free(self->recorders[rank]);
        self->recorders[rank] = nullptr;
        self->word_counts[rank] = 0;
    }
    self->started_count = 0;
    self->extrapolated_op_count = self->max_block_op_count = 0;
}

/* Gives the next rank to block `index`, or to the first after it that has none. */
static void rank_block(sampler *self, uint64_t index) {
    if (self->indexes.count == self->block_count) return;
    while (hash_table_get(&self->ranks, index % self->block_count)) index++;
    LIST_PUSH(self->indexes, (uint32_t)(index % self->block_count));
    *hash_table_get_or_insert(&self->ranks, index % self->block_count) = self->indexes.count;
}

/* Returns item `number` of a low-discrepancy sequence below `count`, which starts in the middle. */
static uint64_t spread_index(uint32_t number, double step, uint64_t count) {
    return (uint64_t)(fmod(0.5 + number * step, 1) * (double)(count - 1) + 0.25);
}

static void rank_blocks(sampler *self, uint32_t count) {
    static const double GOLDEN_STEP = 0.6180339887, X_STEP = 0.7548776662, Y_STEP = 0.5698402910;
    const uint32_t *grid = self->request->grid;
    uint64_t width = grid[0], height = self->block_count / width;
    uint64_t first =
        (grid[2] / 2 * (uint64_t)grid[1] + (grid[1] - 1) / 2) * width + (width - 1) / 2;
    uint64_t below = height > 1 ? first + width : first;
    const uint64_t cluster[] = {first, first + 1, below, below + 1};
    for (size_t i = 0; i < COUNT_OF(cluster); i++) rank_block(self, cluster[i]);
    for (uint32_t number = 1; self->indexes.count < MIN(count, self->block_count); number++)
        rank_block(self, height == 1 ? spread_index(number, GOLDEN_STEP, width)
                                     : spread_index(number, Y_STEP, height) * width +
                                           spread_index(number, X_STEP, width));
}

static bool uses_tensor_cores(const exec_kernel *kernel) {
    LIST_EACH(next_op, kernel->entry->ops) if (next_op->kind == OP_TENSOR_MULTIPLY) return true;
    return false;
}

static void set_op_limits(sampler *self, exec_request *request) {
    static hash_table launch_counts; /* By kernel and grid. */
    uint64_t key = hash_pair((uintptr_t)request->kernel, self->block_count);
    bool is_repeat = (*hash_table_get_or_insert(&launch_counts, key))++;
    uint64_t budget = is_repeat ? 0 : (OP_BUDGET - MIN(spent_op_count, OP_BUDGET)) / 2;
    self->op_weight = uses_tensor_cores(request->kernel) ? TENSOR_OP_WEIGHT : 1;
    self->max_executed_ops = MAX(budget, MIN_LAUNCH_OPS) / self->op_weight;
    self->dependence = data_dependence_analyse(request->kernel);
    self->can_stop_warps = !request->cooperative && !self->dependence.decides_loops &&
                           long_block_can_stop_warps(request->kernel);
    self->selector.on_checkpoint = limit_work;
    request->kernel->needs_serial_run = true; /* So that one worker counts every op. */
    request->needs_device_footprints = true;
}

sampler *sampler_attach(exec_request *request) {
    bool is_partial = request->options.executes_only_samples && !request->cooperative;
    sampler *self = sim_alloc(1, sizeof *self);
    self->selector = (block_selector){.get_next_block = is_partial ? get_next_block : nullptr,
                                      .on_block_start = start_block,
                                      .on_block_end = end_block,
                                      .on_rollback = discard_blocks};
    self->request = request;
    self->block_count = MIN(shape_get_volume(request->grid), UINT32_MAX);
    self->warp_count = (request->block[0] * request->block[1] * request->block[2] - 1) / LANES + 1;
    self->window_ops = MIN(MAX_WARP_WINDOW_OPS, MAX_BLOCK_WINDOW_OPS / self->warp_count);
    rank_blocks(self, is_partial ? MAX_EXECUTED_BLOCKS : MAX_RECORDED_BLOCKS);
    if (request->options.executes_only_samples) set_op_limits(self, request);
    request->selector = &self->selector;
    return self;
}

const char *sampler_complete_result(sampler *self, exec_result *result) {
    static uint32_t launch_count;
    if (++launch_count > MAX_LAUNCHES) return "it makes too many launches to sample each of them";
    spent_op_count += result->op_count * self->op_weight;
    bool has_omitted_blocks =
        self->selector.get_next_block && self->started_count < self->block_count;
    const char *reason = sample_results_add_launch(
        result, self->dependence, has_omitted_blocks || self->extrapolated_op_count);
    if (reason || result->status != EXEC_DONE) return reason;
    if (has_omitted_blocks && self->dependence.decides_loops &&
        !sample_balance_is_representative(result, self->indexes.items, self->started_count,
                                          self->block_count))
        return "the data gives some blocks far more work than others, so a sample of the blocks "
               "does not predict the time";
    double scale = 1 + (double)self->extrapolated_op_count / (double)MAX(result->op_count, 1);
    for (int i = 0; i < COUNTER_COUNT; i++)
        result->counters[i] = (uint64_t)((double)result->counters[i] * scale);
    result->op_count += self->extrapolated_op_count;
    result->max_block_op_count = MAX(result->max_block_op_count, self->max_block_op_count);
    return nullptr;
}

static void append_block(sampler_result *result, const block_recorder *block) {
    result->calls_runtime |= block->calls_runtime;
    for (uint32_t i = 0; i < block->owner->warp_count; i++) {
        const op_window *window = get_window(&block->warps[i]);
        sample_warp header = {(uint32_t)window->words.count, window->op_count,
                              block->progress.warps[i].op_count};
        sample_append(&result->blocks, &header, sizeof header);
        sample_append(&result->blocks, window->words.items, window->words.count * sizeof(uint32_t));
    }
}

sampler_result sampler_finish(sampler *self) {
    sampler_result result = {.executed_block_count = self->selector.get_next_block
                                                         ? self->started_count
                                                         : self->block_count};
    for (uint32_t rank = 0;
         rank < MAX_RECORDED_BLOCKS && self->recorders[rank] && is_within_budget(self, rank);
         rank++) {
        sample_append(&result.blocks, &self->indexes.items[rank], sizeof(uint32_t));
        append_block(&result, self->recorders[rank]);
    }
    discard_blocks(&self->selector);
    hash_table_clear(&self->ranks);
    free(self->indexes.items);
    free(self);
    return result;
}
