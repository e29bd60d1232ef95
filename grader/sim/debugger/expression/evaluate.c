/* Evaluates expression trees over a warp's registers and the device's memory, without side effects.
 */
#include "sim/debugger/expression/expression.h"
#include "sim/isa/float_format.h"

#include <string.h>

#define ALL_LANE_INDEXES(lane) for (int lane = 0; (lane) < LANES; (lane)++)

static float_format get_float_format(const debug_type *type) {
    if (type->kind == TYPE_BFLOAT16) return FLOAT_BF16;
    return type->size == 2 ? FLOAT_F16 : type->size == 4 ? FLOAT_F32 : FLOAT_F64;
}

static uint64_t extend_bits(uint64_t bits, size_t bit_count, bool is_signed) {
    int shift = bit_count && bit_count < 64 ? 64 - (int)bit_count : 0;
    return is_signed ? (uint64_t)((int64_t)(bits << shift) >> shift) : bits << shift >> shift;
}

uint64_t expression_decode_scalar(const debug_type *type, uint64_t bits) {
    bits = extend_bits(bits, type->size * 8, type->kind == TYPE_SIGNED);
    if (type_is_float(type)) return f64_to_bits(float_decode(get_float_format(type), bits));
    return type->kind == TYPE_BOOL ? bits != 0 : bits;
}

/* Decodes the stored bits in every lane. 32-bit integers, the usual case, vectorize. */
static void decode_lanes(const debug_type *type, lane_values *result) {
    uint64_t *values = result->values;
    if (type->size == 4 && type->kind == TYPE_SIGNED)
        ALL_LANE_INDEXES(lane) values[lane] = (uint64_t)(int32_t)values[lane];
    else if (type->size == 4 && type->kind == TYPE_UNSIGNED)
        ALL_LANE_INDEXES(lane) values[lane] = (uint32_t)values[lane];
    else if (type->size < 8)
        ALL_LANE_INDEXES(lane) values[lane] = expression_decode_scalar(type, values[lane]);
}

static void invalidate_lanes(lane_values *result, uint32_t lanes, lane_status status) {
    EACH_LANE(lane, lanes & ~result->invalid_lanes) result->statuses[lane] = status;
    result->invalid_lanes |= lanes;
}

static void merge_statuses(lane_values *result, const lane_values *other) {
    EACH_LANE(lane, other->invalid_lanes)
    invalidate_lanes(result, 1U << lane, other->statuses[lane]);
}

static void fill_lanes(lane_values *result, uint64_t value) {
    ALL_LANE_INDEXES(lane) result->values[lane] = value;
}

static memory_region find_nearest_region(const evaluation_scope *scope, uint64_t address,
                                         uint32_t lane) {
    uint32_t slot = (uint32_t)address >> SLOT_SHIFT;
    if (address >> 32 == WINDOW_SHARED) {
        const memory_region *array =
            scope->warp ? warp_find_shared_array(scope->warp, address) : nullptr;
        return array ? *array : (memory_region){};
    }
    if (address >> 32 == WINDOW_LOCAL) {
        const call_frame *frame = scope->frame;
        while (frame && frame->depth + 1 != slot) frame = frame->caller;
        size_t size = frame ? frame->code->local_bytes : 0;
        if (!size) return (memory_region){};
        return (memory_region){.space = SPACE_LOCAL,
                               .size = (uint32_t)size,
                               .base = (uint64_t)WINDOW_LOCAL << 32 | get_slot_address(slot),
                               .data = frame->locals + size * lane,
                               .state = frame->locals + size * (LANES + lane)};
    }
    if (address >> 32 == WINDOW_PARAMETERS)
        return (memory_region){.space = SPACE_PARAMETERS,
                               .size = (uint32_t)scope->request->kernel->parameter_bytes,
                               .base = (uint64_t)WINDOW_PARAMETERS << 32 | SLOT_START,
                               .data = (uint8_t *)scope->parameters};
    allocation *buffer = memory_find(address);
    if (!buffer || buffer->freed) return (memory_region){};
    return (memory_region){.space = buffer->kind == MEMORY_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL,
                           .size = (uint32_t)buffer->size,
                           .written_below = (uint32_t)buffer->written_below,
                           .base = buffer->base,
                           .data = buffer->data,
                           .state = buffer->state,
                           .buffer = buffer};
}

