/*
 * Finds the shared loads and stores that ptxas vectorizes, so that they are counted as the hardware
 * executes them. ptxas merges adjacent accesses in straight-line code if it can prove their
 * alignment.
 */
#include "sim/decode/decode.h"

#include <stdlib.h>
#include <string.h>

constexpr int MAX_ACCESS_BYTES = 16;
constexpr int KNOWN_BITS = 4;
constexpr int UNVISITED = 0xff;
constexpr int SEARCH_WINDOW = 256;

/* The lowest `bits` bits of a value are those of `low`. */
typedef struct {
    uint8_t bits, low;
} residue;

typedef struct {
    const ptx_function *source;
    const ptx_module *module;
    residue *registers;
} analysis;

static residue make_residue(unsigned bits, uint64_t value) {
    bits = MIN(bits, KNOWN_BITS);
    return (residue){(uint8_t)bits, (uint8_t)(value & ((1U << bits) - 1))};
}

static unsigned count_trailing_zeros(residue value) {
    return (unsigned)__builtin_ctz(value.low | 1U << value.bits);
}

static residue get_residue(const analysis *self, const ptx_operand *value) {
    if (value->kind == PTX_REGISTER) return self->registers[value->index];
    /* ptxas places the shared arrays itself, and so can align them. */
    bool is_shared_array = value->kind == PTX_VARIABLE &&
                           self->module->variables.items[value->index]->space == PTX_SHARED;
    return make_residue(is_shared_array || value->kind == PTX_INTEGER ? KNOWN_BITS : 0,
                        value->value);
}

static residue add_residues(residue a, residue b, int sign) {
    return make_residue(MIN(a.bits, b.bits), a.low + (uint64_t)sign * b.low);
}

static residue multiply_residues(residue a, residue b) {
    return make_residue(MIN(a.bits + count_trailing_zeros(b), b.bits + count_trailing_zeros(a)),
                        (uint64_t)a.low * b.low);
}

static residue evaluate_instruction(const analysis *self, const ptx_instruction *instruction) {
    const char *mnemonic = instruction->mnemonic;
    residue inputs[3] = {{0}};
    if (strchr(mnemonic, 'f') || ptx_has_modifier(mnemonic, "hi") || ptx_has_opcode(mnemonic, "ld"))
        return inputs[0];
    for (size_t i = 1; i < MIN(instruction->operands.count, 4); i++) {
        inputs[i - 1] = get_residue(self, &instruction->operands.items[i]);
        if (inputs[i - 1].bits == UNVISITED) return inputs[i - 1];
    }
    if (ptx_has_opcode(mnemonic, "mov") || ptx_has_opcode(mnemonic, "cvt")) return inputs[0];
    if (ptx_has_opcode(mnemonic, "add")) return add_residues(inputs[0], inputs[1], 1);
    if (ptx_has_opcode(mnemonic, "sub")) return add_residues(inputs[0], inputs[1], -1);
    if (ptx_has_opcode(mnemonic, "mul")) return multiply_residues(inputs[0], inputs[1]);
    if (ptx_has_opcode(mnemonic, "mad"))
        return add_residues(multiply_residues(inputs[0], inputs[1]), inputs[2], 1);
    if (ptx_has_opcode(mnemonic, "or"))
        return make_residue(MIN(inputs[0].bits, inputs[1].bits), inputs[0].low | inputs[1].low);
    if (ptx_has_opcode(mnemonic, "and"))
        return make_residue(MAX(count_trailing_zeros(inputs[0]), count_trailing_zeros(inputs[1])),
                            0);
    if (ptx_has_opcode(mnemonic, "shl") && inputs[1].bits == KNOWN_BITS)
        return make_residue(inputs[0].bits + inputs[1].low,
                            (uint64_t)inputs[0].low << inputs[1].low);
    return make_residue(0, 0);
}

static bool merge_residue(analysis *self, const ptx_operand *target, residue value) {
    if (target->kind != PTX_REGISTER || value.bits == UNVISITED) return false;
    residue *old = &self->registers[target->index];
    if (old->bits != UNVISITED) {
        residue difference = make_residue(MIN(old->bits, value.bits), old->low ^ value.low);
        value = make_residue(count_trailing_zeros(difference), value.low);
    }
    bool changed = value.bits != old->bits;
    *old = value;
    return changed;
}

static void find_residues(analysis *self) {
    for (bool changed = true; changed;) {
        changed = false;
        LIST_EACH(instruction, self->source->instructions) {
            if (!instruction->operands.count || ptx_has_opcode(instruction->mnemonic, "st"))
                continue;
            const ptx_operand *target = instruction->operands.items;
            changed |= merge_residue(self, target, evaluate_instruction(self, instruction));
            LIST_EACH(item, target->items) changed |= merge_residue(self, item, make_residue(0, 0));
        }
    }
}

