#include "sim/checks/reachability.h"

#include <stdlib.h>
#include <string.h>

/* A row's value in one lane: 32 bits, or UNKNOWN. */
typedef uint64_t abstract_word;
constexpr abstract_word UNKNOWN = UINT64_MAX;
/* Past this many evaluated ops, or copied words, the thread is taken to finish. */
constexpr size_t MAX_WORK = 1 << 20;

typedef struct {
    reachability_start start;
    reachability_memory *memory;
    const function *code;
    warp_state scratch_warp;  /* Evaluates ops with their own handlers. */
    abstract_word *registers; /* On the path that is being followed. */
    hash_table target_states; /* From a branch target to its abstract_word array. */
    LIST(abstract_word *) states;
    LIST(const op *) worklist;
    const op *last_back_edge;
    size_t work;
    bool may_finish;
} analysis;

static bool read_operand(const analysis *self, operand source, uint32_t bits, uint64_t *value) {
    if (source & OPERAND_CONSTANT) {
        *value = warp_get_value(&self->scratch_warp, source, bits, self->start.lane);
        return true;
    }
    const abstract_word *words = &self->registers[source / ROW_BYTES];
    *value = bits > 32 ? words[1] << 32 | (uint32_t)words[0] : words[0];
    return words[0] != UNKNOWN && (bits <= 32 || words[1] != UNKNOWN);
}

static void write_result(analysis *self, const op *current_op, int index, bool is_known,
                         uint64_t value) {
    abstract_word *words = &self->registers[current_op->results[index] / ROW_BYTES];
    for (uint32_t row = 0; row < count_rows(current_op->result_bits[index]); row++)
        words[row] = is_known ? (uint32_t)(value >> 32 * row) : UNKNOWN;
}

static void forget_results(analysis *self, const op *current_op) {
    for (int i = 0; i < current_op->result_count; i++) write_result(self, current_op, i, false, 0);
    if (!op_is_call(current_op)) return;
    LIST_EACH(row, current_op->call->results) self->registers[*row / ROW_BYTES] = UNKNOWN;
}

static void evaluate_op(analysis *self, const op *current_op) {
    warp_state *warp = &self->scratch_warp;
    for (int i = 0; i < current_op->operand_count; i++) {
        operand source = current_op->operands[i];
        uint64_t value;
        if (!read_operand(self, source, current_op->operand_bits[i], &value)) {
            forget_results(self, current_op);
            return;
        }
        if (!(source & OPERAND_CONSTANT))
            warp_set_value(warp, source, current_op->operand_bits[i], self->start.lane, value);
    }
    current_op->run(warp, current_op);
    for (int i = 0; i < current_op->result_count; i++)
        write_result(self, current_op, i, true,
                     warp_get_value(warp, current_op->results[i], current_op->result_bits[i],
                                    self->start.lane));
}

static void add_words(reachability_memory *memory, bool is_write, uint64_t address, size_t bytes) {
    for (uint64_t word = address / 4 * 4; word < address + bytes; word += 4) {
        *hash_table_get_or_insert(is_write ? &memory->written : &memory->polled, word + 1) = 1;
        memory->is_refuted |=
            hash_table_get(is_write ? &memory->polled : &memory->written, word + 1) != 0;
    }
}

static void add_unknown_write(analysis *self) {
    if (self->memory) self->memory->is_refuted = true;
}

static bool keeps_value(const analysis *self, const op *atomic, uint64_t current_value) {
    uint32_t bits = atomic->access.element_bytes * 8U;
    uint64_t value;
    if (!read_operand(self, atomic->operands[1], bits, &value)) return false;
    value &= make_low_mask(bits);
    switch (atomic->variant) {
    case ATOMIC_CAS: return value != current_value;
    case ATOMIC_EXCHANGE: return value == current_value;
    case ATOMIC_ADD:
    case ATOMIC_OR: return value == 0 && !atomic->form;
    default: return false;
    }
}

/* The host may write other kinds of memory at any time. */
static bool read_polled_value(const op *poll, uint64_t address, uint64_t *value) {
    const allocation *buffer = memory_find(address);
    size_t bytes = poll->access.element_bytes;
    if (!poll->access.polls || poll->access.elements > 1 || poll->access.sign_extends || !buffer ||
        buffer->freed || memory_is_host_visible(buffer) || address < buffer->base ||
        address + bytes > buffer->base + buffer->size)
        return false;
    *value = 0;
    memcpy(value, buffer->data + (address - buffer->base), bytes);
    return true;
}

static void evaluate_access(analysis *self, const op *access) {
    bool writes = access->kind == OP_STORE || access->kind == OP_ATOMIC, is_known = false;
    uint64_t address, value = 0;
    if (self->memory && !access->access.shared) {
        size_t bytes = (size_t)access->access.element_bytes * MAX(access->access.elements, 1);
        if (read_operand(self, access->operands[0], 64, &address)) {
            address += access->displacement;
            is_known = read_polled_value(access, address, &value);
            if (is_known) add_words(self->memory, false, address, bytes);
            if (writes && !(is_known && keeps_value(self, access, value)))
                add_words(self->memory, true, address, bytes);
        } else if (writes) {
            add_unknown_write(self);
        }
    }
    forget_results(self, access);
    if (is_known) write_result(self, access, 0, true, value);
}

static bool may_exit_in_callee(const analysis *self) {
    const exec_kernel *kernel = self->start.warp->worker->launch->kernel;
    LIST_EACH(code, kernel->functions) {
        if (*code == kernel->entry) continue;
        LIST_EACH(current_op, (*code)->ops) {
            if (current_op->kind == OP_ASSERT ||
                (current_op->control == CONTROL_END && current_op->kind != OP_RETURN))
                return true;
        }
    }
    return false;
}

