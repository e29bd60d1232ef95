/* Reads a module's declarations: its variables, the heads of its functions, and its files. */
#include "sim/ptx/parser.h"

#include <stdlib.h>
#include <string.h>

#define MAX_VARIABLE_BYTES ((1ULL << 32) - 1)

constexpr int FILE_NUMBER_BITS = 16;

/* Of two declarations of one name, the stronger one wins, or else the first. */
typedef enum {
    LINKAGE_EXTERN,
    LINKAGE_INTERNAL,
    LINKAGE_WEAK,
    LINKAGE_VISIBLE,
    LINKAGE_COUNT
} linkage;

/* The key in ptx_module::names. `scope` is 0 for the module, or else 1 + a unit. */
static uint64_t make_name_key(const char *name, uint32_t scope) {
    return hash_pair(hash_bytes(name, strlen(name)), scope);
}

/* A name's entry is `((index + 1) * 2 + is_function) * LINKAGE_COUNT + linkage`. The host finds
 * internal names in the module's scope too, since nvcc makes those that it registers unique. */
static void declare_name(const parser *self, const char *name, size_t index, bool is_function,
                         linkage strength) {
    uint64_t entry = ((index + 1) * 2 + is_function) * LINKAGE_COUNT + strength;
    hash_table *names = &self->module->names;
    if (strength == LINKAGE_INTERNAL)
        *hash_table_get_or_insert(names, make_name_key(name, self->unit + 1)) = entry;
    uint64_t *existing = hash_table_get_or_insert(names, make_name_key(name, 0));
    if (!*existing || strength > *existing % LINKAGE_COUNT) *existing = entry;
}

static ptx_operand look_up_in_scope(const ptx_module *module, const char *name, uint32_t scope) {
    uint64_t entry = hash_table_get(&module->names, make_name_key(name, scope)) / LINKAGE_COUNT;
    if (!entry) return (ptx_operand){.kind = PTX_NAME};
    return (ptx_operand){.kind = entry % 2 ? PTX_FUNCTION : PTX_VARIABLE, .index = entry / 2 - 1};
}

ptx_operand ptx_lookup(const ptx_module *module, const char *name) {
    return look_up_in_scope(module, name, 0);
}

ptx_operand ptx_lookup_in_unit(const ptx_module *module, uint32_t unit, const char *name) {
    ptx_operand internal = look_up_in_scope(module, name, unit + 1);
    return internal.kind == PTX_NAME ? ptx_lookup(module, name) : internal;
}

uint32_t parser_read_file_number(parser *self) {
    return self->unit << FILE_NUMBER_BITS |
           (uint32_t)parser_read_integer(self, (1 << FILE_NUMBER_BITS) - 1);
}

bool parser_accept_space(parser *self, ptx_space *space) {
    static const char *const names[] = {".global", ".const", ".shared", ".local", ".param"};
    for (*space = 0; *space < COUNT_OF(names); ++*space)
        if (parser_accept(self, names[*space])) return true;
    return false;
}

/* `name`, `generic(name)`, or either with an offset. */
static void read_address(parser *self, ptx_variable *variable, size_t bytes, int shift) {
    bool generic = parser_accept(self, "generic") && parser_accept(self, "(");
    ptx_relocation address = {
        .offset = variable->initializer.count, .bytes = bytes, .shift = shift};
    address.name = parser_read_word(self);
    if (generic) parser_expect(self, ")");
    if (parser_accept(self, "+")) address.addend = parser_read_number(self).value;
    LIST_PUSH(variable->relocations, address);
}

static void read_element(parser *self, ptx_variable *variable, size_t bytes) {
    uint64_t value = 0;
    if (self->kind == TOKEN_WORD) {
        read_address(self, variable, bytes, 0);
    } else {
        value = parser_read_number(self).value;
        if (value && parser_accept(self, "(")) { /* 0xff00(name) is one byte of an address. */
            read_address(self, variable, bytes, __builtin_ctzll(value));
            parser_expect(self, ")");
        }
    }
    for (size_t i = 0; i < bytes; i++) LIST_PUSH(variable->initializer, (uint8_t)(value >> i * 8));
}