memory_region expression_find_region(const evaluation_scope *scope, uint64_t address,
                                     uint32_t lane) {
    memory_region region = find_nearest_region(scope, address, lane);
    return address - region.base < region.size ? region : (memory_region){};
}

static lane_status load_bits(const evaluation_scope *scope, uint32_t lane, size_t size,
                             uint64_t *value) {
    memory_region region = expression_find_region(scope, *value, lane);
    uint64_t offset = *value - region.base;
    if (!region.data || size > sizeof *value || offset + size > region.size)
        return LANE_BAD_ADDRESS;
    *value = 0;
    memcpy(value, region.data + offset, size);
    bool is_unwritten =
        region.state && offset >= region.written_below && region.state[offset] == BYTE_UNWRITTEN;
    return is_unwritten ? LANE_UNINITIALIZED : LANE_VALID;
}

/* Returns 0 if the variable has no storage in this scope. */
static uint64_t get_symbol_address(const evaluation_scope *scope, size_t index) {
    const function *entry = scope->request->kernel->entry;
    const ptx_variable *variable = entry->module->source->variables.items[index];
    if (variable->space == PTX_SHARED) {
        uint64_t slot =
            variable->external ? DYNAMIC_SLOT : hash_table_get(&entry->module->slots, index);
        const exec_kernel *kernel = scope->request->kernel;
        for (size_t i = 0; slot && scope->warp && i < kernel->arrays.count; i++)
            if (kernel->arrays.items[i].module_slot == slot)
                return scope->warp->block->arrays[i].base;
        return slot && scope->warp && !program_is_for_hopper(entry->module)
                   ? (uint64_t)WINDOW_SHARED << 32 | get_slot_address((uint32_t)slot)
                   : 0;
    }
    uint64_t local_offset =
        scope->frame ? hash_table_get(&scope->frame->code->local_offsets, index) : 0;
    if (local_offset)
        return ((uint64_t)WINDOW_LOCAL << 32 | get_slot_address(scope->frame->depth + 1)) +
               local_offset - 1;
    for (size_t i = 0; i < entry->source->parameters.count; i++)
        if (entry->source->parameters.items[i] == variable)
            return ((uint64_t)WINDOW_PARAMETERS << 32 | SLOT_START) +
                   scope->request->kernel->parameter_offsets.items[i];
    const allocation *storage = hash_table_get_pointer(
        &entry->module->storage, program_get_storage_key(entry->module, index));
    return storage ? storage->base : 0;
}

static bool read_register(const evaluation_scope *scope, size_t index, lane_values *result) {
    const function *code = scope->frame ? scope->frame->code : nullptr;
    if (!code || !code->variable_rows) return false;
    const uint32_t *low =
        scope->warp->rows[frame_get_row_index(scope->frame, code->variable_rows[index])];
    ALL_LANE_INDEXES(lane) result->values[lane] = low[lane];
    if (code->source->register_bits.items[index] > 32)
        ALL_LANE_INDEXES(lane) result->values[lane] |= (uint64_t)low[LANES + lane] << 32;
    return true;
}

static bool read_builtin(const evaluation_scope *scope, uint64_t special_register,
                         lane_values *result) {
    uint64_t axis = special_register % 3, vector = special_register - axis;
    if (vector == SPECIAL_NTID_X || vector == SPECIAL_NCTAID_X)
        fill_lanes(result,
                   (vector == SPECIAL_NTID_X ? scope->request->block : scope->request->grid)[axis]);
    else if (!scope->warp)
        return false;
    else if (vector == SPECIAL_CTAID_X)
        fill_lanes(result, scope->warp->block->coordinates[axis]);
    else
        ALL_LANE_INDEXES(lane) result->values[lane] = scope->warp->thread_ids[axis][lane];
    return true;
}

static uint64_t round_float(const debug_type *type, double value) {
    return expression_decode_scalar(type, float_encode_nearest(get_float_format(type), value));
}

