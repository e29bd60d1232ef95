#include "checkpoint.h"

#include <glib.h>

#include "device.h"
#include "safetensors.h"

// Collects tensors on the host, to upload them as one array.
typedef struct {
    safetensors *file;
    const char *prefix; // Of the tensors' names.
    int layers;
    GArray *values;
} loader;

// Appends a tensor whose shape is as safetensors_read_tensor() takes it.
static void append_tensor(loader *state, const char *name, size_t rows, size_t columns,
                          bool is_transposed) {
    g_autofree char *full_name = g_strconcat(state->prefix, name, nullptr);
    g_autofree float *tensor = safetensors_read_tensor(state->file, full_name, rows, columns);
    size_t start = state->values->len;
    g_array_append_vals(state->values, tensor, (guint)(MAX(rows, 1) * columns));
    if (!is_transposed) return;
    float *transposed = &g_array_index(state->values, float, start);
    for (size_t first_row = 0; first_row < rows; first_row += HEAD_SIZE) // Tiles, for the cache.
        for (size_t j = 0; j < columns; j++)
            for (size_t i = first_row; i < first_row + HEAD_SIZE; i++)
                transposed[j * rows + i] = tensor[i * columns + j];
}

static const float *upload_values(loader *state) {
    const float *array = device_upload(&g_array_index(state->values, float, 0), state->values->len);
    g_array_set_size(state->values, 0);
    return array;
}

static const float *load_embedding(loader *state, const char *name, size_t rows, size_t width) {
    append_tensor(state, name, rows, width, false);
    return upload_values(state);
}

// The file has a row for each of a matrix's `inputs`, and lab.h a row for each of its `outputs`.
// Vectors have no inputs. `names` ends with nullptr.
static const float *load_layers(loader *state, const char *const *names, size_t inputs,
                                size_t outputs) {
    for (int layer = 0; layer < state->layers; layer++) {
        for (const char *const *name = names; *name; name++) {
            g_autofree char *layer_name = g_strdup_printf("h.%d.%s", layer, *name);
            append_tensor(state, layer_name, inputs, outputs, inputs > 0);
        }
    }
    return upload_values(state);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

checkpoint checkpoint_load(const char *directory, model_config config) {
    g_autofree char *path = g_build_filename(directory, "model.safetensors", nullptr);
    g_autoptr(GArray) values = g_array_new(false, true, sizeof(float));
    checkpoint loaded = {
        config,
        .model = {.layers = config.layers, .width = config.width, .context = config.context}};
    gpt2_model *model = &loaded.model;
    loader state = {safetensors_open(path), "transformer.", model->layers, values};
    if (safetensors_has_tensor(state.file, "wpe.weight")) state.prefix = "";
    size_t width = model->width;

    model->token_embedding = load_embedding(&state, "wte.weight", config.vocabulary, width);
    model->position_embedding = load_embedding(&state, "wpe.weight", model->context, width);
    model->attention_norm = load_layers(&state, NAMES("ln_1.weight", "ln_1.bias"), 0, width);
    model->qkv_weights = load_layers(&state, NAMES("attn.c_attn.weight"), width, 3 * width);
    model->qkv_bias = load_layers(&state, NAMES("attn.c_attn.bias"), 0, 3 * width);
    model->projection_weights = load_layers(&state, NAMES("attn.c_proj.weight"), width, width);
    model->projection_bias = load_layers(&state, NAMES("attn.c_proj.bias"), 0, width);
    model->mlp_norm = load_layers(&state, NAMES("ln_2.weight", "ln_2.bias"), 0, width);
    model->up_weights = load_layers(&state, NAMES("mlp.c_fc.weight"), width, 4 * width);
    model->up_bias = load_layers(&state, NAMES("mlp.c_fc.bias"), 0, 4 * width);
    model->down_weights = load_layers(&state, NAMES("mlp.c_proj.weight"), 4 * width, width);
    model->down_bias = load_layers(&state, NAMES("mlp.c_proj.bias"), 0, width);
    append_tensor(&state, "ln_f.weight", 0, width, false);
    append_tensor(&state, "ln_f.bias", 0, width, false);
    model->final_norm = upload_values(&state);

    state.prefix = "";
    loaded.output_weights =
        config.is_tied ? model->token_embedding
                       : load_embedding(&state, "lm_head.weight", config.vocabulary, width);
    g_array_set_size(values, config.vocabulary); // The new elements are zeros.
    loaded.output_bias = upload_values(&state);
    safetensors_close(state.file);
    return loaded;
}
