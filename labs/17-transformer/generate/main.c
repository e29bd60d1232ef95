// Generates text with the gpt2_step() and linear() of gpt2.cu. `make generate` builds and runs it.
#include <math.h>

#include "checkpoint.h"
#include "device.h"
#include "output.h"
#include "tokenizer.h"

typedef struct {
    const char *directory, *prompt;
    int token_count;
    double temperature;
    guint32 seed;
    bool prints_ids;
} options;

static guint64 parse_integer(const char *name, const char *text, guint64 low, guint64 high) {
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(text, 10, low, high, &value, nullptr))
        output_exit_with_error("%s must be an integer from %" G_GUINT64_FORMAT
                               " to %" G_GUINT64_FORMAT ", not `%s`",
                               name, low, high, text);
    return value;
}

// The arguments are the Makefile's variables, so the messages use their names.
static options parse_options(int count, char **arguments) {
    if (count != 7)
        output_exit_with_error("usage: DIRECTORY PROMPT TOKENS TEMPERATURE SEED OUTPUT");
    const char *temperature = arguments[4], *seed = arguments[5], *output = arguments[6];
    char *end = nullptr;
    options parsed = {
        .directory = arguments[1],
        .prompt = arguments[2],
        .token_count = (int)parse_integer("TOKENS", arguments[3], 1, MAX_CONTEXT),
        .temperature = g_ascii_strtod(temperature, &end),
        .seed = *seed ? (guint32)parse_integer("SEED", seed, 0, G_MAXUINT32) : g_random_int(),
        .prints_ids = g_str_equal(output, "ids"),
    };
    if (*end || !isfinite(parsed.temperature) || parsed.temperature < 0)
        output_exit_with_error("TEMPERATURE must be a number of at least 0, not `%s`", temperature);
    if (!parsed.prints_ids && !g_str_equal(output, "text"))
        output_exit_with_error("OUTPUT must be text or ids, not `%s`", output);
    if (!g_utf8_validate(parsed.prompt, -1, nullptr))
        output_exit_with_error("PROMPT is not UTF-8 text");
    return parsed;
}

static GArray *encode_prompt(const options *parsed, const model_config *config,
                             const tokenizer *codec) {
    GArray *tokens = tokenizer_encode(codec, parsed->prompt);
    if (tokens->len == 0 && config->end_token < 0) output_exit_with_error("PROMPT is empty");
    if (tokens->len == 0) g_array_append_val(tokens, config->end_token); // It also starts a text.
    int length = (int)tokens->len, context = config->context;
    if (length > context)
        output_exit_with_error("PROMPT has %d tokens, and the model's context holds %d", length,
                               context);
    // The last token is only an output, so it needs no position.
    if (length + parsed->token_count - 1 > context)
        output_exit_with_error("PROMPT has %d tokens and the model's context holds %d, so TOKENS "
                               "can be at most %d",
                               length, context, context - length + 1);
    return tokens;
}

// Samples from softmax(logits / temperature): adding Gumbel noise and taking the maximum does that
// in one pass. A temperature of 0 adds none, which is greedy decoding.
static int choose_token(const float *logits, int count, double temperature, GRand *generator) {
    int best_token = 0;
    double best_score = -INFINITY;
    for (int token = 0; token < count; token++) {
        double score = logits[token];
        if (!isfinite(score))
            output_exit_with_error("the logit of token %d is %g. Check that the task gpt2 passes",
                                   token, score);
        if (temperature > 0) score -= temperature * log(-log(g_rand_double(generator)));
        if (score > best_score) {
            best_score = score;
            best_token = token;
        }
    }
    return best_token;
}

// Arrays in device memory.
typedef struct {
    float *keys, *values, *hidden, *logits;
    gpt2_scratch scratch;
} activations;