static uint64_t convert_scalar(const debug_type *source, const debug_type *target, uint64_t value) {
    if (!type_is_float(source)) {
        if (!type_is_float(target)) return value != 0;
        return round_float(target,
                           source->kind == TYPE_SIGNED ? (double)(int64_t)value : (double)value);
    }
    double number = f64_from_bits(value);
    if (type_is_float(target)) return round_float(target, number);
    if (target->kind == TYPE_BOOL) return number != 0;
    return fabs(number) < 0x1p63 ? expression_decode_scalar(target, (uint64_t)(int64_t)number) : 0;
}

static void convert_lanes(const debug_type *source, const debug_type *target, lane_values *result) {
    if (type_is_float(source) || type_is_float(target) || target->kind == TYPE_BOOL)
        ALL_LANE_INDEXES(lane)
    result->values[lane] = convert_scalar(source, target, result->values[lane]);
    else decode_lanes(target, result);
}

/* Defines the cases of a switch over binary_operator that apply to both integers and floats. */
#define COMMON_CASES(APPLY, APPLY_COMPARISON)                                                      \
    case OPERATOR_MULTIPLY: APPLY(a *b); break;                                                    \
    case OPERATOR_ADD: APPLY(a + b); break;                                                        \
    case OPERATOR_SUBTRACT: APPLY(a - b); break;                                                   \
    case OPERATOR_LESS: APPLY_COMPARISON(a < b); break;                                            \
    case OPERATOR_GREATER: APPLY_COMPARISON(a > b); break;                                         \
    case OPERATOR_LESS_EQUAL: APPLY_COMPARISON(a <= b); break;                                     \
    case OPERATOR_GREATER_EQUAL: APPLY_COMPARISON(a >= b); break;                                  \
    case OPERATOR_EQUAL: APPLY_COMPARISON(a == b); break;                                          \
    case OPERATOR_NOT_EQUAL: APPLY_COMPARISON(a != b); break

/* Stores `formula` in each lane of `left`, with `a` and `b` as the operands after `read`. */
#define APPLY_TO_LANES(read, formula)                                                              \
    ALL_LANE_INDEXES(lane) {                                                                       \
        typeof(read(0)) a = read(left->values[lane]), b = read(right->values[lane]);               \
        left->values[lane] = (formula);                                                            \
    }
#define APPLY_FLOAT(formula) APPLY_TO_LANES(f64_from_bits, round_float(type, formula))
#define COMPARE_FLOAT(formula) APPLY_TO_LANES(f64_from_bits, formula)
#define APPLY_INTEGER(formula) APPLY_TO_LANES((uint64_t), formula)
/* Flipping the sign bit maps signed order to unsigned order. */
#define COMPARE_INTEGER(formula) APPLY_TO_LANES(sign_bit ^, formula)

static void apply_float(binary_operator operation, const debug_type *type, lane_values *left,
                        const lane_values *right) {
    switch (operation) {
        COMMON_CASES(APPLY_FLOAT, COMPARE_FLOAT);
    default: APPLY_FLOAT(a / b);
    }
}

static uint64_t divide_integers(binary_operator operation, bool is_signed, uint64_t a, uint64_t b) {
    if (!b) return 0;
    uint64_t quotient = !is_signed        ? a / b
                        : b == UINT64_MAX ? -a
                                          : (uint64_t)((int64_t)a / (int64_t)b);
    return operation == OPERATOR_DIVIDE ? quotient : a - quotient * b;
}

