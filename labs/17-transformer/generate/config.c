#include "config.h"

#include "../lab.h"
#include "files.h"
#include "output.h"

constexpr int MAX_LAYERS = 256;

static int read_size(const json_t *config, const char *path, const char *key, int maximum) {
    json_int_t value = json_integer_value(json_object_get(config, key));
    if (value < 1 || value > maximum)
        output_exit_with_error("%s: %s must be an integer from 1 to %d, the lab's limit", path, key,
                               maximum);
    return (int)value;
}

// Any other value of these keys selects a computation that gpt2_step() does not implement.
static void check_architecture(const json_t *config, const char *path, int width) {
    json_auto_t *supported =
        json_pack("{s:[ss], s:[f], s:[ni], s:[b], s:[b]}", "activation_function", "gelu_new",
                  "gelu_pytorch_tanh", "layer_norm_epsilon", 1e-5, "n_inner", 4 * width,
                  "scale_attn_weights", true, "scale_attn_by_inverse_layer_idx", false);
    const char *key = nullptr;
    json_t *choices = nullptr;
    json_object_foreach(supported, key, choices) {
        const json_t *value = json_object_get(config, key);
        if (value && !json_equal(value, json_array_get(choices, 0)) &&
            !json_equal(value, json_array_get(choices, 1)))
            output_exit_with_error("%s: %s is %s, and the lab's GPT-2 supports only %s", path, key,
                                   json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6)),
                                   json_dumps(choices, JSON_REAL_PRECISION(6)));
    }
}

model_config config_read(const char *directory) {
    g_autofree char *path = g_build_filename(directory, "config.json", nullptr);
    json_auto_t *config = files_read_json(path);
    const char *type = json_string_value(json_object_get(config, "model_type"));
    if (type && !g_str_equal(type, "gpt2"))
        output_exit_with_error("%s: model_type is %s, not gpt2", path, type);
    model_config loaded = {
        .layers = read_size(config, path, "n_layer", MAX_LAYERS),
        .width = read_size(config, path, "n_embd", MAX_WIDTH),
        .context = read_size(config, path, "n_positions", MAX_CONTEXT),
        .vocabulary = read_size(config, path, "vocab_size", 1 << 20),
        .end_token = -1,
        .is_tied = !json_is_false(json_object_get(config, "tie_word_embeddings")),
    };
    if (read_size(config, path, "n_head", MAX_WIDTH) * HEAD_SIZE != loaded.width)
        output_exit_with_error("%s: n_embd must be %d times n_head", path, HEAD_SIZE);
    check_architecture(config, path, loaded.width);
    const json_t *end_token = json_object_get(config, "eos_token_id");
    json_int_t id = json_is_integer(end_token) ? json_integer_value(end_token) : -1;
    if (id >= 0 && id < loaded.vocabulary) loaded.end_token = (int)id;
    return loaded;
}
