/*
 * Global atomics whose results are unused are logged, so that blocks can run in parallel. Those
 * that commute are applied whenever a log grows long. The others, such as floating-point additions,
 * are applied in the order of their blocks, so the result is the same on any number of cores.
 */
#include "sim/checks/allocation_use.h"
#include "sim/exec/atomic_operation.h"
#include "sim/exec/executor.h"
#include "sim/machine/cluster.h"

#include <stdlib.h>
#include <string.h>

/* A log of this many words still fits the host's cache. */
constexpr size_t FLUSHED_WORDS = 1 << 15;
constexpr size_t MAX_ORDERED_WORDS = 1 << 24;
/* Atomics on tracked memory lock its pages. With more than these, one worker is faster. */
constexpr size_t MIN_TRACKED_WORDS = 1 << 13;

/* Consecutive atomics of one log. */
typedef struct {
    const logged_atomic *first, *end;
    const uint32_t *words;
} atomic_range;

static size_t count_words(const logged_atomic *atomic) {
    return (size_t)atomic->lane_count * (atomic->op->access.element_bytes == 8 ? 3 : 2);
}

static void add_floats_in_order(uint8_t *data, const uint32_t *offsets, uint32_t count) {
    const uint32_t *values = offsets + count;
    /* Lanes often share an address, whose sum then stays in a register. */
    for (uint32_t i = 0; i < count;) {
        uint32_t offset = offsets[i];
        float sum = *(float *)(data + offset);
        for (; i < count && offsets[i] == offset; i++) {
            float usual_sum = sum + f32_from_bits(values[i]);
            if (__builtin_expect(fabsf(usual_sum) > MIN_UNFLUSHED_SUM, 1))
                sum = usual_sum;
            else
                sum = f32_from_bits(add_f32(f32_to_raw_bits(sum), values[i], true));
        }
        *(float *)(data + offset) = sum;
    }
}

static void apply_range(atomic_range range) {
    const uint32_t *offsets = range.words;
    for (const logged_atomic *atomic = range.first; atomic < range.end; atomic++) {
        uint32_t count = atomic->lane_count;
        const uint32_t *values = offsets + count;
        uint8_t *data = atomic->use->region.data;
        if (!is_word_addition(atomic->op)) {
            for (uint32_t i = 0; i < count; i++) {
                uint64_t high = atomic->op->access.element_bytes == 8 ? values[count + i] : 0;
                apply_atomic_at(data + offsets[i], atomic->op, high << 32 | values[i], 0, true);
            }
        } else if (atomic->op->form) {
            add_floats_in_order(data, offsets, count);
        } else {
#pragma GCC unroll 8
            for (uint32_t i = 0; i < count; i++) *(uint32_t *)(data + offsets[i]) += values[i];
        }
        offsets += count_words(atomic);
    }
}

static atomic_range get_whole_log(const atomic_log *log) {
    const logged_atomic *first = log->atomics.items;
    return (atomic_range){first, first ? first + log->atomics.count : nullptr, log->words.items};
}

/* Applies a log of atomics on accumulators, before the attempt ends. */
static void flush_log(atomic_log *log) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    LIST_EACH(atomic, log->atomics) allocation_use_save_accumulator(atomic->use);
    apply_range(get_whole_log(log));
    pthread_mutex_unlock(&lock);
    log->atomics.count = log->words.count = 0;
}

static void append_row(atomic_log *log, const uint32_t *row, uint32_t lanes) {
    if (log->words.count + LANES > log->words.capacity) {
        log->words.capacity = 2 * log->words.capacity + LANES;
        log->words.items = sim_realloc(log->words.items, log->words.capacity * sizeof *row);
    }
    uint32_t *end = log->words.items + log->words.count;
    if (lanes == ALL_LANES)
        memcpy(end, row, ROW_BYTES);
    else
        EACH_LANE(lane, lanes) *end++ = row[lane];
    log->words.count += count_lanes(lanes);
}

void atomic_log_append(warp_state *warp, const op *self, const region_access *part) {
    worker_state *worker = warp->worker;
    allocation_use *use = part->region->buffer->use;
    bool commutes = use->accumulator_op && !self->form && self->variant <= ATOMIC_XOR;
    atomic_log *log = commutes ? &worker->commutative_atomics : &worker->ordered_atomics;
    if (log->words.count > FLUSHED_WORDS && (commutes || !worker->launch->is_parallel))
        flush_log(log);
    if (log->words.count > MAX_ORDERED_WORDS ||
        (use->is_tracked && log->words.count > MIN_TRACKED_WORDS + worker->instruction_count))
        worker_require_serial(worker);
    /* The blocks of a cluster interleave, so their atomics form one sequence. */
    const cluster_block *member = warp->block->member;
    uint32_t block = member ? member->cluster->first_block_index : warp->block->index;
    LIST_PUSH(log->atomics, (logged_atomic){self, use, block, count_lanes(part->lanes)});
    const uint32_t *values = warp_get_row(warp, self->operands[1]);
    append_row(log, part->offsets, part->lanes);
    append_row(log, values, part->lanes);
    if (self->access.element_bytes == 8) append_row(log, values + LANES, part->lanes);
}

static int compare_by_block(const void *a, const void *b) {
    return ((const atomic_range *)a)->first->block < ((const atomic_range *)b)->first->block ? -1
                                                                                             : 1;
}

void atomic_log_apply(launch_state *launch) {
    LIST(atomic_range) ranges = {};
    for (worker_state *worker = launch->workers; worker < launch->workers + launch->worker_count;
         worker++) {
        apply_range(get_whole_log(&worker->commutative_atomics));
        const uint32_t *words = worker->ordered_atomics.words.items;
        LIST_EACH(atomic, worker->ordered_atomics.atomics) {
            if (!ranges.count || ranges.items[ranges.count - 1].first->block != atomic->block)
                LIST_PUSH(ranges, (atomic_range){atomic, atomic, words});
            ranges.items[ranges.count - 1].end++;
            words += count_words(atomic);
        }
    }
    /* A serial attempt may interleave its blocks, and its log is in order already. */
    if (launch->is_parallel && ranges.count)
        qsort(ranges.items, ranges.count, sizeof *ranges.items, compare_by_block);
    LIST_EACH(range, ranges) apply_range(*range);
    free(ranges.items);
}

void atomic_log_reset(worker_state *worker) {
    worker->commutative_atomics.atomics.count = worker->commutative_atomics.words.count = 0;
    worker->ordered_atomics.atomics.count = worker->ordered_atomics.words.count = 0;
}