static void apply_integer(binary_operator operation, const debug_type *type, uint32_t lanes,
                          lane_values *left, const lane_values *right) {
    bool is_signed = type->kind == TYPE_SIGNED;
    uint64_t sign_bit = (uint64_t)is_signed << 63;
    switch (operation) {
        COMMON_CASES(APPLY_INTEGER, COMPARE_INTEGER);
    case OPERATOR_AND: APPLY_INTEGER(a & b); break;
    case OPERATOR_XOR: APPLY_INTEGER(a ^ b); break;
    case OPERATOR_OR: APPLY_INTEGER(a | b); break;
    case OPERATOR_SHIFT_LEFT: APPLY_INTEGER(a << b % 64); break;
    case OPERATOR_SHIFT_RIGHT:
        APPLY_INTEGER(is_signed ? (uint64_t)((int64_t)a >> b % 64) : a >> b % 64);
        break;
    default:
        EACH_LANE(lane, lanes)
        if (!right->values[lane]) invalidate_lanes(left, 1U << lane, LANE_DIVISION_BY_ZERO);
        APPLY_INTEGER(divide_integers(operation, is_signed, a, b));
    }
    if (operation < OPERATOR_LESS) decode_lanes(type, left);
}

static void evaluate_binary(const expression *node, const evaluation_scope *scope, uint32_t lanes,
                            lane_values *result) {
    lane_values right;
    expression_evaluate(node->operands[1], scope, lanes, &right);
    merge_statuses(result, &right);
    const debug_type *type = node->operands[0]->type;
    if (type_is_float(type))
        apply_float((binary_operator)node->value, type, result, &right);
    else
        apply_integer((binary_operator)node->value, type, lanes, result, &right);
}

/* `result` holds the condition. Each branch is evaluated only in the lanes that select it. */
static void evaluate_conditional(const expression *node, const evaluation_scope *scope,
                                 uint32_t lanes, lane_values *result) {
    uint32_t true_lanes = 0;
    ALL_LANE_INDEXES(lane) true_lanes |= (uint32_t)result->values[lane] << lane;
    for (int branch = 1; branch <= 2; branch++) {
        uint32_t selected = lanes & (branch == 1 ? true_lanes : ~true_lanes);
        if (!selected) continue;
        lane_values values;
        expression_evaluate(node->operands[branch], scope, selected, &values);
        merge_statuses(result, &values);
        if (selected == lanes)
            memcpy(result->values, values.values, sizeof values.values);
        else
            EACH_LANE(lane, selected) result->values[lane] = values.values[lane];
    }
}

static bool evaluate_leaf(const expression *node, const evaluation_scope *scope,
                          lane_values *result) {
    switch (node->kind) {
    case EXPRESSION_CONSTANT: fill_lanes(result, node->value); return true;
    case EXPRESSION_BUILTIN: return read_builtin(scope, node->value, result);
    case EXPRESSION_SYMBOL:
        fill_lanes(result, get_symbol_address(scope, node->value));
        return result->values[0];
    case EXPRESSION_REGISTER:
        if (!read_register(scope, node->value, result)) return false;
        decode_lanes(node->type, result);
        return true;
    default: return false;
    }
}

void expression_evaluate(const expression *node, const evaluation_scope *scope, uint32_t lanes,
                         lane_values *result) {
    if (!node->operands[0]) {
        result->invalid_lanes = 0;
        if (evaluate_leaf(node, scope, result)) return;
        fill_lanes(result, 0);
        invalidate_lanes(result, lanes,
                         node->kind == EXPRESSION_MISSING ? (lane_status)node->value
                                                          : LANE_UNAVAILABLE);
        return;
    }
    expression_evaluate(node->operands[0], scope, lanes, result);
    lanes &= ~result->invalid_lanes;
    switch (node->kind) {
    case EXPRESSION_LOAD:
        EACH_LANE(lane, lanes) {
            lane_status status = load_bits(scope, lane, node->type->size, &result->values[lane]);
            if (status != LANE_VALID) invalidate_lanes(result, 1U << lane, status);
        }
        decode_lanes(node->type, result);
        break;
    case EXPRESSION_FIELD:
        ALL_LANE_INDEXES(lane)
        result->values[lane] = extend_bits(result->values[lane] >> node->value % 64,
                                           node->bit_count, node->type->kind == TYPE_SIGNED);
        decode_lanes(node->type, result);
        break;
    case EXPRESSION_CONVERT: convert_lanes(node->operands[0]->type, node->type, result); break;
    case EXPRESSION_BINARY: evaluate_binary(node, scope, lanes, result); break;
    default: evaluate_conditional(node, scope, lanes, result);
    }
}