static void read_initializer(parser *self, ptx_variable *variable, size_t element_bytes) {
    size_t depth = 0;
    do {
        while (parser_accept(self, "{")) depth++;
        if (!parser_is_at(self, "}")) read_element(self, variable, element_bytes);
        while (depth && parser_accept(self, "}")) depth--;
    } while (depth && parser_accept(self, ","));
    variable->size = MAX(variable->size, variable->initializer.count);
}

ptx_variable *parser_read_variable(parser *self, ptx_space space) {
    ptx_variable *variable = sim_alloc(1, sizeof *variable);
    *variable =
        (ptx_variable){.space = space, .index = self->module->variables.count, .unit = self->unit};
    LIST_PUSH(self->module->variables, variable);
    size_t element = 1, elements = 1;
    bool pointer = false; /* After `.ptr`, an alignment is that of what it points to. */
    while (self->kind == TOKEN_WORD && *self->text == '.') {
        ptx_type type = ptx_parse_type(self->text + 1, self->length - 1);
        if (type.bits) element = (type.bits + 7U) / 8;
        if (parser_is_at(self, ".v2") || parser_is_at(self, ".v4")) elements = self->text[2] - '0';
        pointer |= parser_is_at(self, ".ptr");
        if (parser_accept(self, ".align")) {
            size_t alignment = parser_read_integer(self, 1 << 16);
            if (!pointer) variable->alignment = alignment;
        } else if (parser_accept(self, ".attribute")) {
            parser_expect(self, "(");
            variable->managed = parser_is_at(self, ".managed");
            parser_skip_past(self, ")");
        } else {
            parser_advance(self);
        }
    }
    variable->name = parser_read_word(self);
    variable->size = element * elements;
    if (!variable->alignment) variable->alignment = variable->size;
    while (parser_accept(self, "[")) {
        uint64_t max_value = MAX_VARIABLE_BYTES / MAX(variable->size, 1);
        variable->size *= parser_is_at(self, "]") ? 0 : parser_read_integer(self, max_value);
        parser_expect(self, "]");
    }
    if (parser_accept(self, "=")) read_initializer(self, variable, element);
    return variable;
}

static void read_parameters(parser *self, ptx_function *function, bool results) {
    if (!parser_accept(self, "(") || parser_accept(self, ")")) return;
    do {
        parser_expect(self, ".param");
        ptx_variable *parameter = parser_read_variable(self, PTX_PARAM);
        if (results)
            LIST_PUSH(function->results, parameter);
        else
            LIST_PUSH(function->parameters, parameter);
    } while (parser_accept(self, ","));
    parser_expect(self, ")");
}

static void read_performance_directives(parser *self, ptx_function *function) {
    while (self->kind != TOKEN_END && !parser_is_at(self, "{") && !parser_is_at(self, ";")) {
        if (parser_accept(self, ".maxntid") || parser_accept(self, ".reqntid")) {
            function->max_threads = 1;
            do function->max_threads *= (uint32_t)parser_read_integer(self, 1 << 16);
            while (parser_accept(self, ","));
        } else if (parser_accept(self, ".reqnctapercluster")) {
            for (int axis = 0; axis < 3; axis++)
                function->cluster_shape[axis] = !axis || parser_accept(self, ",")
                                                    ? (uint32_t)parser_read_integer(self, 1 << 16)
                                                    : 1;
        } else if (parser_accept(self, ".maxclusterrank")) {
            function->max_cluster_blocks = (uint32_t)parser_read_integer(self, 1 << 16);
        } else if (parser_accept(self, ".explicitcluster")) {
            function->requires_cluster = true;
        } else if (parser_accept(self, ".pragma")) {
            parser_skip_past(self, ";");
        } else {
            parser_advance(self);
        }
    }
}

