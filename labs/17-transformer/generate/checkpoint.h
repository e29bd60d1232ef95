/** @file generate/checkpoint.h Loads the weights of a GPT-2 model in Hugging Face's format. */
#ifndef GENERATE_CHECKPOINT_H
#define GENERATE_CHECKPOINT_H

#include "../lab.h"
#include "config.h"

/** A model, with the layer that turns its last hidden state into logits. */
typedef struct {
    model_config config;         /**< Its sizes. */
    gpt2_model model;            /**< The argument of gpt2_step(). */
    const float *output_weights; /**< `[vocabulary][width]`, in device memory. */
    const float *output_bias;    /**< `vocabulary` zeros, in device memory. */
} checkpoint;

/** Copies model.safetensors to the device, in the layout of lab.h. Exits on an error. */
[[nodiscard]] checkpoint checkpoint_load(const char *directory, model_config config);

#endif
