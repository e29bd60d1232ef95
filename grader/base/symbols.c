/* Reads the symbol table of an ELF file, checking every offset against the file's size. */
#include "base/symbols.h"
#include "base/files.h"
#include "base/memory.h"
#include <elf.h>
#include <string.h>

typedef struct {
    const char *bytes; /* Followed by a NUL, so that every name ends. */
    size_t size;
    Elf64_Ehdr header;
} elf_file;

static bool read_bytes(const elf_file *file, uint64_t offset, void *into, size_t size) {
    if (offset > file->size || size > file->size - offset) return false;
    memcpy(into, file->bytes + offset, size);
    return true;
}

static bool read_section(const elf_file *file, size_t index, Elf64_Shdr *section) {
    return read_bytes(file, file->header.e_shoff + index * sizeof *section, section,
                      sizeof *section);
}

static bool read_table(const elf_file *file, const Elf64_Shdr *table, symbols *found) {
    Elf64_Shdr names;
    if (!read_section(file, table->sh_link, &names) || names.sh_offset > file->size) return false;
    for (uint64_t i = 1; i < table->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        if (!read_bytes(file, table->sh_offset + i * sizeof symbol, &symbol, sizeof symbol) ||
            symbol.st_name > file->size - names.sh_offset)
            return false;
        int binding = ELF64_ST_BIND(symbol.st_info);
        if (binding == STB_LOCAL) continue;
        text_list *list = symbol.st_shndx != SHN_UNDEF ? &found->defined
                          : binding == STB_WEAK        ? &found->weak
                                                       : &found->needed;
        text_list_add(list, file->bytes + names.sh_offset + symbol.st_name);
    }
    return true;
}

static bool read_file(elf_file *file, symbols *found) {
    if (!read_bytes(file, 0, &file->header, sizeof file->header) ||
        memcmp(file->header.e_ident, ELFMAG, SELFMAG) != 0 ||
        file->header.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    uint32_t table_type = file->header.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM;
    for (size_t i = 0; i < file->header.e_shnum; i++) {
        Elf64_Shdr section;
        if (!read_section(file, i, &section)) return false;
        if (section.sh_type == table_type) return read_table(file, &section, found);
    }
    return true;
}

bool symbols_read(const char *path, symbols *found) {
    *found = (symbols){};
    elf_file file = {};
    g_autofree char *bytes = files_read(path, GIB, &file.size);
    file.bytes = bytes;
    bool is_valid = bytes && read_file(&file, found);
    if (!is_valid) symbols_free(found);
    return is_valid;
}

void symbols_free(symbols *found) {
    text_list_free(&found->defined);
    text_list_free(&found->needed);
    text_list_free(&found->weak);
}
