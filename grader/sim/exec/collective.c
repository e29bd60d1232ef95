/*
 * Shuffles, votes, matches, reductions and `__syncwarp`. Lanes store their operands in the warp's
 * collective_state and wait, possibly at different ops, until every live lane in their mask has
 * arrived.
 */
#include "sim/checks/liveness.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"

struct collective_state {
    lane_row masks, values, extra[2]; /* `extra`: a shuffle's lane and bounds, or a high word. */
    lane_row results[2];
    uint32_t waiting[REDUCE_XOR + 1]; /* The lanes at each variant. */
    uint32_t all_waiting, tainted_lanes, tainted_results;
    taint_value taints[LANES], result_taints[LANES];
};

static bool is_shuffle(const op *self) {
    return self->variant >= SHUFFLE_UP && self->variant <= SHUFFLE_INDEX;
}

static void compute_shuffle(warp_state *warp, const lane_group *group, uint32_t members) {
    struct collective_state *state = warp->collective;
    lane_row sources;
    uint32_t invalid_lanes =
        vector->shuffle_row(state->results, sources, state->values, state->extra,
                            group->next_op->variant, members & ~state->tainted_lanes);
    EACH_LANE(lane, invalid_lanes & group->lanes & members) {
        uint32_t source = sources[lane];
        state->tainted_results |= 1U << lane;
        if (members >> source & 1) {
            state->result_taints[lane] = state->taints[source];
            continue;
        }
        thread_location reader = {group->next_op, group->frame->path, warp->block->index,
                                  warp->index * LANES + lane};
        state->result_taints[lane] = taint_from_absent_lane(warp, reader, source);
        state->results[0][lane] = 0;
    }
}

static uint32_t reduce_values(const op *self, const uint32_t *values, uint32_t members) {
    uint32_t sign = (uint32_t)self->access.sign_extends << 31;
    uint32_t total = values[get_first_lane(members)];
    EACH_LANE(lane, members & (members - 1)) {
        uint32_t value = values[lane];
        switch (self->variant) {
        case REDUCE_ADD: total += value; break;
        case REDUCE_MIN: total = MIN(total ^ sign, value ^ sign) ^ sign; break;
        case REDUCE_MAX: total = MAX(total ^ sign, value ^ sign) ^ sign; break;
        case REDUCE_AND: total &= value; break;
        case REDUCE_OR: total |= value; break;
        default: total ^= value;
        }
    }
    return total;
}

static uint32_t find_matching_lanes(const struct collective_state *state, const op *self,
                                    uint32_t lane) {
    uint32_t same = vector->find_equal(state->values, state->values[lane], UINT32_MAX);
    if (self->operand_bits[1] <= 32) return same;
    return same & vector->find_equal(state->extra[0], state->extra[0][lane], UINT32_MAX);
}

/* Returns the result of a collective that gives all `members` the same value. */
static uint32_t compute_uniform_result(const struct collective_state *state, const op *self,
                                       uint32_t members) {
    if (self->variant >= REDUCE_ADD) return reduce_values(self, state->values, members);
    if (self->variant == MATCH_ALL)
        return members & ~find_matching_lanes(state, self, get_first_lane(members)) ? 0 : members;
    uint32_t true_lanes = vector->find_true(state->values) & members;
    switch (self->variant) {
    case VOTE_ALL: return -(uint32_t)(true_lanes == members);
    case VOTE_ANY: return -(uint32_t)(true_lanes != 0);
    case VOTE_UNIFORM: return -(uint32_t)(!true_lanes || true_lanes == members);
    default: return true_lanes;
    }
}

static void compute_vote_or_reduction(warp_state *warp, const op *self, uint32_t members) {
    struct collective_state *state = warp->collective;
    if (self->variant == MATCH_ANY) {
        EACH_LANE(lane, members)
        state->results[0][lane] = find_matching_lanes(state, self, lane) & members;
    } else {
        uint32_t result = compute_uniform_result(state, self, members);
        vector->fill_row(state->results[0], result, members);
        vector->fill_row(state->results[1], -(uint32_t)(result != 0), members);
    }
    uint32_t tainted_members = state->tainted_lanes & members;
    if (!tainted_members) return;
    taint_value taint =
        taint_mark_computed(warp, self, state->taints[get_first_lane(tainted_members)]);
    if (self->variant == VOTE_BALLOT) taint.bits = tainted_members;
    state->tainted_results |= members;
    EACH_LANE(lane, members) state->result_taints[lane] = taint;
}