/* Returns the address of a plain shared access of one 32-bit or 64-bit element, or nullptr. */
static const ptx_operand *get_mergeable_address(const ptx_instruction *instruction) {
    const char *mnemonic = instruction->mnemonic;
    bool loads = !strncmp(mnemonic, "ld.shared.", 10);
    if ((!loads && strncmp(mnemonic, "st.shared.", 10) != 0) || strlen(mnemonic) != 13 ||
        ptx_get_last_type(mnemonic).bits < 32 || instruction->guard.kind != PTX_SINK ||
        instruction->operands.count != 2)
        return nullptr;
    return &instruction->operands.items[loads];
}

/* Whether a load, or else a store, cannot be moved past `instruction`. */
static bool blocks_motion(const ptx_instruction *instruction, bool loads,
                          const ptx_operand *address) {
    static const char *const opcodes[] = {"bra",  "brx", "bar",    "barrier", "call", "ret",
                                          "atom", "red", "membar", "fence",   "cp",   "mbarrier"};
    const char *mnemonic = instruction->mnemonic;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (ptx_has_opcode(mnemonic, opcodes[i])) return true;
    if (ptx_has_opcode(mnemonic, loads ? "st" : "ld") && ptx_has_modifier(mnemonic, "shared"))
        return true;
    const ptx_operand *target = instruction->operands.items;
    return target && !ptx_has_opcode(mnemonic, "st") && target->kind == address->kind &&
           target->index == address->index;
}

/* Returns the index of a nearby unmerged access `distance` bytes above that at `origin`, or
 * SIZE_MAX. */
static size_t find_adjacent_access(const analysis *self, const uint8_t *merged, size_t origin,
                                   uint64_t distance) {
    const ptx_instruction *instructions = self->source->instructions.items;
    const ptx_operand *address = get_mergeable_address(&instructions[origin]);
    for (int direction = -1; direction <= 1; direction += 2) {
        size_t index = origin;
        for (int steps = 0; steps < SEARCH_WINDOW; steps++) {
            size_t next = index + (size_t)direction;
            if (next >= self->source->instructions.count ||
                instructions[MAX(index, next)].is_branch_target)
                break;
            index = next;
            const ptx_operand *other = get_mergeable_address(&instructions[index]);
            if (other && merged[index] == UINT8_MAX &&
                instructions[index].mnemonic[0] == instructions[origin].mnemonic[0] &&
                instructions[index].mnemonic[11] == instructions[origin].mnemonic[11] &&
                other->kind == address->kind && other->index == address->index &&
                other->value == address->value + distance)
                return index;
            if (blocks_motion(&instructions[index], instructions[origin].mnemonic[0] == 'l',
                              address))
                break;
        }
    }
    return SIZE_MAX;
}

static void try_merge(const analysis *self, uint8_t *merged, size_t first, unsigned width) {
    const ptx_instruction *instruction = &self->source->instructions.items[first];
    const ptx_operand *address = get_mergeable_address(instruction);
    if (!address || merged[first] != UINT8_MAX) return;
    residue base = get_residue(self, address);
    if (base.bits == UNVISITED) return;
    if (address->kind == PTX_REGISTER) base = make_residue(base.bits, base.low + address->value);
    unsigned bytes = ptx_get_last_type(instruction->mnemonic).bits / 8U;
    if (bytes >= width || 1U << count_trailing_zeros(base) < width) return;
    size_t others[MAX_ACCESS_BYTES / 4], count = 0;
    for (unsigned distance = bytes; distance < width; distance += bytes)
        if ((others[count++] = find_adjacent_access(self, merged, first, distance)) == SIZE_MAX)
            return;
    merged[first] = (uint8_t)width;
    while (count) merged[others[--count]] = 0;
}

uint8_t *decode_find_merges(const ptx_function *source, const ptx_module *module) {
    size_t count = source->instructions.count, candidates = 0;
    uint8_t *merged = memset(sim_alloc(count, 1), UINT8_MAX, count);
    LIST_EACH(instruction, source->instructions)
    candidates += get_mergeable_address(instruction) != nullptr;
    if (candidates < 2) return merged;
    analysis self = {source, module, sim_alloc(source->register_bits.count, sizeof(residue))};
    memset(self.registers, UNVISITED, source->register_bits.count * sizeof(residue));
    find_residues(&self);
    for (unsigned width = MAX_ACCESS_BYTES; width > 4; width /= 2)
        for (size_t i = 0; i < count; i++) try_merge(&self, merged, i, width);
    free(self.registers);
    return merged;
}
