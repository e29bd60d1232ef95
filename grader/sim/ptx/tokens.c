/* Splits PTX text into tokens. */
#include "sim/ptx/parser.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *cursor) {
    for (;;) {
        while (isspace((unsigned char)*cursor)) cursor++;
        if (cursor[0] != '/' || (cursor[1] != '/' && cursor[1] != '*')) return cursor;
        const char *terminator = cursor[1] == '/' ? "\n" : "*/",
                   *end = strstr(cursor + 2, terminator);
        cursor = end ? end + strlen(terminator) : cursor + strlen(cursor);
    }
}

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%';
}

/* A directive ends at the next dot, as in `.reg.b32`. A mnemonic includes its modifiers. */
static const char *find_word_end(const char *start) {
    const char *cursor = start + 1;
    for (;; cursor++) {
        if (cursor[0] == ':' && cursor[1] == ':')
            cursor++;
        else if (!is_word_character(*cursor) && (*cursor != '.' || *start == '.'))
            return cursor;
    }
}

static const char *find_string_end(const char *cursor) {
    for (cursor++; *cursor && *cursor != '"'; cursor++) cursor += cursor[0] == '\\' && cursor[1];
    return cursor + (*cursor != 0);
}

void parser_advance(parser *self) {
    if (self->error) return;
    const char *start = skip_blanks(self->text + self->length), *end = start;
    if (!*start) {
        self->kind = TOKEN_END;
    } else if (is_word_character(*start) || *start == '.') {
        self->kind = isdigit((unsigned char)*start) ? TOKEN_NUMBER : TOKEN_WORD;
        end = find_word_end(start);
    } else if (*start == '"') {
        self->kind = TOKEN_STRING;
        end = find_string_end(start);
    } else {
        self->kind = TOKEN_SYMBOL;
        end++;
    }
    self->text = start;
    self->length = (size_t)(end - start);
}

parser parser_start(ptx_module *module, const char *text) {
    parser self = {.module = module, .text = text};
    parser_advance(&self);
    return self;
}

void parser_fail(parser *self, const char *expected) {
    if (self->error) return;
    int excerpt_length = (int)MIN(strcspn(self->text, "\n"), 60);
    self->error =
        sim_format("PTX with `%.*s` in place of %s", excerpt_length, self->text, expected);
    self->kind = TOKEN_END;
    self->length = 0;
}

bool parser_is_at(const parser *self, const char *token) {
    return !strncmp(token, self->text, self->length) && !token[self->length];
}

bool parser_accept(parser *self, const char *token) {
    if (!parser_is_at(self, token)) return false;
    parser_advance(self);
    return true;
}

void parser_expect(parser *self, const char *token) {
    if (!parser_accept(self, token)) parser_fail(self, token);
}

void parser_skip_past(parser *self, const char *token) {
    while (self->kind != TOKEN_END && !parser_is_at(self, token)) parser_advance(self);
    parser_expect(self, token);
}

void parser_skip_braces(parser *self) {
    parser_expect(self, "{");
    for (size_t depth = 1; depth; parser_advance(self)) {
        if (self->kind == TOKEN_END) {
            parser_fail(self, "}");
            return;
        }
        depth += (size_t)((*self->text == '{') - (*self->text == '}'));
    }
}

char *parser_read_word(parser *self) {
    if (self->kind != TOKEN_WORD) parser_fail(self, "a name");
    char *word = sim_format("%.*s", (int)self->length, self->text);
    parser_advance(self);
    return word;
}

ptx_operand parser_read_number(parser *self) {
    bool negative = parser_accept(self, "-");
    ptx_operand number = {.kind = PTX_INTEGER};
    if (self->kind != TOKEN_NUMBER) {
        parser_fail(self, "a number");
        return number;
    }
    int prefix = self->text[0] == '0' ? tolower((unsigned char)self->text[1]) : 0;
    if (prefix == 'f' || prefix == 'd') {
        number.kind = prefix == 'f' ? PTX_F32 : PTX_F64;
        number.value = strtoull(self->text + 2, nullptr, 16);
    } else if (memchr(self->text, '.', self->length)) {
        char *end;
        double value = strtod(self->text, &end);
        number.kind = PTX_F64;
        memcpy(&number.value, &value, sizeof value);
        self->length = (size_t)(end - self->text);
    } else {
        number.value =
            prefix == 'b' ? strtoull(self->text + 2, nullptr, 2) : strtoull(self->text, nullptr, 0);
    }
    parser_advance(self);
    if (negative && number.kind == PTX_INTEGER) number.value = -number.value;
    if (negative && number.kind == PTX_F32) number.value ^= 1ULL << 31;
    if (negative && number.kind == PTX_F64) number.value ^= 1ULL << 63;
    return number;
}

uint64_t parser_read_integer(parser *self, uint64_t max_value) {
    ptx_operand number = parser_read_number(self);
    if (number.kind == PTX_INTEGER && number.value <= max_value) return number.value;
    parser_fail(self, "a smaller number");
    return 0;
}