static activations allocate_activations(const checkpoint *loaded) {
    gpt2_model model = loaded->model;
    size_t width = model.width, cache_count = width * model.layers * model.context;
    activations arrays = {.keys = device_allocate(cache_count),
                          .values = device_allocate(cache_count),
                          .hidden = device_allocate(width),
                          .scratch = {.residual = device_allocate(width),
                                      .normalized = device_allocate(width),
                                      .qkv = device_allocate(3 * width),
                                      .scores = device_allocate(width / HEAD_SIZE * model.context),
                                      .attended = device_allocate(width),
                                      .expanded = device_allocate(4 * width),
                                      .projected = device_allocate(width)}};
    // NaNs reveal a logit that linear() does not write, also on a GPU.
    float *logits = g_new(float, loaded->config.vocabulary);
    for (int token = 0; token < loaded->config.vocabulary; token++) logits[token] = NAN;
    arrays.logits = device_upload(logits, loaded->config.vocabulary);
    g_free(logits);
    return arrays;
}

static void compute_logits(const checkpoint *loaded, const activations *arrays, float *logits) {
    constexpr int ROWS_PER_CALL = MAX_LINEAR_ROWS / 4 * 4; // Keeps each pointer aligned.
    size_t width = loaded->model.width;
    for (int row = 0; row < loaded->config.vocabulary; row += ROWS_PER_CALL)
        linear(loaded->output_weights + row * width, loaded->output_bias + row, arrays->hidden,
               arrays->logits + row, MIN(ROWS_PER_CALL, loaded->config.vocabulary - row),
               (int)width);
    device_download(logits, arrays->logits, loaded->config.vocabulary);
}

// Appends the new tokens to `tokens`, and prints each one as soon as it is known.
static void generate_tokens(const options *parsed, const checkpoint *loaded, const tokenizer *codec,
                            GArray *tokens) {
    activations arrays = allocate_activations(loaded);
    float *logits = g_new(float, loaded->config.vocabulary);
    g_autoptr(GRand) generator = g_rand_new_with_seed(parsed->seed);
    g_autoptr(GString) pending = g_string_new(parsed->prints_ids ? "" : parsed->prompt);
    int prompt_length = (int)tokens->len;
    for (int position = 0; (int)tokens->len < prompt_length + parsed->token_count; position++) {
        output_print_text(stdout, pending, false);
        gpt2_step(loaded->model, g_array_index(tokens, int, position), position, arrays.keys,
                  arrays.values, arrays.hidden, arrays.scratch);
        if (position + 1 < prompt_length) continue; // The prompt only fills the cache.
        compute_logits(loaded, &arrays, logits);
        int token = choose_token(logits, loaded->config.vocabulary, parsed->temperature, generator);
        g_array_append_val(tokens, token);
        if (parsed->prints_ids)
            g_string_append_printf(pending, "%s%d", position < prompt_length ? "" : " ", token);
        else if (token != loaded->config.end_token)
            tokenizer_decode(codec, token, pending);
        if (token == loaded->config.end_token) break;
    }
    output_print_text(stdout, g_string_append_c(pending, '\n'), true);
    g_free(logits);
}

int main(int count, char **arguments) {
    options parsed = parse_options(count, arguments);
    model_config config = config_read(parsed.directory);
    tokenizer *codec = tokenizer_load(parsed.directory, config.vocabulary);
    g_autoptr(GArray) tokens = encode_prompt(&parsed, &config, codec);
    checkpoint loaded = checkpoint_load(parsed.directory, config);

    guint prompt_length = tokens->len;
    g_autoptr(GTimer) timer = g_timer_new();
    generate_tokens(&parsed, &loaded, codec, tokens);
    double seconds = g_timer_elapsed(timer, nullptr);
    fprintf(stderr, "%u tokens after a prompt of %u, in %.3g s: %.1f tokens per second\n",
            tokens->len - prompt_length, prompt_length, seconds,
            (tokens->len - prompt_length) / seconds);
    tokenizer_free(codec);
    device_free_all();
    return EXIT_SUCCESS;
}
