/* Fast paths of branches, collectives and moves, and the table of this set's handlers. */
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/vector/fast_access.h"
#include "sim/machine/vector/shuffle.h"

static const op *run_branch(warp_state *warp, const op *self) {
    uint32_t taken = get_lane_mask(warp_get_row(warp, self->operands[0])) & warp->active;
    if (warp->tainted || (taken && taken != warp->active)) return control_branch(warp, self, taken);
    return taken ? self->targets[0].op : self->targets[1].op;
}

static const op *read_block_index(warp_state *warp, const op *self) {
    uint32_t *destination = warp_get_row(warp, self->results[0]), lanes = warp->active;
    uint32_t value = warp->block->coordinates[self->variant - SPECIAL_CTAID_X];
    FOR_ALL_LANES(i) store_lane(destination, i, lanes, value);
    return warp_run_next_op(warp, self);
}

static const op *load_word_parameter(warp_state *warp, const op *self) {
    uint32_t *destination = warp_get_row(warp, self->results[0]), lanes = warp->active;
    const uint8_t *source = warp->worker->launch->parameters + self->displacement;
    for (size_t word = 0; word < self->access.element_bytes / 4U; word++) {
        uint32_t value = load_word(4, source + word * 4);
        FOR_ALL_LANES(i) store_lane(destination + word * LANES, i, lanes, value);
    }
    return warp_run_next_op(warp, self);
}

/* Defines a move between up to two source rows, `a` and `b`, and up to two result rows. */
#define DEFINE_MOVE(name, second_source, second_result, low_value, high_value)                     \
    static const op *name(warp_state *warp, const op *self) {                                      \
        const uint32_t *first = warp_get_row(warp, self->operands[0]),                             \
                       *second = warp_get_row(warp, second_source);                                \
        uint32_t *low = warp_get_row(warp, self->results[0]),                                      \
                 *high = warp_get_row(warp, second_result), lanes = warp->active;                  \
        FOR_ALL_LANES(i) {                                                                         \
            uint32_t a = first[i], b = second[i];                                                  \
            store_lane(low, i, lanes, low_value);                                                  \
            store_lane(high, i, lanes, high_value);                                                \
        }                                                                                          \
        return warp_run_next_op(warp, self);                                                       \
    }

DEFINE_MOVE(split_words, self->operands[0] + ROW_BYTES, self->results[1], a, b)
DEFINE_MOVE(join_words, self->operands[1], self->results[0] + ROW_BYTES, a, b)
DEFINE_MOVE(split_halves, self->operands[0], self->results[1], a, b >> 16)
DEFINE_MOVE(join_halves, self->operands[1], self->results[0], 0, (a & UINT16_MAX) | b << 16)

/* A collective of a whole, untainted warp waits for no lane, and reads no absent one. */
INLINE bool is_whole_warp(const warp_state *warp, const op *collective) {
    return warp->chain_end && warp->active == ALL_LANES &&
           !find_unequal(warp_get_row(warp, collective->operands[0]), ALL_LANES, UINT32_MAX);
}

static const op *run_warp_sync(warp_state *warp, const op *self) {
    if (!is_whole_warp(warp, self)) return collective_arrive(warp, self);
    sync_whole_warp(warp, &warp->order.synced);
    return self + 1;
}

static const op *run_ballot(warp_state *warp, const op *self) {
    if (!is_whole_warp(warp, self)) return collective_arrive(warp, self);
    uint32_t true_lanes = get_lane_mask(warp_get_row(warp, self->operands[1]));
    uint32_t *destination = warp_get_row(warp, self->results[0]);
    FOR_ALL_LANES(i) destination[i] = true_lanes;
    sync_whole_warp(warp, &warp->order.shuffled);
    return self + 1;
}

static const op *run_shuffle(warp_state *warp, const op *self) {
    if (!is_whole_warp(warp, self)) return collective_arrive(warp, self);
    lane_row sources, is_in_range;
    compute_shuffle_sources(sources, is_in_range, warp_get_row(warp, self->operands[2]),
                            warp_get_row(warp, self->operands[3]), self->variant);
    permute_words(warp_get_row(warp, self->results[0]), ALL_LANES,
                  warp_get_row(warp, self->operands[1]), LANES, sources);
    if (self->result_count > 1) {
        uint32_t *predicate = warp_get_row(warp, self->results[1]);
        FOR_ALL_LANES(i) predicate[i] = is_in_range[i];
    }
    sync_whole_warp(warp, &warp->order.shuffled);
    return self + 1;
}

extern const vector_form IN_SET(vector_frequent_forms)[], IN_SET(vector_forms)[],
    IN_SET(vector_math_forms)[];

const vector_handlers IN_SET(vector_handlers) = {
    .forms = {IN_SET(vector_frequent_forms), IN_SET(vector_forms), IN_SET(vector_math_forms)},
    .generic_access = IN_SET(fast_access_generic),
    .shared_access = IN_SET(fast_access_shared),
    .group_leader = IN_SET(fast_access_lead_group),
    .group_followers = {IN_SET(fast_access_follow_4), IN_SET(fast_access_follow_8),
                        IN_SET(fast_access_follow_16)},
    .branch = run_branch,
    .shuffle = run_shuffle,
    .ballot = run_ballot,
    .warp_sync = run_warp_sync,
    .read_block_index = read_block_index,
    .load_word_parameter = load_word_parameter,
    .split = split_words,
    .join = join_words,
    .split_halves = split_halves,
    .join_halves = join_halves};
