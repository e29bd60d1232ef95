/** @file generate/config.h Reads a model's config.json. */
#ifndef GENERATE_CONFIG_H
#define GENERATE_CONFIG_H

/** The sizes and options of a model. */
typedef struct {
    int layers;     /**< As in gpt2_model. */
    int width;      /**< Likewise. */
    int context;    /**< Likewise. */
    int vocabulary; /**< The number of tokens. */
    int end_token;  /**< The token that ends a text, or -1. */
    bool is_tied;   /**< Whether the output layer's weights are the token embedding. */
} model_config;

/** Reads config.json in `directory`. Exits unless it is within the contract of gpt2_step(). */
[[nodiscard]] model_config config_read(const char *directory);

#endif