/* Writes the results of the `members` in `group`, and makes those lanes ready. */
static void complete_group(warp_state *warp, lane_group *group, uint32_t members) {
    struct collective_state *state = warp->collective;
    const op *self = group->next_op;
    uint32_t lanes = group->lanes & members;
    state->tainted_results = 0;
    if (is_shuffle(self))
        compute_shuffle(warp, group, members);
    else if (self->result_count)
        compute_vote_or_reduction(warp, self, members);
    for (int i = 0; i < self->result_count; i++) {
        uint32_t row_index = frame_get_row_index(group->frame, self->results[i]);
        uint32_t tainted_lanes = i && is_shuffle(self) ? 0 : state->tainted_results;
        vector->copy_row(warp->rows[row_index], state->results[i], lanes);
        if (warp->tainted || tainted_lanes)
            taint_set_row(warp, row_index, lanes, tainted_lanes, state->result_taints);
    }
    lane_group resumed = {self + 1, group->frame, lanes, GROUP_READY};
    group->lanes &= ~lanes;
    *(group->lanes ? &warp->groups[warp->group_count++] : group) = resumed;
}

void collective_resolve(warp_state *warp, uint32_t absent) {
    struct collective_state *state = warp->collective;
    for (uint32_t remaining = state->all_waiting; remaining;) {
        uint32_t lane = get_first_lane(remaining), variant = 0;
        while (!(state->waiting[variant] >> lane & 1)) variant++;
        uint32_t members = (state->masks[lane] & warp->live_lanes & ~absent) | 1U << lane;
        if (absent) members &= state->waiting[variant];
        remaining &= remaining - 1;
        if (members & ~state->waiting[variant]) continue;
        remaining &= ~members;
        state->waiting[variant] &= ~members;
        state->all_waiting &= ~members;
        sync_lanes(warp, members, variant == COLLECTIVE_SYNC);
        for (lane_group *group = warp->groups; group < warp->groups + warp->group_count; group++)
            if (group->state == GROUP_AT_COLLECTIVE && group->lanes & members)
                complete_group(warp, group, members);
    }
}

static void store_operand_taint(warp_state *warp, const op *self) {
    struct collective_state *state = warp->collective;
    for (int i = 0; i < self->operand_count; i++)
        if (i != 1)
            taint_check_use(warp, self, self->operands[i], 32, "picks the lanes that take part");
    if (self->operand_count < 2) return;
    uint32_t tainted_lanes = taint_get_lanes(warp, self->operands[1], self->operand_bits[1]);
    state->tainted_lanes |= tainted_lanes;
    EACH_LANE(lane, tainted_lanes)
    state->taints[lane] = taint_get_value(warp, self->operands[1], self->operand_bits[1], lane);
}

const op *collective_arrive(warp_state *warp, const op *self) {
    if (!warp->collective)
        warp->collective = bump_alloc_zeroed(&warp->worker->allocator, sizeof *warp->collective);
    struct collective_state *state = warp->collective;
    uint32_t *rows[] = {state->masks, state->values, state->extra[0], state->extra[1]};
    for (int i = 0; i < self->operand_count; i++)
        vector->copy_row(rows[i], warp_get_row(warp, self->operands[i]), warp->active);
    if (self->operand_bits[1] > 32)
        vector->copy_row(state->extra[0], warp_get_row(warp, self->operands[1]) + LANES,
                         warp->active);
    state->tainted_lanes &= ~warp->active;
    if (warp->tainted) store_operand_taint(warp, self);
    uint32_t omitted = warp->active & ~vector->find_self_in_mask(state->masks);
    if (omitted)
        liveness_report_bad_mask(warp, self, get_first_lane(omitted),
                                 state->masks[get_first_lane(omitted)]);
    state->waiting[self->variant] |= warp->active;
    state->all_waiting |= warp->active;
    warp_park_lanes(warp, self, warp->active, GROUP_AT_COLLECTIVE);
    collective_resolve(warp, 0);
    return OP_PARKED;
}