static bool is_constant_special(const op *read) {
    return read->variant != SPECIAL_ACTIVEMASK &&
           (read->variant < SPECIAL_CLOCK || read->variant > SPECIAL_GLOBALTIMER);
}

static void apply_op(analysis *self, const op *current_op) {
    switch (current_op->kind) {
    case OP_READ_SPECIAL:
        (is_constant_special(current_op) ? evaluate_op : forget_results)(self, current_op);
        return;
    case OP_ARITHMETIC:
    case OP_REPACK:
    case OP_SPLIT:
    case OP_JOIN:
    case OP_LOAD_PARAMETER: evaluate_op(self, current_op); return;
    case OP_LOAD:
    case OP_PLAIN_LOAD:
    case OP_STORE:
    case OP_ATOMIC: evaluate_access(self, current_op); return;
    case OP_PRINTF:
    case OP_FENCE:
    case OP_ASYNC_COPY:
    case OP_ASYNC_COMMIT:
    case OP_ASYNC_WAIT:
    case OP_BARRIER:
    case OP_COLLECTIVE:
    case OP_TENSOR_CONVERGE:
    case OP_TENSOR_LOAD:
    case OP_TENSOR_LOAD_ROWS:
    case OP_TENSOR_MULTIPLY: break;
    case OP_ASSERT: self->may_finish = true; break;
    case OP_CALL:
        self->may_finish = self->may_finish || may_exit_in_callee(self);
        add_unknown_write(self);
        break;
    default: add_unknown_write(self);
    }
    forget_results(self, current_op);
}

/* Merges the current registers into the state at `target`, and revisits it if that changes. */
static void propagate_state(analysis *self, const op *target) {
    size_t row_count = self->code->row_count;
    uint64_t *index = hash_table_get_or_insert(&self->target_states, (uintptr_t)target);
    bool has_changed = !*index;
    if (has_changed) {
        LIST_PUSH(self->states, memcpy(sim_alloc(row_count + 1, sizeof(abstract_word)),
                                       self->registers, row_count * sizeof(abstract_word)));
        *index = self->states.count;
    }
    abstract_word *state = self->states.items[*index - 1];
    for (size_t row = 0; row < row_count; row++) {
        if (state[row] == UNKNOWN || state[row] == self->registers[row]) continue;
        state[row] = UNKNOWN;
        has_changed = true;
    }
    self->work += row_count / 8;
    if (has_changed) LIST_PUSH(self->worklist, target);
}

static void follow_path(analysis *self, const op *current_op) {
    for (; current_op->control == CONTROL_NEXT; current_op++, self->work++)
        apply_op(self, current_op);
    self->may_finish |= current_op->control == CONTROL_END;
    uint64_t condition = 0;
    bool is_known = current_op->control == CONTROL_BRANCH &&
                    read_operand(self, current_op->operands[0], 1, &condition);
    for (int i = 0; i < op_count_targets(current_op); i++) {
        if (is_known && (condition != 0) != (i == 0)) continue;
        const op *target = current_op->targets[i].op;
        if (target <= current_op && (!self->last_back_edge || current_op > self->last_back_edge))
            self->last_back_edge = current_op;
        propagate_state(self, target);
    }
}

static void initialize_analysis(analysis *self) {
    const warp_state *warp = self->start.warp;
    size_t row_count = self->code->row_count;
    self->registers = sim_alloc(row_count + 1, sizeof(abstract_word));
    for (size_t row = 0; row < row_count; row++)
        self->registers[row] = warp->rows[self->start.frame->first_row + row][self->start.lane];
    self->scratch_warp = *warp;
    self->scratch_warp.tainted = false;
    self->scratch_warp.chain_end = nullptr;
    warp_enter_frame(&self->scratch_warp, self->start.frame);
    self->scratch_warp.operand_bases[0] = sim_alloc_aligned((row_count + 2) * ROW_BYTES);
    memset(self->scratch_warp.operand_bases[0], 0, (row_count + 2) * ROW_BYTES);
    warp_activate_lanes(&self->scratch_warp, 1U << self->start.lane);
}

const op *reachability_find_infinite_loop(reachability_start start, reachability_memory *memory) {
    analysis self = {.start = start, .memory = memory, .code = start.frame->code};
    initialize_analysis(&self);
    follow_path(&self, start.next_op);
    /* With `memory`, the writes of a thread that may finish are still needed. */
    while (self.worklist.count && self.work < MAX_WORK &&
           !(memory ? memory->is_refuted : self.may_finish)) {
        const op *target = self.worklist.items[--self.worklist.count];
        size_t index = hash_table_get(&self.target_states, (uintptr_t)target) - 1;
        memcpy(self.registers, self.states.items[index],
               self.code->row_count * sizeof(abstract_word));
        follow_path(&self, target);
    }
    bool is_complete = !self.worklist.count;
    if (memory) {
        memory->is_refuted |= !is_complete || self.work >= memory->remaining_work;
        memory->remaining_work -= MIN(self.work, memory->remaining_work);
    }
    LIST_EACH(state, self.states) free(*state);
    free((void *)self.states.items);
    free((void *)self.worklist.items);
    hash_table_clear(&self.target_states);
    free(self.scratch_warp.operand_bases[0]);
    free(self.registers);
    return is_complete && !self.may_finish ? self.last_back_edge : nullptr;
}
