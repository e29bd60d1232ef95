/*
 * Follows the values of volatile loads through a function's virtual registers, to classify its
 * volatile accesses: a load that decides when a loop ends polls, and a store whose value depends on
 * a load may be the write of a read-modify-write. checks/lost_update.c compares their addresses.
 *
 * nvcc assigns most registers once, so the analysis ignores the order of the ops.
 */
#include "sim/decode/decode.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    op_derivation derivation; /* From any volatile load. */
    op_derivation slice;      /* How the values that the slice starts from derive from this one. */
    bool is_compared;         /* With a loaded value, as `x` is in `if (x > *maximum)`. */
    operand compared_operand;
} register_state;

typedef struct {
    const decoder *source;
    op *ops;
    size_t op_count;
    register_state *registers;
    register_state constant; /* Represents every constant operand. */
} flow_analysis;

typedef struct {
    const operand *items;
    size_t count;
} operand_span;

typedef struct {
    size_t head, end; /* The indexes of its first and last ops. */
} loop_range;

op_derivation decode_get_derivation(const char *mnemonic) {
    static const struct {
        const char *opcode;
        op_derivation derivation;
    } OPCODES[] = {
        {"mov", DERIVED_BY_COPY},       {"cvt", DERIVED_BY_COPY},
        {"ld", DERIVED_BY_COPY},        {"st", DERIVED_BY_COPY},
        {"shfl", DERIVED_BY_COPY},      {"min", DERIVED_BY_SELECTION},
        {"max", DERIVED_BY_SELECTION},  {"and", DERIVED_BY_SELECTION},
        {"or", DERIVED_BY_SELECTION},   {"selp", DERIVED_BY_SELECTION},
        {"setp", DERIVED_BY_SELECTION}, {"call", DERIVED_BY_SELECTION},
    };
    for (size_t i = 0; i < COUNT_OF(OPCODES); i++)
        if (ptx_has_opcode(mnemonic, OPCODES[i].opcode)) return OPCODES[i].derivation;
    return DERIVED_BY_ARITHMETIC;
}

static register_state *get_state(flow_analysis *self, operand value) {
    if (!(value & OPERAND_CONSTANT))
        return &self->registers[self->source->register_of_row.items[value / ROW_BYTES]];
    self->constant = (register_state){};
    return &self->constant;
}

static bool reads_memory(const op *current_op) {
    return current_op->access.element_bytes && current_op->result_count;
}

static bool is_volatile_load(const op *current_op) {
    return current_op->kind == OP_LOAD && current_op->access.is_volatile;
}

static bool is_volatile_store(const op *current_op) {
    return current_op->kind == OP_STORE && current_op->access.is_volatile;
}

/* The operands that an op's results derive from, which leaves out the address of a load. */
static operand_span get_inputs(const op *current_op) {
    if (current_op->kind == OP_CALL)
        return (operand_span){current_op->call->arguments.items, current_op->call->arguments.count};
    return (operand_span){current_op->operands,
                          reads_memory(current_op) ? 0 : current_op->operand_count};
}

static operand_span get_outputs(const op *current_op) {
    if (current_op->kind == OP_CALL)
        return (operand_span){current_op->call->results.items, current_op->call->results.count};
    return (operand_span){current_op->results, current_op->result_count};
}

static op_derivation get_strongest_derivation(flow_analysis *self, operand_span values) {
    op_derivation strongest = NOT_DERIVED;
    for (size_t i = 0; i < values.count; i++)
        strongest = MAX(strongest, get_state(self, values.items[i])->derivation);
    return strongest;
}

static void propagate_derivations(flow_analysis *self) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const op *current_op = self->ops; current_op < self->ops + self->op_count;
             current_op++) {
            op_derivation derivation = get_strongest_derivation(self, get_inputs(current_op));
            if (derivation) derivation = MAX(derivation, current_op->derivation);
            if (reads_memory(current_op) && current_op->access.is_volatile)
                derivation = DERIVED_BY_COPY;
            operand_span outputs = get_outputs(current_op);
            for (size_t i = 0; i < outputs.count; i++) {
                register_state *output = get_state(self, outputs.items[i]);
                has_changed |= derivation > output->derivation;
                output->derivation = MAX(derivation, output->derivation);
            }
        }
    }
}

