#include "sim/observers/data_dependence.h"

#include "sim/machine/program.h"

#include <stdlib.h>
#include <string.h>

/* Each of these spaces counts as one variable. A generic address counts as global. */
typedef enum : uint8_t { CELL_SHARED, CELL_LOCAL, CELL_PARAM, CELL_CONST, CELL_GLOBAL } memory_cell;

typedef struct {
    data_dependence result;
    bool is_cell_dependent[CELL_GLOBAL + 1];
    const ptx_function *function;
    bool *is_register_dependent; /* Of `function`. */
    bool has_changed;
} analysis;

static bool has_any_opcode(const char *mnemonic, const char *const *opcodes) {
    for (; *opcodes; opcodes++)
        if (ptx_has_opcode(mnemonic, *opcodes)) return true;
    return false;
}
#define HAS_OPCODE(mnemonic, ...) has_any_opcode(mnemonic, (const char *[]){__VA_ARGS__, nullptr})

static memory_cell get_cell(const char *mnemonic) {
    static const char *const MODIFIERS[] = {".shared", ".local", ".param", ".const"};
    memory_cell cell = CELL_SHARED;
    while (cell < CELL_GLOBAL && !strstr(mnemonic, MODIFIERS[cell])) cell++;
    return cell;
}

static bool is_dependent(const analysis *self, const ptx_operand *source) {
    LIST_EACH(item, source->items) if (is_dependent(self, item)) return true;
    return source->kind == PTX_REGISTER && self->is_register_dependent[source->index];
}

static bool has_dependent_operand(const analysis *self, const ptx_instruction *instruction,
                                  size_t first_index) {
    for (size_t i = first_index; i < instruction->operands.count; i++)
        if (is_dependent(self, &instruction->operands.items[i])) return true;
    return is_dependent(self, &instruction->guard);
}

static void set_flag(analysis *self, bool *flag) {
    self->has_changed |= !*flag;
    *flag = true;
}

static void mark_dependent(analysis *self, const ptx_operand *destination) {
    LIST_EACH(item, destination->items) mark_dependent(self, item);
    if (destination->kind == PTX_REGISTER)
        set_flag(self, &self->is_register_dependent[destination->index]);
}

static bool is_kernel_parameter(const analysis *self, const ptx_operand *address) {
    if (!self->function->is_kernel || address->kind != PTX_VARIABLE) return false;
    LIST_EACH(parameter, self->function->parameters) {
        if ((*parameter)->index == address->index) return true;
    }
    return false;
}

/* A branch decides a trip count if it is a back edge, or leaves the range that one encloses. */
static bool is_loop_condition(const ptx_function *code, size_t index) {
    size_t target = code->instructions.items[index].operands.items[0].index;
    for (size_t later = index; later < target && later < code->instructions.count; later++) {
        const ptx_instruction *branch = &code->instructions.items[later];
        if (ptx_has_opcode(branch->mnemonic, "bra") && branch->operands.count &&
            branch->operands.items[0].index <= index)
            return true;
    }
    return target <= index;
}

static void visit_store(analysis *self, const ptx_instruction *store) {
    memory_cell cell = get_cell(store->mnemonic);
    bool is_address_dependent = is_dependent(self, &store->operands.items[0]);
    self->result.decides_any_address |= is_address_dependent && cell != CELL_LOCAL;
    self->result.decides_store_addresses |=
        is_address_dependent && cell == CELL_GLOBAL && ptx_has_opcode(store->mnemonic, "st");
    if (has_dependent_operand(self, store, 0)) set_flag(self, &self->is_cell_dependent[cell]);
}

static void visit_load(analysis *self, const ptx_instruction *load) {
    const ptx_operand *address = &load->operands.items[1];
    if (is_kernel_parameter(self, address)) return;
    memory_cell cell = get_cell(load->mnemonic);
    bool has_dependent_input = has_dependent_operand(self, load, 1);
    self->result.decides_any_address |= is_dependent(self, address) && cell != CELL_LOCAL;
    if (has_dependent_input && ptx_has_opcode(load->mnemonic, "atom"))
        set_flag(self, &self->is_cell_dependent[cell]);
    if (has_dependent_input || self->is_cell_dependent[cell])
        mark_dependent(self, &load->operands.items[0]);
}

static void visit_instruction(analysis *self, size_t index) {
    const ptx_instruction *instruction = &self->function->instructions.items[index];
    const char *mnemonic = instruction->mnemonic;
    size_t operand_count = instruction->operands.count;
    if (!operand_count) return;
    if (ptx_has_opcode(mnemonic, "bra")) {
        self->result.decides_loops |= !self->result.decides_loops &&
                                      is_dependent(self, &instruction->guard) &&
                                      is_loop_condition(self->function, index);
    } else if (ptx_has_opcode(mnemonic, "cp")) {
        set_flag(self, &self->is_cell_dependent[CELL_SHARED]);
        self->result.decides_any_address |= has_dependent_operand(self, instruction, 0);
    } else if (HAS_OPCODE(mnemonic, "st", "red", "stmatrix") || strstr(mnemonic, "wmma.store")) {
        visit_store(self, instruction);
    } else if (operand_count > 1 && (HAS_OPCODE(mnemonic, "ld", "ldu", "ldmatrix", "atom") ||
                                     strstr(mnemonic, "wmma.load"))) {
        visit_load(self, instruction);
    } else if (has_dependent_operand(self, instruction, 1)) {
        mark_dependent(self, &instruction->operands.items[0]);
    }
}

static void visit_function(analysis *self, const ptx_function *code) {
    self->function = code;
    self->is_register_dependent = sim_alloc(code->register_bits.count + 1, sizeof(bool));
    do {
        self->has_changed = false;
        for (size_t i = 0; i < code->instructions.count; i++) visit_instruction(self, i);
    } while (self->has_changed);
    free(self->is_register_dependent);
}

data_dependence data_dependence_analyse(const exec_kernel *kernel) {
    analysis self = {.is_cell_dependent[CELL_GLOBAL] = true}, previous;
    do { /* Functions pass values to each other through the cells. */
        previous = self;
        LIST_EACH(code, kernel->functions) visit_function(&self, (*code)->source);
    } while (kernel->functions.count > 1 &&
             memcmp(previous.is_cell_dependent, self.is_cell_dependent,
                    sizeof self.is_cell_dependent) != 0);
    return self.result;
}
