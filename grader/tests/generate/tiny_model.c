// Writes a GPT-2 model with seeded weights into the current directory.
// usage: tiny_model F32|F16|BF16 TENSOR_PREFIX
// Every weight is exact in all three types, so all give the same text.
#include <glib.h>
#include <jansson.h>
#include <stdint.h>
#include <string.h>

constexpr int LAYERS = 2;
constexpr int WIDTH = 128;
constexpr int CONTEXT = 32;

// The bytes have IDs 0 to 255, and these follow. U+0120 stands for a space.
static const char *const MERGES[] = {"h e", "Ġ t", "Ġt he", "a a", "Ã ©",
                                     "' s", "Ġ Ġ", "e Ġ",   "1 2"};
constexpr int END_TOKEN = 256 + sizeof MERGES / sizeof *MERGES;

static const char *type, *prefix;
static json_t *header;
static GString *data;

static void add_tensor(const char *name, int rows, int columns) {
    static uint32_t state = 1;
    json_int_t begin = (json_int_t)data->len;
    for (int i = 0; i < MAX(rows, 1) * columns; i++) {
        state = state * 1664525 + 1013904223;
        float value = (float)((int)(state >> 26) - 32) / 128;
        if (strstr(name, "ln_") && strstr(name, "weight")) value += 1;
        _Float16 half = (_Float16)value;
        if (g_str_equal(type, "F32")) g_string_append_len(data, (char *)&value, 4);
        if (g_str_equal(type, "BF16")) g_string_append_len(data, (char *)&value + 2, 2);
        if (g_str_equal(type, "F16")) g_string_append_len(data, (char *)&half, 2);
    }
    g_autofree char *key = g_strconcat(g_str_has_prefix(name, "lm_") ? "" : prefix, name, nullptr);
    json_t *shape = rows ? json_pack("[ii]", rows, columns) : json_pack("[i]", columns);
    json_object_set_new(header, key,
                        json_pack("{s:s, s:o, s:[II]}", "dtype", type, "shape", shape,
                                  "data_offsets", begin, (json_int_t)data->len));
}

static void add_module(int layer, const char *name, int inputs, int outputs) {
    g_autofree char *weight = g_strdup_printf("h.%d.%s.weight", layer, name);
    g_autofree char *bias = g_strdup_printf("h.%d.%s.bias", layer, name);
    add_tensor(weight, inputs, outputs);
    add_tensor(bias, 0, outputs);
}

static bool write_weights(void) {
    header = json_pack("{s:{s:s}}", "__metadata__", "format", "pt");
    data = g_string_new(nullptr);
    add_tensor("wte.weight", END_TOKEN + 1, WIDTH);
    add_tensor("wpe.weight", CONTEXT, WIDTH);
    for (int layer = 0; layer < LAYERS; layer++) {
        add_module(layer, "ln_1", 0, WIDTH);
        add_module(layer, "attn.c_attn", WIDTH, 3 * WIDTH);
        add_module(layer, "attn.c_proj", WIDTH, WIDTH);
        add_module(layer, "ln_2", 0, WIDTH);
        add_module(layer, "mlp.c_fc", WIDTH, 4 * WIDTH);
        add_module(layer, "mlp.c_proj", 4 * WIDTH, WIDTH);
    }
    add_tensor("ln_f.weight", 0, WIDTH);
    add_tensor("ln_f.bias", 0, WIDTH);
    add_tensor("lm_head.weight", END_TOKEN + 1, WIDTH);
    g_autofree char *text = json_dumps(header, JSON_COMPACT);
    uint64_t length = strlen(text);
    g_string_prepend_len(g_string_prepend(data, text), (char *)&length, sizeof length);
    return g_file_set_contents("model.safetensors", data->str, (gssize)data->len, nullptr);
}

static bool write_tokenizer(void) {
    json_auto_t *ids = json_pack("{s:i}", "<|endoftext|>", END_TOKEN);
    for (int byte = 0, next_symbol = 256; byte < 256; byte++) {
        char symbol[8] = {};
        g_unichar_to_utf8(g_unichar_isgraph(byte) && byte != 0xa0 ? byte : next_symbol++, symbol);
        json_object_set_new(ids, symbol, json_integer(byte));
    }
    g_autoptr(GString) merges = g_string_new("#version: 0.2\n");
    for (int id = 256; id < END_TOKEN; id++) {
        g_autoptr(GString) token = g_string_new(MERGES[id - 256]);
        g_string_append_printf(merges, "%s\n", token->str);
        g_string_replace(token, " ", "", 0);
        json_object_set_new(ids, token->str, json_integer(id));
    }
    return json_dump_file(ids, "vocab.json", 0) == 0 &&
           g_file_set_contents("merges.txt", merges->str, -1, nullptr);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    type = arguments[1];
    prefix = arguments[2];
    json_auto_t *config = json_pack("{s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:b}", "model_type",
                                    "gpt2", "n_layer", LAYERS, "n_embd", WIDTH, "n_head",
                                    WIDTH / 64, "n_positions", CONTEXT, "vocab_size", END_TOKEN + 1,
                                    "eos_token_id", END_TOKEN, "tie_word_embeddings", false);
    return json_dump_file(config, "config.json", 0) != 0 || !write_tokenizer() || !write_weights();
}