static void read_function(parser *self, bool is_kernel, linkage strength) {
    ptx_module *module = self->module;
    ptx_function *function = sim_alloc(1, sizeof *function);
    function->is_kernel = is_kernel;
    function->unit = self->unit;
    read_parameters(self, function, true);
    function->name = parser_read_word(self);
    read_parameters(self, function, false);
    read_performance_directives(self, function);
    if (!parser_accept(self, ";")) {
        function->body = self->text;
        parser_skip_braces(self);
    }
    declare_name(self, function->name, module->functions.count, true,
                 function->body ? strength : LINKAGE_EXTERN);
    LIST_PUSH(module->functions, function);
}

/* The text between quotes. nvcc writes the bytes of a path that are not ASCII in octal. */
static char *unquote_string(const char *text, size_t length) {
    char *unquoted = sim_alloc(length, 1), *out = unquoted;
    for (size_t i = 1; i + 1 < length; i++) {
        bool escaped = text[i] == '\\';
        i += escaped;
        if (escaped && strspn(text + i, "01234567") >= 3) {
            *out++ = (char)((text[i] - '0') * 64 + (text[i + 1] - '0') * 8 + text[i + 2] - '0');
            i += 2;
        } else {
            *out++ = text[i];
        }
    }
    return unquoted;
}

static void read_file(parser *self) {
    uint64_t number = parser_read_file_number(self);
    if (self->kind != TOKEN_STRING) parser_fail(self, "a path");
    *hash_table_get_or_insert(&self->module->files, number) =
        (uintptr_t)unquote_string(self->text, self->length);
    parser_advance(self);
    while (parser_accept(self, ",")) parser_read_number(self);
}

static linkage read_linkage(parser *self) {
    if (parser_accept(self, ".extern")) return LINKAGE_EXTERN;
    if (parser_accept(self, ".visible")) return LINKAGE_VISIBLE;
    return parser_accept(self, ".weak") || parser_accept(self, ".common") ? LINKAGE_WEAK
                                                                          : LINKAGE_INTERNAL;
}

static void read_declaration(parser *self) {
    linkage strength = read_linkage(self);
    ptx_space space;
    if (parser_accept(self, ".entry")) {
        read_function(self, true, strength);
    } else if (parser_accept(self, ".func")) {
        read_function(self, false, strength);
    } else if (parser_accept_space(self, &space)) {
        ptx_variable *variable = parser_read_variable(self, space);
        variable->external = strength == LINKAGE_EXTERN;
        declare_name(self, variable->name, variable->index, false, strength);
        parser_expect(self, ";");
    } else {
        parser_fail(self, "a declaration");
    }
}

static void read_target(parser *self) {
    ptx_module *module = self->module;
    do {
        if (self->kind == TOKEN_WORD && !strncmp(self->text, "sm_", 3))
            module->architecture =
                MAX(module->architecture, (int)strtol(self->text + 3, nullptr, 10));
        module->is_unoptimized |= parser_is_at(self, "debug");
        parser_advance(self);
    } while (parser_accept(self, ","));
}

ptx_module *ptx_parse(const char *text) {
    ptx_module *module = sim_alloc(1, sizeof *module);
    module->text = sim_format("%s", text);
    parser self = parser_start(module, module->text);
    for (uint32_t unit_count = 0; self.kind != TOKEN_END;) {
        if (parser_is_at(&self, ".version")) self.unit = unit_count++;
        if (parser_accept(&self, ".version") || parser_accept(&self, ".address_size")) {
            parser_advance(&self);
        } else if (parser_accept(&self, ".target")) {
            read_target(&self);
        } else if (parser_accept(&self, ".file")) {
            read_file(&self);
        } else if (parser_accept(&self, ".section")) {
            parser_advance(&self);
            parser_skip_braces(&self);
        } else if (parser_accept(&self, ".pragma")) {
            parser_skip_past(&self, ";");
        } else {
            read_declaration(&self);
        }
    }
    module->error = self.error;
    return module;
}