/* Returns whether the slice has grown. It holds only registers that derive from a volatile load. */
static bool add_to_slice(flow_analysis *self, operand_span values, op_derivation derivation) {
    bool has_grown = false;
    for (size_t i = 0; i < values.count; i++) {
        register_state *state = get_state(self, values.items[i]);
        if (!state->derivation || state->slice >= derivation) continue;
        state->slice = derivation;
        has_grown = true;
    }
    return has_grown;
}

/* Returns how the slice derives from an op's results: NOT_DERIVED if they are outside it. */
static op_derivation get_slice_derivation(flow_analysis *self, const op *current_op) {
    operand_span outputs = get_outputs(current_op);
    op_derivation strongest = NOT_DERIVED;
    for (size_t i = 0; i < outputs.count; i++)
        strongest = MAX(strongest, get_state(self, outputs.items[i])->slice);
    return strongest;
}

/* Adds every register that the slice's registers derive from. */
static void complete_slice(flow_analysis *self) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = self->op_count; i-- > 0;) {
            const op *current_op = &self->ops[i];
            op_derivation derivation = get_slice_derivation(self, current_op);
            if (derivation)
                has_grown |= add_to_slice(self, get_inputs(current_op),
                                          MAX(derivation, current_op->derivation));
        }
    }
}

static void clear_slice(flow_analysis *self) {
    for (size_t i = 0; i < self->source->registers.count; i++)
        self->registers[i].slice = NOT_DERIVED;
}

/* Finds the innermost loop around the branch at `index`. False unless the branch can leave it. */
static bool find_exited_loop(const flow_analysis *self, size_t index, loop_range *loop) {
    bool is_found = false;
    for (size_t i = index; i < self->op_count; i++) {
        for (int k = 0; k < op_count_targets(&self->ops[i]); k++) {
            size_t head = self->ops[i].targets[k].index;
            if (head > index || (is_found && head < loop->head)) continue;
            *loop = (loop_range){head, i};
            is_found = true;
        }
    }
    for (int k = 0; is_found && k < 2; k++) {
        size_t target = self->ops[index].targets[k].index;
        if (target < loop->head || target > loop->end) return true;
    }
    return false;
}

static bool has_same_address(const op *left, const op *right) {
    return left->operands[0] == right->operands[0] && left->displacement == right->displacement;
}

static bool has_side_effect(const op *current_op) {
    return current_op->kind == OP_STORE || current_op->kind == OP_ATOMIC ||
           current_op->kind == OP_BARRIER;
}

/* Whether the loop only waits. A store to the polled address straight after it is an attempt at a
 * lock without an atomic, which must remain a race in shared memory. */
static bool is_spin_wait(const flow_analysis *self, loop_range loop, const op *poll) {
    for (size_t i = loop.head; i <= loop.end; i++)
        if (has_side_effect(&self->ops[i])) return false;
    const op *next = &self->ops[loop.end + 1], *end = self->ops + self->op_count;
    while (next < end && (next->is_pure || next->control == CONTROL_JUMP)) next++;
    return next == end || !is_volatile_store(next) || !has_same_address(next, poll);
}

static void mark_poll(flow_analysis *self, loop_range loop, op *poll) {
    poll->access.polls = true;
    poll->access.strong |= is_spin_wait(self, loop, poll);
    /* The compiler may peel the first test off the loop. */
    for (size_t i = loop.head; i > 0 && !has_side_effect(&self->ops[i - 1]); i--) {
        op *peeled = &self->ops[i - 1];
        if (!is_volatile_load(peeled) || !has_same_address(peeled, poll)) continue;
        peeled->access.polls = true;
        peeled->access.strong |= poll->access.strong;
    }
}

