/*
 * Finds where a warp stalls for global loads, which gives the counter `global_load_stalls`.
 *
 * ptxas reorders instructions, so the analysis follows dependencies and not the order of the PTX.
 * A value's *level* is the number of memory latencies that precede it. The loads of one level can
 * be in flight together, and cause one stall. A load is not moved out of its loop iteration, nor
 * above a barrier, a branch that cannot be predicated, or a store that may alias it.
 */
#include "sim/decode/decode.h"
#include "sim/decode/graph.h"

#include <stdlib.h>

/* The op that counts the stall of one level. It dominates the loads of that level. */
typedef struct {
    op *counting_op;
    size_t block_index;
} stall_site;

typedef struct {
    const decoder *decoder;
    graph flow;
    size_t *dominators;        /* For each block, its immediate dominator. */
    size_t *row_levels;        /* For each virtual row. */
    LIST(stall_site) sites;    /* For each level, from 1. */
    size_t region_first_block; /* Of the current code without a loop boundary. */
    size_t barrier_level;      /* No later load can issue before this level has arrived. */
    size_t store_level;        /* Likewise, for loads that a store may alias. */
    size_t consumed_level;     /* The highest level that an op other than a move has read. */
} stall_analysis;

/* Blocks are in topological order apart from back edges, so a dominator has a lower index. */
static size_t find_common_dominator(const stall_analysis *self, size_t first, size_t second) {
    while (first != second) {
        if (first > second)
            first = self->dominators[first];
        else
            second = self->dominators[second];
    }
    return first;
}

static bool is_global_access(const stall_analysis *self, const op *access) {
    static const char *const OTHER_SPACES[] = {"shared", "local", "const", "param"};
    if (!access->instruction) return false;
    const char *mnemonic =
        self->decoder->source->instructions.items[access->instruction - 1].mnemonic;
    for (size_t i = 0; i < COUNT_OF(OTHER_SPACES); i++)
        if (ptx_has_modifier(mnemonic, OTHER_SPACES[i])) return false;
    return true;
}

static op *get_last_op(const stall_analysis *self, size_t block_index) {
    return &self->decoder->code->ops.items[self->flow.blocks.items[block_index].end - 1];
}

/* Returns the level of the load's results. */
static size_t add_load(stall_analysis *self, op *load, size_t block_index, size_t address_level) {
    const char *mnemonic =
        self->decoder->source->instructions.items[load->instruction - 1].mnemonic;
    size_t issue_level = MAX(address_level, self->barrier_level);
    if (!ptx_has_modifier(mnemonic, "nc")) issue_level = MAX(issue_level, self->store_level);
    if (issue_level == self->sites.count) LIST_PUSH(self->sites, (stall_site){load, block_index});
    stall_site *site = &self->sites.items[issue_level];
    size_t dominator = find_common_dominator(self, site->block_index, block_index);
    if (dominator != site->block_index && dominator >= self->region_first_block)
        *site = (stall_site){get_last_op(self, dominator), dominator};
    return issue_level + 1;
}

static void analyze_op(stall_analysis *self, op *current_op, size_t block_index) {
    size_t level = 0;
    for (int i = 0; i < current_op->operand_count; i++)
        if (!(current_op->operands[i] & OPERAND_CONSTANT))
            level = MAX(level, self->row_levels[current_op->operands[i] / ROW_BYTES]);
    if (current_op->flow != FLOW_MOVE) self->consumed_level = MAX(self->consumed_level, level);
    op_kind kind = current_op->kind;
    if ((kind == OP_LOAD || kind == OP_PLAIN_LOAD) && is_global_access(self, current_op))
        level = add_load(self, current_op, block_index, level);
    else if ((kind == OP_STORE || kind == OP_ATOMIC) && is_global_access(self, current_op))
        self->store_level = MAX(self->store_level, level);
    else if (kind == OP_BARRIER || kind == OP_FENCE || op_is_call(current_op))
        self->barrier_level = MAX(self->barrier_level, self->consumed_level);
    else if (kind == OP_ASYNC_WAIT && current_op->displacement == 0)
        current_op->load_stall_count = 1;
    for (int i = 0; i < current_op->result_count; i++) {
        size_t *row_level = &self->row_levels[current_op->results[i] / ROW_BYTES];
        *row_level = MAX(*row_level, level);
    }
}

static bool has_back_edge(const stall_analysis *self, size_t block_index) {
    const basic_block *block = &self->flow.blocks.items[block_index];
    for (int i = 0; i < block->successor_count; i++)
        if (block->successors[i] <= block_index) return true;
    return false;
}

/* ptxas predicates only the innermost conditionals: those that skip no further branch. */
static bool has_unpredicated_branch(const stall_analysis *self, size_t block_index) {
    const basic_block *block = &self->flow.blocks.items[block_index];
    if (block->successor_count < 2) return false;
    size_t join_index = MAX(block->successors[0], block->successors[1]);
    for (size_t i = block_index + 1; i < join_index; i++)
        if (self->flow.blocks.items[i].successor_count == 2) return true;
    return false;
}

static void analyze_block(stall_analysis *self, size_t block_index) {
    const basic_block *block = &self->flow.blocks.items[block_index];
    bool is_loop_boundary = block_index > 0 && has_back_edge(self, block_index - 1);
    size_t dominator = SIZE_MAX;
    LIST_EACH(predecessor, block->predecessors) {
        if (*predecessor >= block_index)
            is_loop_boundary = true;
        else if (dominator == SIZE_MAX)
            dominator = *predecessor;
        else
            dominator = find_common_dominator(self, dominator, *predecessor);
    }
    self->dominators[block_index] = dominator == SIZE_MAX ? 0 : dominator;
    if (is_loop_boundary) {
        self->region_first_block = block_index;
        self->barrier_level = self->sites.count;
    }
    for (size_t i = block->first; i < block->end; i++)
        analyze_op(self, &self->decoder->code->ops.items[i], block_index);
    if (has_unpredicated_branch(self, block_index))
        self->barrier_level = MAX(self->barrier_level, self->consumed_level);
}

void decode_find_load_stalls(decoder *source) {
    stall_analysis self = {.decoder = source, .flow = graph_build(source->code)};
    self.dominators = sim_alloc(self.flow.blocks.count, sizeof *self.dominators);
    self.row_levels = sim_alloc(source->register_of_row.count, sizeof *self.row_levels);
    for (size_t i = 0; i < self.flow.blocks.count; i++) analyze_block(&self, i);
    LIST_EACH(site, self.sites) site->counting_op->load_stall_count++;
    free(self.sites.items);
    free(self.row_levels);
    free(self.dominators);
    graph_free(&self.flow);
}
