// Reads texts that each end with a NUL. For each, prints its token IDs on standard output, and its
// tokens, decoded one at a time, on standard error.
// usage: tokenize MODEL_DIRECTORY <TEXTS
#include <stdlib.h>

#include "../../../labs/17-transformer/generate/config.h"
#include "../../../labs/17-transformer/generate/output.h"
#include "../../../labs/17-transformer/generate/tokenizer.h"

int main(int count, char **arguments) {
    if (count != 2) return 2;
    tokenizer *codec = tokenizer_load(arguments[1], config_read(arguments[1]).vocabulary);
    g_autoptr(GString) pending = g_string_new(nullptr);
    char *text = nullptr;
    for (size_t capacity = 0; getdelim(&text, &capacity, '\0', stdin) > 0;) {
        g_autoptr(GArray) tokens = tokenizer_encode(codec, text);
        for (guint i = 0; i < tokens->len; i++) {
            printf("%d ", g_array_index(tokens, int, i));
            tokenizer_decode(codec, g_array_index(tokens, int, i), pending);
            output_print_text(stderr, pending, false);
        }
        putchar('\n');
        output_print_text(stderr, g_string_append_c(pending, '\n'), true);
    }
    free(text);
    tokenizer_free(codec);
}
