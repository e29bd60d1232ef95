/**
 * @file ptx.h
 * The syntax tree of PTX: declarations, and instructions with resolved names. It assigns no
 * semantics to instructions. A module lives as long as the process.
 *
 * The text of a module may be several translation *units*, each of which starts with `.version`.
 * They share their external names, which links separately compiled code.
 */
#ifndef GPULAB_SIM_PTX_PTX_H
#define GPULAB_SIM_PTX_PTX_H

#include "sim/util/util.h"

typedef enum { PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM } ptx_space;

/** A type such as `.s32`. `bits` is 0 for a word that is no type. */
typedef struct {
    char kind; /**< 'b', 'u', 's', 'f' or 'p'. Half precision counts as 'b'. */
    uint8_t bits;
} ptx_type;

/** Part of an initial value that is the address of `name`, plus `addend`, from bit `shift` up. */
typedef struct {
    char *name;
    uint64_t addend;
    size_t offset, bytes;
    int shift;
} ptx_relocation;

typedef struct ptx_variable {
    char *name;
    ptx_space space;
    size_t size, alignment;
    bool external, managed;
    LIST(uint8_t) initializer; /**< The first bytes. The rest are zero. */
    LIST(ptx_relocation) relocations;
    size_t index; /**< In ptx_module::variables. */
    uint32_t unit;
} ptx_variable;

typedef enum {
    PTX_SINK, /**< `_` */
    PTX_REGISTER,
    PTX_INTEGER,
    PTX_F32, /**< `value` holds the bits of a float */
    PTX_F64,
    PTX_VARIABLE,
    PTX_FUNCTION,
    PTX_LABEL, /**< `index` is the instruction that follows it */
    PTX_NAME,  /**< anything else, such as `%tid.x` */
    PTX_LIST,  /**< `{a, b}`, `(a, b)` or `a|b` */
} ptx_operand_kind;

typedef struct ptx_operand {
    ptx_operand_kind kind;
    bool negated;
    size_t index;   /**< Of the register, variable or function. */
    uint64_t value; /**< A constant, or the offset added to an address. */
    char *name;
    LIST(struct ptx_operand) items;
} ptx_operand;

typedef struct {
    char *mnemonic;    /**< Such as `ld.global.f32`. */
    ptx_operand guard; /**< A sink when there is none. */
    LIST(ptx_operand) operands;
    uint32_t location; /**< In ptx_function::locations. */
    uint32_t line;     /**< In ptx_module::text, from 1. */
    uint32_t scope;
    bool is_branch_target; /**< It has a label. */
} ptx_instruction;

/** A source line. Location 0 is unknown, and ends each chain of callers. */
typedef struct {
    uint32_t file, line, inlined_at;
} ptx_location;

/** A name that a function's body defines. `%r<9>` is one symbol for nine registers. */
typedef struct {
    char *name;
    ptx_operand definition;
    size_t register_count; /**< 0 unless the name is a prefix of numbered registers. */
} ptx_symbol;

typedef struct ptx_function {
    char *name;
    bool is_kernel;
    uint32_t max_threads, unit;
    uint32_t cluster_shape[3], max_cluster_blocks; /**< 0 unless a directive gives them. */
    bool requires_cluster;
    LIST(ptx_variable *) parameters, results;
    const char *body; /**< Its text, or nullptr for a function that is only declared. */

    /* ptx_parse_body() fills in the rest. */
    LIST(uint8_t) register_bits;
    LIST(ptx_instruction) instructions;
    LIST(ptx_location) locations;
    LIST(ptx_symbol) symbols; /**< In the order of definition, if ptx_module::keeps_symbols. */
} ptx_function;

typedef struct {
    char *text;
    char *error;                    /**< The syntax error, or nullptr. */
    LIST(ptx_variable *) variables; /**< Those inside functions too. */
    LIST(ptx_function *) functions;
    hash_table files; /**< From a file's number to its path. */
    hash_table names;
    int architecture;    /**< The newest target of its units, such as 90. */
    bool is_unoptimized; /**< It was compiled with -G. */
    bool keeps_symbols;  /**< Set for the debugger, since DWARF refers to names. */
} ptx_module;

/** Parses the declarations and skips the function bodies, most of which a program never runs. */
ptx_module *ptx_parse(const char *text);
/** Parses a function's body. Returns nullptr, or else an error message that the caller frees. */
char *ptx_parse_body(ptx_module *module, ptx_function *function);
/** Returns the module's variable or function `name`, or else a `PTX_NAME`. */
ptx_operand ptx_lookup(const ptx_module *module, const char *name);
/** Like ptx_lookup(), but prefers a name with internal linkage in `unit`. */
ptx_operand ptx_lookup_in_unit(const ptx_module *module, uint32_t unit, const char *name);
/** Returns the type that a word such as `s32` names. */
ptx_type ptx_parse_type(const char *word, size_t length);

/** Whether a mnemonic's opcode is `opcode`. */
bool ptx_has_opcode(const char *mnemonic, const char *opcode);
/** Whether a mnemonic has the modifier `modifier`, given without its dot. */
bool ptx_has_modifier(const char *mnemonic, const char *modifier);
/** Returns the last type in a mnemonic. */
ptx_type ptx_get_last_type(const char *mnemonic);

#endif