static void mark_polls(flow_analysis *self) {
    for (size_t i = 0; i < self->op_count; i++) {
        const op *branch = &self->ops[i];
        loop_range loop = {};
        if (branch->control != CONTROL_BRANCH ||
            !get_state(self, branch->operands[0])->derivation || !find_exited_loop(self, i, &loop))
            continue;
        add_to_slice(self, (operand_span){branch->operands, 1}, DERIVED_BY_COPY);
        complete_slice(self);
        for (op *current_op = self->ops + loop.head; current_op <= self->ops + loop.end;
             current_op++)
            if (reads_memory(current_op) && current_op->access.is_volatile &&
                get_slice_derivation(self, current_op))
                mark_poll(self, loop, current_op);
        clear_slice(self);
    }
    /* The caller may poll with a value that this function returns. */
    const function *code = self->source->code;
    add_to_slice(self, (operand_span){code->results.items, code->results.count}, DERIVED_BY_COPY);
    complete_slice(self);
    for (op *current_op = self->ops; current_op < self->ops + self->op_count; current_op++)
        current_op->access.polls |=
            reads_memory(current_op) && get_slice_derivation(self, current_op);
    clear_slice(self);
}

static void record_comparisons(flow_analysis *self) {
    for (const op *current_op = self->ops; current_op < self->ops + self->op_count; current_op++) {
        if (!current_op->is_pure || current_op->operand_count != 2 ||
            current_op->result_bits[0] != 1)
            continue;
        for (int i = 0; i < 2; i++) {
            if (!get_state(self, current_op->operands[!i])->derivation) continue;
            register_state *state = get_state(self, current_op->operands[i]);
            state->is_compared = true;
            state->compared_operand = current_op->operands[!i];
        }
    }
    /* The compiler rewrites `x + 1 > *maximum` as `x >= *maximum`, and still stores `x + 1`. */
    for (const op *current_op = self->ops; current_op < self->ops + self->op_count; current_op++) {
        if (!current_op->is_pure || !current_op->result_count || !current_op->operand_count ||
            current_op->operand_count > 2 ||
            (current_op->operand_count == 2 && !(current_op->operands[1] & OPERAND_CONSTANT)))
            continue;
        register_state input = *get_state(self, current_op->operands[0]),
                       *output = get_state(self, current_op->results[0]);
        if (!input.is_compared || output->is_compared) continue;
        output->is_compared = true;
        output->compared_operand = input.compared_operand;
    }
}

/* Marks the stores of computed values, or else of compared values, and their source loads. */
static void mark_updates(flow_analysis *self, bool by_comparison) {
    for (op *current_op = self->ops; current_op < self->ops + self->op_count; current_op++) {
        if (!is_volatile_store(current_op) || current_op->operand_count < 2) continue;
        operand_span values = {current_op->operands + 1, current_op->operand_count - 1U};
        const register_state *first = get_state(self, values.items[0]);
        if (by_comparison && first->is_compared)
            add_to_slice(self, (operand_span){&first->compared_operand, 1}, DERIVED_BY_SELECTION);
        else if (!by_comparison && get_strongest_derivation(self, values) > DERIVED_BY_COPY)
            add_to_slice(self, values, DERIVED_BY_COPY);
        else
            continue;
        current_op->access.may_update = self->source->code->has_volatile_updates = true;
    }
    complete_slice(self);
    for (op *current_op = self->ops; current_op < self->ops + self->op_count; current_op++) {
        /* A comparison that ends a loop walks a structure, as path compression does. */
        if (!is_volatile_load(current_op) || (by_comparison && current_op->access.polls)) continue;
        op_derivation derivation = get_slice_derivation(self, current_op);
        if (derivation > DERIVED_BY_COPY && !current_op->access.feeds_update)
            current_op->access.feeds_update = by_comparison ? DERIVED_BY_SELECTION : derivation;
    }
    clear_slice(self);
}

void decode_classify_volatile_accesses(decoder *source) {
    flow_analysis self = {
        .source = source, .ops = source->code->ops.items, .op_count = source->code->ops.count};
    bool has_volatile_load = false;
    LIST_EACH(current_op, source->code->ops) has_volatile_load |= is_volatile_load(current_op);
    if (!has_volatile_load) return;
    self.registers = sim_alloc(source->registers.count, sizeof *self.registers);
    propagate_derivations(&self);
    mark_polls(&self);
    record_comparisons(&self);
    mark_updates(&self, false);
    mark_updates(&self, true);
    free(self.registers);
}
